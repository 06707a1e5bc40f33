"""Wiping what an erasure leaves in the files: deleted rows and unused bodies.

A note is made before the erasure commits and removed last, so after a crash the next write finds
it and wipes again. Every step is safe to repeat, also if the erasure never committed.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from evidence_store.db import connections
from evidence_store.db.files import (
    WINDOWS,
    copy_access,
    remove_scratch,
    replacing,
    sync,
    write_durably,
)
from evidence_store.db.objects import Objects
from evidence_store.db.scratch import scratch_folders

# Without a limit, DuckDB keeps both files in memory, which makes the copy no quicker.
_COPYING_MEGABYTES = 256


class PendingWipes:
    def __init__(self, database: Path, objects: Objects) -> None:
        self.note = database.with_name("erasing")
        self._database, self._objects = database, objects

    @property
    def pending(self) -> bool:
        return self.note.exists()

    def expect(self, bodies: Iterable[str]) -> None:
        write_durably(self.note, "\n".join([*self._bodies(), *bodies]).encode())

    def wipe(self, connection: DuckDBPyConnection) -> None:
        """The caller has the exclusive lock, with the database attached and nothing uncommitted."""
        root = self._database.parent
        # The inbox is written without the lock. What is still scratch by the end was abandoned.
        scratch = [*root.glob("inbox/.*.tmp"), *root.glob("objects/*/.*.tmp")]
        unused = connection.execute(
            "SELECT unnest(?::VARCHAR[]) EXCEPT SELECT sha256 FROM record.snapshots",
            [self._bodies()],
        ).fetchall()
        self._rewrite(connection)
        links = (folder / self._database.name for folder in scratch_folders(root))
        going = [*scratch, *links, *(self._objects.path(name) for (name,) in unused)]
        for path in going:
            path.unlink(missing_ok=True)
        for folder in filter(Path.is_dir, {path.parent for path in going}):
            sync(folder)
        remove_scratch(self.note)
        self.note.unlink()
        sync(root)

    def _bodies(self) -> list[str]:
        return self.note.read_text("ascii").split() if self.pending else []

    def _rewrite(self, connection: DuckDBPyConnection) -> None:
        # A log that outlived the old file would be replayed into the new one.
        connection.execute("CHECKPOINT evidence")
        remove_scratch(self._database)
        try:
            with _memory_limit(connection, _COPYING_MEGABYTES):
                self._copy_over(connection)
        except duckdb.Error:  # as when one row group has more than that in payloads
            self._copy_over(connection)

    def _copy_over(self, connection: DuckDBPyConnection) -> None:
        # The old file stays attached until the rename is done, which keeps stock clients out.
        with replacing(self._database) as scratch:
            with connections.beside(connection, scratch) as name:
                copy_access(self._database, scratch)
                connection.execute(f"COPY FROM DATABASE evidence TO {name}; CHECKPOINT {name}")
            if WINDOWS:  # There it must be closed, and a client that slips in fails the rename.
                connections.detach(connection)


@contextmanager
def _memory_limit(connection: DuckDBPyConnection, megabytes: int) -> Iterator[None]:
    connection.execute(f"SET memory_limit = '{megabytes}MB'")
    try:
        yield
    finally:
        connection.execute("RESET memory_limit")
