"""One atomic write: records appended with their ledger entries."""

import json
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import cache

from duckdb import DuckDBPyConnection

from evidence_store.storage import schema
from evidence_store.storage.objects import Objects
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, canonical, digest, plain

Rows = Mapping[str, object] | Sequence[Mapping[str, object]]

_TICK = timedelta(microseconds=1)


class Writer(Reader):
    """Appends records. Its own queries see them at once; no one else does before the commit."""

    def __init__(self, connection: DuckDBPyConnection, objects: Objects, actor: str) -> None:
        super().__init__(connection, objects)
        self.actor = actor
        self._entries: list[tuple[Row, dict[str, list[Row]]]] = []
        self._unsent: dict[str, list[Row]] = defaultdict(list)

    def append(self, kind: str, id: str | None = None, /, **tables: Rows) -> None:
        """Append one record. Each keyword is a table, with one row or a list that `n` orders."""
        self.up_to += 1
        self.now += _TICK
        rows = {table: _numbered(given) for table, given in tables.items() if given}
        entry = {"seq": self.up_to, "recorded_at": self.now, "actor": self.actor, "kind": kind}
        self._entries.append((plain({**entry, "id": id, "salt": secrets.token_hex(16)}), rows))
        for table, plain_rows in rows.items():
            self._unsent[table] += [{**row, "seq": self.up_to} for row in plain_rows]

    def erase(self, where: str) -> None:
        """Remove whole records, by a condition on `seq`. Their entries keep what proofs need."""
        for table in schema.columns().keys() - {"ledger"}:
            self._execute(f"DELETE FROM record.{table} WHERE {where}", {})
        self._execute(f"UPDATE record.ledger SET salt = NULL, id = NULL WHERE {where}", {})

    @property
    def appended_ids(self) -> set[str]:
        return {entry["id"] for entry, _ in self._entries if "id" in entry}

    def actor_of(self, id: str | None) -> str | None:
        """This write's own entries reach the ledger only when it is sealed."""
        return self.actor if id in self.appended_ids else super().actor_of(id)

    def seal(self) -> None:
        """Write the ledger entries, now that the end of the write is known."""
        for entry, rows in self._entries:
            entry["write_end"] = self.up_to
            self._unsent["ledger"].append({**entry, "digest": digest(entry, rows)})
        self._send()

    def _execute(self, query: str, parameters: dict[str, object]) -> DuckDBPyConnection:
        self._send()
        return super()._execute(query, parameters)

    def _send(self) -> None:
        # One JSON document a table is many times faster than binding Python values.
        for table, rows in self._unsent.items():
            unknown = {column for row in rows for column in row} - schema.columns()[table].keys()
            if unknown:
                raise TypeError(f"record.{table} has no column {min(unknown)}")
            self._connection.execute(_insertion(table), [canonical(rows)])
        self._unsent.clear()


def _numbered(given: Rows) -> list[Row]:
    if isinstance(given, Mapping):
        return [plain(given)]
    return [plain({**row, "n": n}) for n, row in enumerate(given)]


@cache
def _insertion(table: str) -> str:
    columns = schema.columns()[table]
    # Scalars are read as text and cast by the INSERT, which fails where from_json would give NULL.
    shape = {name: kind if kind.endswith("]") else "VARCHAR" for name, kind in columns.items()}
    fields = ", ".join(
        f'from_base64(r."{name}")' if kind == "BLOB" else f'r."{name}"'
        for name, kind in columns.items()
    )
    source = f"SELECT unnest(from_json(?, '{json.dumps([shape])}')) AS r"
    return f"INSERT INTO record.{table} SELECT {fields} FROM ({source})"
