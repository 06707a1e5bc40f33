"""A matrix as one page: the result first, and then what each cell rests on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.matrices.saving import SavedMatrix
from evidence_store.models.cells import Cell, CellAnswer
from evidence_store.models.claims import Assurance
from evidence_store.models.matrices import Matrix
from evidence_store.review.approvals import counted, outdated
from evidence_store.review.saved_cells import Comparer
from evidence_store.review.trail import trail

_COLUMNS = 6
"""As many as fit on a printed page."""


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


def shown_of(matrix: Matrix, earlier: Sequence[CellAnswer] = ()) -> Row:
    """`earlier` has the answers of the same cells, as they were saved."""
    dates = len(matrix.dates)
    pairs = zip_longest(matrix.cells, earlier)
    was = [None if old is cell.answer else old for cell, old in pairs]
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
        "announced": sum(bool(cell.announced_for) for cell in latest),
        "saved": None,
        "trail": [],
        "then_position": matrix.ledger_position,
    }


def shown_of_saved(reader: Reader, saved: SavedMatrix) -> Row:
    row, now = saved.row, saved.now
    comparer = Comparer(reader.now)
    by_place = comparer.compared(reader, saved)
    compared = [by_place[cell.claim_id or "", cell.as_of] for cell in now.cells]
    differing = [
        (c, each) for c, each in zip(now.cells, compared, strict=True) if each.then != each.now
    ]
    # What an answer lost is in the trail too, such as a citation that was retracted.
    lost = {cell.subject for cell, each in differing if each.then is not CellAnswer.UNKNOWN}
    rested_on = {id for cell in now.cells for id in cell.rests_on}.union(
        *map(saved.rested_on, lost)
    )
    changed = sum(each.changed for each in compared)
    acts = trail(reader, [row["id"], *rested_on], {cell.url for cell in now.cells if cell.url})
    return shown_of(now, [each.then for each in compared]) | {
        "saved": row,
        "changed": changed,
        "settled": len(differing) - changed,
        "signoffs": reader.rows("FROM signoffs WHERE target_id = $id", id=row["id"]),
        "outdated": counted(outdated(reader, row["id"], comparer)),
        # The cells themselves say what was cited and judged.
        "trail": [act for act in acts if act["kind"] not in ("citation", "judgement", "absence")],
        "then_position": row["seq"],
    }


def _counted(kinds: type[CellAnswer | Assurance], counts: Counter[object]) -> list[tuple[str, int]]:
    return [(kind, counts[kind]) for kind in kinds if counts[kind]]
