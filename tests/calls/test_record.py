import asyncio
import json
import pkgutil

import httpx
import pytest
import requests

from evidence_store import InputError
from evidence_store.db import schema
from evidence_store.db.inbox import InboxEntry
from tests.calls.wire import KEY, SECRET, held, reply, rows, signed
from tests.providers.made_up import FARES, body, fixture

PAYLOAD = fixture("exa-search").payload


@pytest.mark.parametrize("response", [PAYLOAD, PAYLOAD.decode(), body("exa-search")])
def test_a_body_is_recorded_once_with_no_invented_time(store, response):
    fates = [store.record(response).calls[0].fate for _ in range(2)]
    assert fates == ["added", "known"]
    [call] = store.sql("FROM calls")
    assert (call["provider"], call["retrieved_at"], call["http_status"]) == ("exa", None, None)
    assert json.loads(call["payload"]) == body("exa-search")


@pytest.mark.parametrize("library", [httpx, requests])
def test_an_http_response_brings_its_context(store, server, library):
    server.routes["/search"] = reply("exa-search", date="Mon, 02 Mar 2026 10:00:00 GMT")
    store.record(library.post(server.url("/search"), json={"query": "ferry fares"}))
    query = "SELECT payload, query, http_status, endpoint, retrieved_at::VARCHAR FROM calls"
    assert rows(store, query) == [
        (PAYLOAD, "ferry fares", 200, f"POST {server.url('/search')}", "2026-03-02 10:00:00+00")
    ]


@pytest.mark.parametrize("library", [httpx, requests])
def test_an_exception_is_recorded(store, server, silence, library):
    server.routes |= {"/busy": reply({"error": "Slow down."}, 429), "/slow": silence}
    for path, timeout in (("/busy", 30), ("/slow", 0.5)):
        with pytest.raises((httpx.HTTPError, requests.RequestException)) as raised:
            library.post(server.url(path), json={"query": "q"}, timeout=timeout).raise_for_status()
        store.record(raised.value, provider="exa")
    assert rows(store, "SELECT outcome, query FROM calls ORDER BY 1") == [
        ("error", "q"),
        ("uncertain", "q"),
    ]


@pytest.mark.filterwarnings("ignore")
def test_sdk_objects_are_recorded(store, server):
    from exa_py import Exa

    server.routes["/search"] = reply("exa-search")
    result = pkgutil.resolve_name("parallel.types:SearchResult")
    store.record(Exa(KEY, base_url=server.url("")).search("ferry fares"))
    store.record(result.model_validate(body("parallel-search")), request={"objective": "fares"})
    query = "SELECT provider, url FROM leads WHERE rank = 1 ORDER BY 1"
    assert rows(store, query) == [("exa", FARES), ("parallel", FARES)]
    assert rows(store, "SELECT query, connector[:9] FROM calls WHERE provider = 'parallel'") == [
        ("fares", "parallel/")
    ]


@pytest.mark.parametrize("payload", [b"", b"\xff\x00", b'{"cut": "sho', b"[]", b'"\\ud800"'])
def test_what_cannot_be_read_is_kept_and_breaks_no_view(store, payload):
    assert asyncio.run(store.arecord(payload)).calls[0].outcome == "unparsed"
    [call] = store.sql("FROM calls")
    assert call["payload"] == payload


def test_trouble_in_the_store_is_not_raised(store):
    with held(store):
        receipt = store.record(PAYLOAD)
    assert (receipt.calls[0].fate, bool(receipt.trouble)) == ("queued", True)
    assert store.record(PAYLOAD).calls[0].fate == "known"


def test_what_is_no_response_is_refused(store, server):
    with pytest.raises(InputError, match="Pass a dict or bytes"):
        store.record(object())
    with httpx.stream("GET", server.url()) as unread, pytest.raises(InputError, match="wrap"):
        store.record(unread)


def test_no_planted_key_is_stored(store, providers):
    """Each is planted where a real one could be, and the server echoes what it is sent."""
    planted = [f"planted-{n}-5c1e8d2b" for n in range(6)]
    header, parameter, field, issued, cookie, other = planted

    def echo(request):
        said = f"Bad key: {request.headers} {request.target} {request.body}"
        return reply({"error": said, "webhookSecret": issued}, 401, set_cookie=cookie)

    def call_every_way():
        store.search("ferry fares", account=KEY)
        sent = {"headers": {"Authorization": f"Bearer {header}"}, "json": {"api_key": field}}
        url = providers.url(f"/search?api_key={parameter}")
        with store.wrap(httpx.Client(), provider="exa") as client:
            client.post(url, **sent)
        store.record(requests.post(url, **sent))
        store.record({"error": other, "results": [{"url": FARES, "text": KEY}]}, keys=other)
        delivery = json.dumps(body("exa-webhook") | {"note": SECRET}).encode()
        store.webhook(delivery, signed("exa", delivery) | {"Cookie": cookie}, secret=SECRET)

    providers.routes["/search"] = echo
    call_every_way()
    stored = repr([store.sql(f"FROM record.{table}") for table in schema.columns()]).encode()
    assert stored.count(b"REDACTED") > len(planted)

    # With a file that is no database in its place, everything goes to the inbox.
    (store.path / "evidence.duckdb").rename(store.path / "earlier")
    (store.path / "evidence.duckdb").write_bytes(b"damaged" * 2000)
    call_every_way()
    parcels = [InboxEntry.model_validate_json(p.read_bytes()) for p in store.path.glob("inbox/*")]
    assert len(parcels) == 6
    stored += repr(parcels).encode()
    stored += b"".join(path.read_bytes() for path in store.path.rglob("*") if path.is_file())
    assert [key for key in (*planted, KEY, SECRET) if key.encode() in stored] == []
