"""A wrapped session of requests."""

import gzip

import pytest
import requests

from tests.calls.wire import JSON, KEY, LAST_CHUNK, STREAM_HEAD, chunk, reply, rows
from tests.providers.made_up import SENTENCE, fixture, stream
from tests.support.server import Reply, redirect

WORDS = stream({"choices": [{"delta": {"content": SENTENCE}}]})
ENDING = stream({"citations": [], "costDollars": {"total": 0.005}})


@pytest.fixture
def session(store):
    with store.wrap(store.wrap(requests.Session()), provider="exa") as session:
        session.headers["x-api-key"] = KEY
        yield session


def test_a_call_is_stored_once_as_the_caller_got_it(store, server, session):
    payload = fixture("exa-search").payload
    zipped = Reply(gzip.compress(payload), headers=JSON | {"Content-Encoding": "gzip"})
    server.routes |= {"/old": redirect("/search", 307), "/search": zipped}
    session.mount("http://", adapter := requests.adapters.HTTPAdapter())
    with session.post(server.url("/old"), json={"query": "fares"}) as response:
        assert response.content == b"".join(response.iter_content(7)) == payload
    assert rows(store, "SELECT payload, query, outcome FROM calls") == [(payload, "fares", "ok")]
    session.get_adapter(server.url()).max_retries = 3
    assert adapter.max_retries == 3


@pytest.mark.parametrize(
    ("rest", "outcome"), [([chunk(ENDING), LAST_CHUNK], "ok"), ([b"ff\r\ncut"], "partial")]
)
def test_a_stream_is_stored_when_it_ends_or_breaks(store, server, session, rest, outcome):
    server.routes["/answer"] = [STREAM_HEAD, chunk(WORDS), *rest]
    lines = session.post(server.url("/answer"), stream=True).iter_lines(decode_unicode=True)
    assert SENTENCE in next(lines)
    if outcome == "ok":
        list(lines)
    else:
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            list(lines)
    assert rows(store, "SELECT outcome FROM calls") == [(outcome,)]


def test_what_is_closed_unread_or_times_out_is_stored(store, server, session, silence):
    server.routes |= {"/search": reply("exa-search"), "/slow": silence}
    session.post(server.url("/search"), stream=True).close()
    with pytest.raises(requests.Timeout):
        session.post(server.url("/slow"), timeout=0.2)
    assert rows(store, "SELECT outcome FROM calls") == [("uncertain",)] * 2


def test_other_traffic_is_left_alone(store, server):
    server.routes |= {"/page": Reply("<p>A page."), "/api": reply({"a": 1})}
    server.routes["/search"] = reply("exa-search")
    with store.wrap(requests.Session()) as session:
        assert all(session.get(server.url(path)).ok for path in server.routes)
    assert rows(store, "SELECT provider FROM calls") == [("exa",)]
