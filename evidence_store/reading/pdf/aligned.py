"""Tables without lines between their columns: rows whose phrases stand under one another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from evidence_store.reading.pdf.pages import PdfPage
from evidence_store.reading.pdf.tables import Column, Table, is_figure
from evidence_store.reading.pdf.words import WIDE_GAP, Phrase, Row
from evidence_store.reading.pdf.wrapping import Placed, rows_from_lines
from evidence_store.reading.typography import ends_sentence, ends_with_colon

# The most room between two rows, in type sizes.
_LONGEST_STEP = 3.6
# With a longer cell than this, two columns are paragraphs with their titles beside them.
_LONGEST_CELL = 400
_MOST_COLUMNS = 60


def aligned_tables(rows: Sequence[Row], page: PdfPage) -> Iterator[Table | Row]:
    """The tables among these rows, and the other rows as they are."""
    index, free = 0, 0
    while index < len(rows):
        if not 1 < len(rows[index]) <= _MOST_COLUMNS:
            index += 1
            continue
        start, end = _extent(rows, index, free)
        is_in_text = end - start == 1 and _is_in_text(rows, start)
        if not is_in_text and (table := _table(rows[start:end], page)):
            yield from rows[free:start]
            yield table
            free = end
        index = end
    yield from rows[free:]


def _is_in_text(rows: Sequence[Row], index: int) -> bool:
    """Whether a line with a gap in it, such as a blank, carries a sentence on."""
    for above, below in pairwise(rows[max(0, index - 1) : index + 2]):
        is_open = above[-1].text.count(" ") > 1 and not ends_sentence(above[-1].text)
        if is_open and below[0].text[:1].islower() and _step(above, below) < 2.4:
            return True
    return False


def _extent(rows: Sequence[Row], seed: int, floor: int) -> tuple[int, int]:
    """The rows around one with several phrases that keep to its columns."""
    fullest, last, end = rows[seed], seed, seed + 1
    while end < len(rows) and _step(rows[end - 1], rows[end]) <= _LONGEST_STEP:
        row = rows[end]
        if len(row) > 1:
            if not _shares_gap(fullest, row) or len(row) > _MOST_COLUMNS:
                break
            fullest, last = max(row, fullest, key=len), end
        elif (
            sum(_overlap(row[0], other) for other in fullest) > 1
            or _is_text(row[0], rows[last])
            or (
                end - last > 1
                and _step(rows[end - 1], row) > 1.7
                and _step(*rows[end - 2 : end]) > 1.7
            )
        ):
            break
        end += 1
    # A lone phrase before the first full row, or after the last, must be part of a cell.
    start, stop = seed, last + 1
    while stop < end and _is_more_of(rows[stop][0], rows[seed:stop], rows[stop - 1]):
        stop += 1
    while start > floor and len(rows[start - 1]) == 1 and _is_above(rows, start, seed, fullest):
        start -= 1
    return start, stop


def _is_text(phrase: Phrase, above: Row) -> bool:
    """Whether a lone phrase after a row is a title or a sentence, not part of a cell."""
    if phrase.order < above[-1].order or phrase.left > above[0].right:
        return False
    spaces = phrase.text.count(" ")
    is_sentence = spaces > 6 or (spaces > 2 and ends_sentence(phrase.text))
    return is_sentence or phrase.size > 1.1 * above[0].size


def _is_more_of(phrase: Phrase, rows: Sequence[Row], above: Row) -> bool:
    if _step(above, [phrase]) > 1.7 or phrase.size != above[0].size:
        return False
    first = min(row[0].right for row in rows)
    is_drawn_within = phrase.order < max(other.order for row in rows[-8:] for other in row)
    return is_drawn_within or phrase.left > first or phrase.text[:1].islower()


def _is_above(rows: Sequence[Row], start: int, seed: int, fullest: Row) -> bool:
    """Whether a phrase is the top of the header, or of a cell higher than its neighbours."""
    phrase, step = rows[start - 1][0], _step(rows[start - 1], rows[start])
    under = [other for other in fullest if _overlap(phrase, other)]
    if step > 1.7 or not under:
        return False
    if len(under) > 1:  # A title over some of the columns.
        is_within = (
            under[0].left - phrase.size < phrase.left
            and phrase.right < under[-1].right + phrase.size
        )
        return is_within and start == seed and under[0] is not fullest[0]
    is_drawn_within = phrase.order > min(other.order for other in rows[seed])
    if step < 0.85 or is_drawn_within:
        return True
    if phrase.text.endswith((".", ":")) or phrase.bold or phrase.size != rows[seed][0].size:
        return False
    is_data = any(is_figure(other.text) for other in rows[seed])
    return rows[start][0].text[:1].islower() or (is_data and seed <= 3 and step < 1.3)


def _step(above: Row, row: Row) -> float:
    return (row[0].baseline - above[0].baseline) / max(row[0].size, above[0].size)


def _overlap(a: Phrase, b: Phrase) -> bool:
    return a.left < b.right and b.left < a.right


def _shares_gap(a: Row, b: Row) -> bool:
    """Or lies beside the other, as the lines of cells of different heights do."""
    if a[-1].right < b[0].left or b[-1].right < a[0].left:
        return True
    return any(
        min(p2.left, q2.left) - max(p1.right, q1.right) > 0.15 * p1.size
        for p1, p2 in pairwise(a)
        for q1, q2 in pairwise(b)
    )


def _table(rows: Sequence[Row], page: PdfPage) -> Table | None:
    columns = _columns(rows)
    if not 1 < len(columns) <= _MOST_COLUMNS:
        return None
    placed = [part for row in rows for phrase in row for part in _placed(phrase, columns)]
    if not _lines_up(rows, placed, len(columns)):
        return None
    middle = (columns[0][1] + columns[1][0]) / 2
    left, right = columns[0][0], columns[-1][1]
    rules = {rule.at for rule in page.across if rule.start - 3 <= middle <= rule.end + 3}
    for box in page.shades:
        if box.left < right and left < box.right and box.height > rows[0][0].size:
            rules |= {box.top, box.bottom} if box.left - 3 <= middle <= box.right + 3 else set()
    found = rows_from_lines(placed, len(columns), sorted(rules))
    if not found or (
        len(columns) == 2 and any(len(text) > _LONGEST_CELL for r in found for text in r.texts)
    ):
        return None
    table = Table(found, columns, page.number)
    for row in found[1:-1]:
        label = row.cells[0]
        if not any(row.texts[1:]) and (row.bold or ends_with_colon(label.text)):
            row.cells = [label] * len(columns)
    for row in found:
        # Below the header, words that run across columns belong to we know not which.
        row.uncertain |= row.has_spans and not row.is_banner and row not in table.heads
    return table


def _columns(rows: Sequence[Row]) -> list[Column]:
    """The fullest rows lay them down, so that a title over two columns does not make them one."""
    columns: list[Column] = []
    for row in sorted(rows, key=len, reverse=True):
        for phrase in row:
            under = _under(phrase, columns)
            if not under:
                columns = sorted([*columns, (phrase.left, phrase.right)])
            elif len(under) == 1:
                left, right = columns[under[0]]
                columns[under[0]] = min(left, phrase.left), max(right, phrase.right)
    while len(rows) > 1 and (index := _false_gap(columns, rows)) is not None:
        columns[index : index + 2] = [(columns[index][0], columns[index + 1][1])]
    return columns


def _false_gap(columns: Sequence[Column], rows: Sequence[Row]) -> int | None:
    """The first of two neighbours that are one column, whose cells are aligned in different ways.

    Few rows fill both. Cells lie across them, or one has the title and the other the values.
    """
    taken = [[_under(phrase, columns) for phrase in row] for row in rows]
    titled = {n for under in taken[0] for n in under}
    filled = {n for row in taken[1:] for under in row for n in under}
    bridges = Counter(at for row in rows[1:] for p in row for _, at in _placed(p, columns))
    if len(columns) > 2:
        del bridges[range(len(columns))]
    found = []
    for n, (left, right) in enumerate(pairwise(columns)):
        pair = {n, n + 1}
        both = sum([n] in row and [n + 1] in row for row in taken)
        across = sum(count for at, count in bridges.items() if n in at and n + 1 in at)
        is_bridged = 3 * both < across or (across > 2 and both <= 2 * across)
        is_halved = not both and len(pair & titled) == 1 and pair - titled == pair & filled
        if is_bridged or is_halved:
            found.append((not is_bridged, right[0] - left[1], n))
    return min(found)[2] if found else None


def _under(phrase: Phrase, columns: Sequence[Column]) -> list[int]:
    return [
        n for n, (left, right) in enumerate(columns) if left < phrase.right and phrase.left < right
    ]


def _placed(phrase: Phrase, columns: Sequence[Column]) -> Iterator[Placed]:
    """Two full cells may stand no further apart than two words."""
    under = _under(phrase, columns)
    if len(under) > 1:
        end, (start, stop) = columns[under[0]][1], columns[under[1]]
        for index, (before, word) in enumerate(pairwise(phrase.words), 1):
            is_flush = abs(word.left - start) < 0.5 or abs(before.right - end) < 0.5
            is_apart = word.left - before.right > 0.4 * word.size
            if (is_flush or is_apart) and before.right <= start and end <= word.left < stop:
                yield from _placed(Phrase(phrase.words[:index]), columns)
                yield from _placed(Phrase(phrase.words[index:]), columns)
                return
    if under:
        yield phrase, range(under[0], under[-1] + 1)
    else:
        nearest = min(range(len(columns)), key=lambda n: abs(columns[n][0] - phrase.left))
        yield phrase, range(nearest, nearest + 1)


def _lines_up(rows: Sequence[Row], placed: Sequence[Placed], width: int) -> bool:
    """Running text has wide spaces too, but they stand under one another only by chance."""
    gaps = [max((b.left - a.right) / a.size for a, b in pairwise(r)) for r in rows if len(r) > 1]
    if median(gaps) > WIDE_GAP:
        return True
    if len(gaps) < 2:
        return False
    flush = 0
    for column in range(1, width):
        cells = [phrase for phrase, columns in placed if columns == range(column, column + 1)]
        edges = [[p.left for p in cells], [(p.left + p.right) / 2 for p in cells]]
        edges.append([p.right for p in cells if column < width - 1 or is_figure(p.text)])
        most = max(_most_alike(places) for places in edges)
        flush += most >= max(2, 0.6 * len(cells)) and (most > 2 or median(gaps) > 1)
    return 2 * flush >= width - 1


def _most_alike(places: list[float]) -> int:
    middle = sorted(places)[len(places) // 2] if places else 0
    return sum(abs(place - middle) < 0.6 for place in places)
