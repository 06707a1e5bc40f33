"""The walk through a page that finds its blocks in reading order."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from evidence_store.language.references import is_reference_mark
from evidence_store.models.texts import BlockKind, Visibility
from evidence_store.reading.html.controls import control_boxes
from evidence_store.reading.html.places import BLOCKS, CONTROLS, NEVER_TEXT, Place, Placed, placed
from evidence_store.reading.html.runs import Run, drafts_of
from evidence_store.reading.html.styles import PLAIN, UNSEEN, Look, Styles
from evidence_store.reading.html.tables import data_table, is_table
from evidence_store.reading.html.tabs import tab_names
from evidence_store.reading.limits import MAX_BLOCKS, MAX_NESTING, enforce
from evidence_store.reading.typography import has_price, marker, subscript, superscript, tidy

_BLOCK_ROLES = frozenset(("heading", "list", "listitem", "navigation", "dialog", "main"))
_INLINE = re.compile(r"display\s*:\s*inline")
_WHOLE_PRICE = re.compile(r"[$€£¥₹]\s?\d[\d,]*$")
_TAB_LEVEL = 7
_PERMALINKS = frozenset(("¶", "#", "§", "🔗", "\uf0c1"))


@dataclass(slots=True)
class _Open:
    """An element that the walk is inside of."""

    place: Place
    is_block: bool = False
    look: Look = Look.PLAIN
    first_run: int = 0


class _Markup(NamedTuple):
    """What is known of a page's elements before the walk."""

    styles: Styles
    tab_names: Mapping[HtmlElement, str]
    controls: Collection[HtmlElement]


def flow(tree: HtmlElement, styles: Styles) -> list[Placed]:
    return _Flow(_Markup(styles, tab_names(tree), control_boxes(tree))).read(tree, Place(tree))


class _Flow:
    def __init__(self, markup: _Markup) -> None:
        self._markup = markup
        self._drafts: list[Placed] = []
        self._runs: list[Run] = []
        self._started_items: set[HtmlElement] = set()

    def read(self, root: HtmlElement, place: Place) -> list[Placed]:
        stack = [_Open(place)]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._leave(element, stack.pop())
                if (tail := element.tail) and element is not root:
                    self._add(tail, stack[-1].place)
            elif opened := self._enter(element, stack[-1]):
                stack.append(opened)
                enforce(MAX_NESTING, len(stack), "nested elements")
                if text := element.text:
                    self._add(text, opened.place)
            else:
                stack.append(_Open(stack[-1].place))
                walk.skip_subtree()
        self._flush()
        return self._drafts

    def _enter(self, element: HtmlElement, around: _Open) -> _Open | None:
        """Open an element, or deal with all of it and return None."""
        tag, outer = element.tag, around.place
        if tag in NEVER_TEXT or tag == "template" or (tag == "a" and _is_permalink(element)):
            return None
        if tag == "textarea" and element.get("readonly", element.get("disabled")) is None:
            return None  # Editable text is the visitor's input, not the page's.
        look = self._markup.styles.look(element)
        place = outer.styled(element, look)
        if is_control := element in self._markup.controls:
            place = place.in_control(element)
        if tag == "br":
            self._runs.append(Run(None, place))
            return None
        if not (is_control or element in self._markup.tab_names or _is_block(element, look)):
            if tag in CONTROLS or (self._runs and _stands_apart(element, look, around)):
                self._add(" ", place)
            elif self._runs and self._is_raised_digits(element, look):
                look |= Look.RAISED
            return _Open(place, look=look, first_run=len(self._runs))
        if outer.kind in (BlockKind.HEADING, BlockKind.CODE):
            if outer.kind is BlockKind.HEADING:
                self._add(" ", place)
            elif self._runs and not (self._runs[-1].text or "\n").endswith("\n"):
                self._add("\n", place)
            return _Open(place)
        if place.visibility is not outer.visibility and self._is_mid_sentence():
            # An unseen block takes no room, so the sentence around it goes on.
            self._drafts += _Flow(self._markup).read(element, place)
            return None
        self._flush()
        place = place.within(element)
        styles = self._markup.styles
        if is_table(element) and (rows := data_table(element, place, styles, self._cell)):
            self._drafts += rows
            return None
        if name := self._markup.tab_names.get(element):
            place = self._open_tab(name, element, place)
        return _Open(place, is_block=True, look=look)

    def _leave(self, element: HtmlElement, opened: _Open) -> None:
        if opened.is_block:
            self._flush()
            return
        is_shifted = opened.look is not PLAIN and opened.look & (Look.RAISED | Look.LOWERED)
        if is_shifted:
            self._shift(opened)
        if is_shifted or (element.tag == "a" and opened.first_run):
            self._note_reference(element, opened)
        if element.tag in CONTROLS or element.tag in BLOCKS or _is_boxed(opened.look):
            self._add(" " if opened.place.kind is not BlockKind.CODE else "", opened.place)

    def _open_tab(self, name: str, panel: HtmlElement, place: Place) -> Place:
        """The tab's name stands over all of its panel, whatever headings that has."""
        place = place._replace(scope=(*place.scope, panel))
        self._append(placed(name, place._replace(kind=BlockKind.HEADING, level=_TAB_LEVEL)))
        return place._replace(scope=(*place.scope, panel))

    def _cell(self, cell: HtmlElement, place: Place) -> list[Placed]:
        return _Flow(self._markup).read(cell, place)

    def _is_raised_digits(self, element: HtmlElement, look: Look) -> bool:
        """Digits that touch a number, and are styled otherwise by a sheet that we may not have."""
        if not ((element.text or "").isdecimal() and (self._runs[-1].text or "")[-1:].isdecimal()):
            return False
        previous = element.getprevious()
        like = None if previous is None or previous.tail else previous.get("class")
        is_styled = element.tag == "small" or element.get("class", like) != like
        before = "".join(run.text or " " for run in self._runs[-3:])
        after = element.xpath("string(following::text()[normalize-space()][1])")
        is_price = _WHOLE_PRICE.search(before) or has_price(f"0{tidy(after)[:4]}")
        return Look.AT_TOP in look or bool(is_styled and is_price and len(element.text or "") == 2)

    def _note_reference(self, element: HtmlElement, opened: _Open) -> None:
        inside = self._runs[opened.first_run :]
        if not inside or not opened.first_run or len(inside) > 9:
            return
        text = tidy("".join(run.text or "" for run in inside))
        links = (*element.iter("a"), *islice(element.iterancestors("a"), 1))
        is_link = any("#" in link.get("href", "") for link in links)
        if is_reference_mark(text, is_raised=Look.RAISED in opened.look, is_link=is_link):
            self._runs[-1] = self._runs[-1]._replace(ends_reference=text)

    def _add(self, text: str, place: Place) -> None:
        if text and (self._runs or place.kind is BlockKind.CODE or not text.isspace()):
            self._runs.append(Run(text, place))

    def _is_mid_sentence(self) -> bool:
        return bool(self._runs) and self._runs[0].place.visibility is Visibility.VISIBLE

    def _shift(self, opened: _Open) -> None:
        """Rewrite the text of a superscript or subscript that has just ended."""
        start = opened.first_run
        inside = self._runs[start:]
        if (
            not inside
            or len(inside) > 20
            or any(run.place.visibility is not opened.place.visibility for run in inside)
        ):
            return
        text = "".join(run.text or " " for run in inside)
        before = (self._runs[start - 1].text or "") if start else ""
        text = superscript(text, after=before) if Look.RAISED in opened.look else subscript(text)
        self._runs[start:] = [Run(text, opened.place)]

    def _flush(self) -> None:
        if self._runs:
            for draft in drafts_of(self._runs):
                self._append(draft)
            self._runs = []

    def _append(self, draft: Placed) -> None:
        last = self._drafts[-1] if self._drafts else None
        if last and last.visibility is draft.visibility and _is_number_of(last, draft):
            draft.text = f"{self._drafts.pop().text} {draft.text}"
        elif draft.kind is BlockKind.LIST_ITEM and draft.visibility is Visibility.VISIBLE:
            # Only an item's first paragraph is the item; the others follow on from it.
            item = _item_around(draft.place.container)
            if item in self._started_items:
                draft.kind = BlockKind.PARAGRAPH
            self._started_items.add(item)
        self._drafts.append(draft)
        enforce(MAX_BLOCKS, len(self._drafts), "blocks")


def _item_around(element: HtmlElement) -> HtmlElement:
    return element if _is_item(element) else next(filter(_is_item, element.iterancestors()))


def _is_item(element: HtmlElement) -> bool:
    return element.tag in ("li", "dd") or element.get("role") == "listitem"


def _is_number_of(number: Placed, draft: Placed) -> bool:
    """Whether a clause's number was set in a box of its own beside it."""
    is_text = draft.kind not in (BlockKind.ROW, BlockKind.CODE) and number.kind is not BlockKind.ROW
    return is_text and marker(number.text) == number.text and not marker(draft.text)


def _is_block(element: HtmlElement, look: Look) -> bool:
    if (tag := element.tag) in ("div", "p"):
        is_inline = look is not PLAIN and Look.INLINE in look
        return not (is_inline or ((style := element.get("style")) and _INLINE.search(style)))
    return tag in BLOCKS or element.get("role") in _BLOCK_ROLES


def _is_boxed(look: Look) -> bool:
    return look is not PLAIN and Look.BOXED in look and not look & UNSEEN


def _stands_apart(element: HtmlElement, look: Look, around: _Open) -> bool:
    """Whether styles part an inline element from what precedes it: 10 beside 5 is not 105."""
    if around.place.kind is BlockKind.CODE:
        return False
    if around.look is PLAIN or Look.SPREAD not in around.look or element.tag in ("sup", "sub"):
        return _is_boxed(look)
    previous = element.getprevious()
    return _is_boxed(look) or (previous is not None and not previous.tail)


def _is_permalink(element: HtmlElement) -> bool:
    return "#" in element.get("href", "") and element.text_content().strip() in _PERMALINKS
