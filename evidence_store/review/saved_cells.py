"""A saved matrix's cells then and now, worked out one way for all that shows them."""

from evidence_store.db.reader import Reader
from evidence_store.matrices.saving import SavedMatrix, read_matrix
from evidence_store.models.answers import Answer
from evidence_store.models.matrices import SIDES, Cell


def as_saved(reader: Reader, saved: SavedMatrix) -> list[Cell]:
    """In the order of `saved.now`."""
    cells = _as_saved(reader, saved)
    # The day of saving has become today, which may have passed a later date.
    today = {saved.row["as_of"]: reader.now}
    by_place = {(c.statement, c.subject, today.get(c.as_of, c.as_of)): c for c in cells}
    return [by_place[cell.statement, cell.subject, cell.as_of] for cell in saved.now.cells]


def with_cells(reader: Reader, answer: Answer) -> Answer:
    """If it is a matrix, each of its claims gets its cell's answers."""
    if not answer.matrix_by or not reader.held("answers", [answer.id]):
        return answer
    saved = read_matrix(reader, answer.id)
    then = {(cell.claim_id, cell.as_of): cell.answer for cell in _as_saved(reader, saved)}
    now = {(cell.claim_id, cell.as_of): cell.answer for cell in saved.now.cells}
    claims = tuple(
        claim.model_copy(
            update={
                "cell_then": then[claim.claim_id, claim.then.as_of],
                "cell_now": now[claim.claim_id, claim.now.as_of],
            }
        )
        for claim in answer.claims
    )
    return answer.model_copy(update={"claims": claims})


def _as_saved(reader: Reader, saved: SavedMatrix) -> list[Cell]:
    """After an erasure, only the recorded verdict still says that a cell had taken a side."""
    rows = reader.rows("FROM record.answer_claims WHERE seq = $seq", seq=saved.row["seq"])
    sides = {(r["claim_id"], r["as_of"] or saved.row["as_of"]): r["verdict"] for r in rows}
    return [
        cell.model_copy(update={"answer": SIDES.get(sides[cell.claim_id, cell.as_of], cell.answer)})
        for cell in saved.then.cells
    ]
