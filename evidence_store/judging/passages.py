"""Which passages of a page a judge is asked about, and which of its objections are to the point.

A judge that is shown any two different statements tends to say that they conflict. So it is shown
few passages, and an objection must be about the same case as the claim.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from urllib.parse import urlsplit

from evidence_store.anchoring.document import Document
from evidence_store.judging.issuers import issuer_in
from evidence_store.judging.overriding import OVERRIDES, TAKES_BACK
from evidence_store.judging.ranking import IndexedSentence, Weights, page_terms, share
from evidence_store.language.markdown import spellings
from evidence_store.language.scope import in_scope
from evidence_store.models.texts import BlockKind

Passage = tuple[IndexedSentence, ...]
"""Sentences that are judged together, in the page's order."""

# The sentence that settles a claim is among the first 3 for 84% of claims, and the first 5 for 90%.
_FIRST = 3
_FURTHER = 2
_NEW = 6
_AGAINST = 3
_JOINABLE = 8
_MOST_JOINED = 3
_LONGEST_JOINED = 1500  # in characters

# Shares of the claim's terms. A sentence is joined to another if it adds so much.
_ADDS = 0.1
# What an objection needs, of the claim's terms or of its support's. The less other reason there is
# to think that it is about the claim, the more words it must share.
_IF_OVERRIDING = 0.1
_IF_NEW_OR_ALONE = 0.3
_IF_ALWAYS_THERE = 0.6


class Choice:
    """The passages of one page for one claim."""

    def __init__(
        self,
        claim: str,
        url: str,
        page: Document,
        scope: Mapping[str, str],
        earlier: Document | None,
        issuer: str | None,
    ) -> None:
        self._claim = spellings(claim)[-1]
        self._page, self._scope, self._terms = page, scope, page_terms(page)
        self._earlier = set(map(_identity, page_terms(earlier).entries)) if earlier else None
        # The whole page is about its issuer, so that name tells no sentence from another.
        issuer = issuer or issuer_in(self._claim, urlsplit(url).hostname or "", page.text.title)
        asked = self._terms.terms(self._claim) - self._terms.terms(issuer or "")
        self._weights = self._terms.weights(asked)
        # A word that the page never uses is most likely the claim's own word for something.
        self._topic = {
            term: weight if self._terms.uses(term) else weight / 2
            for term, weight in self._terms.weights(_without_values(asked)).items()
        }
        self._ranked = self._terms.ranked(self._weights)
        self._best = list(islice(self._usable(self._ranked), _JOINABLE))

    @property
    def is_wide(self) -> bool:
        """False for a page so short that all of it is judged at once."""
        return len(self._best) > _FIRST

    def share_of(self, passage: Passage) -> float:
        return share(self._weights, passage)

    def first(self) -> list[Passage]:
        """The nearest sentences, and the nearest of the new ones."""
        new = (e for e in self._ranked if self._is_new(e) and share(self._weights, [e]))
        return self._alone([*self._best[:_FIRST], *islice(self._usable(new), _NEW)])

    def further(self) -> list[Passage]:
        """For a claim that no sentence has settled: sentences together, and a few more alone."""
        joined = [self._covering(), *map(self._with_neighbours, self._best[:2])]
        return [
            *(self._answered(p) for p in joined if p and _length(p) <= _LONGEST_JOINED),
            *self._alone(self._best[_FIRST : _FIRST + _FURTHER]),
        ]

    def against(self, support: Passage) -> list[Passage]:
        """Clauses that may override a support. They can be in its words, not in the claim's."""
        ranked = self._terms.ranked({**self._topic_of(support), **self._weights})
        others = [entry for entry in ranked if entry not in support]
        overriding = (e for e in others if self._overrides((e,), support))
        new = (e for e in others if self._is_new(e) and self.objects((e,), support))
        # Of the sentences that were always there, only the nearest can be a rival.
        rivals = (e for e in others[:_FIRST] if self.objects((e,), support))
        # A general exception need not name the scope that it overrides.
        kinds = (_distinct(overriding), self._usable(new), self._usable(rivals))
        return self._alone(chain.from_iterable(islice(kind, _AGAINST) for kind in kinds))

    def objects(self, passage: Passage, support: Passage | None) -> bool:
        """Whether a passage that the judge holds against the claim is about the same case."""
        if support is None:
            is_near = share(self._topic, passage) >= _IF_NEW_OR_ALONE
            return is_near and not self._names_another_case(passage)
        # A comment or a banner does not dispute the page's own text.
        if support[0].sentence.block.main and not passage[0].sentence.block.main:
            return False
        if self._overrides(passage, support):
            return True
        if any(map(self._is_new, passage)):
            is_near = self._nearness(passage, support) >= _IF_NEW_OR_ALONE
        else:
            is_as_near = share(self._topic, passage) >= share(self._topic, support) - _ADDS
            is_near = is_as_near and self._nearness(passage, support) >= _IF_ALWAYS_THERE
        return is_near and not (
            self._names_another_case(passage) or self._stands_under_another_case(passage, support)
        )

    def is_remote(self, passage: Passage, support: Passage | None) -> bool:
        """Whether it shares no word with the claim or the support, and only stands after that."""
        return support is not None and not self._nearness(passage, support)

    def _topic_of(self, passage: Passage) -> Weights:
        return self._terms.weights(_without_values(t for entry in passage for t in entry.own))

    def _nearness(self, passage: Passage, support: Passage) -> float:
        return max(share(self._topic, passage), share(self._topic_of(support), passage))

    def _usable(self, entries: Iterable[IndexedSentence]) -> Iterator[IndexedSentence]:
        return _distinct(filter(self._is_in_scope, entries))

    def _is_in_scope(self, entry: IndexedSentence) -> bool:
        return not self._scope or in_scope(self._page.context(entry.sentence.span), self._scope)

    def _is_new(self, entry: IndexedSentence) -> bool:
        return self._earlier is not None and _identity(entry) not in self._earlier

    def _alone(self, entries: Iterable[IndexedSentence]) -> list[Passage]:
        return [self._answered((entry,)) for entry in entries]

    def _answered(self, passage: Passage) -> Passage:
        """A question states nothing without its answer, so it comes with the next sentence."""
        answers = (self._after((e,))[:1] for e in passage if e.sentence.text.endswith("?"))
        return tuple(sorted({*passage}.union(*answers), key=lambda entry: entry.place))

    def _after(self, passage: Passage) -> Sequence[IndexedSentence]:
        return self._terms.entries[passage[-1].place + 1 :][:2]

    def _covering(self) -> Passage:
        """The nearest sentence, and those that add most of what it lacks."""
        chosen = self._best[:1]
        while 0 < len(chosen) < _MOST_JOINED:
            beside = [e for entry in chosen for e in self._with_neighbours(entry)]
            # Sentences of different sections can be about different cases.
            section = [e for e in self._best if e.sentence.path == chosen[0].sentence.path]
            best = max([*beside, *section], key=lambda e: share(self._weights, [*chosen, e]))
            if share(self._weights, [*chosen, best]) < share(self._weights, chosen) + _ADDS:
                break
            chosen.append(best)
        return tuple(chosen)

    def _with_neighbours(self, entry: IndexedSentence) -> Passage:
        """Rows stand alone: together, one could lend its value to another."""
        if entry.sentence.block.kind is BlockKind.ROW:
            return (entry,)
        return tuple(
            near
            for near in self._terms.entries[max(0, entry.place - 1) : entry.place + 2]
            if near is entry
            or (
                near.sentence.path == entry.sentence.path
                and near.sentence.block.main == entry.sentence.block.main
                and near.sentence.block.kind not in (BlockKind.HEADING, BlockKind.ROW)
                and self._is_in_scope(near)
            )
        )

    def _overrides(self, passage: Passage, support: Passage) -> bool:
        text, first = " ".join(entry.sentence.text for entry in passage), passage[0]
        if first in self._after(support) and first.sentence.path == support[-1].sentence.path:
            return bool(OVERRIDES.search(text) or TAKES_BACK.search(text))
        return bool(OVERRIDES.search(text)) and self._nearness(passage, support) >= _IF_OVERRIDING

    def _stands_under_another_case(self, passage: Passage, support: Passage) -> bool:
        """The support's words again, but under "Free" where the claim and the support say "Pro"."""
        over = {term for entry in support for term in entry.context if term in self._weights}
        is_parallel = share(self._topic_of(support), passage) >= _IF_ALWAYS_THERE
        return is_parallel and not all(any(e.has(term) for e in passage) for term in over)

    def _names_another_case(self, passage: Passage) -> bool:
        """As "express shipping" is, if the claim and the page speak of "standard shipping"."""
        claimed = self._terms.phrases(self._claim)
        rivals = {
            (ours, thing)
            for entry in passage
            for theirs, thing in self._terms.phrases(entry.sentence.text)
            for ours, same in claimed
            if same == thing and theirs not in self._weights and ours in self._topic
            if not any(entry.has(ours) for entry in passage)
        }
        return any(rivals & self._terms.phrases(entry.sentence.text) for entry in self._best)


def _without_values(terms: Iterable[str]) -> set[str]:
    """A sentence that objects has another value, so values say nothing about its topic."""
    return {term for term in terms if not term[0].isdigit()}


def _distinct(entries: Iterable[IndexedSentence]) -> Iterator[IndexedSentence]:
    seen = set()
    for entry in entries:
        if _identity(entry) not in seen:
            seen.add(_identity(entry))
            yield entry


def _identity(entry: IndexedSentence) -> object:
    """Equal for sentences that say the same. Under another heading, they may not."""
    return entry.sentence.wording, entry.sentence.frame


def _length(passage: Passage) -> int:
    return sum(len(entry.sentence.text) for entry in passage)
