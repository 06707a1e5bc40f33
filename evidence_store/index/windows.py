"""Cutting a text into the short runs of whole sentences that a search returns."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from evidence_store.anchoring.document import Document, Sentence, Span, extent
from evidence_store.language.tokens import UNSPACED
from evidence_store.models.texts import BlockKind

MOST_WORDS = 150
# Past this length a window ends at about every second sentence, picked by the sentence's own hash.
# An edit then changes its own window, and the next version shares all the others.
_ENOUGH_WORDS = 120
_ONE_IN = 2
_LONGEST_WORD = 40
# In a script without spaces, two characters count as a word.
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]{{1,{_LONGEST_WORD}}}")
_ASCII_WORD = re.compile(rf"\S{{1,{_LONGEST_WORD}}}")


@dataclass(frozen=True, slots=True)
class Window:
    start: int
    text: str
    headings: tuple[str, ...]
    main: bool
    frame: str
    """The lead-in and table header over it. They are searched, and not shown."""


def windows(page: Document) -> Iterator[Window]:
    for section in _sections(page.sentences):
        for run in _runs(section):
            block = run[-1].block
            frame = " ".join(filter(None, [block.lead_in, block.table_header]))
            for piece in _pieces(page, extent(run)):
                yield Window(piece.start, page.cut(piece), block.headings, block.main, frame)


def shortened(text: str) -> str:
    words = _words(text)
    return text if len(words) <= MOST_WORDS else text[: words[MOST_WORDS - 1].end] + "…"


def _sections(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """Headings go with what is under them. Boilerplate is kept apart from main text."""
    start = 0
    for at, (last, this) in enumerate(pairwise(sentence.block for sentence in sentences), 1):
        goes_on = this.kind is not BlockKind.HEADING and this.headings == last.headings
        if last.main != this.main or not (goes_on or last.kind is BlockKind.HEADING):
            yield sentences[start:at]
            start = at
    yield sentences[start:]


def _runs(section: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    start = length = 0
    for at, sentence in enumerate(section):
        words = len((_ASCII_WORD if sentence.text.isascii() else _WORD).findall(sentence.text))
        if at > start and length + words > MOST_WORDS:
            yield section[start:at]
            start, length = at, 0
        length += words
        if length >= _ENOUGH_WORDS and zlib.crc32(sentence.text.encode()) % _ONE_IN == 0:
            yield section[start : at + 1]
            start, length = at + 1, 0
    if start < len(section):
        yield section[start:]


def _pieces(page: Document, span: Span) -> Iterator[Span]:
    """Only a single sentence can be too long, and then it is cut."""
    if span.end - span.start <= 2 * MOST_WORDS or len(page.around(span)) > 1:
        yield span
        return
    words = _words(page.cut(span))
    for at in range(0, len(words), MOST_WORDS):
        piece = words[at : at + MOST_WORDS]
        yield Span(span.start + piece[0].start, span.start + piece[-1].end)


def _words(text: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text)]
