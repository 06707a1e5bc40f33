"""The few rows of the record that can bear on one question."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import orjson

from evidence_store.db import _plans
from evidence_store.db._cache import Key
from evidence_store.db.kinds import KINDS
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, plain, sha256

_RETRACTABLE = ("id", "call_id", "citation_id")


Supposed = Mapping[str, list[Row]]
"""By table: rows that a question would add to the record, if it were saved."""

_JOINS = {column: keys for kind in KINDS.values() for column, keys in kind.resolver_reads.items()}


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
            {column: row.get(column) for column in _plans.columns()[table]} for row in stored
        ]

    def values(self, name: str) -> set[Any]:
        table, column = name.split(".")
        return {row[column] for row in self.rows(table)} - {None}

    def run(self, query: str, **parameters: object) -> list[Row]:
        """A query of these rows, and of their retractions. `_plans.run` says how to write it."""
        taken = (row for table in self._tables for row in self.rows(table))
        ids = {row.get(column) for row in taken for column in _RETRACTABLE}
        self.take("retractions.target_id", filter(None, ids))
        tables = {table: self.rows(table) for table in _plans.tables_of(query)}
        up_to = self._reader.up_to
        hides = any(seq > up_to for taken in self._tables.values() for seq in taken)
        return _plans.run(query, tables, parameters | {"up_to": up_to if hides else None})

    def rows(self, table: str) -> list[Row]:
        return [row for _, rows in sorted(self._tables[table].items()) for row in rows]

    def _read(self, table: str, where: str) -> dict[int, list[Row]]:
        fields = ", ".join(f'"{column}": "{column}"' for column in _plans.columns()[table])
        query = f"SELECT to_json({{{fields}}}) FROM record.{table} WHERE {where}"
        found: dict[int, list[Row]] = {}
        for row in map(orjson.loads, self._reader.values(query)):
            found.setdefault(row["seq"], []).append(row)
        return found


def extract(
    reader: Reader,
    tables: Collection[str],
    supposed: Supposed | None = None,
    **given: Iterable[Key],
) -> Extract:
    found, begun = Extract(reader), set()

    def values(origin: str) -> Iterable[Key]:
        if origin.startswith("$"):
            return given.get(origin[1:], ())
        take(origin.partition(".")[0])
        return found.values(origin)

    def take(table: str) -> None:
        if table in begun:
            return
        begun.add(table)
        found.suppose(table, (supposed or {}).get(table, ()))
        for column in (column for column in _JOINS if column.startswith(f"{table}.")):
            origins = _JOINS[column]
            keys = None if origins is None else {key for one in origins for key in values(one)}
            if keys and column.endswith("_key"):  # all that an erasure leaves of a URL
                keys = {sha256(str(key).encode()) for key in keys}
            found.take(column, keys)

    for table in tables:
        take(table)
    return found
