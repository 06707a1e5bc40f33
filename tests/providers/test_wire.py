"""What holds of the wire formats and of masking for any input."""

import json
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.models.calls import Exchange
from evidence_store.providers import mask
from evidence_store.providers.wire.dates import bound, instant, stated
from evidence_store.providers.wire.encoding import DecodedPayload
from evidence_store.providers.wire.events import read_events
from evidence_store.providers.wire.folding import fold
from evidence_store.providers.wire.node import Node
from evidence_store.providers.wire.spans import documents
from tests.providers.made_up import stream


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map("".join)


def json_values(words, numbers):
    return st.recursive(
        st.none() | st.booleans() | numbers | words,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
        max_leaves=10,
    )


strings = joined(*'a"\\{}[],: é\n\u2028\0\ud800')
values = json_values(strings, st.integers() | st.floats(allow_nan=False))
objects = st.dictionaries(strings, values, max_size=3)


@given(st.binary(max_size=12))
def test_any_bytes_come_back_from_their_text(data):
    decoded = DecodedPayload.of(data)
    assert decoded.encode(decoded.text) + decoded.tail == data


@given(values | st.floats())
def test_a_node_gives_only_what_a_column_can_hold(value):
    node = Node.parse(json.dumps(value))
    for each in (node, node.first, node["a.a"], *(member for _, member in node.items())):
        for text in filter(None, (each.text, each.printed, *each.texts)):
            assert b"\0" not in text.encode()
        assert all(abs(n) < 10**15 for n in (each.number, each.integer, each.amount) if n)


@given(st.lists(values, max_size=3), st.sampled_from([None, 0, 2]))
def test_each_span_holds_its_value(written, indent):
    text = "\n".join(json.dumps(value, indent=indent) for value in written)
    found = list(documents(text))
    assert [span.value for span, _ in found] == written
    for top, items in found:
        for span in (top, *top.members.values(), *(items or ())):
            assert json.loads(text[span.start : span.end]) == span.value


@given(joined(*'{}[],: 1"', '"a"', '"a":', "null"))
def test_spans_accept_what_json_does(text):
    try:
        expected = [json.loads(text)]
    except json.JSONDecodeError:
        expected = None
    try:
        found = [span.value for span, _ in documents(text)]
    except json.JSONDecodeError:
        found = []
    assert found == expected if expected else len(found) != 1


@given(st.lists(objects, max_size=4), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(0, 200))
def test_events_come_back_and_a_cut_loses_only_the_rest(events, line_end, cut):
    text = stream(*events, "[DONE]").decode().replace("\n", line_end)
    whole, part = read_events(text), read_events(text[:cut])
    assert ([event.value for event in whole.events], whole.done) == (events, True)
    assert [event.value for event in part.events] == events[: len(part.events)]
    assert whole.unreadable == 0


WORDS = st.sampled_from(
    [
        *("type", "choices", "delta", "content", "index", "text", "response", "item", "output"),
        *("error", "usage", "message", "result", "jsonrpc", "content_block", "partial_json"),
    ]
)
TYPES = st.sampled_from(
    [
        *("message_start", "content_block_start", "content_block_delta", "message_delta", "error"),
        *("response.output_text.delta", "response.output_item.done", "response.completed", "chunk"),
    ]
)
frames = st.builds(
    lambda members, kind: members | {"type": kind},
    st.dictionaries(WORDS, json_values(WORDS, st.integers(0, 1)), max_size=4),
    TYPES,
)


@given(st.lists(frames, max_size=5))
def test_any_events_fold_into_an_object(events):
    assert fold(read_events(stream(*events).decode())).body.is_object


@given(st.lists(strings.filter(lambda s: s.isprintable()), min_size=1, max_size=5))
def test_a_folded_answer_is_its_deltas_in_order(words):
    chunks = [{"choices": [{"delta": {"content": word}}]} for word in words]
    body, finished = fold(read_events(stream(*chunks, "[DONE]").decode()))
    assert (body["choices"].first["message.content"].value, finished) == ("".join(words), True)


@given(st.integers(4 * 10**8, 7 * 10**9), st.integers(-720, 840))
def test_an_instant_is_the_same_in_every_spelling_and_zone(epoch, minutes):
    moment = datetime.fromtimestamp(epoch, UTC)
    local = moment.astimezone(timezone(timedelta(minutes=minutes)))
    for written in (local.isoformat(), format_datetime(local)):
        assert instant(Node(written)) == bound(Node(written)).earliest == moment
    assert instant(Node(epoch)) == instant(Node(epoch * 1000)) == moment


@given(
    joined(
        *"-:+TZ ,.W٣²",
        *("2026", "0001", "9999", "01", "12", "31", "99", "00:00", "April ", "GMT", "Thu, "),
        *("04:00PM, Thursday, ", "February 17 2022, ", "1 Jan 2026 ", "9" * 30),
    )
)
def test_any_string_is_a_date_or_is_unknown(raw):
    for read in (stated, bound):
        if date := read(Node(raw)):
            assert (date.raw, date.earliest.year) == (raw, int(date.value[:4]))
    assert (moment := instant(Node(raw))) is None or moment.tzinfo is UTC


SECRET = "planted-0123"


@given(
    values,
    st.sampled_from(
        [
            {"api_key": SECRET},
            {"headers": {"X-Own-Token": SECRET}},
            {"url": f"https://shop.example/?a=1&token={SECRET}"},
            {"url": f"https://shop.example/?a?token={SECRET}"},
            {"url": f"https://user:{SECRET}@shop.example/"},
        ]
    ),
    st.sampled_from([None, 1]),
)
def test_a_secret_goes_whatever_stands_around_it(other, holder, indent):
    request = json.dumps([other, holder, other], indent=indent)
    payload = json.dumps([other, other]).encode()
    once = mask(Exchange(payload=payload, request=request))
    assert SECRET not in once.request
    assert json.loads(once.request)[::2] == [other, other]
    assert (once.payload, mask(once)) == (payload, once)


@pytest.mark.parametrize(
    "fields",
    [
        {"request": '{"headers": {"' + "key" * 200_000},
        {"error": "https://shop.example/" + "?a" * 200_000},
    ],
    ids=["header", "parameters"],
)
def test_a_long_name_without_a_value_is_left_alone(fields):
    """Each of these would run for many minutes, if its pattern went back over the name."""
    exchange = Exchange(payload=None, **fields)
    assert mask(exchange) == exchange
