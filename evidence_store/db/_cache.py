"""What a process keeps of one store between operations. None of it is ever saved.

The file has no indexes, since they would slow every write. But rows are only appended, so a column
that was read once need not be read again.
"""

import hashlib
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, MutableMapping

from cachetools import LRUCache
from duckdb import DuckDBPyConnection

from evidence_store.db import schema
from evidence_store.db.records import Row

Records = MutableMapping[tuple[str, int], list[Row]]
"""Rows, by their table and their ledger entry."""

# Remembering a column costs several scans of it, which one question would never win back.
_SCANS_BEFORE = 3
_RECORDS_KEPT = 20_000


Key = str | int

# New rows wait beside the old ones, until they are this share of them.
_RECENT_SHARE = 0.1
_SEQ_BITS = 32
_ROWS_AT_ONCE = 65_536


class KeyIndex:
    """One column up to a position, as sorted numbers: a value's hash, then its entry's `seq`."""

    def __init__(self, table: str, column: str) -> None:
        self._table, self._column = table, column
        self._old, self._recent = array("Q"), array("Q")
        self.position = 0

    def entries(self, keys: Collection[Key] | None) -> Iterator[int]:
        """All that hold one of the keys, and perhaps a few that do not. None means any key."""
        if keys is None:
            yield from (pair % (1 << _SEQ_BITS) for pair in self._old + self._recent)
        for key in keys or ():
            first = _hashed(key) << _SEQ_BITS
            for pairs in (self._old, self._recent):
                start = bisect_left(pairs, first)
                end = bisect_left(pairs, first + (1 << _SEQ_BITS), start)
                yield from (pair - first for pair in pairs[start:end])

    def advance(self, connection: DuckDBPyConnection, position: int) -> None:
        if not self.position or len(self._recent) > len(self._old) * _RECENT_SHARE:
            self._old, self._recent = self._read(connection, 0, position), array("Q")
        elif fresh := self._read(connection, self.position, position):
            self._recent = array("Q", sorted(self._recent + fresh))
        self.position = position

    def _read(self, connection: DuckDBPyConnection, after: int, position: int) -> "array[int]":
        keys = keys_in(self._table, self._column)
        is_text = schema.columns()[self._table][self._column] == "VARCHAR"
        hashed = "'0x' || left(md5(key), 8)" if is_text else "key"
        connection.execute(f"""
            SELECT ({hashed})::UBIGINT * {1 << _SEQ_BITS} + seq::UBIGINT AS pair FROM ({keys})
            WHERE seq > {after} AND seq <= {position} AND key IS NOT NULL ORDER BY pair
        """)
        pairs = array("Q")
        while rows := connection.fetchmany(_ROWS_AT_ONCE):
            pairs.extend(pair for (pair,) in rows)
        return pairs


class Cache:
    """It holds while the ledger only grows, and is dropped when anything else has happened."""

    def __init__(self) -> None:
        self.records: Records = LRUCache(_RECORDS_KEPT)
        self._key_indexes: dict[tuple[str, str], KeyIndex] = {}
        self._scans: Counter[tuple[str, str]] = Counter()
        self._position, self._digest = 0, ""

    def follow(self, connection: DuckDBPyConnection, position: int, digest: str) -> None:
        """Take note of the ledger's last entry, before an operation reads anything."""
        moved = (position, digest) != (self._position, self._digest)
        if moved and (self.records or self._key_indexes) and not self._only_grew(connection):
            self.records.clear()
            self._key_indexes.clear()
        self._position, self._digest = position, digest

    def key_index(self, table: str, column: str) -> KeyIndex:
        return self._key_indexes.get((table, column)) or KeyIndex(table, column)

    def advance(self, connection: DuckDBPyConnection, table: str, column: str) -> None:
        """Only with a connection that sees what is committed, and nothing else."""
        key_index = self.key_index(table, column)
        self._scans[table, column] += 1
        if self._scans[table, column] > _SCANS_BEFORE and key_index.position < self._position:
            key_index.advance(connection, self._position)
            self._key_indexes[table, column] = key_index

    def _only_grew(self, connection: DuckDBPyConnection) -> bool:
        """False after an erasure, and for another history, as when a backup was restored."""
        query = f"""
            SELECT digest FROM record.ledger WHERE seq = {self._position}
            UNION ALL SELECT id FROM record.erasures WHERE seq > {self._position}
        """
        return connection.execute(query).fetchall() == [(self._digest,)]


def keys_in(table: str, column: str) -> str:
    """A query for the `seq` and `key` of each value in a column, which may hold lists."""
    key = f"unnest({column})" if schema.columns()[table][column].endswith("]") else column
    return f"SELECT seq, {key} AS key FROM record.{table}"


def _hashed(key: Key) -> int:
    if isinstance(key, int):
        return key
    return int(hashlib.md5(key.encode(), usedforsecurity=False).hexdigest()[:8], 16)
