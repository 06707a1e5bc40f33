"""Cutting a text into the short runs of whole sentences that a search returns."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from evidence_store.anchoring.document import Span
from evidence_store.language.sentences import sentences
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
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_HEADING = BlockKind.HEADING.value
_UNSPLIT = (BlockKind.ROW, BlockKind.HEADING)


class Line(NamedTuple):
    """What the index needs of a quotable `Block`, which takes far longer to make."""

    text: str
    kind: str = BlockKind.PARAGRAPH
    headings: Sequence[str] = ()
    main: bool = True
    frame: str = ""
    """The lead-in and table header over it. They are searched, and not shown."""


Window = tuple[int, str, Line]
"""Its offset in the text, its words, and its last line."""


class _Sentence(NamedTuple):
    start: int
    end: int
    words: int
    may_end: bool


def windows(lines: Sequence[Line]) -> Iterator[Window]:
    offset = 0
    for section in _sections(lines):
        text = "\n".join([line.text for line in section])
        if _is_short(text):  # as most are, and then its sentences do not matter
            yield offset, text, section[-1]
        else:
            for span, line in _runs(section, text):
                yield offset + span.start, text[span.start : span.end], line
        offset += len(text) + 1


def shortened(text: str) -> str:
    words = [] if _is_short(text) else _words(text)
    return text if len(words) <= MOST_WORDS else text[: words[MOST_WORDS - 1].end] + "…"


def _is_short(text: str) -> bool:
    if len(text) < _ENOUGH_WORDS:
        return True
    is_spaced = text.isascii() or not _UNSPACED.search(text)
    return is_spaced and len(text.split()) + len(text) // _LONGEST_WORD < _ENOUGH_WORDS


def _sections(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Headings go with what is under them. Boilerplate is kept apart from main text."""
    start = 0
    for at in range(1, len(lines)):
        last, this = lines[at - 1], lines[at]
        goes_on = this.kind != _HEADING and this.headings == last.headings
        if last.main != this.main or not (goes_on or last.kind == _HEADING):
            yield lines[start:at]
            start = at
    if lines:
        yield lines[start:]


def _runs(section: Sequence[Line], text: str) -> Iterator[tuple[Span, Line]]:
    run: tuple[Span, Line] | None = None
    offset = length = 0
    for line in section:
        for start, end, words, may_end in _sentences(line.text, line.kind):
            if run and length + words > MOST_WORDS:
                yield run
                run, length = None, 0
            span = Span(run[0].start if run else offset + start, offset + end)
            run, length = (span, line), length + words
            if words > MOST_WORDS:
                yield from ((piece, line) for piece in _pieces(text, span))
                run, length = None, 0
            elif length >= _ENOUGH_WORDS and may_end:
                yield run
                run, length = None, 0
        offset += len(line.text) + 1
    if run:
        yield run


@lru_cache(maxsize=4096)  # the next version of a page has mostly the same lines
def _sentences(text: str, kind: str) -> list[_Sentence]:
    found = []
    for start, end in [(0, len(text))] if kind in _UNSPLIT else sentences(text):
        said = text[start:end]
        words = len((_ASCII_WORD if said.isascii() else _WORD).findall(said))
        found.append(_Sentence(start, end, words, zlib.crc32(said.encode()) % _ONE_IN == 0))
    return found


def _pieces(text: str, sentence: Span) -> Iterator[Span]:
    words = _words(text[sentence.start : sentence.end])
    for at in range(0, len(words), MOST_WORDS):
        piece = words[at : at + MOST_WORDS]
        yield Span(sentence.start + piece[0].start, sentence.start + piece[-1].end)


def _words(text: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text)]
