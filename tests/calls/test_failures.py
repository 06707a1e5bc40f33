"""`record` of what real clients raise, against loopback."""

import asyncio
import json
import socket
import urllib.request

import httpx
import pytest
import requests

from tests.calls.wire import KEY, reply, rows

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


def with_httpx(url, timeout):
    httpx.post(f"{url}/search?key={KEY}", timeout=timeout).raise_for_status()


def with_a_stream(url, timeout):
    with httpx.stream("POST", f"{url}/search", timeout=timeout) as response:
        response.raise_for_status()


def with_requests(url, timeout):
    requests.post(f"{url}/search?key={KEY}", timeout=timeout).raise_for_status()


def with_urllib(url, timeout):
    urllib.request.urlopen(f"{url}/search", timeout=timeout)


def openai(url, timeout):
    from openai import OpenAI

    OpenAI(api_key=KEY, base_url=url, timeout=timeout, max_retries=0).responses.create(input="q")


def parallel(url, timeout):
    from parallel import Parallel

    Parallel(api_key=KEY, base_url=url, timeout=timeout, max_retries=0).search(search_queries=["q"])


def perplexity(url, timeout):
    from perplexity import Perplexity

    Perplexity(api_key=KEY, base_url=url, timeout=timeout, max_retries=0).search.create(query="q")


def exa(url, timeout):
    from exa_py import Exa

    Exa(KEY, base_url=url, timeout=timeout).search("q")


def tavily(url, timeout):
    from tavily import TavilyClient

    TavilyClient(KEY, api_base_url=url).search("q", timeout=timeout)


def async_tavily(url, timeout):
    from tavily import AsyncTavilyClient

    asyncio.run(AsyncTavilyClient(KEY, api_base_url=url).search("q", timeout=timeout))


def firecrawl(url, timeout):
    from firecrawl import Firecrawl

    Firecrawl(KEY, url, timeout=timeout, max_retries=1).scrape("https://ferry.example/")


SDKS = [openai, parallel, perplexity, exa, tavily, async_tavily, firecrawl]


@pytest.mark.parametrize("call", [with_httpx, with_a_stream, with_requests, with_urllib, *SDKS])
def test_each_failure_is_kept_as_what_it_was(store, server, silence, call):
    def record(route, url=server.url(""), timeout=30):  # noqa: B008
        server.routes |= dict.fromkeys(("/search", "/v1/search", "/v2/scrape", "/responses"), route)
        with pytest.raises(Exception) as raised:  # each has its own
            call(url, timeout)
        [taken] = store.record(raised.value).calls
        query = "SELECT outcome, http_status, cost_basis FROM calls WHERE id = ?"
        return (taken.fate, *rows(store, query, taken.id)[0])

    for status in (401, 432, 429):  # with the same body, in the same second
        refusal = reply({"detail": {"error": "No."}}, status, date="Mon, 02 Mar 2026 10:00:00 GMT")
        assert record(refusal) == ("added", "error", status, "unknown")
    assert record(silence, timeout=0.2) == ("added", "uncertain", None, "unknown")
    assert record([]) == ("added", "uncertain", None, "unknown")  # hung up after the request
    with socket.socket() as unopened:
        unopened.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unopened.getsockname()[1]}"
        assert record([], url) == ("added", "error", None, "not_incurred")
    assert KEY not in str(store.sql("FROM calls"))


def test_botocores_refusal_is_an_error(store, server):
    import boto3

    server.routes["/web-search/web-search.v1/invoke"] = reply({"message": "No."}, 403)
    keys = {"aws_access_key_id": "made-up", "aws_secret_access_key": KEY}
    client = boto3.client("bedrock-agentcore", "us-east-1", endpoint_url=server.url(""), **keys)
    with pytest.raises(client.exceptions.ClientError) as raised:
        client.invoke_web_search(webSearchId="web-search.v1", searchQuery="fares")
    store.record(raised.value)
    assert rows(store, "SELECT outcome, http_status FROM calls") == [("error", 403)]


def test_an_earlier_calls_failure_says_nothing_of_this_one(store):
    later = TimeoutError("The second try timed out.")
    later.__context__ = ConnectionRefusedError()
    assert store.record(later).calls[0].outcome == "uncertain"


def test_saved_failures_differ_by_their_error_and_status(store, tmp_path):
    failures = [{"error": "Timed out."}, {"error": "Reset."}, {"status": 502}, {"status": 503}]
    lines = (json.dumps({"provider": "exa", "response": None} | each) for each in failures)
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    for fate in ("added", "known"):
        assert [call.fate for call in store.ingest(tmp_path / "log.jsonl").calls] == [fate] * 4
