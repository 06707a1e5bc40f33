"""Ingesting real pages into a new store, by the command line."""

import os
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from benchmarks.common import data_folder
from benchmarks.speed.inputs import archives
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import ours, peak_bytes, peer, run, scratch

_WORK = "Ingest `histories/` and `pages/`"
_TURNS = 3


def figures() -> Iterator[Figure]:
    with scratch() as folder:
        warcs = archives(folder)
        yield from _against_peers(_WORK, folder / "real", warcs)
        dense = sorted((data_folder() / "dense").glob("*.warc.gz"))
        yield from _against_peers("Ingest `dense/`", folder / "dense", dense)
        memory = peak_bytes(ours(folder / "store", "ingest", *warcs))
    yield Figure(f"{_WORK}: memory, workers included", f"{memory / 1e6:.0f} MB", "", "")


def _against_peers(work: str, folder: Path, warcs: list[Path]) -> Iterator[Figure]:
    """The best of some turns, taken alternately, since a shared machine's speed drifts."""
    folder.mkdir()
    cores = os.cpu_count()
    programs = {
        "ours": lambda path: ours(path, "ingest", *warcs),
        f"trafilatura into SQLite, {cores} processes": lambda path: peer(
            "extract_pages.py", path, cores, *warcs
        ),
        "warcdb, which reads no page": lambda path: peer("warcdb", "import", path, *warcs),
    }
    runs = defaultdict(list)
    for number, name in enumerate([*programs] * _TURNS):
        runs[name].append(run(programs[name](folder / f"{number}.db")))
    best = {name: min(turns, key=attrgetter("seconds")) for name, turns in runs.items()}
    own = best.pop("ours")
    for name, theirs in best.items():
        ratio = f"{theirs.seconds / own.seconds:.2f} times the speed"
        yield Figure(work, str(own), f"{name}: {theirs}", ratio)


if __name__ == "__main__":
    print_figures(figures())
