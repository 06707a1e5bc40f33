import asyncio
import gzip
import json
import tempfile
import threading

import httpx
import httpx2
import pytest

from evidence_store import InputError, Store
from evidence_store.calls import background_write
from evidence_store.db.database import Database
from tests.calls.wire import JSON, KEY, LAST_CHUNK, STREAM_HEAD, chunk, held, reply, rows
from tests.providers.made_up import FARES, SENTENCE, body, fixture, stream
from tests.support.server import Reply, redirect

pytestmark = pytest.mark.slow

WORDS = stream({"choices": [{"delta": {"content": SENTENCE}}]})
ENDING = stream({"citations": [{"id": FARES, "url": FARES}], "costDollars": {"total": 0.005}})
QUERY = {"query": "ferry fares"}


class Agent:
    """One way to post, whichever library and whether or not it is async."""

    def __init__(self, library, is_async, store, server):
        self.library, self.is_async, self.store, self.server = library, is_async, store, server

    def post(self, path, *, provider="exa", pieces=None, **options):
        """The body as far as it was read: all of it, or so many pieces."""
        kind = self.library.AsyncClient if self.is_async else self.library.Client
        client = self.store.wrap(kind(headers={"x-api-key": KEY}), provider=provider)
        sending = client.stream("POST", self.server.url(path), json=QUERY, **options)
        if self.is_async:
            return asyncio.run(self._read(client, sending, pieces))
        with client, sending as response:
            return next(response.iter_bytes()) if pieces else response.read()

    async def _read(self, client, sending, pieces):
        async with client, sending as response:
            return await anext(response.aiter_bytes()) if pieces else await response.aread()


@pytest.fixture(params=["httpx", "httpx-async", "httpx2", "httpx2-async"])
def agent(request, store, server):
    library = httpx2 if request.param.startswith("httpx2") else httpx
    return Agent(library, request.param.endswith("async"), store, server)


def test_a_call_is_stored_as_the_agent_got_it(agent, store, server):
    payload = fixture("exa-search").payload
    headers = JSON | {"Content-Encoding": "gzip"}
    server.routes["/search"] = Reply(gzip.compress(payload), headers=headers)
    assert agent.post("/search") == payload
    [call] = store.sql("FROM calls")
    assert (call["payload"], call["request"]) == (payload, server.requests[0].body.decode())
    assert (call["endpoint"], call["outcome"]) == (f"POST {server.url('/search')}", "ok")
    assert "httpx" in call["connector"]
    assert call["sent_at"] <= call["retrieved_at"]


def test_a_206_and_a_429_are_stored(agent, store, server):
    server.routes["/v1/search"] = reply(body("valyu-search") | {"error": "One failed."}, 206)
    server.routes["/v1/contents"] = reply({"error": "Slow down."}, 429)
    for path in server.routes:
        agent.post(path, provider="valyu")
    assert rows(store, "SELECT http_status, operation, outcome FROM calls ORDER BY 1") == [
        (206, "search", "partial"),
        (429, "contents", "error"),
    ]


def test_a_time_out_is_raised_as_ever_and_stored(agent, store, server, silence):
    server.routes["/search"] = silence
    with pytest.raises(agent.library.ReadTimeout):
        agent.post("/search", timeout=agent.library.Timeout(30, read=0.1))
    assert rows(store, "SELECT outcome, query, error[:11] FROM calls") == [
        ("uncertain", "ferry fares", "ReadTimeout")
    ]


def test_a_whole_stream_is_stored(agent, store, server):
    server.routes["/answer"] = [STREAM_HEAD, chunk(WORDS), chunk(ENDING), LAST_CHUNK]
    assert agent.post("/answer") == WORDS + ENDING
    assert rows(store, "SELECT outcome, payload, payload_json FROM calls") == [
        ("ok", WORDS + ENDING, None)
    ]


def test_a_broken_stream_is_raised_as_ever_and_stored_as_far_as_it_came(agent, store, server):
    server.routes["/answer"] = [STREAM_HEAD, chunk(WORDS)]
    with pytest.raises(agent.library.RemoteProtocolError):
        agent.post("/answer")
    assert rows(store, "SELECT outcome, payload FROM calls") == [("partial", WORDS)]
    assert rows(store, "SELECT name, owner FROM proofs WHERE result = 'fail'") == [
        ("answered", "vendor")
    ]


@pytest.mark.parametrize(("sent", "owners"), [(WORDS, [("test",)]), (WORDS + ENDING, [])])
def test_a_stream_that_the_agent_leaves_is_not_the_vendors_fault(
    agent, store, server, silence, sent, owners
):
    def route(request):
        yield STREAM_HEAD + chunk(sent)
        silence(request)

    server.routes["/answer"] = route
    assert agent.post("/answer", pieces=1) == sent
    assert rows(store, "SELECT payload FROM calls") == [(sent,)]
    assert rows(store, "SELECT owner FROM proofs WHERE result = 'fail'") == owners


def test_other_traffic_is_left_out_unless_it_has_a_providers_shape(agent, store, server):
    server.routes["/page"] = Reply("<p>A page.</p>")
    server.routes["/orders"] = reply({"orders": []})
    server.routes["/refused"] = reply({"error": "No."}, 403)
    server.routes["/old"] = redirect("/gateway", 307)
    server.routes["/gateway"] = reply("parallel-search")
    for path in ("/page", "/orders", "/refused", "/old"):
        agent.post(path, provider=None, follow_redirects=True)
    assert rows(store, "SELECT provider FROM calls") == [("parallel",)]


def test_a_providers_host_is_known_without_being_named(store):
    mock = httpx.MockTransport(lambda request: httpx.Response(500, text="Down."))
    with store.wrap(store.wrap(httpx.Client(transport=mock))) as client:
        client.post("https://api.exa.ai/search", json={"query": "jsonrpc"})
        client.post("https://api.openai.com/v1/embeddings", json={"input": "private"})
        client.post("https://api.perplexity.ai/v1/embeddings", json={"input": "private"})
        for method in ("initialize", "tools/list"):
            client.post("https://tools.example/mcp", json={"jsonrpc": "2.0", "method": method})
    assert rows(store, "SELECT endpoint, payload FROM calls ORDER BY 1") == [
        ("POST https://api.exa.ai/search", b"Down."),
        ("POST https://tools.example/mcp", b"Down."),
    ]


def test_a_hook_that_raises_does_not_hide_the_call(store, server):
    server.routes["/search"] = reply({"error": "Slow down."}, 429)
    hooks = {"response": [httpx.Response.raise_for_status]}
    client = store.wrap(httpx.Client(event_hooks=hooks), provider="exa")
    with client, pytest.raises(httpx.HTTPStatusError):
        client.post(server.url("/search"), json=QUERY)
    assert rows(store, "SELECT outcome, http_status FROM calls") == [("error", 429)]


@pytest.mark.filterwarnings("ignore")
def test_an_sdk_records_through_a_wrapped_client(store, server):
    from openai import OpenAI

    server.routes["/v1/responses"] = reply("openai-responses")
    client = store.wrap(httpx2.Client())
    with OpenAI(api_key=KEY, base_url=server.url("/v1"), http_client=client) as sdk:
        sdk.responses.create(model="made-up", input="ferry fares", tools=[{"type": "web_search"}])
        with pytest.raises(InputError, match="http_client="):
            store.wrap(sdk)
    assert rows(store, "SELECT provider, outcome, connector[:6] FROM calls") == [
        ("openai", "ok", "OpenAI")
    ]


def test_a_held_store_costs_neither_the_call_nor_the_response(store, server, caplog):
    server.routes["/search"] = reply("exa-search")
    with held(store):
        assert json.loads(Agent(httpx, False, store, server).post("/search"))["results"]
    assert "inbox" in caplog.text
    store.reparse()
    assert rows(store, "SELECT outcome FROM calls") == [("ok",)]


def test_with_no_inbox_either_the_response_is_saved_elsewhere(
    store, server, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "file").touch()
    server.routes["/search"] = reply("exa-search")
    assert Agent(httpx, False, Store(tmp_path / "file" / "store"), server).post("/search")
    [spare] = tmp_path.glob("evidence-store-*/inbox")
    assert str(spare) in caplog.text
    spare.rename(store.path / "inbox")
    store.reparse()
    assert rows(store, "SELECT outcome FROM calls") == [("ok",)]


def test_a_long_write_does_not_hold_the_agent_up(store, server, monkeypatch):
    monkeypatch.setattr(background_write, "PATIENCE_SECONDS", 0.05)
    server.routes["/search"] = reply("exa-search")
    with Database.at(store.path).writing("bob"):
        assert Agent(httpx, False, store, server).post("/search")
        assert len(list(store.path.glob("inbox/*.json"))) == 1
    finish_keeping()
    assert rows(store, "SELECT outcome FROM calls") == [("ok",)]
    assert list(store.path.glob("inbox/*.json")) == []


def test_the_event_loop_runs_while_the_store_is_busy(store, server):
    server.routes["/search"] = reply("exa-search")

    async def main():
        async with store.wrap(httpx.AsyncClient()) as client:
            with Database.at(store.path).writing("bob"):
                call = asyncio.create_task(client.post(server.url("/search"), json=QUERY))
                while not keepers():
                    await asyncio.sleep(0.01)
                assert not call.done()
            return await call

    assert asyncio.run(main()).json()["results"]
    assert rows(store, "SELECT outcome FROM calls") == [("ok",)]


def test_a_cancelled_call_is_uncertain(store, server, silence):
    server.routes["/search"] = silence

    async def main():
        async with store.wrap(httpx.AsyncClient(), provider="exa") as client:
            call = asyncio.create_task(client.post(server.url("/search"), json=QUERY))
            while not server.requests:
                await asyncio.sleep(0.01)
            call.cancel()
            await call

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())
    finish_keeping()
    assert rows(store, "SELECT outcome FROM calls") == [("uncertain",)]


def keepers():
    return [thread for thread in threading.enumerate() if thread.name == "evidence-store"]


def finish_keeping():
    for thread in keepers():
        thread.join()
