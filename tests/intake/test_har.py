import base64
import hashlib
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.formats.har import read_har
from evidence_store.models.captures import Capture, Redirect, Revisit, Via
from evidence_store.reading import read as read_page

URL = "https://shop.example/terms"


def entry(content=None, *, status=200, headers=(), method="GET", url=URL, **more):
    return {
        "startedDateTime": "2026-03-01T10:30:00.000+01:00",
        "request": {"method": method, "url": url},
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in headers],
            "content": content or {},
        },
    } | more


def read(*entries):
    return list(read_har({"log": {"entries": list(entries)}}))


def test_a_base64_body_is_kept_byte_for_byte():
    content = {"text": base64.encodebytes(b"caf\xe9").decode(), "encoding": "base64"}
    headers = [("Content-Type", "text/html; charset=latin1"), ("Set-Cookie", "id=1")]
    assert read(entry(content, headers=headers, url="https://ann:pw@shop.example/terms")) == [
        Capture(
            url=URL,
            via=Via.HAR,
            fetched_at=datetime(2026, 3, 1, 9, 30, tzinfo=UTC),
            http_status=200,
            headers={"content-type": "text/html; charset=latin1"},
            body=b"caf\xe9",
            masked=True,
        )
    ]


def test_a_text_body_is_not_decoded_twice():
    content = {"text": '<meta charset="latin1"><p>Café crème</p>', "mimeType": "text/html"}
    headers = [("Content-Type", "text/html; charset=latin1"), ("Content-Encoding", "gzip")]
    (capture,) = read(entry(content, headers=headers))
    assert read_page(capture).text.whole == "Café crème"


def test_a_lone_surrogate_does_not_lose_the_page():
    assert read(entry({"text": "a\ud83d"}))[0].body == "a\ufffd".encode()


@pytest.mark.parametrize(
    ("incomplete", "cause"),
    [
        (entry({"size": 1200}), "holds no body"),
        (entry({"size": 1200, "text": "<p>The start"}), "cut off"),
        (entry({"text": "half"}, status=206), "only a part"),
        (entry(status=0), "No response"),
    ],
)
def test_an_entry_without_its_whole_body_says_why(incomplete, cause):
    (capture,) = read(incomplete)
    assert capture.body is None
    assert cause in capture.error


def test_a_304_is_a_revisit_of_the_cached_body():
    bare, cached = read(entry(status=304), entry({"text": "kept"}, status=304))
    assert (bare.revisit, bare.body, bare.error) == (Revisit(url=URL), None, None)
    assert cached.revisit == Revisit(url=URL, sha256=hashlib.sha256(b"kept").hexdigest())


def test_a_page_from_the_browsers_cache_is_no_sighting_at_that_time():
    (capture,) = read(entry({"text": "old"}, _fromCache="disk"))
    assert (capture.body, capture.fetched_at) == (b"old", None)


FIREFOX = {"creator": {"name": "Firefox"}}
PLAYWRIGHT = {"creator": {"name": "Playwright"}, "browser": {"name": "chromium"}}


def asked_with(header):
    return {"request": {"method": "GET", "url": URL, "headers": [{"name": header, "value": "x"}]}}


@pytest.mark.parametrize(
    ("log", "marks", "in_response", "dated"),
    [
        ({}, {"_fromCache": "memory"}, {}, False),
        ({}, {"_fetchType": "Disk Cache"}, {}, False),
        ({}, {"_fetchType": "Network Load"}, {}, True),
        ({}, {}, {"_fetchedViaServiceWorker": True}, False),
        ({}, {}, {"_fetchedViaServiceWorker": False, "_transferSize": 300}, True),
        ({}, {}, {"_transferSize": 0, "bodySize": -132}, False),
        ({}, {}, {"bodySize": 0}, False),
        ({}, {}, {"bodySize": 0, "_transferSize": 147}, True),
        ({}, {}, {"bodySize": -1}, True),
        (FIREFOX, {}, {"bodySize": -1}, False),
        (FIREFOX, {"cache": {"afterRequest": None}}, {"bodySize": 300}, False),
        (FIREFOX, {"cache": {}}, {"bodySize": 300}, True),
        (FIREFOX, {"cache": {"afterRequest": None}}, {"bodySize": 0, "status": 304}, True),
        (PLAYWRIGHT, asked_with("User-Agent"), {"bodySize": -1}, False),
        (PLAYWRIGHT, asked_with("Accept") | {"_resourceType": "fetch"}, {}, False),
        (PLAYWRIGHT, asked_with("Accept") | {"_resourceType": "document"}, {}, True),
        (PLAYWRIGHT, asked_with("Host"), {"bodySize": -1}, True),
        (PLAYWRIGHT, asked_with(":authority"), {"bodySize": -1}, True),
    ],
)
def test_only_what_the_site_sent_or_confirmed_is_dated(log, marks, in_response, dated):
    marked = entry({"text": "old"}, **marks)
    marked["response"] |= in_response
    (capture,) = read_har({"log": log | {"entries": [marked]}})
    assert (capture.fetched_at is not None) == dated


def test_an_answer_that_a_test_script_supplied_is_no_page():
    (error,) = read(entry({"text": "made up"}, _wasFulfilled=True))
    assert "not the site's" in str(error)


def test_a_redirect_is_one_hop():
    (capture,) = read(entry(status=301, headers=[("location", "/new")]))
    assert capture.redirects == (
        Redirect(url=URL, status=301, location="https://shop.example/new"),
    )
    assert capture.error is None


def test_only_answers_to_get_on_the_web_are_snapshots():
    others = [entry(method="POST"), entry(url="data:,x"), entry(url="wss://shop.example")]
    assert read(*others, entry()) == read(entry())
    assert ["no GET" in str(error) for error in (*read(*others), *read())] == [True, True]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (None, "content"),
        (entry(response=None), "response"),
        (entry(headers=[("Cookie", ["secret"])]), "response.headers.0.value"),
        (entry(startedDateTime="2026-03-01T10:30:00"), "zone"),
        (entry({"text": "not base64!", "encoding": "base64"}), "base64"),
    ],
)
def test_a_bad_entry_is_reported_and_the_rest_is_read(bad, cause):
    error, capture = read(bad, entry({"text": "fine"}))
    assert str(error).startswith("HAR entry 1 was skipped")
    assert cause in str(error)
    assert "secret" not in str(error)
    assert capture.body == b"fine"


def test_other_json_is_one_error():
    assert [type(result) for result in read_har({"log": []})] == [InputError]


ODD = st.sampled_from([None, True, -1, 10**400, 1e999, "", "\x00", "\ud800", "304", [], [{}], {}])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data())
def test_any_value_in_any_field_raises_nothing(data):
    content = {"text": "eA==", "encoding": "base64", "size": 1, "mimeType": "text/html"}
    changed = entry(content, headers=[("Location", "/a")], status=302)
    response = changed["response"]
    parts = [changed, changed["request"], response, content, *response["headers"]]
    part = data.draw(st.sampled_from(parts))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(ODD)
    for result in read(changed):
        assert isinstance(result, InputError) or URL in result.model_dump_json()


@pytest.mark.parametrize(
    ("name", "entries", "with_body"),
    [
        ("http2.github.io.har", 20, 17),
        ("http2-firefox.har", 10, 0),
        ("www.sitespeed.io-redirecting-to-https.har", 15, 0),
    ],
)
def test_files_of_real_browsers(data, name, entries, with_body):
    captures = list(read_har(json.loads((data / "conformance/har" / name).read_bytes())))
    assert (len(captures), sum(bool(capture.body) for capture in captures)) == (entries, with_body)
    assert all(capture.fetched_at for capture in captures)
    assert not any("cookie" in header for capture in captures for header in capture.headers)
