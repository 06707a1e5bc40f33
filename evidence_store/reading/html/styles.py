"""How an element shows, by its tag, its attributes and the page's own styles."""

import re
from collections.abc import Mapping
from enum import Flag, auto
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from lxml.html import HtmlElement

from evidence_store.models import rendered
from evidence_store.reading.html.cascade import PERHAPS_CONTENT, Cascade, Style
from evidence_store.reading.html.content import characters
from evidence_store.reading.typography import ends_sentence


class Look(Flag):
    PLAIN = 0
    HIDDEN = auto()
    UNCERTAIN = auto()
    """Not seen as the page stands, though a script or another screen may show it."""
    PERHAPS_SEEN = auto()
    """Uncertain, and it may be on the screen as the page stands."""
    SPOKEN = auto()
    """Only for screen readers."""
    STRUCK = auto()
    BOLD = auto()
    RAISED = auto()
    AT_TOP = auto()
    """Aligned with the top of its line, which raises only small type."""
    LOWERED = auto()
    INLINE = auto()
    BOXED = auto()
    """On a line of its own, whatever its tag."""
    SPREAD = auto()
    """Its children are boxes of their own."""


PLAIN = Look.PLAIN
"""Nearly every element's look. Testing for it by identity spares the slow flag operations."""
UNSEEN = Look.HIDDEN | Look.UNCERTAIN
_IN_DOUBT = Look.UNCERTAIN | Look.PERHAPS_SEEN

_BY_TAG = {
    **dict.fromkeys(("s", "del", "strike"), Look.STRUCK),
    **dict.fromkeys(("b", "strong"), Look.BOLD),
    "sup": Look.RAISED,
    "sub": Look.LOWERED,
    "noscript": Look.HIDDEN,
}
# Their rules are in frameworks' style sheets, which a capture does not hold.
_BY_CLASS = {
    **dict.fromkeys(("line-through", "text-decoration-line-through"), Look.STRUCK),
    **dict.fromkeys(("strikethrough", "strike-through"), Look.STRUCK),
    **dict.fromkeys(("block", "d-block"), Look.BOXED),
    **dict.fromkeys(("flex", "d-flex", "inline-flex"), Look.SPREAD),
    **dict.fromkeys(("align-top", "align-text-top"), Look.AT_TOP),
    "align-super": Look.RAISED,
    **dict.fromkeys(("sr-only", "visually-hidden", "screen-reader-text"), Look.SPOKEN),
}
_BY_DECLARATION = [
    (name, re.compile(value), look)
    for name, value, look in (
        ("text-decoration", r".*line-through.*", Look.STRUCK),
        ("font-weight", r"bold(?:er)?|[6-9]00", Look.BOLD),
        ("display", r"inline", Look.INLINE),
        ("display", r"block|flex|grid|list-item|table.*", Look.BOXED),
        ("display", r"(?:inline-)?(?:flex|grid)", Look.SPREAD),
        ("vertical-align", r"super|[\d.]*[1-9][\d.]*[a-z%]+", Look.RAISED),
        ("vertical-align", r"(?:text-)?top", Look.AT_TOP),
        ("vertical-align", r"sub", Look.LOWERED),
        ("top", r"-\d?\.?\d+r?em|-\d\d?px", Look.RAISED),
        ("clip", r"rect\((?:[01](?:px)?[ ,]*){4}\)", Look.SPOKEN),
        ("clip-path", r"inset\((?:50|100)%\)", Look.SPOKEN),
        *(
            (side, r"-\d{3,}r?em|-(?:\d{4,}|999)px", Look.SPOKEN)
            for side in ("left", "top", "text-indent")
        ),
    )
]
_OWN_PICTURE = "//@style[contains(., 'url(') or contains(., 'list-style')]/.."
_WHITE = ("white", "#fff", "#ffffff")
_GROUND = re.compile(r"(?:background(?:-color|-image)?(?=\s*:)|@import):?([^;}!]*)")
_VANISHED = re.compile(r"(?:scale[xy]?|opacity)\(0[,)%]")
_TINY_TYPE = re.compile(r"(?:0(?:\.0*)?[a-z%]*|[12]px)(?![\w.])")
_LONGEST_LABEL = 4
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(,\s*none)?")
_NOTHING = re.compile(r"0(?:\.0*)?(?:[a-z]+|%)?")
# Panels that a reader opens are part of the document, open or not.
_PANEL = re.compile(
    r"accordion|collaps|\btab(?:s|bed)?[-_]*(?:pane|content|item|block)|faq|expand|spoiler"
    r"|toggle[-_]*(?:content|body|text)|(?:read|show)[-_]?more",
    re.IGNORECASE,
)
# Where React streams finished content, for a script to move into place.
_STREAMED = re.compile(r"S:[0-9a-f]+")


class Pseudo(NamedTuple):
    texts: tuple[str, ...]
    """What it writes, then what it would under a rule of which we cannot tell."""
    style: dict[str, str]
    """From the weakest declaration to the strongest."""


class Styles:
    def __init__(self, tree: HtmlElement, hosts: Mapping[HtmlElement, HtmlElement]) -> None:
        self._cascade = Cascade(tree, hosts)
        self._revealed: set[HtmlElement] = set()
        self._tree = tree
        self._pseudos: dict[str, dict[HtmlElement, Pseudo]] = {}
        self._controlled: set[str] | None = None

    def reveal(self, element: HtmlElement) -> None:
        self._revealed.add(element)

    def pseudos(self, side: str) -> dict[HtmlElement, Pseudo]:
        """Each `::before`, `::after` or `::marker` that may write something."""
        if side not in self._pseudos:
            styles = self._cascade.generated[side].items()
            found = ((element, self._pseudo(element, style)) for element, style in styles)
            self._pseudos[side] = {element: pseudo for element, pseudo in found if pseudo}
        return self._pseudos[side]

    def _pseudo(self, element: HtmlElement, style: Style) -> Pseudo | None:
        def variable(name: str) -> str | None:
            around = map(self._cascade.style, chain([element], element.iterancestors()))
            return next((each[name].value for each in chain([style], around) if name in each), None)

        hiding = _hiding(style)
        if hiding and style[hiding].holds:
            return None
        sure, unsure = style.get("content"), style.get(PERHAPS_CONTENT)
        values = [sure.value if sure else "", *([""] if hiding else [])]
        if unsure and not (sure and sure.rank > unsure.rank):
            values.append(unsure.value)
        texts = tuple(characters(value, element, variable) for value in values)
        if not "".join(texts).strip():
            return None
        ranked = sorted(style.items(), key=lambda item: item[1].rank)
        return Pseudo(texts, {name: winner.value for name, winner in ranked})

    def pictures(self) -> dict[HtmlElement, str]:
        """What is drawn as an element's background or bullet: an address, or characters."""
        own = {e: self._cascade.style(e) for e in self._tree.xpath(_OWN_PICTURE)}
        layers = (self._cascade.styles, own, *self._cascade.generated.values())
        return {e: drawn for styles in layers for e, drawn in _pictures(styles).items()}

    def look(self, element: HtmlElement, *, however_faint: bool = False) -> Look:
        """With `however_faint`, a browser's finding that it is hard to see is left aside."""
        tag = str(element.tag)
        if (
            not element.keys()
            and tag not in ("dialog", "noscript")
            and element not in self._cascade.styles
        ):
            return _BY_TAG.get(tag, PLAIN)
        look = _by_markup(tag, element.get("class"))
        if style := self._cascade.style(element):
            look = self._styled(element, look, style)
        is_closed = "popover" in element.attrib or (
            tag == "dialog" and "open" not in element.attrib
        )
        if is_closed or "hidden" in element.attrib:
            look |= Look.HIDDEN
        if look is not PLAIN and Look.SPOKEN in look and _is_prose(element):
            look |= _IN_DOUBT
        unseen = element.get(rendered.UNSEEN)
        if unseen and not (however_faint and unseen == rendered.Unseen.FAINT):
            return self._unseen_in_a_browser(element, look, unseen)
        if look is not PLAIN and look & UNSEEN and self._opens(element):
            look &= ~UNSEEN
        return look

    def _unseen_in_a_browser(self, element: HtmlElement, look: Look, how: str) -> Look:
        """Any page can call a box a panel, so here that is no proof that a reader can open it."""
        if how == rendered.Unseen.FAINT:
            return look | _IN_DOUBT
        if self._opens(element):
            return look & ~Look.HIDDEN | Look.UNCERTAIN
        return look & ~Look.PERHAPS_SEEN if look & UNSEEN else look | Look.HIDDEN

    def _styled(self, element: HtmlElement, look: Look, style: Style) -> Look:
        values = tuple((name, winner.value) for name, winner in style.items())
        declared = _declared(values)
        if declared is not PLAIN:
            look |= declared
        if hiding := _hiding(style):
            winner = style[hiding]
            names = ["." + name for name in element.get("class", "").split()]
            names.append("#" + element.get("id", ""))
            is_own = hiding in element.get("style", "")
            if not winner.holds or not (is_own or self._cascade.perhaps_shown.isdisjoint(names)):
                return look | _IN_DOUBT
            is_sure = winner.is_settled and (is_own or self._cascade.showable.isdisjoint(names))
            return look | (Look.HIDDEN if is_sure else Look.UNCERTAIN)
        if _is_faded(values, len(element) == 0) or self._varies_to_none(element, style):
            return look | _IN_DOUBT
        is_white = "color" in style and style["color"].value in _WHITE
        return look | _IN_DOUBT if is_white and self._is_on_white(style) else look

    def _is_on_white(self, style: Style) -> bool:
        grounds = [
            style[name].value for name in ("background", "background-color") if name in style
        ]
        return all(ground in _WHITE for ground in grounds) if grounds else self._is_all_white

    @cached_property
    def _is_all_white(self) -> bool:
        """Whether nothing paints a ground that white words could show on."""
        styling = " ".join(self._tree.xpath("//style/text() | //@style")).lower()
        grounds = (ground.strip() for ground in _GROUND.findall(styling))
        return not may_be_painted(self._tree) and all(ground in _WHITE for ground in grounds)

    def _varies_to_none(self, element: HtmlElement, style: Style) -> bool:
        """Whether `display` is a variable that is `none` here. Its other values are not kept."""
        variable = "display" in style and _VARIABLE.match(style["display"].value)
        if not variable:
            return False
        styles = map(self._cascade.style, (element, *element.iterancestors()))
        return bool(variable[2]) or any(variable[1] in each for each in styles)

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


@lru_cache(maxsize=1 << 14)
def _by_markup(tag: str, classes: str | None) -> Look:
    look = _BY_TAG.get(tag, PLAIN)
    for name in _BY_CLASS.keys() & (classes or "").split():
        look |= _BY_CLASS[name]
    return look


@lru_cache(maxsize=1 << 12)
def _declared(values: tuple[tuple[str, str], ...]) -> Look:
    look, declared = PLAIN, dict(values)
    for name, pattern, meaning in _BY_DECLARATION:
        if pattern.fullmatch(declared.get(name, "")):
            look |= meaning
    return look


def may_be_painted(tree: HtmlElement) -> bool:
    """Whether something other than its own styles may colour a page."""
    linked = (e.get("src") or "stylesheet" in e.get("rel", "") for e in tree.iter("link", "script"))
    return any(linked) or bool(tree.xpath("//@bgcolor"))


def _pictures(styles: Mapping[HtmlElement, Style]) -> dict[HtmlElement, str]:
    shown = ((e, style) for e, style in styles.items() if "picture" in style and not _hiding(style))
    return {element: value for element, style in shown if (value := style["picture"].value)}


def _is_prose(element: HtmlElement) -> bool:
    """Words for screen readers name an icon or a cell. A whole sentence is one that no one sees."""
    text = element.text_content().strip()
    is_sentence = ends_sentence(text) and len(text.split()) > _LONGEST_LABEL
    return is_sentence and next(element.iterancestors("td", "th"), None) is None


def _hiding(style: Style) -> str | None:
    """The property that hides an element."""
    for name in ("display", "visibility"):
        if name in style and style[name].value in ("none", "hidden", "collapse"):
            return name
    return None


@lru_cache(maxsize=1 << 12)
def _is_faded(values: tuple[tuple[str, str], ...], is_leaf: bool) -> bool:
    """Whether it has no ink or no room, and is not just waiting to be animated in."""
    declared = dict(values)

    def is_zero(*names: str) -> bool:
        return any(_NOTHING.fullmatch(declared.get(name, "")) for name in names)

    def has(*words: str) -> bool:
        return any(word in name for name in declared for word in words)

    is_tiny = any(_TINY_TYPE.match(declared.get(name, "")) for name in ("font", "font-size"))
    is_clipped = declared.get("overflow") == "hidden" and not has("padding")
    is_clear = declared.get("color") == "transparent" and not has("background", "stroke")
    return (
        (is_zero("opacity") and not has("transform", "transition", "animation", "will-change"))
        or (is_clipped and is_zero("height", "max-height", "width"))
        or (is_leaf and (is_tiny or is_clear))
        or is_zero("scale")
        or declared.get("content-visibility") == "hidden"
        or any(_VANISHED.search(declared.get(name, "")) for name in ("transform", "filter"))
    )
