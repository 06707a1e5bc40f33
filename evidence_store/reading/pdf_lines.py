"""The lines of a PDF with their place and type. All use of pdfium is here, behind one lock."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.reading.limits import MAX_CHARACTERS, MAX_PDF_PAGES, Unreadable, enforce
from evidence_store.reading.typography import superscript, tidy

HYPHEN = "\u2027"
"""Stands for a hyphen at the end of a line, which may or may not belong to the word."""

# pdfium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_FIGURES = re.compile(r"\d[-−\d]*\d")
_PLAIN_FORMS = str.maketrans(
    {"\x02": HYPHEN, "\ufffe": HYPHEN, "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | {"\uf0b7": "•", "\uf0a7": "▪"}  # the bullets of the Symbol and Wingdings fonts
)


@dataclass(frozen=True, slots=True, eq=False)
class Drawn:
    """A line of text. Lengths are in points, from the page's bottom left corner."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


class Page(NamedTuple):
    lines: list[Drawn]
    has_image: bool


def drawn_pages(body: bytes) -> tuple[list[Page], dict[str, str]]:
    """The pages and the information dictionary."""
    try:
        with _LOCK, closing(pdfium.PdfDocument(body)) as document:
            enforce(MAX_PDF_PAGES, len(document), "PDF pages")
            pages, size = [], 0
            for index in range(len(document)):
                pages.append(_page(document, index))
                size += sum(len(line.text) for line in pages[-1].lines)
                enforce(MAX_CHARACTERS, size, "characters of text")
            return pages, _metadata(document)
    except pdfium.PdfiumError as error:
        locked = error.err_code == raw.FPDF_ERR_PASSWORD
        raise Unreadable("the PDF needs a password" if locked else "the PDF is damaged") from error


def _metadata(document: pdfium.PdfDocument) -> dict[str, str]:
    try:
        return {key: tidy(value) for key, value in document.get_metadata_dict(True).items()}
    except UnicodeDecodeError:
        return {}


def _page(document: pdfium.PdfDocument, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        images = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
        return Page(list(_Glyphs(text_page).lines(index + 1)), next(images, None) is not None)


class _Glyphs:
    """The characters of a page, by their offset in its text."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._page = text_page
        # One character for each UTF-16 unit, which is what pdfium's offsets count.
        self._text = re.sub("[\U00010000-\U0010ffff]", _units, text_page.get_text_range())

    def lines(self, page: int) -> Iterator[Drawn]:
        for match in _LINE.finditer(self._text):
            first, last = match.start(), match.end() - 1
            units = _FIGURES.sub(lambda run, at=first: self._with_exponent(run, at), match[0])
            whole = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if text := tidy(whole.translate(_PLAIN_FORMS)):
                probes = (first, (first + last) // 2, last)
                inked = [probe - self._text[probe].isspace() for probe in probes]
                left, baseline = self._origin(first)
                size = sorted(map(self._size, inked))[1]
                right = self._origin(last)[0] + size / 2
                if HYPHEN in text:  # pdfium has joined two lines, and the first was full
                    right = max(right, self._origin(first + _last_hyphen(match[0]))[0])
                yield Drawn(text, page, left, right, baseline, size, all(map(self._bold, inked)))

    def _with_exponent(self, run: re.Match[str], line_start: int) -> str:
        """The figures, with those raised that are set smaller and higher than the first."""
        start, figures = line_start + run.start(), run[0]
        size, baseline = self._size(start), self._origin(start)[1]
        end = len(figures)
        while end > 1 and self._size(start + end - 1) < 0.85 * size:
            if self._origin(start + end - 1)[1] <= baseline:
                break
            end -= 1
        return figures[:end] + superscript(figures[end:], after=figures[:end])

    def _index(self, offset: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._page, offset))

    def _origin(self, offset: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._page, self._index(offset), x, y)
        return x.value, y.value

    def _size(self, offset: int) -> float:
        index, matrix = self._index(offset), raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.c, matrix.d)
        return max(1.0, round(float(size), 1))

    def _bold(self, offset: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._page, self._index(offset), name, len(name), None)
        return re.search(rb"(?i)bold|black|heavy|cmbx", name.value) is not None


def _units(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _last_hyphen(line: str) -> int:
    return max(line.rfind("\x02"), line.rfind("\ufffe"), 0)
