"""The name of the tab that opens each panel."""

from itertools import groupby, islice

from lxml import etree
from lxml.html import HtmlElement

from evidence_store.reading.typography import tidy

_LONGEST_NAME = 80
_FARTHEST = 20
_PANELS = etree.XPath(
    "//@role[. = 'tabpanel']/.."
    " | //@class[contains(., 'tab-pane') or contains(., 'tabbed-block')]/.."
)
_TABS = etree.XPath("descendant-or-self::*[@role='tab'] | self::*[@class='tabbed-labels']/label")
_OWN_NAMES = ("aria-label", "data-title", "data-label", "data-tab-title", "title")
_POINTERS = ("aria-controls", "href", "data-bs-target", "data-target")


def tab_names(tree: HtmlElement) -> dict[HtmlElement, str]:
    panels: list[HtmlElement] = [p for p in _PANELS(tree) if not _wraps_panels(p)]
    if not panels:
        return {}
    by_id = {element.get("id"): element for element in tree.xpath("//*[@id]")}
    openers = {
        target.removeprefix("#"): element
        for element in reversed(list(tree.iter("a", "button", "li", "label", "div", "span")))
        for target in map(element.get, _POINTERS)
        if target
    }
    names = {}
    for _, group in groupby(panels, key=HtmlElement.getparent):
        siblings = list(group)
        for panel, tab in zip(siblings, _tabs_before(siblings), strict=True):
            tabs = (
                by_id.get(panel.get("aria-labelledby", "")),
                openers.get(panel.get("id", "")),
                tab,
            )
            found = [e.text_content() for e in tabs if e is not None] + [
                panel.get(n, "") for n in _OWN_NAMES
            ]
            if name := next((n for n in map(tidy, found) if 0 < len(n) <= _LONGEST_NAME), None):
                names[panel] = name
    return names


def _wraps_panels(element: HtmlElement) -> bool:
    return "tab-panels" in element.get("class", "") or "tab-panes" in element.get("class", "")


def _tabs_before(panels: list[HtmlElement]) -> list[HtmlElement | None]:
    """In the order of the panels. If only one panel is in the page, it is the selected tab's."""
    for box in (panels[0], *panels[0].xpath("parent::* | parent::*/parent::*")[::-1]):
        for previous in islice(box.itersiblings(preceding=True), _FARTHEST):
            tabs = _TABS(previous)
            selected = [tab for tab in tabs if tab.get("aria-selected") == "true"]
            if tabs:
                fitting = (found for found in (tabs, selected) if len(found) == len(panels))
                return next(fitting, [None] * len(panels))
    return [None] * len(panels)
