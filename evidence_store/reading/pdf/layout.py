"""From the words of each page to its lines and tables, in the order of reading."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, pairwise

from evidence_store.models.texts import Visibility
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.pdf.aligned import aligned_tables
from evidence_store.reading.pdf.columns import regions
from evidence_store.reading.pdf.gaps import without_false_gaps
from evidence_store.reading.pdf.geometry import Box, around
from evidence_store.reading.pdf.grids import ruled_tables
from evidence_store.reading.pdf.margins import running_rows, without_line_numbers, without_overprint
from evidence_store.reading.pdf.pages import PdfPage
from evidence_store.reading.pdf.tables import Cell, Table, TableRow
from evidence_store.reading.pdf.words import WIDE_GAP, Phrase, Row, Word, merged, rows_of

# Only so many pages' words are held at once.
_BATCH = 40
_LONGEST_STEP = 40
_MOST_RUNS = 100  # More make a drawing, which has no order.
_LEADER = re.compile(r"(?: ?[.·…]){5,} ?")


@dataclass(frozen=True, slots=True, eq=False)
class Drawn:
    """A line of running text."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    first_width: float
    uncertain: bool
    order: float

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - 0.6 * self.size, self.right, self.baseline)


@dataclass
class Layout:
    flow: list[Drawn | Table] = field(default_factory=list)
    margins: list[tuple[str, int | None]] = field(default_factory=list)
    apart: list[RawBlock] = field(default_factory=list)
    """What is hidden, struck out, or printed across the page."""


def lay_out(pages: Iterator[PdfPage]) -> Layout:
    layout = Layout()
    stamps: set[str] = set()
    earlier: list[list[Row]] = []
    while batch := list(islice(pages, _BATCH)):
        found = [_tables_and_rows(page, layout, stamps) for page in batch]
        sheets = [rows for _, rows in found]
        for page, (tables, rows), running in zip(
            batch, found, running_rows(sheets, earlier), strict=True
        ):
            margins = [merged(rows[index]).text for index in sorted(running)]
            rows, numbers = without_line_numbers(
                [r for n, r in enumerate(rows) if n not in running]
            )
            margins.append(" ".join(number.text for number in numbers))
            layout.margins += [(text, page.number) for text in margins if text]
            layout.flow += _in_order([*tables, *_flow(rows, page)])
        earlier = sheets
    return layout


def _tables_and_rows(
    page: PdfPage, layout: Layout, stamps: set[str]
) -> tuple[list[Table], list[Row]]:
    layout.apart += _unseen(page)
    words = [word for word in page.words if word.visibility is not Visibility.HIDDEN]
    words, overprint = without_overprint(words)
    # A small turned word may be a column's title.
    turned = {word: p for p in overprint for word in p.words if word.askew and word.size < 16}
    tables, words = ruled_tables(page, [*words, *turned] if page.down else words)
    in_cells = {turned[w] for w in turned.keys() - set(words)} if page.down and turned else set()
    words = [word for word in words if not word.askew]
    left, right = min((w.left for w in words), default=0), max((w.right for w in words), default=0)
    for phrase in overprint:
        if phrase.text and phrase not in in_cells:
            is_beside = bool(words) and (phrase.right < left or phrase.left > right)
            draft = RawBlock(phrase.text, page=page.number)
            draft.main = phrase.text not in stamps and not (is_beside and len(phrase.text) < 200)
            draft.visibility = Visibility.UNCERTAIN if phrase.uncertain else Visibility.VISIBLE
            layout.apart.append(draft)
            stamps.add(phrase.text)
    return tables, rows_of(words)


def _unseen(page: PdfPage) -> Iterator[RawBlock]:
    for visibility, run in groupby(page.words, lambda word: word.visibility):
        if not visibility.may_show:
            words = [_shown(word) for word in run]
            if text := " ".join(merged(row).text for row in rows_of(words)).strip():
                yield RawBlock(text, page=page.number, main=False, visibility=visibility)


def _shown(word: Word) -> Word:
    return replace(word, visibility=Visibility.VISIBLE)


def _flow(rows: list[Row], page: PdfPage) -> Iterator[Drawn | Table]:
    for region in regions(rows):
        for item in aligned_tables(without_false_gaps(region), page):
            if isinstance(item, Table):
                yield item
            else:
                yield from (_line(phrase, page.number) for phrase in _lines(item))


def _in_order(items: list[Drawn | Table]) -> Iterator[Drawn | Table]:
    """As they were drawn, except that nothing comes before what stands right above it."""
    runs: list[list[Drawn | Table]] = []
    boxes: list[list[Box]] = []
    for item in sorted(items, key=lambda item: item.order):
        box = item.box
        if not runs or not -box.height < box.top - boxes[-1][-1].bottom < _LONGEST_STEP:
            runs.append([])
            boxes.append([])
        runs[-1].append(item)
        boxes[-1].append(box)
    waiting = {index: around(parts) for index, parts in enumerate(boxes)}
    while waiting:
        index = next(iter(waiting))
        while len(runs) <= _MOST_RUNS and (above := _above(waiting[index], waiting)) is not None:
            index = above
        yield from runs[index]
        del waiting[index]


def _above(box: Box, others: dict[int, Box]) -> int | None:
    for index, other in others.items():
        if other.bottom < box.top and other.left < box.right and box.left < other.right:
            return index
    return None


def _lines(row: Row) -> Iterable[Phrase]:
    """Phrases on one level are one line, unless they are far apart and were drawn apart."""
    lines = [[row[0]]]
    for before, phrase in pairwise(row):
        is_next = abs(phrase.order - max(word.order for word in before.words)) <= 1
        is_far = phrase.left - before.right > WIDE_GAP * phrase.size
        if not is_next and (is_far or min(before.text.count(" "), phrase.text.count(" ")) > 1):
            lines.append([])
        lines[-1].append(phrase)
    return map(merged, lines)


def _line(phrase: Phrase, page: int) -> Drawn | Table:
    parts = _LEADER.split(phrase.text) if "." in phrase.text else []
    if len(parts) == 2 and all(parts):  # Dots lead from a label to its value.
        cells = [Cell([phrase.reworded(part)]) for part in parts]
        middle = phrase.right - phrase.size
        return Table([TableRow(cells)], [(phrase.left, middle), (middle, phrase.right)], page)
    return Drawn(
        phrase.text,
        page,
        phrase.left,
        phrase.right,
        phrase.baseline,
        phrase.size,
        phrase.bold,
        phrase.first_width,
        phrase.uncertain,
        phrase.order,
    )
