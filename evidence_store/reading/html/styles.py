"""What a page's attributes and own style sheets say about how an element shows.

This is no cascade. Text counts as hidden only when nothing on the page could show it.
"""

import re
from collections.abc import Iterator
from enum import Flag, auto

from lxml.html import HtmlElement


class Look(Flag):
    PLAIN = 0
    HIDDEN = auto()
    STRUCK = auto()
    BOLD = auto()
    RAISED = auto()
    LOWERED = auto()
    BOXED = auto()
    """On a line of its own, whatever its tag."""
    SPREAD = auto()
    """Its children are boxes of their own."""


PLAIN = Look.PLAIN
"""Nearly every element's look. Testing for it by identity spares the slow flag operations."""

_BY_TAG = {
    **dict.fromkeys(("s", "del", "strike"), Look.STRUCK),
    **dict.fromkeys(("b", "strong"), Look.BOLD),
    "sup": Look.RAISED,
    "sub": Look.LOWERED,
    "noscript": Look.HIDDEN,
}
_DECLARATIONS = {
    Look.HIDDEN: re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)"),
    Look.STRUCK: re.compile(r"text-decoration(?:-line)?\s*:[^;:]{0,80}line-through"),
    Look.BOLD: re.compile(r"(?<![\w-])font-weight\s*:\s*(?:bold|[6-9]00)"),
    Look.BOXED: re.compile(r"display\s*:\s*(?:block|flex|grid|list-item|table)"),
    Look.SPREAD: re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)"),
    Look.RAISED: re.compile(r"vertical-align\s*:\s*super"),
    Look.LOWERED: re.compile(r"vertical-align\s*:\s*sub"),
}
_SHOWS = re.compile(r"(?<![\w-])(?:display\s*:\s*(?!none)[a-z]|visibility\s*:\s*visible)")
_RELEVANT = re.compile(r"display|visibility|line-through|font-weight|vertical-align")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NAME = r"[.#](?:[\w-]|\\.)+"
_SIMPLE_SELECTOR = re.compile(rf"([a-z][a-z0-9]*)?({_NAME})")
_DESCENDANT_SELECTOR = re.compile(r"(?:[\w.#-]+[\s>]+)*\w*(?:\.[\w-]+)+")
_COMBINATOR = re.compile(r"[\s>+~]+")
# Their rules are in frameworks' style sheets, which a capture does not hold.
_BY_CLASS = {
    **dict.fromkeys((".line-through", ".text-decoration-line-through"), Look.STRUCK),
    **dict.fromkeys((".strikethrough", ".strike-through"), Look.STRUCK),
    **dict.fromkeys((".block", ".d-block"), Look.BOXED),
    **dict.fromkeys((".flex", ".d-flex", ".inline-flex"), Look.SPREAD),
}
_MOST_CONTEXTS = 20
# Panels that a reader opens are part of the document, open or not.
_PANEL = re.compile(
    r"accordion|collaps|\btabs?[-_]*(?:pane|content|item)|faq|expand|spoiler"
    r"|toggle[-_]*(?:content|body|text)|(?:read|show)[-_]?more",
    re.IGNORECASE,
)
# Where React streams finished content, for a script to move into place.
_STREAMED = re.compile(r"S:[0-9a-f]+")


class Styles:
    def __init__(self, tree: HtmlElement) -> None:
        self._rules: dict[str, Look] = {}
        self._struck_within: dict[str, list[set[str]]] = {}
        """For rules like `.price .old`: by the last name, the names that must stand around it."""
        self._showable: set[str] = set()
        self._revealed: set[HtmlElement] = set()
        self._tree = tree
        self._controlled: set[str] | None = None
        for sheet in tree.iter("style"):
            applies = sheet.get("media", "all").strip().lower() in ("", "all", "screen")
            applies &= next(sheet.iterancestors("noscript", "template"), None) is None
            for selectors, declarations, unconditional in _rules(sheet.text or ""):
                self._learn(selectors, declarations.lower(), applies and unconditional)
        self._ids = {name.partition("#")[2] for name in (*self._rules, *self._showable)}
        self._looks: dict[tuple[str, str | None, str | None, str | None], Look] = {}

    def reveal(self, element: HtmlElement) -> None:
        self._revealed.add(element)

    def look(self, element: HtmlElement) -> Look:
        tag, name = str(element.tag), element.get("id")
        key = (tag, element.get("class"), element.get("style"), name if name in self._ids else None)
        if (look := self._looks.get(key)) is None:
            look = self._looks[key] = self._styled(*key)
        if element.get("hidden") is not None or (tag == "dialog" and element.get("open") is None):
            look |= Look.HIDDEN
        if self._struck_within and self._is_struck_in_context(element):
            look |= Look.STRUCK
        if look is not PLAIN and Look.HIDDEN in look and self._opens(element):
            look &= ~Look.HIDDEN
        return look

    def _styled(self, tag: str, classes: str | None, style: str | None, id: str | None) -> Look:
        look = _BY_TAG.get(tag, Look.PLAIN)
        if style := (style or "").lower():
            look |= _declared(style)
        names = ["." + name for name in (classes or "").split()] + (["#" + id] if id else [])
        for name in _BY_CLASS.keys() & names:
            look |= _BY_CLASS[name]
        could_show = _SHOWS.search(style or "") or not self._showable.isdisjoint(names)
        for name in names:
            if ruled := self._rules.get(name) or self._rules.get(tag + name):
                look |= ruled & ~Look.HIDDEN if could_show else ruled
        return look

    def _is_struck_in_context(self, element: HtmlElement) -> bool:
        contexts = [c for name in _names(element) for c in self._struck_within.get(name, ())]
        if not contexts:
            return False
        around = {name for outer in (element, *element.iterancestors()) for name in _names(outer)}
        return any(context <= around for context in contexts[:_MOST_CONTEXTS])

    def _learn(self, selectors: str, declarations: str, unconditional: bool) -> None:
        look = _declared(declarations) if unconditional else PLAIN
        shows = _SHOWS.search(declarations)
        if look is PLAIN and not shows:
            return
        for selector in map(str.strip, selectors.split(",")):
            if shows and "::" not in selector and not selector.endswith((":before", ":after")):
                subject = _COMBINATOR.split(selector)[-1]
                self._showable.update(n.replace("\\", "") for n in re.findall(_NAME, subject))
            if look and _SIMPLE_SELECTOR.fullmatch(selector):
                name = selector.replace("\\", "")
                self._rules[name] = self._rules.get(name, Look.PLAIN) | look
            elif Look.STRUCK in look and _DESCENDANT_SELECTOR.fullmatch(selector):
                *context, name = re.findall(_NAME, selector)
                self._struck_within.setdefault(name, []).append(set(context))

    def _opens(self, element: HtmlElement) -> bool:
        if element in self._revealed or element.tag in ("html", "body"):
            return True
        if element.get("hidden") == "until-found" or element.get("role") == "tabpanel":
            return True
        if self._controlled is None:
            controls = self._tree.xpath("//@aria-controls")
            self._controlled = {name for names in controls for name in names.split()}
        name = element.get("id", "")
        if name in self._controlled or _STREAMED.fullmatch(name):
            return True
        parent = element.getparent()
        is_panel = _PANEL.search(element.get("class", "")) or (
            parent is not None and _PANEL.search(parent.get("class", ""))
        )
        return bool(is_panel) and element.tag in ("div", "section", "dd", "p", "ul", "ol")


def _names(element: HtmlElement) -> list[str]:
    return [*("." + name for name in element.get("class", "").split()), "#" + element.get("id", "")]


def _declared(declarations: str) -> Look:
    look = PLAIN
    for candidate, pattern in _DECLARATIONS.items():
        if pattern.search(declarations):
            look |= candidate
    return look


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """The selectors and declarations of each rule that matters, and whether it always applies."""
    preludes: list[str] = []
    conditions = 0
    pieces = re.split(r"([{}])", _COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            preludes.append(text.rpartition(";")[2].strip())
            conditions += not preludes[-1].startswith("@layer")
        elif preludes:
            selectors = preludes.pop()
            conditions -= not selectors.startswith("@layer")
            if _RELEVANT.search(text):
                # In a nested at-rule the declarations belong to the rule around it.
                subject = preludes[-1] if selectors.startswith("@") and preludes else selectors
                yield subject, text, conditions == 0
