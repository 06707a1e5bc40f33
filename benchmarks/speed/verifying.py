"""`verify` against just decompressing and hashing the same bytes, and memory on the big stores."""

import shutil
from collections.abc import Iterator
from functools import partial

import duckdb

from benchmarks.speed import generated as made_up
from benchmarks.speed.inputs import archives
from benchmarks.speed.measuring import Figure, print_figures, seconds
from benchmarks.speed.running import ours, peak_bytes, scratch
from evidence_store import Store
from evidence_store.db import schema
from evidence_store.db.objects import Objects

_AS_BYTES = {"VARCHAR": """encode(coalesce("{}", ''))""", "BLOB": """coalesce("{}", ''::BLOB)"""}


def figures() -> Iterator[Figure]:
    with scratch() as folder:
        warcs, real = archives(folder), Store(folder / "real")
        real.ingest(warcs, jobs=2)
        stores = {f"{size:,} snapshots": made_up.generated(size) for size in made_up.SIZES}
        for name, store in {"real pages": real, **stores}.items():
            floor, taken = seconds(partial(_hash_all, store)), seconds(partial(_verify, store))
            against = f"{floor:.2f} s: decompressing and hashing"
            ratio = f"{floor / taken:.2f}× the speed"
            yield Figure(f"`verify`, {name}", f"{taken:.2f} s", against, ratio)
        for name, store in stores.items():
            copy = shutil.copytree(
                store.path, folder / "copy", ignore=shutil.ignore_patterns("index")
            )
            peaks = [peak_bytes(ours(copy, *words)) for words in (["verify"], ["ingest", *warcs])]
            shutil.rmtree(copy)
            shown = "`verify` {:.0f} MB, `ingest` {:.0f} MB".format(*(peak / 1e6 for peak in peaks))
            yield Figure(f"Memory, {name}", shown, "", "")


def _verify(store: Store) -> None:
    if not store.verify().ok:
        raise SystemExit(f"{store.path} does not verify. Delete it, and it is generated again.")


def _hash_all(store: Store) -> None:
    """Every body, and every cell that is text or bytes."""
    objects = Objects(store.path)
    for name in objects.names():
        objects.get(name)
    with duckdb.connect(store.path / "evidence.duckdb", read_only=True) as connection:
        for table, columns in schema.columns().items():
            cells = [
                _AS_BYTES[kind].format(name) for name, kind in columns.items() if kind in _AS_BYTES
            ]
            if cells:
                query = f"SELECT max(sha256({' || '.join(cells)})) FROM record.{table}"
                connection.execute(query).fetchall()


if __name__ == "__main__":
    print_figures(figures())
