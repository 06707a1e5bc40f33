"""Footnotes, tables and captions that stand in the middle of a sentence are moved behind it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evidence_store.reading.lines import dangles
from evidence_store.reading.pdf.layout import Drawn
from evidence_store.reading.pdf.tables import Table
from evidence_store.reading.typography import ends_sentence, ends_with_colon, marker

NOTE_MARK = re.compile(r"([⁰¹²³⁴-⁹]+|[*∗†‡]+) ?(?=[^\W\d]|[“‘\"'(\[]|(?<= )\d)")
_CAPTION = re.compile(r"[^\W\d]{3,12}\.? [\dIVX]+(?:\.\d+)?\s?(?:[:—–]|\.\s[A-Z])")
_MOST_SKIPPED = 60


@dataclass(eq=False)
class Passage:
    """Lines in one size that follow each other down a column."""

    lines: list[Drawn]
    full: list[bool]
    """For each, whether the next word would not have fitted on it."""
    is_note: bool = False
    resumes: bool = False
    """Whether it surely carries on the sentence of the passage before it."""

    @property
    def is_open(self) -> bool:
        tail = self.lines[-1].text
        is_closed = ends_sentence(tail) or ends_with_colon(tail)
        return dangles(tail) or (self.full[-1] and not is_closed)


def in_reading_order(items: Sequence[Passage | Table]) -> Iterator[Passage | Table]:
    taken: set[int] = set()
    for start in range(len(items)):
        index: int | None = start
        while index is not None and index not in taken:
            taken.add(index)
            yield items[index]
            index = _continuation(items, index, taken)


def _continuation(items: Sequence[Passage | Table], index: int, taken: set[int]) -> int | None:
    passage = items[index]
    if isinstance(passage, Table) or not passage.is_open:
        return None
    last = passage.lines[-1]
    skips_text = False
    for ahead in range(index + 1, min(len(items), index + _MOST_SKIPPED)):
        other = items[ahead]
        if ahead in taken or isinstance(other, Table):
            continue
        first = other.lines[0]
        has_turned = first.page > last.page or first.baseline < last.baseline
        if first.page > last.page + 2:
            break
        if other.is_note or _CAPTION.match(first.text) or first.size < 0.95 * last.size:
            continue
        if first.size > 1.05 * last.size or first.bold > last.bold:
            skips_text = True
            continue
        is_lower = first.text[0].islower() and not marker(first.text)
        is_next_line = not has_turned and first.baseline - last.baseline < 1.6 * last.size
        is_likely = (is_next_line or (has_turned and not skips_text)) and not marker(first.text)
        if is_lower or is_likely:
            other.resumes = is_lower or ahead > index + 1
            return ahead
        # A label in a figure, or a stamp, is one short line.
        if len(other.lines) > 1 or other.full[0] or ends_sentence(first.text):
            break
        skips_text = True
    return None
