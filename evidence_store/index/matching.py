"""From any text to a query. Nothing that a person can type is a syntax error."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise

import regex
from tantivy import FieldType, Occur, Query

from evidence_store.index.entries import UNDATED, seconds
from evidence_store.index.fulltext import SCHEMA
from evidence_store.language import stemming
from evidence_store.language.tokens import fold

_QUOTED = re.compile(r'["“„«]([^"“”„«»]*)["”“»]')
_OR = regex.compile(r'"[^"]*"(*SKIP)(*FAIL)|\sOR\s')
_CHARACTER = regex.compile(f"[{stemming.BY_CHARACTER}]")
LONGEST_PREFIX = 500
# One stray word is no match. Asking for all would miss a clause that is worded a little otherwise.
MOST = 0.6
_MOST_WORDS = 128
_LONGEST_TEXT = 4000
# Beside more words than this, a phrase is a title or a remark inside a sentence, not a demand.
_FEW_WORDS = 4
# What a word counts for in a title or heading, and in another language's stem.
_CONTEXT = 0.35
_STEM = 0.3

Word = tuple[str, ...]
"""One term, or two neighbouring characters of a script without spaces."""


@dataclass(frozen=True)
class Alternative:
    """One alternative of a query."""

    words: tuple[Word, ...]
    phrases: tuple[Word, ...]
    pairs: frozenset[Word]
    """Neighbouring terms, of which at least one is not a common word."""
    stems: dict[Word, set[str]]

    @classmethod
    def of(cls, text: str, *, phrases: bool = True) -> "Alternative":
        text = text[:_LONGEST_TEXT]
        quoted = [tuple(found) for q in _QUOTED.findall(text) if (found := stemming.terms(q))]
        if not phrases or len(content_words(_QUOTED.sub(" ", text))) > _FEW_WORDS:
            quoted = []
        english, stems = stemming.terms(text), dict[Word, set[str]]()
        if not text.isascii() or len(english) <= 2 * _FEW_WORDS or not _is_english(english):
            for language in stemming.LANGUAGES.values():
                for term, stem in zip(english, stemming.terms(text, language), strict=True):
                    stems.setdefault((term,), set()).add(stem)
        pairs = frozenset(p for p in pairwise(english) if not stemming.common_terms().issuperset(p))
        return cls(content_words(text)[:_MOST_WORDS], tuple(quoted), pairs, stems)

    def ranked(self) -> Query:
        """Any word matches, and the more the better."""
        clauses = [(Occur.Should, form) for word in self.words for form in self._forms(word)]
        return Query.boolean_query(clauses + self._demanded())

    def mostly(self, share: float) -> Query:
        """At least a share of the words must match, and both of two."""
        either = [(Occur.Should, any_of(self._forms(word))) for word in self.words]
        return Query.boolean_query(either + self._demanded(), self.least(share))

    def is_mostly_in(self, places: Sequence[str]) -> bool:
        spaced = "\n".join(f" {' '.join(stemming.terms(place))} " for place in places)

        def has(terms: Word) -> bool:
            return f" {' '.join(terms)} " in spaced

        return all(map(has, self.phrases)) and sum(map(has, self.words)) >= self.least(MOST)

    def least(self, share: float) -> int:
        return max(min(2, len(self.words)), math.ceil(share * len(self.words)))

    def _demanded(self) -> list[tuple[Occur, Query]]:
        return [(Occur.Must, _phrase(phrase)) for phrase in self.phrases]

    def _forms(self, word: Word) -> list[Query]:
        if len(word) > 1:
            return [_phrase(word)]
        stems = [_term("stems", stem, _STEM) for stem in sorted(self.stems.get(word, ()))]
        return [_phrase(word), _term("context", word[0], _CONTEXT), *stems]


def alternatives(text: str) -> list[Alternative]:
    return [
        alternative
        for part in _OR.split(text[:_LONGEST_TEXT])
        if (alternative := Alternative.of(part)).words
    ]


def matcher(text: str) -> Callable[[Sequence[str]], bool]:
    """For texts outside the index: whether they match as in `Alternative.mostly`, or one of them
    has an alternative letter for letter, as "arbitrat" in "arbitration"."""
    parts = (fold(part).casefold() for part in _OR.split(text))
    literals = {fold(text).casefold(), *filter(None, parts)}
    wanted = alternatives(text)

    def matches(places: Sequence[str]) -> bool:
        folded = [fold(place).casefold() for place in places]
        if any(literal in place for literal in literals for place in folded):
            return True
        return any(alternative.is_mostly_in(places) for alternative in wanted)

    return matches


def content_words(text: str) -> tuple[Word, ...]:
    """Each word once. Common ones are left out, unless there are no others."""
    found: list[Word] = []
    for by_character, group in groupby(stemming.terms(text), lambda t: bool(_CHARACTER.match(t))):
        run = list(group)
        found += pairwise(run) if by_character and len(run) > 1 else ((term,) for term in run)
    telling = [word for word in found if word[0] not in stemming.common_terms()]
    return tuple(dict.fromkeys(telling or found))


def any_of(queries: Sequence[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def filtered(query: Query, filters: Iterable[Query]) -> Query:
    clauses = [(Occur.Must, Query.const_score_query(each, 0)) for each in filters]
    return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


def one_of(field: str, values: Iterable[str]) -> Query:
    """Unlike a term set, terms are skipped through and not first read whole."""
    return any_of([Query.term_query(SCHEMA, field, str(value), "basic") for value in values])


def recorded_by(position: int) -> Query:
    return Query.range_query(SCHEMA, "seq", FieldType.Integer, 0, position)


def seen_by(moment: datetime) -> Query:
    return Query.range_query(SCHEMA, "since", FieldType.Integer, -UNDATED, seconds(moment))


def under(prefixes: Iterable[str]) -> Query:
    """It may let through more than is under a very long prefix, which tantivy could not compile."""
    patterns = (url_pattern(each[:LONGEST_PREFIX]) for each in prefixes)
    return any_of([Query.regex_query(SCHEMA, "url", pattern) for pattern in patterns])


def url_pattern(prefix: str) -> str:
    """A host stands for itself and its subdomains. Anything else is the start of a URL."""
    literal = re.sub(r"[.*+?^${}()|[\]\\]", r"\\\g<0>", prefix)
    if "/" not in prefix:
        return f"https?://([^/]*\\.)?{literal}[:/].*"
    return f"{literal}.*" if "://" in prefix else f"https?://(www\\.)?{literal}.*"


def _is_english(terms: Sequence[str]) -> bool:
    return not {"the", "of", "and", "to", "is", "are", "for", "with"}.isdisjoint(terms)


def _phrase(terms: Word) -> Query:
    if len(terms) == 1:
        return Query.term_query(SCHEMA, "words", terms[0], "freq")
    return Query.phrase_query(SCHEMA, "words", list(terms))


def _term(field: str, term: str, weight: float) -> Query:
    return Query.boost_query(Query.term_query(SCHEMA, field, term, "freq"), weight)
