"""Ingesting histories/ and pages/ into a new store, by the command line."""

import os
from collections.abc import Iterator

from benchmarks.speed.inputs import archives
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import ours, peak_bytes, peer, run, scratch

_WORK = "Ingest `histories/` and `pages/`"


def figures() -> Iterator[Figure]:
    cores = os.cpu_count()
    with scratch() as folder:
        warcs = archives(folder)
        own = run(ours(folder / "timed", "ingest", *warcs))
        script = run(peer("extract_pages.py", folder / "script.db", 1, *warcs))
        pooled = run(peer("extract_pages.py", folder / "pooled.db", cores, *warcs))
        warcdb = run(peer("warcdb", "import", folder / "warcdb.db", *warcs))
        memory = peak_bytes(ours(folder / "store", "ingest", *warcs))
    for name, theirs in (
        ("trafilatura into SQLite", script),
        (f"the same with a pool of {cores}", pooled),
        ("warcdb, which reads no page", warcdb),
    ):
        ratio = f"{theirs.seconds / own.seconds:.2f} times the speed"
        yield Figure(_WORK, str(own), f"{name}: {theirs}", ratio)
    yield Figure(f"{_WORK}: memory, workers included", f"{memory / 1e6:.0f} MB", "", "")


if __name__ == "__main__":
    print_figures(figures())
