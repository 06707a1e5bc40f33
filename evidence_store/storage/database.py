"""A store's database, shared between threads, processes and stock clients.

Any open connection locks writers out, so the file is attached for one operation at a time.
"""

import errno
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import ClassVar
from weakref import WeakValueDictionary

import duckdb
from duckdb import DuckDBPyConnection

from evidence_store.errors import StoreError, StoreFormatError, StoreMissingError
from evidence_store.storage import connections, holders, migrations, schema
from evidence_store.storage.inbox import Inbox
from evidence_store.storage.leftovers import Leftovers
from evidence_store.storage.memory import Memory
from evidence_store.storage.objects import Objects
from evidence_store.storage.reader import Reader
from evidence_store.storage.turns import no_turn, turn
from evidence_store.storage.writer import Writer

_TURN_SECONDS = 120
# Long enough for a stock client's quick query to end, which saves copying the file.
_READER_SECONDS = 0.25
_HOLDER_SECONDS = 2
_RETRY_SECONDS = 0.05


class Database:
    """Get one with `Database.at`: DuckDB lets a process attach a file only once at a time."""

    _open: ClassVar["WeakValueDictionary[Path, Database]"] = WeakValueDictionary()
    _opening = threading.Lock()

    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / "evidence.duckdb"
        self.objects = Objects(root)
        self.inbox = Inbox(root)
        self.leftovers = Leftovers(self.path, self.objects)
        self._memory = Memory()
        self._mutex = threading.Lock()
        self._idle: DuckDBPyConnection | None = None

    @classmethod
    def at(cls, root: Path) -> "Database":
        root = root.expanduser().resolve()
        with cls._opening:
            return cls._open.setdefault(root, cls(root))

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        while True:
            with (
                self._turn(exclusive=False),
                self._attached(read_only=True) as (connection, format),
            ):
                if format == schema.FORMAT_VERSION:
                    yield Reader(connection, self.objects, self._memory)
                    return
            self._upgrade()

    def require(self) -> None:
        """Fail now if there is no store, or none that this release can read."""
        with self.reading():
            pass

    @contextmanager
    def writing(self, actor: str, *, create: bool = True, keep: bool = True) -> Iterator[Writer]:
        """All that the block appends is durable when it ends, and none of it if it raises.

        Without `keep` it is a rehearsal, and is rolled back.
        """
        with self._turn(exclusive=True, create=create):
            if not self.path.exists():
                connections.create(self.path, actor)
            with self._attached(read_only=False) as (connection, format):
                connection.begin()
                writer = Writer(connection, self.objects, actor, self._memory)
                if format < schema.FORMAT_VERSION:
                    migrations.upgrade(connection, writer, format)
                yield writer
                if keep:
                    writer.seal()
                connection.execute("COMMIT" if keep else "ROLLBACK")
                if self.leftovers.pending:
                    # This write is safe whatever happens here, and the next one tries again.
                    with suppress(OSError, duckdb.Error):
                        self.leftovers.wipe(connection)

    @contextmanager
    def lending(self, connection: DuckDBPyConnection) -> Iterator[None]:
        """Attach read-only to a connection of the caller's, which is closed afterwards."""
        while True:
            with self._turn(exclusive=False), ExitStack() as stack:
                stack.enter_context(connection)
                if self._attach(connection, read_only=True) == schema.FORMAT_VERSION:
                    yield
                    return
                connections.detach(connection)
                stack.pop_all()
            self._upgrade()

    def _upgrade(self) -> None:
        if not os.access(self.path, os.W_OK):
            raise StoreFormatError(
                f"{self.root} has an older format, and is read-only. Copy it to a folder that you "
                "can write, where it will be upgraded."
            )
        with self.writing("evidence-store", create=False):
            pass

    @contextmanager
    def _turn(self, *, exclusive: bool, create: bool = False) -> Iterator[None]:
        deadline = time.monotonic() + _TURN_SECONDS
        with self.explained():
            if create:
                self.root.mkdir(parents=True, exist_ok=True)
            elif not self.path.is_file():
                raise StoreMissingError(
                    f"There is no store at {self.root}. Name one with --store or $EVIDENCE_STORE, "
                    "or start one with `ingest` or `fetch`."
                )
            if not self._mutex.acquire(timeout=_TURN_SECONDS):
                raise no_turn(self.root)
            try:
                with turn(self.root, exclusive=exclusive, deadline=deadline):
                    yield
            finally:
                self._mutex.release()

    @contextmanager
    def _attached(self, *, read_only: bool) -> Iterator[tuple[DuckDBPyConnection, int]]:
        connection, self._idle = self._idle or connections.connect(), None
        try:
            yield connection, self._attach(connection, read_only=read_only)
            # A checkpoint can fail on a full disk, but what was committed is safe in the WAL.
            with suppress(duckdb.Error):
                connections.detach(connection)
                self._idle = connection
        finally:
            if self._idle is None:
                connection.close()

    def _attach(self, connection: DuckDBPyConnection, *, read_only: bool) -> int:
        started = time.monotonic()
        while True:
            try:
                # Opening to write would replay a leftover WAL, also into a store of a newer format.
                if not read_only and self.path.with_suffix(".duckdb.wal").exists():
                    self._check_format(connection)
                return connections.attach(connection, self.path, read_only=read_only)
            except duckdb.ResourceInUseException:
                raise holders.held_here(self.path) from None
            except duckdb.Error as error:
                if not holders.is_held(error):
                    raise
                waited = time.monotonic() - started
                if not read_only and waited > _READER_SECONDS and self._evade_readers(connection):
                    continue
                if waited > _HOLDER_SECONDS:
                    raise holders.held_elsewhere(self.path, error) from None
                time.sleep(_RETRY_SECONDS)

    def _evade_readers(self, connection: DuckDBPyConnection) -> bool:
        try:
            self._check_format(connection)
        except duckdb.IOException:
            return False  # even reading is refused, so the holder is a writer
        return holders.leave_to_readers(self.path)

    def _check_format(self, connection: DuckDBPyConnection) -> None:
        connections.attach(connection, self.path, read_only=True)
        connections.detach(connection)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the system's and DuckDB's errors into ours."""
        try:
            yield
        except (OSError, duckdb.Error) as error:
            words = str(error).partition("\n")[0]
            if any(os.strerror(code) in words for code in (errno.ENOSPC, errno.EFBIG)):
                raise StoreError(
                    f"The disk that holds {self.root} is full, so this write was not made. "
                    "Earlier records are safe. Free some space, then try again."
                ) from error
            if "version number" in words or "newer version" in words:
                raise StoreFormatError(
                    f"A newer DuckDB wrote {self.path}. Upgrade evidence-store and duckdb."
                ) from error
            raise StoreError(
                f"The store at {self.root} cannot be used: {words}. Check the folder and its "
                "permissions; if the store is damaged, restore it from a backup."
            ) from error


_inherited: list[DuckDBPyConnection | None] = []


def _start_afresh() -> None:
    """A forked child has neither its parent's threads nor a right to its locks."""
    Database._opening = threading.Lock()
    for database in Database._open.values():
        _inherited.append(database._idle)  # closing it would wait for those threads for ever
        database._idle, database._mutex = None, threading.Lock()
        database._memory = Memory()  # a thread may have been halfway through changing it


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
