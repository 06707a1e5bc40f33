"""The database's lock between processes: readers together, each writer alone.

DuckDB's own lock refuses instead of waiting, so ours is on separate files. The system drops it
when its holder dies.
"""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path

from evidence_store.errors import StoreBusyError, StoreError

_POLL_SECONDS = 0.001
_SLOWEST_POLL_SECONDS = 0.005


@contextmanager
def database_lock(root: Path, *, exclusive: bool, deadline: float) -> Iterator[None]:
    with ExitStack() as stack:
        # Whoever is next waits in the gate, so a stream of readers cannot starve a writer,
        # and a writer cannot keep taking the lock.
        try:
            with locked(root / "gate.lock", exclusive=True, deadline=deadline):
                turn = locked(root / "turn.lock", exclusive=exclusive, deadline=deadline)
                stack.enter_context(turn)
        except StoreBusyError:
            raise lock_timeout(root, _holders(root)) from None
        yield


def lock_timeout(root: Path, holders: str = "") -> StoreBusyError:
    return StoreBusyError(
        f"{holders or 'Another evidence-store command'} has been using {root} for too long. "
        "Let it finish, or end it if it is stuck, then try again."
    )


def _holders(root: Path) -> str:
    """The processes that have the database's lock, as far as the system lets us see them."""
    import psutil

    found = []
    for process in psutil.process_iter(["open_files", "name"]):
        names = {Path(file.path) for file in process.info["open_files"] or ()}
        if root / "turn.lock" in names and root / "gate.lock" not in names:
            found.append(f"{process.info['name']} (PID {process.pid})")
    return " or ".join(found)


def locked(path: Path, *, exclusive: bool, deadline: float) -> AbstractContextManager[None]:
    if not path.exists() and not os.access(path.parent, os.W_OK):
        return nullcontext()  # a copy on read-only media, which no writer can reach either
    return _locked(path, exclusive, deadline)


if sys.platform == "win32":

    @contextmanager
    def _locked(path: Path, exclusive: bool, deadline: float) -> Iterator[None]:
        """Without shared locks, readers exclude one another too."""
        import filelock

        seconds = max(0, deadline - time.monotonic())
        try:
            held = filelock.FileLock(path).acquire(seconds, _SLOWEST_POLL_SECONDS)
        except filelock.Timeout:
            raise lock_timeout(path.parent) from None
        with held:
            yield

else:
    import fcntl

    @contextmanager
    def _locked(path: Path, exclusive: bool, deadline: float) -> Iterator[None]:
        with ExitStack() as stack:
            stack.callback(os.close, descriptor := _opened(path))
            pause = _POLL_SECONDS
            while not _took(descriptor, exclusive, path):
                if time.monotonic() > deadline:
                    raise lock_timeout(path.parent)
                time.sleep(pause)
                pause = min(pause * 1.2, _SLOWEST_POLL_SECONDS)
            # A forked child shares the descriptor, so closing alone might not unlock it.
            stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
            yield

    def _opened(path: Path) -> int:
        """NFS gives an exclusive lock only on a file that is open for writing."""
        try:
            return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            return os.open(path, os.O_RDONLY)

    def _took(descriptor: int, exclusive: bool, path: Path) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError as error:
            raise StoreError(
                f"The file system of {path.parent} gives no lock ({error.strerror}), and without "
                "one two writers would damage the store. Move the store to a local disk."
            ) from error
        return True
