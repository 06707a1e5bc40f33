"""Timing, and the rows that `make bench` prints."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    ours: str
    against: str
    """The peer or the floor, named, with its figure from the same run."""
    ratio: str


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_ms(works: Iterable[Callable[[], object]]) -> float:
    """The first is a warm-up, and does not count."""
    return 1000 * statistics.median([seconds(work) for work in works][1:])


def print_figures(figures: Iterable[Figure]) -> None:
    """As rows of a Markdown table, each as soon as it is measured."""
    for figure in figures:
        print(f"| {' | '.join(figure)} |", flush=True)
