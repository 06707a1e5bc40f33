"""What counts as the same text.

Two strings match when their tokens are equal. That forgives whitespace, typographic quotes and
dashes, and Unicode form. It forgives nothing else: not letter case, and not 10⁶ for 106.
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from evidence_store.language.patterns import deferred

CJK_NUMERALS = "〇零一二三四五六七八九十百千万萬亿億两兩"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_INVISIBLE = r"\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff"

_TOKEN = deferred(
    rf"""
      [[\p{{L}}]--[{UNSPACED}ー]] [[\p{{L}}\p{{M}}]--[{UNSPACED}ー]]*
    | \d+ (?:[.,．]\d+)*
    | [{CJK_NUMERALS}]+               # one token, so that 五十 is not found in 一百五十
    | [\p{{Katakana}}ー]+
    | [{_RAISED}]+ | \^[-+−]?\d+ | [{_LOWERED}]+
    | \.\.\. | (?<=\w)--(?=\w) | (?<=\s)---?(?=\s)
    | [^\s|{_INVISIBLE}] \p{{M}}*     # the bar between table cells is only a space
    """,
    regex.VERBOSE | regex.VERSION1,
)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛‹›′´ʼ", "'") | dict.fromkeys("“”„‟«»″", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)
_STRIP_INVISIBLE = deferred(f"[{_INVISIBLE}]")
# A longer run without a space is unlikely to come again, so it is not worth remembering.
_LONGEST_WORD = 60

# Capitalised words that make the number before them a quantity or a day, not a clause's number.
_COUNTED = (
    "mill?i|billi|thousand|hundred|percent|prozent|euro|dollar|pound|[kmgt](?:ilo|ega|iga|era)"
    "|jan|feb|m[aä]r(?:ch|z)|apr|ma[iy]\\b|ju[nl][eiy]\\b|aug|sept|o[ck]to|nov|de[cz]em"
)
_NUMBERING = deferred(
    rf"""\s*(?:
        [•◦▪‣·●■] \s* | [-–*] \s+ (?=\D)
      | (?: \(? (?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}}) \)
          | (?:[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}}) (?:\.\d{{1,2}})* \.
          | (?:§|(?i:section|article|artikel|artículo|clause|chapter|appendix))
            \s* (?:\d[\d.]*|[A-Z]|[IVX]+) \s* [.:–—-]? (?=\s+\p{{Lu}})
        ) \s+
      | \d{{1,3}} (?:\.\d{{1,2}})* \. (?:\s+|(?=\p{{L}})) (?!(?i:{_COUNTED}))
      | \d{{1,2}} (?:\.\d{{1,2}})+ \s* (?!(?i:{_COUNTED}))
        (?=["“]?\p{{Lu}}(?:\p{{Ll}}{{2}}|\p{{Lu}}{{4}}|\p{{Ll}}?\s)|\p{{Han}}{{4}})
      | (?:第[\d{CJK_NUMERALS}]+[条章节] | [\d{CJK_NUMERALS}]+、 | （[\d{CJK_NUMERALS}]+）) \s*
    )(?=\S)""",
    regex.VERBOSE,
)


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    """The words, numbers and marks of a text in NFC, with their offsets in code points."""
    return [Token(_key(match[0]), *match.span()) for match in _TOKEN.finditer(text)]


def fold(text: str) -> str:
    """The tokens' keys, joined by spaces. No key holds a space."""
    words = (text := clean(text)).split(" ")
    # No token holds a space, and only a double hyphen looks across one.
    if "--" in text or max(map(len, words)) > _LONGEST_WORD:
        return _keys(text)
    return " ".join(filter(None, map(_keys_of_word, words)))


def clean(text: str) -> str:
    """NFC, without the characters that a reader cannot see."""
    return text if text.isascii() else unicodedata.normalize("NFC", _STRIP_INVISIBLE.sub("", text))


def skeleton(text: str) -> str:
    """Far quicker to make than `fold`, and enough to rule a text out. See `key_words`."""
    return unicodedata.normalize("NFKD", clean(text)).replace(" ", "")


def key_words(folded: str) -> list[str]:
    """Words that stand in the skeleton of every text with these tokens, the longest first."""
    words = {w for w in folded.split(" ") if w.isalnum() and unicodedata.is_normalized("NFKD", w)}
    return sorted(words, key=len, reverse=True)


def unnumbered(text: str) -> str:
    """Without a leading bullet or clause number, such as `4.2`, `(b)` or `§ 7`."""
    return text[match.end() :] if (match := _NUMBERING.match(text)) else text


def _keys(text: str) -> str:
    return " ".join(map(_key, _TOKEN.findall(text)))


_keys_of_word = lru_cache(maxsize=1 << 16)(_keys)


@lru_cache(maxsize=1 << 16)
def _key(token: str) -> str:
    if token in ("--", "---"):
        return "-"
    if token.isascii():
        return token
    plain = unicodedata.normalize("NFKC", token.translate(_TYPOGRAPHY)).translate(_TYPOGRAPHY)
    return ("^" if token[0] in _RAISED else "") + ("".join(plain.split()) or token)
