"""A claim that was cited to fill a matrix's cell changes with that cell, and is told only once."""

import json
from collections.abc import Hashable, Mapping

from evidence_store.claims.questions import Claim
from evidence_store.db.reader import Reader


def twins(reader: Reader, states: Mapping[str, Hashable]) -> dict[str, str]:
    """For those of the claims that have one: the cell among them with the same words and state."""
    rows = reader.having("claims.id", states, "id, claim, scope")
    claims = {row["id"]: Claim(row["claim"], json.loads(row["scope"])) for row in rows}
    gists = {id: (claim.plain, *claim.about.items(), states[id]) for id, claim in claims.items()}
    cells = {gists[id]: id for id, claim in claims.items() if claim.subject}
    return {
        id: cells[gist] for id, gist in gists.items() if gist in cells and not claims[id].subject
    }
