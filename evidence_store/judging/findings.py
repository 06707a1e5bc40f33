"""What the rules and a judge together find: on given passages, or in a whole page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.locating import Parts
from evidence_store.judging.judges import Opinion
from evidence_store.judging.overriding import OVERRIDES
from evidence_store.judging.pairs import Pair
from evidence_store.judging.passages import Choice, Passage
from evidence_store.judging.rules.vetoes import is_about_the_claim, vetoes
from evidence_store.models.claims import Stance
from evidence_store.models.passages import Mismatch

Ask = Callable[[Sequence[Pair]], Sequence[Opinion]]
"""Gives a judge's opinions. The store raises from it to judge outside its lock, and calls again."""

_MOST_OF_A_SIDE = 2
# Each passage that is tried is another chance of a false support, and no citer vouches for it.
# So the one picked from a page needs this score, if the judge gives scores.
_SURE_IF_PICKED = 0.85
_SURE_IF_CELL = 0.88
_SURE_IF_NEUTRAL = 0.9


@dataclass(frozen=True)
class Finding:
    parts: Parts
    opinion: Opinion
    vetoes: tuple[Mismatch, ...]
    """Why the passage cannot support the claim, whatever the judge says."""

    @property
    def accepted(self) -> bool:
        """Whether the judge took a side, and the rules let it stand."""
        if self.opinion.stance is Stance.CONTRADICTS:
            return is_about_the_claim(self.vetoes)
        return self.opinion.stance is Stance.SUPPORTS and not self.vetoes


def judge_passages(
    claim: str, url: str, page: Document, parts: Parts, ask: Ask, issuer: str | None = None
) -> Finding:
    [opinion] = ask([Pair.of(claim, url, page, parts, issuer)])
    return Finding(parts, opinion, tuple(vetoes(claim, page, parts, url, issuer)))


def search_page(
    claim: str,
    url: str,
    page: Document,
    ask: Ask,
    scope: Mapping[str, str],
    earlier: Document | None = None,
    issuer: str | None = None,
    *,
    is_cell: bool = False,
) -> list[Finding]:
    """What the page has for and against a claim, the best first.

    Only accepted findings count. If there is none, the list has the nearest passage, to be shown.
    `earlier` is the text that the claim rested on before, so that new wording gets a closer look.
    """
    choice = Choice(claim, url, page, scope, earlier, issuer)
    found: dict[Passage, Finding] = {}

    def judge(passages: Iterable[Passage]) -> None:
        places = {passage: _parts(passage) for passage in passages if passage not in found}
        pairs = [Pair.of(claim, url, page, parts, issuer) for parts in places.values()]
        pairs = [replace(pair, is_cell=is_cell) for pair in pairs]
        for (passage, parts), opinion in zip(
            places.items(), ask(pairs) if pairs else [], strict=True
        ):
            found[passage] = Finding(parts, opinion, tuple(vetoes(claim, page, parts, url, issuer)))

    def accepted(stance: Stance) -> list[Passage]:
        """The shortest first, then the surest. Among equals, and without scores, the nearest."""
        taken = [p for p, f in found.items() if f.accepted and f.opinion.stance is stance]
        return sorted(taken, key=lambda p: (len(p), -round(found[p].opinion.score or 0, 2)))

    def is_sure(passage: Passage) -> bool:
        score = found[passage].opinion.score
        return score is None or score >= (_SURE_IF_CELL if is_cell else _SURE_IF_PICKED)

    def sure_supports() -> list[Passage]:
        return [p for p in accepted(Stance.SUPPORTS) if is_sure(p) or not choice.is_wide]

    judge(choice.first())
    if not sure_supports():
        # Clauses from different places often seem to say together what neither says.
        judge(p for p in choice.further() if not is_cell or len(_parts(p)) == 1)
    supports = _few(sure_supports())
    best = supports[0] if supports else None
    if best:
        judge(choice.against(best))
    objections = [
        p
        for p in accepted(Stance.CONTRADICTS)
        if choice.objects(p, best) and (is_sure(p) or not choice.is_remote(p, best))
    ]
    if is_cell and not best:
        objections = [p for p in _for_the_whole_page(claim, objections, found) if is_sure(p)]
    if sides := [*supports, *_few(objections)]:
        return [found[passage] for passage in sides]
    # A finding that was dropped must not count when it is shown as the nearest.
    return [
        replace(nearest, opinion=Opinion(Stance.NEUTRAL)) if nearest.accepted else nearest
        for nearest in islice(found.values(), 1)
    ]


def finds_nothing(said: Sequence[Opinion]) -> bool:
    """Whether a search shows a page to be silent. A side that was taken and dropped does not."""
    return bool(said) and all(
        each.stance is Stance.NEUTRAL and (each.score is None or each.score >= _SURE_IF_NEUTRAL)
        for each in said
    )


def nearest(claim: str, url: str, page: Document, issuer: str | None) -> tuple[float, Parts] | None:
    """The passage that a judge would be shown first, and its share of the claim's terms."""
    choice = Choice(claim, url, page, {}, None, issuer)
    return next(((choice.share_of(passage), _parts(passage)) for passage in choice.first()), None)


def _for_the_whole_page(
    claim: str, objections: Sequence[Passage], found: Mapping[Passage, Finding]
) -> list[Passage]:
    """Those that can make a cell's "no". Rules have exceptions, so it must be unopposed."""
    leans_to_yes = any(each.opinion.stance is Stance.SUPPORTS for each in found.values())
    is_opposed = leans_to_yes or any(_is_exception(p) for p in found if p not in objections)
    # That something holds in some cases is not refuted by a rule for most.
    if is_opposed or "some" in claim.lower().split():
        return []
    return [passage for passage in objections if not _leads_in(passage)]


def _is_exception(passage: Passage) -> bool:
    return any(OVERRIDES.search(entry.sentence.text) for entry in passage)


def _leads_in(passage: Passage) -> bool:
    """What it denies is in the list that follows."""
    return passage[-1].sentence.text.endswith(":")


def _few(passages: Iterable[Passage]) -> list[Passage]:
    """The first ones that share no sentence."""
    kept: list[Passage] = []
    for passage in passages:
        if all(set(passage).isdisjoint(other) for other in kept):
            kept.append(passage)
    return kept[:_MOST_OF_A_SIDE]


def _parts(passage: Passage) -> Parts:
    """Sentences that follow one another in a block make one span."""
    parts: list[Span] = []
    for before, entry in zip((None, *passage), passage, strict=False):
        sentence = entry.sentence
        if before and before.place + 1 == entry.place and before.sentence.block is sentence.block:
            parts[-1] = Span(parts[-1].start, sentence.end)
        else:
            parts.append(sentence.span)
    return tuple(parts)
