"""A matrix as one page: the result first, and then what each cell rests on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from evidence_store.claims.questions import Claim, documents_of
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.matrices.saving import SavedMatrix
from evidence_store.models.claims import Assurance
from evidence_store.models.matrices import Cell, CellAnswer, Matrix
from evidence_store.pages.snapshots import content_of
from evidence_store.review.saved_cells import as_saved
from evidence_store.review.trail import trail

_COLUMNS = 6
"""As many as fit on a printed page."""
_REPLACED = """
    SELECT effective_from FROM record.supersessions
    WHERE list_contains($urls::VARCHAR[], old_url) AND id NOT IN (FROM resolver.retracted($up_to))
"""


@dataclass(frozen=True)
class Entry:
    """One statement for one subject, on each date."""

    anchor: str
    cells: Sequence[Cell]
    when_saved: Sequence[CellAnswer | None]
    """For each cell, its answer then if that was another."""

    @property
    def spans(self) -> Iterator[list[Cell]]:
        """Dates on which the same words give the same answer are told once."""
        same = groupby(self.cells, lambda c: (c.answer, c.url, c.quote, c.quote or c.reason))
        return (list(cells) for _, cells in same)


def shown_of(matrix: Matrix, earlier: Sequence[Cell] = ()) -> Row:
    """`earlier` has the same cells, as they were saved."""
    dates = len(matrix.dates)
    pairs = zip(matrix.cells, earlier or matrix.cells, strict=True)
    was = [old.answer if old.answer is not new.answer else None for new, old in pairs]
    entries = [
        Entry(f"cell-{at // dates + 1}", matrix.cells[at : at + dates], was[at : at + dates])
        for at in range(0, len(matrix.cells), dates)
    ]
    subjects, numbers = len(matrix.subjects), range(len(matrix.statements))
    at_once = max(1, _COLUMNS // dates)
    latest = [entry.cells[-1] for entry in entries]
    return {
        "matrix": matrix,
        "entries": [entries[n * subjects : (n + 1) * subjects] for n in numbers],
        "tables": [numbers[at : at + at_once] for at in numbers[::at_once]],
        "tally": _counted(CellAnswer, Counter(cell.answer for cell in latest)),
        "assured": _counted(Assurance, Counter(cell.assurance for cell in latest)),
        "differing": sum(any(cell.changed_from for cell in each.cells) for each in entries),
        "moved": sum(map(bool, was)),
        "saved": None,
        "trail": [],
        "then_position": matrix.ledger_position,
    }


def shown_of_saved(reader: Reader, saved: SavedMatrix) -> Row:
    row, now, earlier = saved.row, saved.now, as_saved(reader, saved)
    rested_on = {id for cell in (*now.cells, *earlier) for id in cell.rests_on}
    acts = trail(reader, [row["id"], *rested_on], {cell.url for cell in now.cells if cell.url})
    return shown_of(now, earlier) | {
        "saved": row,
        "signoffs": reader.rows("FROM signoffs WHERE target_id = $id", id=row["id"]),
        # The cells themselves say what was cited and judged.
        "trail": [act for act in acts if act["kind"] not in ("citation", "judgement", "absence")],
        "then_position": row["seq"],
    }


def announced(reader: Reader, matrix: Matrix) -> dict[Cell, datetime | None]:
    """The cells that an announced version bears on, each with its date if that is known.

    A passage that the next version keeps is no change. An absence lapses with any version.
    """
    found = {}
    for cell in matrix.cells:
        is_flagged = "change_announced" in cell.caveats
        is_open = cell.answer in (CellAnswer.NOT_STATED, CellAnswer.UNKNOWN)
        if not cell.url or not (is_flagged or (is_open and cell.as_of == matrix.dates[-1])):
            continue
        urls = [cell.url]
        if is_open and cell.claim_id:
            urls = documents_of(reader, Claim.named(reader, cell.claim_id, None)) or urls
        starts = [
            copy.starts_at
            for held in content_of(reader, urls).values()
            for copy in held
            if copy.first_seen and copy.first_seen <= cell.as_of
        ]
        replaced = reader.values(_REPLACED, urls=urls)
        date = min((at for at in (*starts, *replaced) if at and at > cell.as_of), default=None)
        if is_flagged or date:
            found[cell] = date
    return found


def _counted(kinds: type[CellAnswer | Assurance], counts: Counter[object]) -> list[tuple[str, int]]:
    return [(kind, counts[kind]) for kind in kinds if counts[kind]]
