"""Which blocks are the document, and which are the site around it.

trafilatura finds where the document is. Its choice of single blocks varies with small changes of
markup, so the page's own structure then fills the gaps and takes furniture out. In doubt a block
is main: a change in boilerplate is a nuisance, while a missed change is a wrong answer.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from lxml.html import HtmlElement

from evidence_store.models.texts import BlockKind, Visibility
from evidence_store.reading.html.extract import Extract
from evidence_store.reading.html.furniture import Furniture, Role
from evidence_store.reading.html.places import Link, Placed
from evidence_store.reading.typography import ends_sentence, ends_with_colon

# With less prose than this, statistics say nothing and the page's structure decides alone.
_SMALL_PAGE = 1000
_SHORTEST_ANCHOR = 50
_LONG_PARAGRAPH = 200
_MOST_BLOCKS_IN_TEASER = 6
_LONGEST_TEASER = 500
_FEWEST_TABS = 5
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
    is_small = sum(draft.prose for draft in candidates) < _SMALL_PAGE
    if is_small:
        kept, inside = set(), candidates
    else:
        extract = Extract(tree)
        kept = {draft for draft in candidates if draft.text in extract}
        signposts = {*_teasers(candidates), *_tabs(candidates)} - kept
        inside = _extent([draft for draft in candidates if draft not in signposts], kept)
    chosen = set(_without_menus(inside, kept))
    if chosen:
        chosen.update(_title_and_date_lines(visible, roles, chosen))
    for draft in drafts:
        draft.main = draft in chosen


def _furniture_roles(drafts: Sequence[Placed]) -> dict[Placed, set[Role]]:
    """The furniture that each block lies in, leaving out wrappers of the document itself."""
    prose: Counter[Furniture] = Counter()
    for draft in drafts:
        for furniture in draft.place.furniture:
            prose[furniture] += draft.prose
    total = sum(d.prose for d in drafts if not any(f.certain for f in d.place.furniture))
    wrappers = {f for f, size in prose.items() if size > total / 2 and _wraps_document(f, size)}
    return {d: {f.role for f in d.place.furniture if f not in wrappers} for d in drafts}


def _wraps_document(furniture: Furniture, size: int) -> bool:
    """Of furniture that has most of the words: was its tag left open, or its name misread?"""
    if furniture.element.xpath(".//main | .//*[@role='main']"):
        return True
    has_title = furniture.element.find(".//h1") is not None
    if size > _SMALL_PAGE:
        return has_title or not furniture.certain
    return has_title and furniture.role in (Role.SIDEBAR, Role.PROMOTION)


def _teasers(candidates: Sequence[Placed]) -> set[Placed]:
    """Small boxes whose heading links to another page: they sum up that page, not this one."""
    teasers: set[Placed] = set()
    for index, draft in enumerate(candidates):
        if draft.level < 2 or draft.link is not Link.ELSEWHERE:
            continue
        reach = _MOST_BLOCKS_IN_TEASER
        near = candidates[max(0, index - reach) : index + reach + 1]
        card: list[Placed] = []
        for box in islice(draft.place.container.iterancestors(), 3):
            within = [other for other in near if box in other.place.container.iterancestors()]
            is_one_card = sum(other.kind is BlockKind.HEADING for other in within) == 1
            if len(within) > reach or not is_one_card:
                break
            card = within
        if sum(other.prose for other in card) <= _LONGEST_TEASER:
            teasers.update(card)
    return teasers


def _tabs(candidates: Sequence[Placed]) -> Iterator[Placed]:
    """Many headings of one rank with nothing under them are a menu that a script works."""
    empty = {draft for draft, below in pairwise(candidates) if draft.level and below.level}
    for level, group in groupby(candidates, key=lambda draft: draft in empty and draft.level):
        if level and len(tabs := list(group)) >= _FEWEST_TABS:
            yield from tabs


def _extent(candidates: list[Placed], kept: set[Placed]) -> list[Placed]:
    """The blocks between the anchors, beside them, or in the article that most of them are in."""
    anchors = _anchors(candidates, kept)
    if not anchors:
        return candidates
    first, last = candidates.index(anchors[0]), candidates.index(anchors[-1])
    titles = (i for i in reversed(range(first)) if candidates[i].level == 1)
    first = next((i for i in titles if candidates[i].link is None), first)
    while first and candidates[first - 1].kind is BlockKind.HEADING:
        first -= 1
    content = _commonest_content(anchors)
    homes = {anchor.place.container.getparent() for anchor in anchors}
    return [
        draft
        for index, draft in enumerate(candidates)
        if first <= index <= last
        or (draft in kept and len(draft.text) > _SHORTEST_ANCHOR / 2)
        or (content is not None and draft.place.content is content)
        or not homes.isdisjoint(draft.place.container.iterancestors())
    ]


def _anchors(candidates: Sequence[Placed], kept: set[Placed]) -> list[Placed]:
    """Blocks that are surely the document: trafilatura's, and the prose and data that it missed."""
    extracted = {draft for draft in kept if draft.prose >= _SHORTEST_ANCHOR}
    is_marked_up = _commonest_content([d for d in candidates if d in extracted]) is not None
    return [
        draft
        for draft in candidates
        if draft in extracted
        or (_is_substantial(draft) and (draft.place.content is not None or not is_marked_up))
    ]


def _is_substantial(draft: Placed) -> bool:
    return bool(draft.table_header) or (
        draft.prose >= _LONG_PARAGRAPH and ends_sentence(draft.text) and "©" not in draft.text
    )


def _commonest_content(drafts: Sequence[Placed]) -> HtmlElement | None:
    sizes: Counter[HtmlElement | None] = Counter()
    for draft in drafts:
        sizes[draft.place.content] += draft.prose
    return sizes.most_common(1)[0][0] if sizes else None


def _without_menus(drafts: Sequence[Placed], kept: set[Placed]) -> Iterator[Placed]:
    """A block that is all link belongs to the document only where the document calls for it."""
    is_index = not any(draft.prose and draft.kind is not BlockKind.HEADING for draft in drafts)
    has_begun = is_announced = False
    for draft in drafts:
        if draft.link is None:
            has_begun = True
            yield draft
        elif draft.kind is BlockKind.HEADING:
            if draft.link is not Link.ELSEWHERE or draft.level == 1 or draft in kept:
                yield draft
        elif draft.link is Link.ELSEWHERE and (
            is_announced
            or (has_begun and draft in kept)
            or draft.kind is BlockKind.ROW
            or (is_index and draft.depth and draft.place.content is not None)
            or (ends_sentence(draft.text) and len(draft.text) >= _SHORTEST_ANCHOR)
        ):
            yield draft
        if draft.link is None or not draft.depth:
            is_announced = draft.link is None and ends_with_colon(draft.text)


def _title_and_date_lines(
    drafts: Sequence[Placed], roles: dict[Placed, set[Role]], chosen: set[Placed]
) -> list[Placed]:
    """These often stand apart from the text: in a page header, a margin or a footer."""
    apart = [d for d in drafts if d not in chosen and d.link is not Link.ELSEWHERE]
    found = [d for d in apart if roles[d] <= {Role.HEADER, Role.FOOTER} and _is_date_line(d.text)]
    titles = [draft for draft in apart if draft.level == 1 and roles[draft] <= {Role.HEADER}]
    if titles and not any(draft.level == 1 for draft in chosen):
        title = titles[-1]
        beside = (d for d in apart if d.place.furniture == title.place.furniture and roles[d])
        found += [title, *(draft for draft in beside if draft.prose >= 2 * _SHORTEST_ANCHOR)]
    return found


def _is_date_line(text: str) -> bool:
    return len(text) <= _LONGEST_DATE_LINE and bool(_YEAR.search(text) and _DATE_LABEL.search(text))
