"""Reading the record, while the lock is held."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from evidence_store.db import clock, schema
from evidence_store.db._cache import Cache, Key, Records, keys_in
from evidence_store.db.objects import Objects
from evidence_store.db.records import ID_DIGITS, Row, canonical
from evidence_store.errors import InputError
from evidence_store.models.base import storable

_SHORTEST_ID = 6
_ROWS_AT_ONCE = 2048
# A longer list of entries is quicker to read as one value.
_LISTED_ENTRIES = 500


class Head(NamedTuple):
    """The last ledger entry that was committed before the lock was taken."""

    position: int
    recorded_at: datetime
    digest: str


class Reader:
    """Runs the library's own queries. `$up_to` in one is the ledger position being read."""

    def __init__(
        self, connection: DuckDBPyConnection, objects: Objects, memory: Cache | None = None
    ) -> None:
        self._connection = connection
        self.objects = objects
        self._memory = memory or Cache()
        self._found: dict[object, set[int]] = {}
        self._grouped: dict[Hashable, tuple[int, dict[Key, list[Row]]]] = {}

    @cached_property
    def head(self) -> Head:
        [(seq,)] = self._connection.execute("SELECT max(seq) FROM record.ledger").fetchall()
        query = f"SELECT seq, recorded_at, digest FROM record.ledger WHERE seq = {seq or 0}"
        head = Head(
            *self._connection.execute(query).fetchone() or (0, datetime.fromtimestamp(0, UTC), "")
        )
        self._memory.follow(self._connection, head.position, head.digest)
        return head

    @cached_property
    def up_to(self) -> int:
        return self.head.position

    @cached_property
    def now(self) -> datetime:
        return clock.now(self._connection, self.head.recorded_at)

    @cached_property
    def clock_doubt(self) -> str | None:
        last = self.head.recorded_at
        return clock.doubt(clock.now(self._connection, last), last)

    @cached_property
    def kept(self) -> Records:
        """A place for records that were read. It holds only what is still in the store."""
        return self._memory.records if self.head.position else {}

    def clock_jumps(self) -> tuple[str, ...]:
        return tuple(clock.jump_warning(**row) for row in self.rows(clock.JUMPS))

    def rewind(self, known_at: datetime) -> None:
        """From here on, hide all that was recorded after a time."""
        self.up_to = self.value("SELECT resolver.position_at($known_at)", known_at=known_at)
        self.now = known_at

    def at(self, position: int, now: datetime) -> "Reader":
        """Another reader under the same lock, which sees the record as it was at a position."""
        earlier = copy(self)
        earlier.up_to, earlier.now = position, now
        return earlier

    def rows(self, query: str, **parameters: object) -> list[Row]:
        return named_rows(self._execute(query, parameters))

    def stream(self, query: str) -> Iterator[tuple[Any, ...]]:
        """In little memory. The next query ends it."""
        result = self._execute(query, {})
        return chain.from_iterable(iter(lambda: result.fetchmany(_ROWS_AT_ONCE), []))

    def row(self, query: str, **parameters: object) -> Row | None:
        return next(iter(self.rows(query, **parameters)), None)

    def values(self, query: str, **parameters: object) -> list[Any]:
        return [row[0] for row in self._execute(query, parameters).fetchall()]

    def value(self, query: str, **parameters: object) -> Any:
        return next(iter(self.values(query, **parameters)), None)

    def entries(self, table: str, column: str, keys: Iterable[Key] | None) -> set[int]:
        """The entries, at any position, that may have a row with one of the keys, or with any."""
        wanted = None if keys is None else _storable(keys)
        if wanted == set():
            return set()
        asked = table, column, wanted and frozenset(wanted), max(self.head.position, self.up_to)
        if asked not in self._found:
            self._found[asked] = self._entries_with(*asked)
        return set(self._found[asked])

    def having(self, name: str, keys: Iterable[Key], columns: str = "*") -> list[Row]:
        """The rows, at any position, in which a column like `leads.url` has one of the keys."""
        table, column = name.split(".")

        def read(wanted: list[Key]) -> list[Row]:
            found = wanted if column == "seq" else self.entries(table, column, wanted)
            if not (entries := set(map(int, found))):
                return []
            chosen = f"{columns}, {column} AS key, seq AS key_entry"
            return self.rows(f"SELECT {chosen} FROM record.{table} WHERE {among(entries)}")

        rows = self.once((name, columns), [table], "key", _storable(keys), read)
        rows.sort(key=lambda row: row["key_entry"])
        for row in rows:
            del row["key"], row["key_entry"]
        return rows

    def once(
        self,
        what: Hashable,
        tables: Iterable[str],
        column: str,
        keys: Iterable[Key],
        read: Callable[[list[Any]], Iterable[Row]],
    ) -> list[Row]:
        """The rows with the keys in a column, in the keys' order.

        `read` gets only the keys that it has not read since the tables last changed. So work on
        many claims can ask for all its keys first, and then pays nothing for each.
        """
        state = min(self.up_to, self._last_change(tables))
        if self._grouped.get(what, (None,))[0] != state:
            self._grouped[what] = state, {}
        held, wanted = self._grouped[what][1], sorted(set(keys))
        if fresh := {key: list[Row]() for key in wanted if key not in held}:
            for row in read(list(fresh)):
                fresh.get(row[column], []).append(row)
            held |= fresh
        return [dict(row) for key in wanted for row in held[key]]

    def held(self, table: str, ids: Iterable[str]) -> set[str]:
        """Those of the ids that a table already has."""
        query = f"SELECT id FROM record.{table} WHERE id IN (SELECT unnest($ids::JSON::VARCHAR[]))"
        return set(self.values(query, ids=canonical(list(ids))))

    def entry(self, typed_id: str, *kinds: str) -> Row:
        """The ledger entry of the record with an id, or with a unique beginning of one."""
        typed_id = typed_id.strip()
        whole = len(typed_id.partition("_")[2]) == ID_DIGITS
        where = among(self.entries("ledger", "id", [typed_id])) if whole else "true"
        found = self.rows(
            f"FROM record.ledger WHERE {where} AND starts_with(id, $id) AND seq <= $up_to LIMIT 2",
            id=typed_id,
        )
        wanted = " or ".join(kinds) or "record"
        if not found and (erased := self.erased(typed_id)):
            raise InputError(
                f"{erased['id']} was erased by {erased['erased_by']} on "
                f"{erased['erased_at']:%Y-%m-%d} ({erased['erasure_id']}): {erased['reason']}"
            )
        if not found:
            raise InputError(f"The store has no {wanted} with the id {typed_id!r}. Check the id.")
        if len(found) > 1 or len(typed_id.partition("_")[2]) < _SHORTEST_ID:
            raise InputError(f"{typed_id!r} is too short to name one {wanted}. Give the whole id.")
        if kinds and found[0]["kind"] not in kinds:
            raise InputError(f"{typed_id} is a {found[0]['kind']}. Give the id of a {wanted}.")
        return found[0]

    def erased(self, typed_id: str) -> Row | None:
        """What is left of the entry of an erased record, unless it has been taken in again."""
        found = self.rows(
            """
            SELECT
                l.* REPLACE (e.id AS id), e.remains, x.id AS erasure_id, x.reason,
                own.actor AS erased_by, own.recorded_at AS erased_at
            FROM record.erased AS e
            JOIN record.ledger AS l ON l.seq = e.entry
            JOIN record.erasures AS x ON x.seq = e.seq
            JOIN record.ledger AS own ON own.seq = e.seq
            WHERE starts_with(e.id, $id) AND len(split_part($id, '_', 2)) >= $shortest
                AND NOT EXISTS (FROM record.ledger WHERE starts_with(id, $id) AND seq <= $up_to)
            QUALIFY e.seq = max(e.seq) OVER (PARTITION BY e.id)
            """,
            id=typed_id.strip(),
            shortest=_SHORTEST_ID,
        )
        return found[0] if len(found) == 1 else None

    def citers(self, citation_ids: Iterable[str]) -> dict[str, str]:
        """Who made each citation."""
        entries = self.entries("citations", "id", citation_ids)
        query = f"SELECT (id, actor) FROM record.ledger WHERE {among(entries)}"
        return dict(self.values(query)) if entries else {}

    def _last_change(self, tables: Iterable[str]) -> int:
        return self.up_to

    def _entries_with(
        self, table: str, column: str, wanted: Collection[Key] | None, end: int
    ) -> set[int]:
        self._remember(table, column)
        key_index = self._memory.key_index(table, column)
        found = set(key_index.entries(wanted))
        if key_index.position >= end:
            return found
        rest = f"SELECT seq FROM ({keys_in(table, column)}) WHERE seq > {key_index.position}"
        if wanted is None:
            return found.union(self.values(rest))
        kind = schema.columns()[table][column].removesuffix("[]")
        rest += f" AND key IN (SELECT unnest($keys::JSON::{kind}[]))"
        return found.union(self.values(rest, keys=canonical(list(wanted))))

    def _remember(self, table: str, column: str) -> None:
        self._memory.advance(self._connection, table, column)

    def _execute(self, query: str, parameters: dict[str, object]) -> DuckDBPyConnection:
        bound = {k: storable(v) if isinstance(v, str) else v for k, v in parameters.items()}
        if "$up_to" in query:
            query = query.replace("$up_to", str(self.up_to))
        return self._connection.execute(query, bound or None)


def among(entries: Collection[int], seq: str = "seq") -> str:
    """A condition on a position, in the form that lets DuckDB skip the most."""
    listed = sorted(entries) or [0]
    values = ", ".join(map(str, listed))
    if len(listed) > _LISTED_ENTRIES:
        values = f"SELECT unnest('[{values}]'::BIGINT[])"
    return f"{seq} BETWEEN {listed[0]} AND {listed[-1]} AND {seq} IN ({values})"


def named_rows(result: DuckDBPyConnection) -> list[Row]:
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def _storable(keys: Iterable[Key]) -> set[Key]:
    return {storable(key) if isinstance(key, str) else key for key in keys}
