"""The pages of a PDF, as words and lines. All use of pdfium starts here, behind one lock."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.models.texts import Visibility
from evidence_store.reading.limits import MAX_CHARACTERS, MAX_PDF_PAGES, Unreadable, enforce
from evidence_store.reading.pdf.annotations import take_annotations
from evidence_store.reading.pdf.bidi import RIGHT_TO_LEFT
from evidence_store.reading.pdf.geometry import Box, Rule
from evidence_store.reading.pdf.objects import Drawing
from evidence_store.reading.pdf.ornaments import with_icons, with_initials
from evidence_store.reading.pdf.sight import seen_words
from evidence_store.reading.pdf.walking import objects_of
from evidence_store.reading.pdf.words import Word
from evidence_store.reading.typography import tidy

# pdfium is not thread-safe, even across documents.
_LOCK = threading.Lock()


@dataclass
class PdfPage:
    number: int
    words: list[Word]
    across: list[Rule]
    down: list[Rule]
    shades: list[Box]
    has_image: bool


@contextmanager
def opened(body: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with _LOCK, closing(pdfium.PdfDocument(body)) as document:
            enforce(MAX_PDF_PAGES, len(document), "PDF pages")
            if document.get_formtype() != raw.FORMTYPE_NONE:
                document.init_forms()
            yield document
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("the PDF needs a password" if locked else "the PDF is damaged") from error


def metadata_of(document: pdfium.PdfDocument) -> dict[str, str]:
    try:
        return {key: tidy(value) for key, value in document.get_metadata_dict(True).items()}
    except UnicodeDecodeError:
        return {}


def pages_of(document: pdfium.PdfDocument) -> Iterator[PdfPage]:
    size = 0
    for index in range(len(document)):
        page = _page(document, index)
        text = "".join([word.text for word in page.words])
        enforce(MAX_CHARACTERS, size := size + len(text), "characters of text")
        letters = len(RIGHT_TO_LEFT.findall(text))
        if letters and 2 * letters > sum(map(str.isalpha, text)):
            _mirror(page)
        yield page


def _page(document: pdfium.PdfDocument, index: int) -> PdfPage:
    page = document[index]
    try:
        annotations, own = take_annotations(page), None
        if annotations.to_paint:  # They become part of the page, once it is loaded again.
            own = len(objects_of(page))
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            page = document[index]
        drawing = Drawing(page)
        strikes = drawing.across + drawing.slants + annotations.strikes(drawing.upright)
        found = seen_words(page, drawing, strikes)
    finally:
        page.close()
    words: list[Word] = []
    painted: list[Word] = []
    for order, (text, word) in enumerate(found):
        word.order = order
        is_painted = own is not None and text.order >= own
        is_painted &= word.visibility is not Visibility.HIDDEN and not word.askew
        (painted if is_painted else words).append(word)
    words = annotations.filled_in(words, painted, drawing.upright)
    words = with_icons(with_initials(words), drawing.specks)
    has_image = any(shape.pixels for shape in drawing.shapes)
    return PdfPage(index + 1, words, drawing.across, drawing.down, drawing.shades, has_image)


def _mirror(page: PdfPage) -> None:
    for word in page.words:
        word.left, word.right, word.mirrored = -word.right, -word.left, True
    page.across = [Rule(rule.at, -rule.end, -rule.start) for rule in page.across]
    page.down = [rule._replace(at=-rule.at) for rule in page.down]
    page.shades = [box._replace(left=-box.right, right=-box.left) for box in page.shades]
