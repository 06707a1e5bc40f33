"""Dates that the text itself states, with labels from the block or the header cell above."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from evidence_store.language.written_dates import WrittenDate, written_dates
from evidence_store.models.dates import Precision
from evidence_store.models.texts import CELL_SEPARATOR, Block, BlockKind, Text, Visibility
from evidence_store.reading.dates.labels import SHORT_LINE
from evidence_store.reading.dates.layout import Layout
from evidence_store.reading.dates.ownership import Ownership
from evidence_store.reading.dates.patterns import is_label, pattern, unglued
from evidence_store.reading.dates.phrases import read_line
from evidence_store.reading.dates.statements import DateStatement, Phrase
from evidence_store.reading.dates.vocabulary import TOOL
from evidence_store.reading.typography import ends_with_colon

PLACE_LENGTH = 300

MAX_DATES_READ = 5000
"""Reading the words around a date is the costly step. A page with more dates is a data table."""

_MAY_HOLD_A_DATE = re.compile(r"\d{4}|\d[./]\d\d?[./]\d\d|\d[-/]\w{3}[-/]\d\d|年")
_MAY_BE_GLUED = re.compile(r"[a-z\d][A-Z][a-zA-Z]|[A-Za-z]{2}\d|[A-Z]{9}|[a-z]{9}\.? ?\d")
_BETWEEN_LINKS = " |·•⋅/–—-()[].›>»"
_ABOUT_THE_DOCUMENT = re.compile(
    r"(?:versi[oó]n|rev(?:ision)?|status|author|owner|approved by|版本号?)?\W*", re.IGNORECASE
)


def stated_in_lines(text: Text, url: str, ownership: Ownership | None) -> Iterator[DateStatement]:
    layout = Layout(text, url)
    for index, typed in _dated_lines(text.blocks):
        (line, dates), found = _with_dates(typed), _phrases(typed, layout.names)
        is_labelled = any(phrase.basis != "dateline" for _, phrase in found)
        if (
            ownership
            and not is_labelled
            and (bare := _without_links(line, ownership.links(index))) != line
        ):
            again = read_line(bare, dates, layout.names)
            found = [pair for pair in again if pair[1].basis == "label"] or found
        for written, phrase in found:
            if phrase.basis == "dateline" and written.precision is Precision.MONTH:
                continue  # An issue of a magazine, or a month in an archive's menu.
            standing = layout.standing(index, phrase)
            if standing and not (ownership and ownership.disowns(index, line, written)):
                yield DateStatement(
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


def _without_links(line: str, links: list[str]) -> str:
    """Blank the row of links, such as "Print" and "Archive", that a date line starts or ends with.

    One link of another kind may name what the date is about, and a link in lower case goes on
    with a sentence.
    """
    start, end, leading = 0, len(line), 0
    for link in links:
        if (rest := line[start:].lstrip(_BETWEEN_LINKS)).startswith(link):
            start, leading = len(line) - len(rest) + len(link), leading + 1
    if leading == 1 and not pattern(TOOL).search(line[:start]):
        start = 0
    for link in reversed(links):
        rest = line[:end].rstrip(_BETWEEN_LINKS.replace(")", "") if ")" in link else _BETWEEN_LINKS)
        is_clause = link[0].islower() or rest.removesuffix(link).rstrip().endswith(tuple(",:–—-"))
        if rest.endswith(link) and (not is_clause or pattern(TOOL).search(link)):
            end = len(rest) - len(link)
    return " " * start + line[start:end].ljust(len(line) - start)


@lru_cache(maxsize=1 << 10)
def _phrases(line: str, names: str) -> list[tuple[WrittenDate, Phrase]]:
    return list(read_line(*_with_dates(line), names))


@lru_cache(maxsize=1 << 13)
def _may_hold_a_date(text: str) -> bool:
    return bool(_MAY_HOLD_A_DATE.search(text))


def _dated_lines(blocks: Sequence[Block]) -> Iterator[tuple[int, str]]:
    allowance = MAX_DATES_READ
    for index, block in enumerate(blocks):
        if block.visibility is Visibility.STRUCK or not _may_hold_a_date(block.text):
            continue
        for line in _lines(blocks, index):
            if dates := _with_dates(line)[1]:
                allowance -= len(dates)
                if allowance < 0:
                    return
                yield index, line


@lru_cache(maxsize=1 << 10)  # the next version of a page has most of its lines
def _with_dates(line: str) -> tuple[str, list[WrittenDate]]:
    if _MAY_BE_GLUED.search(head := line[:SHORT_LINE]):
        line = unglued(head) + line[SHORT_LINE:]
    return line, written_dates(line, terse=True)


def _lines(blocks: Sequence[Block], index: int) -> list[str]:
    block = blocks[index]
    if block.kind is BlockKind.CODE:
        # At the head, this is a plain-text document. Further down, it is an example.
        return block.text.splitlines() if len(block.headings) <= 1 and not block.lead_in else []
    if block.table_header and block.table_header != block.text:
        headers = block.table_header.split(CELL_SEPARATOR)
        cells = block.text.split(CELL_SEPARATOR)
        # A table of laws or of prices has an "Effective date" column too.
        if len(headers) == len(cells) and all(
            is_label(header) or _ABOUT_THE_DOCUMENT.fullmatch(header) for header in headers
        ):
            return [f"{header}: {cell}" for header, cell in zip(headers, cells, strict=True)]
    if index and _is_bare_date(blocks, index):
        above = blocks[index - 1].text
        if _is_bare_label(blocks, index - 1):
            # In a list of dates, or where labels follow their dates, neighbours are no pair.
            listed = _is_bare_date(blocks, index + 1)
            follows = _is_bare_date(blocks, index - 2) and not _is_bare_label(blocks, index - 3)
            return [] if listed or follows else [f"{above.rstrip(':： ')}: {block.text}"]
        if ends_with_colon(above):
            is_dated = _MAY_HOLD_A_DATE.search(above)
            return [] if is_dated else [f"{above[-PLACE_LENGTH:]} {block.text}"]
    return [block.text]


def _is_bare_label(blocks: Sequence[Block], index: int) -> bool:
    return (
        index >= 0
        and blocks[index].visibility is not Visibility.STRUCK
        and is_label(blocks[index].text)
    )


def _is_bare_date(blocks: Sequence[Block], index: int) -> bool:
    """Whether the block is a date, with at most a time and a few letters beside it."""
    if not 0 <= index < len(blocks) or blocks[index].visibility is Visibility.STRUCK:
        return False
    return _is_only_a_date(blocks[index].text[:PLACE_LENGTH])


@lru_cache(maxsize=1 << 10)
def _is_only_a_date(text: str) -> bool:
    return any(
        not re.search(r"[^\W\d]{4}", f"{text[: date.start]} {text[date.end :]}")
        for date in written_dates(text, terse=True)[:1]
    )


def _place(line: str, written: WrittenDate) -> str:
    start = 0 if len(line) <= PLACE_LENGTH else max(0, written.end - PLACE_LENGTH * 2 // 3)
    return line[start : start + PLACE_LENGTH]
