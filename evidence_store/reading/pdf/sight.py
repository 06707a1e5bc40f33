"""Which words a reader sees. A letter is seen if the rendered page is different without it.

That one test covers colour, transparency, clipping, layers and whatever is painted on top. Most
text is plainly dark on light and in the open, and a page with no other text is not rendered.
"""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import sub

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.language.marks import mark
from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.characters import Characters, LetterTest
from evidence_store.reading.pdf.geometry import Box, BoxIndex, Rule, around
from evidence_store.reading.pdf.objects import Drawing, Shape, TextObject
from evidence_store.reading.pdf.words import Word

# In points.
_TINY, _SMALL = 2.0, 3.5
# The least difference in a colour, out of 255, that can be noticed, and that can be read.
_FAINT, _CLEAR = 12, 36
_SCALE = 2.0
_MOST_PIXELS = 8_000_000
# Rendering unpacks a page's pictures. Past this, text that is in doubt stays so.
_MOST_PICTURE_PIXELS = 100_000_000
_MOST_LAYERS = 4


def seen_words(
    page: pdfium.PdfPage, drawing: Drawing, strikes: Sequence[Rule]
) -> list[tuple[TextObject, Word]]:
    """All the words of a page in the order of drawing, each with its visibility."""
    shapes = BoxIndex((shape.box, shape) for shape in drawing.shapes)
    tests: dict[TextObject, LetterTest] = {}
    doubtful = []
    for text in drawing.texts.values():
        if text.size < _TINY:
            tests[text] = Visibility.HIDDEN
        elif not text.inked:
            is_ocr = any(shape.pixels for shape in shapes.meeting(text.box))
            tests[text] = Visibility.UNCERTAIN if is_ocr else Visibility.HIDDEN
        elif text.white and not any(shapes.meeting(text.box)):
            tests[text] = Visibility.HIDDEN
        elif text.size < _SMALL:
            tests[text] = Visibility.UNCERTAIN
        elif not text.plain or (shapes and _may_be_obscured(text, shapes)):
            doubtful.append(text)
    layers = _layers(_with_those_on_top(doubtful, drawing, tests))
    tests |= _by_rendering(page, drawing, layers)
    lines = BoxIndex((Box(s.start, s.at - 0.1, s.end, s.at + 0.1), s) for s in strikes)
    for text in drawing.texts.values() if lines else ():
        band = text.baseline - 0.48 * text.size, text.baseline - 0.16 * text.size
        through = set(lines.meeting(Box(text.box.left, band[0], text.box.right, band[1])))
        if through and not text.askew:
            tests[text] = partial(_unless_struck, through, tests.get(text, Visibility.VISIBLE))
    # pdfium drops a letter that stands on its like, seen or not, so each layer is read alone.
    unseen = [text for text, test in tests.items() if test is Visibility.HIDDEN or not text.inked]
    apart = [layer for layer in (*layers[1:], unseen) if layer]
    _switch((text for layer in apart for text in layer), on=False)
    found = _read(page, drawing, tests)
    for layer in apart:
        _switch(drawing.texts.values(), on=False)
        _switch(layer, on=True)
        found += _read(page, drawing, tests)
    if apart:
        found.sort(key=lambda pair: pair[0].order)
    return list(_with_covers(found, drawing, shapes)) if doubtful else found


def _read(
    page: pdfium.PdfPage, drawing: Drawing, tests: dict[TextObject, LetterTest]
) -> list[tuple[TextObject, Word]]:
    with closing(page.get_textpage()) as text_page:
        return list(Characters(text_page, drawing).words(tests))


def _switch(texts: Iterable[TextObject], *, on: bool) -> None:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text.handle, on)


def _unless_struck(lines: set[Rule], test: LetterTest, letter: str, outline: Box) -> Visibility:
    visibility = test if isinstance(test, Visibility) else test(letter, outline)
    is_struck = any(line.start <= outline.centre[0] <= line.end for line in lines)
    return Visibility.STRUCK if is_struck and visibility.may_show else visibility


def _may_be_obscured(text: TextObject, shapes: BoxIndex[Shape]) -> bool:
    return any(shape.order > text.order or not shape.pale for shape in shapes.meeting(text.box))


def _with_those_on_top(
    doubtful: list[TextObject], drawing: Drawing, known: Container[TextObject]
) -> list[TextObject]:
    """Plain text that stands in the place of text in doubt may be its copy, or its correction."""
    places = BoxIndex((_core(text), text) for text in doubtful if not text.askew)
    chosen = set(doubtful)
    return [
        text
        for text in (drawing.texts.values() if doubtful else ())
        if text in chosen
        or (text not in known and any(o.size < 1.5 * text.size for o in places.meeting(text.box)))
    ]


def _core(text: TextObject) -> Box:
    """Without the edges, where neighbours touch."""
    return text.box.grown(-min(0.2 * text.size, text.box.width / 3, text.box.height / 3))


def _layers(texts: Sequence[TextObject]) -> list[list[TextObject]]:
    """Sets in which no text stands on another, so that each letter's ink can be told apart."""
    layers: list[list[TextObject]] = []
    placed: BoxIndex[int] = BoxIndex()
    for text in sorted(texts, key=lambda text: (text.askew, text.size > 30)):
        core = _core(text)
        taken = set(placed.meeting(core))
        number = next((n for n in range(_MOST_LAYERS) if n not in taken), _MOST_LAYERS)
        if number == len(layers):
            layers.append([])
        layers[number].append(text)
        if number < _MOST_LAYERS:
            placed.add(core, number)
    return layers


def _by_rendering(
    page: pdfium.PdfPage, drawing: Drawing, layers: Sequence[list[TextObject]]
) -> dict[TextObject, LetterTest]:
    """Render without the text in doubt, then once more for each layer that is put back."""
    tests: dict[TextObject, LetterTest] = {
        text: Visibility.UNCERTAIN for layer in layers for text in layer
    }
    if not tests or sum(shape.pixels for shape in drawing.shapes) > _MOST_PICTURE_PIXELS:
        return tests
    view = _View(around(text.box for text in tests).grown(2), drawing.paper)
    _switch(tests, on=False)
    without = view.render(page)
    for layer in layers[:_MOST_LAYERS]:
        _switch(layer, on=True)
        with_layer = view.render(page)
        tests |= dict.fromkeys(layer, partial(view.shows, without, with_layer))
        without = with_layer
    return tests


class _View:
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


def _with_covers(
    found: list[tuple[TextObject, Word]], drawing: Drawing, shapes: BoxIndex[Shape]
) -> Iterator[tuple[TextObject, Word]]:
    """Text under a scan is its OCR. A blot or a picture over a word leaves a mark in its place."""
    if not any(word.visibility is Visibility.HIDDEN for _, word in found):
        yield from found
        return
    shown = BoxIndex((word.box, word) for _, word in found if word.visibility.may_show)
    blot = None
    for text, word in found:
        yield text, word
        blot = None if word.visibility.may_show else blot
        if word.visibility is not Visibility.HIDDEN or any(shown.meeting(word.box.grown(-1))):
            continue
        covers = [
            shape
            for shape in shapes.meeting(word.box)
            if not shape.pale and (shape.order > text.order or shape.box.height < 2 * text.size)
        ]
        if any(s.pixels and s.box.height > drawing.paper.height / 2 for s in covers):
            word.visibility = Visibility.UNCERTAIN
        elif covers and blot and blot.baseline == word.baseline:
            blot.right = max(blot.right, word.right)
        elif covers:
            blot = replace(word, text=mark("picture", "cover"), visibility=Visibility.VISIBLE)
            yield text, blot
