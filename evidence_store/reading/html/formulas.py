"""Formulas, written once and on one line. One that would lose its sense that way leaves a mark."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from evidence_store.language.marks import mark
from evidence_store.reading.html.editing import replace
from evidence_store.reading.typography import subscript, superscript, tidy

# Typesetters write a formula for the eye, and again for screen readers or for copying.
_TYPESET = re.compile(r"(?:^|\s)(?:katex|mwe-math-element|MathJax(?:_CHTML|_SVG)?)(?:\s|$)")
_PICTURED = re.compile(
    r"(?<![a-z])(?:math(?:jax|tex)?|(?:la)?tex|formula|equation|codecogs)(?![a-z])", re.I
)
_TEX = re.compile(r"\\[a-zA-Z]{2,}|[\^_]\{")
_PLAIN = re.compile(r"[\w.,%+−=<> -]+")
_ATOM = re.compile(r"\d+(?:[.,]\d+)*|\([^()]*\)")
_PREFIXED = etree.XPath(
    "//*[substring-after(name(), ':') = 'math']/descendant-or-self::*[contains(name(), ':')]"
)
_LEAVES = frozenset(("mi", "mn", "mo", "mtext", "ms"))
_ROWS = frozenset(("math", "mrow", "mstyle", "mpadded", "semantics"))
_SILENT = frozenset(("annotation", "annotation-xml", "mphantom", "mspace"))
_LAID_OUT = re.compile(r"frac|sqrt|sup|sub|vlist|table|accent|over|under", re.IGNORECASE)


class _Unwritable(Exception):
    pass


def write_formulas(tree: HtmlElement) -> None:
    for element in list(tree.iter("span", "mjx-container")):
        classes = element.get("class", "")
        if classes == "MathJax_Preview":
            replace(element, "")
        elif element.tag != "span" or (classes and _TYPESET.search(classes)):
            _write(element, _typeset(element))
    for element in _PREFIXED(tree):
        element.tag = element.tag.partition(":")[2]
    for math in list(tree.iter("math")):
        _write(_with_its_twin(math), _mathml(math))
    for element in list(tree.iter("img", "script")):
        if element.tag == "img" and _is_pictured(element):
            replace(element, _tex(element.get("alt") or "", element.get("src", "")))
        elif element.get("type", "").startswith("math/tex") and not _is_typeset(element):
            replace(element, _tex(element.text or ""))


def _write(box: HtmlElement, formula: str) -> None:
    """Its digits do not join those before it: 1 and ½ are not 11/2."""
    before = box.xpath("string(preceding-sibling::node()[1])") if formula[:1].isdigit() else ""
    replace(box, f" {formula}" if before[-1:].isdigit() else formula)


def _typeset(box: HtmlElement) -> str:
    if (math := box.find(".//math")) is not None:
        return _mathml(math)
    if (picture := box.find(".//img")) is not None:
        return _tex(picture.get("alt") or "", picture.get("src", ""))
    parts = [f"{e.tag!s} {e.get('class', '')}" for e in box.iterdescendants()]
    text = tidy(box.text_content())
    if text and not any(map(_LAID_OUT.search, parts)):
        return text
    glyphs = box.xpath(".//@data-c | .//@data-mml-node")
    return mark("formula", " ".join([text, *parts, *glyphs]))


def _is_typeset(source: HtmlElement) -> bool:
    """MathJax 2 leaves the source behind what it made of it."""
    return any("MathJax" in e.get("class", "") and e.text_content() for e in _just_before(source))


def _just_before(element: HtmlElement) -> Iterator[HtmlElement]:
    if (previous := element.getprevious()) is not None and not (previous.tail or "").strip():
        yield previous


def _with_its_twin(math: HtmlElement) -> HtmlElement:
    """The box that also holds a drawing of it, which is hidden from screen readers."""
    for box in math.xpath("parent::span | parent::span/parent::span"):
        others = [child for child in box if child is not math and math not in child]
        has_words = any((text or "").strip() for text in (box.text, *(c.tail for c in box)))
        if others and not has_words and all(c.get("aria-hidden") == "true" for c in others):
            return box  # type: ignore[no-any-return]
    return math


def _is_pictured(picture: HtmlElement) -> bool:
    folders = picture.get("src", "")[:200].partition("?")[0]
    if _PICTURED.search(picture.get("class", "")) or _TEX.search(picture.get("alt", "")):
        return True
    return any(_PICTURED.fullmatch(part) for part in re.split("[/.]", folders)[:-1])


def _tex(source: str, address: str = "") -> str:
    text = tidy(re.sub(r"^\{\\\w+style (.*)\}$|^\$(.*)\$$", r"\1\2", source.strip()))
    is_plain = _PLAIN.fullmatch(text) and "_" not in text and not re.search(r"[^\W\d]{3}", text)
    return text if is_plain else mark("formula", f"{text} {'' if _TEX.search(text) else address}")


def _mathml(math: HtmlElement) -> str:
    try:
        text = tidy(_written(math))
    except _Unwritable:
        shown = (e for e in math.iter() if e.tag not in _SILENT)
        text = mark("formula", " ".join(f"{e.tag!s} {len(e)} {tidy(e.text or '')}" for e in shown))
    return f" {text} " if math.get("display") == "block" else text


def _written(element: HtmlElement) -> str:
    if element.tag in _SILENT:
        return " "
    if element.tag in _LEAVES:
        return tidy(element.text_content())
    parts = [_written(child) for child in element]
    # "km" is one thing, and the product of k and m is two.
    grouped = [
        part if part.isalpha() and child.tag in _LEAVES else _grouped(part)
        for child, part in zip(element, parts, strict=True)
    ]
    match element.tag, parts:
        case tag, _ if tag in _ROWS:
            return _in_a_row([(element.text or "").strip(), *parts])
        case "mfrac", [_, _] if not element.get("linethickness", "").startswith("0"):
            return "/".join(grouped)
        case "msqrt", _:
            return f"√{_grouped(_in_a_row(parts))}"
        case "mroot", [_, index]:
            return f"{_raised(index)}√{grouped[0]}"
        case "msup", [_, power]:
            return grouped[0] + _raised(power)
        case "msub", [_, index]:
            return grouped[0] + _lowered(index, grouped[1])
        case "msubsup", [_, index, power]:
            return grouped[0] + _lowered(index, grouped[1]) + _raised(power)
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    raise _Unwritable


def _in_a_row(parts: list[str]) -> str:
    """One and a half is not 11/2, and half of x is not 1/2x."""
    text = ""
    for previous, part in zip(["", *parts], parts, strict=False):
        is_apart = (text[-1:].isdigit() and part[:1].isdigit()) or (
            len(previous) > 1 and re.search(r"[/√^_]", previous) and part[:1].isalnum()
        )
        text += " " + part if is_apart else part
    return text


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) <= 1 or _ATOM.fullmatch(text) else f"({text})"


def _raised(text: str) -> str:
    return raised if (raised := superscript(text, after="")) != text else f"^{_grouped(text)}"


def _lowered(text: str, grouped: str) -> str:
    return lowered if (lowered := subscript(text)) != text else f"_{grouped}"
