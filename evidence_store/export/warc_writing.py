"""A snapshot as a WARC record, for bundles and exports alike."""

import io
import json
import re
from collections.abc import Mapping
from http.client import responses

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from evidence_store.db.records import Row

URN = "urn:evidence-store:"

# The body is kept decoded, so these no longer describe it.
_STALE_HEADERS = ("content-encoding", "content-length", "transfer-encoding")
_BYTES = "application/octet-stream"
_PICTURES = {
    "image/webp": rb"RIFF....WEBP",
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
}


def write_snapshot(
    writer: WARCWriter,
    snapshot: Row,
    body: bytes,
    *,
    url: str,
    date: str,
    status: int | None,
    media_type: str | None = None,
    kind: str = "response",
    fields: Mapping[str, str] | None = None,
) -> None:
    """Without a status there is no HTTP message, and so it is a `resource` record."""
    # A line break, which a HAR file can put in a header, would end the record's head.
    headers = {
        name: " ".join(value.splitlines())
        for name, value in json.loads(snapshot["headers"]).items()
        if name not in _STALE_HEADERS
    }
    http = None
    if status:
        line = f"{status} {responses.get(status, 'Unknown')}"
        http = StatusAndHeaders(
            line, [*headers.items(), ("content-length", str(len(body)))], "HTTP/1.1"
        )
    record = writer.create_warc_record(
        url,
        kind if http else "resource",
        payload=io.BytesIO(body),
        length=len(body),
        http_headers=http,
        warc_content_type="" if http else headers.get("content-type", media_type or _BYTES),
        warc_headers_dict={
            "WARC-Record-ID": f"<{URN}{snapshot['id']}>",
            "WARC-Date": date,
            **(fields or {}),
        },
    )
    writer.write_record(record)


def write_attachment(writer: WARCWriter, id: str, field: str, content: bytes, date: str) -> None:
    """Its address is no web address, so that no reader takes it for a second copy of the page."""
    name = f"{URN}{id}.{field}"
    record = writer.create_warc_record(
        name,
        "resource",
        payload=io.BytesIO(content),
        length=len(content),
        warc_content_type=picture_type(content) or _BYTES,
        warc_headers_dict={
            "WARC-Record-ID": f"<{name}>",
            "WARC-Date": date,
            "WARC-Concurrent-To": f"<{URN}{id}>",
        },
    )
    writer.write_record(record)


def picture_type(content: bytes) -> str | None:
    return next((kind for kind, start in _PICTURES.items() if re.match(start, content, re.S)), None)
