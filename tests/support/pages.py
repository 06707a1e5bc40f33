"""Made-up pages, and putting them in a store."""

import io
import tempfile
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

URL = "https://shop.example/terms"


def page(*parts, title="Terms of sale", effective=None):
    """A whole page. A part that is not markup becomes a paragraph."""
    lines = [f"Effective date: {effective}"] if effective else []
    lines += ["These terms apply to everything that you buy from this made-up shop.", *parts]
    body = "".join(line if line.startswith("<") else f"<p>{line}</p>" for line in lines)
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title></head>'
        f'<body><nav><a href="/">Home</a></nav><main><h1>{title}</h1>{body}</main></body></html>'
    )


def warc(*captures):
    """Each capture is (url, time, html), then perhaps a status and headers."""
    output = io.BytesIO()
    writer = WARCWriter(output, gzip=False)
    for capture in captures:
        url, when, html, status, headers = (*capture, *(200, {})[len(capture) - 3 :])
        fields = {"Content-Type": "text/html; charset=utf-8"} | headers
        body = html if isinstance(html, bytes) else html.encode()
        record = writer.create_warc_record(
            url,
            "response",
            payload=io.BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(f"{status} Test", fields.items(), protocol="HTTP/1.1"),
            warc_headers_dict={"WARC-Date": when if "T" in when else f"{when}T12:00:00Z"},
        )
        writer.write_record(record)
    return output.getvalue()


def ingest(store, content, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        receipt = store.ingest(path, **options)
    assert not receipt.failures
    return receipt


def see(store, when, html, *, url=URL, status=200, headers=None):
    """Record a capture, at noon if `when` is a bare date, and return the snapshot's id."""
    return ingest(store, warc((url, when, html, status, headers or {}))).snapshots[0].id
