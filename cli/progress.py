"""Showing on stderr that a long run is getting on."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from .terminal import one_line

_ERASE_LINE = "\r\x1b[K"
# A terminal's one line is redrawn often. A log gets a new line now and then.
_TERMINAL_SECONDS = 0.1
_LOG_SECONDS = 3


@contextmanager
def progress(verb: str) -> Iterator[Callable[[int, str], None]]:
    live = sys.stderr.isatty()
    pause = _TERMINAL_SECONDS if live else _LOG_SECONDS
    shown_at = time.monotonic()

    def show(done: int, last: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at < pause:
            return
        shown_at, line = time.monotonic(), one_line(f"{verb} {done:,}: {last}")
        if live:
            line = _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1]
        click.echo(line, err=True, nl=not live)

    try:
        yield show
    finally:
        if live:
            click.echo(_ERASE_LINE, err=True, nl=False)
