"""Which of the characters that style sheets add are part of the wording.

A page without its sheets lacks them, so an ornament that is written out would make another version.
But a digit or a sign that is left out changes a value. What may be either withholds the words
beside it. A browser measures where the characters stand, and a plain reading infers it.
"""

import re
import unicodedata
from typing import NamedTuple

TOUCHING = 0.2
"""The gap, in ems, under which two texts touch. A space is about a quarter."""

_UNITS = frozenset("%٪％‰‱°′″≠≤≥±≈")
_DASHES = frozenset("-‐‑‒–—")
# These are also bullets, separators and buttons.
_OPERATORS = frozenset("<>+~×÷=")
_NUMBERING = re.compile(r"\(?\w{1,3}(?:\.\d+)*[.):]")
# As in .5, USD 5 and R$5.
_LED_FIGURE = re.compile(r"(?:[.,]|[A-Z]{3}\s?|[A-Z]{1,2}\$\s?)\d")
_WORD = re.compile(r"[^\W\d_]{2,}|[\u3040-\u9fff]")
_UNPRINTED = re.compile(r"[\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


class Added(NamedTuple):
    text: str
    tag: str
    """Of the element that it is added to."""
    opening: str
    """That element's first words, if it is added before them."""
    is_marker: bool = False
    is_counter: bool = False
    is_raised: bool = False
    is_other_font: bool = False
    """Than the text beside it."""


class Side(NamedTuple):
    """What stands on one side of added characters."""

    is_figure: bool = False
    runs_on: bool = False
    """It is the same run of text, and not only on the same level."""
    touches: bool = False
    is_spaced: bool = False
    """In the markup, whatever the screen shows."""
    is_boxed: bool = False
    """It is a block of its own, which a reading parts from the characters."""


class Outcome(NamedTuple):
    written: str
    """With a space on each side that stands apart."""
    doubts: tuple[bool, bool]
    """Whether the text on its left, and on its right, must not verify."""


def printed(text: str) -> str:
    """Without the marks of direction and joining, which often stand around a figure."""
    return _UNPRINTED.sub("", text)


def faces_with_figure(text: str, *, is_right: bool) -> bool:
    """Whether a neighbour's text has a figure at the end that is next to the added characters."""
    text = printed(text).strip()
    edge = text[:1] if is_right else text[-1:]
    return edge.isnumeric() or _is_unit(edge) or bool(is_right and _LED_FIGURE.match(text))


def weigh(added: Added, left: Side, right: Side) -> Outcome:
    text = added.text
    joins = [left.touches, right.touches]
    says: bool | None
    if added.is_marker and any(map(str.isalnum, text)):
        says = False
    elif sum(map(str.isalpha, text)) > 1:  # words are set apart, but for their figures
        says = True
        joins[0] &= left.is_figure and not text[0].isalpha()
        joins[1] &= right.is_figure and not text[-1].isalpha()
    elif any(map(str.isalnum, text)):
        says = _is_wording(added, left, right)
    else:
        says = _is_sign(added, left, right)
    if says:
        written = " " * (not joins[0]) + text + " " * (not joins[1])
        # What touches on the screen may be read apart. Only a unit means the same then.
        before, after = (
            joined and (side.is_spaced or side.is_boxed) and not all(map(_is_unit, text))
            for side, joined in zip((left, right), joins, strict=True)
        )
        return Outcome(written, (before, after))
    # 10 | 5 is not 105.
    parts = left.is_figure and right.is_figure and not (left.is_spaced or right.is_spaced)
    before, after = (says is None and (side.runs_on or side.is_figure) for side in (left, right))
    return Outcome(" " * parts, (before, after))


def _is_wording(added: Added, left: Side, right: Side) -> bool | None:
    """For digits or one letter, which may also number an item or pick an icon. None if unsure."""
    if any(side.touches and side.is_figure for side in (left, right)):
        return True
    if added.is_counter and added.is_raised:  # a footnote's mark
        return False
    if (added.is_counter or _NUMBERING.fullmatch(added.text)) and not left.runs_on:
        return False
    if len(added.text) == 1 and added.is_other_font:
        return None if left.runs_on or right.touches else False
    return True


def _is_sign(added: Added, left: Side, right: Side) -> bool | None:
    """Whether marks without a letter or a digit belong to a value. None if unsure."""
    marks = {*added.text, *(unicodedata.normalize("NFKC", c) for c in added.text)}
    ends, starts = (side.is_figure and side.touches for side in (left, right))
    leads = right.is_figure and right.runs_on
    if any(map(_is_unit, marks)):
        return left.runs_on or left.is_figure or right.is_figure  # or it is a shell's prompt
    if marks <= _DASHES and leads and not left.runs_on:
        return _is_minus(added, right)
    if marks & {"−", *_DASHES, *_OPERATORS}:
        if starts or ends or (leads and "−" in marks):
            return True
        return None if leads else False
    if starts and ((ends and marks & {*",:/⁄'’·٫٬^"}) or marks == {"."}):
        return True
    is_bracketed = (starts and "(" in marks) or (ends and ")" in marks)  # as a loss is
    return None if is_bracketed else False


def _is_minus(added: Added, figure: Side) -> bool | None:
    """For a dash that opens a line before a figure, and so may be a bullet. None if unsure."""
    is_item, is_phrase = added.tag == "li", len(_WORD.findall(added.opening)) > 1
    if figure.touches:
        return True if added.tag in ("td", "th") or not (is_item or is_phrase) else None
    return False if is_item and is_phrase else None


def _is_unit(mark: str) -> bool:
    return mark in _UNITS or (len(mark) == 1 and unicodedata.category(mark) == "Sc")
