"""Other systems and file systems, simulated by refusing here what they refuse there."""

import errno
import os
import stat
import subprocess
import sys

import pytest

from evidence_store import InputError, Store, StoreError
from evidence_store.db import files, pending_wipes
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

fcntl = pytest.importorskip("fcntl", reason="the simulations start from a POSIX system")

SENTENCE = "You can return goods within 30 days of delivery."
LIKE_WINDOWS = """
import os, pathlib, sys, warnings
import duckdb, filelock, psutil, pydantic, zstandard

# Text that is opened with the locale's encoding would be read as Windows-1252.
warnings.filterwarnings("error", category=EncodingWarning, module="evidence_store")

def refusing(name, forbidden):
    call = getattr(os, name)
    def refuse(*given, **more):
        if forbidden(*given):
            raise PermissionError(13, "Access is denied", str(given[0]))
        return call(*given, **more)
    setattr(os, name, refuse)

def in_use(*paths):
    held = {file.path for file in psutil.Process().open_files()}
    return os.path.isdir(paths[1]) or held & set(map(str, paths))

refusing("replace", in_use)
refusing("fsync", lambda descriptor: os.path.isdir(descriptor))
for name in ("chown", "fchown", "fchmod", "register_at_fork", "sched_getaffinity"):
    if hasattr(os, name):
        delattr(os, name)
system, sys.platform = sys.platform, "win32"
from evidence_store.db import files, locks
sys.platform = system
assert files.WINDOWS and not hasattr(locks, "fcntl")

from concurrent.futures import ThreadPoolExecutor
from evidence_store import Store
store, folder, url = Store(sys.argv[1]), pathlib.Path(sys.argv[2]), sys.argv[3]
with ThreadPoolExecutor(4) as pool:
    list(pool.map(store.record, ({"requestId": str(n), "results": []} for n in range(4))))
assert store.find("return goods").hits
store.export(duckdb=folder / "copy.duckdb", warc=folder / "a.warc", parquet=folder / "tables")
assert store.erase(url, reason="Asked to.", yes=True).done
store.authority("shop.example", tier="official")
(folder / "backup").mkdir()
store.backup(folder / "backup")
"""


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_store_is_written_exported_erased_from_and_copied_as_on_windows(store, tmp_path):
    see(store, "2026-01-10", page(SENTENCE))
    command = [sys.executable, "-X", "warn_default_encoding", "-c", LIKE_WINDOWS]
    subprocess.run([*command, store.path, tmp_path, URL], check=True)
    assert store.sql("SELECT count() AS n FROM calls UNION ALL SELECT count() FROM snapshots") == [
        {"n": 4},
        {"n": 0},
    ]
    assert not (store.path / "erasing").exists()
    assert store.verify().ok


def test_a_disk_without_links_modes_or_synced_folders(store, tmp_path, monkeypatch):
    fsync, no_sync = os.fsync, failing(errno.EINVAL)
    monkeypatch.setattr(
        os, "fsync", lambda fd: (no_sync if stat.S_ISDIR(os.fstat(fd).st_mode) else fsync)(fd)
    )
    for name in ("link", "chmod", "chown"):
        monkeypatch.setattr(os, name, failing(errno.EPERM))
    see(store, "2026-01-10", page(SENTENCE))
    store.checkpoint(tmp_path / "note", key=tmp_path / "key.pem")
    assert store.erase(URL, reason="Asked to.", yes=True).done
    assert store.verify(against=tmp_path / "note", key=tmp_path / "key.pem").ok


def test_a_sync_that_really_fails_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.EIO))
    with pytest.raises(OSError, match="Input/output"):
        files.sync(tmp_path)


def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", lambda _, command: asked.append(command))
        files.write_durably(tmp_path / "file", b"kept")
    assert asked == [51, 51]  # the file, then its folder


def test_nfs_gets_a_lock_file_that_is_open_for_writing(store, monkeypatch):
    flock = fcntl.flock

    def as_on_nfs(descriptor, mode):
        writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
        (failing(errno.EBADF) if mode & fcntl.LOCK_EX and not writable else flock)(descriptor, mode)

    monkeypatch.setattr(fcntl, "flock", as_on_nfs)
    assert store.authority("shop.example", tier="official").added


def test_a_file_system_without_locks_is_refused(store, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", failing(errno.ENOLCK))
    with pytest.raises(StoreError, match="Move the store to a local disk"):
        store.authority("shop.example", tier="official")


def test_a_name_with_brackets_has_its_scratch_removed(tmp_path):
    (tmp_path / ".copy[1].duckdb.0a1b2c3d.tmp").touch()
    files.remove_scratch(tmp_path / "copy[1].duckdb")
    assert list(tmp_path.iterdir()) == []


def test_an_erasure_ends_even_if_its_copy_needs_more_memory(store, monkeypatch):
    monkeypatch.setattr(pending_wipes, "_COPYING_MEGABYTES", 8)
    see(store, "2026-01-10", page(SENTENCE))
    store.record({"requestId": "large", "results": [], "filler": "made up " * 2_000_000})
    assert store.erase(URL, reason="Asked to.", yes=True).done
    assert store.verify().ok


def test_a_folder_that_duckdb_cannot_write_under_is_refused(tmp_path):
    with pytest.raises(InputError, match="Name another folder"):
        Store(tmp_path / "why?" / "store")
