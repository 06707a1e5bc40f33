"""An Excel workbook: each sheet's cells as they are shown, under the sheet's name."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from evidence_store.language.marks import mark
from evidence_store.models.texts import CELL_SEPARATOR, Block, BlockKind, Visibility
from evidence_store.reading.document import within_limits
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.limits import (
    MAX_BLOCKS,
    MAX_CELLS,
    MAX_CHARACTERS,
    MAX_TABLE_COLUMNS,
    enforce,
)
from evidence_store.reading.office.cell_styles import CellStyle, altering_rules, cell_styles
from evidence_store.reading.office.ink import WHITE
from evidence_store.reading.office.package import Package, integer, is_on
from evidence_store.reading.office.sheet_rows import Cell, Grid
from evidence_store.reading.office.sheet_tables import passages
from evidence_store.reading.outline import outline
from evidence_store.reading.typography import tidy
from evidence_store.reading.xml.trees import Element, attribute, words_in

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLAIN = CellStyle()


def workbook_blocks(package: Package, name: str, book: Element) -> tuple[Block, ...]:
    return within_limits(_Workbook(package, name, book).blocks())


class _Workbook:
    def __init__(self, package: Package, name: str, book: Element) -> None:
        self._package, self._name, self._book = package, name, book
        strings = package.linked(name, "sharedStrings")
        self._strings = dict(enumerate(e for part in strings for e in part.iterfind("{*}si")))
        parts = list(package.linked(name, "styles"))
        self._styles = dict(enumerate(chain.from_iterable(map(cell_styles, parts))))
        self._altering = set(chain.from_iterable(map(altering_rules, parts)))
        self._from_1904 = is_on(attribute(book.find("{*}workbookPr"), "date1904"))
        self._is_stale = is_on(attribute(book.find("{*}calcPr"), "fullCalcOnLoad"))
        self._known: dict[tuple[str | None, ...], tuple[Cell, dict[Visibility, str]]] = {}
        self._visited = self._size = 0

    def blocks(self) -> Iterator[Block]:
        links = self._package.links(self._name)
        for sheet in self._book.iterfind("{*}sheets/{*}sheet"):
            link = links.get(attribute(sheet, "id") or "")
            title = RawBlock(tidy(sheet.get("name", "")) or "Sheet", BlockKind.HEADING, level=1)
            # Each table is outlined alone, so that it cannot take on the caption of the last.
            tables = self._sheet(link.target) if link else ()
            blocks = (block for drafts in tables for block in outline([title, *drafts])[1:])
            is_shown = sheet.get("state", "visible") == "visible"
            if first := next(blocks, None):
                for block in chain(outline([title]), [first], blocks):
                    unseen = {"visibility": Visibility.HIDDEN, "main": False}
                    yield block if is_shown else block.model_copy(update=unseen)

    def _sheet(self, name: str) -> Iterator[list[RawBlock]]:
        sheet = self._package.part(name)
        grid, unseen, hidden_rows = self._cells(sheet)
        rows, columns = sorted(grid), sorted({column for row in grid.values() for column in row})
        enforce(MAX_TABLE_COLUMNS, len(columns), "table columns")
        for area in self._unsteady(sheet):
            for row, column in self._slots(area, rows, columns):
                if cell := grid[row].get(column):
                    grid[row][column] = replace(cell, is_uncertain=True)
        for merged in sheet.iterfind("{*}mergeCells/*"):
            top, left = _address(area := merged.get("ref", ""))
            first = grid.get(top, {}).get(left)
            for row, column in self._slots(area, rows, columns):
                if (covered := grid[row].pop(column, None)) and covered is not first:
                    unseen.append(RawBlock(covered.text, visibility=Visibility.HIDDEN))
                if first:
                    grid[row][column] = first
        unseen += _remove_hidden(grid, hidden_rows, _hidden_columns(sheet, columns))
        tables = self._package.linked(name, "table")
        headed = {_address(t.get("ref", "")) for t in tables if t.get("headerRowCount") != "0"}
        yield from passages(grid, headed, hidden_rows)
        yield [*self._notes(name), *unseen]

    def _cells(self, sheet: Element) -> tuple[Grid, list[RawBlock], set[int]]:
        grid: Grid = {}
        unseen, hidden_rows, number = [], set(), 0
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            number, column = integer(row.get("r"), number + 1), 0
            if is_on(row.get("hidden")) or row.get("ht") in ("0", "0.0"):
                hidden_rows.add(number)
            for source in row:
                column = _address(source.get("r", ""))[1] or column + 1
                if len(source):
                    cell, rest = self._cell(source)
                    self._size += len(cell.text)
                    if cell.text:
                        grid.setdefault(number, {})[column] = replace(cell)
                    unseen += [RawBlock(text, visibility=how) for how, text in rest.items()]
            enforce(MAX_CHARACTERS, self._size, "characters of text")
            enforce(MAX_BLOCKS, len(grid) + len(unseen), "blocks")
        return grid, unseen, hidden_rows

    def _cell(self, source: Element) -> tuple[Cell, dict[Visibility, str]]:
        """What a cell shows, and its words that are hidden or struck out."""
        kind, stored, formula = source.get("t", "n"), source.findtext("{*}v"), source.find("{*}f")
        # Programs that cannot calculate store no result, or a 0 that Excel is told to replace.
        is_missing = stored is None or (not stored and kind != "str")
        if formula is not None and (is_missing or (self._is_stale and stored == "0")):
            return Cell(mark("formula", formula.text or ""), is_number=True), {}
        style = self._styles.get(integer(source.get("s")), _PLAIN)
        if kind == "inlineStr":
            return _shown(style, _runs(source.find("{*}is")), is_number=False)
        if (key := (kind, stored, source.get("s"))) not in self._known:
            self._known[key] = self._value(kind, stored or "", style)
        return self._known[key]

    def _value(
        self, kind: str, stored: str, style: CellStyle
    ) -> tuple[Cell, dict[Visibility, str]]:
        if kind == "s":
            runs = _runs(self._strings.get(integer(stored, -1)))
            return _shown(style, runs, is_number=False)
        if kind == "b":
            text = "TRUE" if is_on(stored) else "FALSE"
        elif kind == "n" and stored:
            try:
                text = style.formatted(float(stored), from_1904=self._from_1904)
            except ValueError:
                text = mark("cell", stored)
        else:
            text = style.formatted(stored) if kind == "str" else stored.removesuffix("T00:00:00")
        if stored.strip() and not text.strip():
            return Cell(""), {Visibility.HIDDEN: tidy(stored)}
        return _shown(style, [(text, None)], is_number=kind in ("n", "d"))

    def _unsteady(self, sheet: Element) -> Iterator[str]:
        """The areas where a rule that we do not evaluate may change or hide a value."""
        for group in sheet.iterfind("{*}conditionalFormatting"):
            alters = any(rule.get("dxfId") in self._altering for rule in group)
            if alters or any(e.get("showValue") in ("0", "false") for e in group.iter()):
                yield from group.get("sqref", "").split()

    def _slots(self, area: str, rows: list[int], columns: list[int]) -> Iterator[tuple[int, int]]:
        """Only the rows and columns that are in use, since an area may span the whole sheet."""
        (top, left), (bottom, right) = _address(area), _address(area.rpartition(":")[2])
        down = rows[bisect_left(rows, top) : bisect_right(rows, bottom)]
        across = columns[bisect_left(columns, left) : bisect_right(columns, right)]
        self._visited += len(down) * len(across)
        enforce(MAX_CELLS, self._visited, "merged or conditionally formatted cells")
        return ((row, column) for row in down for column in across)

    def _notes(self, name: str) -> Iterator[RawBlock]:
        """Text boxes, which are part of the sheet, and comments, which are not."""
        for drawing in self._package.linked(name, "drawing"):
            for shape in drawing.iter("{*}sp"):
                yield from _text_box(shape)
        for part in self._package.linked(name, "comments"):
            for comment in part.iter("{*}comment"):
                if text := tidy(words_in(comment)):
                    yield RawBlock(text, main=False)


def _text_box(shape: Element) -> Iterator[RawBlock]:
    is_hidden = is_on(attribute(shape.find("*/{*}cNvPr"), "hidden"))
    for paragraph in shape.iterfind("{*}txBody/{*}p"):
        looks = list(paragraph.iter("{*}rPr"))
        is_plain = paragraph.find(".//{*}oMath") is None and all(
            e.get("strike", "noStrike") == "noStrike" and not integer(e.get("baseline"))
            for e in looks
        )
        visibility = Visibility.VISIBLE if is_plain else Visibility.UNCERTAIN
        if text := tidy("".join(e.text or " " for e in paragraph.iter("{*}t", "{*}br"))):
            yield RawBlock(text, visibility=Visibility.HIDDEN if is_hidden else visibility)


def _runs(string: Element | None) -> list[tuple[str, Element | None]]:
    return [
        (_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text), part.find("{*}rPr"))
        for part in (() if string is None else (string, *string.iterfind("{*}r")))
        if (text := part.findtext("{*}t"))
    ]


def _shown(
    style: CellStyle, runs: list[tuple[str, Element | None]], *, is_number: bool
) -> tuple[Cell, dict[Visibility, str]]:
    words = {how: text for how, raw in style.stretches(runs).items() if (text := tidy(raw))}
    is_uncertain = words.pop(Visibility.UNCERTAIN, None) is not None
    text = words.pop(Visibility.VISIBLE, "")
    if text and not is_number and style.number_format.count(";") == 3:
        if not (formatted := tidy(style.formatted(text))):
            words[Visibility.HIDDEN] = text
        text = formatted
    return Cell(text, is_number, style.ground != WHITE, style.is_bold, is_uncertain), words


def _address(reference: str) -> tuple[int, int]:
    """The row and column that a reference such as `B7:D9` starts with."""
    if not (match := _ADDRESS.match(reference)):
        return 0, 0
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column


def _hidden_columns(sheet: Element, columns: list[int]) -> set[int]:
    hidden: set[int] = set()
    for group in sheet.iterfind("{*}cols/*"):
        if is_on(group.get("hidden")) or group.get("width") in ("0", "0.0"):
            first, last = integer(group.get("min")), integer(group.get("max"))
            hidden.update(columns[bisect_left(columns, first) : bisect_right(columns, last)])
    return hidden


def _remove_hidden(grid: Grid, rows: set[int], columns: set[int]) -> Iterator[RawBlock]:
    for number, row in list(grid.items()):
        gone = [row.pop(at) for at in sorted(row) if number in rows or at in columns]
        shown = set(row.values())  # A merged cell shows as long as any part of it does.
        if cells := [cell.text for cell in dict.fromkeys(gone) if cell not in shown]:
            yield RawBlock(CELL_SEPARATOR.join(cells), BlockKind.ROW, visibility=Visibility.HIDDEN)
        if not row:
            del grid[number]
