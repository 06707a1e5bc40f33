"""Taking turns at the database between processes: readers together, each writer alone.

DuckDB's own lock refuses instead of waiting, so ours is on separate files. The system drops it
when its holder dies.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from evidence_store.errors import StoreBusyError

_POLL_SECONDS = 0.001
_SLOWEST_POLL_SECONDS = 0.005


@contextmanager
def turn(root: Path, *, exclusive: bool, deadline: float) -> Iterator[None]:
    with ExitStack() as stack:
        # Whoever is next waits in the gate, so a stream of readers cannot starve a writer,
        # and a writer cannot take turn after turn.
        with locked(root / "gate.lock", exclusive=True, deadline=deadline):
            stack.enter_context(locked(root / "turn.lock", exclusive=exclusive, deadline=deadline))
        yield


def no_turn(root: Path) -> StoreBusyError:
    return StoreBusyError(
        f"Another evidence-store command has been using {root} for too long. "
        "Let it finish, or end it if it is stuck, then try again."
    )


if sys.platform == "win32":

    @contextmanager
    def locked(path: Path, *, exclusive: bool, deadline: float) -> Iterator[None]:
        """Without shared locks, readers take turns too."""
        import filelock

        try:
            held = filelock.FileLock(path).acquire(max(0, deadline - time.monotonic()))
        except filelock.Timeout:
            raise no_turn(path.parent) from None
        with held:
            yield

else:
    import fcntl

    @contextmanager
    def locked(path: Path, *, exclusive: bool, deadline: float) -> Iterator[None]:
        if not path.exists() and not os.access(path.parent, os.W_OK):
            yield  # a copy on read-only media, which no writer can reach either
            return
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o666)
        mode, pause = fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH, _POLL_SECONDS
        try:
            while True:
                try:
                    fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if time.monotonic() > deadline:
                        raise no_turn(path.parent) from None
                    time.sleep(pause)
                    pause = min(pause * 1.2, _SLOWEST_POLL_SECONDS)
            yield
        finally:
            # A forked child shares the descriptor, so closing alone might not unlock it.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)
