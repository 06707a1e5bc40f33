"""Columns of running text, told apart from the columns of a table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from evidence_store.reading.pdf.geometry import covered
from evidence_store.reading.pdf.tables import is_figure
from evidence_store.reading.pdf.words import Phrase, Row
from evidence_store.reading.typography import ends_sentence, marker

# In type sizes.
_NARROWEST_GUTTER = 0.6
_NARROWEST_COLUMN = 9
_LONGEST_STEP = 5
_MOST_COLUMNS = 8


def regions(rows: Sequence[Row], depth: int = 0) -> Iterator[list[Row]]:
    """Parts of a page in which no column of running text stands beside anything else."""
    index = free = 0
    while index < len(rows) - 1 and depth < _MOST_COLUMNS:
        end, gaps = _stretch(rows, index)
        for gap in gaps if end - index > 1 else ():
            start = index
            while start > free and not any(p.left < gap < p.right for p in rows[start - 1]):
                start -= 1
            left, right = _sides(rows[start:end], gap)
            if _is_gutter(left, right):
                yield list(rows[free:start])
                yield from regions(left, depth + 1)
                yield from regions(right, depth + 1)
                free = end
                break
        index = max(end, index + 1) if gaps and end - index > 2 else max(free, index + 1)
    yield list(rows[free:])


def _stretch(rows: Sequence[Row], start: int) -> tuple[int, list[float]]:
    """How far down a white strip runs from a row, and the middle of each that gets there."""
    slack = _NARROWEST_GUTTER * min(phrase.size for phrase in rows[start])
    taken = covered(((p.left, p.right) for row in rows[start : start + 2] for p in row), slack)
    end = start + 2
    while len(taken) > 1 and end < len(rows):
        more = covered([*taken, *((p.left, p.right) for p in rows[end])], slack)
        step = rows[end][0].baseline - rows[end - 1][0].baseline
        if len(more) < 2 or step > _LONGEST_STEP * rows[end][0].size:
            break
        taken, end = more, end + 1
    return end, [(a[1] + b[0]) / 2 for a, b in pairwise(taken)]


def _sides(rows: Sequence[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = [[phrase for phrase in row if phrase.left < x] for row in rows]
    right = [[phrase for phrase in row if phrase.left >= x] for row in rows]
    return list(filter(None, left)), list(filter(None, right))


def _is_gutter(left: list[Row], right: list[Row]) -> bool:
    """Drawing crosses a gutter once, and the gap in a table once in every row."""
    sides = sorted(
        (p.order, side) for side, rows in enumerate((left, right)) for r in rows for p in r
    )
    crossings = sum(a[1] < b[1] for a, b in pairwise(sides))
    fewer = min(len(left), len(right))
    prose = _is_prose([row[-1] for row in left]), _is_prose([row[0] for row in right])
    if left and right and (_are_notes(left, right, prose[1]) or _are_notes(right, left, prose[0])):
        return True
    if crossings <= 1 + fewer / 12 and fewer > 1:
        return any(prose) or not _is_table(left, right)
    if crossings < 0.8 * fewer:
        return all(prose) and crossings <= 3
    if all(prose):  # Drawn line by line across the page.
        _put_in_order([phrase for row in (*left, *right) for phrase in row])
    return all(prose)


def _are_notes(side: list[Row], text: list[Row], is_prose: bool) -> bool:
    """Words in the margin of running text, in a size of their own."""
    size = text[len(text) // 2][0].size
    return is_prose and all(len(row) == 1 and abs(row[0].size - size) > 0.08 * size for row in side)


def _is_prose(lines: Sequence[Phrase]) -> bool:
    """Wide lines, most of them full, whose sentences run on from one to the next."""
    left = sorted(line.left for line in lines)[len(lines) // 4]
    right = sorted(line.right for line in lines)[-1 - len(lines) // 8]
    if len(lines) < 2 or right - left < _NARROWEST_COLUMN * lines[len(lines) // 2].size:
        return False
    running = sum(
        a.right + b.first_width > right - 0.15 * (right - left)
        and b.baseline - a.baseline < 2.5 * a.size
        and (a.text.count(" ") > 2 or a.text >= "\u2e80")
        and (b.text[:1].islower() or b.text >= "\u0590" or ends_sentence(a.text))
        for a, b in pairwise(lines)
    )
    has_sentences = len(lines) < 4 or any(stop in line.text for line in lines for stop in ".。।")
    return running >= 0.4 * (len(lines) - 1) and has_sentences


def _is_table(left: list[Row], right: list[Row]) -> bool:
    """Of one that is drawn column by column. Two lists or tables side by side are not one."""
    for side in (left, right):
        drawn = sorted((phrase for row in side for phrase in row), key=lambda phrase: phrase.order)
        if any(b.right < a.left for a, b in pairwise(drawn)):
            return False
    levels = [{round(row[0].baseline) for row in side} for side in (left, right)]
    if len(levels[0] & levels[1]) < 0.6 * min(map(len, levels)):
        return False
    cells = [phrase.text for row in right for phrase in row]
    if 2 * sum(bool(marker(text)) and not is_figure(text) for text in cells) > len(cells):
        return False
    is_wide = any(sum(len(row) > 1 for row in side) > 1 for side in (left, right))
    return is_wide or 2 * sum(map(is_figure, cells)) >= len(cells)


def _put_in_order(phrases: list[Phrase]) -> None:
    for phrase, order in zip(phrases, sorted(phrase.order for phrase in phrases), strict=True):
        phrase.order = order
