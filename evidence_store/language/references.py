"""Reference marks, such as the [2] or ³ after a word. They stay in the text, but are not wording.

`items[2]`, "[30] days" and m² look the same, so a mark must be known by its markup or its place.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

from evidence_store.language.patterns import deferred
from evidence_store.language.units import named

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMBERS = rf"[{_RAISED}]{{1,3}}(?:[,⁻][{_RAISED}]{{1,3}})*+(?![{_RAISED}⁺⁻⁄])"
_BRACKETED = r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]"
_BY_PLACE = deferred(
    rf"""
      (?: (?<=[,.;!?”»]|\S") | \G(?!\A) ) {_BRACKETED}
    | (?: (?<=[,.;:!?”»]) (?!(?<=\d[.,])[{_RAISED}]{{2}}(?![{_RAISED}])) (?<![{_RAISED}],)  # $9.⁹⁵
        | (?<=\b(?P<word>\p{{L}}{{4,}}))
      ) {_NUMBERS}
    """,
    regex.VERBOSE,
)
_MAY_HAVE_ONE = re.compile(rf"[\[{_RAISED}]")
_NOTE = re.compile(r"[²³]|[23] ?[A-Z]|\[[23]\]")
_RAISED_LINK = deferred(rf"{_NUMBERS}|[*†‡]{{1,3}}|⁽[{_RAISED}]+⁾")
_RAISED_NOTE = deferred(r"(?:\[[^\[\]]{1,30}\] ?)+")
_LINK = deferred(rf"{_BRACKETED}|\[\w\]")


def shows_notes(text: str) -> bool:
    """Whether it is a note, or has a first mark. With neither on a page, "radius²" is a power."""
    return _NOTE.match(text) is not None or "¹" in text


def is_reference_mark(text: str, *, is_raised: bool, is_link: bool) -> bool:
    if not is_raised:
        return is_link and _LINK.fullmatch(text) is not None
    return bool(_RAISED_NOTE.fullmatch(text) or (is_link and _RAISED_LINK.fullmatch(text)))


def reference_marks(text: str, by_markup: Sequence[str], *, has_notes: bool) -> tuple[str, ...]:
    """The strings that are a reference mark wherever this text has them."""
    if not by_markup and not _MAY_HAVE_ONE.search(text):
        return ()
    placed = (
        match[0]
        for match in _BY_PLACE.finditer(text)
        if not (match["word"] and (named(match["word"]) or (match[0] in "²³" and not has_notes)))
    )
    counts = Counter(by_markup) | Counter(placed)
    return tuple(m for m, count in counts.items() if 0 < len(_pattern((m,)).findall(text)) <= count)


def without(marks: Sequence[str], text: str) -> str:
    if not marks:
        return text
    return _pattern(tuple(marks)).sub(_gap, text).strip() or text


def spans(marks: Sequence[str], text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _pattern(tuple(marks)).finditer(text)] if marks else []


def _gap(match: "regex.Match[str]") -> str:
    """Words that only the mark kept apart stay apart."""
    return " " if match.string[match.end() : match.end() + 1].isalnum() else ""


@lru_cache(maxsize=1 << 10)
def _pattern(marks: tuple[str, ...]) -> "regex.Pattern[str]":
    each = (
        rf"(?<![{_RAISED}]){regex.escape(mark)}(?![{_RAISED}])"
        if mark[0] in _RAISED
        else regex.escape(mark)
        for mark in sorted(marks, key=len, reverse=True)
    )
    return regex.compile(f" ?(?:{'|'.join(each)})")
