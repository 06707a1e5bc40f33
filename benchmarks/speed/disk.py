"""What stores of real pages take on disk, and what fetching them again adds."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.common import data_folder, saved_pages
from benchmarks.speed.inputs import archives, write_warc
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import scratch
from evidence_store import Store
from evidence_store.db import connections

# The database grows by whole blocks, so one refetch shows only as an average over many.
_ROUNDS = 4


def figures() -> Iterator[Figure]:
    with scratch() as folder:
        dense = sorted((data_folder() / "dense").glob("*.warc.gz"))
        yield _disk("`dense/`", Store(folder / "dense", actor="benchmark"), dense)
        store = Store(folder / "store", actor="benchmark")
        yield _disk("`histories/` and `pages/`", store, archives(folder))
        whole = _size(store.path)
        pages = [capture for _, capture in saved_pages(data_folder())][::2]
        packed = _packed(store)
        for day in range(1, _ROUNDS + 1):
            later = {"fetched_at": datetime(2026, 2, day, tzinfo=UTC)}
            again = (page.model_copy(update=later) for page in pages)
            store.ingest(write_warc(folder / "again.warc.gz", again), jobs=2)
        refetches = _ROUNDS * len(pages)
        grown = _indexed_size(store) - whole
        used = _packed(store) - packed
        yield Figure(
            f"An unchanged refetch, mean of {refetches}",
            f"{used / refetches:.0f} B in use; the files grew by {grown / refetches:.0f} B",
            "",
            "",
        )


def _disk(name: str, store: Store, warcs: list[Path]) -> Figure:
    store.ingest(warcs, jobs=2)
    whole, zipped = _indexed_size(store), sum(map(_size, warcs))
    parts = ", ".join(
        f"{part} {_size(store.path / part) / 1e6:.1f}"
        for part in ("objects", "evidence.duckdb", "index")
    )
    blocks = sum(path.stat().st_blocks * 512 for path in store.path.rglob("*"))
    return Figure(
        f"Disk for {name}",
        f"{whole / 1e6:.1f} MB ({parts}); {blocks / 1e6:.1f} MB in whole blocks",
        f"gzipped WARC: {zipped / 1e6:.1f} MB",
        f"{whole / zipped:.2f} times the size",
    )


def _indexed_size(store: Store) -> int:
    store.find("terms")  # which brings the index up to date
    return _size(store.path)


def _packed(store: Store) -> int:
    """With the database written afresh, since new rows first fill the gaps that writes leave."""
    path = store.path / "evidence.duckdb"
    with scratch() as folder, connections.connect() as connection:
        connections.attach(connection, path, read_only=True)
        with connections.beside(connection, folder / "fresh") as fresh:
            connection.execute(f"COPY FROM DATABASE evidence TO {fresh}; CHECKPOINT {fresh}")
        return _size(store.path) - _size(path) + _size(folder / "fresh")


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


if __name__ == "__main__":
    print_figures(figures())
