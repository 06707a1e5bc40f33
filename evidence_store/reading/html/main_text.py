"""Which blocks are the document, and which are the site around it.

trafilatura finds where the document is. Its choice of single blocks varies with small changes of
markup, so the page's own structure then fills the gaps and takes furniture out.
"""

import re
from collections import Counter
from collections.abc import Sequence

import trafilatura
from lxml.html import HtmlElement

from evidence_store.models.texts import BlockKind, Visibility
from evidence_store.reading.html.furniture import Furniture, Role
from evidence_store.reading.html.places import Link, Placed
from evidence_store.reading.typography import ends_with_colon, printable

# With less prose than this, statistics say nothing and the page's structure decides alone.
_SMALL_PAGE = 1000
_SHORTEST_ANCHOR = 50
_WORD = re.compile(r"\w+")
_LONGEST_DATE_LINE = 160
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE_LABEL = re.compile(
    r"\b(?:updated?|modified|revised|revision|edited|reviewed|effective|published|posted|in force"
    r"|stand|aktualisier\w+|geändert|änderung|gültig|veröffentlicht|mise? à jour|modifi\w+"
    r"|en vig\w+|publi[ée]e?|actualiza\w+|publicado|vigente)\b|更新|生效|发布|修订|施行",
    re.IGNORECASE,
)


def mark_main(drafts: Sequence[Placed], tree: HtmlElement) -> None:
    visible = [draft for draft in drafts if draft.visibility is Visibility.VISIBLE]
    roles = _furniture_roles(visible)
    candidates = [draft for draft in visible if not roles[draft]]
    chosen = _document(candidates, tree)
    chosen.update(_title_and_date_lines(visible, roles, chosen))
    for draft in drafts:
        draft.main = draft in chosen


def _furniture_roles(drafts: Sequence[Placed]) -> dict[Placed, set[Role]]:
    """The furniture that each block lies in, leaving out wrappers of the document itself."""
    prose: Counter[Furniture] = Counter()
    wrappers = set()
    for draft in drafts:
        content = draft.place.content
        for furniture in draft.place.furniture:
            prose[furniture] += draft.prose
            if content is not None and content.tag != "article":
                if furniture.element in content.iterancestors():
                    wrappers.add(furniture)
    total = sum(d.prose for d in drafts if not any(f.certain for f in d.place.furniture))
    for furniture, size in prose.items():
        is_most = size > max(_SMALL_PAGE, total / 2)
        has_title = furniture.element.find(".//h1") is not None and size > total / 2
        if is_most and (has_title or not furniture.certain):
            wrappers.add(furniture)
        elif has_title and furniture.role is Role.SIDEBAR:
            wrappers.add(furniture)
    return {d: {f.role for f in d.place.furniture if f not in wrappers} for d in drafts}


def _document(candidates: Sequence[Placed], tree: HtmlElement) -> set[Placed]:
    prose = sum(draft.prose for draft in candidates)
    extract = _Extract(tree if prose >= _SMALL_PAGE else None)
    anchors = [d for d in candidates if d.prose >= _SHORTEST_ANCHOR and extract.has(d.text)]
    inside = _around(anchors, candidates) if anchors else set(candidates)
    chosen: set[Placed] = set()
    above = None
    for draft in candidates:
        if draft.link is None:
            belongs = draft in inside or (len(draft.text) > 20 and extract.has(draft.text))
        elif draft.kind is BlockKind.HEADING:
            belongs = draft in inside and (draft.link is not Link.ELSEWHERE or draft.level == 1)
        else:
            is_announced = above is not None and ends_with_colon(above.text)
            is_wanted = draft.kind is BlockKind.ROW or is_announced or extract.has(draft.text)
            belongs = draft in inside and draft.link is Link.ELSEWHERE and is_wanted
        if belongs:
            chosen.add(draft)
        if draft.link is None or not draft.depth:
            above = draft
    return chosen


def _around(anchors: Sequence[Placed], candidates: Sequence[Placed]) -> set[Placed]:
    """The blocks between the anchors, beside them, or in the article that most of them are in."""
    first, last = candidates.index(anchors[0]), candidates.index(anchors[-1])
    contents: Counter[HtmlElement | None] = Counter()
    for anchor in anchors:
        contents[anchor.place.content] += anchor.prose
    content = contents.most_common(1)[0][0]
    homes = {anchor.place.container.getparent() for anchor in anchors} - {None}

    def belongs(draft: Placed) -> bool:
        if content is not None and draft.place.content is content:
            return True
        ancestors = draft.place.container.iterancestors()
        return any(home in homes and home.tag != "body" for home in ancestors) or (
            draft.place.container.getparent() in homes
        )

    inside = set(candidates[first : last + 1])
    inside.update(filter(belongs, [*candidates[:first], *candidates[last + 1 :]]))
    while first and candidates[first - 1].kind is BlockKind.HEADING:
        first -= 1
        inside.add(candidates[first])
    return inside


def _title_and_date_lines(
    drafts: Sequence[Placed], roles: dict[Placed, set[Role]], chosen: set[Placed]
) -> list[Placed]:
    """These often stand apart from the text, in a page header, a margin or a footer."""
    found = []
    has_title = any(draft.level == 1 for draft in chosen)
    for draft in reversed(drafts):
        if draft in chosen or draft.link is Link.ELSEWHERE:
            continue
        if draft.level == 1 and not has_title and roles[draft] <= {Role.HEADER}:
            has_title = True
            found.append(draft)
        elif roles[draft] <= {Role.HEADER, Role.FOOTER} and _is_date_line(draft.text):
            found.append(draft)
    return found if chosen else []


def _is_date_line(text: str) -> bool:
    return len(text) <= _LONGEST_DATE_LINE and bool(_YEAR.search(text) and _DATE_LABEL.search(text))


class _Extract:
    """The words that trafilatura keeps. It splits and joins blocks in its own way."""

    def __init__(self, tree: HtmlElement | None) -> None:
        lines = [_words(line) for line in printable(_extracted(tree)).splitlines()]
        self._lines = {"".join(words) for words in lines}
        self._triples = set(_triples([word for words in lines for word in words]))

    def has(self, text: str) -> bool:
        words = _words(text)
        if "".join(words) in self._lines:
            return bool(words)
        triples = _triples(words)
        return len(triples) > 2 and sum(t in self._triples for t in triples) > 0.7 * len(triples)


def _extracted(tree: HtmlElement | None) -> str:
    if tree is None:
        return ""
    try:
        # It works on a copy. Its fallbacks double the time, to find what `_around` finds anyway.
        return trafilatura.extract(tree, favor_recall=True, fast=True, include_comments=False) or ""
    except RecursionError:
        return ""


def _words(text: str) -> list[str]:
    return _WORD.findall(text)


def _triples(words: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))
