"""A consistent copy of a store, made while others use it."""

import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import filterfalse
from pathlib import Path

from evidence_store.db.database import Database
from evidence_store.db.files import sync
from evidence_store.db.locks import locked
from evidence_store.db.objects import Objects, uses
from evidence_store.db.scratch import scratch_folder
from evidence_store.errors import InputError, StoreError
from evidence_store.models.audit import Backup

_WAIT_SECONDS = 3600


@contextmanager
def apart_from_backups(database: Database, *, exclusive: bool = True) -> Iterator[None]:
    """Only an erasure removes bodies. With it kept out, a backup can copy them unlocked."""
    deadline = time.monotonic() + _WAIT_SECONDS
    with locked(database.root / "backup.lock", exclusive=exclusive, deadline=deadline):
        yield


def back_up(database: Database, target: Path) -> Backup:
    target = target.expanduser().resolve()
    if target.is_relative_to(database.root):
        raise InputError(f"{target} is inside the store. Name a folder elsewhere.")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is in use, and a backup replaces nothing. Name a new folder.")
    with database.reading_as_stored():
        pass  # a missing store fails before any folder is made
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as folder:
        copy = Path(folder, "store")
        with apart_from_backups(database, exclusive=False):
            records, objects = _copy(database, copy)
        shutil.copymode(database.root, copy)
        paths = list(copy.rglob("*"))
        for path in (*paths, copy):
            sync(path)
        size = sum(path.stat().st_size for path in paths if path.is_file())
        with suppress(FileNotFoundError):
            target.rmdir()  # Windows replaces no folder, not even an empty one
        copy.replace(target)
    sync(target.parent)
    return Backup(path=target, records=records, objects=objects, size=size)


def _copy(database: Database, copy: Path) -> tuple[int, int]:
    def take(paths: Iterable[Path]) -> None:
        for path in paths:
            twin = copy / path.relative_to(database.root)
            twin.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                shutil.copy(path, twin)

    # The inbox first: a file that leaves it meanwhile is in the database by then.
    take(database.inbox.waiting())
    with database.reading_as_stored() as reader:
        records = reader.up_to
        names = reader.values(f"SELECT DISTINCT name FROM {uses()}")
        # The database last, because closing it gives up DuckDB's lock against stock writers.
        log = database.stored_path.with_suffix(".duckdb.wal")
        take([database.pending_wipes.note, log, database.stored_path])
    take(map(database.objects.path, names))
    copied = Objects(copy)
    # The record lacks a base only if someone restored its file by hand.
    take(map(database.objects.path, set(filter(None, map(copied.base_of, names))) - set(names)))
    for name in filterfalse(copied.is_intact, names):
        path = database.objects.path(name)
        raise StoreError(
            f"The body {path} is missing or damaged, so no backup was made. Run `verify`."
        )
    return records, len(names)
