"""Where in a page a piece of text stands: all that it inherits from the elements around it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from lxml.html import HtmlElement

from evidence_store.models.texts import BlockKind, Visibility
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.html.furniture import (
    HEADINGS,
    Furniture,
    Role,
    furniture_role,
    holds_footnotes,
)
from evidence_store.reading.html.styles import PLAIN, Look

NEVER_TEXT = frozenset(
    {"script", "style", "svg", "title", "iframe", "noembed", "noframes"}
    | {"audio", "video", "canvas", "datalist", "rp", "rt", "annotation", "annotation-xml"}
)
BLOCKS = frozenset(
    {"html", "body", "main", "article", "section", "nav", "aside", "header", "footer", "div", "p"}
    | {"ul", "ol", "menu", "dir", "li", "dl", "dt", "dd", "blockquote", "pre", "address", "center"}
    | {"table", "caption", "tr", "td", "th", "figure", "figcaption", "details", "summary", "hr"}
    | {"form", "fieldset", "legend", "select", "option", "dialog", "hgroup", "search", *HEADINGS}
    | {"textarea"}
)
CONTROLS = ("button", "label")
_SUMMARY_LEVEL = 7
# A longer "heading" is a tag that was left open, or a paragraph in large type.
_LONGEST_HEADING = 300
_DEEPEST_FURNITURE = 16
_LISTS = frozenset(("ul", "ol", "menu", "dir", "dl", "dd"))
_PANELS = frozenset(("aside", "details", "figure", "blockquote", "dialog", "fieldset", "li"))


class Link(Enum):
    WITHIN_PAGE = auto()
    ELSEWHERE = auto()
    CONTROL = auto()


class Place(NamedTuple):
    container: HtmlElement
    """The nearest block element."""
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    depth: int = 0
    introduces: bool = False
    scope: tuple[HtmlElement, ...] = ()
    furniture: tuple[Furniture, ...] = ()
    content: HtmlElement | None = None
    """The nearest <article>, <main> or list of footnotes."""
    visibility: Visibility = Visibility.VISIBLE
    hidden_by: HtmlElement | None = None
    perhaps_seen: bool = False
    bold: bool = False
    link: Link | None = None

    def styled(self, element: HtmlElement, look: Look) -> "Place":
        """The place inside `element`, as far as its look and its being a link go."""
        place = self
        if look is not PLAIN:
            # What only screen readers get in a link is about the link: "(opens a new window)".
            is_hidden = Look.HIDDEN in look or (Look.SPOKEN in look and self.link is not None)
            if is_hidden and self.visibility.may_show:
                place = place._replace(visibility=Visibility.HIDDEN, hidden_by=element)
            elif Look.UNCERTAIN in look and self.visibility is Visibility.VISIBLE:
                place = place._replace(
                    visibility=Visibility.UNCERTAIN,
                    hidden_by=element,
                    perhaps_seen=Look.PERHAPS_SEEN in look,
                )
            if Look.STRUCK in look:
                place = place._replace(visibility=Visibility.STRUCK)
            if Look.BOLD in look:
                place = place._replace(bold=True)
        if (tag := element.tag) == "a" and (target := element.get("href")) is not None:
            if target.startswith(("mailto:", "tel:")) and not target.startswith("mailto:?"):
                return place  # An address is something that the page says.
            return place._replace(link=Link.WITHIN_PAGE if target[:1] == "#" else Link.ELSEWHERE)
        return place._replace(link=Link.CONTROL) if tag in CONTROLS else place

    def in_control(self, element: HtmlElement) -> "Place":
        return self._replace(furniture=(*self.furniture, Furniture(element, Role.NAVIGATION)))

    def within(self, element: HtmlElement) -> "Place":
        """The place inside a block element."""
        tag, aria_role = str(element.tag), element.get("role")
        place = Place(element, *self[1:])
        role = furniture_role(element, in_content=self.content is not None)
        if role and len(self.furniture) < _DEEPEST_FURNITURE:
            place = place._replace(furniture=(*self.furniture, Furniture(element, role)))
        elif tag in ("main", "article") or aria_role == "main":
            place = place._replace(content=element)
        if place.furniture and place.furniture[-1].role is Role.FOOTER and holds_footnotes(element):
            outer = tuple(part for part in place.furniture if part.role is not Role.FOOTER)
            place = place._replace(furniture=outer, content=element)
        if tag in _PANELS:
            place = place._replace(scope=(*self.scope, element))
        if level := _heading_level(element, tag, aria_role):
            return place._replace(kind=BlockKind.HEADING, level=level)
        if tag in _LISTS or aria_role == "list":
            kind = BlockKind.LIST_ITEM if tag == "dd" else BlockKind.PARAGRAPH
            return place._replace(kind=kind, depth=self.depth + 1, introduces=False)
        if tag == "li" or aria_role == "listitem":
            return place._replace(kind=BlockKind.LIST_ITEM, depth=self.depth or 1)
        if tag == "pre":
            return place._replace(kind=BlockKind.CODE)
        return place._replace(introduces=True) if tag in ("dt", "caption") else place


@dataclass(slots=True, eq=False, kw_only=True)
class Placed(RawBlock):
    place: Place
    link: Link | None = None
    """Set when nearly all its words are links or buttons."""

    @property
    def prose(self) -> int:
        """How many characters it adds to what the page has to say."""
        return 0 if self.link else len(self.text)

    def lies_in(self, box: HtmlElement) -> bool:
        return box is self.place.container or box in self.place.container.iterancestors()


def placed(text: str, place: Place, *, link: Link | None = None, bold: bool = False) -> Placed:
    return Placed(
        text,
        kind=place.kind,
        level=place.level if place.kind is BlockKind.HEADING else 0,
        depth=place.depth,
        prominent=bold,
        introduces=place.introduces,
        scope=place.scope,
        visibility=place.visibility,
        place=place,
        link=link,
    )


def _heading_level(element: HtmlElement, tag: str, aria_role: str | None) -> int:
    level = HEADINGS.get(tag, 0)
    if tag == "summary":
        level = _SUMMARY_LEVEL
    elif aria_role == "heading":
        level = HEADINGS.get("h" + element.get("aria-level", "2"), 2)
    if level and len(" ".join(element.text_content().split())) > _LONGEST_HEADING:
        return 0
    return level
