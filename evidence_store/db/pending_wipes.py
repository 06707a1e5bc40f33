"""Wiping what an erasure leaves in the files: deleted rows and unused bodies.

A note is made before the erasure commits and removed last, so after a crash the next write finds
it and wipes again. Every step is safe to repeat, also if the erasure never committed.

Wiping rows means copying the database. The eraser does that without the lock, and under it adds
only what others have appended meanwhile.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from evidence_store.db import connections, schema
from evidence_store.db.files import (
    WINDOWS,
    copy_access,
    remove_scratch,
    replacing,
    sync,
    write_durably,
)
from evidence_store.db.locks import locked
from evidence_store.db.objects import Objects, uses
from evidence_store.db.scratch import scratch_folders
from evidence_store.errors import StoreBusyError

# Without a limit, DuckDB keeps both files in memory, which makes the copy no quicker.
_COPYING_MEGABYTES = 256
_CLAIM_SECONDS = 10


class Copy(NamedTuple):
    """A new database file that has the record up to a position."""

    path: Path
    position: int


class PendingWipes:
    def __init__(self, database: Path, objects: Objects) -> None:
        self.note = database.with_name("erasing")
        self._database, self._objects = database, objects

    @property
    def pending(self) -> bool:
        return self.note.exists()

    @property
    def abandoned(self) -> bool:
        """Whether one is pending that no eraser is working on."""
        if not self.pending:
            return False
        try:
            with self.claimed(seconds=0):
                return True
        except StoreBusyError:
            return False

    def claimed(self, seconds: float = _CLAIM_SECONDS) -> AbstractContextManager[None]:
        deadline = time.monotonic() + seconds
        return locked(self.note.with_suffix(".lock"), exclusive=True, deadline=deadline)

    def copy(self, connection: DuckDBPyConnection, path: Path) -> Copy:
        try:
            with _memory_limit(connection, _COPYING_MEGABYTES):
                self._copy_all(connection, path)
        except duckdb.Error:  # as when one row group has more than that in payloads
            path.unlink(missing_ok=True)
            self._copy_all(connection, path)
        [(position,)] = connection.execute("SELECT max(seq) FROM record.ledger").fetchall()
        return Copy(path, position)

    def expect(self, bodies: Iterable[str]) -> None:
        write_durably(self.note, "\n".join([*self._bodies(), *bodies]).encode())

    def wipe(self, connection: DuckDBPyConnection, begun: Copy | None = None) -> None:
        """The caller has the exclusive lock, with the database attached and nothing uncommitted."""
        root = self._database.parent
        # The inbox is written without the lock. What is still scratch by the end was abandoned.
        scratch = [*root.glob("inbox/.*.tmp"), *root.glob("objects/*/.*.tmp")]
        unused = connection.execute(
            f"SELECT unnest(?::VARCHAR[]) EXCEPT SELECT name FROM {uses()}",
            [self._bodies()],
        ).fetchall()
        self._rewrite(connection, begun)
        links = (folder / self._database.name for folder in scratch_folders(root))
        going = [*(self._objects.path(name) for (name,) in unused), *scratch, *links]
        for path in going:
            path.unlink(missing_ok=True)
        for folder in filter(Path.is_dir, {path.parent for path in going}):
            sync(folder)
        remove_scratch(self.note)
        self.note.unlink()
        sync(root)

    def _bodies(self) -> list[str]:
        return self.note.read_text("ascii").split() if self.pending else []

    def _rewrite(self, connection: DuckDBPyConnection, begun: Copy | None) -> None:
        # A log that outlived the old file would be replayed into the new one.
        connection.execute("CHECKPOINT evidence")
        remove_scratch(self._database)
        # The old file stays attached until the rename is done, which keeps stock clients out.
        with replacing(self._database) as scratch:
            if begun:
                _add_later_rows(connection, begun)
                begun.path.replace(scratch)
            else:
                self.copy(connection, scratch)
            if WINDOWS:  # There it must be closed, and a client that slips in fails the rename.
                connections.detach(connection)

    def _copy_all(self, connection: DuckDBPyConnection, path: Path) -> None:
        with connections.beside(connection, path) as name:
            copy_access(self._database, path)
            connection.execute(f"COPY FROM DATABASE evidence TO {name}; CHECKPOINT {name}")


def _add_later_rows(connection: DuckDBPyConnection, copy: Copy) -> None:
    with connections.beside(connection, copy.path) as name:
        inserts = (
            f"INSERT INTO {name}.record.{table} FROM record.{table} WHERE seq > {copy.position};"
            for table in schema.columns()
        )
        connection.execute(f"{''.join(inserts)} CHECKPOINT {name}")


@contextmanager
def _memory_limit(connection: DuckDBPyConnection, megabytes: int) -> Iterator[None]:
    connection.execute(f"SET memory_limit = '{megabytes}MB'")
    try:
        yield
    finally:
        connection.execute("RESET memory_limit")
