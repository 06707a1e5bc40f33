"""Spreading slow work over processes, once there is enough of it to repay starting them."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")

_WORTH_A_POOL = 16
# Python's default of 700 looks for cycles far more often than this work makes them.
_OBJECTS_PER_COLLECTION = 50_000


class Workers:
    """With more than one job, the main module must be safe to import, as for `multiprocessing`."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None

    @property
    def started(self) -> bool:
        return self._pool is not None

    def map(
        self, work: Callable[[Given], Made], given: Sequence[Given], at_once: int = 1
    ) -> Iterator[Made]:
        """A pool starts on all of it now, `at_once` to a task. Without one, it is done lazily."""
        if self._pool is None and self._jobs > 1 and len(given) >= _WORTH_A_POOL * at_once:
            # Not forked: DuckDB has threads running.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._jobs, context, _set_up)
        return self._pool.map(work, given, chunksize=at_once) if self._pool else map(work, given)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _set_up() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    _end_with_parent()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
