"""A made-up provider, written as one class, gets everything that a built-in one has."""

import hmac
import json
from decimal import Decimal
from importlib import metadata

import pytest

from evidence_store.formats.rate_cards import as_toml, bundled_rate_card, read_rate_card
from evidence_store.intake import money
from evidence_store.models.calls import Exchange
from evidence_store.providers import parse, registry
from evidence_store.providers.adapter import Adapter, Reading, SearchApi, Signature
from evidence_store.providers.parts.leads import lead
from evidence_store.providers.parts.rates import rate
from evidence_store.providers.wire.folding import Folded
from evidence_store.providers.wire.node import Node
from tests.providers.made_up import FARES, NEWS, stream
from tests.support.server import Reply

SECRET = "a-made-up-secret"
BEAMS = json.dumps({"beams": [{"url": FARES}]}).encode()


class Lighthouse(Adapter):
    name = "lighthouse"
    kept_headers = ("lighthouse-seal",)
    search_api = SearchApi("https://lighthouse.example", "/find", lambda query: {"q": query.text})
    list_prices = (rate(name, "Made up", "search", per_1000_calls=4),)

    def recognise(self, call):
        return "search" if call.body["beams"].is_array else None

    def read(self, call, operation):
        return Reading(leads=[lead(rank, row) for rank, row in enumerate(call.body["beams"], 1)])

    def webhook_signature(self, headers, body):
        timestamp, _, digest = headers.get("lighthouse-seal", "").partition(" ")
        return Signature(self.name, timestamp, [digest]) if digest else None

    def fold_stream(self, stream):
        beams = [event["beam"].value for event in stream.events if "beam" in event]
        return Folded(Node({"beams": beams}), "dark" in stream.events[-1]) if beams else None


@pytest.fixture
def installed(monkeypatch):
    entry = metadata.EntryPoint("lighthouse", f"{__name__}:Lighthouse", registry.ENTRY_POINT)
    monkeypatch.setattr(metadata, "entry_points", metadata.EntryPoints([entry]).select)
    caches = (registry.adapters, bundled_rate_card, money._bundled)
    for cached in caches:
        cached.cache_clear()
    yield
    for cached in caches:
        cached.cache_clear()


def test_it_searches_and_is_priced(installed, store, server, monkeypatch):
    monkeypatch.setenv("LIGHTHOUSE_API_KEY", SECRET)
    monkeypatch.setenv("LIGHTHOUSE_BASE_URL", server.url())
    server.routes["/find"] = Reply(BEAMS)
    assert store.search("fares", provider="lighthouse").leads[0].url == FARES
    [sent] = server.requests
    assert (json.loads(sent.body), sent.headers["x-api-key"]) == ({"q": "fares"}, SECRET)
    assert store.costs().total.usd == Decimal("0.004")


def test_its_webhooks_are_verified(installed, store, monkeypatch):
    monkeypatch.setenv("LIGHTHOUSE_WEBHOOK_SECRET", SECRET)
    digest = hmac.digest(SECRET.encode(), b"1772445600." + BEAMS, "sha256").hex()
    headers = {"Lighthouse-Seal": f"1772445600 {digest}"}
    first = store.webhook(BEAMS, headers, received_at="2026-03-02")
    assert (first.signature.valid, first.signature.provider) == (True, "lighthouse")
    assert store.webhook(BEAMS, headers, received_at="2026-03-03").duplicate_of == first.call.id
    assert not store.webhook(BEAMS + b" ", headers).signature.valid


def test_its_streams_are_folded(installed):
    events = [{"beam": {"url": FARES}}, {"beam": {"url": NEWS}}, {"dark": True}]
    whole = parse(Exchange(payload=stream(*events)))
    assert (whole.outcome, [each.url for each in whole.leads]) == ("ok", [FARES, NEWS])
    assert parse(Exchange(payload=stream(*events[:-1]))).outcome == "partial"


def test_a_fold_that_raises_gives_unparsed(installed, monkeypatch):
    monkeypatch.setattr(Lighthouse, "fold_stream", lambda self, stream: 1 / 0)
    assert parse(Exchange(payload=stream({"beam": {}}))).outcome == "unparsed"


def test_the_bundled_card_keeps_its_hash_and_can_be_copied():
    assert (
        money._bundled()[0]["sha256"]
        == "a4b4b75aa2a1bd4f1ae17051145bb585460318ae84fd34790bb4b88625037a2a"
    )
    assert read_rate_card(as_toml(bundled_rate_card()).encode()) == bundled_rate_card()
