"""`verify` for each ledger entry, in a running process.

The work differs: our entries commit to whole responses and their results, and provtrail's to a
URL, a title and a hash. Its ledger is short, because each append verifies all that came before.
"""

from collections.abc import Iterator

from benchmarks.speed.inputs import write_searches
from benchmarks.speed.measuring import Figure, print_figures, seconds
from benchmarks.speed.running import peer, run, scratch
from evidence_store import Store

_CALLS = 2000
_THEIR_ENTRIES = 300


def figures() -> Iterator[Figure]:
    with scratch() as folder:
        store = Store(folder / "store", actor="benchmark")
        store.ingest(write_searches(folder / "searches.jsonl", _CALLS))
        checked = store.verify()
        assert checked.ok
        own = min(seconds(store.verify) for _ in range(2)) / checked.records
        verifying = peer("verify_entries.py", folder / "ledger.jsonl", _THEIR_ENTRIES)
        theirs = float(run(verifying).output) / _THEIR_ENTRIES
    yield Figure(
        "`verify`, for each entry",
        f"{own * 1e6:.0f} µs, of {checked.records:,} that hold searches",
        f"provtrail: {theirs * 1e6:.0f} µs, of {_THEIR_ENTRIES} that hold a URL and a hash",
        f"{theirs / own:.2f} times the speed",
    )


if __name__ == "__main__":
    print_figures(figures())
