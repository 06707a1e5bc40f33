"""A long read stops no one, and neither a kill, a fork nor Ctrl-C leaves anything broken."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from evidence_store import StoreBusyError
from evidence_store.db import database, stock_clients
from evidence_store.db.database import Database
from tests.audit.tampering import places_of
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

COUNT = "SELECT count(*) FROM record.authorities"
HOLDER = """
import pathlib, signal, sys
from evidence_store.db.database import Database
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
try:
    with getattr(Database.at(pathlib.Path(sys.argv[1])), sys.argv[2])() as reader:
        print(flush=True)
        print(reader.value(input()))
except KeyboardInterrupt:
    print("interrupted")
"""


@contextmanager
def held(store, how):
    command = [sys.executable, "-c", HOLDER, store.path, how]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            process.kill()


def hidden_files(store):
    return list(store.path.rglob(".*"))


def test_another_process_writes_meanwhile_and_the_reader_sees_none_of_it(store):
    with held(store, "reading_apart") as reader:
        store.authority("a.example", tier="official")
        assert len(store.authorities()) == 1
        assert reader.communicate(COUNT)[0] == "0\n"
    assert hidden_files(store) == []


def test_so_does_this_process_and_an_erasure_leaves_no_file_with_the_words(store):
    see(store, "2026-01-01", page("Ada owes us money."))
    with Database.at(store.path).reading_apart() as reader:
        store.authority("a.example", tier="official")
        store.erase(URL, reason="Asked to.", yes=True)
        assert places_of("Ada owes", store) == set()
        assert (reader.value(COUNT), reader.value("SELECT count(*) FROM snapshots")) == (0, 1)
    assert store.verify().ok


def test_the_next_write_removes_what_a_kill_left(store):
    see(store, "2026-01-01", page("Fees are due."))
    with held(store, "reading_apart"):
        pass
    (store.path / "inbox").mkdir()
    for name in (".evidence.duckdb.1.tmp", "objects/.a.zst.1.tmp", "inbox/.a.tmp", "inbox/.b.tmp"):
        (store.path / name).touch()
    os.utime(store.path / "inbox/.a.tmp", (0, 0))
    store.authority("a.example", tier="official")
    assert hidden_files(store) == [store.path / "inbox/.b.tmp"]


def test_whoever_holds_the_lock_is_named(store, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_SECONDS", 0.1)
    with held(store, "reading") as holder, pytest.raises(StoreBusyError, match=f"PID {holder.pid}"):
        store.authority("a.example", tier="official")


def test_ctrl_c_in_a_query_is_a_keyboard_interrupt(store):
    with held(store, "reading_apart") as reader:
        threading.Timer(0.5, reader.send_signal, [signal.SIGINT]).start()
        endless = "SELECT count(*) FROM range(10000000000000) AS t(n) WHERE n % 7 = 3"
        assert reader.communicate(endless, timeout=60)[0] == "interrupted\n"


FORKER = """
import os, sys, threading
from evidence_store import Store
store, stop = Store(sys.argv[1]), threading.Event()
def ask():
    while not stop.is_set():
        store.authorities()
threading.Thread(target=ask).start()
for n in range(4):
    if not (child := os.fork()):
        store.authority(f"{n}.example", tier="official")
        os._exit(0)
    print(os.waitpid(child, 0)[1], flush=True)
stop.set()
"""


def test_a_child_that_is_forked_while_a_thread_asks_can_write(store):
    command = [sys.executable, "-c", FORKER, store.path]
    assert subprocess.check_output(command, text=True, timeout=60).split() == ["0"] * 4
    assert len(store.authorities()) == 4


def test_whoever_may_write_the_store_may_remove_a_readers_link(store):
    store.path.chmod(0o770)
    with stock_clients.linked(store.path / "evidence.duckdb") as link:
        assert link.parent.stat().st_mode & 0o777 == 0o770
