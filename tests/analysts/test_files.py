"""`export --duckdb` and `export --warc`."""

import json
import subprocess
import sys

import pytest
from warcio.archiveiterator import ArchiveIterator

from evidence_store import InputError, StoreError
from evidence_store.db.database import Database
from tests.support.clients import StockClient
from tests.support.commands import Runner
from tests.support.pages import URL, ingest, page, see
from tests.support.server import Reply, Server, redirect

pytestmark = pytest.mark.slow

THIRTY, FOURTEEN = (f"You can return goods within {n} days of delivery." for n in (30, 14))
SNAPSHOTS = """
    SELECT id, url, final_url, fetched_at, http_status, sha256, quality, version, effective, text_id
    FROM snapshots ORDER BY fetched_at, id
"""
VERSIONS = "FROM versions ORDER BY url, version"
LEFT_IN_THE_LOG = """
import duckdb, os, sys
duckdb.connect().execute(
    f"ATTACH '{sys.argv[1]}' AS s; PRAGMA disable_checkpoint_on_shutdown;"
    "CREATE TABLE s.notes AS SELECT 'only in the log' AS note"
)
os._exit(0)
"""


@pytest.fixture
def again(new_store, tmp_path):
    """Exports a WARC, has warcio check it, and gives what was told and a store made from it."""

    def through_warc(store, name="pages.warc.gz"):
        told = store.export(warc=tmp_path / name).warc
        check = [sys.executable, "-m", "warcio.cli", "check", "-v", told.path]
        report = subprocess.run(check, capture_output=True, text=True, check=True).stdout
        assert "digest pass" in report
        assert "fail" not in report
        second = new_store()
        assert not second.ingest(told.path).failures
        return told, second

    return through_warc


@pytest.mark.parametrize("old", [True, False])
def test_a_stock_client_has_the_copy_to_itself(demo_store, tmp_path, old):
    copy = tmp_path / "new folder" / "copy.duckdb"
    assert "as of ledger entry" in Runner(demo_store)("export", "--duckdb", copy).stdout
    expected = [[*row.values()] for row in demo_store.sql("SELECT claim, verdict FROM governing()")]
    with StockClient(copy, old=old, read_only=False) as client:
        see(demo_store, "2026-05-01", page(THIRTY))
        assert client("SELECT claim, verdict FROM governing()") == expected
        assert client("SELECT count(*) FROM snapshots") == [[6]]


def test_the_copy_has_what_was_only_in_the_log_and_no_older_log(store, tmp_path):
    copy = store.export(duckdb=tmp_path / "copy.duckdb").duckdb.path
    for path in (copy, store.path / "evidence.duckdb"):
        subprocess.run([sys.executable, "-c", LEFT_IN_THE_LOG, path], check=True)
        assert path.with_suffix(".duckdb.wal").exists()
    store.export(duckdb=copy)
    assert not copy.with_suffix(".duckdb.wal").exists()
    with StockClient(copy, old=False) as client:
        assert client("FROM notes") == [["only in the log"]]


def test_no_copy_replaces_a_store_or_holds_what_was_being_erased(store, demo_store, tmp_path):
    with pytest.raises(InputError, match="another store"):
        store.export(duckdb=demo_store.path / "evidence.duckdb")
    Database.at(store.path).pending_wipes.expect([])
    with pytest.raises(StoreError, match="Run `erase` again"):
        store.export(duckdb=tmp_path / "copy.duckdb")


@pytest.mark.parametrize("name", ["pages.warc", "pages.warc.gz"])
def test_a_warc_gives_the_same_snapshots_versions_and_qualities(demo_store, server, again, name):
    see(demo_store, "2026-01-01T08:00:00.123456Z", page(THIRTY))
    for day, status in (("02", 503), ("03", 403), ("04", 404)):
        see(demo_store, f"2026-01-{day}", "Not today.", status=status)
    see(demo_store, "2026-01-05", "")
    see(demo_store, "2026-01-06", page(FOURTEEN, effective="1 February 2026"))
    see(demo_store, "2026-01-01", "Moved.", url=f"{URL}/old", status=301, headers={"Location": URL})
    see(demo_store, "2026-01-01", "Café.", url=f"{URL}/é", headers={"Content-Type": "text/plain"})
    demo_store.retract(see(demo_store, "2026-01-07", page("Another shop.")), reason="Wrong page.")
    server.routes["/terms"] = lambda request: (
        Reply(status=304)
        if "if-none-match" in request.headers
        else Reply(page(), 200, {"ETag": '"a"'})
    )
    with Server() as closed:
        unreachable = closed.url("/terms")
    for url in (server.url("/terms"), server.url("/terms"), unreachable):
        demo_store.fetch(url, allow_private=True)

    told, second = again(demo_store, name)
    expected = demo_store.sql(SNAPSHOTS)
    assert len({row["quality"] for row in expected}) == 6
    assert 304 in {row["http_status"] for row in expected}
    assert (told.snapshots, told.redirects, told.set_aside) == (len(expected), 0, 0)
    assert second.sql(SNAPSHOTS) == expected
    assert second.sql(VERSIONS) == demo_store.sql(VERSIONS)


def test_a_redirected_fetch_is_a_redirect_and_a_page_with_the_same_versions(store, server, again):
    server.routes |= {"/old": Reply(page(THIRTY)), "/on": redirect("/new")}
    server.routes |= {"/new": Reply(page(FOURTEEN)), "/": Reply(page("Welcome to our shop."))}
    for route in (server.routes["/old"], redirect("/on", 301), redirect("/")):
        server.routes["/old"] = route
        store.fetch(server.url("/old"), allow_private=True)
    told, second = again(store)
    assert (told.snapshots, told.redirects, told.set_aside) == (3, 1, 1)
    assert len(store.sql(VERSIONS)) == 3
    assert second.sql(VERSIONS) == store.sql(VERSIONS)
    with told.path.open("rb") as file:
        [hops] = filter(
            None, (r.rec_headers["Evidence-Store-Redirects"] for r in ArchiveIterator(file))
        )
    assert [hop["status"] for hop in json.loads(hops)] == [301, 302]


def test_what_backs_no_claim_here_backs_none_there_but_its_bytes_go_too(store, again):
    ingest(store, page(THIRTY), url=URL)
    store.overrule(see(store, "2026-01-01", page(FOURTEEN)), quality="blocked", reason="A decoy.")
    told, second = again(store)
    assert (told.set_aside, second.sql("FROM snapshots")) == (2, [])
    with told.path.open("rb") as file:
        kept = [
            (record.rec_headers["Evidence-Store-URL"], record.raw_stream.read().decode())
            for record in ArchiveIterator(file)
        ]
    assert kept[1:] == [(URL, page(FOURTEEN)), (URL, page(THIRTY))]


def test_real_archives_come_back_the_same(store, data, again):
    histories = sorted((data / "histories").glob("*.warc.gz"), key=lambda path: path.stat().st_size)
    store.ingest([*histories[:3], *sorted((data / "conformance" / "warc").glob("*.warc*"))])
    _, second = again(store)
    assert second.sql(SNAPSHOTS) == store.sql(SNAPSHOTS)
    assert second.sql(VERSIONS) == store.sql(VERSIONS)


def test_a_lost_body_leaves_the_earlier_archive_as_it_was(store, tmp_path):
    see(store, "2026-01-01", page(THIRTY))
    earlier = (path := store.export(warc=tmp_path / "out" / "a.warc").warc.path).read_bytes()
    next(store.path.glob("objects/*/*")).unlink()
    with pytest.raises(StoreError, match="is missing"):
        store.export(warc=path)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [earlier]
