"""Spreading slow work over processes, once there is enough of it to repay starting them."""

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


class Workers:
    """With more than one job, the main module must be safe to import, as for `multiprocessing`."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None

    def map(self, work: Callable[[Given], Made], given: Sequence[Given]) -> Iterator[Made]:
        if self._pool is None and self._jobs > 1 and len(given) >= _WORTH_A_POOL:
            # Not forked: DuckDB has threads running.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._jobs, context, _end_with_parent)
        return self._pool.map(work, given) if self._pool else map(work, given)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
