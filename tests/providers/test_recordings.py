"""Real responses, recorded by other projects."""

import json

import pytest

from evidence_store.models.calls import Exchange, Outcome
from evidence_store.models.proofs import Layer, Result
from evidence_store.providers import exchanges_in, mask, parse
from evidence_store.providers.proofs import prove


@pytest.fixture(scope="module")
def files(data):
    found = {path.name: path.read_bytes() for path in (data / "providers").glob("*.json")}
    assert found
    return found


def test_each_parses_in_its_envelope_and_bare_with_its_bytes_kept(files):
    for name, data in files.items():
        envelope, (exchange,) = json.loads(data), exchanges_in(data)
        assert exchange.payload in data, name
        assert json.loads(exchange.payload) == envelope["response"], name
        assert mask(exchange) == exchange, name
        assert exchanges_in(exchange.payload) == [Exchange(payload=exchange.payload)], name
        whole, bare = parse(exchange), parse(Exchange(payload=exchange.payload))
        assert whole.provider == bare.provider == envelope["provider"], name
        assert whole.outcome is bare.outcome, name
        assert [lead.url for lead in whole.leads] == [lead.url for lead in bare.leads], name
        if envelope["operation"] == "error":
            assert whole.outcome is Outcome.ERROR, name
        else:
            assert whole.operation == bare.operation == envelope["operation"], name
            assert whole.outcome in (Outcome.OK, Outcome.PARTIAL), name


def test_no_recorded_call_is_accused_of_breaking_its_contract(files):
    accused = [
        (name, proof.detail)
        for name, data in files.items()
        for exchange in exchanges_in(data)
        for proof in prove(exchange, parse(exchange))
        if (proof.layer, proof.result) == (Layer.CONTRACT, Result.FAIL)
    ]
    assert accused == []
