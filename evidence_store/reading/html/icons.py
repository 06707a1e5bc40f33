"""What an icon, a picture or a box to tick says: yes, no, its label, or something unknown."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from lxml.html import HtmlElement

from evidence_store.language.negation import negations
from evidence_store.reading.typography import tidy


class Sign(StrEnum):
    TICK = "✓"
    CROSS = "✗"
    TICKED = "☑"
    UNTICKED = "☐"

    @property
    def affirms(self) -> bool:
        return self in (Sign.TICK, Sign.TICKED)


class Icon(NamedTuple):
    element: HtmlElement
    shape: str
    """Equal for icons that look the same, whatever their size."""
    sign: Sign | None = None
    label: str = ""
    paint: str = ""
    is_photo: bool = False
    """It may be one: nothing says that it is small."""
    is_decoration: bool = False
    """The page says that a listener loses nothing without it."""


_MEANINGS = {
    **dict.fromkeys(
        ("check", "checked", "checkmark", "tick", "done", "yes", "true", "ok"), Sign.TICK
    ),
    **dict.fromkeys(("included", "available", "supported", *"✓✔✅"), Sign.TICK),
    **dict.fromkeys(
        ("x", "xmark", "cross", "times", "close", "cancel", "clear", "ban"), Sign.CROSS
    ),
    **dict.fromkeys(
        ("no", "false", "excluded", "unavailable", "unsupported", *"✗✘✕✖❌×"), Sign.CROSS
    ),
    "☐": Sign.UNTICKED,
    "☑": Sign.TICKED,
    "unchecked": Sign.UNTICKED,
}
_SETS = (
    "icons?|ico|fa[srlbd]?|bi|lucide|feather|ti|ri|mdi|glyphicon|pi|ph|octicon|dashicons|tabler"
    "|material|symbols|ion|heroicons?"
)
# Words of a name that say how an icon is drawn or where it stands, and not which it is.
_FILLER = re.compile(
    rf"{_SETS}|svg|png|gif|webp|img|image|circle|square|fill(?:ed)?|solid|outlined?|line|round(?:ed)?"
    r"|bold|lg|sm|small|mark|alt|green|red|is|has|feature|item|cell|status|list|\w*\d\w*"
)
_ICON_CLASS = re.compile(rf"(?<![a-z])(?:{_SETS})(?![a-z])|icon", re.IGNORECASE)
_LIGATURES = re.compile(r"material-(?:icons|symbols)")
_BLANK = re.compile(r"spacer|blank|pixel|transparent|\b1x1\b|^clear\.gif$", re.IGNORECASE)
# Classes that build tools make up, and those that give a size or a margin.
_UNSTEADY = re.compile(r"(?!icons?[-_]?\d+$).*\d.*|(?:css|sc|jsx|svelte|astro)-.*|lazy.*|.*loaded")
_PAINT = re.compile(
    r"(?:text|fill|stroke|opacity|colou?r)-.*|.*(?:muted|disabled|inactive|gr[ae]y).*"
)
_COMPOUND = re.compile(r"(?i)\bno-\w+")
_GEOMETRY = ("d", "points", "href", "xlink:href", "x1", "y1", "x2", "y2", "r")
_PICTURE_FILE = re.compile(r"[^/=?&]+\.(?:svg|png|gif|webp|jpe?g|avif)\b")
_LARGEST_ICON = 64
_SOURCES = ("data-src", "data-lazy-src", "src")


def icon_of(element: HtmlElement) -> Icon | None:
    tag, classes = element.tag, element.get("class", "")
    if tag == "input" or element.get("role") == "checkbox":
        return _box(element)
    if tag == "img":
        return _picture(element, classes)
    if tag == "svg":
        return _drawing(element, classes)
    text = tidy(element.text or "")
    if _LIGATURES.search(classes) or tag == "mat-icon":
        return _named(element, text, [text])
    name = element.get("data-icon") or element.get("icon") or element.get("data-lucide") or ""
    name = (
        name or element.get("data-feather") or (element.get("name", "") if "-" in str(tag) else "")
    )
    kind = unicodedata.category(text) if len(text) == 1 else ""
    is_glyph = kind == "Co" or (element.get("aria-label") and (kind in ("So", "Pd") or text == "×"))
    if len(element) or (text and not is_glyph):
        return None
    if is_glyph or name or tag == "i" or _ICON_CLASS.search(classes) or _label(element):
        return _named(element, f"{text} {name} {_steady(classes)}", [text, name, *classes.split()])
    return by_class(element)


def by_class(element: HtmlElement) -> Icon | None:
    """For what a style sheet draws on, such as `<td class="yes">`."""
    classes = element.get("class", "").split()
    # On these, a name such as "clear" or "no-icon" is more often about something else.
    sign = _sign([name for name in classes if not re.search("clear|close|cancel|no[-_]", name)])
    return Icon(element, sign, sign, paint=_paint(element)) if sign else None


def generated(element: HtmlElement, glyph: str) -> Icon:
    return Icon(element, glyph, _sign([glyph, *element.get("class", "").split()]))


def painted(element: HtmlElement, picture: str) -> Icon:
    """For a background or a bullet. The classes of an empty box may pick a part of a sprite."""
    stem, is_item = _stem(_file_of(picture)).strip(), element.tag == "li"
    shape = stem if is_item else f"{stem} {_steady(element.get('class', ''))}"
    icon = _named(element, shape, [stem[:100]])
    return icon._replace(is_photo=element.tag in ("div", "td") and not icon.sign)


def _box(element: HtmlElement) -> Icon | None:
    if element.get("role", element.get("type", "")).lower() not in ("checkbox", "radio"):
        return None
    is_ticked = element.get("checked") is not None or element.get("aria-checked") == "true"
    sign = Sign.TICKED if is_ticked else Sign.UNTICKED
    return None if element.text_content().strip() else Icon(element, sign, sign)


def _picture(element: HtmlElement, classes: str) -> Icon | None:
    source = _file_of(next(filter(None, map(element.get, _SOURCES)), ""))
    size = _size(element)
    if size <= 2 or (_BLANK.search(source[:100]) and not _label(element)):
        return None
    stem = _stem(source)
    icon = _named(element, stem, [stem[:100], *classes.split()])
    is_small = (
        size <= _LARGEST_ICON or icon.sign or re.search(r"icon|emoji|\.svg", classes + source)
    )
    return icon._replace(is_photo=not is_small, is_decoration=element.get("alt") == "")


def _file_of(source: str) -> str:
    """A server that resizes pictures takes the address as a parameter."""
    if source.startswith("data:"):
        return source
    address: str = unquote(source)
    return str([address, *_PICTURE_FILE.findall(address)][-1])


def _stem(file: str) -> str:
    return re.sub(r"[.-][0-9a-f]{8,}\b|\.\w+$", "", file)


def _drawing(element: HtmlElement, classes: str) -> Icon:
    parts = [part.get(name, "") for part in element.iter() for name in _GEOMETRY]
    used = [href.rpartition("#")[2] for href in parts if "#" in href]
    shape = _outline(" ".join(used or parts))
    names = [*used, element.get("data-icon", ""), element.get("data-testid", ""), *classes.split()]
    return _named(element, shape or _steady(classes), names)


@lru_cache(maxsize=1 << 9)  # a site's pages have the same icons
def _outline(geometry: str) -> str:
    return " ".join(re.findall(r"[a-zA-Z]+|-?\d*\.?\d+", geometry))


def _named(element: HtmlElement, shape: str, names: list[str]) -> Icon:
    label = _label(element)
    denies = len(label) < 40 and negations(_COMPOUND.sub("", label))
    said = Sign.CROSS if denies else _sign([label])
    sign = said or _sign(names)
    if label and sign and not said:  # a tick and a cross may both be labelled with their row
        label = f"{sign} {label}"
    is_decoration = element.get("aria-hidden") == "true" or not label
    return Icon(element, shape, sign, label, _paint(element), is_decoration=is_decoration)


def _label(element: HtmlElement) -> str:
    label = element.get("alt") or element.get("aria-label") or element.get("title")
    label = tidy(label or (element.tag == "svg" and element.findtext("title")) or "")
    return "" if _FILLER.fullmatch(label.lower()) and label.isalpha() else label


def _sign(names: list[str]) -> Sign | None:
    signs = set(filter(None, map(_meaning, names)))
    return signs.pop() if len(signs) == 1 else None


@lru_cache(maxsize=1 << 12)
def _meaning(name: str) -> Sign | None:
    """All of a name must agree, so that `translate-x-1` is no cross."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name.rpartition(":")[2].rpartition("--")[2])
    words = re.findall(r"[a-z\d]+|[^\w\s.\ufe0f-]", spaced.lower())
    words = [word for word in words if not _FILLER.fullmatch(word)]
    signs = {_MEANINGS.get(word) for word in words if word != "not"}
    if "not" in words:
        return Sign.CROSS if signs == {Sign.TICK} else None
    return signs.pop() if len(signs) == 1 else None


def _steady(classes: str) -> str:
    return " ".join(sorted(name for name in classes.split() if not _UNSTEADY.fullmatch(name)))


def _paint(element: HtmlElement) -> str:
    """A pale tick beside green ones often means no."""
    found = {name for name in element.get("class", "").split() if _PAINT.fullmatch(name)}
    for part in element.iter():
        found.update(part.get(name, "") for name in ("fill", "stroke", "color", "opacity"))
        found.update(re.findall(r"(?:colou?r|fill|opacity)\s*:[^;]+", part.get("style", "")))
    return " ".join(sorted(found))


def _size(element: HtmlElement) -> int:
    sizes = (re.match(r"\d{1,5}", element.get(name, "")) for name in ("width", "height"))
    return min((int(size[0]) for size in sizes if size), default=_LARGEST_ICON + 1)
