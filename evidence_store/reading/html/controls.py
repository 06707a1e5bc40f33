"""Boxes to type in or choose from. What they show differs by visitor, and is not wording."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from evidence_store.reading.date_lines import is_date_line
from evidence_store.reading.html.furniture import HEADINGS
from evidence_store.reading.typography import ends_sentence, has_figures, has_price, tidy

_CHOOSERS = etree.XPath(
    "//@role[. = 'combobox' or . = 'searchbox' or . = 'textbox']/.."
    " | //@aria-haspopup[. = 'listbox' or . = 'menu' or . = 'true']/.."
    " | //@class[contains(., 'ropdown') or contains(., 'icker') or contains(., 'witcher')]/.."
)
_NAMED = re.compile(r"(?:(?<![a-z])[dps]|[DPS])(?:ropdown|icker|witcher)")
_UNTYPED = ("checkbox", "radio", "hidden", "submit", "button", "image")
_LONGEST_LABEL = 40
_LONGEST_VALUE = 60
_FARTHEST = 4
_NEVER = frozenset(("td", "th", "tr", "li", "dd", "main", "article", "body", *HEADINGS))


def control_boxes(tree: HtmlElement) -> set[HtmlElement]:
    """Each control, with the few words of label and hint around it."""
    typed = [e for e in tree.iter("input", "textarea", "select") if _takes_input(e)]
    choosers = [e for e in _CHOOSERS(tree) if _is_chooser(e)]
    words = cache(_label_words)  # many controls may share a parent
    return {box for control in (*typed, *choosers) if (box := _box(control, words)) is not None}


def _takes_input(element: HtmlElement) -> bool:
    is_fixed = (
        element.tag == "textarea" and element.get("readonly", element.get("disabled")) is not None
    )
    return element.get("type", "").lower() not in _UNTYPED and not is_fixed


def _is_chooser(element: HtmlElement) -> bool:
    is_marked = element.get("role") or element.get("aria-haspopup")
    if not is_marked and not _NAMED.search(element.get("class", "")):
        return False
    value = _words(element)
    is_label = len(value) <= _LONGEST_VALUE and not (has_price(value) or ends_sentence(value))
    return is_label and element.tag not in _NEVER and not _has_heading(element)


def _box(control: HtmlElement, words: Callable[[HtmlElement], str | None]) -> HtmlElement | None:
    box, own = control, _words(control)
    for outer in islice(control.iterancestors(), 0 if _sets_an_order(control) else _FARTHEST):
        if (around := words(outer)) is None:
            break
        label = tidy(around.replace(own, "", 1))
        is_sentence = len(label.split()) > 3 and label[-1] in ".。"
        if len(label) > _LONGEST_LABEL or is_sentence or has_figures(label) or is_date_line(label):
            break
        box = outer
    return None if _is_in_sentence(box) else box


def _sets_an_order(control: HtmlElement) -> bool:
    """Beside a quantity or a size stand words such as "Sold out"."""
    is_count = control.get("type") in ("number", "range") or control.get("value", "").isdecimal()
    return is_count or control.tag == "select"


def _label_words(element: HtmlElement) -> str | None:
    return None if element.tag in _NEVER or _has_heading(element) else _words(element)


def _is_in_sentence(box: HtmlElement) -> bool:
    parent = box.getparent()
    return (
        parent is None
        or parent.tag in _NEVER - {"main", "article", "body"}
        or bool((box.tail or "").strip())
    )


def _has_heading(element: HtmlElement) -> bool:
    return next(element.iter(*HEADINGS), None) is not None


def _words(element: HtmlElement) -> str:
    """No more of them than it takes to tell that there are too many."""
    words = ""
    for text in element.itertext():
        if len(words := f"{words} {text}".strip()) > 5000:
            break
    return tidy(words)
