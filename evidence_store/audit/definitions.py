"""Whether the tables, views and macros are ours. A redefined view lies without changing a row."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from evidence_store.models.receipts import Problem
from evidence_store.storage import connections
from evidence_store.storage.reader import Reader

_TABLES = """
    SELECT format('table {}.{}', schema_name, table_name) AS name, sql
    FROM duckdb_tables() WHERE database_name = current_database()
"""
_RULES = """
    SELECT format('view {}.{}', schema_name, view_name) AS name, sql
    FROM duckdb_views() WHERE database_name = current_database() AND NOT internal
    UNION ALL
    SELECT
        format('macro {}.{}', schema_name, function_name),
        string_agg(parameters::VARCHAR || macro_definition, '' ORDER BY macro_definition)
    FROM duckdb_functions() WHERE database_name = current_database() AND NOT internal
    GROUP BY ALL
"""


def changed_definitions(reader: Reader, *, tables: bool) -> Iterator[Problem]:
    query = _TABLES if tables else _RULES
    ours, theirs = _expected()[query], {row["name"]: row["sql"] for row in reader.rows(query)}
    for name, sql in ours.items():
        if theirs.get(name) != sql:
            yield Problem(message=f"The {name} was {'redefined' if name in theirs else 'dropped'}.")
    # An analyst's own view is harmless, but a macro can stand in for a function that we call.
    for name in sorted(theirs.keys() - ours.keys()):
        if name.startswith("macro") or not name.split()[1].startswith("main."):
            yield Problem(message=f"The {name} is not part of the store's format.")


@cache
def _expected() -> dict[str, dict[str, str]]:
    """From a new store's file, because DuckDB respells some SQL on its way through one."""
    with TemporaryDirectory() as folder:
        connections.create(path := Path(folder, "evidence.duckdb"), "verify")
        with connections.connect() as connection:
            connections.attach(connection, path, read_only=True)
            return {sql: dict(connection.execute(sql).fetchall()) for sql in (_TABLES, _RULES)}
