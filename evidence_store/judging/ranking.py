"""Which sentences of one page are near a claim, by the words that they share with it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from evidence_store.anchoring.document import Document, Sentence
from evidence_store.language.stemming import common_terms, stemmer_for, telling_terms, terms
from evidence_store.models.texts import Block, BlockKind

Weights = Mapping[str, float]
"""The terms of a question. A term weighs more the rarer it is in the page."""

# How much a term counts that is only in a heading, lead-in or table header over the sentence.
_IN_CONTEXT = 0.6
# BM25's length factor. It is low because the clause that matters is often a long one.
_BY_LENGTH = 0.1
_BOILERPLATE = 0.4
_HEADING = 0.5


@dataclass(frozen=True, eq=False)
class IndexedSentence:
    sentence: Sentence
    place: int
    """Among the page's entries."""
    own: frozenset[str]
    context: frozenset[str]

    def has(self, term: str) -> bool:
        return term in self.own or term in self.context


class PageTerms:
    """The sentences that a reader sees, with their terms."""

    def __init__(self, page: Document) -> None:
        self._language = stemmer_for(page.text.language) or "english"
        seen = [sentence for sentence in page.sentences if not sentence.hidden]
        over = lru_cache(maxsize=None)(self.terms)
        self.entries = [
            IndexedSentence(
                sentence, place, self.terms(sentence.text), over(_context(sentence.block))
            )
            for place, sentence in enumerate(seen)
        ]
        self._counts = Counter(term for entry in self.entries for term in entry.own)
        self._usual_length = max(1, self._counts.total() / max(1, len(self.entries)))

    def terms(self, text: str) -> frozenset[str]:
        return telling_terms(text, self._language)

    def uses(self, term: str) -> bool:
        return term in self._counts

    def phrases(self, text: str) -> set[tuple[str, str]]:
        """The terms that stand side by side in a text, such as "express" and "shipping"."""
        pairs = pairwise(terms(text, self._language))
        return {pair for pair in pairs if common_terms().isdisjoint(pair)}

    def weights(self, question: Iterable[str]) -> Weights:
        """Sorted, so that sums of them come out the same in every process."""
        count = len(self.entries) + 1
        return {term: math.log(count / (self._counts[term] + 0.5)) for term in sorted(question)}

    def ranked(self, weights: Weights) -> list[IndexedSentence]:
        def merit(entry: IndexedSentence) -> tuple[float, bool]:
            block = entry.sentence.block
            score = sum(
                weight if term in entry.own else weight * _IN_CONTEXT
                for term, weight in weights.items()
                if entry.has(term)
            )
            score /= 1 - _BY_LENGTH + _BY_LENGTH * len(entry.own) / self._usual_length
            score *= 1 if block.main else _BOILERPLATE
            score *= _HEADING if block.kind is BlockKind.HEADING else 1
            return score, block.main and block.kind is not BlockKind.HEADING

        return sorted(self.entries, key=merit, reverse=True)


def share(weights: Weights, entries: Iterable[IndexedSentence]) -> float:
    """How much of a question these sentences and their context speak of, from 0 to 1."""
    entries = list(entries)
    found = sum(weight for term, weight in weights.items() if any(e.has(term) for e in entries))
    return found / sum(weights.values()) if found else 0.0


def _context(block: Block) -> str:
    return "\n".join(filter(None, [*block.headings[-1:], block.lead_in, block.table_header]))


page_terms = lru_cache(maxsize=16)(PageTerms)
"""A page is searched again after each round of judging, and for each claim of an answer."""
