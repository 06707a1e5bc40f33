"""What kind of body this is, and how its bytes become characters."""

import codecs
import re
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple

import webencodings


class MediaType(StrEnum):
    HTML = "text/html"
    PDF = "application/pdf"
    JSON = "application/json"
    MARKDOWN = "text/markdown"
    PLAIN = "text/plain"
    XML = "application/xml"
    DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class EncodingSource(StrEnum):
    BOM = "bom"
    HEADER = "header"
    META = "meta"
    DETECTED = "detected"


class Decoded(NamedTuple):
    text: str
    encoding: str
    basis: EncodingSource


COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""How old office files start, and new ones that have a password."""
OFFICE_FILES = (b"PK\x03\x04", COMPOUND_FILE)

_BY_MEDIA_TYPE = {
    "text/html": MediaType.HTML,
    "application/xhtml+xml": MediaType.HTML,
    "text/markdown": MediaType.MARKDOWN,
    "text/x-markdown": MediaType.MARKDOWN,
}
_BY_SUFFIX = {
    ".md": MediaType.MARKDOWN,
    ".markdown": MediaType.MARKDOWN,
    ".mdx": MediaType.MARKDOWN,
    ".json": MediaType.JSON,
    ".txt": MediaType.PLAIN,
}
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16le",
    codecs.BOM_UTF16_BE: "utf-16be",
}
_SNIFFED_BYTES = 1024
# Browsers also honour a declaration that they meet long after the first kilobyte.
_PRESCANNED_BYTES = 65_536
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HTML_DOCUMENT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)
_XML_ROOT = re.compile(
    r"""(?: \s | <\?.*?\?> | <!--.*?--> | <!DOCTYPE [^>\[]* (?:\[.*?\]\s*)? > )*+
        < (?:[\w.-]+:)? (?P<root>[\w.-]+) (?P<attributes>[^<>]*)""",
    re.S | re.X,
)
_XML_SUFFIXES = (".xml", ".rss", ".atom", ".rdf", ".akn")
_HTML_ROOTS = ("html", "head", "body", "meta", "script", "div", "p", "h1", "svg")
_HTML_TAG = re.compile(r"\s*<[a-z!?]|.*?<(?:html|body|/p|/div|br)\b", re.I | re.S)
_HTML_PAGE = re.compile(r"<(?:html[\s>]|div class=|a href=|br>)", re.I)
_XHTML = re.compile(r"xmlns=.http://www.w3.org/1999/xhtml")
_CHARSET = r"""charset\s*=\s*["']?\s*([\w:.-]+)"""
_DECLARATION = re.compile(
    rf"""<!--.*?(?:-->|\Z) | <script\b.*?(?:</script|\Z) | <meta\s[^<>]*?{_CHARSET}
       | \A<\?xml\s[^<>]*?encoding=["']([\w:.-]+)""",
    re.I | re.S | re.X,
)


def media_type_of(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def format_of(body: bytes, content_type: str, name: str) -> MediaType | None:
    """By the body's signature, its declared type, its name, then its look. None if not text."""
    bom, encoding = _bom(body)
    start = body[len(bom) : _SNIFFED_BYTES].decode(encoding or "latin-1", "ignore")
    media_type = media_type_of(content_type)
    if start.lstrip().startswith("%PDF-") or (media_type == MediaType.PDF and "%PDF-" in start):
        return MediaType.PDF
    if media_type.startswith(("image/", "audio/", "video/", "font/")):
        return None
    if _HTML_DOCUMENT.match(start):
        return MediaType.HTML
    is_binary = len(_BINARY.findall(start)) > max(2, len(start) / 50)
    if is_binary and "utf-16" not in content_type.lower():
        return None
    prolog = body[len(bom) : _PRESCANNED_BYTES].decode(encoding or "latin-1", "ignore")
    if _is_xml(prolog, media_type, name):
        return MediaType.XML
    declared = _BY_MEDIA_TYPE.get(media_type) or _BY_SUFFIX.get(PurePosixPath(name).suffix.lower())
    if declared:
        return declared
    if media_type.endswith("json") or start.lstrip().startswith(("{", "[")):
        return MediaType.JSON
    return (
        MediaType.HTML
        if media_type != MediaType.PLAIN and _HTML_TAG.match(start)
        else MediaType.PLAIN
    )


def _is_xml(start: str, media_type: str, name: str) -> bool:
    """Feeds are often served as HTML, and pieces of HTML as XML, so the first element decides."""
    match = _XML_ROOT.match(start)
    if not match or match["root"].lower() in _HTML_ROOTS or _XHTML.search(match["attributes"]):
        return False
    if match["root"] in ("rss", "feed", "RDF"):
        return True
    is_marked = start.lstrip().startswith("<?xml") or "xmlns" in match["attributes"]
    if _BY_MEDIA_TYPE.get(media_type) is MediaType.HTML:
        return is_marked and not _HTML_PAGE.search(start)
    is_named = media_type.endswith(("/xml", "+xml")) or name.lower().endswith(_XML_SUFFIXES)
    return is_marked or is_named


def decode(body: bytes, content_type: str, *, html: bool) -> Decoded:
    """Decode in the order of the HTML standard: BOM, header, <meta>, then detection.

    Servers change their minds about the same bytes, so a label that is plainly wrong is skipped.
    """
    bom, name = _bom(body)
    if name:
        return _decoded(body[len(bom) :], name, EncodingSource.BOM)
    charset = re.search(_CHARSET, content_type, re.I)
    if charset and (name := _named(charset[1])) and _fits(body, name):
        return _decoded(body, name, EncodingSource.HEADER)
    if html and (name := _declared(body)) and _fits(body, name):
        return _decoded(body, name, EncodingSource.META)
    return _decoded(body, _detected(body), EncodingSource.DETECTED)


def _fits(body: bytes, name: str) -> bool:
    return body.isascii() or name.startswith("utf-16") or (name == "utf-8") == _is_utf8(body)


def _is_utf8(body: bytes) -> bool:
    """A few damaged characters aside."""
    text = body.decode("utf-8", "replace")
    return text.count("\ufffd") * 2 <= len(text) - len(text.encode("ascii", "ignore"))


def _decoded(body: bytes, name: str, basis: EncodingSource) -> Decoded:
    # The standard decodes GBK as its superset.
    text, _ = webencodings.decode(body, "gb18030" if name == "gbk" else name)
    return Decoded(text, name, basis)


def _bom(body: bytes) -> tuple[bytes, str | None]:
    return next(((bom, name) for bom, name in _BOMS.items() if body.startswith(bom)), (b"", None))


def _named(label: str) -> str | None:
    encoding = webencodings.lookup(label)
    return encoding.name if encoding else None


def _declared(body: bytes) -> str | None:
    for match in _DECLARATION.finditer(body[:_PRESCANNED_BYTES].decode("latin-1")):
        if name := _named(match[1] or match[2] or ""):
            # A declaration that could be read as ASCII is not in UTF-16.
            return "utf-8" if name.startswith("utf-16") else name
    return None


_DETECTABLE = (
    *("windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254"),
    *("windows-1255", "windows-1256", "koi8-r", "gb18030", "big5", "shift_jis", "euc-jp", "euc-kr"),
)


def _detected(body: bytes) -> str:
    """The library alone often takes Western text for another Latin code page."""
    if _is_utf8(body):
        return "utf-8"

    from charset_normalizer import from_bytes

    by_codec = {codecs.lookup(name).name: name for name in _DETECTABLE}
    # Markup and scripts would drown the few lines that tell encodings apart.
    sample = b" ".join(run for run in re.split(rb"[<>\n]", body) if not run.isascii())
    guesses = from_bytes(sample, cp_isolation=list(by_codec), preemptive_behaviour=False)
    best = guesses.best()
    # Latin code pages often tie; browsers then assume the Western one.
    if best is None or any(
        "cp1252" in guess.could_be_from_charset and guess.chaos <= best.chaos for guess in guesses
    ):
        return "windows-1252"
    return by_codec[codecs.lookup(best.encoding).name]
