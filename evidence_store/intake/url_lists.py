"""The URLs in a list, as people keep one: in a text file, or in a column of a spreadsheet."""

import csv
import re

from evidence_store.errors import InputError
from evidence_store.models.urls import web_url, with_scheme
from evidence_store.providers.wire.encoding import BOM, Decoded

_COMMENT = re.compile(r"(?:^|\s)(?:#|//\s).*")


def urls_in(data: bytes) -> list[str]:
    """Comments, blank lines and a header are left out. Any other line is kept, to be reported."""
    lines = Decoded.of(data).text.lstrip(BOM).splitlines()
    lines = [kept for line in lines if (kept := _COMMENT.sub("", line).strip())]
    first = next((n for n, line in enumerate(lines) if _url_in(line, ",;\t")), None)
    if first is None:
        raise InputError("The list has no URL. Put one on each line.")
    # A URL can hold a comma or a semicolon, so one separates only where the header has it too.
    header = "".join(lines[:first])
    separators = "".join(mark for mark in ",;" if mark in header or not _is_bare(lines[first]))
    return [_url_in(line, separators + "\t") or line for line in lines[first:]]


def _is_bare(line: str) -> bool:
    return len(line.split()) == 1 and web_url(with_scheme(line)) is not None


def _url_in(line: str, separators: str) -> str | None:
    separator = next((mark for mark in reversed(separators) if mark in line), "\t")
    cells = next(csv.reader([line.replace("\0", "")[:100_000]], delimiter=separator), [])
    words = [word.strip("<>") for cell in cells for word in cell.split()]
    words.sort(key=lambda word: "://" not in word)
    return next((word for word in words if web_url(with_scheme(word))), None)
