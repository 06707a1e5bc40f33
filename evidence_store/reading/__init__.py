"""Reading pages: from bytes to text, quality and dates, and from two texts to their changes.

Everything here is pure. Most commands read no page, so nothing is loaded before its first use.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evidence_store.models.captures import Capture, Reading
    from evidence_store.models.texts import Comparison, Text

__all__ = ["compare", "extractor", "read"]

RULES = 2
"""Raise this with any change that can alter a reading."""
_LIBRARIES = (
    "trafilatura",
    "lxml",
    "tinycss2",
    "cssselect",
    "pypdfium2",
    "markdown-it-py",
    "feedparser",
    "xlfmt",
)


def read(capture: Capture) -> Reading:
    """The text, quality and dates of a capture. No body makes this raise."""
    from evidence_store.reading.reader import read_capture

    return read_capture(capture, extractor())


def compare(before: Text, after: Text, *, converted: bool = False) -> Comparison:
    """Whether two texts from one extractor are one version, and the blocks that differ.

    With `converted` they were read from different formats, which alone makes no difference.
    """
    from evidence_store.reading.changes import compare_texts
    from evidence_store.reading.json_values import with_rows_of

    return compare_texts(
        with_rows_of(after, before), with_rows_of(after, after), converted=converted
    )


@cache
def extractor() -> str:
    """The version of all that decides a reading: our rules, and the parsers beneath them."""
    from importlib.metadata import version

    return "+".join([str(RULES), *(f"{name}-{version(name)}" for name in _LIBRARIES)])
