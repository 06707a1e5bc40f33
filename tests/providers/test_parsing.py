import subprocess
import sys
from importlib import metadata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.models.calls import Exchange, Outcome, Parse
from evidence_store.providers import exchanges_in, mask, parse, registry, route_of
from evidence_store.providers.adapter import Adapter, Reading
from evidence_store.providers.parsing import ADAPTER_FAILED
from evidence_store.providers.parts.leads import lead
from evidence_store.providers.proofs import prove
from evidence_store.providers.wire.node import Node
from tests.providers.made_up import FARES, FOLDER, NAMES, body, exchange, fixture


def test_no_answer_is_uncertain_and_keeps_what_was_asked():
    found = parse(fixture("exa-search", payload=None, http_status=None, error="Timed out."))
    assert (found.outcome, found.provider, found.query) == ("uncertain", "exa", "ferry fares")


@pytest.mark.parametrize(
    ("payload", "status", "outcome"),
    [
        (b'{"hits": []}', 200, Outcome.UNPARSED),
        (b'{"results": []}', 200, Outcome.UNPARSED),
        (b'{"search_results": [], "job_id": "1", "success": true}', 200, Outcome.UNPARSED),
        (b"<html>", 200, Outcome.UNPARSED),
        (b"<html>", 502, Outcome.ERROR),
        (b"", 429, Outcome.ERROR),
    ],
)
def test_an_unknown_shape_is_nobodys(payload, status, outcome):
    found = parse(Exchange(payload=payload, http_status=status))
    assert (found.outcome, found.provider) == (outcome, None)
    assert [notice.level for notice in found.notices].count("error") == 1


def test_hints_settle_what_the_shape_leaves_open():
    empty = parse(exchange({"results": []}, endpoint="POST https://api.exa.ai/contents"))
    assert (empty.provider, empty.operation, empty.outcome) == ("exa", "contents", "no_results")
    error = parse(exchange({"error": {"message": "No.", "param": None}}, provider="Parallel"))
    assert (error.provider, error.outcome) == ("parallel", "error")

    for provider in ("parallel", "agentcore"):
        assert (
            parse(exchange({"search_id": "s", "results": []}, provider=provider)).provider
            == provider
        )
    for provider in ("parallel", "perplexity", "a-reseller"):
        assert parse(exchange(body("openai-responses"), provider=provider)).provider == provider


def test_a_wrong_hint_does_not_overrule_the_shape():
    found = parse(exchange(body("valyu-search"), provider="exa"))
    assert (found.provider, found.notices[0].code) == ("valyu", "provider_differs")
    assert found.leads == parse(exchange(body("valyu-search"))).leads


@pytest.mark.parametrize(
    ("url", "route"),
    [
        ("https://api.exa.ai/search", ("exa", "search")),
        ("POST https://API.valyu.network/v1/deepsearch/?x=1", ("valyu", "search")),
        ("https://api.openai.com/v1/embeddings", ("openai", None)),
        ("https://api.exa.ai.other.example/search", None),
        ("https://[", None),
    ],
)
def test_a_url_names_its_provider_and_operation(url, route):
    assert route_of(url) == route


class Lighthouse(Adapter):
    name = "lighthouse"

    def recognise(self, call):
        return "search" if "beams" in call.body else None

    def read(self, call, operation):
        return Reading(leads=[lead(1, Node(call.body["beams"].value[0]))])


@pytest.fixture
def plugins(monkeypatch):
    entries = [
        metadata.EntryPoint("good", f"{__name__}:Lighthouse", registry.ENTRY_POINT),
        metadata.EntryPoint("bad", "no_such_module:Adapter", registry.ENTRY_POINT),
    ]
    monkeypatch.setattr(
        metadata, "entry_points", lambda group: [e for e in entries if e.group == group]
    )
    registry.adapters.cache_clear()
    yield
    registry.adapters.cache_clear()


def test_an_installed_adapter_is_used_and_a_broken_one_is_skipped(plugins, caplog):
    found = parse(exchange({"beams": [FARES]}))
    assert (found.adapter, found.outcome, found.leads[0].url) == ("lighthouse/1", "ok", FARES)
    assert "no_such_module" in caplog.text


def test_an_adapter_that_raises_gives_unparsed(plugins):
    found = parse(exchange({"beams": []}))
    assert (found.outcome, found.notices[0].code) == (Outcome.UNPARSED, ADAPTER_FAILED)


def test_importing_loads_no_adapter():
    code = (
        "import sys, evidence_store.providers as p; print(p.__name__ + '.adapters' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


ODD_VALUES = st.sampled_from(
    [
        None,
        True,
        -1,
        0.5,
        1e400,
        10**30,
        "",
        "a\x00\ud800",
        "9999-12-31",
        [],
        [None],
        [[]],
        {},
        {"": 1},
    ]
)


def mutated(draw, value):
    """The value with one part, at any depth, replaced."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 7)) == 7:
        return draw(ODD_VALUES)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = mutated(draw, value[key])
    return value


def survives(call):
    found = parse(mask(call))
    assert [notice for notice in found.notices if notice.code == ADAPTER_FAILED] == []
    assert Parse.model_validate_json(stored := found.model_dump_json()) == found
    assert "\\u0000" not in stored.replace("\\\\", "")
    assert len({proof.layer for proof in prove(call, found)}) == 3
    assert (found.reported_cost_usd or 0) >= 0


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(NAMES), st.data())
def test_no_mutated_value_breaks_an_adapter(name, data):
    original = fixture(name)
    sent = mutated(data.draw, Node.parse(original.request).value)
    survives(exchange(mutated(data.draw, body(name)), sent, endpoint=original.endpoint))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(NAMES), st.integers(0, 1500), st.integers(0, 50), st.binary(max_size=4))
def test_no_damage_to_the_bytes_raises_anything_but_an_input_error(name, at, lost, noise):
    data = (FOLDER / f"{name}.json").read_bytes()
    damaged = data[:at] + noise + data[at + lost :]
    try:
        calls = exchanges_in(damaged)
    except InputError:
        calls = [Exchange(payload=damaged), Exchange(payload=b"data: " + damaged)]
    for call in calls:
        survives(call)
