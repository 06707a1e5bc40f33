"""Running headers, footers and page numbers, which are not part of the main text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from evidence_store.reading.date_lines import is_date_line
from evidence_store.reading.drafts import RawBlock

_EDGE_LINES = 3
_PAGE_NUMBER = re.compile(
    r"[-–\[ ]*(?:(?:page|seite|página|p\.)\s*)?(\d{1,4})"
    r"(?:\s*(?:/|of|von|sur|de)\s*\d{1,4})?[-–\] ]*"
    r"|第\s*(\d{1,4})\s*页.{0,8}",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)\d{1,9}(?!\d)")
_LONE_NUMBER = re.compile(r"^\d{1,9}(?=\t)|(?<=\t)\d{1,9}$")
_ROMAN = re.compile(r"[-– ]*(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})[-– ]*")


Sheet = Sequence[str]
"""A page's lines from top to bottom. Empty ones are skipped. A tab stands for a wide gap."""


def running_lines(sheets: Sequence[Sheet]) -> set[tuple[int, int]]:
    """The page and line indexes of lines at a page's edge that recur, or that count the pages."""
    edges = [_edges(sheet) for sheet in sheets]
    pages: defaultdict[str, set[int]] = defaultdict(set)
    for page, sheet in enumerate(sheets):
        for side, indexes in enumerate(edges[page]):
            for index in indexes:
                for form in _forms(sheet[index], page, side, index == indexes[0]):
                    pages[form].add(page)
    # Left and right pages can differ, and the first often has no header.
    enough = max(2, len(sheets) * 0.4)
    running = set()
    for page, sheet in enumerate(sheets):
        # A page that is all picture may have a single line.
        alone = [index for index, line in enumerate(sheet) if line] if not edges[page][0] else []
        for side, indexes in enumerate(edges[page]):
            for place, index in enumerate(indexes or alone):
                line = sheet[index]
                forms = _forms(line, page, side, place == 0)
                recurs = any(len(pages[form]) >= enough for form in forms)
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


def _forms(line: str, page: int, side: int, is_outermost: bool) -> list[str]:
    """What stays the same from page to page, if this is a running line.

    That is the line itself, or the line with a number or two counted from this page, wherever
    they stand. Beside a title that changes, it is the page number alone.
    """
    numbers = [
        number
        for number in list(_NUMBER.finditer(line))[:8]
        if number.start() > 0 or not line[number.end() :].startswith((".", ")"))
    ]
    forms = [f"{side}{line}"]
    for counted in (*combinations(numbers, 1), *combinations(numbers, 2)):
        rest = line
        for number in reversed(counted):
            rest = rest[: number.start()] + rest[number.end() :]
        forms.append(f"{side}{rest.split()}{[int(number[0]) - page for number in counted]}")
    if is_outermost:
        forms += [f"{side}[]{[int(number) - page]}" for number in _LONE_NUMBER.findall(line)]
    return forms


def _numbers_page(line: str, page: int) -> bool:
    if _ROMAN.fullmatch(line):
        return True
    match = _PAGE_NUMBER.fullmatch(line)
    return match is not None and int(match[1] or match[2]) == page + 1
