"""Where markup misleads: parts of the document named like furniture, and banners with no name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml.html import HtmlElement

from evidence_store.reading.html.furniture import Furniture, Role
from evidence_store.reading.html.places import Placed
from evidence_store.reading.typography import ends_sentence, marker

_SHORTEST_DOCUMENT = 1000
_SHORTEST_PROSE = 80
_MOST_BLOCKS_IN_BANNER = 12
_FRAMES = (Role.HEADER, Role.FOOTER)
_NOTES = (Role.SIDEBAR, Role.BANNER)
_CONSENT = re.compile(
    r"\b(?:accept|agree|allow all|got it|ok|akzeptieren|zustimmen|einverstanden|accepter|j.accepte"
    r"|acept(?:ar|o)|accetta|aceitar|accepteren|akkoord)\b|同意|接受",
    re.IGNORECASE,
)


def false_furniture(drafts: Sequence[Placed]) -> set[HtmlElement]:
    """The elements that look like furniture, but hold the document or a part of it."""
    members: defaultdict[Furniture, list[int]] = defaultdict(list)
    for index, draft in enumerate(drafts):
        for furniture in draft.place.furniture:
            members[furniture].append(index)
    total = sum(d.prose for d in drafts if not any(f.certain for f in d.place.furniture))
    found = {
        furniture.element
        for furniture, indexes in members.items()
        if _wraps_document(furniture, sum(drafts[index].prose for index in indexes), total)
    }
    prose = [
        index
        for index, draft in enumerate(drafts)
        if _is_prose(draft) and all(f.element in found for f in draft.place.furniture)
    ]
    homes = Counter(drafts[index].place.container.getparent() for index in prose)
    for furniture, indexes in members.items() if prose else ():
        is_amid = prose[0] < indexes[0] and indexes[-1] < prose[-1]
        is_beside = any(
            homes[parent] > (not is_amid) and (is_amid or parent.tag != "body")
            for parent in islice(furniture.element.iterancestors(), 2)
        )
        if _is_part(furniture, [drafts[index] for index in indexes], is_amid, is_beside):
            found.add(furniture.element)
    return found


def consent_banners(drafts: Sequence[Placed]) -> Iterator[Placed]:
    """Small boxes outside the article that speak of cookies and have a button to accept them."""
    for index, button in enumerate(drafts):
        if not button.link or button.place.content is not None or not _CONSENT.search(button.text):
            continue
        reach = _MOST_BLOCKS_IN_BANNER
        near = drafts[max(0, index - reach) : index + reach + 1]
        for box in (button.place.container, *islice(button.place.container.iterancestors(), 4)):
            within = [draft for draft in near if draft.lies_in(box)]
            if box.tag == "body" or len(within) > reach or any(d.level == 1 for d in within):
                break
            if any(draft.prose and "cookie" in draft.text.lower() for draft in within):
                # A section of a cookie policy has similar siblings, and a banner has none.
                if not _has_twin(box):
                    yield from within
                break


def _has_twin(box: HtmlElement) -> bool:
    return any(
        other is not None and (other.tag, other.get("class")) == (box.tag, box.get("class"))
        for other in (box.getprevious(), box.getnext())
    )


def _is_prose(draft: Placed) -> bool:
    return draft.prose >= _SHORTEST_PROSE and ends_sentence(draft.text)


def _wraps_document(furniture: Furniture, size: int, total: int) -> bool:
    """Of furniture that has most of the words: was its tag left open, or its name misread?"""
    element, role = furniture
    if size <= total / 2:
        return False
    if element.xpath(".//main | .//*[@role='main']"):
        return True
    has_title = element.find(".//h1") is not None
    if role is Role.POP_UP and size > total and (has_title or size > _SHORTEST_DOCUMENT):
        in_content = next(element.iterancestors("main", "article"), None) is not None
        if in_content or not _has_controls(element):
            return True
    if size > _SHORTEST_DOCUMENT:
        return has_title or not furniture.certain
    if role is Role.SIDEBAR and total - size < _SHORTEST_PROSE and element.tag != "aside":
        return True
    return has_title and role in (*_NOTES, Role.PROMOTION)


def _is_part(furniture: Furniture, own: Sequence[Placed], is_amid: bool, is_beside: bool) -> bool:
    """`is_amid`: prose comes before and after it. `is_beside`: it shares a parent with prose."""
    element, role = furniture
    if role is Role.NAVIGATION:
        return False
    if sum(draft.link is not None for draft in own) * 2 > len(own):
        return False
    if role in _FRAMES:
        heads_section = role is Role.HEADER and own[0].level > 1 and own[0].link is None
        return is_amid or is_beside or heads_section or _is_attribution(element)
    if role in _NOTES:
        return is_beside
    # A section on cookies, comments or newsletters, and not a box that offers them.
    if not own[0].level or any(draft.link for draft in own) or _has_controls(element):
        return False
    return bool(marker(own[0].text)) or (is_beside and (is_amid or role is Role.PROMOTION))


def _is_attribution(footer: HtmlElement) -> bool:
    return any(parent.tag == "blockquote" for parent in islice(footer.iterancestors(), 1))


def _has_controls(element: HtmlElement) -> bool:
    return next(element.iter("button", "input", "textarea", "time"), None) is not None
