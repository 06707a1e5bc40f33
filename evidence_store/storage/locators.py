"""Which ledger entries hold a value: what a running process remembers, in place of indexes.

The file has none, since they would slow every write. But rows are only appended, so a column that
was read once need not be read again.
"""

import hashlib
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterator

from duckdb import DuckDBPyConnection

from evidence_store.storage import schema

Key = str | int

# New rows wait beside the old ones, until they are this share of them.
_RECENT_SHARE = 0.1
_SEQ_BITS = 32
_ROWS_AT_ONCE = 65_536


class Locator:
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


def keys_in(table: str, column: str) -> str:
    """A query for the `seq` and `key` of each value in a column, which may hold lists."""
    key = f"unnest({column})" if schema.columns()[table][column].endswith("]") else column
    return f"SELECT seq, {key} AS key FROM record.{table}"


def _hashed(key: Key) -> int:
    if isinstance(key, int):
        return key
    return int(hashlib.md5(key.encode(), usedforsecurity=False).hexdigest()[:8], 16)
