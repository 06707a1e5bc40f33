"""Two vendors' pages may share a sentence, and an answer speaks of the one that it links."""

from collections.abc import Sequence
from dataclasses import replace

from evidence_store.claims.governing import rule_all, sources_named
from evidence_store.claims.questions import Question, Requirements
from evidence_store.db.reader import Reader
from evidence_store.models.answers import AnswerProblem
from evidence_store.models.claims import Caveat, Ruling, Verdict


def as_linked(
    reader: Reader, ruled: Sequence[tuple[Question, Ruling, Sequence[str]]]
) -> list[Ruling]:
    """Each ruling or, where another page verifies its claim, what its links alone say."""
    others = {}
    for at, (question, ruling, links) in enumerate(ruled):
        if links and ruling.governing and ruling.verdict is Verdict.VERIFIED:
            linked = sources_named(reader, list(links))
            if linked and ruling.governing.url not in linked:
                others[at] = replace(question, sources=linked, requirements=Requirements())
    own = dict(zip(others, rule_all(reader, [*others.values()]), strict=True))
    return [own.get(at, ruling) for at, (_, ruling, _) in enumerate(ruled)]


def wrong_link(ruling: Ruling, own: Ruling) -> Caveat | None:
    """`own` is the ruling `as_linked`."""
    if not ruling.governing or ruling.verdict is own.verdict:
        return None
    message = f"{ruling.governing.url} backs this claim. The linked page does not."
    return Caveat(code=AnswerProblem.WRONG_LINK.value, message=message)


def has_lost_its_link(then: Ruling, now: Ruling) -> bool:
    """Of a saved answer's claim: only another page verifies it now, which was not so at first."""
    return _has_wrong_link(now) and not _has_wrong_link(then)


def _has_wrong_link(ruling: Ruling) -> bool:
    return any(caveat.code == AnswerProblem.WRONG_LINK for caveat in ruling.caveats)
