"""The tables on a sheet, which has only cells: where each lies, its caption and its header."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from evidence_store.models.texts import CELL_SEPARATOR, BlockKind
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.limits import MAX_CHARACTERS, enforce
from evidence_store.reading.office.sheet_rows import Grid, Row
from evidence_store.reading.typography import ends_sentence

_ROWS_WEIGHED = 8
_MOST_HEADER_ROWS = 4
_MOST_CAPTIONS = 4
_LONGEST_LABEL = 80


@dataclass
class _Table:
    captions: list[Row]
    heads: list[Row]
    body: list[Row] = field(default_factory=list)
    shapes: set[frozenset[tuple[int, bool]]] = field(default_factory=set)

    def add(self, rows: Sequence[Row]) -> None:
        self.body += rows
        self.shapes.update(row.shape for row in rows if not row.is_lone)

    def drafts(self) -> Iterator[RawBlock]:
        """Each caption leads into the next and the rows, and so does a lone cell among them."""
        depth, size = len(self.captions), 0
        for index, row in enumerate(self.captions):
            yield row.paragraph(index, introduces=True)
        rows = [*self.heads, *self.body]
        columns = sorted({column for row in rows if not row.is_lone for column in row.cells})
        names = (
            " ".join(dict.fromkeys(row.cells[at].text for row in self.heads if at in row.cells))
            for at in columns
        )
        header = CELL_SEPARATOR.join(names) if self.heads else None
        has_sections = any(r.is_lone for r in self.body[:1]) and any(
            r.is_lone for r in self.body[2:]
        )
        for index, row in enumerate(rows):
            if row.is_lone and min(row.cells) <= columns[0]:
                # Unless it is set off, it may be a row that has no values.
                draft = row.paragraph(depth, introduces=True)
                if not row.is_set_off and (row.first.is_figure or not has_sections):
                    draft.kind = BlockKind.ROW
                yield draft
                continue
            # A lone cell beside the table's columns must not be lost.
            slots = columns if row.cells.keys() & columns else [*columns, min(row.cells)]
            text = CELL_SEPARATOR.join(row.cells[c].text if c in row.cells else "" for c in slots)
            enforce(MAX_CHARACTERS, size := size + len(text), "characters of text")
            draft = RawBlock(text, BlockKind.ROW, depth=depth + 1, visibility=row.visibility)
            draft.table_header = header if index >= len(self.heads) else None
            yield draft


def passages(
    grid: Grid, headed: set[tuple[int, int]], hidden: set[int]
) -> Iterator[list[RawBlock]]:
    """Each table, and the text between. `headed` has the corners of the declared tables."""
    for rows in _lanes(grid, hidden):
        yield from _in_lane(rows, headed)


def _lanes(grid: Grid, hidden: set[int]) -> list[list[Row]]:
    """The rows from top to bottom, with a table that stands beside another in a lane of its own."""
    bands: list[list[Row]] = []
    for above, number in pairwise([0, *sorted(grid)]):
        if not bands or not all(between in hidden for between in range(above + 1, number)):
            bands.append([])
        bands[-1].append(Row(number, dict(sorted(grid[number].items()))))
    lanes: dict[int, list[Row]] = {}
    for band in bands:
        for start, end in pairwise([0, *_starts_beside(band), 1 << 20]):
            parts = ((r, {c: v for c, v in r.cells.items() if start <= c < end}) for r in band)
            rows = [Row(row.number, cells) for row, cells in parts if cells]
            for row in rows[:1]:
                row.after_gap = True
            lanes.setdefault(start, []).extend(rows)
    return list(lanes.values())


def _starts_beside(band: list[Row]) -> Iterator[int]:
    """An empty column parts two tables if row labels follow it. Before figures it is a spacer."""
    rows = [row for row in band if not row.is_lone]
    used = sorted({column for row in rows for column in row.cells})
    start = 0
    for index, (left, column) in enumerate(pairwise(used), 1):
        if column > left + 1 and index - start > 1 and column + 1 in used[index + 1 : index + 2]:
            cells = [row.cells[column] for row in rows if column in row.cells][1:]
            first = [row.cells[used[start]] for row in rows if used[start] in row.cells][1:]
            if cells and (not any(c.is_figure for c in cells) or all(c.is_figure for c in first)):
                start = index
                yield left + 1


def _in_lane(rows: list[Row], headed: set[tuple[int, int]]) -> Iterator[list[RawBlock]]:
    table: _Table | None = None
    lone: list[Row] = []
    full = [row for row in rows if not row.is_lone]
    breaks = {row.number for above, row in pairwise(rows) if above.is_lone or row.after_gap}
    position = 0
    for row in rows:
        if row.is_lone:
            lone.append(row)
            continue
        position += 1
        if table and any(row is head for head in table.heads):
            table.captions += lone
            lone = []
            continue
        ahead = _unbroken(full[position - 1 : position + _ROWS_WEIGHED], breaks)
        is_apart = row.after_gap or any(each.after_gap for each in lone)
        is_declared = (row.number, min(row.cells)) in headed
        if table and not is_declared and _goes_on(table, ahead, lone, is_apart=is_apart):
            table.add([*lone, row])
        else:
            notes, captions = _notes_and_captions(lone, follows_table=table is not None)
            yield from _finished(table, notes)
            table = _Table(captions, ahead[:1] if is_declared else _header(ahead))
            table.add([] if table.heads else [row])
        lone = []
    yield from _finished(table, lone)


def _unbroken(rows: list[Row], breaks: set[int]) -> list[Row]:
    """A header may have an empty row below it, so the second row always counts."""
    for index, (above, row) in enumerate(pairwise(rows[1:]), 2):
        is_break = row.number in breaks or (row.stands_out and not above.stands_out)
        if is_break and not _groups(rows[index - 2], above):
            return rows[:index]
    return rows


def _goes_on(table: _Table, ahead: list[Row], lone: list[Row], *, is_apart: bool) -> bool:
    row = ahead[0]
    if not table.body:
        return True
    last, is_known = table.body[-1], row.shape in table.shapes
    if is_apart and is_known and not row.stands_out and any(h.stands_out for h in table.heads):
        return len(row.cells) > 2 or not lone
    # Without an empty row above it, a new header must differ plainly from the rows.
    is_wider = not table.heads and len(row.cells) > len(last.cells)
    is_new = is_apart or is_wider or (row.is_bold and not last.is_bold and not is_known)
    if is_new and row.is_labels and _header(ahead):
        return False
    if not is_apart:
        return True
    # Accounts have empty rows between their sections, which all stand under one header.
    return is_known and (len(row.cells) > 2 or not lone) and _has_figures(row)


def _has_figures(row: Row) -> bool:
    return any(cell.is_figure for cell in row.cells.values())


def _header(rows: list[Row]) -> list[Row]:
    """The rows that name the columns, if the first does."""
    first, count = rows[0], 1
    while count < min(len(rows) - 1, _MOST_HEADER_ROWS) and _groups(rows[count - 1], rows[count]):
        count += 1
    below = rows[count:]
    if not below or len({c for r in rows[:count] for c in r.cells}) * 2 <= len(below[0].cells):
        return []
    if first.stands_out and not all(row.stands_out for row in below):
        return rows[:count] if first.is_labels or len(first.cells) > 2 else []
    if not first.is_labels:
        return []
    names = rows[count - 1].cells
    columns = {at: [row.cells[at] for row in below if at in row.cells] for at in names}
    over_figures = [
        names[at] for at, cells in columns.items() if cells and all(c.is_figure for c in cells)
    ]
    if _has_figures(first):  # Years and dates can be data too.
        is_named = sum(cell.is_figure for cell in over_figures) > 1 and not below[0].is_labels
        return rows[:count] if is_named or any(not c.is_figure for c in over_figures) else []
    words = {cell.text for cells in columns.values() for cell in cells}
    are_names = all(len(c.text) <= _LONGEST_LABEL and c.text not in words for c in names.values())
    return rows[:count] if over_figures or (len(names) > 2 and are_names) else []


def _groups(upper: Row, lower: Row) -> bool:
    """Whether a header's row names groups of the columns that the next row names."""
    is_merged = len(set(upper.cells.values())) < len(upper.cells)
    return is_merged and upper.is_labels and lower.is_labels and not lower.after_gap


def _notes_and_captions(lone: list[Row], *, follows_table: bool) -> tuple[list[Row], list[Row]]:
    """Lines that touch the table above are its notes. The last few others head the next one."""
    start = 0
    if follows_table:
        start = next((i for i, row in enumerate(lone) if row.after_gap), max(0, len(lone) - 1))
    start = max(start, len(lone) - _MOST_CAPTIONS)
    for index, row in enumerate(lone[:-1]):
        is_prose = ends_sentence(row.first.text)
        if index >= start and is_prose and lone[index + 1].after_gap:
            start = index + 1
    return lone[:start], lone[start:]


def _finished(table: _Table | None, notes: list[Row]) -> Iterator[list[RawBlock]]:
    if table:
        yield list(table.drafts())
    yield [row.paragraph() for row in notes]
