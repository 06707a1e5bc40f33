"""What stands around a page's text or over it: headers, line numbers, stamps and watermarks."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median

from evidence_store.reading.paging import running_lines
from evidence_store.reading.pdf.geometry import BoxIndex
from evidence_store.reading.pdf.words import WIDE_GAP, Phrase, Row, Word


def without_overprint(words: list[Word]) -> tuple[list[Word], list[Phrase]]:
    """Takes out what runs in another direction, and large words across the text."""
    if not words:
        return words, []
    usual = median([word.size for word in words for _ in range(1 + len(word.text) // 6)])
    large = [word for word in words if word.size > 2.2 * usual and len(word.text) > 1]
    small = BoxIndex((w.box, w) for w in (words if large else ()) if w.size < 1.5 * usual)
    sizes = {word.size for word in large if any(small.meeting(word.box.grown(-0.1 * word.size)))}
    kept: list[Word] = []
    over = []
    for size, run in groupby(words, lambda w: w.size if w.askew or w.size in sizes else None):
        if size is None:
            kept += run
        else:
            over.append(Phrase.of_askew(list(run)))
    return kept, over


def running_rows(pages: Sequence[list[Row]], earlier: Sequence[list[Row]]) -> list[set[int]]:
    """For each page, its headers and footers. Earlier pages help to tell what recurs."""
    sheets = [[_spelled(row) for row in rows] for rows in (*earlier, *pages)]
    found: list[set[int]] = [set() for _ in sheets]
    for page, index in running_lines(sheets):
        found[page].add(index)
    if len(sheets) == 1 and _ends_with_page_number(pages[0]):
        found[0].add(len(pages[0]) - 1)
    return [
        {index for index in indexes if not _is_in_table(rows, index, indexes)}
        for rows, indexes in zip(pages, found[len(earlier) :], strict=True)
    ]


def _ends_with_page_number(rows: list[Row]) -> bool:
    if len(rows) < 2 or rows[-1][0].baseline - rows[-2][0].baseline < 4 * rows[-1][0].size:
        return False
    texts = [phrase.text for phrase in rows[-1]]
    return "1/1" in texts or (len(texts) == 1 and texts[0].isdecimal() and len(texts[0]) < 4)


def _spelled(row: Row) -> str:
    parts = [row[0].text]
    for before, phrase in pairwise(row):
        parts += ["\t" if phrase.left - before.right > WIDE_GAP * phrase.size else " ", phrase.text]
    return "".join(parts)


def _is_in_table(rows: list[Row], index: int, running: set[int]) -> bool:
    """A table's header recurs too, and so may its rows."""
    row = rows[index]
    inward = rows[index + 1 : index + 4] if index < len(rows) / 2 else rows[:index][:-4:-1]
    return len(row) > 1 and any(
        len(other) > 1
        and abs(other[0].baseline - row[0].baseline) < 2.6 * distance * row[0].size
        and sum(len(phrase.text) for phrase in other) < 30 * len(other)
        and all(any(_lines_up(a, b) for a in row) for b in other[:2])
        and index + (distance if index < len(rows) / 2 else -distance) not in running
        for distance, other in enumerate(inward, 1)
    )


def _lines_up(a: Phrase, b: Phrase) -> bool:
    return (
        min(map(abs, (a.left - b.left, a.right - b.right, a.left + a.right - b.left - b.right)))
        < 1.5
    )


def without_line_numbers(rows: list[Row]) -> tuple[list[Row], list[Phrase]]:
    """Takes out numbers that count evenly down either margin, beside text that runs on."""
    found: list[Phrase] = []
    for side in (0, -1):
        numbers = [
            row[side] for row in rows if row[side].text.isdecimal() and len(row[side].text) < 6
        ]
        if len(numbers) < 3:
            continue
        counted = set(numbers)
        text = [phrase for row in rows for phrase in row if phrase not in counted]
        if not text:
            continue
        left, right = min(p.left for p in text), max(p.right for p in text)
        numbers = [n for n in numbers if (n.right < left if side == 0 else n.left > right)]
        if _counts(numbers) and _runs_on(text, numbers):
            found += numbers
            counted = set(numbers)
            rows = [kept for row in rows if (kept := [p for p in row if p not in counted])]
    return rows, found


def _counts(numbers: Iterable[Phrase]) -> bool:
    steps = [int(b.text) - int(a.text) for a, b in pairwise(numbers)]
    return len(steps) > 1 and len(set(steps)) == 1 and steps[0] in (1, 2, 5, 10)


def _runs_on(text: list[Phrase], numbers: list[Phrase]) -> bool:
    """Numbered clauses and rows each start afresh. Numbered lines start anywhere."""
    levels = {round(number.baseline) for number in numbers}
    beside = [phrase for phrase in text if round(phrase.baseline) in levels]
    if 2 * len(beside) < len(numbers):
        return True
    lines = [phrase for phrase in beside if phrase.text.count(" ") > 2]
    return 2 * len(lines) > len(beside) and 4 * sum(p.text[:1].islower() for p in lines) >= len(
        lines
    )
