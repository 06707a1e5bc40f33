"""XML as a tree. Nothing outside the body is ever loaded."""

import re
from html import escape, unescape
from typing import TypeAlias

from lxml import etree

from evidence_store.reading.limits import MAX_TAGS, MAX_XML_NESTING, Unreadable, enforce

Element: TypeAlias = etree._Element

_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:([A-Za-z_][\w.-]*);|(?!#\w+;))", re.S)
# Caches and proxies add their scripts to all that they serve.
_AFTER_A_FEED = re.compile(r"(</(?:rss|feed|rdf:RDF)>)\s*<(?:script|div|p|br)\b.*", re.S)
_ENTITY = re.compile(r"<!ENTITY\s+([\w.-]+)")
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")
_TOO_DEEP = f"past the limit of {MAX_XML_NESTING} nested XML elements"
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def parse(source: bytes, what: str, encoding: str | None = None) -> Element:
    """A damaged tree is refused, since what a parser can save of it may lack a "not"."""
    enforce(MAX_TAGS, source.count(b"<"), "XML tags")
    # libxml2 bounds how far entities expand, and how deeply elements nest.
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(source, parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0].strip()
        if "depth" in cause and "entity" not in cause:
            raise Unreadable(_TOO_DEEP) from None
        if "amplification" in cause or ("entity" in cause and "depth" in cause):
            raise Unreadable("past the limit on the expansion of XML entities") from None
        raise Unreadable(f"{what} is damaged at line {error.lineno}: {cause[:100]}") from None
    if root.xpath(f"boolean({'/*' * (MAX_XML_NESTING + 1)})"):
        raise Unreadable(_TOO_DEEP)
    return root


def parse_text(source: str) -> Element:
    """Forgives what feeds often do, and what has one meaning: `&nbsp;`, and the `&` of AT&T."""
    source = _AFTER_A_FEED.sub(r"\1", source)
    known = {*_XML_ENTITIES, *_ENTITY.findall(source)}

    def repaired(match: re.Match[str]) -> str:
        is_sound = match[0].startswith("<") or match[1] in known
        return match[0] if is_sound else escape(unescape(match[0]))

    source = _AMPERSAND.sub(repaired, _FORBIDDEN.sub(" ", source).lstrip())
    return parse(source.encode(errors="replace"), "the XML", "utf-8")


def name_of(element: Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """By its name in any namespace."""
    for key, value in () if element is None else element.items():
        if key.rpartition("}")[2] == name:
            return value
    return None


def words_in(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())


def has_own_words(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(c.tail for c in element)))
