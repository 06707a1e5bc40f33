"""Which of a page's own rules win on each element, on a desktop screen with no script run."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import cssselect
from cssselect.xpath import XPathExpr
from lxml import etree
from lxml.html import HtmlElement

from evidence_store.reading.html import sheets
from evidence_store.reading.html.sheets import Applies, Declared, Rule

_SIMPLE = re.compile(r"[a-z][a-z0-9]*|[.#](?:[\w-]|\\[^\da-f])+")
_PSEUDO_ELEMENT = re.compile(r"::|:before|:after")
_HIDING = ("display", "visibility", "opacity")
_INERT = ("noscript", "template")
_TAG = re.compile(r"[a-zA-Z][\w-]*")
# Matching can take time that grows with the power of a selector's length.
_MOST_STEPS = 8


class Winner(NamedTuple):
    rank: tuple[bool, bool, tuple[int, int, int], int]
    """Importance, being in no layer, specificity, then order."""
    value: str
    is_settled: bool
    """False if a script, a pointer or another screen could easily change it."""


Style = dict[str, Winner]
_INLINE = (1 << 30, 0, 0)


class Cascade:
    def __init__(self, tree: HtmlElement, hosts: Mapping[HtmlElement, HtmlElement]) -> None:
        """`hosts` gives the element that a sheet of a shadow root is confined to."""
        self.styles: defaultdict[HtmlElement, Style] = defaultdict(dict)
        self.generated: dict[str, defaultdict[HtmlElement, Style]] = {
            side: defaultdict(dict) for side in ("before", "after")
        }
        self.showable: set[str] = set()
        """The classes and ids that some rule shows, whether or not it applies now."""
        own = [s for s in tree.iter("style") if next(s.iterancestors(*_INERT), None) is None]
        self._named = _by_name(tree) if own else {}
        rules = [
            (rule, hosts.get(sheet))
            for sheet in own
            for rule in sheets.rules(sheet.text or "", sheet.get("media", ""), self._named.keys())
        ]
        # Matching is slow, and most rules with a context can only undo one that hides.
        self._hidden: set[HtmlElement] = set()
        for order, (rule, host) in sorted(enumerate(rules), key=lambda r: _only_undoes(r[1][0])):
            self._apply(rule, order, host)

    def style(self, element: HtmlElement) -> Style:
        style = self.styles.get(element, {})
        if (own := element.get("style")) and (declared := sheets.inline(own)):
            _merge(style := dict(style), declared, True, _INLINE, 0, is_settled=True)
        return style

    def _apply(self, rule: Rule, order: int, host: HtmlElement | None) -> None:
        key, own_names, names = _names(rule.selector)
        declarations = rule.declarations
        if _shows(declarations) and not _PSEUDO_ELEMENT.search(rule.selector):
            self.showable.update(own_names)
        if rule.applies is Applies.PERHAPS:
            declarations = {n: d for n, d in declarations.items() if d.value in ("none", "hidden")}
        if (
            rule.applies is Applies.NO
            or not declarations
            or not all(n in self._named for n in names)
        ):
            return
        if key[0] == "@" and key not in self._named:
            self._named[key] = self._named["*"][0].xpath(f"//{key}/..")
        found = self._named.get(key, [])
        if _only_undoes(rule):
            found = list(self._hidden.intersection(found))
        if not found or not (selector := _compiled(rule.selector)):
            return
        side = selector.pseudo_element
        styles = self.generated.get(side) if side else self.styles
        if styles is None or (side and "content" not in declarations):
            return
        rank = (not rule.layered, selector.specificity, order)
        is_settled, hides = selector.is_plain and rule.applies is Applies.YES, _hides(declarations)
        for element in filter(selector.test, found) if selector.test else found:
            if host is None or host in element.iterancestors():
                _merge(styles[element], declarations, *rank, is_settled=is_settled)
                if hides:
                    self._hidden.add(element)


def _only_undoes(rule: Rule) -> bool:
    return (
        not _SIMPLE.fullmatch(rule.selector)
        and all(name in (*_HIDING, "font-weight") for name in rule.declarations)
        and not _hides(rule.declarations)
    )


def _hides(declarations: Mapping[str, Declared]) -> bool:
    values = (declarations[name].value for name in _HIDING if name in declarations)
    return any(value in ("none", "hidden", "collapse", "0") for value in values)


def _shows(declarations: Mapping[str, Declared]) -> bool:
    display, visibility = declarations.get("display"), declarations.get("visibility")
    return bool(display and display.value != "none") or bool(
        visibility and visibility.value == "visible"
    )


def _merge(
    style: Style,
    declarations: Mapping[str, Declared],
    unlayered: bool,
    specificity: tuple[int, int, int],
    order: int,
    *,
    is_settled: bool,
) -> None:
    for name, (value, important) in declarations.items():
        rank = (important, unlayered, specificity, order)
        if name not in style or style[name].rank < rank:
            style[name] = Winner(rank, value, is_settled)


def _by_name(tree: HtmlElement) -> dict[str, list[HtmlElement]]:
    """Elements by tag, `.class` and `#id`, and all of them under `*`."""
    named = defaultdict(list, {"*": list(tree.iter())})
    classed = defaultdict(list)
    for element in named["*"]:
        named[str(element.tag)].append(element)
        classed[element.get("class", "")].append(element)
    for classes, elements in classed.items():
        for name in classes.split():
            named["." + name] += elements
    for element in tree.xpath("//@id/.."):
        named["#" + element.get("id")].append(element)
    return named


class _Selector(NamedTuple):
    test: etree.XPath | None
    specificity: tuple[int, int, int]
    pseudo_element: str | None
    is_plain: bool
    """It depends on nothing but the element's own tag, classes and id."""


class _FromTheRight(cssselect.HTMLTranslator):
    """Tests one element, as browsers do. Searching the whole page for each selector is slow."""

    def xpath_descendant_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"ancestor::{left}")

    def xpath_child_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"parent::{left}")

    def xpath_direct_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"preceding-sibling::*[1]/self::{left}")

    def xpath_indirect_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"preceding-sibling::{left}")


_TRANSLATOR = _FromTheRight()


@lru_cache(maxsize=1 << 13)
def _names(selector: str) -> tuple[str, list[str], list[str]]:
    """A name to look its elements up by, their own classes and ids, and all that it names."""
    steps = sheets.steps(selector)
    own = sheets.names_in(steps[-1])
    tag, attribute = _TAG.match(steps[-1]), re.search(r"\[([a-z][a-z-]*)[^\]]*\]$", selector)
    key = own[-1] if own else tag[0].lower() if tag else "@" + attribute[1] if attribute else "*"
    return key, own, sheets.names_in(" ".join(steps))


@lru_cache(maxsize=1 << 12)
def _compiled(text: str) -> _Selector | None:
    """None for a selector that the library does not know."""
    if _SIMPLE.fullmatch(text):
        specificity = (int(text[0] == "#"), int(text[0] == "."), int(text[0].isalpha()))
        return _Selector(None, specificity, None, True)
    if len(steps := sheets.steps(text)) > _MOST_STEPS:
        return None
    try:
        [parsed] = cssselect.parse(text)
        test = etree.XPath(f"boolean(self::{_TRANSLATOR.xpath(parsed.parsed_tree)})")
    except (cssselect.SelectorError, etree.XPathError, ValueError):
        return None
    side = str(parsed.pseudo_element) if parsed.pseudo_element else None
    is_plain = len(steps) == 1 and not re.search(r"(?<!\\)[:\[]", text)
    return _Selector(test, parsed.specificity(), side, is_plain)
