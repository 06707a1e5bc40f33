import gzip
import json
import random
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED

import pytest

from evidence_store.formats import wacz as wacz_format
from evidence_store.intake.files import Context, arrivals
from evidence_store.models.captures import Capture, Via
from tests.support.archive_files import (
    PAGE,
    URL,
    digested,
    http,
    record,
    sha1,
    sha256,
    wacz,
    wacz_members,
    zip_of,
)
from tests.support.pages import ingest, page

OTHER = b"<p>Delivery is free.</p>"
WARC = digested() + digested(OTHER, url=f"{URL}/delivery")
PATH = "archive/data.warc"
MEMBERS = wacz_members({PATH: WARC})


@pytest.fixture
def read(tmp_path):
    """The bodies that a file gives, and its errors."""

    def read(content):
        (path := tmp_path / "crawl").write_bytes(content)
        found = list(arrivals([path], Context(None, None, {}), tmp_path / "store"))
        captures = [item for item in found if isinstance(item, Capture)]
        assert all(capture.via is Via.WARC for capture in captures)
        errors = [item.message for item in found if not isinstance(item, Capture)]
        return [capture.body for capture in captures], " ".join(errors)

    return read


def listing(*resources):
    return {"datapackage.json": json.dumps({"resources": resources})}


FORMS = {
    "stored": zip_of(MEMBERS),
    "deflated": zip_of(MEMBERS, ZIP_DEFLATED),
    "gzipped member": wacz({f"{PATH}.gz": gzip.compress(WARC)}),
    "gzipped whole": gzip.compress(zip_of(MEMBERS)),
    "zipped again on a Mac": zip_of(
        {f"crawl/{name}": data for name, data in MEMBERS.items()}
        | {"__MACOSX/crawl/archive/._data.warc": b"x", "crawl/archive/": b""}
    ),
    "no hashes": zip_of({PATH: WARC} | listing({"path": PATH})),
    "multi": wacz({"a.wacz": wacz({PATH: digested()}), "b.wacz": wacz({PATH: digested(OTHER)})}),
    "multi by name": zip_of(
        {"a.wacz": zip_of(MEMBERS)}
        | listing({"name": "a.wacz", "path": "https://files.example/a.wacz?x=1"})
    ),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_same_pages(read, content):
    assert read(content) == ([PAGE, OTHER], "")


def test_a_revisit_finds_its_body_in_a_later_member(store, run):
    body = page("Refunds take 30 days.").encode()
    repeat = record(http(b""), "revisit", Payload_Digest=sha1(body), Date="2026-04-01T09:30:00Z")
    content = wacz({"a.wacz": wacz({PATH: repeat}), "b.wacz": wacz({PATH: digested(body)})})
    first, again = run.json("ingest", "-", input=content)["snapshots"]
    assert (again["sha256"], again["fetched_at"]) == (first["sha256"], "2026-04-01T09:30:00Z")
    assert store.govern("Refunds take 30 days.").verdict == "verified"


def test_extracted_text_verifies_nothing(store):
    hidden = "Refunds take 90 days."
    texts = [
        record(hidden.encode(), "resource", f"urn:{kind}:{URL}") for kind in ("text", "textFinal")
    ]
    pages = json.dumps({"url": URL, "ts": "2026-03-01T09:30:00Z", "text": hidden}).encode()
    content = wacz(
        {PATH: b"".join([digested(page().encode()), *texts]), "pages/pages.jsonl": pages}
    )
    ingest(store, content)
    assert store.sql("SELECT url FROM record.snapshots") == [{"url": URL}]
    assert store.govern(hidden).verdict != "verified"


@pytest.mark.parametrize(
    "content",
    [
        zip_of(MEMBERS | {PATH: WARC.replace(b"30 days", b"90 days")}),
        zip_of(MEMBERS).replace(b"30 days", b"90 days"),
    ],
    ids=["zipped again", "in place"],
)
def test_nothing_is_read_of_a_member_with_an_altered_record(read, content):
    bodies, errors = read(content)
    assert not bodies
    assert f"'{PATH}'" in errors and "does not match its hash" in errors


@pytest.mark.parametrize(
    "resource",
    [
        {"hash": sha256(WARC)},
        {"hash": sha256(WARC).removeprefix("sha256:")},
        {"stats": {"hash": sha256(WARC).removeprefix("sha256:")}, "hashing": "sha256"},
    ],
)
def test_a_change_that_no_record_shows_withholds_the_whole_member(read, resource):
    members = {PATH: WARC.replace(b"2026-03", b"2020-03"), "archive/b.warc": record(http(b"b"))}
    manifest = listing({"path": PATH, **resource}, {"path": "archive/b.warc"})
    bodies, errors = read(zip_of(members | manifest))
    assert bodies == [b"b"]
    assert "None of it was read" in errors


def test_with_no_hash_the_zips_own_checksum_tells(read):
    content = zip_of({PATH: record(http())} | listing({"path": PATH}))
    assert read(content.replace(b"30 days", b"90 days"))[0] == []


def test_members_that_were_added_or_removed_are_reported(read):
    members = wacz_members({PATH: WARC, "archive/gone.warc": b""})
    members["archive/added.warc"] = members.pop("archive/gone.warc") + digested(b"added")
    bodies, errors = read(zip_of(members))
    assert bodies == [PAGE, OTHER]
    assert "added.warc': It is not listed" in errors
    assert "gone.warc': It is listed" in errors


REFUSED = {
    "does not match datapackage-digest.json": zip_of(MEMBERS | listing({"path": PATH})),
    "not a JSON object": zip_of({PATH: WARC, "datapackage.json": "[" * 5000}),
    "no list of resources": zip_of({PATH: WARC} | listing(1)),
    "does not use": zip_of(MEMBERS, ZIP_BZIP2),
    "nested past the limit": wacz({"a.wacz": FORMS["multi"]}),
    "no WACZ": wacz({"a.wacz": b"text"}),
    "200 times": wacz({PATH: WARC + bytes(2**22)}, ZIP_DEFLATED),
    "10 times": wacz({f"{PATH}.gz": gzip.compress(bytes(2**16)) * 500}, ZIP_DEFLATED),
    "Unpack it": zip_of({PATH: WARC}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_is_refused_with_the_cause(read, cause):
    bodies, errors = read(REFUSED[cause])
    assert bodies == []
    assert cause in errors


def test_a_manifest_past_its_limit_is_not_read(read, monkeypatch):
    monkeypatch.setattr(wacz_format, "MAX_MANIFEST_BYTES", 10)
    assert "past the limit" in read(FORMS["stored"])[1]


@pytest.mark.parametrize("form", ["stored", "multi"])
def test_a_file_cut_anywhere_is_refused(read, form):
    for size in range(4, len(FORMS[form]), 3):
        assert read(FORMS[form][:size]) == (
            [],
            "Its ZIP data is damaged or cut short. Copy it again.",
        )


@pytest.mark.parametrize("method", [ZIP_STORED, ZIP_DEFLATED])
def test_no_changed_byte_gives_a_wrong_page_or_loses_one_in_silence(read, method):
    sound, chance = zip_of(MEMBERS, method), random.Random(0)
    for position in range(len(sound)):
        content = bytearray(sound)
        content[position] ^= chance.randrange(1, 256)
        bodies, errors = read(content)
        assert bodies == [PAGE, OTHER] or (errors and set(bodies) < {PAGE, OTHER}), position


def test_a_page_in_a_wacz_verifies_a_claim(store, data):
    assert not store.ingest(data / "cases/web-archive-format-a.wacz").failures
    assert store.govern("A locker costs 2 euros a day.").verdict == "verified"


def test_it_takes_no_url(run):
    refused = run("ingest", "-", "--url", URL, input=FORMS["stored"], status=2)
    assert "Leave out --url" in refused.stderr


@pytest.mark.parametrize(
    ("name", "urls"),
    [
        ("example.wacz", ["http://www.example.com/"]),
        ("signed.wacz", ["https://example.com/", "https://example.com/favicon.ico"]),
    ],
)
def test_real_files(store, data, name, urls):
    receipt = store.ingest(data / "capture" / name)
    assert ([snapshot.url for snapshot in receipt.snapshots], receipt.failures) == (urls, ())
