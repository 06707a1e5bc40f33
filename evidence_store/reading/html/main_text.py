"""Which blocks are the document, and which are the site around it.

Unless it is evident, trafilatura finds where the document is. Its choice of single blocks varies
with small changes of markup, so the page's own structure then fills the gaps and takes furniture
out. In doubt a block is main: a change in boilerplate is a nuisance, while a missed change is a
wrong answer.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from lxml.html import HtmlElement

from evidence_store.models.texts import BlockKind
from evidence_store.reading.date_lines import YEAR, is_date_line
from evidence_store.reading.html.furniture import Role
from evidence_store.reading.html.misnamed import consent_banners, false_furniture
from evidence_store.reading.html.places import Link, Placed
from evidence_store.reading.typography import ends_sentence, ends_with_colon, has_figures, has_price

# With less prose than this, statistics say nothing and the page's structure decides alone.
_SMALL_PAGE = 1000
_NEARLY_ALL = 0.9
_SHORTEST_ANCHOR = 50
_LONG_PARAGRAPH = 200
_MOST_BLOCKS_IN_TEASER = 6
_LONGEST_TEASER = 500
_FEWEST_TABS = 5
_FEWEST_LINKS_IN_MENU = 2
_MOST_WORDS_ON_BUTTON = 3
_LONGEST_OFFER = 40
_MOST_DATE_LINES = 2


def mark_main(drafts: Sequence[Placed], tree: HtmlElement) -> None:
    visible = [draft for draft in drafts if draft.visibility.may_show]
    misnamed = false_furniture(visible)
    roles = {d: {f.role for f in d.place.furniture if f.element not in misnamed} for d in visible}
    for draft in consent_banners(visible):
        roles[draft].add(Role.POP_UP)
    candidates = [draft for draft in visible if not roles[draft]]
    if sum(draft.prose for draft in candidates) < _SMALL_PAGE:
        kept, inside = set(), candidates
    else:
        signposts = {*_teasers(candidates), *_dated_tabs(candidates)}
        furniture = {f.element for draft in visible for f in draft.place.furniture} - misnamed
        kept = _evident(candidates, signposts) or _extracted(candidates, tree, furniture)
        signposts -= kept
        ends = {d for above, d in pairwise(visible) if roles[above] or above in signposts}
        inside = _extent([draft for draft in candidates if draft not in signposts], kept, ends)
    chosen = set(_without_menus(inside, kept))
    if chosen:
        chosen.update(_title_and_date_lines(visible, roles, chosen))
    for draft in drafts:
        draft.main = draft in chosen


def _evident(candidates: Sequence[Placed], signposts: set[Placed]) -> set[Placed]:
    """The document, where one unbroken stretch of prose has nearly all the page's words."""
    prose = [index for index, draft in enumerate(candidates) if _is_substantial(draft)]
    stretch = candidates[prose[0] : prose[-1] + 1] if prose else []
    size = sum(draft.prose for draft in stretch)
    is_all = size >= _NEARLY_ALL * sum(draft.prose for draft in candidates)
    is_prose = size >= _NEARLY_ALL * sum(len(draft.text) for draft in stretch)
    return set(stretch) if is_all and is_prose and signposts.isdisjoint(stretch) else set()


def _extracted(
    candidates: Sequence[Placed], tree: HtmlElement, furniture: set[HtmlElement]
) -> set[Placed]:
    from evidence_store.reading.html.extract import MainWords  # slow to load

    extract = MainWords(tree, furniture)
    return {draft for draft in candidates if draft.text in extract}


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
            within = [other for other in near if other.lies_in(box)]
            is_one_card = sum(other.kind is BlockKind.HEADING for other in within) == 1
            if len(within) > reach or not is_one_card:
                break
            card = within
        if sum(other.prose for other in card) <= _LONGEST_TEASER and not any(map(_is_offer, card)):
            teasers.update(card)
    # Teasers come in rows. One alone is a section whose heading happens to be a link.
    return teasers if sum(draft.level > 0 for draft in teasers) > 1 else set()


def _dated_tabs(candidates: Sequence[Placed]) -> Iterator[Placed]:
    """Many dated headings with nothing under them are an archive's scripted menu."""
    said = [draft for draft in candidates if draft.level or draft.link is None]
    empty = {d for d, below in pairwise(said) if d.level and below.level and YEAR.search(d.text)}
    for level, group in groupby(said, key=lambda draft: draft in empty and draft.level):
        if level and len(tabs := list(group)) >= _FEWEST_TABS:
            yield from tabs


def _extent(candidates: list[Placed], kept: set[Placed], ends: set[Placed]) -> list[Placed]:
    """The blocks between the anchors, beside them, or in the article that most of them are in.

    `ends` are the blocks that come right after furniture.
    """
    anchors = _anchors(candidates, kept)
    if not anchors:
        return candidates
    first, last = candidates.index(anchors[0]), candidates.index(anchors[-1])
    titles = (i for i in reversed(range(first)) if candidates[i].level == 1)
    first = next((i for i in titles if candidates[i].link is None), first)
    while first and _precedes(candidates[first - 1], candidates[first], ends):
        first -= 1
    last += _sequel(candidates[last + 1 :], ends)
    content = _commonest_content(anchors)
    homes = {anchor.place.container.getparent() for anchor in anchors}
    return [
        draft
        for index, draft in enumerate(candidates)
        if first <= index <= last
        or (index > last and draft in kept and len(draft.text) > _SHORTEST_ANCHOR / 2)
        or (content is not None and draft.place.content is content)
        or not homes.isdisjoint(draft.place.container.iterancestors())
    ]


def _precedes(above: Placed, first: Placed, ends: set[Placed]) -> bool:
    """Whether a block is a heading or the opening of the document that starts below it."""
    if above.kind is BlockKind.HEADING:
        return True
    if first.level == 1 or first in ends or above.link:
        return False
    is_wording = (
        ends_sentence(above.text) or ends_with_colon(above.text) or is_date_line(above.text)
    )
    is_item = above.kind is BlockKind.LIST_ITEM and len(above.text.split()) > _MOST_WORDS_ON_BUTTON
    return (
        is_wording
        or is_item
        or (above.prominent and not first.link)
        or above.prose >= _LONG_PARAGRAPH
    )


def _sequel(rest: Sequence[Placed], ends: set[Placed]) -> int:
    """How many blocks follow on from the document, before a menu or other furniture ends it."""
    length = links = 0
    for index, draft in enumerate(rest):
        is_link = draft.link and not _is_offer(draft)
        links = links + 1 if is_link else 0
        if draft in ends or links == _FEWEST_LINKS_IN_MENU or "©" in draft.text:
            break
        if not is_link and (not draft.level or has_figures(draft.text)):
            length = index + 1
    return length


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
    for above, draft in zip([None, *drafts], drafts, strict=False):
        if draft.link is None:
            has_begun = True
            yield draft
        elif has_begun and _states_terms(draft):
            yield draft
        elif draft.kind is BlockKind.HEADING:
            if draft.link is not Link.ELSEWHERE or draft.level == 1 or draft in kept:
                yield draft
        elif draft.link is Link.ELSEWHERE and (
            is_announced
            or (has_begun and draft in kept)
            or draft.kind is BlockKind.ROW
            or (above and not above.link and above.kind is draft.kind is BlockKind.LIST_ITEM)
            or (is_index and draft.depth and draft.place.content is not None)
            or (ends_sentence(draft.text) and len(draft.text) >= _SHORTEST_ANCHOR)
        ):
            yield draft
        if draft.link is None or not draft.depth:
            is_announced = draft.link is None and ends_with_colon(draft.text)


def _states_terms(draft: Placed) -> bool:
    """Price plans and the titles of an accordion are often links or buttons."""
    if draft.link is Link.CONTROL and draft.place.container.find("*[@aria-expanded]") is not None:
        return len(draft.text.split()) > _MOST_WORDS_ON_BUTTON
    return _is_offer(draft)


def _is_offer(draft: Placed) -> bool:
    return len(draft.text) <= _LONGEST_OFFER and has_price(draft.text)


def _title_and_date_lines(
    drafts: Sequence[Placed], roles: dict[Placed, set[Role]], chosen: set[Placed]
) -> list[Placed]:
    """These often stand apart from the text: in a page header, a margin or a footer."""
    apart = [d for d in drafts if d not in chosen and d.link is not Link.ELSEWHERE]
    frames = {Role.HEADER, Role.FOOTER}
    margins = {*frames, Role.SIDEBAR, Role.BANNER}
    found = [d for d in apart if roles[d] <= margins and is_date_line(d.text)]
    if len(found) > _MOST_DATE_LINES:  # a margin that lists other pages
        found = [draft for draft in found if roles[draft] <= frames]
    titles = [draft for draft in apart if draft.level == 1 and roles[draft] <= {Role.HEADER}]
    if titles and not any(draft.level == 1 for draft in chosen):
        title = titles[-1]
        beside = (d for d in apart if d.place.furniture == title.place.furniture and roles[d])
        found += [title, *(draft for draft in beside if draft.prose >= 2 * _SHORTEST_ANCHOR)]
    return found
