"""Handing work to other processes: pages so that they can be stopped, and bulk work for speed."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from evidence_store.intake.worker_process import CannotStart, Died, Limits, Stopped, Worker
from evidence_store.models.captures import Capture

Given = TypeVar("Given")
Made = TypeVar("Made")

_WORTH_SEVERAL = 16
_WATCH_SECONDS = 0.05
_GROUP_SECONDS = 5


@dataclass(eq=False)
class _Task:
    work: Callable[[Any], Any]
    given: object
    limits: Limits | None = None
    subject: Hashable = None
    result: Future[Any] = field(default_factory=Future)


class Workers:
    """Up to `jobs` workers, each with a thread here that feeds it. One more thread watches them."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._wanted = 1
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._waiting: list[_Task] = []
        self._workers: list[Worker | None] = []
        self._threads: list[threading.Thread] = []
        self._is_possible = Worker.is_possible()

    @property
    def are_several(self) -> bool:
        return self._wanted > 1

    def read(
        self, work: Callable[[Capture], Made], captures: Sequence[Capture]
    ) -> list[Future[Made]]:
        """Each within the limits. A result that is missing raises `Stopped`."""
        limits = Limits.configured() if captures else None
        return self._submit([_Task(work, each, limits, each.url) for each in captures])

    def map(
        self, work: Callable[[Given], Made], given: Sequence[Given], at_once: int
    ) -> Iterator[Made]:
        """Several workers start on it now, `at_once` to a task. Otherwise it is done lazily."""
        chunks = [given[at : at + at_once] for at in range(0, len(given), at_once)]
        if not self.are_several and (self._jobs == 1 or len(chunks) < _WORTH_SEVERAL):
            return map(work, given)
        results = self._submit([_Task(partial(_each, work), chunk) for chunk in chunks])
        return (
            made
            for chunk, result in zip(chunks, results, strict=True)
            for made in (_each(work, chunk) if result.exception() else result.result())
        )

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            for worker in filter(None, self._workers):
                if worker.is_busy:
                    worker.kill()
        for thread in self._threads:
            thread.join()
        for worker in filter(None, self._workers):
            worker.release()

    def _submit(self, tasks: list[_Task]) -> list[Future[Any]]:
        if len(tasks) >= _WORTH_SEVERAL:
            self._wanted = self._jobs
        with self._changed:
            # Python starts no thread while it exits.
            with suppress(RuntimeError):
                while tasks and self._is_possible and len(self._workers) < self._wanted:
                    if not self._threads:
                        self._start(self._watch)
                    self._start(partial(self._feed, len(self._workers)))
                    self._workers.append(None)
            if self._workers:
                self._waiting += tasks
                self._changed.notify_all()
        for task in () if self._workers else tasks:
            task.result.set_result(task.work(task.given))
        return [task.result for task in tasks]

    def _start(self, work: Callable[[], None]) -> None:
        (thread := threading.Thread(target=work, daemon=True)).start()
        self._threads.append(thread)

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            for worker in filter(None, self._workers):
                worker.enforce_limits(_WATCH_SECONDS)

    def _feed(self, seat: int) -> None:
        while task := self._next(seat):
            try:
                try:
                    made = self._run(seat, task)
                except Died:  # perhaps someone killed it, so another worker tries once more
                    made = self._run(seat, task)
            except BaseException as error:
                task.result.set_exception(error)
            else:
                task.result.set_result(made)

    def _next(self, seat: int) -> _Task | None:
        """A worker that has read one copy of a page reads the next much faster, so it keeps it."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed.is_set())
            if self._closed.is_set():
                return None
            others = (worker for n, worker in enumerate(self._workers) if worker and n != seat)
            taken = {worker.subject for worker in others} - {None}
            task = next((t for t in self._waiting if t.subject not in taken), self._waiting[-1])
            self._waiting.remove(task)
            return task

    def _run(self, seat: int, task: _Task) -> Any:
        try:
            if self._is_possible:
                return self._worker(seat, task).run(task.work, task.given, task.limits)
        except CannotStart:
            self._is_possible = False
        return task.work(task.given)

    def _worker(self, seat: int, task: _Task) -> Worker:
        with self._changed:
            if self._closed.is_set():
                raise Stopped("the command has ended")
            if not (worker := self._workers[seat]) or not worker.is_usable:
                if worker:
                    worker.end()
                worker = self._workers[seat] = Worker.take()
            worker.subject, worker.is_busy = task.subject, True
            return worker


def _each(work: Callable[[Given], Made], given: Iterable[Given]) -> list[Made]:
    return [work(each) for each in given]


def in_groups(
    items: Iterable[Given], result_of: Callable[[Given], Future[Any] | None]
) -> Iterator[list[Given]]:
    """All items in order, once they have their results. Those before a slow one do not wait."""
    done: list[Given] = []
    due = time.monotonic() + _GROUP_SECONDS
    for item in items:
        if result := result_of(item):
            if done and wait([result], max(due - time.monotonic(), 0)).not_done:
                yield done
                done, due = [], time.monotonic() + _GROUP_SECONDS
            wait([result])
        done.append(item)
    yield done
