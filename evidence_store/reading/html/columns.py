"""The columns that a reader sees. Filings also have spacers, and cells for a lone $ or bracket."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

_OPENS = re.compile(r"\(?(?:[A-Z]{0,3}\$|[€£¥₹])\(?|\(")
_CLOSES = re.compile(r"\)?%\)?|\)")
_WORD = re.compile(r"[^\W\d]{3}")
_FIGURE = re.compile(r".*\d.*|[-–—]+")


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A grid holds the same cell in every slot that it spans."""

    text: str = ""
    is_header: bool = False
    bold: bool = False
    is_link: bool = False
    reference_marks: tuple[str, ...] = ()


def close_up(grid: list[list[Cell]]) -> None:
    """Join signs to their figures, and keep the fewest columns that leave every cell one."""
    named = {
        span.start
        for row in grid
        for cell, span in _spans(row)
        if len(span) == 1 and _WORD.search(cell.text) and not _OPENS.fullmatch(cell.text)
    }
    for row in grid:
        _join_signs(row, named | {0})
    spans = {span for row in grid for cell, span in _spans(row) if cell.text}
    kept: set[int] = set()
    for span in sorted(spans, key=lambda span: (len(span), span.start)):
        if kept.isdisjoint(span):
            kept.add(span[-1] if span.start else 0)
    for row in grid:
        row[:] = [cell for column, cell in enumerate(row) if column in kept]


def _spans(row: list[Cell]) -> list[tuple[Cell, range]]:
    spans, start = [], 0
    for cell, slots in groupby(row):
        spans.append((cell, range(start, start := start + len(list(slots)))))
    return spans


def _join_signs(row: list[Cell], named: set[int]) -> None:
    """A sign in a column that is `named`, or holds words, is a value of its own."""
    filled = [(cell, span) for cell, span in _spans(row) if cell.text]
    for index, (cell, span) in enumerate(filled):
        if not span.start or not _FIGURE.fullmatch(text := cell.text):
            continue
        for sign, place in filled[max(0, index - 1) : index]:
            if place.start not in named and _OPENS.fullmatch(sign.text):
                text, row[place.start : place.stop] = sign.text + text, [Cell()] * len(place)
        for sign, place in filled[index + 1 : index + 2]:
            if sign.text == ")" or (place.start not in named and _CLOSES.fullmatch(sign.text)):
                text, row[place.start : place.stop] = text + sign.text, [Cell()] * len(place)
        if text != cell.text:
            row[span.start : span.stop] = [replace(cell, text=text)] * len(span)
