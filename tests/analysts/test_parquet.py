"""`export --parquet` into a folder."""

import json
import shutil
import signal
import subprocess
import sys
from base64 import b64encode

import duckdb
import pyarrow.dataset
import pyarrow.parquet
import pytest
from evidence_store.cli.demo import BLOG, OLD

from evidence_store import InputError, Store, StoreError
from evidence_store.audit.ledger import leaf_of
from evidence_store.audit.merkle import subtree_hashes
from evidence_store.db.reader import Reader
from evidence_store.db.records import plain
from evidence_store.export import destinations, exporting, tables
from tests.analysts.datasets import assert_mirrors, bag, everything, read
from tests.analysts.story import PRIVATE, SECRET
from tests.support.commands import Runner
from tests.support.judged import THIRTY, judged_shop
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

# Dies by SIGKILL just before the nth rename of a file of a table, which is then whole but unseen.
KILLED = """
import os, signal, sys
from evidence_store import Store
from evidence_store.export import tables
tables.ENTRIES_IN_A_PART, left = 40, int(sys.argv[4])
def watch(event, arguments):
    global left
    if event == "os.rename" and f"/{sys.argv[3]}/" in str(arguments[1]) and not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
Store(sys.argv[1]).export(parquet=sys.argv[2])
"""


@pytest.fixture
def out(tmp_path, small_parts):
    return tmp_path / "data set's"


def stamps(folder):
    return {
        path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*.parquet")
    }


def kill(store, folder, table, nth):
    words = [sys.executable, "-c", KILLED, store.path, folder, table, str(nth)]
    assert subprocess.run(words, check=False).returncode == -signal.SIGKILL


def test_judgements_follow_a_review_an_upgrade_and_an_erasure(store, out):
    store, _ = judged_shop(store)
    store.export(parquet=out)
    Store(store.path, actor="dana").signoff(read(out, "judgements")[0]["id"])
    store.export(parquet=out)
    assert_mirrors(out, store)

    # As a release without the view left it.
    [state] = (out / "_state").glob("*.json")
    kept = json.loads(state.read_text())
    kept["fingerprints"] = {n: f for n, f in kept["fingerprints"].items() if "judgements" not in n}
    state.write_text(json.dumps(kept))
    shutil.rmtree(out / "judgements")
    store.export(parquet=out)
    assert True in {row["approved"] for row in read(out, "judgements")}

    store.erase(URL, reason="A made-up request.", yes=True)
    store.export(parquet=out, duckdb=(copy := out.with_name("copy.duckdb")))
    assert_mirrors(out, store)
    assert THIRTY not in everything(out)
    with duckdb.connect(copy, read_only=True) as client:
        assert client.sql("SELECT id FROM judgements").fetchall() == []


def test_the_dataset_is_the_views_with_the_checkpoint(story, out, monkeypatch):
    monkeypatch.setattr(tables, "_CLAIMS_AT_ONCE", 2)
    told = Runner(story).json("export", "--parquet", out)
    assert_mirrors(out, story)
    signed = story.checkpoint()
    expected = signed.store_id, signed.size, signed.root
    assert (told["store_id"], told["ledger_position"], told["root"]) == expected
    [row] = read(out, "exports", columns="store_id, ledger_position, root, complete")
    assert tuple(row.values()) == (*expected, True)
    for path in out.rglob("*.parquet"):
        about = pyarrow.parquet.read_metadata(path).metadata
        assert (about[b"store_id"].decode(), about[b"root"].decode()) == expected[::2]

    entries = sorted(read(out, "ledger"), key=lambda entry: entry["seq"])
    whole = (0, signed.size)
    root = subtree_hashes((leaf_of(plain(entry)) for entry in entries), [whole])[whole]
    assert b64encode(root).decode() == signed.root
    assert len(list(out.glob("ledger/*/*"))) == -(-signed.size // 40)


def test_only_what_changed_is_written_again(demo_store, out):
    first = demo_store.export(parquet=out)
    before = stamps(out)
    again = demo_store.export(parquet=out)
    assert (again.root, again.parquet.files_written, stamps(out)) == (first.root, 0, before)

    see(demo_store, "2026-05-01", page("We sell rope."))
    later = demo_store.export(parquet=out).parquet
    assert later.previous_position == first.ledger_position
    changed = {path for path, stamp in stamps(out).items() if before.get(path) != stamp}
    touched = {"ledger", "snapshots", "sources", "versions", "blocks", "exports"}
    assert {path.parts[-3] for path in changed} == touched
    assert not any(path.name.startswith("000000000001-") for path in changed)
    assert later.files_written == len(changed) - 1

    next(out.glob("claims/*/*")).unlink()
    assert demo_store.export(parquet=out).parquet.files_written == 1
    assert_mirrors(out, demo_store)


def test_later_erasures_and_retractions_reach_the_dataset(demo_store, out):
    see(demo_store, "2026-01-05", page(SECRET, *(f"Line {n}." for n in range(3))), url=PRIVATE)
    demo_store.cite(SECRET, url=PRIVATE, quote=SECRET)
    demo_store.record({"requestId": "r", "results": [{"id": "a", "url": PRIVATE, "text": SECRET}]})
    demo_store.export(parquet=out)
    assert "Zarkov" in everything(out)

    demo_store.erase(PRIVATE, reason="Asked to.", yes=True, payloads=True)
    for query in ("FROM calls WHERE provider = 'valyu'", f"FROM snapshots WHERE url = '{BLOG}'"):
        demo_store.retract(demo_store.sql(query)[0]["id"], reason="A mistake.")
    demo_store.export(parquet=out)
    assert "Zarkov" not in (left := everything(out))
    assert PRIVATE not in left
    assert_mirrors(out, demo_store)


def test_a_killed_export_leaves_whole_rows_once_and_the_next_finishes(demo_store, out):
    ledger = bag(demo_store.sql("SELECT seq FROM ledger"))
    kill(demo_store, out, "ledger", 2)
    seen = pyarrow.dataset.dataset(out / "ledger", partitioning="hive").to_table(["seq"])
    assert bag(seen.to_pylist()) < ledger
    assert seen.num_rows == 40
    assert read(out, "exports", columns="complete") == [{"complete": False}]

    demo_store.export(parquet=out)
    assert_mirrors(out, demo_store)
    assert [path.suffix for path in (out / "_state").iterdir()] == [".json"]
    assert not (demo_store.path / "exporting").exists()


def test_a_change_that_was_half_exported_and_then_undone_leaves_no_trace(demo_store, out):
    demo_store.export(parquet=out)
    [blog] = demo_store.history(BLOG).snapshots
    retraction = demo_store.retract(blog.id, reason="A mistake.")
    kill(demo_store, out, "exports", 2)
    assert BLOG not in {row["url"] for row in read(out, "snapshots")}
    demo_store.retract(retraction.id, reason="It was right.")
    demo_store.export(parquet=out)
    assert_mirrors(out, demo_store)


def test_an_erasure_takes_the_copy_that_a_killed_export_left(store, out):
    see(store, "2026-01-05", page(SECRET), url=PRIVATE)
    kill(store, out, "ledger", 1)
    assert list(store.path.glob("exporting/*/evidence.duckdb"))
    store.erase(PRIVATE, reason="Asked to.", yes=True)
    assert not (store.path / "exporting").exists()


def test_others_write_meanwhile_and_the_export_shows_one_moment(demo_store, out):
    added = []

    def write(*_):
        if not added:
            added.append(see(demo_store, "2026-05-01", page("We sell rope.")))

    told = demo_store.export(parquet=out, progress=write)
    assert demo_store.status().ledger_position > told.ledger_position == len(read(out, "ledger"))
    assert added[0] not in {row["id"] for row in read(out, "snapshots")}


def test_stores_share_a_dataset_and_a_copy_that_went_its_own_way_is_refused(demo_store, out):
    other = Store(out.with_name("other"))
    see(other, "2026-05-01", page("We sell rope."))
    twin = Store(shutil.copytree(other.path, out.with_name("twin")))
    other.authority("shop.example", tier="original")
    ids = [each.export(parquet=out).store_id for each in (demo_store, other)]
    found = read(out, "snapshots", columns="store_id")
    assert [found.count({"store_id": id}) for id in ids] == [6, 1]
    assert OLD in {row["claim"] for row in read(out, "verdict_intervals")}

    before = stamps(out)
    for _ in ("shorter", "as long, but different"):
        with pytest.raises(InputError, match="does not begin with them"):
            twin.export(parquet=out)
        twin.authority("shop.example", tier="secondary")
    assert stamps(out) == before


def test_without_its_state_a_share_is_written_afresh(store, out):
    told = store.export(parquet=out)
    (out / "_state" / f"{told.store_id}.json").write_text(json.dumps({"cut": "off"}))
    [part] = out.glob("claims/*/*")
    shutil.copy(part, part.with_name("000000000041-000000000080.parquet"))
    again = store.export(parquet=out).parquet
    assert (again.files_kept, again.files_removed) == (0, 1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Say what to write"),
        (["--parquet", "{store}/out"], "inside the store"),
        (["--parquet", "{tmp}/file"], "is a folder"),
        (["--parquet", "gs://made-up/out"], "s3://bucket"),
        (["--warc", "s3://made-up/a.warc"], "Name a local file"),
        (["--warc", "{tmp}"], "is a folder"),
        (["--warc", "{tmp}/a", "--duckdb", "{tmp}/a"], "its own"),
        (["--duckdb", "{tmp}/record.duckdb"], "another name"),
        (["--parquet", "{tmp}/out", "--memory", "0"], "megabytes"),
    ],
)
def test_bad_input_names_the_fix(run, store, tmp_path, words, message):
    (tmp_path / "file").touch()
    typed = [word.format(store=store.path, tmp=tmp_path) for word in words]
    assert message in run("export", *typed, status=2).stderr


def test_trouble_names_the_fix(store, tmp_path, monkeypatch):
    with pytest.raises(StoreError, match="There is no store"):
        Store(tmp_path / "none").export(parquet=tmp_path / "out")
    assert not (tmp_path / "none").exists()
    with pytest.raises(StoreError, match="--memory"):
        store.export(parquet=tmp_path / "out", memory=1)
    monkeypatch.setattr(destinations, "find_spec", lambda _: None)
    monkeypatch.setitem(sys.modules, "boto3", None)
    with pytest.raises(InputError, match="pip install boto3"):
        store.export(parquet="s3://made-up/out")


def test_claims_go_in_smaller_turns_when_memory_runs_out(demo_store, tmp_path, monkeypatch):
    demo_store.export(parquet=tmp_path / "roomy")
    rows = Reader.rows

    def cramped(reader, query, **parameters):
        if len(parameters.get("ids", ())) > 1:
            raise duckdb.OutOfMemoryException("made up")
        return rows(reader, query, **parameters)

    monkeypatch.setattr(Reader, "rows", cramped)
    demo_store.export(parquet=tmp_path / "cramped")
    query = "SELECT claim, verdict, valid_from::VARCHAR FROM read_parquet(?) ORDER BY ALL"
    with duckdb.connect() as engine:
        roomy, tight = (
            engine.execute(query, [f"{tmp_path}/{name}/verdict_intervals/*/*"]).fetchall()
            for name in ("roomy", "cramped")
        )
    assert len({claim for claim, *_ in roomy}) > 1
    assert tight == roomy


def test_without_a_limit_an_export_gets_more_memory_at_need(store, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "_MEGABYTES", (1, 512))
    see(store, "2026-01-01", page("We ship to Norway."))
    assert store.export(parquet=tmp_path / "out").parquet.rows_written
