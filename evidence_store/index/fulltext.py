"""The tantivy index in STORE/index: opening it, catching up, and starting over when it is lost.

The index's lock is always taken before the database's, never while that is held.
"""

import errno
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from pathlib import Path

import tantivy
from tantivy import Query

from evidence_store.db.database import Database
from evidence_store.db.locks import locked
from evidence_store.db.reader import Reader
from evidence_store.db.records import canonical_bytes
from evidence_store.errors import StoreError
from evidence_store.index.entries import Entry, entries
from evidence_store.language import stemming

_LAYOUT = 4
"""Raise this with any change to fields, terms or windows. Every index then rebuilds itself."""
_STATE = "state"
_FIELDS = attrgetter(*(field.name for field in fields(Entry)))
# So many ledger entries are read under one lock. A crash loses only what is not committed.
_ENTRIES_PER_LOCK = 1000
_ENTRIES_PER_COMMIT = 50_000
_FIRST_BATCH = 30
_WRITER_BYTES = 100 << 20
_WAIT_SECONDS = 3600


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("key", "kind", "url"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("words", tokenizer_name="words")
    builder.add_text_field("context", tokenizer_name="words", index_option="freq")
    builder.add_text_field("stems", tokenizer_name="whitespace", index_option="freq")
    builder.add_integer_field("seq", fast=True)
    builder.add_integer_field("since", fast=True)
    builder.add_bytes_field("stored", stored=True)
    return builder.build()


SCHEMA = _schema()


class _DiskFull(StoreError):
    def __init__(self, folder: Path | None) -> None:
        super().__init__(
            f"The disk that holds {folder} is full, so the search index cannot be used. "
            "The record is not affected. Free some space, then try again."
        )


class Index:
    """A view of the index as it was when opened."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        with self._explained():
            self._index = tantivy.Index(SCHEMA, str(folder) if folder else None)
            self._index.config_reader("manual")
            self._searcher = self._index.searcher()

    @cached_property
    def state(self) -> list[object]:
        """The layout, the ledger position that was reached, and that entry's digest."""
        stored = self._stored(Query.term_query(SCHEMA, "key", _STATE, "basic"), 1)
        state: list[object] = json.loads(stored[0][1]) if stored else [_LAYOUT, 0, None]
        return state

    @property
    def position(self) -> int:
        position = self.state[1]
        assert isinstance(position, int)
        return position

    def search(self, query: Query, limit: int, offset: int = 0) -> list[tuple[float, Entry]]:
        found = self._stored(query, limit, offset)
        return [(score, Entry(*json.loads(stored))) for score, stored in found]

    def batches(self, query: Query, most: int) -> Iterator[list[tuple[float, Entry]]]:
        """Ever longer runs of the best entries, until about `most` have been given."""
        offset, size = 0, _FIRST_BATCH
        while offset < most and (scored := self.search(query, size, offset)):
            yield scored
            if len(scored) < size:
                return
            offset, size = offset + size, size * 4

    def frequency(self, term: str) -> float:
        """The share of all entries that have a term."""
        with self._explained():
            return self._searcher.doc_freq("words", term) / max(1, self._searcher.num_docs)

    def add(self, fresh: dict[str, Entry], position: int, digest: str) -> None:
        if fresh:
            held = Query.term_set_query(SCHEMA, "key", list(fresh))
            repeated = [entry for _, entry in self.search(held, len(fresh))]
        else:
            repeated = []
        self._index.register_tokenizer("words", stemming.analyzer())
        writer = self._index.writer(_WRITER_BYTES, 1)
        for entry in repeated:
            fresh[entry.key].absorb(entry)
        for key in (_STATE, *(entry.key for entry in repeated)):
            writer.delete_documents_by_term("key", key)
        for key, entry in fresh.items():
            writer.add_document(_document(key, entry))
        state = json.dumps([_LAYOUT, position, digest]).encode()
        writer.add_document(tantivy.Document(key=_STATE, stored=state))
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()
        self.state = [_LAYOUT, position, digest]

    def _stored(self, query: Query, limit: int, offset: int = 0) -> list[tuple[float, bytes]]:
        with self._explained():
            hits = self._searcher.search(query, limit, count=False, offset=offset).hits
            return [(score, self._searcher.doc(address)["stored"][0]) for score, address in hits]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """tantivy reports every fault as a ValueError, or else panics, which is no Exception."""
        try:
            yield
        except BaseException as error:
            if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
                raise
            if os.strerror(errno.ENOSPC) in str(error):
                raise _DiskFull(self._folder) from error
            raise StoreError(
                f"The search index cannot be read ({error}). The record is not affected. "
                f"Delete {self._folder}, and it is built again."
            ) from error


def current(database: Database, reader: Reader) -> Index | None:
    """The index, unless it has yet to catch up with the record, which needs the lock released."""
    index = _opened(database.root / "index")
    return (
        index if index and index.state[1:] == [reader.head.position, reader.head.digest] else None
    )


@contextmanager
def searching(database: Database, *, apart: bool = False) -> Iterator[tuple[Reader, Index]]:
    """A reader, with an index that has all that was recorded before the call."""
    folder, reading = database.root / "index", database.reading_apart if apart else database.reading
    with reading() as reader:
        wanted = reader.up_to
        if index := current(database, reader):
            yield reader, index
            return
    with database.explained():
        if os.access(folder if folder.exists() else database.root, os.W_OK):
            with _locked(database):
                index = _caught_up(database, folder, wanted)
        else:
            index = _caught_up(database, None, wanted)
    with reading() as reader:
        yield reader, index


@contextmanager
def without_index(database: Database) -> Iterator[None]:
    """Remove the index, and let no one build it until the block ends."""
    with _locked(database):
        _remove(database.root / "index")
        yield


@contextmanager
def _locked(database: Database) -> Iterator[None]:
    deadline = time.monotonic() + _WAIT_SECONDS
    with locked(database.root / "index.lock", exclusive=True, deadline=deadline):
        yield


def _caught_up(database: Database, folder: Path | None, wanted: int) -> Index:
    """Without a folder, as on read-only media, the index is built in memory."""
    index = folder and _opened(folder)
    with database.reading() as reader:
        position = _reached(index, reader) if index else None
    if not index or position is None:
        if folder:
            _remove(folder)
            folder.mkdir()
        index, position = Index(folder), 0
    fresh: dict[str, Entry] = {}
    while position < wanted:
        after, position = position, min(wanted, position + _ENTRIES_PER_LOCK)
        with database.reading() as reader:
            made, digest = entries(reader, after, position), _digest(reader, position)
        _merge(fresh, made)
        if position == wanted or len(fresh) >= _ENTRIES_PER_COMMIT:
            try:
                index.add(fresh, position, digest)
            except ValueError as error:  # as tantivy reports every fault
                raise OSError(f"its index cannot be written ({error})") from error
            fresh = {}
    return index


def _opened(folder: Path) -> Index | None:
    try:
        index = Index(folder) if (folder / "meta.json").exists() else None
        return index if index and index.state[0] == _LAYOUT else None
    except _DiskFull:
        raise
    except (StoreError, ValueError):
        return None


def _reached(index: Index, reader: Reader) -> int | None:
    """None for the index of another history, as after a backup was restored."""
    return index.position if _digest(reader, index.position) == index.state[2] else None


def _digest(reader: Reader, position: int) -> str:
    digest: str = reader.value(f"SELECT digest FROM record.ledger WHERE seq = {position}")
    return digest


def _remove(folder: Path) -> None:
    if folder.exists():
        (folder / "meta.json").unlink(missing_ok=True)  # first, so that no one opens the rest
        shutil.rmtree(folder)


def _merge(fresh: dict[str, Entry], made: Iterable[Entry]) -> None:
    for entry in made:
        if earlier := fresh.get(key := entry.key):
            entry.absorb(earlier)
        fresh[key] = entry


def _document(key: str, entry: Entry) -> tantivy.Document:
    context = " ".join(dict.fromkeys([entry.title or "", *entry.headings, entry.frame]))
    document = tantivy.Document(
        key=key,
        kind=str(entry.kind),
        url=entry.urls,
        words=stemming.prepared(entry.text),
        context=stemming.prepared(context),
        seq=entry.seq,
        since=entry.since,
        stored=canonical_bytes(_FIELDS(entry)),
    )
    if language := stemming.stemmer_for(entry.language):
        document.add_text("stems", " ".join(stemming.terms(entry.text, language)))
    return document
