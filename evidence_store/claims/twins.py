"""A claim that was cited to fill a matrix's cell changes with that cell, and is told only once."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from evidence_store.claims.questions import claims_by_id, documents_of
from evidence_store.db.reader import Reader


def twins(reader: Reader, states: Mapping[str, Hashable], url: str | None = None) -> dict[str, str]:
    """For those of the claims that have one: the cell among them with the same words and state.

    Open cells are all in one state, so `url` keeps to those that have that document.
    """
    claims = claims_by_id(reader, states)
    cells = defaultdict(list)
    for id, claim in claims.items():
        if claim.subject:
            cells[claim.gist, states[id]].append(id)
    return {
        id: cell
        for id, claim in claims.items()
        if not claim.subject
        for cell in cells[claim.gist, states[id]]
        if not url or url in (documents_of(reader, claims[cell]) or ())
    }
