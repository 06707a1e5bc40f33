"""Stock DuckDB clients that hold the database file: naming them, and getting around them."""

import os
import re
import shutil
import sys
from pathlib import Path

import duckdb

from evidence_store.db.files import WINDOWS, copy_access, remove_scratch, replacing
from evidence_store.errors import StoreBusyError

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
