"""The parts of a page that belong to the site: menus, footers, banners and readers' comments."""

import re
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from lxml.html import HtmlElement


class Role(StrEnum):
    NAVIGATION = auto()
    HEADER = auto()
    FOOTER = auto()
    SIDEBAR = auto()
    BANNER = auto()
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


HEADINGS = {f"h{level}": level for level in range(1, 7)}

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

# Whole words of a class or id, which is first written in lower case with hyphens.
_WIDGET = r"(?:buttons?|bar|box|links?|icons?|tools?|this|widget|form|sign-?up|wrap\w*|container)"
_NAMES = {
    Role.POP_UP: (
        r"(?:cookies?|consent|gdpr|cmp)-?(?:\w+-)?(?:banner|bar|box|pop-?up|modal|dialog|overlay)",
        r"cookies?-?(?:notice|consent|law|hinweis|message|notification|warning)",
        r"onetrust|cookiebot|usercentrics|didomi|cc-window|cmplz|^modal|^popup|modal$|popup$",
    ),
    Role.COMMENTS: (
        r"comments?(?:-?(?:list|area|section|thread|body|form|wrap\w*))?$|^comments?",
        r"kommentare?|commentaires|comentarios|disqus|^respond$|(?:user|customer)-reviews?",
    ),
    Role.NAVIGATION: (
        r"^(?:(?:main|site|top|sub|side|global|primary|mobile|post)-?)?(?:nav(?:bar|igation)?|menu)$",
        r"breadcrumbs?|^pagination$|^pager$|^toc$|table-of-contents|skip-(?:link|to)",
        r"(?:language|lang|locale)-(?:switcher|selector|picker)|editsection",
    ),
    Role.PROMOTION: (
        r"related(?:-?posts)?|trending|most-(?:read|popular)|outbrain|taboola|sharedaddy",
        r"(?:recommended|popular|recent|latest|more)-(?:posts|articles|stories)",
        rf"(?:share|sharing|social|newsletter|feedback)-?{_WIDGET}|social-shar\w+",
        r"^(?:share|sharing|social|newsletter|ads?|advert|advertisement)$",
        r"^ads?-(?:slot|unit|banner|container|wrap\w*)",
    ),
}
_NAMES_AROUND_CONTENT: dict[Role, tuple[str, ...]] = {
    Role.POP_UP: (r"^cookies?$|^consent$",),
    Role.FOOTER: (r"^(?:(?:site|page|global|main)-?)?footer$|^colophon$",),
    Role.HEADER: (r"^(?:(?:site|global)-?)?header$|^masthead$|^top-?bar$",),
    Role.SIDEBAR: (r"sidebar|^widget-area$",),
    Role.BANNER: (
        r"banner|promo|announcement-?bar",
        rf"^(?:live-?)?chat(?:-?(?:{_WIDGET}|bubble|launcher|window|bot))?$|^intercom-",
    ),
}
_LONGEST_NAME = 100
_LONGEST_NAMES = 1000
_CONTAINERS = frozenset(
    ("div", "section", "aside", "ul", "ol", "form", "p", "header", "footer", "table", "td")
)
# Classes that describe a state, a topic or a utility, as in "has-sidebar" or "tag-social".
_NOT_A_NAME = re.compile(r"\b(?:has|with|without|no|is|tag|category)-|-(?:open|enabled)$|[:\[]")


def holds_footnotes(element: HtmlElement) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')} {element.get('role', '')}"
    return "footnote" in names.lower() or "doc-endnotes" in names


def furniture_role(element: HtmlElement, *, in_content: bool) -> Role | None:
    """What the element says of itself. `in_content` is true inside <main> and <article>."""
    tag, aria_role = str(element.tag), element.get("role", "")
    if role := _BY_ARIA_ROLE.get(aria_role) or _BY_TAG.get(tag):
        return role
    if not in_content:
        role = Role.SIDEBAR if aria_role == "complementary" else _BY_TAG_AROUND_CONTENT.get(tag)
    if tag not in _CONTAINERS and tag != "article":
        return role
    named = _named_by_classes(element.get("class", "")[:_LONGEST_NAMES], in_content)
    by_id = _named(element.get("id", "")[:_LONGEST_NAME], in_content)
    if by_id and not _is_section(element, by_id):
        named += (by_id,)
    if tag == "article":
        return Role.COMMENTS if Role.COMMENTS in named else None
    return named[0] if named else role


def _compiled(names: dict[Role, tuple[str, ...]]) -> list[tuple[Role, re.Pattern[str]]]:
    return [(role, re.compile(rf"\b(?:{'|'.join(words)})\b")) for role, words in names.items()]


_ANYWHERE = _compiled(_NAMES)
_AROUND_CONTENT = _ANYWHERE + _compiled(_NAMES_AROUND_CONTENT)


@lru_cache(maxsize=1 << 12)
def _named_by_classes(classes: str, in_content: bool) -> tuple[Role, ...]:
    roles = (_named(name[:_LONGEST_NAME], in_content) for name in classes.split())
    return tuple(filter(None, roles))


@lru_cache(maxsize=1 << 14)
def _named(name: str, in_content: bool) -> Role | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", name).lower()
    if _NOT_A_NAME.search(words):
        return None
    patterns = _ANYWHERE if in_content else _AROUND_CONTENT
    return next((role for role, pattern in patterns if pattern.search(words)), None)


def _is_section(element: HtmlElement, role: Role) -> bool:
    """Whether its id is only the anchor of a section that is about cookies, sharing or comments."""
    heading = _heading(element)
    if heading is None or element.xpath(".//textarea | .//button | .//time"):
        return False
    if role is not Role.COMMENTS:
        return _letters(element.get("id", "")) in _letters(heading.text_content())
    # Readers' comments are headed "Comments" too, but have no numbered or linked sections beside.
    return any(
        other is not None
        and (other.tag, other.get("class")) == (element.tag, element.get("class"))
        and "id" in other.attrib
        and _heading(other) is not None
        for other in (element.getprevious(), element.getnext(), element.getparent())
    )


def _heading(element: HtmlElement) -> HtmlElement | None:
    return next((child for child in element[:3] if child.tag in HEADINGS), None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()
