"""The real server in a process of its own, driven by the SDK's client."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from evidence_store import InputError, Store, StoreError
from evidence_store.models.rows import Limits
from tests.support.archive import Archive
from tests.support.mcp import client
from tests.support.pages import URL, page, see
from tests.support.server import Reply

pytestmark = pytest.mark.slow

SENTENCE = "You can return goods within 14 days of delivery."
CLAIM = "The refund window is 14 days."


async def call(connected, tool, **arguments):
    result = await connected.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    assert "untrusted" in result.structured_content["notice"]
    assert len(result.content[0].text) < 8000
    return result.structured_content


async def refusal(connected, tool, **arguments):
    result = await connected.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_the_loop_with_two_servers_on_one_store(store, server):
    url = server.url("/terms")
    server.routes["/terms"] = Reply(page("<h2>Returns</h2>", SENTENCE, *["Filler text."] * 900))
    response = {"requestId": "made-up", "results": [{"id": url, "url": url, "text": SENTENCE}]}

    async def loop():
        reviewer = client(store, "--allow", "signoff", "--allow", "confirm", actor="reviewer")
        async with client(store, "--allow-private") as agent, reviewer:
            await call(agent, "record", response=response, request={"query": "returns"})
            [lead] = (await call(agent, "find", text="returning goods", kind="lead"))["hits"]
            assert (await call(agent, "govern", claim=SENTENCE))["verdict"] == "unverified"
            await call(agent, "fetch", urls=[lead["url"]])
            part = await call(agent, "read", url=url, heading="Returns")
            assert (SENTENCE in part["text"], part["next_start"] > 0) == (True, True)

            wrong = SENTENCE.replace("14", "30")
            assert SENTENCE in await refusal(agent, "cite", claim=CLAIM, url=url, quote=wrong)
            cited = await call(agent, "cite", claim=CLAIM, url=url, quote=SENTENCE)
            await call(reviewer, "signoff", id=cited["id"])
            ruling = await call(agent, "govern", claim=CLAIM, require_review=True)
            assert (ruling["verdict"], ruling["governing"]["actor"]) == ("verified", "agent")
            assert (await call(agent, "check", text=f"{CLAIM} <{url}>", save=True))["ok"]
            assert len((await call(agent, "history", url=url))["versions"]) == 1
            rows = await call(agent, "sql", query="SELECT claim, verdict FROM governing()")
            assert rows["rows"] == [{"claim": CLAIM, "verdict": "verified"}]

            doubtful = {"claim": "It is 2 weeks.", "url": url, "quote": SENTENCE, "confirm": "Same"}
            assert "operator" in await refusal(agent, "cite", **doubtful)
            assert (await call(reviewer, "cite", **doubtful))["counts"]
            assert (
                "private" in (await call(reviewer, "fetch", urls=[url]))["failures"][0]["message"]
            )

    asyncio.run(loop())


def test_a_first_question_and_a_mistyped_argument(tmp_path):
    async def ask():
        async with client(Store(tmp_path / "new")) as agent:
            assert (await call(agent, "find", text="refunds"))["hits"] == []
            assert "still empty" in await refusal(agent, "govern", claim=CLAIM)
            message = await refusal(agent, "govern", claim=CLAIM, asof="2020-01-01")
            assert "no 'asof'" in message and "as_of" in message

    asyncio.run(ask())
    assert not (tmp_path / "new").exists()


def test_a_history_shows_where_a_snapshot_was_erased(store):
    see(store, "2026-01-10", page())
    store.erase(see(store, "2026-02-10", page(SENTENCE)), reason="A court order.", yes=True)

    async def history():
        async with client(store) as agent:
            return await call(agent, "history", url=URL)

    assert asyncio.run(history())["erased"] == ["2026-02-10T12:00:00Z"]


def test_a_response_that_is_sent_as_text_keeps_its_bytes(store):
    sent = '{"requestId":"made-up",  "results":[], "costDollars":{"total":0.0050}}'

    async def record():
        async with client(store) as agent:
            await call(agent, "record", response=sent, request='{"query":"fares"}')
            await call(agent, "record", response=f"[{sent}]", request=None)

    asyncio.run(record())
    assert store.sql("SELECT payload, request FROM calls ORDER BY request") == [
        {"payload": sent.encode(), "request": '{"query":"fares"}'},
        {"payload": sent.encode(), "request": None},
    ]


def test_only_harmless_tools_are_there_unless_the_operator_says(store):
    async def tools(*options):
        async with client(store, *options) as agent:
            return {tool.name: tool for tool in (await agent.list_tools()).tools}

    plain = asyncio.run(tools())
    read_only = {name for name, tool in plain.items() if tool.annotations.read_only_hint}
    assert read_only == {"find", "read", "govern", "history", "diff", "sql"}
    assert plain.keys() - read_only == {"fetch", "backfill", "record", "cite", "check"}
    assert all(tool.output_schema and tool.description for tool in plain.values())
    powers = {"signoff", "authority", "search", "erase"}
    allowed = asyncio.run(tools(*(f"--allow={power}" for power in powers)))
    assert allowed.keys() - plain.keys() == powers


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('{folder}/private.txt')",
        "FROM glob('{folder}/*')",
        "COPY claims TO '{folder}/out.csv'",
        "WITH x AS (COPY (SELECT 1) TO '{folder}/out.csv') SELECT 1",
        "SELECT 1; SET enable_external_access = true",
        "DELETE FROM record.ledger",
        "ATTACH '{folder}/out.duckdb'",
        "FROM enable_logging(storage = 'file', storage_path = '{folder}/out.csv')",
    ],
)
def test_sql_touches_no_file(store, tmp_path, query):
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(InputError):
        store.sql(query.format(folder=tmp_path))
    assert not list(tmp_path.glob("out*"))


def test_an_agents_sql_is_ended_at_its_limits_and_paged(store):
    endless = "WITH RECURSIVE t AS (SELECT 1 AS n UNION ALL FROM t) SELECT count() FROM t"
    with pytest.raises(InputError, match="after 1 seconds"):
        store.sql_bounded(endless, limits=Limits(seconds=1))
    with pytest.raises(InputError, match=r"outgrew 300 MB|Out of Memory"):
        store.sql_bounded(
            "SELECT repeat('x', 2000000000)", limits=Limits(megabytes=300, seconds=60)
        )
    query = "SELECT range AS n, repeat('x', 5000) AS long FROM range(1000000000)"
    found = store.sql_bounded(query, offset=5, limits=Limits(rows=2, cell=3, seconds=60))
    assert found.rows == [{"n": 5, "lon": "xxx…"}, {"n": 6, "lon": "xxx…"}]
    assert (found.next_offset, found.cut) == (7, True)
    assert store.authority("a.example", tier="official").added


def test_a_process_that_cannot_start_is_not_taken_for_a_large_query(store, tmp_path, monkeypatch):
    (tmp_path / "duckdb.py").write_text("raise ImportError('made-up fault')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(StoreError, match="made-up fault"):
        store.sql_bounded("SELECT 1")


def test_the_example_agent_runs():
    example = Path(__file__).parents[2] / "examples/agent.py"
    output = subprocess.check_output([sys.executable, example], text=True)
    assert all(words in output for words in ("is stale", "verified: ", "The answer passed"))


def test_a_pages_past_and_a_supplied_page_are_the_operators_to_allow(store, server):
    archive = Archive(server)
    archive.keep("2025-01-01", page(SENTENCE))
    asked = {"urls": [URL], "archive": archive.base}
    trusting = {"EVIDENCE_ARCHIVES": archive.base}

    async def loop():
        async with client(store, "--allow-private") as agent:
            assert "add_page" not in [tool.name for tool in (await agent.list_tools()).tools]
            assert "operator" in await refusal(agent, "backfill", **asked)
        async with client(store, "--allow-private", "--allow", "add_page", env=trusting) as agent:
            await call(agent, "add_page", url=URL, content=page(SENTENCE))
            ruling = await call(agent, "govern", claim=SENTENCE, as_of="2025-03-01")
            assert (ruling["verdict"], "backfill" in ruling["next_step"]) == ("undetermined", True)
            assert (await call(agent, "backfill", **asked))["sources"][0]["held"] == 1
            ruling = await call(agent, "govern", claim=SENTENCE, as_of="2025-03-01")
            assert (ruling["verdict"], ruling["governing"]["via"]) == ("verified", "archive")

    asyncio.run(loop())
