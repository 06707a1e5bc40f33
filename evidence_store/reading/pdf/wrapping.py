"""Which lines of a table make one row, where no grid says so."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from evidence_store.reading.lines import dangles
from evidence_store.reading.pdf.tables import Cell, TableRow, is_figure, wraps
from evidence_store.reading.pdf.words import Phrase, merged
from evidence_store.reading.typography import ends_with_colon

Placed = tuple[Phrase, range]
"""A phrase and the columns that it stands in."""
_Line = dict[range, Phrase]


class _Seam(Enum):
    SAME_ROW = auto()
    NEW_ROW = auto()
    UNCLEAR = auto()


def rows_from_lines(placed: Sequence[Placed], width: int, rules: Sequence[float]) -> list[TableRow]:
    """`rules` are the heights of lines, and of edges of shading, across the table."""
    lines = _lines(placed)
    seams = _Seams(lines, placed, width, rules)
    groups, unclear = [[lines[0]]], set()
    for index in range(1, len(lines)):
        seam = seams.above(index, groups[-1])
        if seam is _Seam.UNCLEAR:
            unclear |= {len(groups) - 1, len(groups)}
        if seam is not _Seam.SAME_ROW:
            groups.append([])
        groups[-1].append(lines[index])
    rows = [_row(group, width) for group in groups]
    for index in unclear:
        rows[index].uncertain = True
    return [row for row in rows if any(row.texts)]


def _lines(placed: Sequence[Placed]) -> list[_Line]:
    lines: list[_Line] = []
    level = 0.0
    for phrase, columns in sorted(placed, key=lambda pair: pair[0].baseline):
        if not lines or phrase.baseline - level > 0.3 * phrase.size:
            lines.append({})
            level = phrase.baseline
        if other := lines[-1].get(columns):
            phrase = merged(sorted((other, phrase), key=lambda part: part.left))
        lines[-1][columns] = phrase
    return lines


def _row(lines: Sequence[_Line], width: int) -> TableRow:
    stacks: dict[range, list[Phrase]] = {}
    for line in lines:
        for columns, phrase in line.items():
            stacks.setdefault(columns, []).append(phrase)
    row = TableRow([Cell() for _ in range(width)])
    for columns, stack in stacks.items():
        cell = Cell(stack)
        row.uncertain |= sum(is_figure(phrase.text) for phrase in stack) > 1
        for column in columns:
            if shared := row.cells[column].lines:
                row.uncertain = True
                cell = Cell(sorted({*shared, *stack}, key=lambda part: (part.baseline, part.left)))
            row.cells[column] = cell
    return row


class _Seams:
    """The evidence, strongest first: lines, the order of drawing, spacing, and the words."""

    def __init__(
        self, lines: list[_Line], placed: Sequence[Placed], width: int, rules: Sequence[float]
    ) -> None:
        self._lines, self._width = lines, width
        self._levels = [min(phrase.baseline for phrase in line.values()) for line in lines]
        self._sizes = [max(phrase.size for phrase in line.values()) for line in lines]
        self._ruled = [
            any(above < at < below - 0.5 * size for at in rules)
            for (above, below), size in zip(pairwise(self._levels), self._sizes[1:], strict=True)
        ]
        self._room: dict[range, float] = {}
        for phrase, columns in placed:
            self._room[columns] = max(self._room.get(columns, 0), phrase.width)
        self._is_lined = sum(self._ruled) > max(2, len(self._ruled) / 3)
        drawn = sorted(placed, key=lambda pair: pair[0].order)
        self._drawn_after = dict(pairwise(phrase for phrase, _ in drawn))
        self._climbs = _climbs(drawn)
        # Between two lines that both have a figure in one column, there is a whole step of a row.
        steps = [
            below - above
            for (above, below), (upper, lower) in zip(
                pairwise(self._levels), pairwise(lines), strict=True
            )
            if len(upper) > 1 and self._starts_row(upper, lower)
        ]
        self._pitch = min(steps, default=0.0)
        self._widest = max((b - a for a, b in pairwise(self._levels)), default=0.0)

    def above(self, index: int, row: Sequence[_Line]) -> _Seam:
        line, size = self._lines[index], self._sizes[index]
        upper, lower = self._levels[index - 1 : index + 1]
        step = lower - upper
        if self._ruled[index - 1]:
            return _Seam.NEW_ROW
        if step < 0.85 * size or any(a <= upper + 1 and lower <= b + 1 for a, b in self._climbs):
            return _Seam.SAME_ROW
        so_far = {columns: phrase for earlier in row for columns, phrase in earlier.items()}
        if self._starts_row(so_far, line):
            return _Seam.NEW_ROW
        shared = {columns: phrase for columns, phrase in line.items() if columns in so_far}
        may_wrap = self._all_wrap(so_far, shared)
        is_whole = len(line) == len(so_far) == self._width
        is_tight = step < min((self._pitch or self._widest) - 0.1 * size, 1.5 * size)
        is_close = is_tight and (may_wrap or (self._pitch > 0 and not is_whole))
        if self._climbs and shared:  # Drawn cell by cell, so a cell's lines come one after another.
            follows = any(self._drawn_after.get(so_far[at]) is shared[at] for at in shared)
            is_same = (
                follows
                and step < 1.7 * size
                and (may_wrap or is_close or 0 not in min(line, key=min))
            )
            return _Seam.SAME_ROW if is_same else _Seam.NEW_ROW
        if is_close or (self._is_lined and may_wrap and not is_whole):
            return _Seam.SAME_ROW
        if step > 1.7 * size or is_whole or not shared:
            return _Seam.NEW_ROW
        if may_wrap:
            return self._by_words(so_far, line, shared)
        is_stray = len(line) == 1 and 0 not in min(line, key=min)
        return (
            _Seam.UNCLEAR
            if is_stray and not is_figure(*(p.text for p in line.values()))
            else _Seam.NEW_ROW
        )

    def _starts_row(self, above: _Line, line: _Line) -> bool:
        return any(
            columns in above
            and (
                (is_figure(above[columns].text) and is_figure(phrase.text))
                or above[columns].text.endswith("..")
            )
            for columns, phrase in line.items()
        )

    def _all_wrap(self, above: _Line, line: _Line) -> bool:
        return all(
            columns in above and wraps(above[columns], phrase, self._room[columns])
            for columns, phrase in line.items()
        )

    def _by_words(self, above: _Line, line: _Line, shared: _Line) -> _Seam:
        goes_on = any(
            dangles(above[columns].text)
            or (phrase.text[:1].islower() and not self._starts_small(columns))
            for columns, phrase in shared.items()
        )
        has_label = any(0 in columns for columns in line)
        if len(above) == 1 and len(line) > 1:  # A title, or a label with values on its last line.
            if goes_on:
                return _Seam.SAME_ROW
            is_long = all(phrase.width > 0.8 * self._room[n] for n, phrase in above.items())
            is_title = ends_with_colon(*(p.text for p in above.values())) or any(
                p.bold for p in above.values()
            )
            return _Seam.UNCLEAR if is_long and not is_title else _Seam.NEW_ROW
        if len(shared) < len(line) or any(is_figure(phrase.text) for phrase in line.values()):
            return _Seam.NEW_ROW
        if not has_label or (
            goes_on and (len(line) == 1 or line[min(line, key=min)].text[:1].islower())
        ):
            return _Seam.SAME_ROW
        return _Seam.UNCLEAR if len(line) == 1 or 2 * len(line) <= self._width else _Seam.NEW_ROW

    def _starts_small(self, columns: range) -> bool:
        """Whether the cells of a column begin in lower case anyway."""
        firsts = [
            line[columns] for line in self._lines if len(line) == self._width and columns in line
        ]
        return (
            0 in columns
            and 2 * sum(first.text[:1].islower() for first in firsts) >= len(firsts) > 0
        )


def _climbs(drawn: Sequence[Placed]) -> list[tuple[float, float]]:
    """Where drawing goes up to the next cell: all the lines that it passes are one row."""
    moves = list(pairwise(drawn))
    if not any(after.start < before.start for (_, before), (_, after) in moves):
        return []  # Drawn column by column.
    return [
        (b.baseline, a.baseline)
        for (a, before), (b, after) in moves
        if after.start > before.start and b.baseline < a.baseline - 0.3 * a.size
    ]
