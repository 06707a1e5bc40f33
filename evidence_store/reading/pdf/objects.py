"""What a page draws, in the order that it paints: text, shapes and pictures."""

import ctypes
import math
import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.reading.pdf.geometry import Box, Matrix, Rule, around
from evidence_store.reading.pdf.walking import Handle, objects_of, turn

_BOLD = re.compile(rb"(?i)bold|black|heavy|cmbx|-medi$|demi")
_THICKEST_RULE = 3.0
# In brightness, from 0 to 255. Dark ink can be read on anything pale.
_DARK, _PALE = 150, 200
_MOST_SEGMENTS = 5000


@dataclass(slots=True, eq=False)
class TextObject:
    handle: Handle
    order: int
    number: int
    """Its place among the texts alone."""
    box: Box
    baseline: float
    size: float
    bold: bool
    askew: bool
    inked: bool
    """False in the mode that draws nothing, which OCR programs use."""
    plain: bool
    """Dark and opaque: it is seen unless something is in the way."""
    white: bool
    window: Box | None = None
    """Where it is not clipped. None if that is no box, or if it is in a group or a layer."""

    def leads_to(self, other: "TextObject") -> bool:
        return (
            other.order == self.order + 1
            and (other.baseline, other.size, other.bold) == (self.baseline, self.size, self.bold)
            and 0 < other.box.left - self.box.left < self.box.width + 0.4 * self.size
        )


class Shape(NamedTuple):
    """Anything but text that may hide text, or be a ground on which it cannot be read."""

    order: int
    box: Box
    pale: bool = False
    pixels: int = 0
    """Only a picture has any."""


class Speck(NamedTuple):
    """A drawing or picture about as large as a letter."""

    box: Box
    look: bytes
    """The same for two that look the same, as far as is cheap to tell."""


class Drawing:
    """Turns the page so that most of its text is upright, and lists what is on it."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.texts: dict[bytes, TextObject] = {}
        self.shapes: list[Shape] = []
        self.specks: list[Speck] = []
        self.across: list[Rule] = []
        self.down: list[Rule] = []
        self.slants: list[Rule] = []
        """Short slanting strokes, as through an old price, each by the level of its middle."""
        self.shades: list[Box] = []
        """Filled boxes, whose edges can stand for a table's lines."""
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._colour = [ctypes.c_uint() for _ in range(4)]
        self._name = ctypes.create_string_buffer(128)
        self._bold: dict[bytes, bool] = {}
        self._layers: dict[bytes, bool] = {}
        self._clips: dict[bytes, Box | None] = {}
        found = objects_of(page)
        self.upright, self.paper = turn(page, found)
        for order, (handle, kind, own, outer) in enumerate(found):
            place = outer.then(self.upright) if outer else self.upright
            box = place.box(*self._bounds(handle))
            if kind != raw.FPDF_PAGEOBJ_TEXT and _is_speck(box):
                self._speck(handle, kind, box)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                text = self._text(handle, order, box, own.then(place))
                text.window = None if outer else self._window(handle)
                self.texts[bytes(handle)] = text
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(handle, order, box, own.then(place))
            else:
                self.shapes.append(Shape(order, box, pixels=_pixels(handle)))

    def _bounds(self, handle: Handle) -> tuple[float, float, float, float]:
        x0, y0, x1, y1 = self._floats
        raw.FPDFPageObj_GetBounds(handle, x0, y0, x1, y1)
        return x0.value, y0.value, x1.value, y1.value

    def _text(self, handle: Handle, order: int, box: Box, matrix: Matrix) -> TextObject:
        raw.FPDFTextObj_GetFontSize(handle, self._floats[0])
        a, b, c, d, _, baseline = matrix
        askew = a <= 0 or abs(b) > 0.1 * a
        height = math.hypot(c, d) if askew else abs(d)
        size = abs(self._floats[0].value) * min(height, 4 * math.hypot(a, b))
        if not askew and box.height > 3 * size:
            # Vertical writing, or a font of pictures with a scale of its own.
            askew = box.width < 1.5 * size
            size = size if askew else box.height
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        inked = mode not in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
        is_solid = mode == raw.FPDF_TEXTRENDERMODE_FILL and not raw.FPDFPageObj_HasTransparency(
            handle
        )
        brightness = self._brightness(raw.FPDFPageObj_GetFillColor, handle)
        plain, white = is_solid and brightness < _DARK, is_solid and brightness > 254
        bold = self._is_bold(raw.FPDFTextObj_GetFont(handle))
        return TextObject(
            handle,
            order,
            len(self.texts),
            box,
            baseline,
            round(size, 1),
            bold,
            askew,
            inked,
            plain,
            white,
        )

    def _is_bold(self, font: Handle) -> bool:
        if (key := bytes(font)) not in self._bold:
            self._name.value = b""
            raw.FPDFFont_GetBaseFontName(font, self._name, len(self._name))
            self._bold[key] = _BOLD.search(self._name.value) is not None
        return self._bold[key]

    def _brightness(self, get_colour: Any, handle: Handle) -> float:
        """As it comes out on white paper."""
        red, green, blue, alpha = self._colour
        if not get_colour(handle, red, green, blue, alpha):
            return _DARK
        own = 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value
        return 255 - (255 - own) * alpha.value / 255

    def _window(self, handle: Handle) -> Box | None:
        """The part of the paper where an object can show, if no more than that limits it."""
        window, clip = self.paper, raw.FPDFPageObj_GetClipPath(handle)
        for index in range(raw.FPDFClipPath_CountPaths(clip)):
            if (box := self._clip(clip, index)) is None:
                return None
            window = window.within(box)
        for index in range(raw.FPDFPageObj_CountMarks(handle)):
            if self._is_layer(raw.FPDFPageObj_GetMark(handle, index)):
                return None
        return window

    def _is_layer(self, mark: Handle) -> bool:
        if (key := bytes(mark)) not in self._layers:
            name = (raw.FPDF_WCHAR * 3)()
            raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
            self._layers[key] = bytes(name) == "OC\0".encode("utf-16-le")
        return self._layers[key]

    def _clip(self, clip: Handle, index: int) -> Box | None:
        """A clipping path, if it is a plain box."""
        key = bytes(raw.FPDFClipPath_GetPathSegment(clip, index, 0))
        if key not in self._clips:
            count = min(raw.FPDFClipPath_CountPathSegments(clip, index), 6)
            segments = (raw.FPDFClipPath_GetPathSegment(clip, index, n) for n in range(count))
            points = [self._point(segment, self.upright) for segment in segments]
            self._clips[key] = _as_box(points)
        return self._clips[key]

    def _point(self, segment: Handle, matrix: Matrix) -> tuple[float, float]:
        x, y = self._floats[:2]
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        return matrix.point(x.value, y.value)

    def _path(self, handle: Handle, order: int, box: Box, matrix: Matrix) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(handle, filled, stroked)
        if filled:
            brightness = self._brightness(raw.FPDFPageObj_GetFillColor, handle)
            if min(box.width, box.height) <= _THICKEST_RULE:
                self._rule(box, brightness)
                return
            self.shapes.append(Shape(order, box, pale=brightness > _PALE))
            for part in filter(None, map(_as_box, self._outlines(handle, matrix))):
                if min(part.width, part.height) <= _THICKEST_RULE:
                    self._rule(part, brightness)
                elif brightness < 254:
                    self.shades.append(part)
        if stroked:
            raw.FPDFPageObj_GetStrokeWidth(handle, self._floats[0])
            is_thick = self._floats[0].value * math.hypot(matrix.a, matrix.b) > _THICKEST_RULE
            brightness = self._brightness(raw.FPDFPageObj_GetStrokeColor, handle)
            if is_thick:
                self.shapes.append(Shape(order, box, pale=brightness > _PALE))
            for outline in self._outlines(handle, matrix):
                for (x0, y0), (x1, y1) in pairwise(outline):
                    line = Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
                    if min(line.width, line.height) < 1:
                        self._rule(line, brightness)
                    elif len(outline) == 2 and line.height < min(30, 1.5 * line.width):
                        self.slants.append(Rule(line.centre[1], line.left, line.right))

    def _speck(self, handle: Handle, kind: int, box: Box) -> None:
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            data = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(handle, None, 0))
            raw.FPDFImageObj_GetImageDataRaw(handle, data, len(data))
            self.specks.append(Speck(box, sha256(data.raw).digest()))
            return
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(handle, filled, stroked)
        colour = raw.FPDFPageObj_GetStrokeColor if stroked else raw.FPDFPageObj_GetFillColor
        if (brightness := self._brightness(colour, handle)) < _PALE:
            look = f"{raw.FPDFPath_CountSegments(handle)} {bool(filled)} {brightness:.0f}"
            self.specks.append(Speck(box, look.encode()))

    def _rule(self, box: Box, brightness: float) -> None:
        x, y = box.centre
        if brightness >= 254:
            return
        if box.width > max(box.height, 2):
            self.across.append(Rule(y, box.left, box.right))
        elif box.height > 2:
            self.down.append(Rule(x, box.top, box.bottom))

    def _outlines(self, handle: Handle, matrix: Matrix) -> list[list[tuple[float, float]]]:
        """The runs of straight lines in a path."""
        outlines: list[list[tuple[float, float]]] = []
        for index in range(min(raw.FPDFPath_CountSegments(handle), _MOST_SEGMENTS)):
            segment = raw.FPDFPath_GetPathSegment(handle, index)
            if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
                outlines.append([])
            outlines[-1].append(self._point(segment, matrix))
        return outlines


def _is_speck(box: Box) -> bool:
    shorter, longer = sorted((box.width, box.height))
    return shorter > 1.5 and longer < min(24, 2 * shorter)


def _as_box(points: list[tuple[float, float]]) -> Box | None:
    is_square = all(min(abs(p[0] - q[0]), abs(p[1] - q[1])) < 0.5 for p, q in pairwise(points))
    return around(Box(*p, *p) for p in points) if is_square and len(points) in (4, 5) else None


def _pixels(handle: Handle) -> int:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
    return width.value * height.value
