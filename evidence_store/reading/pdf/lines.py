"""The lines of a PDF with their place and type. All use of pdfium is here, behind one lock."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.models.texts import CELL_SEPARATOR
from evidence_store.reading.limits import MAX_CHARACTERS, MAX_PDF_PAGES, Unreadable, enforce
from evidence_store.reading.typography import marker, superscript, tidy

HYPHEN = "\u2027"
"""Stands for a hyphen at the end of a line, which may or may not belong to the word."""

# pdfium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_SPACES = re.compile(r"\s+")
# In type sizes. Letters take about half of one, and no justified line stretches a space so far.
_SPARSE = 0.65
_COLUMN_GAP = 2.5
_LONGEST_ROW = 1000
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

    @property
    def cells(self) -> int:
        return self.text.count(CELL_SEPARATOR) + 1


class PdfPage(NamedTuple):
    lines: list[Drawn]
    has_image: bool


def drawn_pages(body: bytes) -> tuple[list[PdfPage], dict[str, str]]:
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


def _page(document: pdfium.PdfDocument, index: int) -> PdfPage:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        images = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
        return PdfPage(
            _side_by_side(_Glyphs(text_page).lines(index + 1)), next(images, None) is not None
        )


def _side_by_side(pieces: Iterator[Drawn]) -> list[Drawn]:
    """pdfium can give the cells of one row as lines of their own."""
    lines: list[Drawn] = []
    for piece in pieces:
        left = lines[-1] if lines else None
        is_level = left and abs(left.baseline - piece.baseline) < 1
        if (
            left
            and is_level
            and piece.left > left.right + left.size
            and len(left.text) < _LONGEST_ROW
        ):
            lines[-1] = replace(left, text=_row([left.text, piece.text]), right=piece.right)
        else:
            lines.append(piece)
    return lines


def _row(cells: list[str]) -> str:
    """A clause's number is set apart from its text too, but is no cell."""
    if len(cells) > 1 and marker(" ".join(cells[:2])) == cells[0]:
        cells = [" ".join(cells[:2]), *cells[2:]]
    return CELL_SEPARATOR.join(cells)


class _Glyphs:
    """The characters of a page, by their offset in its text."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._page = text_page
        # One character for each UTF-16 unit, which is what pdfium's offsets count.
        self._text = re.sub("[\U00010000-\U0010ffff]", _units, text_page.get_text_range())

    def lines(self, page: int) -> Iterator[Drawn]:
        for match in _LINE.finditer(self._text):
            first, last = match.start(), match.end() - 1
            probes = (first, (first + last) // 2, last)
            inked = [probe - self._text[probe].isspace() for probe in probes]
            left, baseline = self._origin(first)
            size = sorted(map(self._size, inked))[1]
            right = self._origin(last)[0] + size / 2
            is_sparse = right - left > _SPARSE * size * len(match[0])
            cuts = self._column_starts(first, last, size) if is_sparse else []
            cells = [self._written(*span) for span in pairwise([first, *cuts, last + 1])]
            if text := _row([cell for cell in cells if cell]):
                if HYPHEN in text:  # pdfium has joined two lines, and the first was full
                    right = max(right, self._origin(first + _last_hyphen(match[0]))[0])
                yield Drawn(text, page, left, right, baseline, size, all(map(self._bold, inked)))

    def _column_starts(self, first: int, last: int, size: float) -> list[int]:
        return [
            gap.end()
            for gap in _SPACES.finditer(self._text, first, last + 1)
            if self._origin(gap.end())[0] - self._origin(gap.start() - 1)[0] > _COLUMN_GAP * size
        ]

    def _written(self, start: int, end: int) -> str:
        units = _FIGURES.sub(partial(self._with_exponent, line_start=start), self._text[start:end])
        whole = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return tidy(whole.translate(_PLAIN_FORMS))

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
