"""From text to the terms of the index. Pages and queries pass through the same steps."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

import regex

from evidence_store.language.numbers import NUMBER_WORDS
from evidence_store.language.patterns import deferred
from evidence_store.language.tokens import UNSPACED
from evidence_store.models.base import storable

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

# Scripts without spaces are indexed by character, and searched by pairs of neighbours. Korean has
# spaces, but its particles cling to the word.
BY_CHARACTER = rf"{UNSPACED}\p{{Hangul}}ー"
LANGUAGES = {
    "de": "german",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
    "ru": "russian",
}
"""Every text is stemmed as English. A page in one of these gets that language's stems too."""

_TOKEN = deferred(
    rf"[{BY_CHARACTER}]|[[\p{{L}}\p{{M}}\d]--[{BY_CHARACTER}]]+(?:\.\d+)*", regex.VERSION1
)
_DECIMALS = re.compile(r"\.\d")
_LONGEST_TERM = 256  # in bytes: a SHA-512 in hex, or 85 letters of Tamil
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_DIGITS = {word: str(number) for word, number in NUMBER_WORDS.items() if number > 1}
_SPELLED = frozenset(_DIGITS)
_COMMON = """
    a about after also an and any are as at be been being but by can could did do does for from had
    has have he her his how i if in into is it its may me my no not of on or our s she should so
    such t than that the their them then there these they this those to was we were what when where
    which while who why will with would you your
    das dem den der des ein eine einen für im ist mit sind und von werden wird zu
    au aux de dans du en est et la le les pour que sont un une del el es las los para por una y
"""


class _Spacing(dict[int, str]):
    """For `str.translate`, which then splits as `_TOKEN` does, decimals aside, and far quicker."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        pair = _TOKEN.findall(2 * character)
        return self.setdefault(code, (" ", character, f" {character} ")[len(pair)])


_SPACING = _Spacing()


def prepared(text: str) -> str:
    """The words, between spaces. Thirty is 30, and 1,000 is 1000.

    tantivy's own regex tokenizer would take longer than all the rest of its indexing.
    """
    plain = (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower()
    if "," in plain:
        plain = _THOUSANDS.sub("", plain)
    if _DECIMALS.search(plain):
        spaced = " ".join(_TOKEN.findall(plain))
    else:
        spaced = plain.translate(_SPACING)
    if _SPELLED.isdisjoint(words := spaced.split()):
        return spaced
    return " ".join(map(_DIGITS.get, words, words))


def stemmer_for(declared: str | None) -> str | None:
    return LANGUAGES.get((declared or "")[:2].lower())


def terms(text: str, language: str = "english") -> list[str]:
    return analyzer(language).analyze(prepared(storable(text)))


def telling_terms(text: str, language: str = "english") -> frozenset[str]:
    """Without those that any text has."""
    return frozenset(terms(text, language)) - common_terms()


@cache
def analyzer(language: str = "english") -> "TextAnalyzer":
    """For text that is `prepared`."""
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer  # not every question needs it

    return (
        TextAnalyzerBuilder(Tokenizer.whitespace())
        .filter(Filter.remove_long(_LONGEST_TERM))
        .filter(Filter.stemmer(language))
        .filter(Filter.ascii_fold())
        .build()
    )


@cache
def common_terms() -> frozenset[str]:
    return frozenset(terms(_COMMON))
