"""Writing out what a page's own sheets add, such as the minus of -5 or " (expired)" after an offer.

Nothing is laid out here. Where the styles leave open how the characters stand, each way is weighed,
and if the ways differ the words beside them are withheld.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from lxml import etree
from lxml.html import HtmlElement

from evidence_store.language.added import (
    TOUCHING,
    Added,
    Outcome,
    Side,
    faces_with_figure,
    printed,
    weigh,
)
from evidence_store.models.rendered import UNSEEN as UNSEEN_MARK
from evidence_store.models.rendered import Unseen
from evidence_store.reading.html.content import COUNTED
from evidence_store.reading.html.places import BLOCKS, NEVER_TEXT
from evidence_store.reading.html.styles import PLAIN, UNSEEN, Look, Pseudo, Styles
from evidence_store.reading.html.tables import is_cell
from evidence_store.reading.typography import printable

_SIDES = ("marker", "before", "after")
_NO_HOSTS = ("html", "body", "head", "meta", "link", "img", "input", "br", "hr", "wbr")
_NOT_SHOWN = NEVER_TEXT | {"template", "head"}
_LENGTH = re.compile(r"(\d*\.?\d+)(px|r?em)?")
_PLACING = ("position", "float", "width", "min-width", "transform", "translate", "letter-spacing")
_UNPLACED = ("", "static", "none", "auto", "normal")
# What can hide the characters or strike them out.
_INK = re.compile(
    r"opacity|color|font(?:-size)?|text-(?:decoration|indent)|clip.*|transform|scale|filter"
    r"|(?:max-)?height|width|overflow"
)


@dataclass(slots=True)
class _Piece:
    """A text of the tree, or characters added to an element."""

    element: HtmlElement
    part: str
    """`text`, `tail`, or the side that it is added on."""
    text: str
    pseudo: Pseudo | None = None
    is_spaced: bool = False
    """By white space of the markup since the piece before."""
    edges: frozenset[str] = frozenset()
    """What it has crossed since then: the edge of a `line`, a `cell`, or a flex or grid `item`."""


def write_generated(tree: HtmlElement, styles: Styles) -> None:
    added = {
        (element, side): pseudo
        for side in _SIDES
        for element, pseudo in styles.pseudos(side).items()
        if element.tag not in _NO_HOSTS
    }
    written = []
    doubted: dict[tuple[HtmlElement, str], _Piece] = {}
    for run in _Runs(added, styles).read(tree) if added else ():
        for left, piece, right in zip([None, *run], run, [*run[1:], None], strict=False):
            if piece.pseudo:
                text, doubts = _outcome(left, piece, piece.pseudo, right)
                written += [(piece, piece.pseudo, text)] if text else []
                pairs = zip((left, right, piece), (*doubts, any(doubts)), strict=True)
                doubted |= {(p.element, p.part): p for p, is_doubted in pairs if p and is_doubted}
    for piece in doubted.values():
        if not piece.pseudo:
            _withhold(piece)
    for piece, pseudo, text in reversed(written):
        _write(piece, pseudo, text, is_doubted=(piece.element, piece.part) in doubted)


class _Runs:
    """The pieces in their order. Those of an unseen element are a run of their own."""

    def __init__(self, added: dict[tuple[HtmlElement, str], Pseudo], styles: Styles) -> None:
        self._added, self._styles = added, styles
        self._run: list[_Piece] = []
        self._is_spaced = False
        self._edges = frozenset[str]()

    def read(self, tree: HtmlElement) -> Iterator[list[_Piece]]:
        opened: list[tuple[Look, frozenset[str], bool]] = [(PLAIN, frozenset(), False)]
        outer = []
        walk = etree.iterwalk(tree, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                around, _, in_code = opened[-1]
                look, in_code = self._styles.look(element), in_code or element.tag == "pre"
                opened.append((look, edges := _edges(element, look, around), in_code))
                if _is_aside(look):
                    outer.append((self._run, self._is_spaced, self._edges))
                    self._run = []
                self._edges |= edges
                if element.tag in _NOT_SHOWN:
                    walk.skip_subtree()
                else:
                    self._add_pseudos(element, look, "marker", "before")
                    self._add_text(element, "text", in_code)
                continue
            look, edges, _ = opened.pop()
            self._add_pseudos(element, look, "after")
            self._edges |= edges
            if _is_aside(look):
                yield self._run
                self._run, self._is_spaced, self._edges = outer.pop()
            self._add_text(element, "tail", opened[-1][2])
        yield self._run

    def _add_pseudos(self, element: HtmlElement, look: Look, *sides: str) -> None:
        for side in sides:
            if (pseudo := self._added.get((element, side))) and element.tag not in _NOT_SHOWN:
                edges = frozenset(["item"] * (Look.SPREAD in look or side == "marker"))
                self._edges |= edges
                self._add(_Piece(element, side, max(pseudo.texts, key=len), pseudo))
                self._edges = edges

    def _add_text(self, element: HtmlElement, part: str, in_code: bool) -> None:
        if text := printed(getattr(element, part) or ""):
            self._add_space(text[: len(text) - len(text.lstrip())], in_code)
            if not text.isspace():
                self._add(_Piece(element, part, text.strip()))
                self._add_space(text[len(text.rstrip()) :], in_code)

    def _add_space(self, space: str, in_code: bool) -> None:
        self._is_spaced |= bool(space)
        if in_code and "\n" in space:
            self._edges |= {"line"}

    def _add(self, piece: _Piece) -> None:
        piece.is_spaced, piece.edges = self._is_spaced, self._edges
        self._run.append(piece)
        self._is_spaced, self._edges = False, frozenset()


def _is_aside(look: Look) -> bool:
    if look is PLAIN:
        return False
    return Look.SPOKEN in look or (bool(look & UNSEEN) and Look.PERHAPS_SEEN not in look)


def _edges(element: HtmlElement, look: Look, around: Look) -> frozenset[str]:
    if around is not PLAIN and Look.SPREAD in around:
        return frozenset(["item"])
    if is_cell(element):
        return frozenset(["cell"])
    is_block = element.tag in BLOCKS or element.tag == "br"
    if look is not PLAIN:
        is_block = (is_block and Look.INLINE not in look) or Look.BOXED in look
    return frozenset(["line"] * is_block)


def _outcome(left: _Piece | None, piece: _Piece, pseudo: Pseudo, right: _Piece | None) -> Outcome:
    """That of the likeliest way, with the doubts of all."""
    lefts, rights = _sides(left, piece, is_right=False), _sides(piece, right, is_right=True)
    outcomes = [
        weigh(added, *sides) if added.text else Outcome("", (False, False))
        for added, *sides in product(_readings(piece, pseudo), lefts, rights)
    ]
    written = outcomes[0].written
    is_open = len({_gist(outcome.written) for outcome in outcomes}) > 1
    if COUNTED in piece.text:  # only an item's number can be left out without harm
        is_joined = any(side.is_figure and side.touches for side in rights)
        is_open = any(map(_gist, (o.written for o in outcomes))) and (lefts[0].runs_on or is_joined)
        written = ""
    before, after = (
        any(outcome.doubts[n] for outcome in outcomes)
        or (is_open and any(side.runs_on or side.is_figure for side in sides))
        for n, sides in enumerate((lefts, rights))
    )
    return Outcome(written, (before, after))


def _gist(written: str) -> str:
    """A space matters only beside a digit: 3 0 is not 30."""
    return written if any(map(str.isdigit, written)) else written.strip()


def _readings(piece: _Piece, pseudo: Pseudo) -> Iterator[Added]:
    element, style = piece.element, pseudo.style
    own = element.text_content().strip()[:100]
    for text in pseudo.texts:
        # An element without words is mostly an icon, with a font that a linked sheet may name.
        has_font = "font-family" in style or "font" in style or not (own or text.strip().isdigit())
        for is_other_font in (has_font,) if has_font or own else (True, False):
            yield Added(
                printed(text).strip().replace(COUNTED, "1"),
                str(element.tag),
                opening="" if piece.part == "after" else own,
                is_marker=piece.part == "marker",
                is_counter=COUNTED in text,
                is_raised=style.get("vertical-align") == "super",
                is_other_font=is_other_font,
            )


def _sides(first: _Piece | None, second: _Piece | None, *, is_right: bool) -> list[Side]:
    """The ways in which two pieces may stand to each other, the likeliest first."""
    if not (first and second):
        return [Side()]
    neighbour, own = (second, first) if is_right else (first, second)
    if neighbour.part == "marker":  # an item's line starts after its bullet or number
        return [Side()]
    is_figure = faces_with_figure(neighbour.text.replace(COUNTED, "1"), is_right=is_right)
    apart = Side(is_figure, runs_on=True, is_spaced=second.is_spaced)
    touching = apart._replace(touches=True)
    gaps = [_gap(first, "right"), _gap(second, "left")]
    if "line" in second.edges:
        # Characters that are taken out of the flow may stand beside a block in their element.
        is_beside = gaps[not is_right] is None and is_right == (own.part != "after")
        is_within = own.element in (neighbour.element, *neighbour.element.iterancestors())
        return [apart] if is_beside and is_within else [Side()]
    if "cell" in second.edges:
        return [apart._replace(runs_on=False)]
    if first.text[-1].isspace() or second.text[0].isspace():
        return [apart]
    gap = sum(each or 0 for each in gaps)
    if gap > 1.5 * TOUCHING:  # with leeway, since the size of the type is not known
        return [apart]
    if second.is_spaced and "item" not in second.edges:  # around an item, white space is dropped
        return [apart]
    if None in gaps or gap > 0.75 * TOUCHING:
        return [apart, touching]
    return [touching, apart] if "item" in second.edges else [touching]


def _gap(piece: _Piece, side: str) -> float | None:
    """The room that added characters keep on one side, in ems. None if it takes a layout."""
    style = piece.pseudo.style if piece.pseudo else {}
    is_placed = any(style.get(name, "") not in _UNPLACED for name in _PLACING)
    if is_placed or not style.get("display", "inline").startswith("inline"):
        return None
    gap, is_left = 0.0, side == "left"
    for box in ("margin", "padding"):
        value = "0"
        for name, declared in style.items():  # the strongest is last
            values = declared.split() or ["0"]
            if name == box:
                value = values[3 if is_left and len(values) > 3 else min(1, len(values) - 1)]
            elif name == f"{box}-inline":
                value = values[0 if is_left else -1]
            elif name in (f"{box}-{side}", f"{box}-inline-{'start' if is_left else 'end'}"):
                value = declared
        if not (length := _LENGTH.fullmatch(value)):
            return None
        gap += float(length[1]) / (16 if length[2] == "px" else 1)
    return gap


def _withhold(piece: _Piece) -> None:
    element = words = piece.element
    if piece.part == "tail" or len(element):
        words = element.makeelement("span")
        words.text = getattr(element, piece.part)
        setattr(element, piece.part, None)
        if piece.part == "tail":
            element.addnext(words)
        else:
            element.insert(0, words)
    words.set(UNSEEN_MARK, Unseen.FAINT)


def _write(piece: _Piece, pseudo: Pseudo, text: str, *, is_doubted: bool) -> None:
    element, words = piece.element, piece.element.makeelement("span")
    words.text = _as_markup(text)
    is_digits = text.strip().isdecimal()
    style = ";".join(
        f"{name}:{value}"
        for name, value in pseudo.style.items()
        if _INK.fullmatch(name) or (is_digits and name == "vertical-align")
    )
    if style:
        words.set("style", _as_markup(style))
    if is_doubted or pseudo.style.get("opacity") == "0":  # as a tooltip is, until it moves in
        words.set(UNSEEN_MARK, Unseen.FAINT)
    if piece.part != "after":
        words.tail, element.text = element.text, None
    element.insert(len(element) if piece.part == "after" else 0, words)


def _as_markup(text: str) -> str:
    """CSS can escape control characters, which the tree refuses."""
    return re.sub(r"\s", " ", printable(text))
