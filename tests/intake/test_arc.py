import gzip
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.formats.warc import read_arc
from evidence_store.models.captures import Capture, Via
from tests.support.archive_files import PACKINGS, PAGE, URL, bodies_of, chunked, http


def record(block, url=URL, date="20060301093000", rest="text/html"):
    return f"{url} 192.0.2.1 {date} {rest} {len(block)}\n".encode() + block + b"\n"


DESCRIPTION = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n"
START = record(DESCRIPTION, "filedesc://a.arc")
THREE = [record(http(body)) for body in (b"one", b"two", b"three")]


def read(*pieces):
    return list(read_arc(io.BytesIO(b"".join(pieces))))


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_each_packing_is_ingested(run, pack):
    records = [START, record(b"192.0.2.1", "dns:shop.example"), record(http())]
    (snapshot,) = run.json("ingest", "-", input=pack(records))["snapshots"]
    assert (snapshot["url"], snapshot["fetched_at"]) == (URL, "2006-03-01T09:30:00Z")
    assert run.store.sql("SELECT via FROM record.snapshots") == [{"via": "warc"}]


@pytest.mark.parametrize(
    "written",
    [
        record(http(), rest="text/html; charset=utf-8"),
        record(http(), rest="text/html 200 fac069150613fe55599cc7fa88aa089d - 209 a.arc"),
        record(http(), date="200603010930"),
        record(http(chunked(PAGE), "Transfer-Encoding: chunked")),
        b"\n" + record(http())[:-1],
    ],
    ids=["spaced type", "version 2", "minutes", "chunked", "newline first"],
)
def test_the_ways_that_writers_differ(written):
    time = datetime(2006, 3, 1, 9, 30, tzinfo=UTC)
    (capture,) = read(START, written)
    assert capture == Capture(url=URL, via=Via.WARC, fetched_at=time, http_status=200, body=PAGE)


@pytest.mark.parametrize("miscount", [-2, -1, 0, 1])
def test_the_descriptions_length_may_count_its_line_ends_or_not(miscount):
    start = START.replace(b" %d\n" % len(DESCRIPTION), b" %d\n" % (len(DESCRIPTION) + miscount))
    assert bodies_of(read(start, *THREE)) == [b"one", b"two", b"three"]


def test_a_byte_order_mark_from_an_editor_is_passed_over(run):
    taken = run.json("ingest", "-", input=b"\xef\xbb\xbf" + START + record(http()))
    assert [snapshot["url"] for snapshot in taken["snapshots"]] == [URL]


def test_a_url_may_hold_spaces():
    assert read(START, record(http(), f"{URL} of use 2"))[0].url == f"{URL}%20of%20use%202"


@pytest.mark.parametrize(
    "bad",
    [
        record(http(), date="20061301093000"),
        record(b"<p>No head.</p>"),
        record(http()).replace(b"30 days", b"thirty days"),
        record(http())[:-1] + b"\n<p>But not for gifts.</p>\n",
    ],
    ids=["date", "no head", "longer", "longer by lines"],
)
def test_a_bad_record_is_reported_and_the_rest_is_read(bad):
    results = read(START, THREE[0], bad, THREE[2])
    assert bodies_of(results) == [b"one", "error", b"three"]
    assert "ARC record 3 was skipped" in str(results[1])


def test_a_damaged_gzip_member_is_skipped():
    members = [bytearray(gzip.compress(piece)) for piece in (START, *THREE)]
    members[2][-6] ^= 0xFF
    assert bodies_of(read(*members)) == [b"one", "error", b"three"]


@pytest.mark.parametrize("packing", ["plain", "by record"])
def test_a_file_cut_anywhere_keeps_its_whole_records_and_says_so(packing):
    pack = PACKINGS[packing]
    whole = pack([START, *THREE])
    for size in range(len(pack([START, *THREE[:2]])) + 1, len(whole) - 1):
        *captures, error = read(whole[:size])
        assert bodies_of(captures) in ([b"one", b"two"], [b"one", b"two", b"three"])
        assert "breaks off" in str(error)


@settings(max_examples=300)
@given(st.integers(0, 300), st.integers(0, 9), st.binary(max_size=9))
def test_damage_raises_nothing_and_spares_earlier_records(position, length, noise):
    rest = b"".join(THREE)
    results = read(START, *THREE[:2], rest[:position], noise, rest[position + length :])
    assert results[0].body == b"one"


def test_a_real_file(store, data):
    receipt = store.ingest(data / "capture/example.arc.gz")
    (snapshot,) = receipt.snapshots
    assert (snapshot.url, receipt.failures) == ("http://example.com/", ())
    assert snapshot.fetched_at == datetime(2014, 2, 16, 5, 2, 21, tzinfo=UTC)
