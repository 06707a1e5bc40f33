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

PERHAPS_CONTENT = "perhaps content"
"""In a style: the `content` from a rule of which we cannot tell whether it applies."""

_SIMPLE = re.compile(r"[a-z][a-z0-9]*|[.#](?:[\w-]|\\[^\da-f])+")
_PSEUDO_ELEMENT = re.compile(r"::|:before|:after")
_SIDE = re.compile(r":(before|after)$")
_NONE_OF = re.compile(r":not\([^()\"']*\)")
_HIDING = ("display", "visibility", "opacity")
_HIDES = re.compile(r"none|hidden|collapse|0[a-z]*|var\(.*")
_NO_CONTENT = ("none", "normal", '""')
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
    holds: bool
    """False if we cannot tell whether its rule applies."""


Style = dict[str, Winner]


class _Origin(NamedTuple):
    unlayered: bool
    specificity: tuple[int, int, int]
    order: int
    is_settled: bool = True
    holds: bool = True


_INLINE = _Origin(True, (1 << 30, 0, 0), 0)


class Cascade:
    def __init__(self, tree: HtmlElement, hosts: Mapping[HtmlElement, HtmlElement]) -> None:
        """`hosts` gives the element that a sheet of a shadow root is confined to."""
        self.styles: defaultdict[HtmlElement, Style] = defaultdict(dict)
        self.generated: dict[str, defaultdict[HtmlElement, Style]] = {
            side: defaultdict(dict) for side in ("before", "after", "marker")
        }
        self.showable: set[str] = set()
        """The classes and ids that some rule shows, whether or not it applies now."""
        self.perhaps_shown: set[str] = set()
        """Those that a rule shows of which we cannot tell."""
        own = [s for s in tree.iter("style") if next(s.iterancestors(*_INERT), None) is None]
        self._named = _by_name(tree) if own else {}
        rules = [
            (rule, hosts.get(sheet))
            for sheet in own
            for rule in sheets.rules(sheet.text or "", sheet.get("media", ""), self._named.keys())
        ]
        # Matching is slow, and most rules with a context can only undo one that hides, or style
        # what another one draws.
        self._hidden: set[HtmlElement] = set()
        for order, (rule, host) in sorted(enumerate(rules), key=lambda r: _only_alters(r[1][0])):
            self._apply(rule, order, host)

    def style(self, element: HtmlElement) -> Style:
        style = self.styles.get(element, {})
        if (own := element.get("style")) and (declared := sheets.inline(own)):
            _merge(style := dict(style), declared, _INLINE)
        return style

    def _apply(self, rule: Rule, order: int, host: HtmlElement | None) -> None:
        key, own_names, names = _names(rule.selector)
        declarations = rule.declarations
        if _shows(declarations) and not _PSEUDO_ELEMENT.search(rule.selector):
            self.showable.update(own_names)
            self.perhaps_shown.update(own_names if rule.applies is Applies.PERHAPS else ())
        if rule.applies is Applies.NO or not all(name in self._named for name in names):
            return
        found = [host] if host is not None and rule.selector == ":host" else self._under(key, host)
        if _only_alters(rule):
            added = _SIDE.search(rule.selector)
            altered = self.generated[added[1]] if added else self._hidden
            found = [element for element in found if element in altered] if altered else []
        if not found or not (selector := _compiled(rule.selector)):
            return
        holds = rule.applies is Applies.YES and selector.is_known
        if not holds:
            declarations = {
                PERHAPS_CONTENT if name == "content" else name: declared
                for name, declared in declarations.items()
                if name == "content" or declared.value in ("none", "hidden")
            }
        side = selector.pseudo_element
        styles = self.generated.get(side) if side else self.styles
        if styles is None or not declarations:
            return
        origin = _Origin(not rule.layered, selector.specificity, order, selector.is_plain, holds)
        hides = not side and _hides(declarations)
        for element in filter(selector.test, found) if selector.test else found:
            _merge(styles[element], declarations, origin)
            if hides:
                self._hidden.add(element)

    def _under(self, key: str, host: HtmlElement | None) -> list[HtmlElement]:
        if key[0] == "@" and key not in self._named:
            self._named[key] = self._named["*"][0].xpath(f"//{key}/..")
        found = self._named.get(key, [])
        return found if host is None else [e for e in found if host in e.iterancestors()]


def _only_alters(rule: Rule) -> bool:
    if _SIDE.search(rule.selector):
        content = rule.declarations.get("content")
        return "picture" not in rule.declarations and (not content or content.value in _NO_CONTENT)
    return (
        not _SIMPLE.fullmatch(rule.selector)
        and all(name in (*_HIDING, "max-height", "font-weight") for name in rule.declarations)
        and not _hides(rule.declarations)
    )


def _hides(declarations: Mapping[str, Declared]) -> bool:
    values = (declarations[name].value for name in (*_HIDING, "max-height") if name in declarations)
    return any(_HIDES.fullmatch(value) for value in values)


def _shows(declarations: Mapping[str, Declared]) -> bool:
    display, visibility = declarations.get("display"), declarations.get("visibility")
    return bool(display and display.value != "none") or bool(
        visibility and visibility.value == "visible"
    )


def _merge(style: Style, declarations: Mapping[str, Declared], origin: _Origin) -> None:
    for name, (value, important) in declarations.items():
        rank = (important, origin.unlayered, origin.specificity, origin.order)
        if name not in style or style[name].rank < rank:
            style[name] = Winner(rank, value, origin.is_settled, origin.holds)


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
    is_known: bool = True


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
    steps = sheets.steps(selector.replace(":root", "html"))
    own = sheets.names_in(steps[-1])
    tag, attribute = _TAG.match(steps[-1]), re.search(r"\[([a-z][a-z-]*)[^\]]*\]$", selector)
    key = own[-1] if own else tag[0].lower() if tag else "@" + attribute[1] if attribute else "*"
    return key, own, sheets.names_in(" ".join(steps))


@lru_cache(maxsize=1 << 12)
def _compiled(text: str) -> _Selector | None:
    """A selector that the library does not know may match all that has its class or id."""
    if _SIMPLE.fullmatch(text) or text == ":host":
        specificity = (int(text[0] == "#"), int(text[0] in ".:"), int(text[0].isalpha()))
        return _Selector(None, specificity, None, True)
    side = added[1] if (added := _SIDE.search(text)) else None
    is_named = _names(text)[1] and (side or not _PSEUDO_ELEMENT.search(text))
    unknown = _Selector(None, (0, 2, 0), side, False, is_known=False) if is_named else None
    if len(steps := sheets.steps(text)) > _MOST_STEPS:
        return unknown
    try:
        [parsed] = cssselect.parse(_NONE_OF.sub(lambda m: m[0].replace(",", "):not("), text))
        test = etree.XPath(f"boolean(self::{_TRANSLATOR.xpath(parsed.parsed_tree)})")
    except (cssselect.SelectorError, etree.XPathError, ValueError):
        return unknown
    side = str(parsed.pseudo_element) if parsed.pseudo_element else None
    is_plain = len(steps) == 1 and not re.search(r"(?<!\\)[:\[]", text)
    return _Selector(test, parsed.specificity(), side, is_plain)
