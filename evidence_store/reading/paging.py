"""Running headers, footers and page numbers, which are not part of the main text."""

import re
from collections import defaultdict
from collections.abc import Sequence

from evidence_store.reading.date_lines import is_date_line
from evidence_store.reading.drafts import RawBlock

_EDGE_LINES = 3
_PAGE_NUMBER = re.compile(
    r"[-–\[ ]*(?:(?:page|seite|página|p\.)\s*)?(\d{1,4})"
    r"(?:\s*(?:/|of|von|sur|de)\s*\d{1,4})?[-–\] ]*"
    r"|第\s*(\d{1,4})\s*页.{0,8}",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")


Sheet = Sequence[str]
"""A page's lines from top to bottom. Empty ones are skipped."""


def running_lines(sheets: Sequence[Sheet]) -> set[tuple[int, int]]:
    """The page and line indexes of lines at a page's edge that recur, or that count the pages."""
    edges = [_edges(sheet) for sheet in sheets]
    pages: defaultdict[str, set[int]] = defaultdict(set)
    for page, sheet in enumerate(sheets):
        for side, indexes in enumerate(edges[page]):
            for index in indexes:
                for form in _forms(sheet[index], page, side):
                    pages[form].add(page)
    # Left and right pages can differ, and the first often has no header.
    enough = max(2, len(sheets) * 0.4)
    running = set()
    for page, sheet in enumerate(sheets):
        for side, indexes in enumerate(edges[page]):
            for index in indexes:
                line = sheet[index]
                recurs = any(len(pages[form]) >= enough for form in _forms(line, page, side))
                if not recurs and not (len(sheets) > 1 and _numbers_page(line, page)):
                    break
                running.add((page, index))
    return running


def margin_drafts(lines: Sequence[tuple[str, int | None]]) -> list[RawBlock]:
    """Running lines, given with their pages. The first that dates the document is main text."""
    drafts = [RawBlock(text, page=page, main=False) for text, page in lines]
    if dated := next((draft for draft in drafts if is_date_line(draft.text)), None):
        dated.main = True
    return drafts


def _edges(sheet: Sheet) -> tuple[list[int], list[int]]:
    """The lines at the top and at the bottom, each from the outside in."""
    filled = [index for index, line in enumerate(sheet) if line]
    reach = min(_EDGE_LINES, len(filled) // 2)
    return filled[:reach], filled[::-1][:reach]


def _forms(line: str, page: int, side: int) -> list[str]:
    """The line, and the line with one number counted from this page: only a page number stays."""
    return [f"{side}{line}"] + [
        f"{side}{line[: number.start()]}\0{int(number[0]) - page}\0{line[number.end() :]}"
        for number in list(_NUMBER.finditer(line))[:8]
        if number.start() > 0 or not line[number.end() :].startswith((".", ")"))
    ]


def _numbers_page(line: str, page: int) -> bool:
    match = _PAGE_NUMBER.fullmatch(line)
    return match is not None and int(match[1] or match[2]) == page + 1
