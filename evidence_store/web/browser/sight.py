"""Which of a laid-out page's words a person can see."""

import re
from collections import defaultdict
from math import inf
from typing import NamedTuple

from evidence_store.web.browser.dom import COLOUR, DOUBT, TEXT, Box, Colour, Document, Node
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
_LENGTH = re.compile(r"(-?[\d.]+(?:e[+-]?\d+)?)(px|%)|auto")
_RECOLOURING = re.compile(r"url\(|invert\((?!0\))|(?:brightness|contrast)\((?!1\))")
_FILTER = re.compile(r"(opacity|blur)\(([\d.e-]+)")


class _Setting(NamedTuple):
    """What an element passes on to all inside it."""

    grounds: tuple[Colour, ...]
    """One colour, or each of a gradient's."""
    ground_order: int = 0
    opacity: float = 1
    cut: Box = _EVERYWHERE
    """By `clip` and `clip-path`, which nothing inside escapes."""
    room: Box = _PAGE
    """What `overflow` leaves for content in the flow."""
    room_if_absolute: Box = _PAGE
    room_if_fixed: Box = _SCREEN
    inks: tuple[Colour, ...] = ()
    """Of a background that is painted through the letters."""
    floats: bool = False
    """It stays on the screen, so what it covers can be scrolled out from under it."""


class _Patch(NamedTuple):
    """A box of solid colour that is placed over or under other things."""

    box: Box
    order: int
    colour: Colour


class Sight:
    def __init__(self, document: Document, ground: Colour, budget: Budget) -> None:
        """`ground` is what shows through a page that has no background."""
        self._colours = document.colours
        self._settings: dict[Node, _Setting] = {}
        self._patches: defaultdict[int, list[_Patch]] = defaultdict(list)
        top = _Setting((ground,))
        for node in document.nodes:
            budget.left()
            outer = self._settings[node.parent] if node.parent else top
            is_boxed = node.box and node.style and node.name != TEXT and node.parent
            self._settings[node] = self._inside(node, outer) if is_boxed else outer

    def ground(self, node: Node) -> Colour:
        return self._settings[node].grounds[0]

    def shows_text(self, node: Node) -> bool:
        """Whether all of its lines can be read."""
        setting = self._settings[node]
        if not node.box or float(node.style["font-size"].removesuffix("px")) < _LEAST_PIXELS:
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
        for patch in self._patches.get(int(line.top // _BAND), ()):
            covered = line.within(patch.box)
            if covered.width * covered.height > line.width * line.height / 2:
                if patch.order > node.paint_order:
                    return False
                if patch.order > order:
                    grounds, order = (patch.colour,), patch.order
        return any(
            _contrast(_over(ink, ground, setting.opacity), ground) >= _LEAST_CONTRAST
            for ink in inks
            for ground in grounds
        )

    def _inside(self, node: Node, outer: _Setting) -> _Setting:
        style, box = node.style, node.box or _NOWHERE
        position = style["position"]
        rooms = {"absolute": outer.room_if_absolute, "fixed": outer.room_if_fixed}
        own = rooms.get(position, outer.room)
        # A page's own `overflow` only locks scrolling, as under a cookie banner.
        room = own if node.name in ("html", "body") else _left_by_overflow(style, box, own)
        holds_fixed = style["transform"] != "none"
        cut = _left_by_clipping(style, box, outer.cut)
        if _scrolls(style) and min((seen := box.within(cut)).width, seen.height) >= _LEAST_PIXELS:
            cut = _EVERYWHERE  # its content can be scrolled into the part that is seen
        if style["content-visibility"] == "hidden":  # the snapshot lays its content out anyway
            cut = _NOWHERE
        setting = outer._replace(
            opacity=outer.opacity * self._opacity(node),
            cut=cut,
            room=room,
            room_if_absolute=room if holds_fixed or position != "static" else rooms["absolute"],
            room_if_fixed=room if holds_fixed else rooms["fixed"],
            floats=outer.floats or position in ("fixed", "sticky"),
        )
        if style["visibility"] != "visible":
            return setting
        [colour], stops = self._paints(node, "background-color"), self._stops(node)
        if "text" in style["background-clip"]:
            return setting._replace(inks=stops or (colour,))
        solidity = outer.opacity * float(style["opacity"])
        if position != "static" and colour[3] * solidity > 0.95 and not setting.floats:
            self._add(_Patch(box.within(own).within(cut), node.paint_order, colour))
        if node.name == "html" and {"dark", "light"} & {*style["color-scheme"].split()} == {"dark"}:
            setting = setting._replace(grounds=(_DARK,))
        if not (colour[3] or stops):
            return setting
        under = _over(colour, setting.grounds[0])
        grounds = tuple(_over(stop, under) for stop in stops) or (under,)
        return setting._replace(grounds=grounds, ground_order=node.paint_order)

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
