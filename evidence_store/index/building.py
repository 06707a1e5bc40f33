"""Keeping the index up with the record, and what a search gets while that is under way.

One process builds at a time. The index's lock is always taken before the database's, never while
that is held. Each range of the ledger is committed by itself, so a build that is killed goes on
from there, and others can search what it has done.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from weakref import WeakKeyDictionary

from evidence_store.db.database import Database
from evidence_store.db.locks import lock_timeout, locked
from evidence_store.db.reader import Reader
from evidence_store.errors import StoreBusyError
from evidence_store.index import fulltext
from evidence_store.index.entries import entries, range_end
from evidence_store.index.fulltext import Index
from evidence_store.models.claims import Caveat
from evidence_store.models.receipts import Progress

_WAIT_SECONDS = 3600
_POLL_SECONDS = 0.5
# A search waits for another's work only if so few ledger entries are left, and only so long.
_NEARLY_DONE = 2000
_PATIENCE_SECONDS = 5

_in_background: WeakKeyDictionary[Database, Future[None] | None] = WeakKeyDictionary()
_starting = threading.Lock()


def build_in_background(database: Database) -> None:
    """For a server. From now on a thread builds the index, so not even the first search waits."""
    _in_background.setdefault(database, None)


def current(database: Database, reader: Reader) -> Index | None:
    """The index, unless it has yet to catch up with the record, which needs the lock released."""
    index = fulltext.opened(database.root / "index")
    return (
        index if index and index.state[1:] == [reader.head.position, reader.head.digest] else None
    )


@contextmanager
def searching(
    database: Database,
    progress: Progress | None = None,
    *,
    whole: bool = False,
    apart: bool = False,
) -> Iterator[tuple[Reader, Index]]:
    """A reader, with an index that has all that was recorded before the call.

    While another builds it, it may have only a part, unless `whole` is asked for. The caller must
    then pass `behind` on. `apart` is for a long read.
    """
    folder, reading = database.root / "index", database.reading_apart if apart else database.reading
    with reading() as reader:
        wanted = reader.up_to
        if index := current(database, reader):
            yield reader, index
            return
        left = wanted - _built(database, reader).position
    patience = _PATIENCE_SECONDS * (left <= _NEARLY_DONE)
    with database.explained():
        if not os.access(folder if folder.exists() else database.root, os.W_OK):
            index = _caught_up(database, Index(None), wanted, progress)
        elif whole:
            index = _waited_for(database, wanted, progress)
        elif database in _in_background:
            _build_apart(database, wanted, patience)
        else:
            index = _build(database, wanted, progress, patience)
    with reading() as reader:
        index = index or _built(database, reader)
        index.wanted = wanted
        yield reader, index


def behind(reader: Reader, index: Index) -> tuple[Caveat, ...]:
    """Empty if the index has all that the question is about."""
    if index.position >= (wanted := min(index.wanted, reader.up_to)):
        return ()
    message = (
        f"The search index has only the oldest {_share(index.position, wanted)} of the store, while"
        " a build or an erasure is under way. Search may miss the rest. Ask again later."
    )
    return (Caveat(code="index_behind", message=message),)


@contextmanager
def without_index(database: Database) -> Iterator[None]:
    """Remove the index, and let no one build it until the block ends."""
    with _locked(database, _WAIT_SECONDS):
        fulltext.remove(database.root / "index")
        yield


@contextmanager
def _locked(database: Database, seconds: float) -> Iterator[None]:
    with locked(database.root / "index.lock", exclusive=True, deadline=time.monotonic() + seconds):
        yield


def _build(
    database: Database,
    wanted: int,
    progress: Progress | None,
    patience: float,
    goes_on: Callable[[], bool] = lambda: True,
) -> Index | None:
    """None if another has the index's lock for longer than `patience`."""
    with ExitStack() as stack:
        try:
            stack.enter_context(_locked(database, patience))
        except StoreBusyError:
            return None
        with database.reading() as reader:
            index = _usable(database, reader)
        if not index:
            fulltext.remove(folder := database.root / "index")
            folder.mkdir()
            index = Index(folder)
        return _caught_up(database, index, wanted, progress, goes_on)


def _waited_for(database: Database, wanted: int, progress: Progress | None) -> Index:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not (index := _build(database, wanted, progress, _POLL_SECONDS)):
        if time.monotonic() > deadline:
            raise lock_timeout(database.root)
        if so_far := fulltext.opened(database.root / "index"):
            _report(so_far, wanted, progress)
    return index


def _build_apart(database: Database, wanted: int, patience: float) -> None:
    """A build that has failed raises its error in the next search."""

    def work(done: Future[None]) -> None:
        try:
            _build(database, wanted, None, patience, threading.main_thread().is_alive)
        except BaseException as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    deadline, is_mine = time.monotonic() + patience, False
    while not is_mine:
        with _starting:
            if is_mine := not (running := _in_background[database]):
                running = _in_background[database] = Future()
                threading.Thread(target=work, args=[running], name="index").start()
        assert running
        if not wait([running], max(0, deadline - time.monotonic())).done:
            return
        with _starting:
            if _in_background[database] is running:
                _in_background[database] = None
        running.result()


def _caught_up(
    database: Database,
    index: Index,
    wanted: int,
    progress: Progress | None,
    goes_on: Callable[[], bool] = lambda: True,
) -> Index:
    if index.position < wanted:
        with index.adding() as adding:
            while (after := index.position) < wanted and goes_on():
                with database.reading() as reader:
                    digest = _digest(reader, last := range_end(reader, after, wanted))
                adding.commit(entries(database, after, last), last, digest)
                if last < wanted:
                    _report(index, wanted, progress)
    return index


def _report(index: Index, wanted: int, progress: Progress | None) -> None:
    if progress:
        progress(index.size, f"{_share(min(index.position, wanted), wanted)} of the store")


def _share(position: int, wanted: int) -> str:
    return f"{100 * position // wanted}%"


def _built(database: Database, reader: Reader) -> Index:
    """As much as there is."""
    return _usable(database, reader) or Index(None)


def _usable(database: Database, reader: Reader) -> Index | None:
    """None also for the index of another history, as after a backup was restored."""
    index = fulltext.opened(database.root / "index")
    return index if index and _digest(reader, index.position) == index.state[2] else None


def _digest(reader: Reader, position: int) -> str:
    digest: str = reader.value(f"SELECT digest FROM record.ledger WHERE seq = {position}")
    return digest


def _start_afresh() -> None:
    """A forked child does not have the thread that was building."""
    global _starting
    _starting = threading.Lock()
    _in_background.update(dict.fromkeys(_in_background))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
