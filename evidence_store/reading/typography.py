"""Characters and marks: what is cleaned away, what ends a sentence, what numbers an item."""

import re
import unicodedata

from evidence_store.models.base import storable

_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069"
    "\ufeff\ufffe\uffff]"
)
_SENTENCE_END = re.compile(r"""[.!?。！？।؟]["'”’»“)\]」』）]*\s?(?:\[\w{1,3}\]|[⁰¹²³⁴-⁹*]+)?$""")
_RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_NUMERIC = re.compile(r"[-+−–]?[0-9]+[-+−]?|[-+−]")
_NUMBERS = re.compile(r"[0-9]{1,3}(?:(?:, ?|[-–])[0-9]{1,3})+|\([0-9]{1,2}\)")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|[èe]re|[èe]me|e|[oaºª]s?|TM|SM", re.I)

BULLETS = "•◦▪▫‣·●○■□➢►✓✔\uf0a7\uf0b7"
_MARKER = re.compile(
    rf"""
      [{BULLETS}] | [-–—*+] (?=\s|$)
    | (?: \(? (?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}}) \)
        | (?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}}) (?:\.\d{{1,2}})* \.
        | §\s?\d{{1,3}}[a-z]?
      ) (?=\s|$)
    | \d{{1,2}} (?:\.\d{{1,2}})+ (?=\s+[^\sa-z\d%]|[\u4e00-\u9fff])
    | （[\d一二三四五六七八九十]+） | [\d一二三四五六七八九十]+、
    """,
    re.VERBOSE,
)
_CURRENCY = r"(?:[$€£¥₹元円]|\b(?:USD|EUR|GBP|CHF)\b)"
_PRICE = re.compile(rf"{_CURRENCY} ?\d|\d ?{_CURRENCY}")
# Closing marks and a footnote fit in this many characters.
_TAIL = 12


def printable(text: str) -> str:
    """In NFC, without characters that are unseen or cannot be stored."""
    if not text.isprintable():
        text = storable(_UNSEEN.sub("", text))
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Printable, and on one line."""
    return " ".join(printable(text).split())


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-_TAIL:]) is not None


def ends_with_colon(text: str) -> bool:
    return text.endswith((":", "："))


def has_figures(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_price(text: str) -> bool:
    return _PRICE.search(text) is not None


def marker(text: str) -> str:
    """The bullet or number that a line starts with, or nothing."""
    return match[0] if (match := _MARKER.match(text)) else ""


def superscript(text: str, *, after: str) -> str:
    """Raised text, written so that it cannot merge with the number before it."""
    raised = text.strip()
    if _NUMERIC.fullmatch(raised) or _NUMBERS.fullmatch(raised):
        return text.replace(", ", ",").translate(_RAISED)
    is_exponent = raised[:1].isalnum() or raised.startswith(("-", "−", "("))
    if after[-1:].isdigit() and is_exponent and not _ORDINAL.fullmatch(raised):
        return "^" + text.lstrip()
    return text


def subscript(text: str) -> str:
    return text.translate(_LOWERED) if _NUMERIC.fullmatch(text.strip()) else text
