"""A capture's raw bytes and screenshot are kept, checked and erased as its body is."""

import random
import zipfile
from datetime import UTC, datetime

import pytest
from warcio.archiveiterator import ArchiveIterator

from evidence_store import Store, StoreError
from evidence_store.db.database import Database
from evidence_store.db.inbox import InboxEntry
from evidence_store.db.objects import Objects, compressed
from evidence_store.db.records import sha256
from evidence_store.intake.pipeline import drain, take_in
from evidence_store.models.captures import Capture, Revisit, Via
from tests.audit.tampering import messages, places_of
from tests.audit.test_erase import WHY
from tests.support.pages import URL, page, see

FEE = "The fee for a late payment is 5 crowns."
RAW, PICTURE = b"<div id=root>zq7raw</div>", b"\x89PNG\r\n\x1a\nzq7picture"
OTHER = "https://shop.example/privacy"


def rendered(day=1, url=URL, words=FEE, **fields):
    return Capture(
        url=url,
        fetched_at=datetime(2026, 1, day, tzinfo=UTC),
        http_status=200,
        headers={"content-type": "text/html"},
        body=page(words).encode(),
        **{"via": Via.RENDER, "raw": RAW, "screenshot": PICTURE} | fields,
    )


def take(store, *captures):
    return [each.id for each in take_in(Database(store.path), "alice", captures).snapshots]


def files(store):
    return set(Objects(store.path).names())


@pytest.mark.parametrize("raw", [RAW, b""])
def test_they_are_stored_and_counted(store, raw):
    take(store, rendered(raw=raw))
    [row] = store.sql("SELECT raw_sha256, screenshot_sha256 FROM record.snapshots")
    assert [Objects(store.path).get(name) for name in row.values()] == [raw, PICTURE]
    assert (store.verify().ok, store.verify().objects) == (True, 3)


def test_they_pass_through_the_inbox(store):
    Database(store.path).inbox.put(InboxEntry(actor="alice", item=rendered()))
    drain(Database(store.path))
    assert {sha256(RAW), sha256(PICTURE)} < files(store)


@pytest.mark.parametrize("content", [RAW, PICTURE])
@pytest.mark.parametrize("fault", ["is missing", "does not match"])
def test_a_fault_is_named_and_taking_the_page_again_repairs_it(store, tmp_path, content, fault):
    [id] = take(store, rendered())
    path = Objects(store.path).path(sha256(content))
    path.unlink() if fault == "is missing" else path.write_bytes(compressed(b"other"))
    assert f"Snapshot {id}: The body {path} {fault}" in messages(store.verify())
    with pytest.raises(StoreError, match="no backup was made"):
        store.backup(tmp_path / "copy")
    take(store, rendered())
    assert store.verify().ok


def test_a_known_snapshot_leaves_no_file_that_nothing_names(store):
    take(store, rendered(raw=b"first"), rendered())
    take(store, rendered(raw=b"third"))
    assert store.verify().ok
    assert len(files(store)) == 3


def test_erasure_removes_them(store):
    take(store, rendered())
    assert set(store.erase(URL, **WHY).objects) == files(store)
    store.erase(URL, yes=True, **WHY)
    assert not files(store) and not places_of("zq7", store)
    assert not places_of(sha256(RAW), store)


def test_erasure_keeps_and_names_what_another_snapshot_has(store):
    _, other = take(
        store, rendered(), rendered(url=OTHER, words="We sell no data.", screenshot=None)
    )
    erasure = store.erase(URL, yes=True, copies=True, **WHY)
    assert [kept.id for kept in erasure.kept if "same raw bytes" in kept.summary] == [other]
    assert sha256(RAW) in files(store) and sha256(PICTURE) not in files(store)
    assert store.verify().ok


def test_a_body_that_is_anothers_raw_bytes_stays_unless_copies_go(store):
    plain = page("We sell no data.")
    first = see(store, "2026-01-01", plain, url=OTHER)
    [second] = take(store, rendered(raw=plain.encode()))
    assert second in [each.id for each in store.erase(first, copies=True, **WHY).erased]
    store.erase(first, yes=True, **WHY)
    assert sha256(plain.encode()) in files(store) and store.verify().ok


def test_raw_bytes_are_deltas_that_outlive_their_base(store):
    noise = random.Random(0).randbytes(4000)
    old, new = noise + b"zq7old", noise + b"new"
    first, _ = take(store, rendered(1, raw=old), rendered(2, raw=new))
    assert Objects(store.path).base_of(sha256(new)) == sha256(old)
    store.erase(first, yes=True, **WHY)
    assert Objects(store.path).get(sha256(new)) == new
    assert not places_of("zq7old", store)


def test_a_backup_has_them(store, tmp_path):
    take(store, rendered())
    assert store.backup(tmp_path / "copy").objects == 3
    assert Store(tmp_path / "copy").verify().ok


@pytest.mark.parametrize(
    ("via", "payloads", "expected"),
    [
        (Via.RENDER, False, {RAW, PICTURE}),
        (Via.SUPPLIED, True, {RAW, PICTURE}),
        (Via.SUPPLIED, False, {PICTURE}),
    ],
)
def test_a_bundle_has_them(store, tmp_path, via, payloads, expected):
    take(store, rendered(via=via))
    store.cite(FEE, url=URL, quote=FEE)
    [claim] = store.sql("SELECT id FROM record.claims")
    store.bundle(claim["id"], tmp_path / "b.zip", payloads=payloads)
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        assert {bundle.read(n) for n in bundle.namelist() if "attachments/" in n} == expected
    assert store.verify(tmp_path / "b.zip").ok


def test_a_warc_export_has_them_but_not_as_pages(store, new_store, tmp_path):
    take(store, rendered())
    store.export(warc=tmp_path / "pages.warc")
    with (tmp_path / "pages.warc").open("rb") as file:
        held = {r.raw_stream.read(): r.rec_headers["Content-Type"] for r in ArchiveIterator(file)}
    assert (held[RAW], held[PICTURE]) == ("application/octet-stream", "image/png")
    receipt = new_store().ingest(tmp_path / "pages.warc")
    assert [each.url for each in receipt.snapshots] == [URL] and not receipt.failures


def test_a_304_does_not_vouch_for_a_rendered_body(store):
    take(store, rendered())
    revisit = Revisit(url=URL, sha256=sha256(rendered().body))
    asked = Capture(url=URL, via=Via.FETCH, http_status=304, revisit=revisit)
    assert take(store, asked) == []
