import duckdb
import pytest

from evidence_store import InputError, Store, StoreError, StoreFormatError, StoreMissingError
from evidence_store.db import schema
from tests.support.pages import URL, page, see, warc


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"}


def test_a_read_never_creates_a_store_and_a_write_does(tmp_path):
    store = Store(tmp_path / "a b" / "d'été")
    for read in (store.verify, lambda: store.govern("A claim."), lambda: store.find("words")):
        with pytest.raises(StoreMissingError, match="There is no store"):
            read()
    assert not list(tmp_path.iterdir())
    see(store, "2026-01-10", page("We ship to Norway."))
    assert store.sql("SELECT format_version FROM record.format") == [{"format_version": 2}]


def test_the_folder_and_the_actor_come_from_the_environment(store, monkeypatch):
    monkeypatch.setenv("EVIDENCE_STORE", str(store.path))
    monkeypatch.setenv("EVIDENCE_ACTOR", "carol")
    Store().authority("shop.example", tier="official")
    assert store.authorities()[0].actor == "carol"


def test_a_newer_format_is_refused_and_left_untouched(store, run, tmp_path):
    with duckdb.connect(store.path / "evidence.duckdb") as connection:
        connection.execute("INSERT INTO record.format VALUES (2, 99, 'x')")
    (archive := tmp_path / "page.warc").write_bytes(warc((URL, "2026-01-10", page())))
    before = contents(store.path)
    for attempt in (store.verify, lambda: store.ingest(archive), lambda: store.find("words")):
        with pytest.raises(StoreFormatError, match=r"format 99.*Upgrade"):
            attempt()
    assert "Upgrade" in run("authority", "add", "a.example", "--tier", "official", status=3).stderr
    assert contents(store.path) == before


def test_what_is_not_a_store_is_named(tmp_path):
    (tmp_path / "evidence.duckdb").write_text("not a database")
    with pytest.raises(StoreError, match="cannot be used"):
        Store(tmp_path).history(URL)
    with pytest.raises(InputError, match="is a file"):
        Store(tmp_path / "evidence.duckdb")


def test_every_row_has_a_ledger_entry_and_the_times_increase(demo_store):
    entries = demo_store.sql("FROM ledger ORDER BY seq")
    assert [entry["seq"] for entry in entries] == list(range(1, len(entries) + 1))
    times = [entry["recorded_at"] for entry in entries]
    assert times == sorted(set(times))
    rows = " UNION ".join(f"SELECT seq FROM record.{t}" for t in schema.columns() if t != "ledger")
    assert len(demo_store.sql(rows)) == len(entries)


def test_every_table_view_and_column_has_a_comment(store):
    bare = store.sql(
        """
        SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND comment IS NULL
        UNION ALL SELECT table_name, NULL FROM duckdb_tables() WHERE comment IS NULL
        UNION ALL SELECT view_name, NULL FROM duckdb_views() WHERE NOT internal AND comment IS NULL
        """
    )
    assert bare == []
