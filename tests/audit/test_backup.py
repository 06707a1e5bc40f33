import subprocess
import sys

from evidence_store import Store
from evidence_store.db.inbox import Inbox, InboxEntry
from evidence_store.models.captures import Capture
from tests.support.pages import URL, page, see

WRITER = """
import itertools, pathlib, sys
from evidence_store import Store
file = pathlib.Path(sys.argv[2])
for n in itertools.count():
    file.write_text(f"Page {n} is made up, and says so in a whole sentence.")
    print(Store(sys.argv[1]).ingest(file, url=f"https://a.example/{n}").snapshots[0].id, flush=True)
"""


def test_a_copy_made_while_another_process_writes_is_whole(store, tmp_path):
    command = [sys.executable, "-c", WRITER, store.path, tmp_path / "page.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
        try:
            for name in "abc":
                acknowledged = writer.stdout.readline().strip()
                made = store.backup(tmp_path / name)
                found = (copy := Store(made.path)).verify()
                assert (found.ok, found.records, found.objects) == (
                    True,
                    made.records,
                    made.objects,
                )
                assert copy.sql("FROM record.snapshots WHERE id = ?", [acknowledged])
        finally:
            writer.kill()


def test_a_copy_has_the_inbox_and_verifies_against_the_checkpoint(run, store, tmp_path):
    Inbox(store.path).put(
        InboxEntry(actor="bob", item=Capture(url=URL, via="file", body=b"Made up."))
    )
    store.checkpoint(tmp_path / "kept")
    assert "COPIED" in run("backup", tmp_path / "copy").stdout
    copy = Store(tmp_path / "copy")
    copy.authority("shop.example", tier="official")
    assert len(copy.history(URL).snapshots) == 1
    assert copy.verify(against=tmp_path / "kept").ok


def test_a_damaged_body_is_not_copied_as_if_it_were_whole(run, store, tmp_path):
    see(store, "2026-01-10", page())
    next(store.path.glob("objects/*/*")).write_bytes(b"Overwritten.")
    assert "damaged" in run("backup", tmp_path / "copy", status=3).stderr
    assert not (tmp_path / "copy").exists()


def test_nothing_is_replaced_and_nothing_half_made_is_left(run, store, tmp_path):
    assert "Name a new folder" in run("backup", tmp_path, status=2).stderr
    assert "inside the store" in run("backup", store.path / "copy", status=2).stderr
    see(store, "2026-01-01", page())
    next(store.path.glob("objects/*/*")).unlink()
    assert "Run `verify`" in run("backup", tmp_path / "copy", status=3).stderr
    assert list(tmp_path.iterdir()) == [store.path]
