"""RSS, Atom and RDF feeds: each item under its title."""

from collections.abc import Iterator, Mapping
from html import escape
from io import BytesIO
from typing import Any

import feedparser
from lxml import etree

from evidence_store.models.texts import BlockKind, Text
from evidence_store.reading.converted import drafts_in
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.outline import outline
from evidence_store.reading.typography import tidy
from evidence_store.reading.xml.trees import Element

Node = Mapping[str, Any]

_FIELDS = ("published", "updated", "author")
_ADDRESSES = ("link", "comments")
# Extensions that count an item's readers, or that hold its addresses and ids.
_BOOKKEEPING = ("slash_", "thr_", "wfw_", "media_", "feedburner_", "yt_")


def read_feed(root: Element) -> ParsedBody:
    # Given a string, feedparser would open it as a file or a URL. The HTML is read, never shown.
    stream = BytesIO(etree.tostring(root, encoding="utf-8"))
    parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    feed = dict(parsed.feed)
    title = _title(feed)
    drafts = [RawBlock(title, BlockKind.HEADING, level=1)] if title else []
    drafts += _inside((0,), _content(feed.get("subtitle_detail")))
    # A feed's own dates say when it was built, which is often at each request.
    drafts += _fields(feed, ("published", "updated", "link", "rights"), main=False)
    for number, item in enumerate(parsed.entries, 1):
        drafts += _inside((number,), list(_item(dict(item))))
    language = tidy(feed.get("language") or "") or None
    return ParsedBody(Text(blocks=outline(drafts), title=title, language=language), is_listing=True)


def _item(item: Node) -> Iterator[RawBlock]:
    if title := _title(item):
        yield RawBlock(title, BlockKind.HEADING, level=2)
    extensions = [key for key in item if "_" in key and not key.startswith(_BOOKKEEPING)]
    yield from _fields(item, (*_FIELDS, *extensions), main=True)
    said: set[str] = set()
    details = [item.get("subtitle_detail"), item.get("summary_detail"), *item.get("content", ())]
    for number, detail in enumerate(details):
        drafts = _content(detail)
        if (words := "\n".join(draft.text for draft in drafts)) not in said:
            said.add(words)
            yield from _inside((number,), drafts)
    if terms := tidy(", ".join(tag.get("term") or "" for tag in item.get("tags", ()))):
        yield RawBlock(f"categories: {terms}")
    yield from _fields(item, _ADDRESSES, main=False)


def _fields(node: Node, names: tuple[str, ...], *, main: bool) -> Iterator[RawBlock]:
    for name in names:
        if isinstance(value := node.get(name), str) and (value := tidy(value)):
            yield RawBlock(f"{name}: {value}", main=main)


def _title(node: Node) -> str | None:
    drafts = _content(node.get("title_detail"))
    return " ".join(draft.text for draft in drafts if draft.visibility.may_show) or None


def _content(detail: Node | None) -> list[RawBlock]:
    """Each is parsed alone, so that a tag which one leaves open cannot hide the next."""
    if not detail:
        return []
    value = detail["value"]
    if "html" not in detail["type"]:
        value = escape(value)
    return drafts_in(value if "<" in value else value.replace("\n\n", "<p>"))


def _inside(scope: tuple[int], drafts: list[RawBlock]) -> list[RawBlock]:
    for draft in drafts:
        draft.scope = (*scope, *draft.scope)
    return drafts
