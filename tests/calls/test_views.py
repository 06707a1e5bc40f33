import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from evidence_store.models.proofs import Layer
from evidence_store.providers import exchanges_in, parse
from evidence_store.providers.adapters import BUILT_IN
from evidence_store.providers.adapters.exa import Exa
from evidence_store.times import from_start_of
from tests.calls.wire import put, rows
from tests.providers.made_up import FARES, FOLDER, GONE, NAMES, SENTENCE, body, exchange, fixture
from tests.support.pages import page, see

VIEWS = (
    *("calls", "leads", "lead_texts", "notices", "usage", "generated_answers", "tool_schemas"),
    *("generated_references", "tool_uses", "jobs", "job_events", "costs", "reconciliation"),
    *("lead_evidence", "proofs"),
)
OLD_CLIENT = Path(sys.prefix, "duckdb-1.4")
READ_ALL = """
import duckdb, sys
store = duckdb.connect(sys.argv[1], read_only=True)
store.execute(f"SET TimeZone = '{sys.argv[2]}'")
for view in sys.argv[3:]:
    found = store.sql(f"FROM {view}")
    kinds = zip(found.columns, map(str, found.types))
    columns = ", ".join(f'epoch("{c}")' if "ZONE" in kind else f'"{c}"' for c, kind in kinds)
    print(view, *sorted(map(ascii, found.select(columns).fetchall())), sep="\\n")
"""


@pytest.fixture(scope="module")
def full(new_store, tmp_path_factory):
    store = new_store()
    see(store, "2026-03-01", page(SENTENCE), url=FARES)
    put(store, *(fixture(name, retrieved_at=from_start_of("2026-03-31T23:00Z")) for name in NAMES))
    for payload in (b"\xff\x00", b"data: {}\n\n", b"\xef\xbb\xbf{}", b'{"a": "\\ud800"}'):
        store.record(payload)
    invoice = tmp_path_factory.mktemp("invoice") / "march.csv"
    invoice.write_text("provider,period,amount\nbrave,2026-03,0.01\n")
    store.costs(invoice=invoice)
    return store


def test_every_real_response_goes_in_with_its_bytes(store, data):
    files = sorted((data / "providers").glob("*.json"))
    receipt = store.ingest(files)
    stored = dict(rows(store, "SELECT id, payload FROM calls WHERE outcome <> 'unparsed'"))
    for path, call in zip(files, receipt.calls, strict=True):
        assert stored[call.id] == exchanges_in(path.read_bytes())[0].payload, path.name
    assert rows(store, "SELECT count(payload_json) FROM calls") == [(len(files),)]


def test_every_call_has_all_six_layers_and_every_failure_an_owner(full):
    query = "SELECT count(DISTINCT layer) FROM calls LEFT JOIN proofs ON id = call_id GROUP BY id"
    assert set(rows(full, query)) == {(len(Layer),)}
    odd = "FROM proofs WHERE (result = 'fail') <> (owner IS NOT NULL) OR detail IS NULL"
    assert rows(full, odd) == []


def test_the_method_and_the_view_give_the_same_proofs(full):
    [(id,)] = rows(full, "SELECT id FROM calls WHERE request_id = 'req-1' AND tier = 'auto'")
    proofs = [tuple(proof.model_dump().values()) for proof in full.proofs(id[:12]).proofs]
    query = "SELECT layer, name, result, detail, owner FROM proofs WHERE call_id = ?"
    assert set(proofs) == set(rows(full, query, id))
    assert list(dict.fromkeys(proof[0] for proof in proofs)) == list(Layer)


@pytest.mark.parametrize(
    ("view", "held"),
    [
        ("leads", lambda parsed: parsed.leads),
        ("lead_texts", lambda parsed: [text for lead in parsed.leads for text in lead.texts]),
        ("usage", lambda parsed: parsed.usage),
        ("tool_schemas", lambda parsed: parsed.tool_schemas),
        ("tool_uses", lambda parsed: parsed.tool_uses),
        ("job_events", lambda parsed: parsed.job_events),
        ("generated_answers", lambda parsed: [parsed.answer] if parsed.answer else []),
        ("generated_references", lambda parsed: parsed.answer.references if parsed.answer else []),
    ],
)
def test_all_that_a_parse_holds_is_in_a_view(full, view, held):
    assert len(rows(full, f"FROM {view}")) == sum(len(held(parse(fixture(n)))) for n in NAMES) > 0


def test_the_differences_are_kept(store):
    put(store, fixture("exa-search"))
    query = "SELECT requested_views, view, truncated, score FROM leads WHERE rank < 3 ORDER BY rank"
    assert rows(store, query) == [
        (["full_text"], "full_text", "suspected", 0.4),
        (["full_text"], "full_text", "unknown", None),
    ]
    assert rows(store, "SELECT text FROM lead_texts WHERE generated") == [("It is cheap.",)]
    assert rows(store, "SELECT payload_json->>'resolvedSearchType' FROM calls") == [("neural",)]
    put(store, fixture("exa-contents"))
    assert rows(store, "SELECT code, url FROM notices") == [("CRAWL_NOT_FOUND", GONE)]


def test_an_old_stock_client_in_another_zone_sees_the_same(full):
    if not OLD_CLIENT.is_dir():
        pytest.skip("needs DuckDB 1.4: run `make test`")

    def read(zone, **environment):
        command = [sys.executable, "-c", READ_ALL, full.path / "evidence.duckdb", zone, *VIEWS]
        return subprocess.check_output(command, env=os.environ | environment).splitlines()

    assert read("Pacific/Auckland", PYTHONPATH=str(OLD_CLIENT)) == read("UTC")


def listing(day, *tools, more=False, endpoint="POST https://tools.agent.example/mcp"):
    listed = [{"name": name, "inputSchema": {"properties": {field: {}}}} for name, field in tools]
    response = {"jsonrpc": "2.0", "result": {"tools": listed, "nextCursor": "2" if more else None}}
    return exchange(response, endpoint=endpoint, retrieved_at=from_start_of(day))


@pytest.mark.parametrize(
    ("lists", "in_schema", "offered"),
    [
        ([listing("2026-03-01", ("ask", "query"))], "pass", "pass"),
        ([listing("2026-03-01", ("ask", "q"))], "fail", "pass"),
        ([listing("2026-03-01", ("other", "q"))], "unknown", "fail"),
        ([listing("2026-03-01", ("other", "q"), more=True)], "unknown", "unknown"),
        (
            [listing("2026-03-01", ("ask", "q"), endpoint="POST https://b.example")],
            *["unknown"] * 2,
        ),
        (
            [listing("2026-03-01", ("ask", "query"), more=True), listing("2026-03-02", ("b", "q"))],
            *["pass"] * 2,
        ),
        (
            [listing("2026-04-01", ("ask", "q")), listing("2026-03-01", ("ask", "query"))],
            *["pass"] * 2,
        ),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_tool_call_is_held_against_its_servers_list_of_the_time(
    store, lists, in_schema, offered, step
):
    call = fixture("mcp-tools_call", retrieved_at=from_start_of("2026-03-10"))
    ids = {each.payload: put(store, each)[0] for each in [*lists, call][::step]}
    results = {proof.name: proof.result for proof in store.proofs(ids[call.payload]).proofs}
    assert (results["in_schema"], results["offered"]) == (in_schema, offered)


def test_reparse_appends_only_what_is_read_differently(run, store, monkeypatch):
    store.ingest(FOLDER)
    before = rows(store, "SELECT count(*) FROM ledger")
    assert run.json("reparse") == {"read": len(NAMES), "changed": []}
    assert rows(store, "SELECT count(*) FROM ledger") == before
    leads = len(rows(store, "FROM leads"))
    monkeypatch.setattr(Exa, "version", 2)
    changed = store.reparse().changed
    assert {each.adapter for each in changed} == {"exa/2"}
    assert rows(store, "SELECT count(*) FROM record.parses WHERE adapter = 'exa/1'") == [
        (len(changed),)
    ]
    assert len(rows(store, "FROM leads")) == leads


def test_reparse_reads_what_no_adapter_knew_and_checks_its_leads(run, store, monkeypatch):
    see(store, "2026-03-01", page(SENTENCE), url=FARES)
    with monkeypatch.context() as earlier:
        others = tuple(adapter for adapter in BUILT_IN if adapter.name != "exa")
        earlier.setattr("evidence_store.providers.parsing.adapters", lambda: others)
        id = store.record(json.dumps(body("exa-search"))).calls[0].id
    assert "exa/1    unparsed  ok" in run("reparse", id).stdout
    assert rows(store, "SELECT finding FROM lead_evidence WHERE rank = 1") == [("agrees",)]


def test_the_records_verify(full):
    assert [problem for problem in full.verify().problems if problem.seq] == []


def test_asking_loads_neither_the_adapters_nor_httpx(demo_store):
    script = (
        "import sys; from evidence_store import Store; Store(sys.argv[1]).govern('It is free.');"
        "print([m for m in ('httpx', 'evidence_store.providers') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, demo_store.path]).strip() == b"[]"


ODD_VALUES = [
    None,
    "",
    "\ud800\x00",
    10**15 - 1,
    -1,
    1e-30,
    1e300,
    True,
    [[]],
    {"a": None},
    "[9" * 30,
]


def oddly(value, chance):
    """The value with some of its parts swapped for odd ones."""
    if chance.random() < 0.08:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {name: oddly(member, chance) for name, member in value.items()}
    return [oddly(item, chance) for item in value] if isinstance(value, list) else value


def test_no_odd_value_keeps_a_call_out_or_breaks_a_view(store):
    chance = random.Random(0)
    see(store, "2026-03-01", page(SENTENCE), url=FARES)
    odd = [
        fixture(
            name,
            payload=json.dumps(oddly(body(name), chance)).encode(),
            request=json.dumps(oddly(json.loads(fixture(name).request or "{}"), chance)),
        )
        for name in NAMES * 10
    ]
    ids = put(store, *odd)
    assert set(rows(store, "SELECT id FROM calls")) == {(id,) for id in ids}
    for view in VIEWS:
        rows(store, f"SELECT max(hash(every)) FROM {view} AS every")
    assert store.jobs().jobs and store.costs().sums
    assert store.reparse().changed == ()
