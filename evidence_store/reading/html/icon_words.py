"""Writing icons into the text where they say something. Most are only ornaments, and leave nothing.

An icon speaks when it fills a cell, stands in mid-sentence, crosses an item out, or tells some of
a list's items from the others.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lxml.html import HtmlElement

from evidence_store.language.marks import mark
from evidence_store.reading.html import icons
from evidence_store.reading.html.content import COUNTED
from evidence_store.reading.html.editing import replace
from evidence_store.reading.html.furniture import HEADINGS
from evidence_store.reading.html.icons import Icon, Sign
from evidence_store.reading.html.places import BLOCKS, NEVER_TEXT
from evidence_store.reading.html.styles import PLAIN, UNSEEN, Look, Styles
from evidence_store.reading.html.tables import holds_data, is_cell, is_table
from evidence_store.reading.typography import ends_sentence

_TAGS = ("svg", "img", "input", "i", "span", "div", "em", "mat-icon", "ion-icon", "iconify-icon")
_PAINTED = ("span", "i", "em", "div", "td")
_ORNAMENTED = ("a", "button", "summary", "nav", "svg", "template", "noscript", *HEADINGS)
# More kinds than this in one list are pictures of its subjects.
_MOST_KINDS = 3
_FARTHEST = 12


class _Words(NamedTuple):
    """A piece of text in the tree."""

    element: HtmlElement
    part: str

    @property
    def text(self) -> str:
        return getattr(self.element, self.part) or ""

    def write(self, before: str = "", after: str = "") -> None:
        setattr(self.element, self.part, before + self.text + after)


class _Beside(NamedTuple):
    icon: Icon
    item: HtmlElement
    words: _Words
    leads: bool


def write_icons(tree: HtmlElement, styles: Styles) -> None:
    is_data = cache(holds_data)
    cells: defaultdict[HtmlElement, list[Icon]] = defaultdict(list)
    beside: list[_Beside] = []
    for icon in _found(tree, styles):
        element = icon.element
        cell = next(filter(is_cell, (element, *element.iterancestors())), None)
        table = None if cell is None else next(filter(is_table, cell.iterancestors()), None)
        speaks = icon.label or icon.sign or (cell is not None and not any(_words_in(cell, styles)))
        if speaks and table is not None and is_data(table):
            cells[table].append(icon)
        elif not _is_ornament(element) or (icon.sign is Sign.CROSS and _is_in_item(element)):
            beside += _placed(icon, styles)
    for found in cells.values():
        _fill_cells(found)
    _sign_items(beside, styles)


def _found(tree: HtmlElement, styles: Styles) -> Iterator[Icon]:
    found: dict[HtmlElement, Icon] = {}
    for element in tree.iter(*_TAGS):
        is_wordy = element.tag != "svg" and len(element)
        is_candidate = not is_wordy and (len(element) or element.keys()) and _may_speak(element)
        if is_candidate and (icon := icons.icon_of(element)):
            found[element] = icon
    for element in tree.iter("li", "td"):
        is_drawn = element.tag == "li" or not (len(element) or (element.text or "").strip())
        if element.get("class") and is_drawn and (icon := icons.by_class(element)):
            found[element] = icon
    for element, picture in styles.pictures().items():
        is_empty = element.tag in _PAINTED and not (len(element) or (element.text or "").strip())
        if element.tag == "li" or is_empty:
            icon, known = icons.painted(element, picture), found.get(element)
            found[element] = icon if not known or (icon.sign and not known.sign) else known
    for side in ("before", "after", "marker"):
        for element, pseudo in styles.pseudos(side).items():
            text = pseudo.texts[0].strip().replace(COUNTED, "")
            if len(text) == 1 and not text.isascii() and element not in found:
                found[element] = icons.generated(element, text)
    for element, icon in found.items():
        if element.text and not _is_bullet(icon):
            element.text = None  # the name of a ligature, or a glyph of an icon font
        if not any(_is_unseen(e, styles) for e in (element, element.getparent()) if e is not None):
            yield icon


def _may_speak(element: HtmlElement) -> bool:
    """Most icons stand in links and menus, and need no closer look."""
    if element.text and element.tag != "svg" and len(element.text) > 1:
        return (
            "material" in element.get("class", "")
            or element.tag == "mat-icon"
            or element.text.isspace()
        )
    is_in_table = next(element.iterancestors("table"), None) is not None
    return is_in_table or not _is_ornament(element) or _is_in_item(element)


def _is_ornament(element: HtmlElement) -> bool:
    return next(element.iterancestors(*_ORNAMENTED), None) is not None


def _is_in_item(element: HtmlElement) -> bool:
    """Whether the link or button around it is part of a list's item, outside the menus."""
    around = [e.tag for e in element.iterancestors(*_ORNAMENTED, "li", "header", "footer")]
    return around[:1] in (["a"], ["button"]) and set(around[1:]) == {"li"}


def _is_bullet(icon: Icon) -> bool:
    """Whether a style sheet draws it on an element that has words of its own."""
    return icon.element.tag in ("li", "td") or icons.icon_of(icon.element) is None


def _is_unseen(element: HtmlElement, styles: Styles) -> bool:
    """What a browser found faint keeps its icons, or its wording would seem to have changed."""
    look = styles.look(element, however_faint=True)
    return look is not PLAIN and bool(look & (UNSEEN | Look.SPOKEN))


def _fill_cells(found: list[Icon]) -> None:
    paints, shapes = defaultdict(set), defaultdict(set)
    for icon in found:
        paints[icon.sign].add(icon.paint)
        shapes[icon.label].add(icon.shape)
    for icon in found:
        is_plain = icon.sign and (not icon.sign.affirms or len(paints[icon.sign]) == 1)
        label = icon.label if icon.sign or len(shapes[icon.label]) == 1 else None
        text = label or (icon.sign if is_plain else None) or _mark(icon)
        if icon.element.tag in ("td", "li") or icon.element.text:
            _Words(icon.element, "text").write(before=f"{text} ")
        else:
            replace(icon.element, f" {text} ")


def _mark(icon: Icon) -> str:
    return mark("picture" if icon.is_photo else "icon", f"{icon.shape} {icon.paint}")


def _placed(icon: Icon, styles: Styles) -> Iterator[_Beside]:
    element = icon.element
    if element.tag != "svg" and (own := next(_words_in(element, styles), None)):
        yield _Beside(icon, element, own, leads=True)
        return
    before = after = None
    item = element
    for _ in range(_FARTHEST):
        if before or after or (parent := item.getparent()) is None or item.tag in ("li", "td"):
            break
        before, after = (next(_words_beside(item, styles, way), None) for way in (False, True))
        item = parent
    if before and after and _is_one_line(element):
        if not ends_sentence(before.text.rstrip()) and icon.sign not in (
            Sign.TICKED,
            Sign.UNTICKED,
        ):
            if icon.sign or not (icon.is_decoration or _floats(element)):
                replace(element, f" {icon.sign or _mark(icon)} ")
        elif icon.sign:
            yield _Beside(icon, item, after, leads=True)
    elif (words := before or after) and (item.tag == "li" if icon.is_photo else item.tag != "body"):
        # In a row of boxes, the first tells on which side of their words the icons stand.
        leads = bool(after) and (not before or _opens_with_icon(item))
        yield _Beside(icon, item, after if after and leads else words, leads)


def _is_one_line(element: HtmlElement) -> bool:
    """Whether words run up to it, and on from it."""
    while not (element.tail or "").strip() and element.getnext() is None:
        if (parent := element.getparent()) is None or parent.tag in BLOCKS:
            return False
        element = parent
    previous, following = element.getprevious(), element.getnext()
    led = previous is None or previous.tag not in (*BLOCKS, "br") or (previous.tail or "").strip()
    followed = (element.tail or "").strip() or (
        following is not None and following.tag not in (*BLOCKS, "br")
    )
    return bool(led and followed) and element.tag not in BLOCKS


def _floats(element: HtmlElement) -> bool:
    styling = f"{element.get('class', '')} {element.get('style', '')} align{element.get('align')}"
    return any(word in styling for word in ("float", "alignleft", "alignright", "aligncenter"))


def _opens_with_icon(item: HtmlElement) -> bool:
    return (
        not (item.text or "").strip()
        and not "".join(item[0].xpath("./text() | ./*[not(self::title)]//text()")).strip()
    )


def _words_in(element: HtmlElement, styles: Styles, *, forwards: bool = True) -> Iterator[_Words]:
    if element.tag in NEVER_TEXT or element.tag == "template" or _is_unseen(element, styles):
        return
    own = [words] if (words := _Words(element, "text")).text.strip() else []
    yield from own if forwards else ()
    for child in element.iterchildren(reversed=not forwards):
        yield from _with_tail(child, styles, forwards)
    yield from () if forwards else own


def _with_tail(element: HtmlElement, styles: Styles, forwards: bool) -> Iterator[_Words]:
    tail = [words] if (words := _Words(element, "tail")).text.strip() else []
    yield from () if forwards else tail
    yield from _words_in(element, styles, forwards=forwards)
    yield from tail if forwards else ()


def _words_beside(element: HtmlElement, styles: Styles, forwards: bool) -> Iterator[_Words]:
    """Within its parent and on its line, the nearest first."""
    if forwards and (element.tail or "").strip():
        yield _Words(element, "tail")
    for _, other in zip(
        range(_FARTHEST), element.itersiblings(preceding=not forwards), strict=False
    ):
        if other.tag == "br":
            yield from (
                [_Words(other, "tail")] if not forwards and (other.tail or "").strip() else ()
            )
            return
        yield from _with_tail(other, styles, forwards)
    if not forwards and (parent := element.getparent()) is not None and (parent.text or "").strip():
        yield _Words(parent, "text")


def _sign_items(found: list[_Beside], styles: Styles) -> None:
    lists: defaultdict[object, list[_Beside]] = defaultdict(list)
    in_item = defaultdict(list)
    for each in found:
        in_item[each.item].append(each)
        for key in _lists_of(each):
            lists[key].append(each)
    telling = {key for key, members in lists.items() if _tells_apart(members)}
    for each in found:
        icon, sign = each.icon, each.icon.sign
        is_listed = each.leads or each.item.tag == "li" or len(lists[_lists_of(each)[0]]) > 1
        is_telling = not telling.isdisjoint(_lists_of(each))
        if sign and not sign.affirms and (is_listed or sign is Sign.UNTICKED):
            text: str = sign
        elif sign and not each.leads and len(in_item[each.item]) > 1:
            text = sign  # one of a row of columns
        elif is_telling and (not sign or _paints(lists[_lists_of(each)[0]], sign) > 1):
            text = _mark(icon)
        else:
            continue
        each.words.write(*((f"{text} ", "") if each.leads else ("", f" {text} ")))
        if each.leads and each.item.tag == "li" and len(in_item[each.item]) == 1:
            for words in _descriptions(each, styles):
                words.write(before=f"{text} ")


def _descriptions(each: _Beside, styles: Styles) -> Iterator[_Words]:
    """The first words of an item's other paragraphs, which its icon stands for as well."""
    for paragraph in each.item.iter("p"):
        words = next(_words_in(paragraph, styles), each.words)
        if words != each.words and next(paragraph.iterancestors("li")) is each.item:
            yield words


def _lists_of(each: _Beside) -> list[object]:
    """Its own list, and all the lists of the page that are marked up like it."""
    parent = each.item.getparent()
    alike = (each.item.tag, each.leads, None if parent is None else parent.get("class"))
    return [(parent, each.item.tag, each.leads), *([alike] if each.item.tag == "li" else [])]


def _tells_apart(members: list[_Beside]) -> bool:
    kinds = {(each.icon.sign or each.icon.shape, each.icon.paint) for each in members}
    first, last = members[0].item, members[-1].item
    are_alike = first.tag == "li" or first.get("class", "") == last.get("class")
    is_pair = len(members) == 2 and first is not last and are_alike
    is_pair &= not any(each.icon.is_photo for each in members)
    return 1 < len(kinds) <= _MOST_KINDS and (len(kinds) < len(members) or is_pair)


def _paints(members: list[_Beside], sign: Sign) -> int:
    return len({each.icon.paint for each in members if each.icon.sign is sign})
