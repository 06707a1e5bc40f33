"""Why a saved answer did not pass. Only its claims are recorded, so the rest is worked out."""

from dataclasses import dataclass

from evidence_store.answers.checking import missing_pages
from evidence_store.answers.markdown import statements_in
from evidence_store.db.reader import Reader
from evidence_store.db.statements import statement
from evidence_store.models.answers import Answer
from evidence_store.models.claims import Verdict
from evidence_store.models.erasures import ERASED


@dataclass(frozen=True)
class Failures:
    claims: list[int]
    """Their numbers, from 1."""
    uncited: list[str]
    unretrieved: list[str]


def failures(reader: Reader, saved: Answer) -> Failures:
    claims = [
        number
        for number, claim in enumerate(saved.claims, 1)
        if claim.verdict_then is not Verdict.VERIFIED or claim.problem_codes
    ]
    if saved.ok or saved.text == ERASED:
        return Failures(claims, [], [])
    sentences, links = statements_in(saved.text)
    checked = {statement(claim.claim) for claim in saved.claims}
    then = reader.at(saved.ledger_position, saved.recorded_at)
    return Failures(
        claims,
        [s.claim for s in sentences if not s.urls and statement(s.claim) not in checked],
        [link.url for link in missing_pages(then, links, saved.as_of)],
    )
