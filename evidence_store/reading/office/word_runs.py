"""The inside of a Word paragraph as HTML: its words as they are shown, and what hangs on them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import NamedTuple

from evidence_store.language.marks import mark
from evidence_store.models.texts import Visibility
from evidence_store.reading.converted import wrapped
from evidence_store.reading.office.ink import SMALLEST_POINTS, as_drawn, is_faint
from evidence_store.reading.office.package import Package, integer
from evidence_store.reading.office.word_styles import (
    Properties,
    Styles,
    font_of,
    is_set,
    spelled,
    stated,
    value,
)
from evidence_store.reading.xml.trees import Element, attribute, name_of

REMOVED = ("del", "moveFrom")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_DRAWINGS = ("drawing", "pict", "object")
_SHIFTS = {"superscript": "sup", "subscript": "sub"}
_HIGHLIGHTS = {"black": "000000", "white": "FFFFFF", "yellow": "FFFF00", "red": "FF0000"}
_LEAST_SHIFT = 5  # Half-points. Converters from PDF nudge whole lines by less.
_NOTE_NUMBERS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Setting(NamedTuple):
    """What a run inherits from all that is around it."""

    properties: Properties
    ground: str | None
    """The colour behind it, if that is known."""
    visibility: Visibility = Visibility.VISIBLE
    in_table: bool = False

    def shaded(self, properties: Properties) -> "Setting":
        shade = properties.get("shd")
        fill = attribute(shade, "color" if value(shade) == "solid" else "fill")
        return self._replace(ground=fill) if fill and fill != "auto" else self


class Piece(NamedTuple):
    markup: str
    visibility: Visibility
    tags: tuple[str, ...] = ()
    is_picture: bool = False


class Note(NamedTuple):
    kind: str
    id: str | None
    number: str
    visibility: Visibility


@dataclass
class Runs:
    """Reads the paragraphs of one part in their order, since a field can span several."""

    package: Package
    part: str
    styles: Styles
    boxes: list[tuple[Element, Visibility]] = field(default_factory=list)
    notes: dict[str, list[Note]] = field(default_factory=dict)
    _codes: list[str | None] = field(default_factory=list)
    """For each open field, its instruction so far. None once its result has begun."""

    def pieces(self, parent: Element, setting: Setting) -> Iterator[Piece]:
        for child in parent:
            name = name_of(child)
            if name == "r":
                yield from self._run(child, setting)
            elif name in ("oMath", "oMathPara"):
                yield Piece(formula(child), setting.visibility)
            elif name in REMOVED:
                yield from self.pieces(child, setting._replace(visibility=Visibility.STRUCK))
            elif name == "fldSimple" and not len(child):
                yield Piece(_drawn_by(attribute(child, "instr") or ""), setting.visibility)
            elif not name.endswith("Pr") and name != "Fallback":
                yield from self.pieces(child, setting)

    def _run(self, run: Element, setting: Setting) -> Iterator[Piece]:
        own = stated(run, "rPr")
        named = self.styles.inherited(value(own.get("rStyle")), "rPr")
        look = {**setting.properties, **named, **own}
        visibility, tags = _visibility(look, setting), _tags(look)
        for child in _contents(run):
            name = name_of(child)
            if name in ("fldChar", "instrText", "delInstrText"):
                yield Piece(self._field(child), visibility)
            elif any(code is not None for code in self._codes):
                continue
            elif name in ("t", "delText"):
                yield Piece(escape(as_drawn(child.text or "", font_of(look))), visibility, tags)
            elif name in _DRAWINGS:
                yield from self._drawing(child, visibility)
            elif name in ("footnoteReference", "endnoteReference"):
                yield Piece(self._note(child, visibility), visibility)
            elif name == "ruby":
                for base in child.iterfind("{*}rubyBase"):
                    yield from self.pieces(base, setting)
            elif name in ("sym", "symEx"):
                yield Piece(escape(_symbol(child)), visibility, tags)
            elif name in _CHARACTERS:
                yield Piece(_CHARACTERS[name], visibility)

    def _field(self, element: Element) -> str:
        """Follow a field's parts. Most have their result in runs; a form's control has none."""
        step, codes = attribute(element, "fldCharType"), self._codes
        if step == "begin":
            codes.append("")
            return _control(element)
        if not codes:
            return ""
        if step == "end":
            return _drawn_by(codes.pop() or "")
        if step == "separate":
            codes[-1] = None
        elif codes[-1] is not None:
            codes[-1] += element.text or ""
        return ""

    def _note(self, reference: Element, visibility: Visibility) -> str:
        kind = name_of(reference).removesuffix("Reference")
        notes = self.notes.setdefault(kind, [])
        is_custom = attribute(reference, "customMarkFollows") in ("1", "true", "on")
        number = "" if is_custom else spelled(len(notes) + 1, _NOTE_NUMBERS[kind])
        notes.append(Note(kind, attribute(reference, "id"), number, visibility))
        if not number:
            return ""
        # Raised letters would join the word before them.
        shown = number if number.isdecimal() else f"[{number}]"
        return f'<sup><a href="#{kind}-{number}" role="doc-noteref">{shown}</a></sup>'

    def _drawing(self, drawing: Element, visibility: Visibility) -> Iterator[Piece]:
        frame = drawing.find("*/{*}docPr")
        styles = (shape.get("style", "").replace(" ", "") for shape in drawing)
        is_hidden = attribute(frame, "hidden") in ("1", "true")
        if is_hidden or any("visibility:hidden" in style for style in styles):
            visibility = Visibility.HIDDEN
        if boxes := list(_text_boxes(drawing)):
            self.boxes += [(box, visibility) for box in boxes]
            return
        links = self.package.links(self.part)
        ids = [v for e in drawing.iter() for k, v in e.items() if "relationships}" in k]
        targets = [links[id] for id in ids if id in links and links[id].kind != "hyperlink"]
        looks = " ".join(self.package.checksum(link.target) for link in targets)
        shapes = " ".join(shape.get("prst", "") for shape in drawing.iter("{*}prstGeom"))
        programs = (embedded.get("ProgID", "") for embedded in drawing.iter("{*}OLEObject"))
        if any("Equation" in program for program in programs):
            yield Piece(mark("formula", looks), visibility)
        elif targets or shapes:
            is_plain = all(link.kind in ("image", "hdphoto") for link in targets)
            if not is_plain or drawing.find("{*}anchor") is None or _in_cell(drawing):
                yield Piece(mark("picture", looks or shapes), visibility, is_picture=is_plain)


def markup_of(pieces: list[Piece], *, in_table: bool) -> str:
    """A picture among words or in a cell may stand for a word. One that stands alone does not."""
    if not in_table and all(p.is_picture or p.markup.strip() in ("", "<br>") for p in pieces):
        return ""
    parts = []
    # Word cuts runs anywhere, also between the digits of an exponent.
    for (visibility, tags), run in groupby(pieces, key=lambda p: (p.visibility, p.tags)):
        markup = "".join(piece.markup for piece in run)
        for tag in tags:
            markup = f"<{tag}>{markup}</{tag}>"
        parts.append(wrapped(markup, visibility))
    return "".join(parts)


def _visibility(look: Properties, setting: Setting) -> Visibility:
    if not setting.visibility.may_show:
        return setting.visibility
    if is_set(look.get("vanish")):
        return Visibility.HIDDEN
    if any(is_set(look.get(name)) for name in ("strike", "dstrike", *REMOVED)):
        return Visibility.STRUCK
    highlight = value(look.get("highlight")) or "none"
    ground = setting.shaded(look).ground if highlight == "none" else _HIGHLIGHTS.get(highlight)
    ink = value(look.get("color")) or "auto"
    if ink == "auto" and highlight == "black":
        ink = "000000"  # Automatic ink turns white on dark shading, but not on a highlight.
    is_tiny = integer(value(look.get("sz")), 20) < 2 * SMALLEST_POINTS
    return Visibility.UNCERTAIN if is_tiny or is_faint(ink, ground) else setting.visibility


def formula(element: Element) -> str:
    """Its layout is its meaning: 1 over 2 is not 12."""
    parts = (e for e in element.iter() if "math}" in str(e.tag) and name_of(e) != "r")
    looks = (f"{name_of(e)} {value(e)} {(e.text or '').strip()}" for e in parts)
    return mark("formula", " ".join(looks))


def _tags(look: Properties) -> tuple[str, ...]:
    offset = integer(value(look.get("position")))
    moved = None if abs(offset) < _LEAST_SHIFT else "sup" if offset > 0 else "sub"
    shift = _SHIFTS.get(value(look.get("vertAlign")) or "", moved)
    return tuple(filter(None, (shift, "b" if is_set(look.get("b")) else None)))


def _contents(run: Element) -> Iterator[Element]:
    for child in run:
        if name_of(child) == "AlternateContent":
            yield from (e for choice in child[:1] for e in choice)
        else:
            yield child


def _text_boxes(element: Element) -> Iterator[Element]:
    for child in element:
        if name_of(child) == "txbxContent":
            yield child
        elif name_of(child) != "Fallback":
            yield from _text_boxes(child)


def _in_cell(element: Element) -> bool:
    return next(element.iterancestors("{*}tc"), None) is not None


def _symbol(element: Element) -> str:
    try:
        character = chr(int(attribute(element, "char") or "", 16))
    except (ValueError, OverflowError):
        character = "\uf000"
    return as_drawn(character, attribute(element, "font"))


def _control(start: Element) -> str:
    if (box := start.find("{*}ffData/{*}checkBox")) is not None:
        states = [*box.iterfind("{*}checked"), *box.iterfind("{*}default")]
        return "☒" if states and is_set(states[0]) else "☐"
    if (menu := start.find("{*}ffData/{*}ddList")) is not None:
        chosen = integer(value(menu, "result") or value(menu, "default"))
        entries = menu.findall("{*}listEntry")[chosen : chosen + 1]
        return "".join(escape(value(entry) or "") for entry in entries)
    return ""


def _drawn_by(code: str) -> str:
    """Fields that draw their result, and store none."""
    command = code.strip().partition(" ")[0].upper()
    if command == "EQ":
        return mark("formula", code)
    return mark("characters", code) if command in ("SYMBOL", "MACROBUTTON") else ""
