"""Ingesting histories/ and pages/ into a new store, by the command line."""

import os
from collections.abc import Iterator

from benchmarks.speed.inputs import archives
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import best_of, ours, peak_bytes, peer, scratch

_WORK = "Ingest `histories/` and `pages/`"


def figures() -> Iterator[Figure]:
    cores = os.cpu_count()
    with scratch() as folder:
        warcs = archives(folder)
        own, script, pooled, warcdb = best_of(
            2,
            lambda new: ours(new, "ingest", *warcs),
            lambda new: peer("extract_pages.py", new, 1, *warcs),
            lambda new: peer("extract_pages.py", new, cores, *warcs),
            lambda new: peer("warcdb", "import", new, *warcs),
        )
        memory = peak_bytes(ours(folder / "store", "ingest", *warcs))
    for name, theirs, target in (
        ("trafilatura into SQLite", script, "1.5 times the speed"),
        (f"the same with a pool of {cores}", pooled, ""),
        ("warcdb, which reads no page", warcdb, ""),
    ):
        ratio = f"{theirs.seconds / own.seconds:.2f} times the speed"
        yield Figure(_WORK, str(own), f"{name}: {theirs}", ratio, target)
    yield Figure(f"{_WORK}: memory, workers included", f"{memory / 1e6:.0f} MB", "", "", "1 GB")


if __name__ == "__main__":
    print_figures(figures())
