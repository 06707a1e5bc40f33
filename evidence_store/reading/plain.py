"""Plain text, hard-wrapped or not."""

import re
from itertools import pairwise

from evidence_store.models.texts import BlockKind, Text
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.limits import MAX_BLOCKS, MAX_LINES, enforce
from evidence_store.reading.lines import Line, joined, line_count, paragraphs
from evidence_store.reading.outline import first_heading, outline
from evidence_store.reading.paging import margin_drafts, running_lines
from evidence_store.reading.typography import ends_sentence, marker, tidy

_RULE = re.compile(r"([=\-~*_])\1{2,}")
_HASHES = re.compile(r"(#{1,6}) (.+)")
# The widths at which people and programs wrap text.
_WRAP_WIDTHS = range(40, 133)
_LONGEST_TITLE = 60


def read_plain(source: str) -> ParsedBody:
    enforce(MAX_LINES, line_count(source), "lines")
    sheets = [sheet.splitlines() for sheet in source.expandtabs().split("\f")]
    running = running_lines([[tidy(row) for row in rows] for rows in sheets])
    rows, margins = [], []
    for number, sheet in enumerate(sheets):
        body = [row.rstrip() for i, row in enumerate(sheet) if (number, i) not in running]
        margins += [tidy(row) for i, row in enumerate(sheet) if (number, i) in running]
        rows += [*body, ""]
    drafts = [*_drafts(rows), *margin_drafts([(text, None) for text in margins])]
    blocks = outline(drafts)
    return ParsedBody(Text(blocks=blocks, title=first_heading(blocks)))


def _drafts(rows: list[str]) -> list[RawBlock]:
    width = _wrap_width(rows)
    lines: list[Line] = []
    indents, levels = [], []
    spaced = False
    for row, below in pairwise([*rows, ""]):
        text = tidy(row)
        if not text or _RULE.fullmatch(text):
            spaced = True
            continue
        level, text = _title(text, tidy(below), spaced or not lines)
        is_capitals = text.isupper() and len(text) <= _LONGEST_TITLE and not ends_sentence(text)
        next_word = len(below.split(maxsplit=1)[0]) if below.strip() else 0
        full = len(row) + 1 + next_word > width * 0.9 if width else None
        prominent = bool(level) or (is_capitals and not full and (spaced or not lines))
        lines.append(Line(text, full and not level, spaced, prominent))
        indents.append(len(row) - len(row.lstrip()))
        levels.append(level)
        spaced = bool(level)
    drafts = []
    for span in paragraphs(lines):
        level = levels[span.start] if len(lines[span]) == 1 else 0
        draft = RawBlock(joined(lines[span]), BlockKind.HEADING if level else BlockKind.PARAGRAPH)
        draft.level = level
        draft.indent = indents[span.start] if marker(draft.text) else 0
        draft.prominent = all(line.prominent for line in lines[span])
        drafts.append(draft)
        enforce(MAX_BLOCKS, len(drafts), "blocks")
    return drafts


def _title(text: str, below: str, spaced: bool) -> tuple[int, str]:
    """The level and words of a line that is underlined or starts with `#`; else level 0."""
    if spaced and (hashes := _HASHES.fullmatch(text)):
        return len(hashes[1]), hashes[2]
    if spaced and _RULE.fullmatch(below) and not ends_sentence(text):
        return (1 if below[0] == "=" else 2), text
    return 0, text


def _wrap_width(rows: list[str]) -> int | None:
    lengths = sorted(len(row) for row in rows if row)
    width = lengths[len(lengths) * 19 // 20] if lengths else 0
    return width if width in _WRAP_WIDTHS else None
