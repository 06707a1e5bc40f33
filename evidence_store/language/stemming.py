"""From text to the terms of the index. Pages and queries pass through the same steps."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from evidence_store.language.numbers import NUMBER_WORDS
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

_TOKEN = rf"[{BY_CHARACTER}]|[[\p{{L}}\p{{M}}\d]--[{BY_CHARACTER}]]+(?:\.\d+)*"
_LONGEST_TERM = 256  # in bytes: a SHA-512 in hex, or 85 letters of Tamil
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(w for w, n in NUMBER_WORDS.items() if n > 1)})\b")
_COMMON = """
    a about after also an and any are as at be been being but by can could did do does for from had
    has have he her his how i if in into is it its may me my no not of on or our s she should so
    such t than that the their them then there these they this those to was we were what when where
    which while who why will with would you your
    das dem den der des ein eine einen für im ist mit sind und von werden wird zu
    au aux de dans du en est et la le les pour que sont un une del el es las los para por una y
"""


def prepared(text: str) -> str:
    """Thirty is 30, and 1,000 is 1000."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return _NUMBER_WORD.sub(_digits, _THOUSANDS.sub("", plain.lower()))


def stemmer_for(declared: str | None) -> str | None:
    return LANGUAGES.get((declared or "")[:2].lower())


def terms(text: str, language: str = "english") -> list[str]:
    return analyzer(language).analyze(prepared(storable(text)))


@cache
def analyzer(language: str = "english") -> "TextAnalyzer":
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer  # not every question needs it

    return (
        TextAnalyzerBuilder(Tokenizer.regex(_TOKEN))
        .filter(Filter.remove_long(_LONGEST_TERM))
        .filter(Filter.stemmer(language))
        .filter(Filter.ascii_fold())
        .build()
    )


@cache
def common_terms() -> frozenset[str]:
    return frozenset(terms(_COMMON))


def _digits(word: re.Match[str]) -> str:
    return str(NUMBER_WORDS[word[0]])
