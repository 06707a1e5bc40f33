"""How much a statement counts for where it stands in the document."""

import re
from itertools import accumulate
from urllib.parse import unquote, urlsplit

from evidence_store.models.dates import DateRole
from evidence_store.models.texts import BlockKind, Text, Visibility
from evidence_store.reading.dates.patterns import (
    document_nouns,
    is_label,
    names_another_text,
    pattern,
)
from evidence_store.reading.dates.statements import Certainty, Phrase
from evidence_store.reading.dates.vocabulary import ANNEX
from evidence_store.reading.typography import marker

OPENING_LENGTH = 1000
"""Characters of main text that make the head of a document: a title and a short preamble."""

HEADLINE_LENGTH = 800
"""Characters of main text that may precede a dateline: a headline and a standfirst."""

NAME_LENGTH = 200

MARGIN = 3
"""Blocks outside the main text in which a date line is still the document's."""


class Layout:
    def __init__(self, text: Text, url: str) -> None:
        self._blocks = blocks = text.blocks
        self._read_before = [0, *accumulate(len(b.text) if b.main else 0 for b in blocks)]
        main = [index for index, block in enumerate(blocks) if block.main] or [0, len(blocks)]
        self._start, self._end = main[0] - MARGIN, main[-1] + MARGIN

        head = [b for i, b in enumerate(blocks) if b.main and self._is_opening(i)]
        headings = [block.text for block in head if block.kind is BlockKind.HEADING]
        # Under a title that names the document, the next heading is that of a part.
        headings = headings[: 1 if headings and document_nouns(headings[0]) else 2]
        titles = [*head[0].headings, *(headings or [head[0].text])] if head else []
        path = re.sub(r"[\W_]+", " ", unquote(urlsplit(url).path))
        self.names = "\n".join(name[:NAME_LENGTH] for name in [text.title or "", path, *titles])
        """All that the page calls itself, one name a line."""

    def standing(self, index: int, phrase: Phrase) -> Certainty | None:
        """None when, in this place, the phrase is not about the document at all."""
        block = self._blocks[index]
        if phrase.basis == "dateline":
            return Certainty.DATELINE if self._is_by_headline(index) else None
        if phrase.basis == "label" and self._is_under_another_text(index):
            return None
        if block.visibility is Visibility.HIDDEN or index > self._end:
            return Certainty.ASIDE
        if phrase.role is DateRole.EFFECTIVE and not self._dates_the_whole(index, phrase):
            return Certainty.ASIDE
        return Certainty.OPENING if self._is_opening(index) else Certainty.BODY

    def _is_opening(self, index: int) -> bool:
        return self._read_before[index] < OPENING_LENGTH

    def _is_midway(self, index: int) -> bool:
        unread = self._read_before[-1] - self._read_before[index]
        return not self._is_opening(index) and unread > OPENING_LENGTH

    def _is_by_headline(self, index: int) -> bool:
        block = self._blocks[index]
        return (
            self._start <= index <= self._end
            and self._read_before[index] < HEADLINE_LENGTH
            and block.visibility.may_show
            and block.table_header is None
        )

    def _is_under_another_text(self, index: int) -> bool:
        """Whether the block stands under the name of a law, or of another version."""
        block = self._blocks[index]
        return any(map(names_another_text, [*block.headings[1:][-1:], block.lead_in or ""]))

    def _dates_the_whole(self, index: int, phrase: Phrase) -> bool:
        """Whether an effective date is the document's, and not a section's or a list item's."""
        block = self._blocks[index]
        parts = "\n".join(block.headings[1:])
        if pattern(ANNEX).search(parts) and not pattern(ANNEX).search(self.names):
            return False
        if phrase.basis == "sentence":
            return True
        if parts and self._is_midway(index) and not self._dates_or_names_it(block.headings[-1]):
            return False
        if block.lead_in and not self._dates_or_names_it(block.lead_in):
            return False
        above = next(
            (b for b in reversed(self._blocks[max(0, index - 2) : index]) if not is_label(b.text)),
            None,
        )
        if above is None or above.kind is not BlockKind.HEADING or not above.headings:
            return True
        # Right under a subheading, it dates that part, unless the subheading repeats the title.
        repeats = any(title.lower() in above.text.lower() for title in above.headings)
        return repeats or (self._is_opening(index) and self._names_it(above.text))

    def _dates_or_names_it(self, text: str) -> bool:
        return is_label(text.removeprefix(marker(text))) or self._names_it(text)

    def _names_it(self, text: str) -> bool:
        """Whether the text names the kind of document that this page is, and no other kind."""
        nouns = document_nouns(text)
        return bool(nouns) and nouns <= document_nouns(self.names)
