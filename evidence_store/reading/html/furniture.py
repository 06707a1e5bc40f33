"""The parts of a page that belong to the site: menus, footers, banners and readers' comments."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from lxml.html import HtmlElement


class Role(Enum):
    NAVIGATION = auto()
    HEADER = auto()
    FOOTER = auto()
    SIDEBAR = auto()
    PROMOTION = auto()
    POP_UP = auto()
    COMMENTS = auto()


class Furniture(NamedTuple):
    element: HtmlElement
    role: Role

    @property
    def certain(self) -> bool:
        """Whether it is furniture even when it holds most of the page's words."""
        return self.role in (Role.FOOTER, Role.POP_UP, Role.COMMENTS)


_BY_ARIA_ROLE = {
    **dict.fromkeys(("navigation", "menu", "menubar", "search", "listbox"), Role.NAVIGATION),
    **dict.fromkeys(("dialog", "alertdialog"), Role.POP_UP),
    "banner": Role.HEADER,
    "contentinfo": Role.FOOTER,
    "comment": Role.COMMENTS,
}
_BY_TAG = {"nav": Role.NAVIGATION, "select": Role.NAVIGATION, "dialog": Role.POP_UP}
# Inside an article these hold its title, its notes and its warnings.
_BY_TAG_AROUND_CONTENT = {"header": Role.HEADER, "footer": Role.FOOTER, "aside": Role.SIDEBAR}
_NAMES = {
    Role.POP_UP: r"(?:cookies?|consent|gdpr|cmp)-?(?:\w+-)?"
    r"(?:banner|bar|box|pop-?up|modal|dialog|overlay|notice|consent|law|hinweis|message|notification)"
    r"|onetrust|cookiebot|usercentrics|didomi|cc-window|cmplz|modal|popup",
    Role.COMMENTS: r"comments?(?:-?(?:list|area|section|thread|body|form|wrap\w*))?$|^comments?"
    r"|kommentare?|commentaires|comentarios|disqus|^respond$|user-reviews?",
    Role.NAVIGATION: r"^(?:(?:main|site|top|sub|side|global|primary|mobile|post)-?)?"
    r"(?:nav|navbar|navigation|menu)$|breadcrumbs?|pagination|pager|^toc$|table-of-contents"
    r"|skip-(?:link|to)|(?:language|lang|locale)-(?:switcher|selector|picker)",
    Role.PROMOTION: r"related(?:-?posts)?|recommended|recommendations|trending|most-(?:read|popular)"
    r"|share|sharing|sharedaddy|social|newsletter|^ads?$|advert\w*|promo|outbrain|taboola"
    r"|feedback",
}
_NAMES_AROUND_CONTENT = {
    Role.POP_UP: r"^cookies?$|^consent$",
    Role.FOOTER: r"^(?:(?:site|page|global|main)-?)?footer$|^colophon$",
    Role.HEADER: r"^(?:(?:site|global)-?)?header$|^masthead$|^top-?bar$",
    Role.SIDEBAR: r"sidebar|^widget(?:-area)?$",
    Role.PROMOTION: r"banner|announcement",
}
_CONTAINERS = frozenset(
    ("div", "section", "aside", "ul", "ol", "form", "p", "header", "footer", "table", "td")
)
# Classes that describe a state, a topic or a utility, as in "has-sidebar" or "tag-social".
_NOT_A_NAME = re.compile(
    r"(?:^|-)(?:has|with|without|no|is|tag|category)-|-(?:open|enabled)$|[:\[]"
)


def furniture_role(element: HtmlElement, *, in_content: bool) -> Role | None:
    """What the element says of itself. `in_content` is true inside <main> and <article>."""
    tag, aria_role = str(element.tag), element.get("role", "")
    if role := _BY_ARIA_ROLE.get(aria_role) or _BY_TAG.get(tag):
        return role
    if tag in _CONTAINERS or tag == "article":
        names = element.get("class", "").split()
        if (name := element.get("id")) and _named(name, in_content) and not _is_section(element):
            names.append(name)
        for name in names:
            role = _named(name, in_content)
            if role and (tag != "article" or role is Role.COMMENTS):
                return role
    if in_content:
        return None
    return Role.SIDEBAR if aria_role == "complementary" else _BY_TAG_AROUND_CONTENT.get(tag)


def _whole_words(names: dict[Role, str]) -> list[tuple[Role, re.Pattern[str]]]:
    return [(role, re.compile(rf"\b(?:{words})\b")) for role, words in names.items()]


_ANYWHERE = _whole_words(_NAMES)
_AROUND_CONTENT = _ANYWHERE + _whole_words(_NAMES_AROUND_CONTENT)


@lru_cache(maxsize=1 << 14)
def _named(name: str, in_content: bool) -> Role | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", name).lower()
    if _NOT_A_NAME.search(words):
        return None
    patterns = _ANYWHERE if in_content else _AROUND_CONTENT
    return next((role for role, pattern in patterns if pattern.search(words)), None)


def _is_section(element: HtmlElement) -> bool:
    """Whether its id is only the anchor of a section that is about comments, cookies or sharing."""
    if not _opens_with_heading(element) or element.find(".//textarea") is not None:
        return False
    return any(
        sibling is not None
        and (sibling.tag, sibling.get("class")) == (element.tag, element.get("class"))
        and "id" in sibling.attrib
        and _opens_with_heading(sibling)
        for sibling in (element.getprevious(), element.getnext(), element.getparent())
    )


def _opens_with_heading(element: HtmlElement) -> bool:
    return any(child.tag in ("h1", "h2", "h3", "h4", "h5", "h6") for child in element[:3])
