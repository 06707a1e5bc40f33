"""Which words a reader sees. A letter is seen if the rendered page is different without it.

That one test covers colour, transparency, clipping, layers and whatever is painted on top. Most
text is plainly dark on light and in the open, and a page with no other text is not rendered.
"""

import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.language.marks import mark
from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.characters import Characters, LetterTest
from evidence_store.reading.pdf.geometry import Box, BoxIndex, Rule, around
from evidence_store.reading.pdf.objects import Drawing, Shape, TextObject
from evidence_store.reading.pdf.rendering import View
from evidence_store.reading.pdf.words import Word

# In points.
_TINY, _SMALL = 2.0, 3.5
# Rendering unpacks each picture and paints each shape. Past these, text that is in doubt stays so.
_MOST_COATS = 300
_MOST_PICTURE_PIXELS = 100_000_000
_MOST_LAYERS = 4
_MOST_SHAPES = 2000


def seen_words(
    page: pdfium.PdfPage, drawing: Drawing, strikes: Sequence[Rule]
) -> list[tuple[TextObject, Word]]:
    """All the words of a page in the order of drawing, each with its visibility."""
    shapes = BoxIndex((shape.box, shape) for shape in _few(drawing.shapes))
    tests: dict[TextObject, LetterTest] = {}
    doubtful, needs_rendering = [], False
    for text in drawing.texts.values():
        if visibility := _evident(text, shapes):
            tests[text] = visibility
        elif not (text.plain and text.window) or (shapes and _may_be_obscured(text, shapes)):
            doubtful.append(text)
            needs_rendering = True
        elif not text.window.encloses(text.box):
            doubtful.append(text)
    layers = _layers(_with_those_on_top(doubtful, drawing, tests))
    apart = [layer for layer in (*layers[1:], list(tests)) if layer]
    if needs_rendering:
        tests |= _by_rendering(page, drawing, layers)
    else:
        tests |= {text: partial(_in_window, text.window) for text in doubtful if text.window}
    for text, lines in _crossed(drawing, strikes):
        tests[text] = partial(_unless_struck, lines, tests.get(text, Visibility.VISIBLE))
    # pdfium drops a letter that stands on its like, seen or not, so each layer is read alone.
    _switch((text for layer in apart for text in layer), on=False)
    found = _read(page, drawing, tests)
    for layer in apart:
        _switch(drawing.texts.values(), on=False)
        _switch(layer, on=True)
        found += _read(page, drawing, tests)
    if apart:
        found.sort(key=lambda pair: pair[0].order)
    return list(_with_covers(found, drawing, shapes)) if doubtful else found


def _evident(text: TextObject, shapes: BoxIndex[Shape]) -> Visibility | None:
    """What is wrong with a text, where no rendering could tell more."""
    if text.size < _TINY or (text.white and not any(shapes.meeting(text.box))):
        return Visibility.HIDDEN
    if not text.inked:
        is_ocr = any(shape.pixels for shape in shapes.meeting(text.box))
        return Visibility.UNCERTAIN if is_ocr else Visibility.HIDDEN
    return Visibility.UNCERTAIN if text.size < _SMALL else None


def _crossed(drawing: Drawing, strikes: Sequence[Rule]) -> Iterator[tuple[TextObject, set[Rule]]]:
    """Texts with lines through the body of their letters."""
    lines = BoxIndex((Box(s.start, s.at - 0.1, s.end, s.at + 0.1), s) for s in strikes)
    for text in drawing.texts.values() if lines else ():
        top, bottom = text.baseline - 0.48 * text.size, text.baseline - 0.16 * text.size
        through = set(lines.meeting(Box(text.box.left, top, text.box.right, bottom)))
        if through and not text.askew:
            yield text, through


def _few(shapes: list[Shape]) -> list[Shape]:
    """Too many to compare with each text are taken as one, on top of it all."""
    if len(shapes) <= _MOST_SHAPES:
        return shapes
    pixels = sum(shape.pixels for shape in shapes)
    return [Shape(sys.maxsize, around(shape.box for shape in shapes), pixels=pixels)]


def _read(
    page: pdfium.PdfPage, drawing: Drawing, tests: dict[TextObject, LetterTest]
) -> list[tuple[TextObject, Word]]:
    with closing(page.get_textpage()) as text_page:
        return list(Characters(text_page, drawing).words(tests))


def _switch(texts: Iterable[TextObject], *, on: bool) -> None:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text.handle, on)


def _in_window(window: Box, letter: str, outline: Box) -> Visibility:
    """Spreadsheets clip every cell, and a box needs no rendering."""
    core = outline.grown(-min(outline.width, outline.height) / 4)
    if window.encloses(core):
        return Visibility.VISIBLE
    return Visibility.UNCERTAIN if window.meets(core) else Visibility.HIDDEN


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
    if not tests or _is_too_heavy(drawing):
        return tests
    view = View(around(text.box for text in tests).grown(2), drawing.paper)
    _switch(tests, on=False)
    without = view.render(page)
    for layer in layers[:_MOST_LAYERS]:
        _switch(layer, on=True)
        with_layer = view.render(page)
        tests |= dict.fromkeys(layer, partial(view.shows, without, with_layer))
        without = with_layer
    return tests


def _is_too_heavy(drawing: Drawing) -> bool:
    paper = drawing.paper
    parts = (paper.within(shape.box) for shape in drawing.shapes if paper.meets(shape.box))
    coats = sum(part.width * part.height for part in parts) / (paper.width * paper.height)
    return coats > _MOST_COATS or sum(s.pixels for s in drawing.shapes) > _MOST_PICTURE_PIXELS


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
        is_gone = word.visibility is Visibility.HIDDEN
        if not is_gone or any(shown.meeting(word.box.grown(-1))):
            blot = None
        elif covers := [shape for shape in shapes.meeting(word.box) if _blots(shape, text)]:
            if any(s.pixels and s.box.height > drawing.paper.height / 2 for s in covers):
                word.visibility = Visibility.UNCERTAIN
            elif blot and blot.baseline == word.baseline:
                blot.right = max(blot.right, word.right)
            else:
                blot = replace(word, text=mark("picture", "cover"), visibility=Visibility.VISIBLE)
                yield text, blot
        yield text, word


def _blots(shape: Shape, text: TextObject) -> bool:
    """It is painted over the text, or is a bar behind it in the text's own colour."""
    return not shape.pale and (shape.order > text.order or shape.box.height < 2 * text.size)
