"""Files that people write by hand or export from a spreadsheet: their text, and their tables."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import webencodings

from evidence_store.errors import InputError
from evidence_store.models.base import storable

MAX_BYTES = 64 << 20
MOST_TITLE_ROWS = 20

_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook, a Word file or a zip",
    b"\xd0\xcf\x11\xe0": "a workbook or a Word file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "gzipped",
}
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]
    """By column, without the empty ones."""
    first: str
    """The first cell that is not empty, in whatever column."""


@dataclass(frozen=True, slots=True)
class CsvTable:
    text: str
    delimiter: str
    heading_line: int
    width: int
    columns: Mapping[str, int]

    def rows(self) -> Iterator[Row]:
        """Those under the headings that are not empty."""
        for line, cells in _records(self.text, self.delimiter, after=self.heading_line):
            if any(cells[self.width :]):
                raise InputError(
                    f"Line {line} has more cells than headings. "
                    f"Quote values with {self.delimiter!r}."
                )
            if any(cells):
                named = {name: cells[at] for name, at in self.columns.items() if at < len(cells)}
                filled = {name: cell for name, cell in named.items() if cell}
                yield Row(line, filled, next(filter(None, cells)))


def content(path: Path, advice: str = "Check the path.") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{str(path)[:200]}: {error.strerror}. {advice}") from None
    _check_size(data)
    return data


def text_of(data: bytes) -> str:
    """Without a byte order mark, and with every line ending in a line feed."""
    _check_size(data)
    for signature, name in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"The file is {name}. Save it as plain text or CSV.")
    text: str
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError:  # what Excel calls plain CSV
        text, _ = webencodings.decode(data, "windows-1252")
    return with_line_feeds(storable(text))


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """What is copied from a chat comes inside a code fence. Line numbers stay as they were."""
    fenced = _FENCED.fullmatch(text.rstrip())
    if not fenced or "\n```" in fenced[1]:
        return text
    return "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]


def table_in(
    text: str,
    headings: Mapping[str, Sequence[str]],
    required: set[str],
    is_value: Callable[[str], object] = lambda cell: False,
) -> CsvTable | None:
    """The table under the row, and with the delimiter, that names the most columns.

    `headings` has the names that each column goes by, the most exact first. A row with a cell that
    `is_value` holds no headings.
    """
    found = []
    for delimiter in ",;\t":
        with suppress(InputError):  # It may be no table at all.
            for line, cells in islice(_records(text, delimiter), MOST_TITLE_ROWS + 1):
                columns = _columns(cells, headings)
                if required <= columns.keys() and not any(map(is_value, cells)):
                    found.append(CsvTable(text, delimiter, line, len(cells), columns))
    return max(found, key=lambda table: (len(table.columns), table.width), default=None)


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")


def _records(text: str, delimiter: str, after: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each with its last line. Under the headings, an open quote must not swallow the rest."""
    lines = islice(io.StringIO(text), after, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=after > 0)
    line = after
    try:
        for cells in reader:
            line = after + reader.line_num
            yield line, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(
            f"Line {line + 1} is not valid CSV: {error}. Look for a quote that is not closed."
        ) from None


def _columns(cells: list[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    written = [" ".join(re.findall(r"[a-z]+|[€£¥]", cell.lower())) for cell in cells]
    return {
        column: places[0]
        for column, names in headings.items()
        if (places := [written.index(name) for name in names if name in written])
    }
