"""Lines as they were drawn, put back together as paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from evidence_store.models.texts import Visibility
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.lines import Line, paragraphs
from evidence_store.reading.pdf.hyphens import joined_lines
from evidence_store.reading.pdf.interruptions import NOTE_MARK, Passage, in_reading_order
from evidence_store.reading.pdf.layout import Drawn
from evidence_store.reading.pdf.tables import Table
from evidence_store.reading.pdf.words import BOXES
from evidence_store.reading.typography import ends_sentence

_UNTICKED = re.compile(r"(?:☐|⟦icon).*[.!?] \w")
_LARGER = 1.12
_PARAGRAPH_GAP = 1.3


def drafts_of(flow: Sequence[Drawn | Table]) -> list[RawBlock]:
    type_ = _Type([item for item in flow if isinstance(item, Drawn)])
    _join_tables(flow)
    drafts: list[RawBlock] = []
    ordered = in_reading_order(list(_passages(flow, type_)))
    for is_table, run in groupby(ordered, lambda item: isinstance(item, Table)):
        items = list(run)
        if is_table:
            drafts += [d for table in items if isinstance(table, Table) for d in table.drafts()]
        else:
            drafts += _paragraphs([item for item in items if isinstance(item, Passage)], type_)
    return drafts


class _Type:
    """How the document is set: its usual size, its titles' sizes, and the room between lines."""

    def __init__(self, drawn: Sequence[Drawn]) -> None:
        sizes: Counter[float] = Counter()
        for line in drawn:
            sizes[line.size] += len(line.text)
        self.usual = usual = max(sizes, key=sizes.__getitem__, default=10)
        self.titles = sorted((size for size in sizes if size > usual * _LARGER), reverse=True)
        steps = [
            (b.baseline - a.baseline, b.text[:1].islower())
            for a, b in pairwise(drawn)
            if a.size == b.size == usual and b.baseline > a.baseline and a.page == b.page
        ]
        within = [step for step, is_lower in steps if is_lower] or [step for step, _ in steps]
        self._leading = min(median(within or [usual]), usual * 2.4) / usual

    def is_apart(self, above: Drawn, line: Drawn) -> bool:
        smaller, larger = sorted((above.size, line.size))
        if larger > smaller * _LARGER:
            return True
        is_beside = above.right < line.left or line.right < above.left
        if _has_turned(above, line):
            return ends_sentence(above.text) or above.size != line.size
        return is_beside or line.baseline - above.baseline > self._leading * larger * _PARAGRAPH_GAP


def _has_turned(above: Drawn, line: Drawn) -> bool:
    """To another column or page."""
    return above.page != line.page or line.baseline < above.baseline - line.size


def _join_tables(flow: Sequence[Drawn | Table]) -> None:
    """A table goes on after a page break, or after a line that names its next rows."""
    places = [index for index, item in enumerate(flow) if isinstance(item, Table)]
    tables = [item for item in flow if isinstance(item, Table)]
    for (start, end), (earlier, table) in zip(pairwise(places), pairwise(tables), strict=True):
        between = [item for item in flow[start + 1 : end][:4] if isinstance(item, Drawn)]
        if table.page == earlier.page:
            if len(between) <= 1:
                table.carry_on(earlier)
        elif table.page == earlier.page + 1 and len(between) <= 3:
            is_pieces = all(earlier.fits(line.box) and not line.bold for line in between)
            if is_pieces and table.carry_on(earlier) and between:  # The break cut them off a row.
                earlier.rows[-1].uncertain = table.first_row.uncertain = True


def _passages(flow: Sequence[Drawn | Table], type_: _Type) -> Iterator[Passage | Table]:
    drawn = [item for item in flow if isinstance(item, Drawn)]
    fullness = (_is_full(drawn, index) for index in range(len(drawn)))
    passage: Passage | None = None
    for item in flow:
        if isinstance(item, Table):
            yield from filter(None, (passage, item))
            passage = None
            continue
        full, above = next(fullness), passage.lines[-1] if passage else None
        if not item.text:  # All of it is struck out.
            continue
        is_note = NOTE_MARK.match(item.text) is not None and (
            item.size < 0.95 * type_.usual
            or (
                item.text[0].isdigit()
                and (not above or ends_sentence(above.text) or type_.is_apart(above, item))
            )
        )
        if passage and above:
            is_new = _has_turned(above, item) or type_.is_apart(above, item)
            is_new |= abs(above.size - item.size) > 0.08 * item.size and not passage.full[-1]
            if not is_new and not is_note:
                passage.lines.append(item)
                passage.full.append(full)
                continue
            yield passage
        passage = Passage([item], [full], is_note)
    if passage:
        yield passage


def _is_full(drawn: Sequence[Drawn], index: int) -> bool:
    """Whether the next word would have crossed the right edge of the lines near by."""
    line = drawn[index]
    edge = max(
        other.right
        for other in drawn[max(0, index - 8) : index + 9]
        if other is line
        or (other.left < line.right and abs(other.left - line.left) < 6 * line.size)
    )
    if index + 1 == len(drawn) or edge - line.left < 12 * line.size:
        return False
    after = drawn[index + 1]
    is_next = after.size == line.size and after.baseline - line.baseline < 3 * line.size
    next_word = after.first_width if is_next else 5 * line.size
    return line.right + next_word + line.size > edge


def _paragraphs(passages: Sequence[Passage], type_: _Type) -> Iterator[RawBlock]:
    drawn: list[Drawn] = []
    lines: list[Line] = []
    cuts, notes = [], set()
    for passage in passages:
        if passage.is_note:
            notes.add(len(drawn))
            cuts.append(len(drawn))
        for line, full in zip(passage.lines, passage.full, strict=True):
            if line.text[0] in BOXES or line.text.startswith("⟦icon"):
                cuts.append(len(drawn))
            resumes = passage.resumes and line is passage.lines[0]
            spaced = bool(drawn) and not resumes and type_.is_apart(drawn[-1], line)
            prominent = line.bold or line.size > type_.usual * _LARGER
            lines.append(Line(line.text, full, spaced, prominent))
            drawn.append(line)
    for start, end in pairwise(sorted({0, *cuts, len(drawn)})):
        for span in paragraphs(lines[start:end]):
            part = slice(start + span.start, start + span.stop)
            draft = _paragraph(drawn[part], type_)
            draft.prominent = all(line.prominent for line in lines[part])
            if part.start in notes and (note := NOTE_MARK.match(draft.text)):
                # The mark names the note, and is no part of its first sentence.
                yield RawBlock(note[1], page=draft.page, introduces=True)
                draft.text, draft.depth = draft.text[note.end() :], 1
            yield draft


def _paragraph(drawn: Sequence[Drawn], type_: _Type) -> RawBlock:
    first = drawn[0]
    draft = RawBlock(joined_lines([line.text for line in drawn]), page=first.page)
    draft.level = min(type_.titles.index(first.size) + 1, 6) if first.size in type_.titles else 0
    # An empty box or an icon bears on each sentence after it, and only the first would show that.
    if any(line.uncertain for line in drawn) or _UNTICKED.match(draft.text):
        draft.visibility = Visibility.UNCERTAIN
    return draft
