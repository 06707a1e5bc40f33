"""Stock clients and our own long reads, which hold the database file: getting around them."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from evidence_store.db.files import WINDOWS, copy_access, remove_scratch, replacing
from evidence_store.db.scratch import scratch_folder
from evidence_store.errors import StoreBusyError

_POLL_SECONDS = 0.005
_HELD = re.compile(r"Could not set lock|already open in|being used by another process")
_HOLDER = re.compile(r"(?:held|open) in\s+(.+?\(PID \d+\))", re.DOTALL)


def is_held(error: duckdb.Error) -> bool:
    return isinstance(error, duckdb.IOException) and bool(_HELD.search(str(error)))


def held_elsewhere(path: Path, error: duckdb.Error) -> StoreBusyError:
    holder = found[1] if (found := _HOLDER.search(str(error))) else "Another program"
    if WINDOWS:
        return StoreBusyError(
            f"{holder} has {path} open. Close that connection: on Windows, even a read-only one "
            "stops writers. `shell`, Store.sql() and `export --duckdb` stop no one."
        )
    return StoreBusyError(
        f"{holder} has {path} open read-write. Close that connection, or reopen it read-only "
        "(`duckdb -readonly`, or `read_only=True` in Python), which stops no one."
    )


def held_here(path: Path) -> StoreBusyError:
    return StoreBusyError(
        f"This process (PID {os.getpid()}) has its own DuckDB connection to {path}, and DuckDB "
        "allows no second one. Close that connection, and query with Store.sql() instead."
    )


@contextmanager
def linked(path: Path) -> Iterator[Path | None]:
    """A second name for the file, or None where there can be none. The caller has the lock."""
    with ExitStack() as stack:
        link = None
        # A log that a crash left is part of the record, and is found by the file's name.
        if not WINDOWS and not Path(f"{path}.wal").exists():
            with suppress(OSError):
                name = stack.enter_context(scratch_folder(path.parent)) / path.name
                for made in (
                    name.parent,
                    *name.parent.iterdir(),
                ):  # so that an eraser can remove it
                    copy_access(path.parent if made.is_dir() else path, made)
                name.hardlink_to(path)
                link = name
        yield link


def unlink_from_readers(path: Path, patience: float) -> None:
    """Before a write: if the file has a second name, its reader must go on seeing it unchanged."""
    deadline = time.monotonic() + patience
    while path.stat().st_nlink > 1:
        if time.monotonic() > deadline:
            leave_to_readers(path)  # If a read-write client prevents it, attaching names that.
            return
        time.sleep(_POLL_SECONDS)


def leave_to_readers(path: Path) -> bool:
    """Put a copy of the file in its place. Read-only clients keep the old one, unchanged.

    The caller has the exclusive lock. False if the file cannot be copied safely now.
    """
    if sys.platform == "win32":
        return False  # an open file cannot be replaced there
    import fcntl

    with path.open("rb") as original:
        try:
            # Held until after the rename, so that no read-write client slips in meanwhile.
            fcntl.lockf(original, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        remove_scratch(path)
        with replacing(path) as scratch, scratch.open("wb") as copy:
            copy_access(path, scratch)
            shutil.copyfileobj(original, copy, 1 << 20)
    return True
