"""Which of a laid-out page's words a person can see."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from evidence_store.web.browser.dom import (
    COLOUR,
    DOUBT,
    TEXT,
    Box,
    Colour,
    Document,
    Node,
    in_order,
)
from evidence_store.web.browser.limits import HEIGHT, WIDTH
from evidence_store.web.connections import Budget

WHITE: Colour = (1, 1, 1, 1)
_DARK: Colour = (0.07, 0.07, 0.07, 1)
_CLEAR: Colour = (0, 0, 0, 0)
# WCAG's ratio. Pale small print has about 2, and #eee on white 1.16.
_LEAST_CONTRAST = 1.25
_LEAST_PIXELS = 5
_MOST_BLUR = 3
# People scroll down, and a little to the right for a wide table.
_PAGE = Box(0, 0, 3 * WIDTH, inf)
_SCREEN = Box(0, 0, WIDTH, HEIGHT)
_NOWHERE = Box(0, 0, 0, 0)
_EVERYWHERE = Box(-inf, -inf, inf, inf)
_BAND = 256
_ROOTS = ("html", "body")
_LENGTH = re.compile(r"(-?[\d.]+(?:e[+-]?\d+)?)(px|%)|auto")
_RECOLOURING = re.compile(r"url\(|invert\((?!0\))|(?:brightness|contrast)\((?!1\))")
_FILTER = re.compile(r"(opacity|blur)\(([\d.e-]+)")

_Order = tuple[tuple[int, ...], ...]
"""What sorts later is painted later: a layer, then a step for each box that is painted as one."""
_BLOCKS, _FLOATS, _LINES = range(3)


class _Setting(NamedTuple):
    """What an element passes on to all inside it."""

    grounds: tuple[Colour, ...]
    """One colour, or each of a gradient's."""
    ground_order: _Order = ()
    group: _Order = ()
    """Of the nearest box that is painted as one."""
    row: int | None = None
    """The place of the flex or grid box whose items its children are."""
    panes: tuple[Node, ...] = ()
    """The boxes that it scrolls in."""
    panes_if_absolute: tuple[Node, ...] = ()
    opacity: float = 1
    cut: Box = _EVERYWHERE
    """By `clip` and `clip-path`, which nothing inside escapes."""
    room: Box = _PAGE
    """What `overflow` leaves for content in the flow."""
    room_if_absolute: Box = _PAGE
    room_if_fixed: Box = _SCREEN
    inks: tuple[Colour, ...] = ()
    """Of a background that is painted through the letters."""
    floats: Node | None = None
    """The box that stays on the screen. The rest of the page scrolls out from under it."""


class _Patch(NamedTuple):
    """A box of solid colour that is placed over or under other things."""

    box: Box
    order: _Order
    colours: tuple[Colour, ...]
    panes: tuple[Node, ...]
    floats: Node | None


class Sight:
    def __init__(self, document: Document, ground: Colour, budget: Budget) -> None:
        """`ground` is what shows through a page that has no background."""
        self._colours = document.colours
        self._settings: dict[Node, _Setting] = {}
        self._patches: defaultdict[int, list[_Patch]] = defaultdict(list)
        top = _Setting((ground,))
        self._orders: dict[Node, _Order] = {}
        for place, node in enumerate(in_order(document.nodes[0])):
            budget.left()
            setting = self._settings[node.parent] if node.parent else top
            if node.box and node.style and node.parent:
                setting = self._ordered(node, place, setting)
                setting = setting if node.name == TEXT else self._inside(node, setting)
            self._settings[node] = setting

    def ground(self, node: Node) -> Colour:
        return self._settings[node].grounds[0]

    def shows_text(self, node: Node) -> bool:
        """Whether all of its lines can be read."""
        setting = self._settings[node]
        if not node.box or float(node.style["font-size"].removesuffix("px")) < _LEAST_PIXELS:
            return False
        if node.initial and not self.shows_text(node.initial):
            return False
        lines = [line for line in node.lines if line.width] or [node.box]
        room, ink = setting.room.within(setting.cut), self._paints(node, "-webkit-text-fill-color")
        inks = setting.inks if setting.inks and ink[0][3] < 1 else ink
        is_squeezed = sum(line.width for line in lines) < len(node.text.split())
        return not is_squeezed and all(
            _fits(line, room) and self._stands_out(line, node, inks) for line in lines
        )

    def shows_box(self, node: Node) -> bool:
        setting = self._settings[node]
        seen = (node.box or _NOWHERE).within(setting.room).within(setting.cut)
        return setting.opacity > 0.5 and min(seen.width, seen.height) >= _LEAST_PIXELS

    def _stands_out(self, line: Box, node: Node, inks: tuple[Colour, ...]) -> bool:
        setting = self._settings[node]
        grounds, order = setting.grounds, setting.ground_order
        partial: list[_Patch] = []
        for patch, covered in self._overlaps(line, setting):
            if patch.order > self._orders[node]:
                return False
            if covered.width <= line.width / 2:
                partial.append(patch)
            elif patch.order > order:
                grounds, order = patch.colours, patch.order
        return all(
            any(
                _contrast(_over(ink, ground, setting.opacity), ground) >= _LEAST_CONTRAST
                for ink in inks
                for ground in each
            )
            for each in (grounds, *(patch.colours for patch in partial if patch.order > order))
        )

    def _overlaps(self, line: Box, setting: _Setting) -> Iterator[tuple[_Patch, Box]]:
        """Those of a letter or more, since that may be a digit or a sign."""
        for depth in range(len(setting.panes), -1, -1):
            panes = setting.panes[:depth]
            for patch in self._patches.get(int(line.top // _BAND), ()):
                if patch.box.bottom <= line.top or patch.box.top >= line.bottom:
                    continue
                if patch.floats not in (None, setting.floats) or patch.panes[:depth] != panes:
                    continue
                own = patch.panes[depth:]
                if own and own[:1] == setting.panes[depth : depth + 1]:
                    continue  # it was met further in
                covered = line.within(patch.box)
                for pane in own:
                    covered = covered.within(pane.box or _NOWHERE)
                is_wide = covered.width > min(line.width / 2, line.height / 4)
                if is_wide and covered.height > line.height / 2:
                    yield patch, covered
            if panes:
                line = _scrolled_into(line, panes[-1].box or _NOWHERE)

    def _ordered(self, node: Node, place: int, outer: _Setting) -> _Setting:
        """The snapshot orders only layers. Within one, CSS paints blocks, floats, then lines."""
        style, group = node.style, outer.group
        display = style["display"]
        if node.name == TEXT:
            self._orders[node] = (*group, (_LINES, outer.row or place, 0, place))
            return outer
        if node.stacks or style["position"] != "static":
            group = ((node.paint_order,),)
        elif outer.row is not None:
            group = (*group, (_LINES, outer.row, int(style["order"]), place))
        elif style["float"] != "none":
            group = (*group, (_FLOATS, place))
        elif display.startswith("inline-"):
            group = (*group, (_LINES, place))
        self._orders[node] = (*group, (_LINES if display == "inline" else _BLOCKS, place))
        return outer._replace(
            group=group, row=place if display.endswith(("flex", "grid")) else None
        )

    def _inside(self, node: Node, outer: _Setting) -> _Setting:
        style, box = node.style, node.box or _NOWHERE
        position = style["position"]
        rooms = {"absolute": outer.room_if_absolute, "fixed": outer.room_if_fixed}
        own = rooms.get(position, outer.room)
        # A page's own `overflow` only locks scrolling, as under a cookie banner.
        room = own if node.name in _ROOTS else _left_by_overflow(style, box, own)
        holds_fixed = style["transform"] != "none"
        cut = _left_by_clipping(style, box, outer.cut)
        if _scrolls(style) and min((seen := box.within(cut)).width, seen.height) >= _LEAST_PIXELS:
            cut = _EVERYWHERE  # its content can be scrolled into the part that is seen
        if style["content-visibility"] == "hidden":  # the snapshot lays its content out anyway
            cut = _NOWHERE
        around = {"absolute": outer.panes_if_absolute, "fixed": ()}.get(position, outer.panes)
        panes = (*around, node) if _scrolls(style) and node.name not in _ROOTS else around
        holds_absolute = holds_fixed or position != "static"
        setting = outer._replace(
            panes=panes,
            panes_if_absolute=panes if holds_absolute else outer.panes_if_absolute,
            opacity=outer.opacity * self._opacity(node),
            cut=cut,
            room=room,
            room_if_absolute=room if holds_absolute else rooms["absolute"],
            room_if_fixed=room if holds_fixed else rooms["fixed"],
            floats=node if position in ("fixed", "sticky") else outer.floats,
        )
        if style["visibility"] != "visible":
            return setting
        [colour], stops = self._paints(node, "background-color"), self._stops(node)
        if "text" in style["background-clip"]:
            return setting._replace(inks=stops or (colour,))
        solidity = outer.opacity * float(style["opacity"])
        paints = stops if stops and colour[3] < 1 else (colour,)
        is_solid = min(paint[3] for paint in paints) * solidity > 0.95
        order = self._orders[node]
        if is_solid and node.name not in _ROOTS and not _is_wrapped(style, box):
            colours = tuple(_over(stop, colour) for stop in stops) or paints
            self._add(_Patch(box.within(own).within(cut), order, colours, around, setting.floats))
        if node.name == "html" and {"dark", "light"} & {*style["color-scheme"].split()} == {"dark"}:
            setting = setting._replace(grounds=(_DARK,))
        if not (colour[3] or stops):
            return setting
        under = _over(colour, setting.grounds[0])
        grounds = tuple(_over(stop, under) for stop in stops) or (under,)
        return setting._replace(grounds=grounds, ground_order=order)

    def _add(self, patch: _Patch) -> None:
        first, last = int(patch.box.top // _BAND), int(patch.box.bottom // _BAND)
        for band in range(first - 1, min(last, first + 1000) + 1) if patch.box.width else ():
            self._patches[band].append(patch)

    def _opacity(self, node: Node) -> float:
        opacity = 0 if _is_in_doubt(node) else float(node.style["opacity"])
        for name, amount in _FILTER.findall(node.style["filter"]):
            opacity *= float(amount) if name == "opacity" else float(amount) < _MOST_BLUR
        if "gradient(" in node.style["mask-image"]:
            opacity *= max(stop[3] for stop in self._paints(node, "mask-image"))
        return opacity

    def _stops(self, node: Node) -> tuple[Colour, ...]:
        """A picture's colours are unknown, so words must stand out from the colour under it."""
        is_gradient = "gradient(" in node.style["background-image"]
        return self._paints(node, "background-image") if is_gradient else ()

    def _paints(self, node: Node, name: str) -> tuple[Colour, ...]:
        return tuple(self._colours[each] for each in COLOUR.findall(node.style[name])) or (_CLEAR,)


def _is_in_doubt(node: Node) -> bool:
    """Whether it has an effect that can hide it, and that we do not work out."""
    style = node.style
    matrix = style["transform"].removeprefix("matrix3d(").split(", ")
    is_turned_away = len(matrix) == 16 and float(matrix[10]) < 0
    return (
        DOUBT in node.attributes
        or (is_turned_away and style["backface-visibility"] == "hidden")
        or style["z-index"].startswith("-")
        or style["mix-blend-mode"] != "normal"
        or style["-webkit-text-security"] != "none"
        or bool(_RECOLOURING.search(style["filter"]))
    )


def _is_wrapped(style: dict[str, str], box: Box) -> bool:
    """The box around a highlight of several lines also holds the words before and after it."""
    is_in_line = style["display"] == "inline" and style["position"] == "static"
    return is_in_line and box.height > 2 * float(style["font-size"].removesuffix("px"))


def _scrolled_into(line: Box, pane: Box) -> Box:
    left = max(pane.left, min(line.left, pane.right - line.width))
    top = max(pane.top, min(line.top, pane.bottom - line.height))
    return Box.of(left, top, min(line.width, pane.width), line.height)


def _fits(line: Box, room: Box) -> bool:
    """Tight boxes shave a little off their lines."""
    seen = line.within(room)
    is_tall = seen.height >= max(_LEAST_PIXELS, line.height / 2)
    return (
        is_tall and seen.width > 0 and seen.width >= line.width - min(line.height, line.width / 2)
    )


def _scrolls(style: dict[str, str]) -> bool:
    return not {style["overflow-x"], style["overflow-y"]}.isdisjoint(("auto", "scroll"))


def _left_by_overflow(style: dict[str, str], box: Box, room: Box) -> Box:
    if style["display"] == "inline":
        return room
    seen, edges = box.within(room), list(room)
    is_contained = re.search("paint|strict|content", style["contain"])
    for axis, name in enumerate(("overflow-x", "overflow-y")):
        if style[name] in ("auto", "scroll"):
            if min(seen.width, seen.height) < _LEAST_PIXELS:
                return _NOWHERE
            edges[axis], edges[axis + 2] = box[axis], inf
        elif style[name] != "visible" or is_contained:
            edges[axis], edges[axis + 2] = seen[axis], seen[axis + 2]
    return Box(*edges)


def _left_by_clipping(style: dict[str, str], box: Box, cut: Box) -> Box:
    """A shape counts as the rectangle around it."""
    across, down = box.width, box.height
    if style["clip"] != "auto" and style["position"] in ("absolute", "fixed"):
        top, right, bottom, left = _lengths(style["clip"], [0] * 4, (0, across, down, 0))
        cut = cut.within(Box.of(box.left + left, box.top + top, right - left, bottom - top))
    shape, _, given = style["clip-path"].partition("(")
    given = re.split(r" round | at ", given)[0]
    if "calc(" in given:
        return cut
    if shape == "inset" and (sides := [match[0] for match in _LENGTH.finditer(given)]):
        four = [*sides, sides[1]] if len(sides) == 3 else (sides * 4)[:4]
        top, right, bottom, left = _lengths(" ".join(four), [down, across] * 2)
        return cut.within(
            Box(box.left + left, box.top + top, box.right - right, box.bottom - bottom)
        )
    if shape == "polygon" and (points := _lengths(given, [across, down] * len(given))):
        xs, ys = [box.left + x for x in points[::2]], [box.top + y for y in points[1::2]]
        return cut.within(Box(min(xs), min(ys), max(xs), max(ys)))
    radii = _lengths(given, [across, down]) if shape in ("circle", "ellipse") else []
    return _NOWHERE if radii and min(radii) < _LEAST_PIXELS else cut


def _lengths(text: str, wholes: list[float], autos: tuple[float, ...] = (0,) * 4) -> list[float]:
    """In pixels. `wholes` are what each is a percentage of."""
    return [
        autos[n] if not number else float(number) * (whole / 100 if unit == "%" else 1)
        for n, ((number, unit), whole) in enumerate(
            zip(_LENGTH.findall(text), wholes, strict=False)
        )
    ]


def _over(top: Colour, ground: Colour, opacity: float = 1) -> Colour:
    share = top[3] * opacity
    red, green, blue = (top[n] * share + ground[n] * (1 - share) for n in range(3))
    return red, green, blue, 1


def _contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour[:3])
    return float(sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))
