"""Tables of data, as rows that each stand alone. Tables used for layout are ordinary flow."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from lxml.html import HtmlElement

from evidence_store.language.references import without
from evidence_store.models.texts import CELL_SEPARATOR, BlockKind, Visibility
from evidence_store.reading.html.columns import Cell, close_up
from evidence_store.reading.html.places import Link, Place, Placed, placed
from evidence_store.reading.html.styles import Styles
from evidence_store.reading.limits import MAX_CHARACTERS, MAX_TABLE_COLUMNS, enforce
from evidence_store.reading.typography import has_figures, marker, tidy

CellReader = Callable[[HtmlElement, Place], list[Placed]]

_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")
_NO_FRAMES = ("td", "th", "caption", "script", "style", "template")
# Without header cells, a table with a longer cell than this is taken to frame a page.
_LONGEST_DATUM = 1000
_LONGEST_LABEL = 60
_MOST_HEADER_ROWS = 6
_PERIOD = re.compile(
    r"(?:\b(?:FY|Q[1-4]) ?)?\b(?:19|20)\d\d\b|\b[A-Z][a-z]{2,}\.? \d\d?,(?: \d{4})?"
)
_UNIT_NOTE = re.compile(r"\(.*\)|.*\bin (?:thousands|millions|billions)\b.*", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class _Row:
    cells: list[Cell]
    place: Place
    in_head: bool
    unseen: list[Placed]
    """The hidden and struck words of its cells."""
    unsure: list[bool]
    """For each cell, whether it has words that may not be on the screen."""

    @property
    def is_banner(self) -> bool:
        """One cell across the table, which names the rows below it."""
        return len(self.cells) > 1 and all(cell is self.cells[0] for cell in self.cells)

    @property
    def text(self) -> str:
        cells = self.cells[:1] if self.is_banner else self.cells
        return CELL_SEPARATOR.join(cell.text for cell in cells)


def is_table(element: HtmlElement) -> bool:
    return element.tag == "table" or element.get("role") in ("table", "grid")


def is_cell(element: HtmlElement) -> bool:
    return element.tag in ("td", "th") or element.get("role") in _CELL_ROLES


def data_table(
    table: HtmlElement, place: Place, styles: Styles, read_cell: CellReader
) -> list[Placed] | None:
    """The caption and rows of a table, or None if it only lays out a page."""
    if not holds_data(table):
        return None
    # The caption leads into the banners and the rows, and a banner into the rows below it.
    drafts = [
        draft
        for caption in table.findall("caption")
        for draft in read_cell(caption, place._replace(depth=place.depth + 1))
    ]
    rows = list(_grid(table, place, styles, read_cell))
    close_up([row.cells for row in rows])
    heads = _header_rows([r for r in rows if r.place.visibility is place.visibility and r.text])
    header, in_header = _header(heads), set(heads)
    # The corner of a header names no value, and is often only for screen readers.
    has_unsure_header = any(any(row.unsure[1:]) for row in heads)
    for row in rows:
        if any(cell.text for cell in row.cells):
            is_links = all(cell.is_link for cell in row.cells if cell.text)
            draft = placed(row.text, row.place, link=Link.ELSEWHERE if is_links else None)
            draft.kind = BlockKind.PARAGRAPH if row.is_banner else BlockKind.ROW
            draft.depth += 2 if row.is_banner else 3
            draft.introduces = row.is_banner
            if draft.visibility is Visibility.VISIBLE and (has_unsure_header or any(row.unsure)):
                draft.visibility = Visibility.UNCERTAIN
            draft.reference_marks = tuple(m for cell in row.cells for m in cell.reference_marks)
            if not row.is_banner and row not in in_header:
                draft.table_header = header
            drafts.append(draft)
        drafts += row.unseen
    return drafts


def _rows(table: HtmlElement) -> list[HtmlElement]:
    if table.tag == "table":
        return list(table.iter("tr"))
    return table.findall(".//*[@role='row']")


def _cells(row: HtmlElement) -> list[HtmlElement]:
    if row.tag == "tr":
        return list(row.iter("td", "th"))
    return [e for e in row.iterdescendants() if e.get("role") in _CELL_ROLES]


def holds_data(table: HtmlElement) -> bool:
    if table.get("role") in ("presentation", "none"):
        return False
    if any(is_table(e) or e.tag == "h1" for e in table.iterdescendants()):
        return False
    rows = [cells for row in _rows(table) if (cells := _cells(row))]
    sizes = [len("".join(cell.text_content().split())) for cells in rows for cell in cells]
    if not rows or _has_stray_words(table):
        return False
    if any(_is_header(cell) for cells in rows for cell in cells):
        return True
    if max(map(len, rows)) < 2 or table.find(".//pre") is not None:
        return False
    firsts = [tidy(cells[0].text_content()) for cells in rows]
    if max(map(len, rows)) == 2 and all(marker(first) == first for first in firsts):
        return False
    if len(rows) == 1:
        return max(sizes) <= _LONGEST_LABEL
    is_regular = len(rows) > 2 and len({len(cells) for cells in rows}) == 1
    return max(sizes) <= _LONGEST_DATUM or (is_regular and max(sizes) < sum(sizes) / 2)


def _has_stray_words(table: HtmlElement) -> bool:
    """Broken markup can leave words between the cells, and rows would lose them."""
    frames = [table]
    while frames:
        frame = frames.pop()
        if frame.tag in _NO_FRAMES or frame.get("role") in _CELL_ROLES:
            continue
        if any(text and text.strip() for text in (frame.text, *(child.tail for child in frame))):
            return True
        frames += frame
    return False


def _is_header(cell: HtmlElement) -> bool:
    return cell.tag == "th" or cell.get("role") in ("columnheader", "rowheader")


def _grid(table: HtmlElement, place: Place, styles: Styles, read: CellReader) -> Iterator[_Row]:
    """The rows, with a cell repeated in every slot that it spans."""
    spanning: dict[int, tuple[Cell, int]] = {}
    unsure: dict[int, Cell] = {}
    group, group_place, size = table, place, 0
    for element in _rows(table):
        if (parent := element.getparent()) is not group and parent is not None:
            group, spanning = parent, {}
            group_place = place if group is table else place.styled(group, styles.look(group))
        row_place = group_place.styled(element, styles.look(element))
        slots = {column: cell for column, (cell, _) in spanning.items()}
        spanning = {c: (cell, left - 1) for c, (cell, left) in spanning.items() if left != 1}
        unseen, column = [], 0
        for source in _cells(element):
            drafts = read(source, row_place._replace(kind=BlockKind.PARAGRAPH))
            unseen += [draft for draft in drafts if not _stays(draft, row_place)]
            cell = _cell(source, kept := [draft for draft in drafts if _stays(draft, row_place)])
            if any(draft.visibility is not row_place.visibility for draft in kept):
                unsure[id(cell)] = cell
            height = _span(source, "rowspan")
            for _ in range(min(_span(source, "colspan") or 1, MAX_TABLE_COLUMNS)):
                while column in slots:
                    column += 1
                enforce(MAX_TABLE_COLUMNS, column + 1, "table columns")
                slots[column] = cell
                if height != 1:  # 0 counts down for ever: it spans the rest of the group
                    spanning[column] = (cell, height - 1)
        cells = [slots.get(index, Cell()) for index in range(max(slots, default=-1) + 1)]
        size += sum(len(cell.text) + len(CELL_SEPARATOR) for cell in cells)
        enforce(MAX_CHARACTERS, size, "characters of text")
        yield _Row(cells, row_place, group.tag == "thead", unseen, [id(c) in unsure for c in cells])


def _stays(draft: Placed, row: Place) -> bool:
    """Words that may be on the screen stay in their row, as they do in a sentence."""
    may_be_seen = draft.place.perhaps_seen or draft.place.visibility is Visibility.VISIBLE
    is_unsure = draft.visibility is Visibility.UNCERTAIN and may_be_seen
    return draft.visibility is row.visibility or is_unsure


def _cell(element: HtmlElement, drafts: list[Placed]) -> Cell:
    return Cell(
        text=tidy(" ".join(draft.text for draft in drafts)),
        is_header=_is_header(element),
        bold=all(draft.prominent or draft.kind is BlockKind.HEADING for draft in drafts),
        is_link=all(draft.link for draft in drafts),
        reference_marks=tuple(mark for draft in drafts for mark in draft.reference_marks),
    )


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1


def _header_rows(rows: list[_Row]) -> list[_Row]:
    rows = [row for row in rows if not row.is_banner and any(cell.text for cell in row.cells)]
    heads = []
    for row in rows[:-1]:
        if not row.in_head and not all(cell.is_header for cell in row.cells if cell.text):
            break
        heads.append(row)
    if heads or len(rows) < 2:
        return heads
    if (
        0
        < len(over_stubs := list(takewhile(_heads_figures, rows)))
        < min(len(rows), _MOST_HEADER_ROWS)
    ):
        return over_stubs
    is_bold = all(cell.bold for cell in rows[0].cells if cell.text)
    return rows[:1] if is_bold or _names_columns(rows) else []


def _heads_figures(row: _Row) -> bool:
    """Whether it names periods or subjects, with nothing or only a unit over the rows' labels."""
    stub, *cells = (cell.text for cell in row.cells)
    names = list(filter(None, cells))
    is_blank = not stub or _UNIT_NOTE.fullmatch(stub)
    return bool(names and is_blank) and not any(
        has_figures(_PERIOD.sub("", name)) for name in names
    )


def _names_columns(rows: list[_Row]) -> bool:
    """Whether an unmarked first row is short labels, with no figures and unlike the data below."""
    first = [cell for cell in rows[0].cells if cell.text]
    below = {cell.text for row in rows[1:] for cell in row.cells}
    return len(rows[0].cells) > 2 and not any(
        cell.is_header
        or cell.text in below
        or len(cell.text) > _LONGEST_LABEL
        or has_figures(cell.text)
        for cell in first
    )


def _header(rows: list[_Row]) -> str | None:
    """One name for each column, from however many rows the header has."""
    columns: dict[int, dict[str, None]] = {}
    for row in rows:
        for index, cell in enumerate(row.cells):
            columns.setdefault(index, {})[without(cell.reference_marks, cell.text)] = None
    return CELL_SEPARATOR.join(" ".join(filter(None, c)) for c in columns.values()) or None
