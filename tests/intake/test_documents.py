"""Office files and XML, by each way in."""

import base64
import json

import pytest

from tests.support.office import docx, paragraph, xlsx
from tests.support.pages import URL, ingest, warc
from tests.support.server import Reply, Server

CLAIM = "Refunds take 30 days."
FILES = {
    "docx": docx(paragraph(CLAIM)),
    "xlsx": xlsx([CLAIM]),
    "feed": f"<rss><channel><description>{CLAIM}</description></channel></rss>".encode(),
    "xml": f'<?xml version="1.0"?><act><p>{CLAIM}</p></act>'.encode(),
}
GENERIC = "application/octet-stream"


def har(body, when):
    content = {"text": base64.b64encode(body).decode(), "encoding": "base64", "mimeType": GENERIC}
    entry = {
        "startedDateTime": when,
        "request": {"method": "GET", "url": URL},
        "response": {"status": 200, "content": content},
    }
    return json.dumps({"log": {"entries": [entry]}})


def test_they_are_taken_in_by_every_way(store):
    with Server() as server:
        for name, body in FILES.items():
            server.routes[f"/{name}"] = Reply(body, headers={"Content-Type": GENERIC})
        store.fetch([server.url(f"/{name}") for name in FILES], allow_private=True)
        for name in FILES:
            assert store.govern(CLAIM, url=server.url(f"/{name}")).verdict == "verified"
    ingest(store, FILES["docx"], url=URL, fetched_at="2026-01-10")
    ingest(store, warc((URL, "2026-02-10", FILES["xlsx"], 200, {"Content-Type": GENERIC})))
    ingest(store, har(FILES["docx"], "2026-03-10T12:00:00Z"))
    assert [s.quality for s in store.history(URL).snapshots] == ["content"] * 3


@pytest.mark.parametrize("name", ["docx", "xlsx"])
def test_an_office_file_needs_its_address(store, tmp_path, name):
    (path := tmp_path / f"fees.{name}").write_bytes(FILES[name])
    (failure,) = store.ingest(path).failures
    assert "--url" in failure.message


def test_a_json_row_verifies_in_each_order_that_the_page_has_had(store):
    rows = ["name: Solo | fee: 5", "fee: 5 | name: Solo"]
    ingest(store, '[{"name": "Solo", "fee": 5}]', url=URL, fetched_at="2026-01-10")
    assert store.govern(rows[0], url=URL).verdict == "verified"
    store.cite(rows[0], url=URL, quote=rows[0])
    ingest(store, '[{"fee": 5, "name": "Solo"}]', url=URL, fetched_at="2026-02-10")
    assert [store.govern(row, url=URL).verdict for row in rows] == ["verified"] * 2
