"""A captured page laid out for reading: its document, its tables, and one passage marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.locating import Parts, narrow, places
from evidence_store.models.passages import Hints
from evidence_store.models.texts import Block, BlockKind

_BETWEEN_CELLS = re.compile(r"(?:^| )\|(?= |$)")


@dataclass(frozen=True)
class Piece:
    """A sentence or a table's row, which is the least that a reviewer can select."""

    start: int
    runs: list[tuple[str, bool]]
    """Its words, and whether they are marked."""
    has_target: bool
    """Whether the marked passage starts in it."""

    @property
    def marked(self) -> bool:
        return any(marked for _, marked in self.runs)


@dataclass(frozen=True)
class Line:
    block: Block
    pieces: list[Piece]

    @property
    def cells(self) -> list[str]:
        return _cells(self.block.text)


@dataclass(frozen=True)
class Table:
    rows: list[Line]

    @property
    def width(self) -> int:
        """A row with another number of cells is shown whole, since its columns are not known."""
        last = self.rows[-1].block
        return len(_cells(last.table_header or last.text))

    @property
    def head_rows(self) -> int:
        """How many rows stand above the first that has a header."""
        return next((n for n, row in enumerate(self.rows) if row.block.table_header), 0)


@dataclass(frozen=True)
class Region:
    """A run of the document, or of what stands around it."""

    main: bool
    items: list[Line | Table]
    marked: bool


def regions(page: Document, marks: Parts) -> list[Region]:
    found = []
    for main, group in groupby(_lines(page, marks), lambda line: line.block.main):
        lines = list(group)
        marked = any(piece.marked for line in lines for piece in line.pieces)
        found.append(Region(main, list(_with_tables(lines)), marked))
    return found


def place_of(page: Document, quote: str, near: int | None, heading: str | None = None) -> Parts:
    """Of a quote's places, the nearest to an offset or else the likeliest. Empty if it has none."""
    found = places(page, quote)
    if near is not None:
        return min(found, key=lambda parts: abs(parts[0].start - near), default=())
    return next(iter(narrow(page, found, Hints(heading=heading)) or found), ())


def occurrence_near(page: Document, quote: str, near: int) -> int | None:
    """What `cite` needs to pick that place. None unless the quote is repeated."""
    found = places(page, quote)
    return found.index(place_of(page, quote, near)) + 1 if len(found) > 1 else None


def _lines(page: Document, marks: Parts) -> Iterator[Line]:
    start = 0
    for number, block in enumerate(page.text.quotable):
        end = start + len(block.text)
        inner = [sentence.start for sentence in page.sentences_in([number])][1:]
        edges = [start, *([] if block.kind is BlockKind.ROW else inner), end]
        yield Line(block, [_piece(page, Span(*span), marks) for span in pairwise(edges)])
        start = end + 1


def _piece(page: Document, span: Span, marks: Parts) -> Piece:
    edges = sorted({*span, *(at for mark in marks for at in mark if span.start < at < span.end)})
    runs = [
        (page.whole[start:end], any(mark.start <= start < mark.end for mark in marks))
        for start, end in pairwise(edges)
    ]
    return Piece(span.start, runs, bool(marks) and span.start <= marks[0].start < span.end)


def _with_tables(lines: Sequence[Line]) -> Iterator[Line | Table]:
    rows: list[Line] = []
    for line in lines:
        if rows and not _continues(rows[-1].block, line.block):
            yield Table(rows)
            rows = []
        if line.block.kind is BlockKind.ROW:
            rows.append(line)
        else:
            yield line
    if rows:
        yield Table(rows)


def _continues(row: Block, block: Block) -> bool:
    """A header's own rows have no header."""
    same_place = block.kind is BlockKind.ROW and block.headings == row.headings
    return same_place and row.table_header in (None, block.table_header)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _BETWEEN_CELLS.split(row)]
