import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.models.calls import Exchange
from evidence_store.providers import exchanges_in, parse
from tests.providers.made_up import body, fixture, stream

ODD = '{ "requestId" : "é\\u00e9",\r\n "results":[ ], "n": 1.50 }'


def payloads(text):
    return [each.payload.decode() for each in exchanges_in(text.encode())]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_bare_response_is_the_whole_file_in_any_encoding(codec):
    data = f"{ODD}\r\n".encode(codec)
    assert exchanges_in(data) == [Exchange(payload=data)]
    assert parse(Exchange(payload=data)).request_id == "éé"


def test_an_envelope_gives_its_context_and_the_exact_slices():
    text = (
        f'{{"é": 1, "provider": "exa", "operation": "search", "status": 200, "response": {ODD} ,'
        '"request": {"query" :"q"}, "retrieved_at": "2026-03-01T10:30:00+01:00"}'
    )
    assert exchanges_in(text.encode("utf-8-sig")) == [
        Exchange(
            payload=ODD.encode(),
            provider="exa",
            operation="search",
            http_status=200,
            request='{"query" :"q"}',
            retrieved_at=datetime(2026, 3, 1, 9, 30, tzinfo=UTC),
        )
    ]


def test_a_slice_of_utf_16_still_parses():
    data = f'{{"response": {ODD}}}'.encode("utf-16")
    (exchange,) = exchanges_in(data)
    assert exchange.payload in data
    assert parse(exchange).request_id == "éé"


@pytest.mark.parametrize("layout", ["[{0}, {1}]", "{0}\r\n\r\n{1}\r\n", "[{0}]\n[{1}]"])
def test_arrays_and_lines_may_mix_responses_and_envelopes(layout):
    assert payloads(layout.format('{"a": 1}', '{"response": {"b" :2}}')) == ['{"a": 1}', '{"b" :2}']


def test_json_of_unknown_shape_is_still_an_exchange():
    assert payloads("[1, 2]\n") == ["[1, 2]\n"]
    assert payloads("[]") == []


def test_a_body_with_its_own_response_member_is_no_envelope():
    data = json.dumps(body("perplexity-async_chat")).encode()
    assert exchanges_in(data) == [Exchange(payload=data)]


def test_a_stream_is_the_same_raw_or_in_an_envelope():
    data = stream({"choices": []}, "[DONE]")
    wrapped = json.dumps({"response": data.decode()}).encode()
    assert exchanges_in(data) == exchanges_in(wrapped) == [Exchange(payload=data)]


def test_a_null_response_is_no_answer():
    assert exchanges_in(b'{"response": null}') == [Exchange(payload=None)]


def test_curl_output_gives_the_last_head():
    payload = fixture("valyu-contents").payload
    head = (
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 206 \r\nDate: Sun, 01 Mar 2026 09:30:00 GMT\r\n\r\n"
    )
    (exchange,) = exchanges_in(head + payload)
    assert (exchange.payload, exchange.http_status) == (payload, 206)
    assert exchange.retrieved_at == datetime(2026, 3, 1, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{"a": 1 "b": 2}', "line 2, column 9: Expecting ','"),
        ('{"a": [1,\n "cut', "line 2, column 2: Unterminated string. It looks cut short"),
        ("{'a': 1}", "line 1, column 2: Expecting a name in double quotes"),
        ('{"a": 1,}', "line 1, column 9"),
        (" \n", "nothing in it"),
        ("[" * 100_000, "nested too deeply"),
        ('\n{"response": {}, "retrieved_at": "03/01/2026"}', "line 2, retrieved_at is 03/01/2026"),
        ('{"response": {}, "status": 7}', "status is 7"),
    ],
    ids=lambda text: text[:20],
)
def test_broken_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        exchanges_in(text.encode())


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("é"), inner),
    max_leaves=4,
)
BODIES = VALUES.map(lambda value: json.dumps({"a": value}, ensure_ascii=False))
CODECS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])


@given(st.lists(BODIES, min_size=2, max_size=4), st.booleans(), st.booleans(), CODECS)
def test_any_bodies_come_back_byte_for_byte(bodies, enveloped, array, codec):
    items = [f'{{"response": {text} }}' if enveloped else text for text in bodies]
    data = (f"[{' ,'.join(items)}]" if array else "\r\n\n".join(items)).encode(codec)
    found = [exchange.payload for exchange in exchanges_in(data)]
    assert [json.loads(payload) for payload in found] == list(map(json.loads, bodies))
    assert all(payload in data for payload in found)


@given(st.lists(st.integers(100, 599), min_size=1), st.sampled_from(["\n", "\r\n"]), BODIES)
def test_any_curl_output_gives_its_body_and_last_status(statuses, end, text):
    heads = "".join(f"HTTP/1.1 {status} Test{end}A: b{end}{end}" for status in statuses)
    (exchange,) = exchanges_in((heads + text).encode())
    assert (exchange.http_status, exchange.payload) == (statuses[-1], text.encode())


PIECES = [*'{}[],:" \n\ufeff', '"response":', '"status":', '"retrieved_at":', "1e999", "HTTP/2 200"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), CODECS)
def test_any_text_gives_exchanges_or_is_refused(text, codec):
    with suppress(InputError):
        assert all(exchange.model_dump_json() for exchange in exchanges_in(text.encode(codec)))
