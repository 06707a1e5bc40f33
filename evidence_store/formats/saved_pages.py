"""A page as a browser or `curl -i` saved it: alone, or packed with its pictures and styles."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from datetime import datetime
from html import unescape

from evidence_store.errors import InputError
from evidence_store.formats.mementos import toolbar_in
from evidence_store.models.base import storable
from evidence_store.models.captures import Capture, Via
from evidence_store.models.urls import has_credentials, normalise, web_url, with_scheme
from evidence_store.providers.saved import curl_locations, curl_output
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.encoding import DecodedPayload
from evidence_store.providers.wire.node import Node
from evidence_store.web import bodies
from evidence_store.web.headers import kept_headers

_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+)"
)
_MHTML = re.compile(
    r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE
)
_WEB_ARCHIVE = b"bplist00"
_LINK = re.compile(rb"<link\s[^<>]*>")
_ATTRIBUTE = re.compile(rb'\s(\w+)="([^"]*)"')
_UNSAFE = re.compile(r"[^\x00-\x7f]|<(?=/)")


@dataclass(frozen=True)
class _Saved:
    """The page, and what its file says of it."""

    body: bytes
    url: str | None = None
    fetched_at: datetime | None = None
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)


def saved_page(
    data: bytes, start: str, filename: str | None, url: str | None, fetched_at: datetime | None
) -> Capture | None:
    """None for a file that is not known to be a page. `start` is the beginning of its text.

    The caller's `url` and `fetched_at` overrule the file's.
    """
    if _MHTML.match(start):
        saved = _from_mhtml(data)
    elif data.startswith(_WEB_ARCHIVE):
        saved = _from_web_archive(data)
    elif url:
        saved = _from_curl(data, url) if start.lstrip().startswith("HTTP/") else _Saved(data)
    elif start.lstrip().startswith("<") and (saved_from := _SAVED_FROM.search(start)):
        saved = _Saved(data, saved_from[1])
    elif start.lstrip().startswith("<") and (toolbar := toolbar_in(data)):
        saved = _Saved(data, toolbar.url)
    else:
        return None
    url = with_scheme(url or saved.url or "")
    if not web_url(url):
        raise InputError("The saved page names no web address. Ingest it alone, with --url.")
    return Capture(
        url=normalise(url),
        via=Via.FILE,
        fetched_at=fetched_at or saved.fetched_at,
        http_status=saved.status,
        headers=kept_headers(saved.headers, url),
        body=saved.body,
        filename=filename and storable(filename),
        masked=has_credentials(url),
    )


def _from_mhtml(data: bytes) -> _Saved:
    """RFC 2557, as Chrome and Edge write it. The first part is the page."""
    from email import message_from_bytes

    try:
        message = message_from_bytes(data.removeprefix(BOM_UTF8))
        page = next(part for part in message.walk() if not part.is_multipart())
        body = page.get_payload(decode=True)
        sheets = {
            "".join(str(part["content-location"]).split()): part.get_payload(decode=True)
            for part in message.walk()
            if part.get_content_type() == "text/css"
        }
    except (StopIteration, RecursionError):
        body = None
    if not isinstance(body, bytes) or message.defects or page.defects:
        raise InputError("The MHTML file is damaged or cut short. Save the page again.")
    return _Saved(
        _with_sheets(body, sheets),
        "".join(str(message["snapshot-content-location"] or page["content-location"]).split()),
        instant(Node(str(message["date"]).strip())),
        headers={"content-type": " ".join(str(page.get("content-type", "")).split())},
    )


def _with_sheets(page: bytes, sheets: dict[str, object]) -> bytes:
    """Chrome moves even a page's own styles into parts, and they say which text is hidden."""

    def inlined(link: re.Match[bytes]) -> bytes:
        named = {name.lower(): value for name, value in _ATTRIBUTE.findall(link[0])}
        address = unescape(named.get(b"href", b"").decode(errors="replace"))
        sheet = sheets.pop(address, None) if named.get(b"rel") == b"stylesheet" else None
        if not isinstance(sheet, bytes):
            return link[0]
        # As escapes, its characters are the same in whatever charset the page has.
        css = _UNSAFE.sub(lambda found: f"\\{ord(found[0]):x} ", sheet.decode(errors="replace"))
        return b'<style media="%s">%s</style>' % (named.get(b"media", b"all"), css.encode())

    return _LINK.sub(inlined, page)


def _from_web_archive(data: bytes) -> _Saved:
    """Safari's, which has no time."""
    import plistlib

    try:
        page = Node(plistlib.loads(data))["WebMainResource"]
    except (ValueError, RecursionError, MemoryError):
        page = Node()
    if not isinstance(body := page["WebResourceData"].value, bytes):
        raise InputError("The web archive is damaged or holds no page. Save the page again.")
    media_type, charset = page["WebResourceMIMEType"].text, page["WebResourceTextEncodingName"].text
    content_type = "; ".join(filter(None, [media_type, charset and f"charset={charset}"]))
    return _Saved(body, page["WebResourceURL"].text, headers={"content-type": content_type})


def _from_curl(data: bytes, url: str) -> _Saved:
    """Without its head, an error page or the start of a page would pass for the document."""
    file = DecodedPayload.of(data)
    # PowerShell saves what curl prints as UTF-16, whatever charset the page names.
    is_recoded = file.codec != "utf-8"
    output = storable(file.text).encode() if is_recoded else data
    if not (answer := curl_output(output := output.removeprefix(BOM_UTF8).lstrip())):
        return _Saved(data)
    served = named = web_url(with_scheme(url))
    for location in curl_locations(output):
        # A location such as `terms/` cannot be resolved against the URL that it led to.
        served = named if (named or "").endswith(f"/{location}") else web_url(location, served)
    if served != named:
        raise InputError(
            f"curl was redirected to {served}, so the page is that one's. Give that --url."
        )
    try:
        body = bodies.recorded(answer.payload or b"", answer.headers)
    except bodies.BodyError as error:
        raise InputError(f"{error} Save the page again, with curl -i.") from None
    if is_recoded and body:
        body = BOM_UTF8 + body.removeprefix(BOM_UTF8)
    return _Saved(body, None, answer.retrieved_at, answer.http_status, answer.headers)
