"""Two vendors' pages may share a sentence, and an answer speaks of the one that it links."""

from collections.abc import Sequence
from dataclasses import replace

from evidence_store.claims.governing import rule, sources_named
from evidence_store.claims.questions import Question, Requirements
from evidence_store.db.reader import Reader
from evidence_store.models.answers import AnswerProblem
from evidence_store.models.claims import Caveat, Ruling, Verdict


def as_linked(reader: Reader, question: Question, ruling: Ruling, links: Sequence[str]) -> Ruling:
    """Of a claim that another page verifies, what the linked pages alone say."""
    if not (links and ruling.governing and ruling.verdict is Verdict.VERIFIED):
        return ruling
    linked = sources_named(reader, list(links))
    if not linked or ruling.governing.url in linked:
        return ruling
    return rule(reader, replace(question, sources=linked, requirements=Requirements()))


def wrong_link(ruling: Ruling, own: Ruling) -> Caveat | None:
    """`own` is the ruling `as_linked`."""
    if not ruling.governing or ruling.verdict is own.verdict:
        return None
    message = f"{ruling.governing.url} backs this claim. The linked page does not."
    return Caveat(code=AnswerProblem.WRONG_LINK.value, message=message)


def has_wrong_link(ruling: Ruling) -> bool:
    """Of a saved answer's claim."""
    return any(caveat.code == AnswerProblem.WRONG_LINK for caveat in ruling.caveats)
