"""Tables with lines between their columns."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from evidence_store.reading.pdf.geometry import Box, BoxIndex, Rule, covered, joined_rules
from evidence_store.reading.pdf.pages import PdfPage
from evidence_store.reading.pdf.tables import Cell, Table, TableRow, is_figure
from evidence_store.reading.pdf.words import Phrase, Word, merged, rows_of
from evidence_store.reading.pdf.wrapping import rows_from_lines

_SLACK = 2.5
# More lines than this make a chart or a map, and a longer cell a frame around running text.
_MOST_RULES = 600
_LONGEST_CELL = 1500

Slot = tuple[int, int]
"""A row and a column."""


def ruled_tables(page: PdfPage, words: list[Word]) -> tuple[list[Table], list[Word]]:
    """The tables, and the words outside them."""
    across, down = joined_rules(page.across), joined_rules(page.down)
    tables = []
    if len(across) + len(down) <= _MOST_RULES:
        for grid in sorted(_grids(across, down), key=lambda grid: grid.box.height):
            inside = [word for word in words if grid.box.holds(*word.box.centre)]
            if table := grid.table(inside, page.number):
                tables.append(table)
                taken = set(inside)
                words = [word for word in words if word not in taken]
    return tables, words


def _grids(across: Sequence[Rule], down: Sequence[Rule]) -> Iterator["_Grid"]:
    """Each set of lines that touch one another."""
    index = BoxIndex((Box(r.start, r.at, r.end, r.at).grown(_SLACK), r) for r in across)
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for rule in down:
        crossed, uprights = set(index.meeting(Box(rule.at, rule.start, rule.at, rule.end))), [rule]
        for group in [group for group in groups if group[0] & crossed]:
            groups.remove(group)
            crossed, uprights = crossed | group[0], uprights + group[1]
        if crossed:
            groups.append((crossed, uprights))
    return (_Grid(*group) for group in groups)


class _Grid:
    def __init__(self, across: set[Rule], down: list[Rule]) -> None:
        # A table may be open at its sides, and at the end of a page.
        xs = [r.at for r in down] + [min(r.start for r in across), max(r.end for r in across)]
        ys = [r.at for r in across] + [min(r.start for r in down), max(r.end for r in down)]
        self._xs, self._ys = _distinct(xs), _distinct(ys)
        self._across, self._down = _by_place(across, self._ys), _by_place(down, self._xs)
        self.box = Box(self._xs[0], self._ys[0], self._xs[-1], self._ys[-1])

    def table(self, words: Sequence[Word], page: int) -> Table | None:
        height, width = len(self._ys) - 1, len(self._xs) - 1
        if width < 2 or not height or not words or width * height > 50 * len(words):
            return None
        owner = self._owners(height, width)
        held: defaultdict[Slot, list[Word]] = defaultdict(list)
        for word in words:
            x, y = word.box.centre
            row, column = bisect(self._ys, y, 1, height) - 1, bisect(self._xs, x, 1, width) - 1
            held[owner[row, column]].append(word)
        cells = {slot: Cell(_lines(found)) for slot, found in held.items()}
        columns = sorted({column for _, column in cells} | self._empty_columns(owner))
        if len(columns) < 2 or (height > 1 and len({column for _, column in cells}) < 2):
            return None
        if any(len(cell.text) > _LONGEST_CELL for cell in cells.values()):
            return None
        edges = [*(self._xs[column] for column in columns), self._xs[-1]]
        bands = [
            TableRow([cells.get(owner[row, column]) or Cell() for column in columns])
            for row in sorted({row for row, _ in cells})
        ]
        bands = [band for band in bands if any(band.texts)]
        spans = list(pairwise(edges))
        rows = [
            row
            for band in bands
            for row in (_split(band, spans) if _holds_rows(band, spans, len(bands)) else [band])
        ]
        return Table(rows, spans, page) if rows else None

    def _owners(self, height: int, width: int) -> dict[Slot, Slot]:
        """For each slot, the first slot of the cell that it is part of."""
        owner: dict[Slot, Slot] = {}
        for row, (top, bottom) in enumerate(pairwise(self._ys)):
            for column, (left, right) in enumerate(pairwise(self._xs)):
                if column and not _passes(self._down[column], (top + bottom) / 2):
                    owner[row, column] = owner[row, column - 1]
                elif row and not _passes(self._across[row], (left + right) / 2):
                    owner[row, column] = owner[row - 1, column]
                else:
                    owner[row, column] = row, column
        return owner

    def _empty_columns(self, owner: dict[Slot, Slot]) -> set[int]:
        """A column with room for text counts, though it may have none on this page."""
        return {c for _, c in owner.values() if self._xs[c + 1] - self._xs[c] > 15}


def _lines(words: list[Word]) -> list[Phrase]:
    lines = [merged(row) for row in rows_of(word for word in words if not word.askew)]
    turned = [word for word in words if word.askew]
    return [Phrase.of_askew(turned), *lines] if turned else lines


def _holds_rows(band: TableRow, columns: Sequence[tuple[float, float]], bands: int) -> bool:
    """Whether what stands between two lines is several rows, not one whose cells wrap."""
    if band.has_spans:
        return False
    stacks = sorted((len(cell.lines) for cell in band.cells), reverse=True)
    figures = [sum(is_figure(line.text) for line in cell.lines) for cell in band.cells]
    if stacks[1] < 2:
        return False
    labels = band.cells[0].lines
    if len(labels) > 1 and (max(figures) > 1 or any(a.text.endswith("..") for a in labels[:-1])):
        return True
    short = [
        sum(a.width + b.first_width < right - left - 2 * a.size for a, b in pairwise(cell.lines))
        for cell, (left, right) in zip(band.cells, columns, strict=True)
    ]
    return bands <= 3 and short[0] > 0 and sum(count > 0 for count in short) > 1 and stacks[1] > 2


def _split(band: TableRow, columns: Sequence[tuple[float, float]]) -> list[TableRow]:
    placed = [(line, range(n, n + 1)) for n, cell in enumerate(band.cells) for line in cell.lines]
    return rows_from_lines(placed, len(columns), ())


def _distinct(places: list[float]) -> list[float]:
    return [start for start, _ in covered(((place, place) for place in places), _SLACK + 1)]


def _by_place(rules: Sequence[Rule] | set[Rule], places: list[float]) -> list[list[Rule]]:
    found: list[list[Rule]] = [[] for _ in places]
    for rule in rules:
        found[bisect(places, rule.at) - 1].append(rule)
    return found


def _passes(rules: Sequence[Rule], at: float) -> bool:
    return any(rule.start <= at <= rule.end for rule in rules)
