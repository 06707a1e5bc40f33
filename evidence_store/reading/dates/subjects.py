"""What a page tells of, such as a firm, a book or an event, has dates that are not the page's."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from evidence_store.reading.dates.patterns import ANY_REVISION, is_label, pattern

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_PAGE_TYPE = re.compile(r"(?:Article|Posting|Page|Report|Recipe|HowTo|CreativeWork|Review)$")
_PART_OF_PAGE = re.compile(r"(?:Blog|WebSite|WebPageElement|WPHeader|WPFooter|Legislation)$")
_THING_CLASS = re.compile(r"(?<![\w-])(?:[\w-]*infobox[\w-]*|vevent|h-?(?:event|product))(?![\w-])")
_CARD_CLASS = re.compile(r"(?<![\w-])(?:vcard|h-card)(?![\w-])")
_BYLINE_CLASS = re.compile("author|byline|meta|post|entry")
_THING_DATES = (
    *("startDate", "endDate", "releaseDate", "foundingDate", "birthDate", "deathDate"),
    *("validFrom", "validThrough"),
)
_ABOUT_THE_PAGE = re.compile(
    r"(?:versi[oó]n|rev(?:ision)?|status|authors?|by|from|owner|approved by|editors?|tags|topics?"
    r"|categor(?:y|ies)|source|reading time|views|contact|date|datum|autor|auteur)?\W*",
    re.IGNORECASE,
)
_FEWEST_FACTS = 2
_LONGEST_SHEET = 2000
_MOST_ROWS = 50


def nodes_in(json_ld: str) -> Iterator[dict[str, Any]]:
    """The nodes that a script is about, without their comments, images and lists."""
    try:
        pending = [json.loads(json_ld.strip().removesuffix(";"), strict=False)]
    except (ValueError, RecursionError):
        return
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict):
            pending += [node.get("@graph"), node.get("mainEntity")]
            yield node


def describes_a_page(node: dict[str, Any]) -> bool:
    types = node.get("@type")
    names = types if isinstance(types, list) else [types]
    return any(isinstance(name, str) and _PAGE_TYPE.search(name) for name in names)


def is_about_a_thing(element: HtmlElement) -> bool:
    """Whether microdata or a microformat says that the element is about something else."""
    names = element.get("class", "").lower()
    if _THING_CLASS.search(names) or _has_other_type(element):
        return True
    if _CARD_CLASS.search(names):  # An author's card may hold the whole byline.
        return not _BYLINE_CLASS.search(names)
    return element.get("itemtype", "").endswith("/Review")


def is_property_of_a_thing(element: HtmlElement) -> bool:
    """Also where the thing is all that the page is about."""
    owner = next((e for e in element.iterancestors() if e.get("itemtype")), None)
    return owner is not None and _has_other_type(owner)


def is_fact_sheet(element: HtmlElement) -> bool:
    """Whether it lists facts by name, such as a publisher and a price, that no page has."""
    if element.tag == "dl":
        names = element.findall(".//dt")[:_MOST_ROWS]
    elif element.tag == "table" and element.find(".//table") is None:
        names = [row[0] for row in element.findall(".//tr")[:_MOST_ROWS] if len(row) == 2]
    else:
        return False
    if pattern(ANY_REVISION).search(element.text_content()[:_LONGEST_SHEET]):
        return False  # Records are updated, and the things that they describe are not.
    words = (" ".join(name.text_content().split()) for name in names)
    return sum(not is_label(w) and not _ABOUT_THE_PAGE.fullmatch(w) for w in words) >= _FEWEST_FACTS


def days_of_things(tree: HtmlElement) -> set[str]:
    """The days that the markup gives to events, products and people, and not to the page too."""
    scripts = (s for s in tree.iter("script") if "ld+json" in s.get("type", "").lower())
    nodes = [node for script in scripts for node in nodes_in(script.text or "")]
    days = {str(node[name])[:10] for node in nodes for name in _THING_DATES if name in node}
    for element in tree.iterfind(".//*[@itemprop]"):
        if element.get("itemprop") in _THING_DATES:
            days.add((element.get("datetime") or element.get("content") or "")[:10])
    return days - {str(n.get("datePublished"))[:10] for n in nodes if describes_a_page(n)}


def _has_other_type(element: HtmlElement) -> bool:
    types = [name.rstrip("/") for name in element.get("itemtype", "").split()]
    return bool(types) and not any(_PAGE_TYPE.search(t) or _PART_OF_PAGE.search(t) for t in types)
