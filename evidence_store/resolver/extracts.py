"""The few rows of the record that can bear on one question."""

from collections.abc import Iterable
from typing import Any

import orjson

from evidence_store.resolver import plans
from evidence_store.storage.locators import Key
from evidence_store.storage.reader import Reader, among
from evidence_store.storage.records import Row, plain

_RETRACTABLE = ("id", "call_id", "citation_id")


class Extract:
    """Whole records, from any position. One too many does no harm: the resolver picks again."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._tables: dict[str, dict[int, list[Row]]] = {"retractions": {}}

    def take(self, name: str, keys: Iterable[Key] | None) -> None:
        """The records in which a column, named like `claims.id`, has one of the keys, or any."""
        table, column = name.split(".")
        if column == "seq":
            entries = set(map(int, keys or ()))
        else:
            entries = self._reader.entries(table, column, keys)
        kept, taken = self._reader.kept, self._tables.setdefault(table, {})
        taken |= {seq: kept[table, seq] for seq in entries if (table, seq) in kept}
        if missing := entries - taken.keys():
            read = self._read(table, among(missing))
            kept.update({(table, seq): rows for seq, rows in read.items()})
            taken |= read

    def suppose(self, table: str, rows: Iterable[Row]) -> None:
        """Rows that are not in the record. They have the position 0."""
        stored = [plain(row | {"seq": 0}) for row in rows]
        self._tables.setdefault(table, {})[0] = [
            {column: row.get(column) for column in plans.columns()[table]} for row in stored
        ]

    def values(self, name: str) -> set[Any]:
        table, column = name.split(".")
        return {row[column] for row in self.rows(table)} - {None}

    def run(self, query: str, **parameters: object) -> list[Row]:
        """A query of these rows, and of their retractions. `plans.run` says how to write it."""
        taken = (row for table in self._tables for row in self.rows(table))
        ids = {row.get(column) for row in taken for column in _RETRACTABLE}
        self.take("retractions.target_id", filter(None, ids))
        tables = {table: self.rows(table) for table in plans.tables_of(query)}
        up_to = self._reader.up_to
        hides = any(seq > up_to for taken in self._tables.values() for seq in taken)
        return plans.run(query, tables, parameters | {"up_to": up_to if hides else None})

    def rows(self, table: str) -> list[Row]:
        return [row for _, rows in sorted(self._tables[table].items()) for row in rows]

    def _read(self, table: str, where: str) -> dict[int, list[Row]]:
        fields = ", ".join(f'"{column}": "{column}"' for column in plans.columns()[table])
        query = f"SELECT to_json({{{fields}}}) FROM record.{table} WHERE {where}"
        found: dict[int, list[Row]] = {}
        for row in map(orjson.loads, self._reader.values(query)):
            found.setdefault(row["seq"], []).append(row)
        return found
