"""The URLs in a list, as people keep one: in a text file, or in a column of a spreadsheet."""

import csv
import re

from evidence_store.errors import InputError
from evidence_store.formats.text_files import table_in, text_of, unfenced
from evidence_store.models.urls import web_url, with_scheme

_HEADINGS = {"url": ("url", "urls", "link", "links", "website", "web address")}
_COMMENT = re.compile(r"(?:^|\s)(?:#|//\s).*")
_COMMENTED_OUT = ("# ", "#http")
_MARKDOWN_LINK = re.compile(r"\]\((https?://[^\s()]*(?:\([^\s()]*\)[^\s()]*)*)\)")
# A browser takes 9.99 and 1.3.2026 for IP addresses. In a list they are a price and a date.
_FIGURE = re.compile(r"\d+(?:\.\d+){1,2}")
LONGEST_LINE = 100_000


def urls_in(data: bytes) -> list[str]:
    """Comments, blank lines and a header are left out. Any other line is kept, to be reported."""
    text = unfenced(text_of(data))
    urls = _in_column(text) or _in_lines(text)
    if not urls:
        raise InputError("The list has no URL. Put one on each line.")
    return urls


def _in_column(text: str) -> list[str]:
    """Where headings say which column it is, a name such as Booking.com in another is no URL."""
    table = table_in(text, _HEADINGS, {"url"}, lambda cell: "://" in cell)
    if not table or table.width == 1:
        return []
    cells = (r.cells.get("url") for r in table.rows() if not r.first.startswith(_COMMENTED_OUT))
    return [_url_in(cell, "\t") or cell for cell in cells if cell]


def _in_lines(text: str) -> list[str]:
    lines = [_COMMENT.sub("", line).strip() for line in text.split("\n")]
    lines = [line for line in lines if any(map(str.isalnum, line))]
    first = next(
        (n for n, line in enumerate(lines) if "://" in line or _url_in(line, ",;\t")), None
    )
    if first is None:
        return []
    # A URL can hold a comma or a semicolon, so one separates only where the header has it too.
    header = "".join(lines[:first])
    separators = "".join(mark for mark in ",;" if mark in header or not _is_bare(lines[first]))
    return [_url_in(line, separators + "\t") or line for line in lines[first:]]


def _is_bare(line: str) -> bool:
    return len(line.split()) == 1 and _is_url(line)


def _is_url(word: str) -> bool:
    return not _FIGURE.fullmatch(word) and web_url(with_scheme(word)) is not None


def _url_in(line: str, separators: str) -> str | None:
    if len(line) > LONGEST_LINE:
        raise InputError(f"The list has a line of over {LONGEST_LINE:,} characters. Split it.")
    if link := _MARKDOWN_LINK.search(line):
        return link[1]
    separator = next((mark for mark in reversed(separators) if mark in line), "\t")
    cells = next(csv.reader([line], delimiter=separator), [])
    words = [word.strip("<>") for cell in cells for word in cell.split()]
    words.sort(key=lambda word: "://" not in word)
    return next(filter(_is_url, words), None)
