"""What a process keeps of one store between its turns. None of it is ever saved."""

from collections import Counter
from collections.abc import MutableMapping

from cachetools import LRUCache
from duckdb import DuckDBPyConnection

from evidence_store.storage.locators import Locator
from evidence_store.storage.records import Row

Records = MutableMapping[tuple[str, int], list[Row]]
"""Rows, by their table and their ledger entry."""

# Remembering a column costs several scans of it, which one question would never win back.
_SCANS_BEFORE = 3
_RECORDS_KEPT = 20_000


class Memory:
    """It holds while the ledger only grows, and is dropped when anything else has happened."""

    def __init__(self) -> None:
        self.records: Records = LRUCache(_RECORDS_KEPT)
        self._locators: dict[tuple[str, str], Locator] = {}
        self._scans: Counter[tuple[str, str]] = Counter()
        self._position, self._digest = 0, ""

    def follow(self, connection: DuckDBPyConnection, position: int, digest: str) -> None:
        """Take note of the ledger's last entry, before anything else in a turn."""
        moved = (position, digest) != (self._position, self._digest)
        if moved and (self.records or self._locators) and not self._only_grew(connection):
            self.records.clear()
            self._locators.clear()
        self._position, self._digest = position, digest

    def locator(self, table: str, column: str) -> Locator:
        return self._locators.get((table, column)) or Locator(table, column)

    def advance(self, connection: DuckDBPyConnection, table: str, column: str) -> None:
        """Only with a connection that sees what is committed, and nothing else."""
        locator = self.locator(table, column)
        self._scans[table, column] += 1
        if self._scans[table, column] > _SCANS_BEFORE and locator.position < self._position:
            locator.advance(connection, self._position)
            self._locators[table, column] = locator

    def _only_grew(self, connection: DuckDBPyConnection) -> bool:
        """False after an erasure, and for another history, as when a backup was restored."""
        query = f"""
            SELECT digest FROM record.ledger WHERE seq = {self._position}
            UNION ALL SELECT id FROM record.erasures WHERE seq > {self._position}
        """
        return connection.execute(query).fetchall() == [(self._digest,)]
