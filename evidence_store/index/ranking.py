"""A second look at the best entries, for what a bag of words cannot see."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from evidence_store.index.entries import Entry
from evidence_store.index.matching import Alternative, Word
from evidence_store.language import stemming
from evidence_store.language.sentences import sentences

_BOILERPLATE = 0.8
_NUMBER = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    entry: Entry
    sentence: tuple[int, int]
    """Where the entry's best sentence starts and ends."""
    merit: float

    @property
    def quote(self) -> str:
        return self.entry.text[slice(*self.sentence)]


def ranked(
    scored: Sequence[tuple[float, Entry]],
    alternatives: Sequence[Alternative],
    frequency: Callable[[str], float] | None = None,
) -> list[Match]:
    """Best first, by five shares that count alike.

    They are the index's score; how much of the query is in the entry, in its best sentence, and
    in all entries of its source; and how many of the query's word pairs it has. Without
    `frequency`, rarity is judged among these entries, and nothing else in the index matters.
    """
    wanted = {word for alternative in alternatives for word in alternative.words}
    pairs = {pair for alternative in alternatives for pair in alternative.pairs}
    stems = {
        word: found
        for alternative in alternatives
        for word, found in alternative.stems.items()
        if word in wanted
    }
    read = [_sentences(entry, wanted | pairs, stems) for _, entry in scored]
    whole = [set().union(*found.values()) for found in read]
    by_source: dict[str, set[Word]] = defaultdict(set)
    for (_, entry), found in zip(scored, whole, strict=True):
        by_source[_source(entry)] |= found

    def rarity(word: Word) -> float:
        local = sum(word in found for found in whole) / (len(whole) + 1)
        if frequency:
            return -math.log(frequency(word[0]) + 1e-5) + 1e-3
        # A claim's number is just what its passage may lack, so it must not pick the passage.
        return math.log(1 + 1 / (local + 0.2)) * (_NUMBER if word[0][0].isdigit() else 1)

    weights = {word: rarity(word) for word in sorted(wanted)}
    total, top = sum(weights.values()), max([1e-9, *(score for score, _ in scored)])

    def share(found: set[Word]) -> float:
        return sum(weight for word, weight in weights.items() if word in found) / total

    matches = []
    for (score, entry), spans, all_found in zip(scored, read, whole, strict=True):
        # What a heading or a table's header says is true of every sentence under it.
        given = set(zip(stemming.terms(" ".join([*entry.headings[-1:], entry.frame]))))
        *_, span = max(
            (
                share(has - given),
                entry.text[start:end] not in entry.headings,
                len(has),
                start - end,
                (start, end),
            )
            for (start, end), has in spans.items()
        )
        merit = share(spans[span]) + share(all_found) + share(by_source[_source(entry)])
        merit += len(all_found & pairs) / max(1, len(pairs)) + (score / top if frequency else 0)
        matches.append(Match(entry, span, merit * (1 if entry.main else _BOILERPLATE)))
    return sorted(matches, key=lambda match: (-match.merit, -match.entry.since, match.entry.text))


def _source(entry: Entry) -> str:
    return entry.urls[0] if entry.urls else next(iter(entry.places))


def _sentences(
    entry: Entry, wanted: set[Word], stems: dict[Word, set[str]]
) -> dict[tuple[int, int], set[Word]]:
    found, offset, language = {}, 0, stemming.stemmer_for(entry.language)
    for line in entry.text.split("\n"):
        for start, end in sentences(line):
            terms = stemming.terms(line[start:end])
            has = wanted.intersection([*zip(terms), *pairwise(terms)])
            if language:
                own = set(stemming.terms(line[start:end], language))
                has.update(word for word, forms in stems.items() if forms & own)
            found[offset + start, offset + end] = has
        offset += len(line) + 1
    return found
