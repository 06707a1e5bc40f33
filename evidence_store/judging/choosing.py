"""Which passages of a page a judge is asked about, and which of its objections are to the point.

A judge that is shown any two different statements tends to say that they conflict. So it is shown
few passages, and an objection must be about the same case as the claim.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from urllib.parse import urlsplit

from evidence_store.judging.issuers import issuer_in
from evidence_store.judging.ranking import Entry, page_terms, share
from evidence_store.models.texts import BlockKind
from evidence_store.passages.document import Document
from evidence_store.passages.markdown import spellings
from evidence_store.passages.scope import in_scope

Passage = tuple[Entry, ...]
"""Sentences that are judged together, in the page's order."""

# The sentence that settles a claim is among the first 3 for 84% of claims, and the first 5 for 90%.
_FIRST = 3
_FURTHER = 2
_NEW = 6
_OVERRIDING = 3
_JOINABLE = 8
_MOST_JOINED = 3
_LONGEST_JOINED = 1500  # in characters

# Shares of the claim's terms. A sentence is joined to another if it adds so much.
_ADDS = 0.1
# An objection needs this much when nothing supports the claim.
_ON_TOPIC = 0.3
# Beside a support, it needs this part of what the support has: more if the page always had both.
_AS_NEAR = 0.9
_AS_NEAR_IF_NEW = 0.5

# Words with which a clause sets itself above others, wherever they are.
_OVERRIDES = re.compile(
    r"\b(?:notwithstanding|to the contrary|as an exception|by way of (?:exception|derogation)"
    r"|(?:despite|regardless of|irrespective of|in spite of|contrary to|overrid\w+|supersedes?"
    r"|prevails? over|precedence over) (?:the (?:above|foregoing|preceding|previous)|any(?:thing)?"
    r"|what|section|clause|paragraph|article)|no longer|ungeachtet|abweichend|nonobstant"
    r"|no obstante)\b",
    re.IGNORECASE,
)
# Words with which a sentence takes back some of the one before it.
_TAKES_BACK = re.compile(
    r"^\W*(?:but|except|yet)\b|\b(?:however|nevertheless|nonetheless|not apply|exceptions?)\b"
    r"|n['’]t apply\b",
    re.IGNORECASE,
)


class Choice:
    """The passages of one page for one claim."""

    def __init__(
        self,
        claim: str,
        url: str,
        page: Document,
        scope: Mapping[str, str],
        earlier: Document | None,
    ) -> None:
        self._claim = spellings(claim)[-1]
        self._page, self._scope, self._terms = page, scope, page_terms(page)
        self._earlier = set(map(_identity, page_terms(earlier).entries)) if earlier else None
        # The whole page is about its issuer, so that name tells no sentence from another.
        issuer = issuer_in(self._claim, urlsplit(url).hostname or "", page.text.title)
        asked = self._terms.terms(self._claim) - self._terms.terms(issuer or "")
        self._weights = self._terms.weights(asked)
        # A sentence that objects has another value, so values say nothing about its topic.
        self._topic = self._terms.weights(term for term in asked if not term[0].isdigit())
        self._ranked = self._terms.ranked(self._weights)
        self._best = list(islice(self._usable(self._ranked), _JOINABLE))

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
        wording = frozenset(self._weights).union(*(entry.own for entry in support))
        weights = self._terms.weights(wording)
        related = [e for e in self._terms.ranked(weights) if not wording.isdisjoint(e.own)]
        overriding = (e for e in related if _OVERRIDES.search(e.sentence.text))
        new = filter(self._is_new, related)
        found = [
            *self._usable(e for e in self._after(support) if self._overrides(e, support)),
            *islice(self._usable(overriding), _OVERRIDING),
            *islice(self._usable(new), _OVERRIDING),
        ]
        return self._alone(entry for entry in found if entry not in support)

    def objects(self, passage: Passage, support: Passage | None) -> bool:
        """Whether a passage that the judge holds against the claim is about the same case."""
        if support and any(self._overrides(entry, support) for entry in passage):
            return True
        if self._is_another_case(passage):
            return False
        nearness = share(self._topic, passage)
        if support is None:
            return nearness >= _ON_TOPIC
        # A comment or a banner does not dispute the page's own text.
        if support[0].sentence.block.main and not passage[0].sentence.block.main:
            return False
        part = _AS_NEAR_IF_NEW if any(map(self._is_new, passage)) else _AS_NEAR
        return nearness >= part * share(self._topic, support)

    def _usable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        seen = set()
        for entry in entries:
            if _identity(entry) not in seen and self._is_in_scope(entry):
                seen.add(_identity(entry))
                yield entry

    def _is_in_scope(self, entry: Entry) -> bool:
        return not self._scope or in_scope(self._page.context(entry.sentence.span), self._scope)

    def _is_new(self, entry: Entry) -> bool:
        return self._earlier is not None and _identity(entry) not in self._earlier

    def _alone(self, entries: Iterable[Entry]) -> list[Passage]:
        return [self._answered((entry,)) for entry in entries]

    def _answered(self, passage: Passage) -> Passage:
        """A question states nothing without its answer, so it comes with the next sentence."""
        answers = (self._after((e,))[:1] for e in passage if e.sentence.text.endswith("?"))
        return tuple(sorted({*passage}.union(*answers), key=lambda entry: entry.place))

    def _after(self, passage: Passage) -> Sequence[Entry]:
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

    def _with_neighbours(self, entry: Entry) -> Passage:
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

    def _overrides(self, entry: Entry, support: Passage) -> bool:
        text = entry.sentence.text
        follows = entry in self._after(support) and entry.sentence.path == support[-1].sentence.path
        return bool(_OVERRIDES.search(text) or (follows and _TAKES_BACK.search(text)))

    def _is_another_case(self, passage: Passage) -> bool:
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


def _identity(entry: Entry) -> object:
    """Equal for sentences that say the same. Under another heading, they may not."""
    return entry.sentence.wording, entry.sentence.frame


def _length(passage: Passage) -> int:
    return sum(len(entry.sentence.text) for entry in passage)
