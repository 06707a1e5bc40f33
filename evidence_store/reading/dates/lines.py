"""Dates that the text itself states, and how much each counts for where it stands."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from evidence_store.models.dates import DateRole
from evidence_store.models.texts import CELL_SEPARATOR, Block, BlockKind, Text, Visibility
from evidence_store.passages.written_dates import WrittenDate, written_dates
from evidence_store.reading.dates.ownership import Ownership
from evidence_store.reading.dates.phrases import (
    Phrase,
    is_label,
    names_another_text,
    names_document,
    read_line,
)
from evidence_store.reading.dates.statements import Standing, Statement

OPENING_LENGTH = 1000
"""Characters of main text that make the head of a document: a title and a short preamble."""

MARGIN = 3
"""Blocks past the end of the main text in which a closing date line is still the document's."""

PLACE_LENGTH = 300

_MAY_HOLD_A_DATE = re.compile(r"\d{4}|\d[./]\d\d?[./]\d\d|年")
_ABOUT_THE_DOCUMENT = re.compile(
    r"\W*(?:versi[oó]n|rev(?:ision)?|status|author|owner|approved by|document|版本号?)?\W*",
    re.IGNORECASE,
)


def stated_in_lines(text: Text, url: str, ownership: Ownership | None) -> Iterator[Statement]:
    blocks = text.blocks
    read_before = [0, *accumulate(len(block.text) if block.main else 0 for block in blocks)]
    last_main = max((i for i, block in enumerate(blocks) if block.main), default=len(blocks))
    title = _names(text, url, read_before)
    for index, block in enumerate(blocks):
        if block.visibility is Visibility.STRUCK or not _MAY_HOLD_A_DATE.search(block.text):
            continue
        if block.kind is BlockKind.CODE and not block.main:
            continue
        opening = read_before[index] < OPENING_LENGTH
        for line in _lines(blocks, index):
            for written, phrase in read_line(line, written_dates(line, terse=True), title):
                if ownership and ownership.disowns(line[: written.end]):
                    continue
                if not opening and _under_another_text(block, phrase):
                    continue
                if block.visibility is Visibility.HIDDEN or index > last_main + MARGIN:
                    standing = Standing.ASIDE
                else:
                    standing = _standing(blocks, index, phrase, opening)
                yield Statement(
                    role=phrase.role,
                    written=written,
                    raw=line[written.start : written.end],
                    basis=phrase.basis,
                    place=_place(line, written),
                    standing=standing,
                    block=index,
                    language=phrase.language,
                    qualified=phrase.qualified,
                )


def _names(text: Text, url: str, read_before: list[int]) -> str:
    """All that the page calls itself, one name a line: its title, first headings and path."""
    head = [b for b, read in zip(text.blocks, read_before, strict=False) if read < OPENING_LENGTH]
    main = [block for block in head if block.main]
    headings = [block for block in main if block.kind is BlockKind.HEADING]
    path = re.sub(r"[\W_]+", " ", url.split("/", 3)[-1])
    names = [text.title or "", path, *(block.text for block in headings[:2] or main[:1])]
    return "\n".join([*names, *(main[0].headings if main else ())])


def _lines(blocks: Sequence[Block], index: int) -> list[str]:
    """A block as lines to read, with a label from the block or the header cell above it."""
    block = blocks[index]
    if block.kind is BlockKind.CODE:
        return block.text.splitlines()
    if block.table_header and block.table_header != block.text:
        headers = block.table_header.split(CELL_SEPARATOR)
        cells = block.text.split(CELL_SEPARATOR)
        # A table of laws or of prices has an "Effective date" column too.
        if len(headers) == len(cells) and all(
            is_label(header) or _ABOUT_THE_DOCUMENT.fullmatch(header) for header in headers
        ):
            return [f"{header}: {cell}" for header, cell in zip(headers, cells, strict=True)]
    if _is_bare_date(blocks, index) and _is_bare_label(blocks, index - 1):
        # In a list of dates, or where labels follow their dates, neighbours do not belong together.
        listed = _is_bare_date(blocks, index + 1)
        reversed_ = _is_bare_date(blocks, index - 2) and not _is_bare_label(blocks, index - 3)
        if not listed and not reversed_:
            return [f"{blocks[index - 1].text.rstrip(':： ')}: {block.text}"]
    return [block.text]


def _is_bare_label(blocks: Sequence[Block], index: int) -> bool:
    return (
        index >= 0
        and blocks[index].visibility is not Visibility.STRUCK
        and is_label(blocks[index].text)
    )


def _is_bare_date(blocks: Sequence[Block], index: int) -> bool:
    if not 0 <= index < len(blocks):
        return False
    text = blocks[index].text[:PLACE_LENGTH]
    return any(
        not re.search(r"[^\W\d]{4}", text[: date.start] + " " + text[date.end :])
        for date in written_dates(text, terse=True)[:1]
    )


def _under_another_text(block: Block, phrase: Phrase) -> bool:
    """Whether a label stands under the name of a law or of an earlier version."""
    context = [*block.headings[1:][-1:], block.lead_in or ""]
    return phrase.basis == "label" and any(map(names_another_text, context))


def _standing(blocks: Sequence[Block], index: int, phrase: Phrase, opening: bool) -> Standing:
    if phrase.basis == "byline":
        return Standing.BYLINE if opening else Standing.ASIDE
    if phrase.role is DateRole.EFFECTIVE and phrase.basis == "label" and index:
        above = blocks[index - 1]
        titles_a_part = above.kind is BlockKind.HEADING and not is_label(above.text)
        if titles_a_part and not opening and (above.headings or not names_document(above.text)):
            return Standing.ASIDE
    return Standing.OPENING if opening else Standing.BODY


def _place(line: str, written: WrittenDate) -> str:
    start = 0 if len(line) <= PLACE_LENGTH else max(0, written.end - PLACE_LENGTH * 2 // 3)
    return line[start : start + PLACE_LENGTH]
