"""One worker: a Python process that runs the functions which it is sent. Both ends are here.

Only a process can be stopped in the middle of a parser. It is not forked, because DuckDB has
threads running, and not started by `multiprocessing`, which would run the caller's script again.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple, cast

from evidence_store.errors import InputError

SECONDS = 120
MEBIBYTES = 2048
_VARIABLES = {"EVIDENCE_READ_SECONDS": SECONDS, "EVIDENCE_READ_MIB": MEBIBYTES}
_HIGHEST_SETTING = 10**7
# Time is CPU time, so that a busy machine spoils no page. This ends a worker that uses none.
_CLOCK_SECONDS_PER_SECOND = 10
_IDLE_SECONDS = 300
_MOST_IDLE = 4
# Python's default of 700 looks for cycles far more often than this work makes them.
_OBJECTS_PER_COLLECTION = 50_000
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = b"ready\n"


class Limits(NamedTuple):
    seconds: float
    mebibytes: float

    @classmethod
    def configured(cls) -> "Limits":
        return cls(*(_setting(name, default) for name, default in _VARIABLES.items()))


def _setting(name: str, default: int) -> float:
    typed = os.environ.get(name) or default
    with suppress(ValueError):
        if 0 < (value := float(typed)) <= _HIGHEST_SETTING:
            return value
    raise InputError(f"${name} is {typed!r}. Give a number above 0, such as {default}.")


class Stopped(Exception):
    """A task has no result. The message says why."""


class Died(Stopped):
    """Its worker ended, and not for a limit. The task may have done nothing wrong."""


class CannotStart(Exception):
    """No Python process with this package can be started, as in a frozen program."""


@dataclass
class _Task:
    limits: Limits
    cpu_seconds_before: float
    watched_seconds: float = 0
    """Counted by the watcher, so that it stands still while the program is suspended."""


class Worker:
    """One thread at a time may `run` tasks, while another calls `enforce_limits`."""

    def __init__(self) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the caller
            )
        except OSError as error:
            raise CannotStart from error
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._is_ready = False
        self._cpu_seconds = 0.0
        self._task: _Task | None = None
        self._passed: str | None = None
        self._is_spent = False
        self.is_busy = False
        self.subject: Hashable = None
        """What it last worked on, and so has in its caches."""

    @staticmethod
    def is_possible() -> bool:
        """A program that embeds Python names itself as the executable, and must not run twice."""
        return "python" in Path(sys.executable or "").name.lower() and not hasattr(sys, "frozen")

    @classmethod
    def take(cls) -> "Worker":
        """Starting one takes far longer than reading a page, so an idle one is used again."""
        with suppress(IndexError):
            while not (worker := _idle.pop()).is_usable:
                worker.end()
            return worker
        return cls()

    def release(self) -> None:
        if self.is_usable and len(_idle) < _MOST_IDLE:
            _idle.append(self)
        else:
            self.end()

    @property
    def is_usable(self) -> bool:
        """Memory that one task left behind must not count against the next."""
        return not self._is_spent and self._process.poll() is None

    def run(self, work: Callable[[Any], Any], given: object, limits: Limits | None) -> Any:
        order = pickle.dumps((work, given, limits))
        try:
            self._wait_until_ready()
            self._task = limits and _Task(limits, self._cpu_seconds)
            pickle.dump(order, self._tasks)
            self._tasks.flush()
            made, error, self._cpu_seconds = pickle.loads(pickle.load(self._replies))
        except (OSError, EOFError, pickle.UnpicklingError):
            self.end()
            if self._passed:
                raise Stopped(f"past the limit of {self._passed}") from None
            raise Died(f"its process ended with status {self._process.returncode}") from None
        finally:
            self._task, self.is_busy = None, False
        if error:
            raise Stopped(f"it failed with {error}")
        return made

    def _wait_until_ready(self) -> None:
        # Python's own start-up files may print something first.
        if not self._is_ready and not any(line.endswith(_READY) for line in self._replies):
            if self._process.wait() < 0:  # a signal ended it
                raise EOFError
            self.end()
            raise CannotStart
        self._is_ready = True

    def enforce_limits(self, elapsed: float) -> None:
        """From outside, because a parser may keep the worker's own threads from running."""
        if not (task := self._task):
            return
        import psutil

        with suppress(psutil.Error):
            # On Windows, the Python of a virtual environment only starts the real one.
            process = psutil.Process(self._process.pid)
            if sys.platform == "win32":
                process = next(iter(process.children()), process)
            seconds = sum(process.cpu_times()[:2]) - task.cpu_seconds_before
            mebibytes = process.memory_info().rss / (1 << 20)
            task.watched_seconds += elapsed
            waited = task.watched_seconds / _CLOCK_SECONDS_PER_SECOND
            if mebibytes > task.limits.mebibytes / 4:
                self._is_spent = True
            if mebibytes > task.limits.mebibytes:
                self._stop(task, f"{task.limits.mebibytes:,.10g} MiB of memory")
            elif max(seconds, waited) > task.limits.seconds:
                self._stop(task, f"{task.limits.seconds:,.10g} seconds")

    def _stop(self, task: _Task, limit: str) -> None:
        if self._task is task:
            self._passed = limit
            self.kill()

    def kill(self) -> None:
        self._is_spent = True
        self._process.kill()

    def end(self) -> None:
        self.kill()
        self._process.wait()
        self._close()

    def _close(self) -> None:
        for pipe in (self._tasks, self._replies):
            with suppress(OSError):
                pipe.close()


_idle: list[Worker] = []


@atexit.register
def _end_idle() -> None:
    while _idle:
        _idle.pop().end()


def _leave_to_parent() -> None:
    """After a fork. Two processes must not talk to one worker."""
    while _idle:
        worker = _idle.pop()
        worker._process.poll()  # finds that it is not this process's child, and forgets it
        worker._close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


def serve() -> None:
    """The worker's end."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no reply
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    orders: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    import_module("evidence_store.intake.snapshots")
    replies.write(_READY)
    with suppress(Empty, OSError):
        while True:
            replies.flush()
            pickle.dump(_reply(orders.get(timeout=_IDLE_SECONDS)), replies)
    os._exit(0)


def _listen(orders: SimpleQueue[bytes]) -> None:
    """A worker ends with its parent, also in the middle of a task."""
    try:
        while True:
            orders.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _reply(order: bytes) -> bytes:
    try:
        work, given, limits = pickle.loads(order)
        if limits:  # for a parser that never lets `_listen` run, after the parent was killed
            longest = 2 * limits.seconds * _CLOCK_SECONDS_PER_SECOND
            faulthandler.dump_traceback_later(longest, exit=True)
        return pickle.dumps((work(given), None, time.process_time()))
    except Exception as error:
        return pickle.dumps((None, type(error).__name__, time.process_time()))
    finally:
        faulthandler.cancel_dump_traceback_later()
