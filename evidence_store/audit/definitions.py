"""Whether the tables, views and macros are ours. A redefined view lies without changing a row.

Both sides are spelled by the DuckDB that is running, so an upgrade changes neither alone.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from evidence_store.models.audit import Problem
from evidence_store.storage import connections, schema
from evidence_store.storage.objects import Objects
from evidence_store.storage.reader import Reader

Definitions = dict[str, str]
"""By kind and name, such as `view main.calls`."""

_TABLES = """
    SELECT format('table {}.{}', schema_name, table_name), sql
    FROM duckdb_tables() WHERE database_name = 'evidence'
"""
_CATALOGUE = f"""{_TABLES}
    UNION ALL
    SELECT
        format('view {{}}.{{}}', schema_name, view_name),
        regexp_replace(rtrim(sql, ';'), '^CREATE VIEW \\S+ AS ', '')
    FROM duckdb_views() WHERE database_name = 'evidence' AND NOT internal
    UNION ALL
    SELECT
        format('macro {{}}.{{}}', schema_name, function_name),
        string_agg(
            format('({{}}) {{}}', array_to_string(parameters, ', '), macro_definition)
                || coalesce(list_aggregate(parameter_types, 'string_agg'), ''),
            '' ORDER BY macro_definition
        )
    FROM duckdb_functions() WHERE database_name = 'evidence' AND NOT internal
    GROUP BY ALL
"""
_HEAD = re.compile(r"(?:\((?P<parameters>.*?)\))?\s+AS\b(?P<table> TABLE\b)?", re.DOTALL)


def changed_definitions(reader: Reader) -> dict[str, Problem]:
    theirs, ours = _stored(reader), _parsed()
    if any(theirs.get(name) != sql for name, sql in ours.items()):
        ours = _built()  # which is slow, but is what DuckDB really makes of our SQL
    faults = {
        name: f"was {'redefined' if name in theirs else 'dropped'}"
        for name, sql in ours.items()
        if theirs.get(name) != sql
    }
    # An analyst's own view is harmless, but a macro can stand in for a function that we call.
    for name in sorted(theirs.keys() - ours.keys()):
        if name.startswith("macro") or not name.split()[1].startswith("main."):
            faults[name] = "is not part of the store's format"
    return {name: Problem(message=f"The {name} {fault}.") for name, fault in faults.items()}


def _stored(reader: Reader) -> Definitions:
    found = {name: _respelled(sql) for name, sql in reader.stream(_CATALOGUE)}
    for name, parameters, _, _ in _rules():
        if ":=" in parameters and name in found:
            found[name] += _defaults(reader, name.split()[1])
    return found


def _defaults(reader: Reader, macro: str) -> str:
    """The catalogue leaves out a macro's defaults. Only its refusal of a call shows them."""
    try:
        reader.rows(f"DESCRIBE FROM evidence.{macro}(no_such_parameter := 0)")
    except duckdb.Error as error:
        return "".join(re.findall(r"\((.*:=.*)\)", str(error).partition("\nLINE")[0]))
    return ""


@cache
def _parsed() -> Definitions:
    """Our SQL through the parser alone. Binding the views is what makes a new store slow."""
    rules = list(_rules())
    with connections.connect() as connection:
        connection.execute(
            f"ATTACH ':memory:' AS evidence; USE evidence; {schema.script('tables')}"
        )
        found = {name: _respelled(sql) for name, sql in connection.execute(_TABLES).fetchall()}
        spelled = connection.execute(
            "SELECT json_deserialize_sql(json_serialize_sql(unnest(?::VARCHAR[])))",
            [[f"SELECT {body}" if scalar else body for _, _, scalar, body in rules]],
        ).fetchall()
    for (name, parameters, scalar, _), (sql,) in zip(rules, spelled, strict=True):
        head = f"({re.sub(' := [^,]*', '', parameters)}) " * name.startswith("macro")
        defaults = parameters * (":=" in parameters)
        found[name] = _respelled(head + sql.removeprefix("SELECT " * scalar)) + defaults
    return found


@cache
def _built() -> Definitions:
    with TemporaryDirectory() as folder:
        connections.create(path := Path(folder, "evidence.duckdb"), "verify")
        with connections.connect() as connection:
            connections.attach(connection, path, read_only=True)
            return _stored(Reader(connection, Objects(path.parent)))


def _rules() -> Iterator[tuple[str, str, bool, str]]:
    """Each view's and macro's name, its parameters, whether it is a scalar, and its body."""
    for kind, name, rest in schema.statements():
        if kind != "TABLE" and (head := _HEAD.match(rest)):
            yield (
                f"{kind.lower()} {name if '.' in name else f'main.{name}'}",
                " ".join((head["parameters"] or "").split()),
                kind == "MACRO" and not head["table"],
                rest[head.end() :],
            )


def _respelled(sql: str) -> str:
    """Without what a trip through the file changes, such as the order of an EXCLUDE."""
    sql = sql.replace(" AS MATERIALIZED (", " AS (").replace(" AS TIMESTAMP_US)", " AS TIMESTAMP)")
    return re.sub(
        r'(?<= EXCLUDE \()[\w", .]+', lambda found: ", ".join(sorted(found[0].split(", "))), sql
    )
