"""Asking, on the generated stores: `govern`, `locate`, `find`, `governing()` and a cold start.

What is compared is timed in turns, since a shared machine's speed drifts.
"""

import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import duckdb
import tantivy

from benchmarks.speed import generated as made_up
from benchmarks.speed.measuring import Figure, median_ms, seconds
from evidence_store import Store
from evidence_store.language import stemming

_ASKED = 31
_FLOOR = "import click, duckdb; from pydantic import BaseModel; duckdb.connect(%r, read_only=True)"
_WAYS: dict[str, Callable[[Store, int], object]] = {
    "`govern`, a cited claim": lambda store, n: store.govern(made_up.claim(n, 0)),
    "`govern`, a page's own sentence": lambda store, n: store.govern(made_up.sentences(n)[5]),
    "`govern`, a claim in free words": lambda store, n: store.govern(_query(n)),
    "`locate`": lambda store, n: store.locate(made_up.sentences(n)[3], url=made_up.url(n)),
}


def figures() -> Iterator[Figure]:
    small, large = (made_up.generated(size) for size in made_up.SIZES)
    slowest = [0.0, 0.0]
    for work, ask in _WAYS.items():
        turns = [
            [1000 * seconds(partial(ask, *each)) for each in zip((small, large), pair, strict=True)]
            for pair in zip(*map(_sources, made_up.SIZES), strict=True)
        ]
        times = list(zip(*turns, strict=True))
        slowest = [max(most, *each) for most, each in zip(slowest, times, strict=True)]
        yield _on_both(work, *map(statistics.median, times))
    yield _on_both("The slowest of all those", *slowest)

    queries = [_query(n) for n in _sources(made_up.SIZES[1])]
    ours = median_ms(partial(large.find, query) for query in queries)
    index = tantivy.Index.open(str(large.path / "index"))
    index.register_tokenizer("words", stemming.analyzer())
    with duckdb.connect() as connection:
        floor = median_ms(partial(_bare, index, connection, large, query) for query in queries)
    work = f"`find`, over {index.searcher().num_docs:,} passages"
    yield Figure(work, f"{ours:.0f} ms", f"{floor:.0f} ms: tantivy and ATTACH", _times(ours, floor))

    query = "SELECT verdict, count(), max(quote), max(caveats) FROM governing() GROUP BY verdict"
    few, many = (min(seconds(partial(s.sql, query)) for _ in range(2)) for s in (small, large))
    growth = made_up.SIZES[1] // made_up.SIZES[0]
    against = f"{few:.1f} s for one claim in {growth}"
    yield Figure("`governing()`, all claims", f"{many:.1f} s", against, _times(many, few))

    govern = ["-m", "evidence_store.cli", "govern", made_up.claim(1, 0), "--store", str(small.path)]
    bare = ["-c", _FLOOR % str(small.path / "evidence.duckdb")]
    pairs = [[1000 * seconds(partial(_run, words)) for words in (govern, bare)] for _ in range(12)]
    cold, floor = map(statistics.median, zip(*pairs, strict=True))
    against = f"{floor:.0f} ms: imports and connecting"
    yield Figure("A cold `govern`", f"{cold:.0f} ms", against, _times(cold, floor))


def _on_both(work: str, small: float, large: float) -> Figure:
    against = f"{small:.0f} ms on the small store"
    return Figure(work, f"{large:.0f} ms", against, _times(large, small))


def _sources(snapshots: int) -> list[int]:
    """Each is asked about once, so that no text is in a cache."""
    return random.sample(range(snapshots // 4), _ASKED)


def _query(source: int) -> str:
    return " ".join(made_up.sentences(source)[7].split()[2:9])


def _bare(
    index: tantivy.Index, connection: duckdb.DuckDBPyConnection, store: Store, text: str
) -> None:
    searcher = index.searcher()
    for _, address in searcher.search(index.parse_query(text, ["words"]), 10, count=False).hits:
        searcher.doc(address)
    connection.execute(f"ATTACH '{store.path / 'evidence.duckdb'}' AS e (READ_ONLY); DETACH e")


def _run(words: list[str]) -> None:
    subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL)


def _times(ours: float, other: float) -> str:
    return f"{ours / other:.1f}× the time"


if __name__ == "__main__":
    from benchmarks.speed.measuring import print_figures

    print_figures(figures())
