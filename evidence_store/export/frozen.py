"""A private copy of the database, so that an export shows one moment and keeps no one waiting."""

import os
import shutil
import time
from base64 import b64encode
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from evidence_store.db import connections
from evidence_store.db.database import Database
from evidence_store.db.interrupts import interruptible
from evidence_store.db.locks import locked
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.db.scratch import scratch_folder
from evidence_store.models.exports import Moment

Tree = Callable[[Reader, int, Collection[tuple[int, int]]], dict[tuple[int, int], bytes]]
"""Hashes subtrees of the ledger."""

_FOLDER = "exporting"
_WAIT_SECONDS = 3600


@dataclass(frozen=True)
class Frozen:
    path: Path
    connection: DuckDBPyConnection
    reader: Reader
    tree: Tree

    def moment(self, earlier: Moment | None) -> tuple[Moment, bool]:
        """Its state, and whether its ledger begins with that of an earlier state."""
        head, size = head_of(self.reader), self.reader.up_to
        wanted = [(0, size), (0, earlier.ledger_position if earlier else size)]
        found = self.tree(self.reader, size, wanted)
        root, earlier_root = (b64encode(found.get(each, b"")).decode() for each in wanted)
        return Moment(**head, root=root), not earlier or earlier_root == earlier.root


def head_of(reader: Reader) -> Row:
    [head] = reader.rows(
        """
        SELECT
            (SELECT arg_min(store_id, seq) FROM record.format) AS store_id,
            seq AS ledger_position,
            recorded_at AS known_at
        FROM record.ledger WHERE seq = $up_to
        """
    )
    return head


@contextmanager
def workspace(database: Database) -> Iterator[Path]:
    """For one export at a time. It is in the store, where an erasure finds what a crash left."""
    with locked(
        database.root / "export.lock", exclusive=True, deadline=time.monotonic() + _WAIT_SECONDS
    ):
        parent = None
        if os.access(database.root, os.W_OK):
            clear_workspace(database)
            (parent := database.root / _FOLDER).mkdir()
        try:
            with scratch_folder(parent) as folder:
                yield folder
        finally:
            if parent:
                parent.rmdir()


def clear_workspace(database: Database) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(database.root / _FOLDER)


@contextmanager
def freeze(database: Database, folder: Path, tree: Tree, megabytes: int) -> Iterator[Frozen]:
    """The store is held only while its file is being copied."""
    path = folder / database.path.name
    with database.reading():
        # The database last, because closing it gives up DuckDB's lock against stock writers.
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{database.path}.wal", f"{path}.wal")
        shutil.copyfile(database.path, path)
    with (
        connections.connect(
            memory_limit=f"{megabytes}MB",
            temp_directory=str(folder / "spill"),
            threads=2,  # each has buffers of its own, so more would need more memory
            preserve_insertion_order=False,
        ) as connection,
        interruptible(connection),
    ):
        connections.attach(connection, path, read_only=False)
        connection.execute("CHECKPOINT")
        yield Frozen(path, connection, Reader(connection, database.objects), tree)
