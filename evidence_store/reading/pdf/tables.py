"""A table once its cells are known: its header, its continuation on a later page, its blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from evidence_store.models.texts import CELL_SEPARATOR, BlockKind, Visibility
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.limits import MAX_CHARACTERS, enforce
from evidence_store.reading.pdf.geometry import Box
from evidence_store.reading.pdf.hyphens import joined_lines
from evidence_store.reading.pdf.words import Phrase
from evidence_store.reading.typography import ends_sentence, ends_with_colon, has_figures

Column = tuple[float, float]

_FIGURE = re.compile(r"[^\w]*(?:[A-Z]{3} )?\d[\d\s.,:/%–-]*(?:[A-Z]{3}|[^\w]*)")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\b[QH][1-4]\b")
_MOST_HEADER_ROWS = 4


class Cell:
    """One that spans several slots stands in each of them."""

    def __init__(self, lines: Sequence[Phrase] = ()) -> None:
        self.lines = [line for line in lines if line.text]

    @cached_property
    def text(self) -> str:
        texts = [text for line in self.lines if (text := without_leader(line.text))]
        return joined_lines(texts) if texts else ""


@dataclass(eq=False)
class TableRow:
    cells: list[Cell]
    uncertain: bool = False
    """Whether we may have put some of it in the wrong row or column."""

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]

    @property
    def lines(self) -> list[Phrase]:
        return [line for cell in self.cells for line in cell.lines]

    @property
    def bold(self) -> bool:
        return all(line.bold for line in self.lines)

    @property
    def is_banner(self) -> bool:
        """One cell across the table, which names the rows below it."""
        return all(cell is self.cells[0] for cell in self.cells)

    @property
    def has_spans(self) -> bool:
        return any(a is b and a.text for a, b in pairwise(self.cells))


@dataclass(eq=False)
class Table:
    rows: list[TableRow]
    columns: list[Column]
    page: int
    header: str | None = None
    """Handed down from the part of the table before this one."""

    @property
    def order(self) -> float:
        return min(line.order for row in self.rows for line in row.lines)

    @property
    def box(self) -> Box:
        levels = [line.baseline for row in self.rows for line in row.lines]
        return Box(self.columns[0][0], min(levels) - 1, self.columns[-1][1], max(levels))

    @property
    def first_row(self) -> TableRow:
        return next(row for row in self.rows if row not in self.heads)

    def fits(self, box: Box) -> bool:
        """Whether something is within one of the columns."""
        return len(_slots((box.left, box.right), self.columns)) == 1

    def carry_on(self, earlier: "Table") -> bool:
        """Take the columns and the header of the table just before, if this is more of it."""
        slots = [_slots(column, earlier.columns) for column in self.columns]
        places = [slot[0] for slot in slots if len(slot) == 1]
        if len(self.columns) == len(earlier.columns) and all(n in s for n, s in enumerate(slots)):
            places = list(range(len(slots)))
        if len(set(places)) < len(slots):
            return False
        header, heads = earlier.full_header, self.heads
        if len(earlier.rows) == 1 and not header and not _has_values(earlier.rows[0]):
            header = _header(earlier.rows) if len(earlier.columns) > 2 else None
        is_repeated = bool(heads) and _header(heads) == header
        if not is_repeated and heads and (heads[0].bold or self._has_data_under(heads)):
            return False
        is_alike = len(slots) == len(earlier.columns)
        signs = is_alike + _has_values(self.rows[0]) + (self.page != earlier.page)
        if not is_repeated and signs < 2:
            return False
        for row in self.rows:
            if not row.is_banner:
                cells = dict(zip(places, row.cells, strict=True))
                row.cells = [cells.get(n) or Cell() for n in range(len(earlier.columns))]
        self.columns = earlier.columns
        if not is_repeated:
            self.header, self.heads = header, []
        if self.page != earlier.page and _is_cut(earlier.rows[-1], self.first_row):
            earlier.rows[-1].uncertain = self.first_row.uncertain = True
        return True

    @cached_property
    def heads(self) -> list[TableRow]:
        rows = [row for row in self.rows if not row.is_banner]
        if len(rows) < 2 or not self._names_columns(rows[0], rows[1:]):
            return []
        count = 1
        while count < min(len(rows) - 1, _MOST_HEADER_ROWS):
            above, row = rows[count - 1], rows[count]
            is_nested = above.has_spans or (row.bold and not rows[-1].bold and not row.texts[0])
            if not is_nested or _has_values(row):
                break
            count += 1
        return rows[:count]

    @property
    def full_header(self) -> str | None:
        return self.header or _header(self.heads)

    def drafts(self) -> Iterator[RawBlock]:
        header, size = self.full_header, 0
        depth = 2 if any(row.is_banner for row in self.rows) else 0
        in_doubt = any(row.uncertain for row in self.heads)
        for row in self.rows:
            if row.is_banner:
                draft = RawBlock(row.cells[0].text, depth=1, introduces=True)
            else:
                draft = RawBlock(CELL_SEPARATOR.join(row.texts), BlockKind.ROW)
                draft.depth = depth
                draft.table_header = None if row in self.heads or in_doubt else header
            if row.uncertain or any(line.uncertain for line in row.lines):
                draft.visibility = Visibility.UNCERTAIN
            draft.page = self.page
            enforce(MAX_CHARACTERS, size := size + len(draft.text), "characters of text")
            yield draft

    def _names_columns(self, first: TableRow, rest: list[TableRow]) -> bool:
        if first.bold and not all(row.bold for row in rest):
            return True
        if _has_values(first) or ends_with_colon(first.texts[0]):
            return False
        is_unlike = all(
            a != b or not a for row in rest for a, b in zip(first.texts, row.texts, strict=True)
        )
        return is_unlike and (len(self.columns) > 2 or self._has_data_under([first]))

    def _has_data_under(self, heads: list[TableRow]) -> bool:
        """Whether a column of figures stands under a word."""
        body = [row for row in self.rows if row not in heads and not row.is_banner]
        return any(
            name and 2 * sum(has_figures(row.texts[n]) for row in body) > len(body)
            for n, name in enumerate(heads[-1].texts)
        )


def without_leader(text: str) -> str:
    """Dots may fill a cell's last line."""
    return text.rstrip(". ") if text.endswith(("..", ". . .")) else text


def is_figure(text: str) -> bool:
    """A number, an amount or a date: nothing that wraps."""
    return _FIGURE.fullmatch(text) is not None


def wraps(above: Phrase, line: Phrase, room: float) -> bool:
    """Whether a line may be the rest of the one above, in a cell of this width."""
    if (
        is_figure(above.text)
        or above.text.endswith("..")
        or above.size != line.size
        or above.bold > line.bold
    ):
        return False
    return above.width + line.first_width > room - 0.2 * line.size


def _has_values(row: TableRow) -> bool:
    return any(has_figures(_YEAR.sub("", text)) for text in row.texts)


def _slots(column: Column, columns: Sequence[Column]) -> list[int]:
    left, right = column
    return [n for n, (start, end) in enumerate(columns) if min(end, right) - max(start, left) > 2]


def _is_cut(last: TableRow, first: TableRow) -> bool:
    """Whether a page may have ended in the middle of a row."""
    if last.is_banner or first.is_banner or all(first.texts):
        return False
    pairs = [(above, text) for above, text in zip(last.texts, first.texts, strict=True) if text]
    is_text = all(above and not is_figure(above) and not is_figure(text) for above, text in pairs)
    return is_text and (
        not first.texts[0]
        or any(text[0].islower() and not ends_sentence(above) for above, text in pairs)
        or any(len(cell.lines) > 1 for cell in last.cells)
    )


def _header(rows: Sequence[TableRow]) -> str | None:
    """One name for each column, from however many rows the header has."""
    columns = zip(*(row.texts for row in rows), strict=True)
    return CELL_SEPARATOR.join(" ".join(filter(None, dict.fromkeys(c))) for c in columns) or None
