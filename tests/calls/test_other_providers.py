"""Firecrawl, Jina, Serper, SearXNG and cited chats on their ways in. The samples are made up."""

import httpx
import pytest

from evidence_store import InputError
from tests.calls.wire import KEY, reply, rows
from tests.providers.made_up import FARES, FOLDER, SENTENCE, body
from tests.support.server import Reply

PATHS = {"firecrawl": "/v2/search", "jina": "/", "serper": "/search", "searxng": "/search"}
READ = f"Title: Fares\n\nURL Source: {FARES}\n\nMarkdown Content:\n{SENTENCE}\n"


@pytest.mark.parametrize("provider", PATHS)
def test_a_search_comes_in_every_way_and_backs_no_claim(store, server, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url())
    server.routes[PATHS[provider]] = reply(name := f"{provider}-search")
    found = store.search("ferry fares", provider=provider)
    assert (found.outcome, found.leads[0].url) == ("ok", FARES)
    assert KEY in str(server.requests[0].headers)
    assert store.search("ferry fares", provider=provider, reuse="1d").call_id == found.call_id
    with store.wrap(httpx.Client()) as client:
        client.get(server.url(PATHS[provider]), params={"q": "ferry fares"})
    store.ingest(FOLDER / f"{name}.json")
    store.record(body(name), request={"q": "ferry fares"})
    calls = rows(store, "SELECT provider, operation, outcome, query FROM calls")
    assert calls == [(provider, "search", "ok", "ferry fares")] * 4
    assert store.govern(SENTENCE).verdict != "verified"


def test_searxng_gets_a_form_and_needs_no_key(store, server, monkeypatch):
    monkeypatch.delenv("SEARXNG_API_KEY", raising=False)
    server.routes["/searx/search"] = reply("searxng-search")
    found = store.search("é & b", provider="searxng", base_url=server.url("/searx"), max_results=1)
    [sent] = server.requests
    assert (sent.body, "authorization" in sent.headers) == (b"q=%C3%A9+%26+b&format=json", False)
    assert sent.headers["content-type"] == "application/x-www-form-urlencoded"
    assert (len(found.leads), rows(store, "SELECT count(*) FROM leads")) == (1, [(2,)])
    with pytest.raises(InputError, match="SEARXNG_BASE_URL"):  # the recorded host is not used
        store.search("fares", provider="searxng")

    plain = {"provider": "searxng", "base_url": "http://searx.example:8080", "dry_run": True}
    assert store.search("fares", **plain).request.url == "http://searx.example:8080/search"
    monkeypatch.setenv("SEARXNG_API_KEY", KEY)
    with pytest.raises(InputError, match="in the clear"):
        store.search("fares", **plain)


def test_jinas_text_comes_in_every_way(store, server, tmp_path):
    server.routes[f"/{FARES}"] = Reply(READ, headers={"Content-Type": "text/plain"})
    with store.wrap(httpx.Client(), provider="jina") as client:
        client.get(server.url(f"/{FARES}"))
    store.record(READ)
    (tmp_path / "read.txt").write_text(READ + "\n")
    store.ingest(tmp_path / "read.txt", provider="jina")
    assert rows(store, "SELECT provider, url, text FROM leads") == [("jina", FARES, SENTENCE)] * 3


@pytest.mark.parametrize(
    ("given", "is_page"),
    [
        (f"<!doctype html><p>{SENTENCE}", True),
        (f"[Home]({FARES})\n\n{SENTENCE}", True),
        (b"%PDF-1.7\n\x00", True),
        ({"url": FARES, "markdown": SENTENCE}, True),
        ('{"cut": "sho', False),
        (b"\x89PNG\r\n\x1a\n\x00", False),
        ({"hits": []}, False),
        (b" ", False),
    ],
)
def test_a_page_is_kept_and_pointed_to_add_page(store, given, is_page):
    [call] = store.record(given).calls
    assert (call.outcome, "`add_page`" in (call.advice or "")) == ("unparsed", is_page)
