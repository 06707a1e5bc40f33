"""The tantivy index in STORE/index: its fields, searching it, and adding to it."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from itertools import islice
from operator import attrgetter
from pathlib import Path

import orjson
import tantivy
from tantivy import Query

from evidence_store.db.records import canonical_bytes
from evidence_store.errors import StoreError
from evidence_store.index.entries import Entry
from evidence_store.language import stemming

_LAYOUT = 5
"""Raise this with any change to fields, terms or windows. Every index then rebuilds itself."""
_STATE = "state"
_FIELDS = attrgetter(*(field.name for field in fields(Entry)))
_LOOKED_UP_AT_ONCE = 1000
_FIRST_BATCH = 30
_WRITER_BYTES = 100 << 20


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
        self.wanted = 0
        """The ledger position that its user asked for, if it may not have reached that."""
        with self._explained():
            self._index = tantivy.Index(SCHEMA, str(folder) if folder else None)
            self._index.config_reader("manual")
            self._searcher = self._index.searcher()

    @cached_property
    def state(self) -> list[object]:
        """The layout, the ledger position that was reached, and that entry's digest."""
        stored = self._stored(Query.term_query(SCHEMA, "key", _STATE, "basic"), 1)
        state: list[object] = orjson.loads(stored[0][1]) if stored else [_LAYOUT, 0, None]
        return state

    @property
    def position(self) -> int:
        position = self.state[1]
        assert isinstance(position, int)
        return position

    @property
    def size(self) -> int:
        return max(0, self._searcher.num_docs - 1)  # one is its state

    def search(self, query: Query, limit: int, offset: int = 0) -> list[tuple[float, Entry]]:
        found = self._stored(query, limit, offset)
        return [(score, Entry(*orjson.loads(stored))) for score, stored in found]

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

    @contextmanager
    def adding(self) -> Iterator["Adding"]:
        """For the one process that has the index's lock. What it does not commit is lost."""
        self._index.register_tokenizer("words", stemming.analyzer())
        try:
            writer = self._index.writer(_WRITER_BYTES, 1)
            try:
                yield Adding(self, writer)
            finally:
                writer.wait_merging_threads()
        except ValueError as error:  # as tantivy reports every fault
            raise OSError(f"its index cannot be written ({error})") from error

    def reload(self) -> None:
        self._index.reload()
        self._searcher = self._index.searcher()
        vars(self).pop("state", None)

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


class Adding:
    def __init__(self, index: Index, writer: tantivy.IndexWriter) -> None:
        self._index, self._writer = index, writer

    def commit(self, entries: Iterable[Entry], position: int, digest: str) -> None:
        """tantivy works on each entry in its own thread, while Python makes the next."""
        index, writer, rest = self._index, self._writer, iter(entries)
        while fresh := {entry.key: entry for entry in islice(rest, _LOOKED_UP_AT_ONCE)}:
            held = Query.term_set_query(SCHEMA, "key", list(fresh))
            for _, earlier in index.search(held, len(fresh)):
                fresh[key := earlier.key].absorb(earlier)
                writer.delete_documents_by_term("key", key)
            for key, entry in fresh.items():
                writer.add_document(_document(key, entry))
        writer.delete_documents_by_term("key", _STATE)
        state = orjson.dumps([_LAYOUT, position, digest])
        writer.add_document(tantivy.Document(key=_STATE, stored=state))
        writer.commit()
        index.reload()


def opened(folder: Path) -> Index | None:
    """None if it is missing, damaged or of another layout."""
    try:
        index = Index(folder) if (folder / "meta.json").exists() else None
        return index if index and index.state[0] == _LAYOUT else None
    except _DiskFull:
        raise
    except (StoreError, ValueError):
        return None


def remove(folder: Path) -> None:
    if folder.exists():
        (folder / "meta.json").unlink(missing_ok=True)  # first, so that no one opens the rest
        shutil.rmtree(folder)


def _document(key: str, entry: Entry) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("key", key)
    document.add_text("kind", entry.kind)
    for url in entry.urls:
        document.add_text("url", url)
    document.add_text("words", stemming.prepared(entry.text))
    context = " ".join(dict.fromkeys([entry.title or "", *entry.headings, entry.frame]))
    document.add_text("context", stemming.prepared(context))
    if entry.language and (language := stemming.stemmer_for(entry.language)):
        document.add_text("stems", " ".join(stemming.terms(entry.text, language)))
    document.add_integer("seq", entry.seq)
    document.add_integer("since", entry.since)
    document.add_bytes("stored", canonical_bytes(_FIELDS(entry)))
    return document
