"""Work that must not grow faster than the job: many claims in one `check`, and a long history."""

import random
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.common import data_folder
from benchmarks.speed.inputs import write_warc
from benchmarks.speed.measuring import Figure, median_ms, seconds
from evidence_store import Store
from evidence_store.models.captures import Capture, Via

_CLAIMS, _TURNS, _VERSIONS = 100, 6, (100, 1000)
_URL, _STEADY = "https://shop.example/terms", "Every order comes with a printed receipt."
_SENTENCES = r"""
    SELECT DISTINCT url, text FROM blocks_at()
    WHERE regexp_full_match(text, '[A-Z][\w ,]{60,200}\.') ORDER BY ALL
"""


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _checks(Path(folder))
        yield from _histories(Path(folder))


def _checks(folder: Path) -> Iterator[Figure]:
    store = Store(folder / "real", actor="benchmark")
    store.ingest(sorted((data_folder() / "histories").glob("*.warc.gz")))
    sentences, chance = store.sql(_SENTENCES), random.Random(0)
    ways = {
        "pages' own sentences": lambda url, text: {"claim": text, "url": url},
        "each with a quote": lambda url, text: {"claim": f"So: {text}", "url": url, "quote": text},
    }
    for way, claim in ways.items():
        one, many = (
            median_ms(
                partial(store.check, [claim(**row) for row in chance.sample(sentences, count)])
                for _ in range(_TURNS)
            )
            for count in (1, _CLAIMS)
        )
        work, ratio = f"`check` of {_CLAIMS} claims, {way}", f"{many / one:.1f}× the time"
        yield Figure(work, f"{many:.0f} ms", f"{one:.0f} ms for one", ratio)


def _histories(folder: Path) -> Iterator[Figure]:
    stores = [_one_page(folder / str(versions), versions) for versions in _VERSIONS]
    works = {
        "`verdict_intervals()`": lambda store: store.sql("FROM verdict_intervals()"),
        "`export --parquet`": lambda store: store.export(parquet=store.path.parent / "parquet"),
    }
    for name, work in works.items():
        few, many = (seconds(partial(work, store)) for store in stores)
        against, ratio = f"{few:.1f} s for {_VERSIONS[0]}", f"{many / few:.1f}× the time"
        yield Figure(
            f"{name}, a page of {_VERSIONS[1]:,} versions", f"{many:.1f} s", against, ratio
        )
    few, many = (_in_free_words(store) for store in stores)
    work, against = f"`govern` in free words, {_VERSIONS[1]:,} versions", f"{few:.0f} ms"
    yield Figure(
        work, f"{many:.0f} ms", f"{against} for {_VERSIONS[0]}", f"{many / few:.1f}× the time"
    )


def _in_free_words(store: Store) -> float:
    claims = (f"Sending a parcel costs {dollars} dollars." for dollars in range(2 * _TURNS))
    return median_ms(partial(store.govern, claim) for claim in claims)


def _one_page(folder: Path, versions: int) -> Store:
    """A made-up page whose price changes daily, with a claim that holds and one that does not."""
    price = "Delivery costs {} dollars for each parcel.".format
    captures = (
        Capture(
            url=_URL,
            via=Via.WARC,
            fetched_at=datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=day),
            body=f"<title>Terms</title><h1>Terms</h1><p>{_STEADY}</p><p>{price(day)}</p>".encode(),
        )
        for day in range(versions)
    )
    folder.mkdir()
    store = Store(folder / "store", actor="benchmark")
    store.ingest(write_warc(folder / "page.warc.gz", captures))
    for claim in (_STEADY, price(versions - 1)):
        store.cite(claim, url=_URL, quote=claim)
    return store


if __name__ == "__main__":
    from benchmarks.speed.measuring import print_figures

    print_figures(figures())
