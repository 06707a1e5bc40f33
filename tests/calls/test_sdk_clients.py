"""Each SDK's real client, against a loopback server that gives the made-up fixtures."""

import asyncio
import re
import socket
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import httpx
import httpx2
import pytest
import requests

from evidence_store import InputError
from tests.calls.wire import KEY, LAST_CHUNK, STREAM_HEAD, chunk, reply, rows
from tests.providers.made_up import FARES, body, fixture, stream

# What the SDKs warn of, such as their own deprecations, is not under test.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

ASKED = {"model": "made-up", "max_tokens": 9, "messages": [{"role": "user", "content": "fares"}]}


# For each class: its package, its base URL's parameter and path, and how it is asked.
SDKS = {
    "Anthropic": ("anthropic", "base_url", "", lambda c: c.messages.create(**ASKED)),
    "OpenAI": ("openai", "base_url", "/v1", lambda c: c.responses.create(input="fares")),
    "Parallel": ("parallel", "base_url", "", lambda c: c.search(search_queries=["fares"])),
    "Perplexity": ("perplexity", "base_url", "", lambda c: c.search.create(query="fares")),
    "Valyu": ("valyu", "base_url", "/v1", lambda c: c.search("fares")),
    "Exa": ("exa_py", "base_url", "", lambda c: c.search("fares")),
    "TavilyClient": ("tavily", "api_base_url", "", lambda c: c.search("fares")),
}
ROUTES = {
    "Anthropic": ("/v1/messages", "anthropic-web_search"),
    "OpenAI": ("/v1/responses", "openai-responses"),
    "Parallel": ("/v1/search", "parallel-search"),
    "Perplexity": ("/search", "perplexity-search"),
    "Valyu": ("/v1/search", "valyu-search"),
    "Exa": ("/search", "exa-search"),
    "TavilyClient": ("/search", "tavily-search"),
}
MANUAL = (Path(__file__).parents[2] / "docs/providers.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^\| `(\w+)` \| `(.*store\.wrap\(.*)` \|$", MANUAL, re.MULTILINE))


def test_the_manual_has_a_recipe_for_each_client_that_can_be_wrapped():
    assert {*RECIPES} == {*SDKS, *(f"Async{name}" for name in SDKS)} - {"Exa"}


@pytest.fixture(params=RECIPES)
def sdk(request, store, server):
    """Runs the manual's own recipe. The server stands in for the provider, so it is named."""
    name, family = request.param, request.param.removeprefix("Async")
    package, parameter, base, call = SDKS[family]
    path, answer = ROUTES[family]
    wrap = partial(store.wrap, provider=answer.partition("-")[0])
    kind = getattr(import_module(package), name)
    names = {
        name: partial(kind, api_key=KEY, **{parameter: server.url(base)}),
        "store": SimpleNamespace(wrap=wrap),
        **{module.__name__: module for module in (httpx, httpx2, requests)},
    }

    async def awaited(client):
        return await call(client)

    def ask(recipe=True):
        client = eval(RECIPES[name] if recipe else f"{name}()", names)
        return call(client) if name == family else asyncio.run(awaited(client))

    return ask, path, answer


def test_a_recipe_keeps_the_sdks_own_time_out(sdk, server, monkeypatch):
    ask, path, name = sdk
    server.routes[path] = reply(name)
    limits = []

    def watch(kind, method, limit):
        send = getattr(kind, method)

        def watched(self, request, **options):
            limits.append(limit(request, options))
            return send(self, request, **options)

        monkeypatch.setattr(kind, method, watched)

    watch(requests.adapters.HTTPAdapter, "send", lambda _, options: options["timeout"])
    for library in (httpx, httpx2):
        for kind in (library.Client, library.AsyncClient):
            watch(kind, "send", lambda request, _: request.extensions["timeout"])
    ask(recipe=False)
    ask()
    plain, wrapped = limits
    assert wrapped == plain


def test_async_exa_is_recorded_after_it_was_closed(store, server):
    from exa_py import AsyncExa

    async def twice(exa):
        for _ in range(2):
            async with exa:
                await exa.search("fares")

    server.routes["/search"] = reply("exa-search")
    asyncio.run(twice(store.wrap(store.wrap(AsyncExa(KEY, server.url(""))), account="second")))
    assert rows(store, "SELECT account FROM calls") == [("second",)] * 2


def test_an_answer_is_kept_to_the_byte(sdk, store, server):
    ask, path, name = sdk
    server.routes[path] = reply(name)
    assert ask()
    [call] = store.sql("FROM calls")
    assert (call["provider"], call["payload"]) == (name.partition("-")[0], fixture(name).payload)
    assert call["request"] == server.requests[0].body.decode()
    assert call["outcome"] in ("ok", "partial")
    assert rows(store, "SELECT DISTINCT url FROM leads WHERE url = ?", FARES)
    assert KEY not in str(call)


def test_every_refusal_is_kept_also_those_that_the_sdk_retries(sdk, store, server):
    ask, path, _ = sdk
    error = {"error": {"type": "rate_limit_error", "message": "Slow down."}}
    server.routes[path] = lambda _: reply(
        error | {"try": len(server.requests)}, 429, retry_after_ms="1", retry_after="0"
    )
    with suppress(Exception):  # each has its own, and Valyu's returns a failure
        ask()
    assert server.requests
    assert rows(store, "SELECT outcome, http_status FROM calls") == [("error", 429)] * len(
        server.requests
    )


def test_a_stream_that_an_sdk_reads_is_whole(store, server):
    from openai import OpenAI

    done = {"type": "response.completed", "response": body("openai-responses")}
    server.routes["/responses"] = [STREAM_HEAD, chunk(stream(done, "[DONE]")), LAST_CHUNK]
    client = OpenAI(api_key=KEY, base_url=server.url(""), http_client=store.wrap(httpx2.Client()))
    assert len(list(client.responses.create(model="made-up", input="fares", stream=True))) == 1
    assert rows(store, "SELECT provider, outcome, error FROM calls") == [("openai", "ok", None)]


def test_a_session_of_requests_records_through_a_hook(store, server):
    from valyu import Valyu

    def keep(response, **_):
        store.record(response)

    server.routes["/v1/search"] = reply("valyu-search")
    with requests.Session() as session:
        session.hooks["response"].append(keep)
        assert Valyu(KEY, server.url("/v1"), session=session).search("fares").results
    assert rows(store, "SELECT query, payload FROM calls") == [
        ("fares", fixture("valyu-search").payload)
    ]


def test_what_exas_sync_client_returns_or_raises_is_recorded(store, server):
    from exa_py import Exa

    client = Exa(KEY, base_url=server.url(""))
    server.routes["/search"] = reply("exa-search")
    store.record(client.search("fares"))
    server.routes["/search"] = reply({"error": "No credit.", "tag": "NO_MORE_CREDITS"}, 402)
    with pytest.raises(ValueError, match="402") as refusal:
        client.search("fares")
    store.record(refusal.value, provider="exa")
    assert rows(store, "SELECT provider, outcome, http_status FROM calls ORDER BY 2") == [
        ("exa", "error", 402),
        ("exa", "ok", None),
    ]


def test_what_firecrawls_clients_return_is_recorded(store, server):
    from firecrawl import AsyncFirecrawl, Firecrawl

    server.routes |= {f"/v2/{name}": reply(f"firecrawl-{name}") for name in ("scrape", "search")}
    store.record(Firecrawl(KEY, server.url("")).scrape(FARES))
    store.record(asyncio.run(AsyncFirecrawl(KEY, server.url("")).search("fares")))
    assert (
        rows(store, "SELECT provider, url FROM leads WHERE rank = 1") == [("firecrawl", FARES)] * 2
    )


def test_an_empty_answer_of_agentcores_sdk_is_not_parallels(store):
    from bedrock_agentcore.tools.web_search_client import WebSearchResponse

    store.record(WebSearchResponse.from_payload({"id": "made-up", "results": []}))
    assert rows(store, "SELECT provider, outcome FROM calls") == [("agentcore", "no_results")]


def test_an_mcp_session_leaves_its_list_and_its_call(store):
    import uvicorn
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client
    from mcp.server.mcpserver import MCPServer

    tools = MCPServer("made-up", log_level="WARNING")

    @tools.tool()
    def search(query: str) -> dict[str, list[dict[str, str]]]:
        return {"results": [{"url": FARES, "text": query}]}

    async def session(listener):
        served = uvicorn.Server(uvicorn.Config(tools.streamable_http_app(), log_config=None))
        serving = asyncio.create_task(served.serve([listener]))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        async with (
            store.wrap(httpx2.AsyncClient(timeout=300)) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            await client.list_tools()
            await client.call_tool("search", {"query": "fares"})
        served.should_exit = True
        await serving

    with socket.create_server(("127.0.0.1", 0)) as listener:
        asyncio.run(session(listener))
    assert rows(store, "SELECT operation, outcome FROM calls ORDER BY 1") == [
        ("tools_call", "ok"),
        ("tools_list", "ok"),
    ]
    assert rows(store, "SELECT url, text FROM leads") == [(FARES, "fares")]


def test_a_release_of_httpx_that_cannot_be_wrapped_is_refused(store, monkeypatch):
    monkeypatch.delattr(httpx.Client, "_transport_for_url")
    with httpx.Client() as client, pytest.raises(InputError, match=r"httpx \S+ cannot be wrapped"):
        store.wrap(client)
