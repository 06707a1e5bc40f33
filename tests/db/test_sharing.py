"""Real processes at one store. Nothing acknowledged is lost or doubled."""

import json
import random
import shutil
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from evidence_store import Store, StoreBusyError
from tests.support.clients import StockClient
from tests.support.commands import COMMAND
from tests.support.pages import URL, page, see, warc
from tests.support.server import Reply

pytestmark = pytest.mark.slow

SENTENCE = "You can return goods within 30 days of delivery."
# Writes a call and a page in turn, and prints each id once it is acknowledged.
WRITER = textwrap.dedent(
    """
    import itertools, json, pathlib, sys
    from evidence_store import Store
    folder, name, count = pathlib.Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    store, file = Store(folder, actor=name), folder.with_name(name + ".txt")
    for n in range(count) if count else itertools.count():
        # Every writer also offers the same response, which must go in once.
        for who in (name, "everyone"):
            result = {"id": "1", "url": f"https://a.example/{n}", "text": who}
            file.write_text(json.dumps({"requestId": f"{who}-{n}", "results": [result]}))
            print(store.ingest(file).calls[0].id, flush=True)
        file.write_text(f"Page {n} of {name} is made up, and says so in a whole sentence.")
        taken = store.ingest(file, url=f"https://{name}.example/", fetched_at=f"{2000 + n}-01-01")
        print(taken.snapshots[0].id, flush=True)
    """
)


def writer(folder, name, count=0):
    command = [sys.executable, "-c", WRITER, str(folder), name, str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def recorded(store):
    rows = store.sql("SELECT id FROM ledger WHERE kind IN ('call', 'snapshot')")
    return sorted(row["id"] for row in rows)


def test_eight_writers_create_and_share_a_store(tmp_path):
    folder = tmp_path / "store"
    writers = [writer(folder, f"w{n}", 4) for n in range(8)]
    acknowledged = {id for process in writers for id in process.communicate()[0].split()}
    assert [process.returncode for process in writers] == [0] * 8
    assert len(acknowledged) == 8 * 4 * 2 + 4
    assert recorded(Store(folder)) == sorted(acknowledged)
    assert Store(folder).verify().ok


def test_writers_killed_at_any_moment(store):
    chance, acknowledged = random.Random(1), set()
    for turn in range(4):
        writers = [writer(store.path, f"w{turn}{n}") for n in range(2)]
        acknowledged |= {process.stdout.readline().strip() for process in writers}
        for process in writers:
            time.sleep(chance.uniform(0.05, 0.6))
            process.kill()
        acknowledged |= {id for process in writers for id in process.stdout.read().split()}
        for process in writers:
            process.stdout.close()
            assert process.wait() != 0
        ids = recorded(store)
        assert acknowledged <= set(ids)
        assert len(ids) == len(set(ids))
    assert store.verify().ok


def test_threads_share_a_store(store):
    see(store, "2026-01-10", page(SENTENCE))

    def work(n):
        own = Store(store.path, actor=f"thread {n}")
        own.cite("Returns take 30 days.", url=URL, quote=SENTENCE)
        return own.govern("Returns take 30 days.").verdict, len(own.find("returns").hits)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(8))) == {("verified", 2)}
    assert len(store.sql("FROM citations")) == 8
    assert len(store.sql("FROM claims")) == 1


@pytest.mark.parametrize("old", [True, False], ids=["1.4", "current"])
def test_an_open_read_only_client_stops_no_write(store, old):
    see(store, "2026-01-10", page(SENTENCE))
    path = store.path / "evidence.duckdb"
    path.chmod(0o640)
    with StockClient(path, old=old) as client:
        see(store, "2026-02-10", page("We ship to Norway."))
        assert store.cite("It ships to Norway.", url=URL, quote="We ship to Norway.").counts
        assert client("SELECT count(*) FROM snapshots") == [[1]]
    with StockClient(path, old=old) as client:
        assert client("SELECT verdict, version FROM governing()") == [["verified", 2]]
    assert path.stat().st_mode & 0o777 == 0o640
    assert store.verify().ok


@pytest.mark.parametrize("old", [True, False], ids=["1.4", "current"])
def test_a_read_write_client_is_named_and_nothing_is_lost(store, run, server, tmp_path, old):
    server.routes["/terms"] = Reply(page(SENTENCE))
    paid = tmp_path / "paid.json"
    paid.write_text('{"requestId": "paid", "results": []}')
    with StockClient(store.path / "evidence.duckdb", old=old, read_only=False) as client:
        fetched = run("fetch", server.url("/terms"), "--allow-private", status=3)
        assert f"PID {client.process.pid}" in fetched.stderr
        assert "read-only" in fetched.stderr
        assert store.ingest(paid).calls[0].fate == "queued"
        with pytest.raises(StoreBusyError, match=f"PID {client.process.pid}"):
            store.govern(SENTENCE)
    assert [caveat.code for caveat in store.govern(SENTENCE).caveats] == ["inbox_pending"]

    Store(store.path, actor="bob").authority("shop.example", tier="official")
    assert store.govern(SENTENCE).verdict == "verified"
    assert store.sql("SELECT request_id, actor FROM calls") == [
        {"request_id": "paid", "actor": "alice"}
    ]
    assert store.verify().ok


def test_a_connection_in_the_same_process_is_explained(store):
    own = duckdb.connect(store.path / "evidence.duckdb", read_only=True)
    with own, pytest.raises(StoreBusyError, match=r"Store\.sql"):
        store.authority("shop.example", tier="official")
    assert store.authority("shop.example", tier="official").added


FILLER = textwrap.dedent(
    """
    import json, pathlib, shutil, subprocess, sys
    command, (disk, seed, kept, *files) = json.loads(sys.argv[1]), map(pathlib.Path, sys.argv[2:])
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk], check=True)
    shutil.copytree(seed, disk / "store")
    def ingest(file):
        words = [*command, "--store", disk / "store", "--json", "ingest", file]
        done = subprocess.run(words, capture_output=True, text=True)
        print(json.dumps([done.returncode, json.loads(done.stdout), done.stderr]))
    ingest(files[0])
    # What is left holds a page's body, and not its rows too; then it holds nothing.
    for file, room in zip(files[1:], (150_000, 0)):
        (disk / f"ballast{room}").write_bytes(bytes(max(0, shutil.disk_usage(disk).free - room)))
        ingest(file)
    shutil.copytree(disk / "store", kept)
    """
)


def test_a_full_disk_loses_nothing_that_was_acknowledged(store, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("a small disk of its own needs Linux's mount namespaces")
    chance, files = random.Random(1), []
    for n in range(3):
        sentences = [f"Clause {chance.randbytes(12).hex()} applies." for _ in range(2500)]
        files.append(tmp_path / f"{n}.warc")
        files[-1].write_bytes(warc((f"{URL}/{n}", "2026-01-10", page(*sentences))))
    (disk := tmp_path / "disk").mkdir()
    arguments = [json.dumps(COMMAND), disk, store.path, tmp_path / "kept", *files]
    output = subprocess.check_output([*private, sys.executable, "-c", FILLER, *arguments])
    runs = [json.loads(line) for line in output.splitlines()]
    assert [status for status, _, _ in runs] == [0, 3, 3]
    assert all("is full" in message and "Traceback" not in message for _, _, message in runs[1:])

    kept = Store(tmp_path / "kept")
    kept.authority("shop.example", tier="official")
    acknowledged = {s["id"] for _, receipt, _ in runs for s in receipt.get("snapshots", [])}
    assert acknowledged <= set(recorded(kept))
    assert kept.verify().ok
    kept.ingest(files)
    assert len(recorded(kept)) == 3
