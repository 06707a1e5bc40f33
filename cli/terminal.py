"""Writing to a terminal. All output passes through here, so that captured text stays text."""

import io
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TextIO
from unicodedata import east_asian_width

import click

# Controls could move the cursor or recolour the screen, and direction marks could reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LABEL_WIDTH = 11
_WIDEST = 100


@dataclass(frozen=True)
class Styled:
    text: str
    colour: str | None = None
    bold: bool = False
    dim: bool = False


@dataclass(frozen=True)
class Verbatim:
    """Several lines, printed as they are."""

    text: str


Line = str | Styled | Verbatim | Sequence[str | Styled]


def bold(text: str, colour: str | None = None) -> Styled:
    return Styled(text, colour, bold=True)


def dim(text: str) -> Styled:
    return Styled(text, dim=True)


def field(label: str, text: str | None, colour: str | None = None) -> Iterator[Line]:
    """A labelled value, wrapped under itself. A command in it stays on one line, to be copied."""
    words, found, command = (text or "").partition("evidence-store ")
    for line in [*wrapped(words, _LABEL_WIDTH), *([found + command] if found else [])]:
        yield dim(label.ljust(_LABEL_WIDTH)), Styled(line, colour)
        label = ""


def wrapped(text: str, indent: int = 0) -> list[str]:
    """Only a terminal gets lines broken: a pipe's reader may be looking for a whole sentence."""
    if not is_terminal():
        return [text.strip()] if text.strip() else []
    width = max(30, min(shutil.get_terminal_size().columns, _WIDEST) - indent)
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def indented(text: str, colour: str | None = None, *, faint: bool = False) -> Iterator[Line]:
    return (("  ", Styled(line, colour, dim=faint)) for line in wrapped(text, 2))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[Line]:
    """Columns, each as wide as its widest cell. A cell may be `Styled`; None is empty."""
    cells = [[dim(name) for name in header]]
    cells += [[c if isinstance(c, Styled) else Styled(_cell(c)) for c in row] for row in rows]
    widths = [max(_width(row[at].text) for row in cells) for at in range(len(header))]
    for row in cells:
        gaps = [" " * (width - _width(c.text) + 2) for c, width in zip(row, widths, strict=True)]
        yield [part for pair in zip(row, gaps, strict=True) for part in pair][:-1]


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def print_lines(lines: Iterable[Line], *, err: bool = False) -> None:
    for line in lines:
        if isinstance(line, Verbatim):
            _write(safe(line.text), err)
        else:
            parts = [line] if isinstance(line, str | Styled) else line
            _write("".join(map(_painted, parts)).rstrip(" "), err)


def print_json(result: object) -> None:
    from pydantic_core import to_jsonable_python

    plain = to_jsonable_python(result, bytes_mode="base64", inf_nan_mode="null", fallback=str)
    text = json.dumps(plain, ensure_ascii=False, indent=2 if is_terminal() else None)
    # Bytes, because JSON is UTF-8 whatever the locale is.
    click.echo(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode())


@contextmanager
def text_output() -> Iterator[TextIO]:
    """Standard output for data: exact UTF-8 into a pipe, but made safe for a terminal."""
    if is_terminal():
        yield (collected := io.StringIO())
        print_lines([Verbatim(collected.getvalue().replace("\r\n", "\n").rstrip("\n"))])
        return
    stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    try:
        yield stdout
    finally:
        stdout.detach()


def is_terminal() -> bool:
    return sys.stdout.isatty()


def complain(message: str) -> None:
    print_lines([Verbatim(message)], err=True)


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """A line break in captured text could pass for a line of ours."""
    return safe(text.replace("\n", " ").replace("\t", " "))


def _painted(part: str | Styled) -> str:
    if isinstance(part, str):
        return one_line(part)
    styles: dict[str, Any] = {"fg": part.colour, "bold": part.bold, "dim": part.dim}
    styles = {name: value for name, value in styles.items() if value}
    return click.style(one_line(part.text), **styles) if styles else one_line(part.text)


def _write(text: str, err: bool) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)


def _cell(value: object) -> str:
    return "" if value is None else str(value)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in one_line(text))
