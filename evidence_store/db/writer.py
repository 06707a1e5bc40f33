"""One atomic write: records appended with their ledger entries."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cache

from duckdb import DuckDBPyConnection

from evidence_store.db import schema
from evidence_store.db._cache import Cache
from evidence_store.db.kinds import KINDS
from evidence_store.db.objects import Objects
from evidence_store.db.reader import Reader
from evidence_store.db.records import (
    Encoded,
    Row,
    canonical_bytes,
    canonical_rows,
    digest,
    plain,
)

Rows = Mapping[str, object] | Sequence[Mapping[str, object]]

_TICK = timedelta(microseconds=1)
_SMALL_WRITE_ENTRIES = 64
_SMALL_WRITES_PER_MERGE = 8


class Writer(Reader):
    """Appends records. Its own queries see them at once; no one else does before the commit."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        objects: Objects,
        actor: str,
        memory: Cache | None = None,
    ) -> None:
        super().__init__(connection, objects, memory)
        self.kept = {}
        self.actor = actor
        self._entries: list[tuple[Row, Encoded]] = []
        self._unsent: dict[str, list[bytes]] = defaultdict(list)
        self._changed: dict[str, int] = {}

    def append(self, kind: str, id: str | None = None, /, **tables: Rows) -> None:
        """Append one record. Each keyword is a table, with one row or a list that `n` orders."""
        self.append_encoded(kind, id, encoded(**tables))

    def append_encoded(
        self, kind: str, id: str | None, record: Encoded, actor: str | None = None
    ) -> None:
        if stray := record.keys() - KINDS[kind].tables:
            raise TypeError(f"a {kind} has no rows in record.{min(stray)}")
        self.up_to += 1
        self.now += _TICK
        actor = actor or self.actor
        entry = {"seq": self.up_to, "recorded_at": self.now, "actor": actor, "kind": kind}
        self._entries.append((plain({**entry, "id": id, "salt": secrets.token_hex(16)}), record))
        for table, rows in record.items():
            self._stage(table, self.up_to, rows)

    def erase(self, where: str) -> None:
        """Remove whole records, by a condition on `seq`. Their entries keep what proofs need."""
        for table in schema.columns().keys() - {"ledger"}:
            self._execute(f"DELETE FROM record.{table} WHERE {where}", {})
        self._execute(f"UPDATE record.ledger SET salt = NULL, id = NULL WHERE {where}", {})
        self.kept.clear()
        self._found.clear()
        self._grouped.clear()

    @property
    def appended_ids(self) -> set[str]:
        return {entry["id"] for entry, _ in self._entries if "id" in entry}

    def citers(self, citation_ids: Iterable[str]) -> dict[str, str]:
        """This write's own entries reach the ledger only when it is sealed."""
        return super().citers(citation_ids) | dict.fromkeys(self.appended_ids, self.actor)

    def seal(self) -> None:
        """Write the ledger entries, now that the end of the write is known."""
        for entry, record in self._entries:
            entry["write_end"] = self.up_to
            row = entry | {"digest": digest(entry, record)}
            self._stage("ledger", entry["seq"], canonical_bytes([row]))
        self._send()
        self._plan_merge()

    def _plan_merge(self) -> None:
        """The checkpoint after a write merges its rows into each table's last row group.

        That compresses the group again, at several times the cost of a small write, so those
        mostly leave it to a later one. Chance picks which, because processes share no count.
        """
        small = len(self._entries) < _SMALL_WRITE_ENTRIES
        waits = small and secrets.randbelow(_SMALL_WRITES_PER_MERGE) > 0
        self._connection.execute("SET max_vacuum_tasks = 0" if waits else "RESET max_vacuum_tasks")

    def _remember(self, table: str, column: str) -> None:
        """Writers do not cache keys, because the transaction may roll back."""

    def _last_change(self, tables: Iterable[str]) -> int:
        return max(self.head.position, *(self._changed.get(table, 0) for table in tables))

    def _execute(self, query: str, parameters: dict[str, object]) -> DuckDBPyConnection:
        self._send()
        return super()._execute(query, parameters)

    def _stage(self, table: str, seq: int, rows: bytes) -> None:
        self._changed[table] = seq
        self._unsent[table].append(b'{"seq":%d,"rows":%b}' % (seq, rows))

    def _send(self) -> None:
        # One JSON document a table is many times faster than binding Python values.
        for table, records in self._unsent.items():
            document = f"[{b','.join(records).decode()}]"
            self._connection.execute(_insertion(table, self._home(table)), [document])
        self._unsent.clear()

    def _home(self, table: str) -> str:
        return "record"


class Trial(Writer):
    """A write that is never made, on a connection that only reads the store.

    Its rows go to tables in memory, and views of the store's and those together hide the store's.
    """

    def __init__(
        self, connection: DuckDBPyConnection, objects: Objects, actor: str, memory: Cache
    ) -> None:
        super().__init__(connection, objects, actor, memory)
        self._shadowed: set[str] = set()
        connection.execute(
            "CREATE SCHEMA memory.record; CREATE SCHEMA memory.trial;"
            " SET search_path = 'evidence.main,memory.record,evidence.record'"
        )

    def _home(self, table: str) -> str:
        if table not in self._shadowed:
            self._shadowed.add(table)
            stored, own = f"evidence.record.{table}", f"memory.trial.{table}"
            self._connection.execute(
                f"CREATE TABLE {own} AS FROM {stored} LIMIT 0;"
                f" CREATE VIEW memory.record.{table} AS FROM {stored} UNION ALL FROM {own}"
            )
        return "memory.trial"

    def _remember(self, table: str, column: str) -> None:
        """The cache reads no further than the store's own last entry."""
        self._memory.advance(self._connection, table, column)


def encoded(**tables: Rows) -> Encoded:
    """The slow part of `Writer.append`, which needs no lock and can run in another process."""
    return {table: _encoded(table, given) for table, given in tables.items() if given}


def _encoded(table: str, given: Rows) -> bytes:
    rows = [given] if isinstance(given, Mapping) else [{**r, "n": n} for n, r in enumerate(given)]
    if unknown := set().union(*rows) - schema.columns()[table].keys():
        raise TypeError(f"record.{table} has no column {min(unknown)}")
    return canonical_rows(rows)


@cache
def _insertion(table: str, home: str) -> str:
    columns = {name: kind for name, kind in schema.columns()[table].items() if name != "seq"}
    # Scalars are read as text and cast by the INSERT, which fails where from_json would give NULL.
    shape = {name: kind if kind.endswith("]") else "VARCHAR" for name, kind in columns.items()}
    fields = ", ".join(
        f'from_base64(r."{name}")' if kind == "BLOB" else f'r."{name}"'
        for name, kind in columns.items()
    )
    records = json.dumps([{"seq": "BIGINT", "rows": [shape]}])
    return f"""
        INSERT INTO {home}.{table} SELECT seq, {fields} FROM (
            SELECT e.seq, unnest(e.rows) AS r FROM (SELECT unnest(from_json(?, '{records}')) AS e)
        )
    """
