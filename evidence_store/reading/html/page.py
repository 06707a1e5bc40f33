"""The steps from markup to text."""

import re
from collections import Counter

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from evidence_store.models.rendered import RENDERED
from evidence_store.models.texts import Text, Visibility
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.html.flow import flow
from evidence_store.reading.html.formulas import write_formulas
from evidence_store.reading.html.generated import write_generated
from evidence_store.reading.html.icon_words import write_icons
from evidence_store.reading.html.main_text import mark_main
from evidence_store.reading.html.places import Placed
from evidence_store.reading.html.shadows import flatten
from evidence_store.reading.html.stand_ins import reveal_addresses
from evidence_store.reading.html.styles import Styles, may_be_painted
from evidence_store.reading.limits import MAX_NESTING, MAX_TAGS, Unreadable, enforce
from evidence_store.reading.notices import LONGEST_NOTICE
from evidence_store.reading.outline import outline
from evidence_store.reading.typography import tidy

# Browsers read on past these tags; libxml2 drops what follows them.
_EARLY_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
# libxml2 ends these where a paragraph begins, and <del> only where a browser does.
_STRUCK = re.compile(rb"<(/?)(?:s|strike)(?=[\s>])", re.IGNORECASE)
# More visible words than this, and a page is no longer waiting for its script.
_LONGEST_PLACEHOLDER = 200
_SHORTEST_PAGE = 500
_WAITING = re.compile(r"^loading\b|(?:\.\.\.|…)$", re.IGNORECASE)
# In a tree written as XML: what no rule reads of a long page, and servers make anew each time.
_UNREAD = re.compile(
    rb"<script(?![^>]*(?i:ld\+json|math/tex))[^>]*+(?:(?<=/)>|>[^<]*+</script>)"
    rb'| nonce="[^"<]*+"(?=[^<>]*>)|<link(?![^>]*canonical)[^>]*/>|<meta name="csrf[^>]*/>'
)
# What the Wayback Machine puts over a page is no part of it.
_ARCHIVE_TOOLBAR = "body/div[@id='wm-ipp-base' or @id='wm-ipp-print' or @id='wm-ipp']"
_LARGEST_REMEMBERED = 2_000_000
_last: tuple[tuple[bytes, bool], ParsedBody] | None = None


def read_html(markup: str) -> ParsedBody:
    """A page's next copy mostly differs only in its scripts, and is then not read again."""
    global _last
    tree = parse(markup)
    last = _last
    key = _UNREAD.sub(b"", etree.tostring(tree, encoding="utf-8")), may_be_painted(tree)
    if last and last[0] == key:
        return last[1]
    page = _read(tree)
    if len(page.text.main) > LONGEST_NOTICE and len(markup) <= _LARGEST_REMEMBERED:
        _last = key, page
    return page


def _read(tree: HtmlElement) -> ParsedBody:
    for toolbar in tree.xpath(_ARCHIVE_TOOLBAR):
        toolbar.drop_tree()
    styles = spell_out(tree)
    drafts = flow(tree, styles)
    if (wrapper := _hidden_wrapper(drafts)) is not None:
        styles.reveal(wrapper)
        drafts = flow(tree, styles)
    mark_main(drafts, tree)
    title = next((t for t in tree.iter("title") if _is_own(t)), None)
    text = Text(
        blocks=outline(drafts),
        title=None if title is None else tidy(title.text_content()) or None,
        language=tidy(tree.get("lang") or tree.get("xml:lang") or "") or None,
    )
    return ParsedBody(text, tree=tree, origins=[draft.place.container for draft in drafts])


def spell_out(tree: HtmlElement) -> Styles:
    """Write into the tree, as words, what a reader sees there in other forms."""
    styles = Styles(tree, hosts=flatten(tree))
    reveal_addresses(tree)
    write_formulas(tree)
    if tree.get(RENDERED) is None:
        write_generated(tree, styles)
    write_icons(tree, styles)
    return styles


def parse(markup: str) -> HtmlElement:
    enforce(MAX_TAGS, markup.count("<"), "HTML tags")
    # A parser of its own for each page, since threads cannot share one.
    parser = HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # The stock lookup calls back into Python for every element, to give forms their own classes.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    source = _EARLY_END.sub(b"", markup.encode(errors="replace")).replace(b"\0", b"")
    tree: HtmlElement | None = etree.fromstring(_STRUCK.sub(rb"<\1del", source), parser)
    for error in parser.error_log.filter_from_fatals():
        if error.type_name == "ERR_RESOURCE_LIMIT":
            raise Unreadable(f"past the limit of {MAX_NESTING} nested elements")
    return parser.makeelement("html") if tree is None else tree


def _is_own(title: HtmlElement) -> bool:
    return next(title.iterancestors("svg"), None) is None


def _hidden_wrapper(drafts: list[Placed]) -> HtmlElement | None:
    """The element that hides the whole document until a script has run, if there is one."""
    hidden: Counter[HtmlElement] = Counter()
    shown = []
    for draft in drafts:
        place = draft.place
        if place.hidden_by is not None and not any(part.certain for part in place.furniture):
            hidden[place.hidden_by] += draft.prose
        elif draft.visibility is Visibility.VISIBLE and draft.prose and not place.furniture:
            shown.append(draft.text)
    seen = " ".join(shown)
    for wrapper, size in hidden.most_common(1):
        if wrapper.tag in ("p", "span", "li", "tr") or len(seen) > _LONGEST_PLACEHOLDER:
            return None
        is_waiting = not seen or (len(shown) == 1 and _WAITING.search(seen))
        is_page = size > _SHORTEST_PAGE and wrapper.xpath("descendant-or-self::main | .//h1")
        if is_waiting or is_page:
            return wrapper
    return None
