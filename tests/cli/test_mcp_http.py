"""`mcp --http`: a real server on loopback, and its tokens file."""

import asyncio
import json
import secrets

import httpx
import httpx2
import pytest
from evidence_store.cli.mcp.command import POWERS
from evidence_store.cli.mcp.http import MOST_BYTES
from evidence_store.cli.mcp.tokens import holder_of, holders_in
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from evidence_store import InputError
from tests.support.commands import Runner
from tests.support.mcp import over_http
from tests.support.pages import URL, page, see

SENTENCE = "You can return goods within 14 days of delivery."
CLAIM = "The refund window is 14 days."
AGENT, DANA, READER = TOKENS = [secrets.token_urlsafe(32) for _ in range(3)]


@pytest.fixture(scope="module")
def served(new_store, tmp_path_factory):
    store, tokens = new_store(), tmp_path_factory.mktemp("http") / "tokens.txt"
    see(store, "2026-01-10", page(SENTENCE))
    tokens.write_text(f"agent {AGENT}\ndana {DANA} signoff\nreader {READER} read-only\n")
    options = ("--brief", "--min-assurance", "reviewed", "--host", "evidence.example")
    with over_http(store, tokens, *options) as url:
        yield store, url
    written = [
        tokens.with_name("server.log"),
        *(p for p in store.path.rglob("*") if p.is_file()),
    ]
    assert not [p for p in written for token in TOKENS if token.encode() in p.read_bytes()]


def post(url, token, method="tools/list", headers=(), **params):
    sent = {"Accept": "application/json, text/event-stream", **dict(headers)}
    sent |= {"Authorization": f"Bearer {token}"} if token else {}
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return httpx.post(url, json=body, headers=sent, trust_env=False, timeout=60)


def call(url, token, tool, /, **arguments):
    async def ask():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as connected,
        ):
            return json.loads((await connected.call_tool(tool, arguments)).content[0].text)

    return asyncio.run(ask())


@pytest.mark.slow
def test_each_token_is_one_actor_with_its_own_powers(served):
    store, url = served
    cited = call(url, AGENT, "cite", claim=CLAIM, url=URL, quote=SENTENCE)
    assert "no tool 'signoff'" in call(url, AGENT, "signoff", id=cited["id"])["error"]
    assert "no tool 'cite'" in call(url, READER, "cite", claim=CLAIM, url=URL)["error"]
    assert call(url, READER, "govern", claim=CLAIM)["verdict"] == "unverified"
    assert "dana approves" in call(url, DANA, "signoff", id=cited["id"])["summary"]
    assert call(url, READER, "govern", claim=CLAIM)["assurance"] == "reviewed"
    assert store.govern(CLAIM).governing.actor == "agent"


@pytest.mark.slow
def test_a_session_lends_nothing(served):
    _, url = served
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    opened = post(url, DANA, "initialize", clientInfo={"name": "a", "version": "1"}, **hello)
    assert opened.status_code == 200 and "mcp-session-id" not in opened.headers
    listed = post(url, AGENT, headers={"Mcp-Session-Id": "1"}).json()["result"]["tools"]
    assert "signoff" not in [tool["name"] for tool in listed]


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["2025-06-18", "2026-07-28"])
def test_what_is_refused(served, protocol):
    _, url = served

    def status(token=AGENT, headers=None, **params):
        sent = {"MCP-Protocol-Version": protocol} | (headers or {})
        return post(url, token, headers=sent, **params).status_code

    assert url.startswith("http://127.0.0.1:")
    assert {status(token) for token in (None, AGENT[:-1], AGENT + "x")} == {401}
    assert status(None, {"Authorization": f"Basic {AGENT}"}) == 401
    assert status(None, {"Authorization": b"Bearer \xff"}) == 401
    assert status(headers={"Host": "other.example"}) == 421
    assert status(headers={"Host": "evidence.example"}) == status() != 421
    assert {status(headers={"Origin": o}) for o in ("https://other.example", "null")} == {403}
    assert status(cursor="x" * MOST_BYTES) == 413


@pytest.mark.parametrize(
    "typed",
    [
        "# who may\r\n\r\ndana\t{0}\tsignoff\tadd_page  # the reviewer\r\n",
        "\ufeffdana, {0}, Signoff, add-page,,\n",
        '"dana";"{0}";"signoff";"add_page"',
        "  dana: {0}\u00a0signoff add_page",
    ],
)
def test_a_tokens_file_as_people_type_it(typed):
    for encoding in ("utf-8", "utf-16"):
        data = typed.format(DANA).removeprefix("\ufeff" * (encoding != "utf-8")).encode(encoding)
        [holder] = holders = holders_in(data, POWERS)
        assert (holder.actor, holder.powers) == ("dana", {"signoff", "add_page"})
        assert (holder_of(DANA.encode(), holders), holder_of(b"", holders)) == (holder, None)


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("# no one", "names no one"),
        ("; dana {0}", "starts with #"),
        ("{0} dana", "first word"),
        ("dana={0} {1}", "first word"),
        ("dana", "second word"),
        ("dana secret", "second word"),
        ("Dana Lee {0}", "spaces in quotes"),
        ("dana {0} {1}", "not one of"),
        ("dana {0} read-only erase", "power that writes"),
        ("dana {0}\nagent {0}", "Line 2 .* Line 1 has the same token"),
    ],
)
def test_a_fault_in_the_file_is_named_without_its_words(typed, fault):
    with pytest.raises(InputError, match=fault) as raised:
        holders_in(typed.format(DANA, AGENT).encode(), POWERS)
    assert not any(word in str(raised.value) for word in (*TOKENS, "secret"))


def test_http_does_not_start_without_tokens(store, tmp_path):
    run, tokens = Runner(store), ("--tokens", tmp_path / "none.txt")
    assert "needs --tokens" in run("mcp", "--http", 0, status=2).output
    assert "go with --http" in run("mcp", *tokens, status=2).output
    assert "--allow" in run("mcp", "--http", 0, *tokens, "--allow", "erase", status=2).output
    assert "tokens file" in run("mcp", "--http", 0, "--tokens", AGENT, status=2).output
    assert AGENT not in run("mcp", "--http", 0, "--tokens", AGENT, status=2).output
