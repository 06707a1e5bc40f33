"""A saved matrix's cells then and now, worked out one way for all that shows them."""

from typing import NamedTuple

from evidence_store.db.reader import Reader
from evidence_store.matrices.saving import SavedMatrix, read_matrix
from evidence_store.models.answers import Answer
from evidence_store.models.cells import SIDES, Cell, CellAnswer


def as_saved(reader: Reader, saved: SavedMatrix) -> list[Cell]:
    """In the order of `saved.now`."""
    cells = _as_saved(reader, saved)
    # The day of saving has become today, which may have passed a later date.
    today = {saved.row["as_of"]: reader.now}
    by_place = {(c.statement, c.subject, today.get(c.as_of, c.as_of)): c for c in cells}
    return [by_place[cell.statement, cell.subject, cell.as_of] for cell in saved.now.cells]


class SinceSaved(NamedTuple):
    changed: int
    settled: int
    """Cells that were open, and whose answer turns out to have held already."""


def since_saved(reader: Reader, saved: SavedMatrix) -> SinceSaved:
    pairs = zip(as_saved(reader, saved), saved.now.cells, strict=True)
    differing = [(old, new) for old, new in pairs if old.answer is not new.answer]
    changed = sum(_has_changed(old, new) for old, new in differing)
    return SinceSaved(changed, len(differing) - changed)


def _has_changed(old: Cell, new: Cell) -> bool:
    is_settled = old.answer is CellAnswer.UNKNOWN and new.since and new.since <= old.as_of
    return old.answer is not new.answer and not is_settled


def with_cells(reader: Reader, answer: Answer) -> Answer:
    """If it is a matrix, each of its claims gets its cell's answers."""
    if not answer.matrix_by or not reader.held("answers", [answer.id]):
        return answer
    saved = read_matrix(reader, answer.id)
    then = {(cell.claim_id, cell.as_of): cell for cell in _as_saved(reader, saved)}
    now = {(cell.claim_id, cell.as_of): cell for cell in saved.now.cells}
    claims = []
    for claim in answer.claims:
        old, new = then[claim.claim_id, claim.then.as_of], now[claim.claim_id, claim.now.as_of]
        cell = {"cell_then": old.answer, "cell": new, "changed": _has_changed(old, new)}
        claims.append(claim.model_copy(update=cell))
    changed = any(claim.changed for claim in claims)
    return answer.model_copy(update={"claims": tuple(claims), "changed": changed})


def _as_saved(reader: Reader, saved: SavedMatrix) -> list[Cell]:
    """After an erasure, only the recorded verdict still says that a cell had taken a side."""
    rows = reader.rows("FROM record.answer_claims WHERE seq = $seq", seq=saved.row["seq"])
    sides = {(r["claim_id"], r["as_of"] or saved.row["as_of"]): r["verdict"] for r in rows}
    return [
        cell.model_copy(update={"answer": SIDES.get(sides[cell.claim_id, cell.as_of], cell.answer)})
        for cell in saved.then.cells
    ]
