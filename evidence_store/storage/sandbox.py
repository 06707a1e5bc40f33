"""Running someone else's SQL, so that it can read the store and do nothing more."""

from collections.abc import Mapping, Sequence

import duckdb

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.storage import connections
from evidence_store.storage.database import Database
from evidence_store.storage.records import Row

Parameters = Sequence[object] | Mapping[str, object]


def select(database: Database, query: str, parameters: Parameters | None = None) -> list[Row]:
    connection = connections.connect()
    with database.lending(connection):
        connection.execute("SET enable_external_access = false; SET lock_configuration = true")
        try:
            result = connection.execute(_as_subquery(connection, storable(query)), parameters)
            columns = [column[0] for column in result.description]
            return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
        except duckdb.PermissionException:
            raise InputError(
                "SQL here cannot read or write files. For that, open evidence.duckdb read-only "
                "in a DuckDB client."
            ) from None
        except duckdb.Error as error:
            raise InputError(f"The query failed. {error}") from None


def _as_subquery(connection: duckdb.DuckDBPyConnection, query: str) -> str:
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
    return f"FROM (\n{text.decode()}\n)"
