import gzip
import hashlib
import io
import json
import random
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.formats.warc import read_warc
from evidence_store.models.captures import Capture, Redirect, Revisit, Via
from evidence_store.web import bodies
from tests.support.archive_files import PACKINGS, PAGE, URL, bodies_of, chunked, http, record

TIME = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)


def read(*records):
    return list(read_warc(io.BytesIO(b"".join(records))))


THREE = [record(http(body)) for body in (b"one", b"two", b"three")]


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_each_packing_gives_the_same_captures(pack):
    assert bodies_of(read(pack(THREE))) == [b"one", b"two", b"three"]


def test_a_response_keeps_its_allowed_headers_and_no_secrets():
    headers = ["Location: /in?token=abc", "Set-Cookie: id=1", "ETag: x"]
    block = http(b"", *headers, status="302 Found")
    location = "https://shop.example/in?token=REDACTED"
    assert read(record(block, url=f"<{URL}?utm_source=x>", Payload_Digest="sha1:A")) == [
        Capture(
            url=URL,
            via=Via.WARC,
            fetched_at=TIME,
            http_status=302,
            headers={"etag": "x", "location": location},
            redirects=(Redirect(url=URL, status=302, location=location),),
            body=b"",
            warc_digest="sha1:A",
            masked=True,
        )
    ]


@pytest.mark.parametrize(
    "block",
    [
        http(chunked(PAGE), "Transfer-Encoding: Chunked"),
        http(chunked(gzip.compress(PAGE)), "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        http(PAGE, "Transfer-Encoding: chunked", "Content-Encoding: br", "Content-Length: 99"),
        http(PAGE, f"Content-Range: bytes 0-27/{len(PAGE)}", status="206 Partial"),
        http(http(), "Link: </style.css>", status="103 Early Hints"),
        b"HTTP/2 200\nserver: x\n\n" + PAGE,
    ],
)
def test_the_body_is_as_a_browser_would_have_it(block):
    assert bodies_of(read(record(block))) == [PAGE]


@pytest.mark.parametrize(
    "incomplete",
    [
        record(http(), Truncated="length"),
        record(http(), Segment_Number="1"),
        record(http(PAGE, "Content-Length: 5000")),
        record(http(PAGE, "Content-Length : 5000", "Transfer-Encoding: identity")),
        record(http(PAGE, "Content-Length: 5000", "Content-Encoding: identity")),
        record(http(chunked(PAGE)[:-5], "Transfer-Encoding: chunked")),
        record(http(gzip.compress(PAGE)[:-4], "Content-Encoding: gzip")),
        record(http(PAGE, "Content-Range: bytes 0-27/5000", status="206 Partial")),
    ],
)
def test_part_of_a_body_is_no_body(incomplete):
    (capture,) = read(incomplete)
    assert capture.body is None
    assert capture.error


def test_a_body_over_the_limit_is_skipped_without_losing_the_rest(monkeypatch):
    monkeypatch.setattr(bodies, "MAX_BODY_BYTES", 2**20)
    large, after = read(record(http(b"x" * 2**21)), THREE[0])
    assert (large.http_status, large.body, after.body) == (200, None, b"one")
    assert "limit" in large.error


def test_revisits_name_what_they_repeat():
    earlier = {"Refers_To_Target_URI": f"{URL}/old", "Refers_To_Date": "2026-03-01T09:30:00Z"}
    results = read(
        record(http(b""), "revisit", Payload_Digest="sha1:A", Truncated="length", **earlier),
        record(b"", "revisit", Payload_Digest="sha1:EMPTY", Profile="x/server-not-modified"),
        record(http(b"", status="304 Not Modified")),
    )
    assert [(c.http_status, c.body, c.error, c.revisit) for c in results] == [
        (200, None, None, Revisit(url=f"{URL}/old", fetched_at=TIME, warc_digest="sha1:A")),
        (304, None, None, Revisit(url=URL)),
        (304, None, None, Revisit(url=URL)),
    ]


@pytest.mark.parametrize("linked", [True, False])
@pytest.mark.parametrize("request_first", [True, False])
def test_only_answers_to_get_are_snapshots(linked, request_first):
    records = []
    for number, method in enumerate([b"GET", b"POST", b"GET", b"HEAD"]):
        link = f"<{number}>" if linked else None
        request = record(method + b" /terms HTTP/1.1\r\n\r\n", "request", Concurrent_To=link)
        response = record(http(b"%d" % number), Record_ID=f"<{number}>")
        records += [request, response] if request_first else [response, request]
    assert bodies_of(read(*records)) == [b"0", b"2"]


def test_records_that_are_no_web_pages_are_passed_over():
    assert read(record(b"x", url="dns:shop.example"), record(b"x", "metadata")) == []


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (record(http(), Date="yesterday"), "WARC-Date"),
        (record(http(), url=None), "WARC-Target-URI"),
        (record(http(), url="https://ann:secret@[/"), "not a web address"),
        (record(b"no status line"), "no HTTP response"),
        (record(http()).replace(b"Content-Length: ", b"Content-Length: -"), "Content-Length"),
        (record(http()).replace(b"30 days", b"thirty long days"), "Content-Length is wrong"),
        (b"stray\r\nlines\r\n", "version line"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_is_read(bad, cause, capfd):
    results = read(THREE[0], bad, THREE[2])
    assert bodies_of(results) == [b"one", "error", b"three"]
    assert "record 2" in str(results[1])
    assert cause in str(results[1])
    assert "secret" not in str(results[1])
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("position", [0, 40, 30_000, -6])
def test_a_damaged_gzip_member_is_never_taken_for_a_page(position):
    damaged = bytearray(gzip.compress(record(http(random.Random(0).randbytes(50_000)))))
    damaged[position] ^= 0xFF
    results = read(gzip.compress(THREE[0]), damaged, gzip.compress(THREE[2]))
    assert bodies_of(results) == [b"one", "error", b"three"]


@pytest.mark.parametrize("packing", ["plain", "by record"])
def test_a_file_cut_anywhere_keeps_its_whole_records_and_says_where_it_broke(packing):
    pack = PACKINGS[packing]
    whole = pack(THREE)
    for size in range(len(pack(THREE[:2])) + 1, len(whole) - len(b"\r\n\r\n")):
        *captures, error = read(whole[:size])
        assert bodies_of(captures) in ([b"one", b"two"], [b"one", b"two", b"three"])
        assert f"breaks off in record {len(captures) + 1}" in str(error)


def test_a_file_that_is_no_warc_is_one_error():
    assert bodies_of(read(b"<html>\n<p>Hello</p>\n")) == ["error"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(list(PACKINGS)), st.integers(0, 600), st.integers(0, 9), st.binary(max_size=9)
)
def test_damage_raises_nothing_and_spares_earlier_records(packing, position, length, noise):
    pack = PACKINGS[packing]
    sound = pack(THREE[:1])
    rest = pack([record(http(chunked(PAGE), "Transfer-Encoding: chunked")), *THREE[1:]])
    results = read(sound, rest[:position], noise, rest[position + length :])
    assert results[0].body == b"one"
    assert all(isinstance(result, Capture | InputError) for result in results)


REAL_FILES = {
    "iipc-20130729-heritrix-original.warc.gz": [(200, 68639)],
    "iipc-20130729-heritrix-revisit-with-http-headers.warc.gz": [(200, "revisit")],
    "iipc-20141124-heritrix-server-not-modified.warc.gz": [(304, "revisit")],
    "iipc-20141129-heritrix-original.warc.gz": [(200, 75331)],
    "iipc-20141129-heritrix-revisit-with-http-headers-and-new-warc-headers.warc.gz": [
        (200, "revisit")
    ],
    "iipc-hello-world.warc.gz": [(200, 13)],
    "warcio-example-iana.org-chunked.warc": [(200, 7223)],
    "warcio-example-resource.warc.gz": [(None, 1303)],
    "warcio-example-wget-bad-target-uri.warc.gz": [(200, 1270)],
    "warcio-example.warc": [(200, 1270), (200, "revisit")],
    "warcio-example.warc.gz": [(200, 1270), (200, "revisit")],
    "warcio-post-test.warc.gz": [],
}


@pytest.mark.parametrize(("name", "expected"), REAL_FILES.items(), ids=REAL_FILES)
def test_files_of_real_archivers(data, name, expected, capfd):
    captures = read((data / "conformance/warc" / name).read_bytes())
    assert [(c.http_status, "revisit" if c.revisit else len(c.body)) for c in captures] == expected
    assert capfd.readouterr() == ("", "")


def test_real_histories_give_the_labelled_bytes(data):
    folder = data / "histories"
    labels = map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines())
    found = [
        (path.name, hashlib.sha256(capture.body).hexdigest())
        for path in folder.glob("*.warc.gz")
        for capture in read(path.read_bytes())
    ]
    assert sorted(found) == sorted((label["file"], label["sha256"]) for label in labels)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from(["response", "revisit", "resource"]),
    st.sampled_from(["200 OK", "206 Part", "301 Moved", "304", "103 Hints", "999", ""]),
    st.dictionaries(
        st.sampled_from(["Content-Length", "Content-Range", "Transfer-Encoding", "Location"]),
        st.sampled_from(["chunked", "9" * 5000, "²", "bytes 0-1/2", "//["]) | st.text(max_size=6),
    ),
    st.sampled_from([PAGE, chunked(PAGE)]) | st.binary(max_size=20),
)
def test_any_http_message_is_a_capture_or_an_error(kind, status, headers, body):
    message = http(body, *(f"{name}: {value}" for name, value in headers.items()), status=status)
    (result,) = read(record(message, kind))
    assert isinstance(result, InputError) or result.model_dump_json()
