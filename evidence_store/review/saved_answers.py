"""A saved matrix as `answer` and `bundle` give it: an answer whose claims have their cells."""

from evidence_store.db.reader import Reader
from evidence_store.matrices.saving import read_matrix
from evidence_store.models.answers import Answer
from evidence_store.review.approvals import outdated
from evidence_store.review.saved_cells import Comparer


def with_cells(reader: Reader, answer: Answer) -> Answer:
    """If it is a matrix, each of its claims gets its cell."""
    if not answer.matrix_by or not reader.held("answers", [answer.id]):
        return answer
    saved = read_matrix(reader, answer.id)
    comparer = Comparer(reader.now)
    compared, approvals = comparer.compared(reader, saved), outdated(reader, answer.id, comparer)
    now = {(cell.claim_id, cell.as_of): cell for cell in saved.now.cells}
    claims = []
    for claim in answer.claims:
        then, _, changed = compared[key := (claim.claim_id, claim.now.as_of)]
        place = claim.claim_id, None if claim.now.as_of == reader.now else claim.now.as_of
        outdates = tuple(id for id, places in approvals.items() if place in places)
        cell = now[key].model_copy(update={"outdates": outdates})
        claims.append(
            claim.model_copy(update={"cell_then": then, "cell": cell, "changed": changed})
        )
    changed = any(claim.changed for claim in claims)
    return answer.model_copy(update={"claims": tuple(claims), "changed": changed})
