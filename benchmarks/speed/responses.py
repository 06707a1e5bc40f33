"""Ingesting a file of made-up search responses into a new store, by the command line."""

from collections.abc import Iterator

from benchmarks.speed.inputs import RESULTS_PER_CALL, write_searches
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import ours, peak_bytes, peer, run, scratch

_CALLS = 10_000


def figures() -> Iterator[Figure]:
    with scratch() as folder:
        searches = write_searches(folder / "searches.jsonl", _CALLS)
        own = run(ours(folder / "timed", "ingest", searches))
        theirs = run(peer("insert_responses.py", folder / "peer.db", searches))
        memory = peak_bytes(ours(folder / "store", "ingest", searches))
    work = f"Ingest {_CALLS:,} responses of {RESULTS_PER_CALL} results"
    ratio = f"{theirs.seconds / own.seconds:.2f} times the speed"
    yield Figure(work, str(own), f"sqlite-utils: {theirs}", ratio)
    yield Figure(f"{work}: memory, workers included", f"{memory / 1e6:.0f} MB", "", "")


if __name__ == "__main__":
    print_figures(figures())
