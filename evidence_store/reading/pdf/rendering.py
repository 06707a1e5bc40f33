"""Renderings of a page, and whether a letter makes a difference between two of them."""

import math
from contextlib import closing
from functools import partial
from operator import sub

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.geometry import Box

# The least difference in a colour, out of 255, that can be noticed, and that can be read.
_FAINT, _CLEAR = 12, 36
_SCALE = 2.0
_MOST_PIXELS = 8_000_000


class View:
    """A part of the paper, as pixels of three bytes."""

    def __init__(self, part: Box, paper: Box) -> None:
        left, top = min(max(part.left, 0), paper.right), min(max(part.top, 0), paper.bottom)
        width = max(1, min(part.right, paper.right) - left)
        height = max(1, min(part.bottom, paper.bottom) - top)
        scale = min(_SCALE, math.sqrt(_MOST_PIXELS / (width * height)))
        self._paper = math.ceil(paper.width * scale), math.ceil(paper.height * scale)
        self._scale_x, self._scale_y = self._paper[0] / paper.width, self._paper[1] / paper.height
        self._left, self._top = int(left * scale), int(top * scale)
        self._width, self._height = math.ceil(width * scale), math.ceil(height * scale)

    def render(self, page: pdfium.PdfPage) -> bytes:
        size = self._width, self._height
        with closing(pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
            raw.FPDF_RenderPageBitmap(bitmap, page, -self._left, -self._top, *self._paper, 0, 0)
            return bytes(bitmap.buffer)

    def shows(self, before: bytes, after: bytes, letter: str, outline: Box) -> Visibility:
        if not outline.width or not outline.height:
            return Visibility.UNCERTAIN if letter.isalnum() else Visibility.VISIBLE
        contrast = partial(self._contrast, before, after)
        if not (letter.isalnum() and letter < "\u0590"):
            return Visibility.VISIBLE if contrast(outline) >= _FAINT else Visibility.HIDDEN
        # A cover may leave the tips of a letter showing, or one of its sides.
        left, top, right, bottom = outline
        middle = contrast(Box(left, top + outline.height / 4, right, bottom - outline.height / 4))
        if middle < _CLEAR:
            return Visibility.HIDDEN if middle < _FAINT else Visibility.UNCERTAIN
        x = (left + right) / 2
        halves = Box(left, top, x, bottom), Box(x, top, right, bottom)
        is_whole = outline.width < 3 or min(map(contrast, halves)) >= _FAINT
        return Visibility.VISIBLE if is_whole else Visibility.UNCERTAIN

    def _contrast(self, before: bytes, after: bytes, box: Box) -> int:
        """The greatest difference between two renderings within a box, or one that is enough."""
        left = round(box.left * self._scale_x) - self._left
        right = min(self._width, max(left + 1, round(box.right * self._scale_x) - self._left))
        top = max(0, int(box.top * self._scale_y) - self._top)
        bottom = min(self._height, math.ceil(box.bottom * self._scale_y) - self._top)
        most, left = 0, max(0, left)
        for y in range(top, bottom) if left < right else ():
            row = slice(3 * (y * self._width + left), 3 * (y * self._width + right))
            if before[row] != after[row]:
                most = max(most, *map(abs, map(sub, before[row], after[row])))
                if most >= _CLEAR:
                    break
        return most
