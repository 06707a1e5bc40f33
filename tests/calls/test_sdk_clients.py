"""Each SDK's real client, against a loopback server that gives the made-up fixtures."""

import asyncio
import socket
from contextlib import suppress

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


def anthropic(wrap, url, is_async):
    from anthropic import Anthropic, AsyncAnthropic

    sdk, http = (AsyncAnthropic, httpx2.AsyncClient) if is_async else (Anthropic, httpx2.Client)
    return sdk(api_key=KEY, base_url=url, http_client=wrap(http())).messages.create(**ASKED)


def openai(wrap, url, is_async):
    from openai import AsyncOpenAI, OpenAI

    sdk, http = (AsyncOpenAI, httpx2.AsyncClient) if is_async else (OpenAI, httpx2.Client)
    client = sdk(api_key=KEY, base_url=f"{url}/v1", http_client=wrap(http()))
    return client.responses.create(model="made-up", input="fares")


def parallel(wrap, url, is_async):
    from parallel import AsyncParallel, Parallel

    sdk, http = (AsyncParallel, httpx.AsyncClient) if is_async else (Parallel, httpx.Client)
    return sdk(api_key=KEY, base_url=url, http_client=wrap(http())).search(search_queries=["fares"])


def perplexity(wrap, url, is_async):
    from perplexity import AsyncPerplexity, Perplexity

    sdk, http = (AsyncPerplexity, httpx.AsyncClient) if is_async else (Perplexity, httpx.Client)
    return sdk(api_key=KEY, base_url=url, http_client=wrap(http())).search.create(query="fares")


def valyu(wrap, url, _):
    from valyu import AsyncValyu

    return AsyncValyu(KEY, f"{url}/v1", http_client=wrap(httpx.AsyncClient())).search("fares")


def exa(wrap, url, _):
    from exa_py import AsyncExa

    client = AsyncExa(KEY, base_url=url)
    wrap(client.client)
    return client.search("fares")


ROUTES = {
    anthropic: ("/v1/messages", "anthropic-web_search"),
    openai: ("/v1/responses", "openai-responses"),
    parallel: ("/v1/search", "parallel-search"),
    perplexity: ("/search", "perplexity-search"),
    valyu: ("/v1/search", "valyu-search"),
    exa: ("/search", "exa-search"),
}
# The sync clients of Valyu and Exa are built on requests.
CLIENTS = [(sdk, True) for sdk in ROUTES] + [(s, False) for s in ROUTES if s not in (valyu, exa)]


@pytest.fixture(params=CLIENTS, ids=lambda each: each[0].__name__ + "-async" * each[1])
def sdk(request, store, server):
    call, is_async = request.param

    async def awaited(*given):
        return await call(*given)

    def ask():
        given = (lambda http: store.wrap(http, provider=call.__name__), server.url(""), is_async)
        return asyncio.run(awaited(*given)) if is_async else call(*given)

    return ask, *ROUTES[call]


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
            store.wrap(httpx2.AsyncClient()) as http,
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
