"""A laid-out page as one HTML file without scripts, which says what was seen.

The page's own `<style>` elements stay, so that it reads like a plain fetch of the same wording.
The marks that are added can only withhold text. What was seen is said in ordinary CSS, so a page
that imitates it really shows that text.
"""

import re
import unicodedata
from collections.abc import Iterator
from html import escape

from evidence_store.models.base import storable
from evidence_store.models.rendered import PREFIX, RENDERED, SHOWN, UNSEEN, Unseen
from evidence_store.models.urls import web_url
from evidence_store.web.browser.dom import TEXT, Colour, Document, Node, children_in_order, is_large
from evidence_store.web.browser.generated import Generated
from evidence_store.web.browser.sight import WHITE, Sight
from evidence_store.web.browser.traffic import site_of
from evidence_store.web.connections import Budget

_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
    | {"track", "wbr", "param", "frame", "basefont", "isindex", "keygen", "bgsound"}
)
_DROPPED = frozenset(("noscript", "template", "noembed", "noframes", "base"))
# A parser would take what follows these for text, or merge them with the page's own.
_RENAMED = {"xmp": "pre", "plaintext": "pre", "frameset": "div"}
_ONCE = frozenset(("html", "head", "body"))
# The browser draws what is in these itself, so it has no layout to judge by.
_WHOLE = frozenset(("svg", "select", "textarea", "head"))
_ONLY_TEXT = frozenset(("title", "textarea", "style", "script"))
_DATA_SCRIPT = re.compile(r"ld\+json|math/tex", re.IGNORECASE)
_NAME = re.compile(r"[a-zA-Z][\w:.-]*", re.ASCII)
_LEFT_OUT = re.compile(rf"on\w+|srcdoc|nonce|{PREFIX}.*", re.IGNORECASE)
_INLINE = frozenset(("span", "a", "b", "i", "em", "strong", "small"))
_STRUCK = "text-decoration:line-through!important"
_SHOWN_RULE = (
    f"{f'[{SHOWN}]' * 4}"
    "{display:revert!important;visibility:visible!important;opacity:1!important}"
)
# Other glyphs are ornaments, and a plain fetch, which lacks them, would be another version.
_SIGNS = frozenset("✓✔✅✗✘✕✖❌☐☑")
_GLYPH = f"{PREFIX}glyph-"


def to_html(document: Document, budget: Budget) -> str:
    """It starts with a byte order mark, which outranks the charset that the server named."""
    rules = {_SHOWN_RULE: None}
    markup = "".join(_Writer(document, rules, budget).write()).removesuffix("</html>")
    return storable(f"\ufeff<!doctype html>{markup}<style>{''.join(rules)}</style></html>")


class _Writer:
    def __init__(
        self,
        document: Document,
        rules: dict[str, None],
        budget: Budget,
        ground: Colour = WHITE,
        *,
        is_frame: bool = False,
        is_faint: bool = False,
    ) -> None:
        self._document, self._rules, self._budget = document, rules, budget
        self._is_frame, self._is_faint = is_frame, is_faint
        self._sight = Sight(document, ground, budget)
        self._added = Generated(document)
        self._present: set[Node] = set()
        """What is laid out and visible, or holds something that is."""
        for node in reversed(document.nodes):
            if node in self._present or node.style.get("visibility") == "visible":
                self._present.update((node, node.parent or node))
        frames = (node.frame for node in self._present if node.frame)
        self._size = sum(map(_text_size, (document, *frames)))

    def write(self) -> Iterator[str]:
        # Scripts can nest elements deeper than Python can recurse.
        stack: list[str | tuple[Node, Node | None]] = [
            (child, None) for child in self._document.nodes[0].children
        ]
        while stack:
            if isinstance(item := stack.pop(), str):
                yield item
                continue
            node, whole = item
            self._budget.left()
            if node.name == TEXT:
                yield self._text(node, whole)
            elif node.pseudo:
                yield self._generated(node)
            elif name := self._name(node):
                yield self._start(node, name, whole)
                if name in _VOID:
                    continue
                stack.append(f"</{name}>")
                if node.name in ("iframe", "frame", "object") and node.frame and name == "div":
                    yield from self._frame(node, node.frame)
                elif name in _ONLY_TEXT:
                    yield _only_text(node)
                elif _is_leaf(node):
                    yield escape(node.children[0].text, quote=False)
                elif name != "iframe":
                    whole = whole or (node if node.name in _WHOLE else None)
                    ordered = children_in_order(node)
                    stack += [(child, whole) for child in reversed(ordered)]

    def _name(self, node: Node) -> str | None:
        """None for an element that is left out."""
        name, attributes = node.name, node.attributes
        is_foreign = self._is_frame or node.in_shadow
        if (
            name in _DROPPED
            or (name == "script" and not _DATA_SCRIPT.search(attributes.get("type", "")))
            or (name == "link" and "canonical" not in attributes.get("rel", ""))
            or (name == "meta" and "charset" in attributes)
            or (name in ("style", "head") and is_foreign)
        ):
            return None
        if name in _ONCE:
            outer = node.parent.name if node.parent else ""
            is_in_place = outer == ("#document" if name == "html" else "html")
            return name if is_in_place and not self._is_frame else "div"
        if node.frame and self._holds_text(node, node.frame):
            return "div"
        return _RENAMED.get(name, name) if _NAME.fullmatch(name) else "span"

    def _start(self, node: Node, name: str, whole: Node | None) -> str:
        attributes = {
            key.lower(): value
            for key, value in node.attributes.items()
            if _NAME.fullmatch(key) and not _LEFT_OUT.fullmatch(key)
        }
        styles = []
        if name == "html":
            attributes[RENDERED] = ""
        elif name == "body":  # tells a reader that white words may be on another colour
            attributes["bgcolor"] = (
                "#" + bytes(round(c * 255) for c in self._sight.ground(node)[:3]).hex()
            )
        if whole or name in ("head", "style", "script", "meta", "link", "br", "wbr"):
            pass
        elif node in self._present:
            attributes[SHOWN] = ""
            attributes.pop("hidden", None)
            attributes.pop("popover", None)
            attributes |= self._glyphs(node)
            styles += _setting_of_digits(node)
        elif node.parent in self._present:
            attributes[UNSEEN] = Unseen.HIDDEN
        if _is_leaf(node) or name == "textarea":
            unseen, struck = self._look(node if name == "textarea" else node.children[0], whole)
            if unseen:
                attributes.setdefault(UNSEEN, unseen)
            styles += [_STRUCK] * struck
        elif name == "img" and attributes.get("alt") and not self._sight.shows_box(node):
            attributes.setdefault(UNSEEN, Unseen.FAINT)  # its label may be read as words
        if styles:  # first, so that an unclosed comment or string cannot swallow them
            attributes["style"] = ";".join([*styles, attributes.get("style", "")])
        pairs = (f' {key}="{escape(value)}"' for key, value in attributes.items())
        return f"<{name}{''.join(pairs)}>"

    def _look(self, text: Node, whole: Node | None) -> tuple[Unseen | None, bool]:
        """Whether it is unseen, and whether it is struck.

        Each text says so itself, since a parser may move it out of the element that hid it.
        """
        if text.name == "textarea" or (whole and whole.name == "select"):
            box = whole or text
            is_seen = box in self._present and self._sight.shows_box(box)
            return None if is_seen and not self._is_faint else Unseen.FAINT, False
        if (whole and whole.name == "head") or not _has_ink(text.text):
            return None, False
        if text not in self._present:
            return Unseen.HIDDEN if text.parent in self._present else Unseen.FAINT, False
        is_seen = self._sight.shows_text(text) and not self._is_faint
        is_seen &= text not in self._added.doubted
        return None if is_seen else Unseen.FAINT, _is_struck(text)

    def _text(self, node: Node, whole: Node | None, written: str | None = None) -> str:
        unseen, struck = self._look(node, whole)
        marks = f' {UNSEEN}="{unseen}"' * bool(unseen) + f' style="{_STRUCK}"' * struck
        text = escape(written or node.text, quote=False)
        return f"<span{marks}>{text}</span>" if marks else text

    def _generated(self, node: Node) -> str:
        written = self._added.written.get(node, "")
        if not written.strip():
            return written
        shift = node.style["vertical-align"]
        is_shifted = shift in ("super", "sub") and written.strip().isdecimal()
        style = f' style="vertical-align:{shift}"' * is_shifted
        return f"<span{style}>{self._text(node, None, written)}</span>"

    def _glyphs(self, node: Node) -> dict[str, str]:
        """Such as a cross that a linked sheet puts before an item."""
        found = {}
        for child in node.children:
            glyph, side = child.text.strip(), child.pseudo
            if side and glyph in _SIGNS:
                found[f"{_GLYPH}{side}"] = code = f"{ord(glyph):x}"
                self._rules[f'[{_GLYPH}{side}="{code}"]::{side}{{content:"{glyph}"}}'] = None
        return found

    def _holds_text(self, owner: Node, frame: Document) -> bool:
        """Another site's frame is part of the page only if it has most of the words."""
        box, size = owner.box, _text_size(frame)
        if not (box and size and owner in self._present) or frame.url.startswith("chrome-error"):
            return False
        urls = [url for url in (frame.url, self._document.url) if web_url(url)]
        is_own = len({site_of(url) for url in urls}) < 2
        return 2 * size > self._size or (is_own and is_large(box))

    def _frame(self, owner: Node, frame: Document) -> Iterator[str]:
        is_seen = owner.box and is_large(owner.box) and self._sight.shows_box(owner)
        is_faint = self._is_faint or not is_seen
        ground = self._sight.ground(owner)
        return _Writer(
            frame, self._rules, self._budget, ground, is_frame=True, is_faint=is_faint
        ).write()


def _is_leaf(node: Node) -> bool:
    is_plain = node.name not in _ONLY_TEXT | _ONCE | _VOID and node.name != "iframe"
    return is_plain and len(node.children) == 1 and node.children[0].name == TEXT


def _has_ink(text: str) -> bool:
    return any(not c.isspace() and unicodedata.category(c) not in ("Cf", "Mn") for c in text)


def _is_struck(text: Node) -> bool:
    return "line-through" in text.style["-webkit-text-decorations-in-effect"]


def _only_text(node: Node) -> str:
    text = "".join(child.text for child in node.children if child.name == TEXT)
    if node.name in ("style", "script"):  # CSS and JSON both read this as the same characters
        return text.replace("</", "<\\/").replace("<!--", "")
    return escape(text, quote=False)


def _setting_of_digits(node: Node) -> list[str]:
    """A linked sheet may raise a price's cents or set two figures apart: 10 and 5 are not 105."""
    own = [child for child in node.children if not child.pseudo]
    text = own[0].text.strip() if node.name in _INLINE and len(own) == 1 else ""
    if not (node.style and (text[:1].isdecimal() or text[-1:].isdecimal())):
        return []
    if node.style["vertical-align"] in ("super", "sub"):
        return [f"vertical-align:{node.style['vertical-align']}"]
    return ["display:block"] if node.style["display"] == "block" else []


def _text_size(document: Document) -> int:
    return sum(len(node.text.strip()) for node in document.nodes if node.box)
