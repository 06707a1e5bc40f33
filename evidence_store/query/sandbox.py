"""Running someone else's SQL, so that it can read the store and do nothing more."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from evidence_store.db import connections
from evidence_store.db.database import Database
from evidence_store.db.files import replacing
from evidence_store.db.interrupts import interruptible
from evidence_store.errors import InputError
from evidence_store.models.base import storable

Parameters = Sequence[object] | Mapping[str, object]


@dataclass(frozen=True)
class Select:
    """One SELECT from outside. The store is held for as long as its rows are being read."""

    database: Database
    query: str
    parameters: Parameters | None = None

    @contextmanager
    def result(self, around: str = "{}", **settings: str | int) -> Iterator[DuckDBPyConnection]:
        """`around` is our own SQL, with {} where the query goes."""
        with self._confined([], settings) as connection:
            statement = around.format(_as_subquery(connection, storable(self.query)))
            yield connection.execute(statement, self.parameters or None)

    def to_parquet(self, path: Path) -> int:
        with replacing(path.absolute()) as scratch, self._confined([scratch], {}) as connection:
            rows = _as_subquery(connection, storable(self.query))
            target = connections.literal(str(scratch))
            copy = f"COPY ({rows}) TO {target} (FORMAT parquet, COMPRESSION zstd)"
            count: int = connection.execute(copy, self.parameters or None).fetchall()[0][0]
        return count

    @contextmanager
    def _confined(
        self, writable: list[Path], settings: dict[str, str | int]
    ) -> Iterator[DuckDBPyConnection]:
        connection = connections.connect(**settings)
        with self.database.lending(connection), interruptible(connection):
            allowed = ", ".join(connections.literal(str(path)) for path in writable)
            connection.execute(
                f"SET allowed_paths = [{allowed}]; SET enable_external_access = false;"
                "SET lock_configuration = true"
            )
            try:
                yield connection
            except duckdb.PermissionException:
                raise InputError(
                    "SQL here cannot read or write files. For that, open evidence.duckdb "
                    "read-only in a DuckDB client."
                ) from None
            except (duckdb.Error, OverflowError) as error:
                raise InputError(f"The query failed. {error}") from None


def _as_subquery(connection: DuckDBPyConnection, query: str) -> str:
    """A read-only database still allows COPY, even in a WITH clause, but not in a subquery."""
    statements = connection.extract_statements(query)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise InputError("Give one SELECT statement. The store changes only through its commands.")
    text = query.encode()  # the tokenizer counts bytes
    for start, kind in reversed(duckdb.tokenize(query)):
        if text[start : start + 1] == b";":
            text = text[:start]
        elif kind != duckdb.token_type.comment:
            break
    return f"FROM ({text.decode()}\n)"
