"""Eight processes, each recording one made-up call at a time for a few seconds.

The floor takes the same lock, attaches a database of one table, inserts the response and detaches.
"""

import json
import multiprocessing
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path
from threading import Barrier

import duckdb

from benchmarks.speed.inputs import made_up_searches
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import scratch
from evidence_store import Store
from evidence_store.db.locks import database_lock

_PROCESSES = 8
_SECONDS = 6

Write = Callable[[dict], None]


def figures() -> Iterator[Figure]:
    own, bare = _race(_recording), _race(_inserting)
    rate, floor = _rate(own), _rate(bare)
    yield Figure(
        "Eight processes, one call at a time",
        f"{rate:.0f} calls/s",
        f"bare ATTACH, INSERT, DETACH: {floor:.0f} rows/s",
        f"{rate / floor:.2f} times the rate",
    )
    counts = [len(times) - 1 for times in own]
    yield Figure(
        "Eight processes: calls by each",
        _spread(own),
        f"bare: {_spread(bare)}",
        f"the least has {min(counts) * _PROCESSES / sum(counts):.2f} of an even share",
    )


def _recording(folder: Path) -> Write:
    store = Store(folder, actor=f"benchmark-{os.getpid()}")

    def write(search: dict) -> None:
        receipt = store.record(search["response"], request=search["request"], provider="exa")
        assert [call.fate for call in receipt.calls] == ["added"], receipt

    return write


def _inserting(folder: Path) -> Write:
    connection = duckdb.connect()

    def write(search: dict) -> None:
        row = [json.dumps(search["request"]), json.dumps(search["response"]).encode()]
        with database_lock(folder, exclusive=True, deadline=time.monotonic() + 60):
            new = not (path := folder / "bare.duckdb").exists()
            connection.execute(f"ATTACH '{path}' AS bare")
            if new:
                connection.execute("CREATE TABLE bare.calls (request VARCHAR, payload BLOB)")
            connection.execute("INSERT INTO bare.calls VALUES (?, ?)", row)
            connection.execute("DETACH bare")

    return write


def _race(opening: Callable[[Path], Write]) -> list[list[float]]:
    """For each process, when it started and when each of its writes ended."""
    context = multiprocessing.get_context("spawn")
    with (
        scratch() as folder,
        context.Manager() as manager,
        ProcessPoolExecutor(_PROCESSES, context) as pool,
    ):
        start = manager.Barrier(_PROCESSES)
        runners = [pool.submit(_runner, opening, folder, n, start) for n in range(_PROCESSES)]
        return [runner.result() for runner in runners]


def _runner(opening: Callable[[Path], Write], folder: Path, n: int, start: Barrier) -> list[float]:
    write, searches = opening(folder), list(made_up_searches(40 * _SECONDS, seed=n))
    write(searches.pop())
    start.wait(120)
    times = [time.monotonic()]
    while searches and times[-1] < times[0] + _SECONDS:
        write(searches.pop())
        times.append(time.monotonic())
    return times


def _rate(race: list[list[float]]) -> float:
    return sum(len(times) - 1 for times in race) / (max(map(max, race)) - min(map(min, race)))


def _spread(race: list[list[float]]) -> str:
    counts = [len(times) - 1 for times in race]
    longest = max(after - before for times in race for before, after in pairwise(times))
    return f"{min(counts)} to {max(counts)}, longest wait {longest:.2f} s"


if __name__ == "__main__":
    print_figures(figures())
