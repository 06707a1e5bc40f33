"""A Word document, as the HTML that it stands for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evidence_store.language.marks import mark
from evidence_store.models.texts import Block, Visibility
from evidence_store.reading.converted import attributes, drafts_in, wrapped
from evidence_store.reading.limits import MAX_CHARACTERS, MAX_TABLE_COLUMNS, enforce
from evidence_store.reading.office.ink import WHITE
from evidence_store.reading.office.package import Package, integer
from evidence_store.reading.office.word_paragraphs import Paragraphs
from evidence_store.reading.office.word_runs import (
    REMOVED,
    Piece,
    Runs,
    Setting,
    formula,
)
from evidence_store.reading.office.word_styles import (
    Numbering,
    Styles,
    is_set,
    stated,
    value,
)
from evidence_store.reading.outline import outline
from evidence_store.reading.paging import margin_drafts
from evidence_store.reading.xml.trees import Element, attribute, name_of


def word_blocks(package: Package, name: str, document: Element) -> tuple[Block, ...]:
    styles = Styles(package.linked(name, "styles"))
    numbering = Numbering(package.linked(name, "numbering"), styles)
    page = Setting(styles.base, attribute(document.find("{*}background"), "color") or WHITE)

    def story(part: str) -> _Story:
        return _Story(Runs(package, part, styles), numbering)

    body = story(name)
    drafts = drafts_in(body.markup(document, page))
    notes = []
    for kind, cited in body.runs.notes.items():
        for part in package.targets(name, f"{kind}s"):
            by_id = {attribute(note, "id"): note for note in package.part(part)}
            for note in cited:
                if (found := by_id.pop(note.id, None)) is not None:
                    label = f"({note.number})" if note.number else ""
                    setting = page._replace(visibility=note.visibility)
                    notes.append(story(part).markup(found, setting, label))
    margins, comments = (
        drafts_in(
            "".join(story(p).markup(package.part(p), page) for p in package.targets(name, *k))
        )
        for k in (("header", "footer"), ("comments",))
    )
    for draft in (*margins, *comments):
        draft.main = False
    shown = dict.fromkeys(draft.text for draft in margins if draft.visibility is Visibility.VISIBLE)
    unseen = [draft for draft in margins if draft.visibility is not Visibility.VISIBLE]
    around = [*margin_drafts([(text, None) for text in shown]), *unseen, *comments]
    # Outlined apart, since none of these stands under the last heading.
    return (*outline(drafts), *outline(drafts_in("".join(notes))), *outline(around))


@dataclass
class _Cell:
    markup: str
    width: int
    height: int = 1


class _Story:
    """A run of paragraphs and tables: the body, a note, a header or a comment."""

    def __init__(self, runs: Runs, numbering: Numbering) -> None:
        self.runs, self._styles, self._numbering = runs, runs.styles, numbering
        self._size = 0

    def markup(self, parent: Element, setting: Setting, opening: str = "") -> str:
        parts: list[str] = []
        flow = Paragraphs(in_table=setting.in_table)
        flow.pieces += [Piece(f"{opening} ", setting.visibility)] if opening else []
        for child in _within(parent, "p", "tbl", "altChunk", "oMathPara", "oMath"):
            if name_of(child) == "p":
                parts.append(self._paragraph(child, setting, flow))
            else:
                parts += (flow.rest(), flow.within_lists(self._other(child, setting)))
            parts += self._boxes(setting)
        return "".join(parts) + flow.rest()

    def _paragraph(self, paragraph: Element, setting: Setting, flow: Paragraphs) -> str:
        own = stated(paragraph, "pPr")
        style = value(own.get("pStyle")) or self._styles.default
        layout = {**self._styles.inherited(style, "pPr"), **own}
        look = {**setting.properties, **self._styles.inherited(style, "rPr")}
        inside = setting._replace(properties=look).shaded(layout)
        flow.pieces += self.runs.pieces(paragraph, inside)
        ending = {**look, **stated(paragraph.find("{*}pPr"), "rPr")}
        # Where the paragraph's own end is deleted or hidden, the next one carries it on.
        is_joined = any(is_set(ending.get(key)) for key in ("vanish", *REMOVED))
        if is_joined and "specVanish" not in ending:
            return "" if flow.shown else flow.rest()
        item = self._numbering.advance(paragraph, style)
        return flow.end(self._styles.name(style), layout, item)

    def _other(self, element: Element, setting: Setting) -> str:
        if name_of(element) == "tbl":
            return self._table(element, setting)
        if name_of(element) == "altChunk":  # A file of another format, which Word converts.
            link = self.runs.package.links(self.runs.part).get(attribute(element, "id") or "")
            unread = mark("characters", self.runs.package.checksum(link.target) if link else "")
        else:
            unread = formula(element)
        return f"<p>{wrapped(unread, setting.visibility)}</p>"

    def _boxes(self, setting: Setting) -> Iterator[str]:
        """Text boxes follow the paragraph that they are tied to. Anything may lie behind them."""
        boxes, self.runs.boxes = self.runs.boxes, []
        for box, visibility in boxes:
            inside = Setting(self._styles.base, None, visibility, setting.in_table)
            yield f"<blockquote>{self.markup(box, inside)}</blockquote>"

    def _table(self, table: Element, setting: Setting) -> str:
        own = stated(table, "tblPr")
        style = value(own.get("tblStyle"))
        look = {**setting.properties, **self._styles.inherited(style, "rPr")}
        ground = None if self._styles.shades(style) else setting.ground
        setting = Setting(look, ground, setting.visibility, in_table=True).shaded(own)
        is_headed = _has_first_row(own.get("tblLook")) and self._styles.sets_off_first_row(style)
        rows: list[tuple[str, Visibility, list[_Cell]]] = []
        above: dict[int, _Cell] = {}
        for row in _within(table, "tr"):
            layout = stated(row, "trPr")
            visibility = Visibility.STRUCK if "del" in layout else setting.visibility
            is_header = is_set(layout.get("tblHeader")) or (is_headed and not rows)
            inside = setting._replace(visibility=visibility)
            cells = self._cells(row, integer(value(layout.get("gridBefore"))), inside, above)
            rows.append(("th" if is_header else "td", visibility, cells))
        markup = "".join(
            f"<tr{attributes(visibility)}>"
            + "".join(f"<{tag} colspan={c.width} rowspan={c.height}>{c.markup}" for c in cells)
            for tag, visibility, cells in rows
        )
        self._size += len(markup)
        enforce(MAX_CHARACTERS, self._size, "characters of text")
        return f"<table>{markup}</table>"

    def _cells(
        self, row: Element, column: int, setting: Setting, above: dict[int, _Cell]
    ) -> list[_Cell]:
        """The cells that start in a row. `above` holds those that may reach down into it."""
        cells = [_Cell("", column)] if column > 0 else []
        reaching = dict(above)
        above.clear()
        for source in _within(row, "tc"):
            layout = stated(source, "tcPr")
            width = max(1, integer(value(layout.get("gridSpan"))))
            enforce(MAX_TABLE_COLUMNS, column + width, "table columns")
            if _continues(layout.get("vMerge")) and column in reaching:
                above[column] = reaching[column]
                above[column].height += 1
            elif _continues(layout.get("hMerge")) and cells:
                cells[-1].width += width
            else:
                inside = setting.shaded(layout)
                if "cellDel" in layout:
                    inside = inside._replace(visibility=Visibility.STRUCK)
                above[column] = _Cell(self.markup(source, inside), width)
                cells.append(above[column])
            column += width
        return cells


def _within(parent: Iterable[Element], *names: str) -> Iterator[Element]:
    """The children of these names, also those inside content controls and other wrappers."""
    for child in parent:
        if (name := name_of(child)) in names:
            yield child
        elif not name.endswith("Pr") and name != "Fallback":
            yield from _within(child, *names)


def _continues(merge: Element | None) -> bool:
    return merge is not None and value(merge) != "restart"


def _has_first_row(look: Element | None) -> bool:
    if (switch := attribute(look, "firstRow")) is not None:
        return switch in ("1", "true", "on")
    return (value(look) or "20")[-2:-1] in tuple("2367ABEFabef")  # The bit 0x20.
