"""Wide gaps in a line that do not part the cells of a table."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from evidence_store.reading.pdf.tables import is_figure
from evidence_store.reading.pdf.words import BOXES, WIDE_GAP, Phrase, Row, merged
from evidence_store.reading.typography import ends_sentence, marker

# In a table, these are values too.
_SIGNS = "-–—*+✓✔●○■□" + BOXES


def without_false_gaps(rows: Sequence[Row]) -> list[Row]:
    cells = _wrapped_cells(rows) if any(len(row) > 2 for row in rows) else {}
    return [
        _tidied([merged(list(run)) for _, run in groupby(row, lambda p: cells.get(p, p))])
        if len(row) > 1
        else row
        for row in rows
    ]


def _wrapped_cells(rows: Sequence[Row]) -> dict[Phrase, Phrase]:
    """Where drawing goes back up to the next cell, it has just finished one. Each by its end."""
    drawn = sorted((phrase for row in rows for phrase in row), key=lambda phrase: phrase.order)
    cells = {}
    for index, (last, after) in enumerate(pairwise(drawn)):
        if after.left < last.right or after.baseline > last.baseline - 0.8 * last.size:
            continue
        for phrase in reversed(drawn[max(0, index - 60) : index + 1]):
            is_level = after.baseline - 1 < phrase.baseline < last.baseline + 1
            if not is_level or phrase.left < last.left - 1 or phrase.right > after.left:
                break
            if not is_figure(phrase.text):
                cells[phrase] = last
    return cells


def _tidied(row: Row) -> Row:
    gaps = [(b.left - a.right) / b.size for a, b in pairwise(row)]
    cells = [[row[0]]]
    for index, (before, phrase) in enumerate(pairwise(row)):
        if not (
            _is_amount(before.text, phrase.text)
            or (len(cells[-1]) == 1 and _is_marker(before.text, phrase.text, len(row)))
            or (len(row) == 2 and gaps[index] < 1.6 and _is_after_stop(before.text, phrase.text))
            or _is_stretched(row, gaps, index)
        ):
            cells.append([])
        cells[-1].append(phrase)
    return [merged(cell) for cell in cells]


def _is_amount(before: str, after: str) -> bool:
    """Accounts set the currency sign, and a closing bracket, apart from the figure."""
    return (before in ("$", "€", "£", "¥") and is_figure(after)) or after in ("%", ")", ")%")


def _is_marker(before: str, after: str, count: int) -> bool:
    """A bullet or a clause's number stands apart from its text."""
    if not before or before not in (marker(before), marker(f"{before} A"), *BOXES):
        return False
    if before[0].isalnum():
        return count == 2 and not is_figure(after)
    return count == 2 or before not in _SIGNS


def _is_after_stop(before: str, after: str) -> bool:
    return ends_sentence(before) and before.count(" ") > 3 and " " in after


def _is_stretched(row: Row, gaps: list[float], index: int) -> bool:
    """A justified line has the same wide gap between each two words."""
    near = row[max(0, index - 2) : index + 4]
    alike = [gap for gap in gaps[max(0, index - 2) : index + 3] if abs(gap - gaps[index]) < 0.025]
    is_words = sum(p.text[:1].islower() and " " not in p.text for p in near) > 1
    return len(alike) > 1 and is_words and gaps[index] < WIDE_GAP
