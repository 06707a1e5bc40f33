"""Why a saved answer did not pass. Only its claims are recorded, so the rest is worked out."""

from collections.abc import Sequence
from dataclasses import dataclass

from evidence_store.answers.asides import LinkedPages
from evidence_store.answers.checking import missing_pages
from evidence_store.answers.markdown import read
from evidence_store.answers.outline import in_full
from evidence_store.db.reader import Reader
from evidence_store.db.statements import statement
from evidence_store.judging.remarks import is_admission, is_remark
from evidence_store.models.answers import Answer, Statement
from evidence_store.models.claims import Verdict
from evidence_store.models.erasures import ERASED


@dataclass(frozen=True)
class Failures:
    claims: list[int]
    """Their numbers, from 1."""
    uncited: list[str]
    asides: list[str]
    """Headings, lead-ins and questions that were claims, and had no source."""
    unretrieved: list[str]


def failures(reader: Reader, saved: Answer) -> Failures:
    claims = [
        number
        for number, claim in enumerate(saved.claims, 1)
        if claim.verdict_then is not Verdict.VERIFIED or claim.problem_codes
    ]
    if saved.ok or saved.text == ERASED:
        return Failures(claims, [], [], [])
    found = read(saved.text)
    checked = {statement(claim.claim) for claim in saved.claims}
    wholes = [s for s in found.statements if s.place.whole and statement(s.place.whole) in checked]
    # A lead-in stays a claim of its own if anything under it was checked without it.
    alone = (s for s in found.statements if not s.place.whole or statement(s.claim) in checked)
    in_wholes = {words for said in wholes for words in said.place.lead_ins}
    in_wholes -= {words for said in alone for words in said.place.under}
    in_wholes |= set(map(in_full, wholes))
    then = reader.at(saved.ledger_position, saved.recorded_at)

    def unsourced(statements: Sequence[Statement]) -> list[Statement]:
        left = (s for s in statements if not s.urls and in_full(s) not in in_wholes)
        return [s for s in left if statement(s.claim) not in checked]

    pages = LinkedPages(then, found.statements, found.links, saved.as_of)
    asides = [*dict.fromkeys(s.claim for s in unsourced(found.asides) if pages.is_claim(s))]
    unretrieved = [link.url for link in missing_pages(then, found.links, saved.as_of)]
    uncited = [s.claim for s in unsourced(found.statements) if not is_admission(s.claim)]
    facts = [sentence for sentence in uncited if not is_remark(sentence)]
    # A remark fails only a check with no judge, and the record does not say if there was one.
    is_explained = claims or facts or asides or unretrieved
    return Failures(claims, facts if is_explained else uncited, asides, unretrieved)
