"""A store's database, shared between threads, processes and stock clients.

Any open connection locks writers out, so the file is attached for one operation at a time.
"""

import errno
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import ClassVar
from weakref import WeakValueDictionary

import duckdb
from duckdb import DuckDBPyConnection

from evidence_store.db import connections, migrations, schema, scratch, stock_clients
from evidence_store.db._cache import Cache
from evidence_store.db.files import remove_scratch
from evidence_store.db.inbox import Inbox
from evidence_store.db.interrupts import as_keyboard_interrupt, interruptible
from evidence_store.db.locks import database_lock, lock_timeout
from evidence_store.db.objects import Objects
from evidence_store.db.pending_wipes import PendingWipes
from evidence_store.db.reader import Reader
from evidence_store.db.stock_clients import linked
from evidence_store.db.upgraded_copy import UpgradedCopy
from evidence_store.db.writer import Trial, Writer
from evidence_store.errors import StoreError, StoreFormatError, StoreMissingError

_LOCK_SECONDS = 120
# Long enough for a stock client's quick query to end, which saves copying the file.
_READER_SECONDS = 0.25
_HOLDER_SECONDS = 2
_RETRY_SECONDS = 0.05
_IMPORT_SECONDS = 10


class Database:
    """Get one with `Database.at`: DuckDB lets a process attach a file only once at a time."""

    _open: ClassVar["WeakValueDictionary[Path, Database]"] = WeakValueDictionary()
    _opening = threading.Lock()

    def __init__(self, root: Path) -> None:
        self.root = root
        self.stored_path = root / "evidence.duckdb"
        self.objects = Objects(root)
        self.inbox = Inbox(root)
        self.pending_wipes = PendingWipes(self.stored_path, self.objects)
        self._memory = Cache()
        self._spare_memory: list[Cache] = []
        self._copy: UpgradedCopy | None = None
        self._mutex = threading.Lock()
        self._user: int | None = None
        """The thread that has the mutex."""
        self.leading = threading.Lock()
        """Held by the one thread of this process that tries to lead a group commit."""
        self._idle: DuckDBPyConnection | None = None

    @classmethod
    def at(cls, root: Path) -> "Database":
        root = root.expanduser().resolve()
        with cls._opening:
            return cls._open.setdefault(root, cls(root))

    @property
    def path(self) -> Path:
        """The file that `reading` uses."""
        return self._copy.path if self._copy else self.stored_path

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        while True:
            with self._locked(exclusive=False), self._connection() as connection:
                if self._attach_current(connection):
                    memory = self._copy.memory if self._copy else self._memory
                    yield Reader(connection, self.objects, memory)
                    return
            self._upgrade()

    @contextmanager
    def reading_as_stored(self) -> Iterator[Reader]:
        """Upgrades nothing, so the caller must cope with the tables of every format."""
        with self._locked(exclusive=False), self._connection() as connection:
            self._attach(connection, read_only=True)
            yield Reader(connection, self.objects)

    def require(self) -> None:
        """Fail now if there is no store, or none that this release can read."""
        with self.reading():
            pass

    @contextmanager
    def writing(self, actor: str, *, create: bool = True) -> Iterator[Writer]:
        """All that the block appends is durable when it ends, and none of it if it raises."""
        with self._locked(exclusive=True, create=create):
            if not self.stored_path.exists():
                connections.create(self.stored_path, actor)
            with self._connection() as connection:
                writer = self._begin(connection, actor)
                yield writer
                writer.seal()
                connection.execute("COMMIT")
                if self.pending_wipes.abandoned:
                    # This write is safe whatever happens here, and the next one tries again.
                    with suppress(OSError, duckdb.Error):
                        self.pending_wipes.wipe(connection)

    @contextmanager
    def erasing(self, actor: str) -> Iterator[Writer]:
        """A write whose deleted rows are then wiped, while others go on. One runs at a time."""
        with self.explained(), self.pending_wipes.claimed():
            with self.writing(actor, create=False) as writer:
                yield writer
            if self.pending_wipes.pending:
                with suppress(StoreError):  # the caller sees that it is still pending
                    self._wipe_apart(actor)

    def _wipe_apart(self, actor: str) -> None:
        with self.explained(), scratch.scratch_folder(self.root) as folder:
            with self.lending(lent := connections.connect()), interruptible(lent):
                begun = self.pending_wipes.copy(lent, folder / "wiped.duckdb")
            with self._locked(exclusive=True), self._connection() as connection:
                self._begin(connection, actor)
                connection.rollback()
                self.pending_wipes.wipe(connection, begun)

    @contextmanager
    def reading_apart(self) -> Iterator[Reader]:
        """For a long read. It sees the store as it is now, and stops no one."""
        with self._apart() as (connection, memory):
            yield Reader(connection, self.objects, memory)

    @contextmanager
    def trying(self, actor: str) -> Iterator[Writer]:
        """To see what a write would bring about. It stores nothing, and stops no one."""
        with self._apart() as (connection, memory):
            yield Trial(connection, self.objects, actor, memory)

    @contextmanager
    def _apart(self) -> Iterator[tuple[DuckDBPyConnection, Cache]]:
        try:
            memory = self._spare_memory.pop()
        except IndexError:
            memory = Cache()
        with self.lending(connection := connections.connect()), interruptible(connection):
            yield connection, memory
        self._spare_memory[:] = [memory]

    @contextmanager
    def lending(self, connection: DuckDBPyConnection) -> Iterator[None]:
        """Attach read-only to a connection of the caller's, which is closed afterwards.

        It reads the file through a second name. A writer who finds one leaves that file alone.
        """
        with self.explained(), ExitStack() as stack, connection:
            while True:
                with ExitStack() as lock:
                    lock.enter_context(self._locked(exclusive=False))
                    link = None if self._copy else stack.enter_context(linked(self.stored_path))
                    if link and self._attach_link(connection, link):
                        lock.close()
                        yield
                        return
                    stack.close()
                    if self._attach_current(connection):
                        with connection:  # closed before the lock is released
                            yield
                        return
                self._upgrade()

    def _attach_link(self, connection: DuckDBPyConnection, link: Path) -> bool:
        """If anything is wrong, attaching the file itself says what."""
        with suppress(duckdb.Error, StoreError):
            if connections.attach(connection, link, read_only=True) == schema.FORMAT_VERSION:
                return True
        with suppress(duckdb.Error):
            connections.detach(connection)
        return False

    def _begin(self, connection: DuckDBPyConnection, actor: str) -> Writer:
        if not self._is_writable():
            raise StoreError(
                f"The store at {self.root} is read-only, so this write was not made. "
                "Copy it to a folder that you can write, or check its permissions."
            )
        self._remove_abandoned()
        stock_clients.unlink_from_readers(self.stored_path, _READER_SECONDS)
        format = self._attach(connection, read_only=False)
        connection.begin()
        writer = Writer(connection, self.objects, actor, self._memory)
        if format < schema.FORMAT_VERSION:
            migrations.upgrade(connection, writer, format)
        return writer

    def _remove_abandoned(self) -> None:
        """What killed processes left. The caller has the exclusive lock."""
        scratch.remove_abandoned(self.root)
        remove_scratch(self.stored_path)
        self.objects.remove_scratch()
        self.inbox.remove_abandoned()

    def _attach_current(self, connection: DuckDBPyConnection) -> bool:
        """Attach the store or its upgraded copy, read-only. False if it must be upgraded first."""
        if self._copy and not self._copy.is_current:
            self._copy = None
        if not self._copy:
            if self._attach(connection, read_only=True) == schema.FORMAT_VERSION:
                return True
            connections.detach(connection)
            if self._is_writable():
                return False
            self._copy = UpgradedCopy(self.stored_path)
        connections.attach(connection, self._copy.path, read_only=True)
        return True

    def _is_writable(self) -> bool:
        return os.access(self.stored_path, os.W_OK) and os.access(self.root, os.W_OK)

    def _upgrade(self) -> None:
        with self.writing("evidence-store", create=False):
            pass

    @contextmanager
    def _locked(self, *, exclusive: bool, create: bool = False) -> Iterator[None]:
        deadline = time.monotonic() + _LOCK_SECONDS
        with self.explained():
            if create:
                self.root.mkdir(parents=True, exist_ok=True)
            elif not self.stored_path.is_file():
                raise StoreMissingError(
                    f"There is no store at {self.root}. Name one with --store or $EVIDENCE_STORE, "
                    "or start one with `ingest` or `fetch`."
                )
            if not self._mutex.acquire(timeout=_LOCK_SECONDS):
                raise lock_timeout(self.root, f"Another thread of this process (PID {os.getpid()})")
            try:
                self._user = threading.get_ident()
                with database_lock(self.root, exclusive=exclusive, deadline=deadline):
                    yield
            finally:
                self._user = None
                self._mutex.release()

    @contextmanager
    def _connection(self) -> Iterator[DuckDBPyConnection]:
        connection, self._idle = self._idle or connections.connect(), None
        try:
            yield connection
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
                if not read_only and self.stored_path.with_suffix(".duckdb.wal").exists():
                    self._check_format(connection)
                return connections.attach(connection, self.stored_path, read_only=read_only)
            except duckdb.ResourceInUseException:
                raise stock_clients.held_here(self.stored_path) from None
            except duckdb.Error as error:
                if not stock_clients.is_held(error):
                    raise
                waited = time.monotonic() - started
                if not read_only and waited > _READER_SECONDS and self._evade_readers(connection):
                    continue
                if waited > _HOLDER_SECONDS:
                    raise stock_clients.held_elsewhere(self.stored_path, error) from None
                time.sleep(_RETRY_SECONDS)

    def _evade_readers(self, connection: DuckDBPyConnection) -> bool:
        try:
            self._check_format(connection)
        except duckdb.IOException:
            return False  # even reading is refused, so the holder is a writer
        return stock_clients.leave_to_readers(self.stored_path)

    def _check_format(self, connection: DuckDBPyConnection) -> None:
        connections.attach(connection, self.stored_path, read_only=True)
        connections.detach(connection)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the system's and DuckDB's errors into ours."""
        try:
            with as_keyboard_interrupt():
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
                    f"A newer DuckDB wrote {self.stored_path}. Upgrade evidence-store and duckdb."
                ) from error
            raise StoreError(
                f"The store at {self.root} cannot be used: {words}. Check the folder and its "
                "permissions; if the store is damaged, restore it from a backup."
            ) from error


_inherited: list[DuckDBPyConnection | None] = []
_paused = threading.local()


def _pause() -> None:
    """Before a fork. A child would find the file attached by a thread that it does not have."""
    others = [each for each in list(Database._open.values()) if each._user != threading.get_ident()]
    _paused.mutexes = [each._mutex for each in others if each._mutex.acquire(timeout=_LOCK_SECONDS)]
    # Commands import what they need on first use, and a child would wait for that import for ever.
    deadline = time.monotonic() + _IMPORT_SECONDS
    while others and threading.active_count() > 1 and time.monotonic() < deadline:
        time.sleep(0.005)
        specs = (
            getattr(module, "__dict__", {}).get("__spec__") for module in [*sys.modules.values()]
        )
        if not any(getattr(spec, "_initializing", False) for spec in specs):
            break


def _resume() -> None:
    for mutex in _paused.mutexes:
        mutex.release()


def _start_afresh() -> None:
    """A forked child has neither its parent's threads nor a right to its locks."""
    Database._opening = threading.Lock()
    for database in Database._open.values():
        _inherited.append(database._idle)  # closing it would wait for those threads for ever
        database._idle, database._mutex, database.leading = None, threading.Lock(), threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_start_afresh)
