"""Whether the tables, views and macros are ours. A redefined view lies without changing a row.

DuckDB respells SQL on its way through a file. So ours makes the same trip, and both sides are
spelled by the DuckDB that is running: an upgrade changes neither alone.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import duckdb

from evidence_store.db import connections, schema
from evidence_store.db.objects import Objects
from evidence_store.db.reader import Reader
from evidence_store.db.scratch import scratch_folder
from evidence_store.models.audit import Problem

Definitions = dict[str, str]
"""By kind and name, such as `view main.calls`."""

_TABLES = """
    SELECT format('table {}.{}', schema_name, table_name), sql
    FROM duckdb_tables() WHERE database_name = 'evidence'
"""
_RULES = """
    SELECT
        format('view {}.{}', schema_name, view_name),
        regexp_replace(rtrim(sql, ';'), '^CREATE VIEW \\S+ AS ', '() ')
    FROM duckdb_views() WHERE database_name = 'evidence' AND NOT internal
    UNION ALL
    SELECT
        format('macro {}.{}', schema_name, function_name),
        string_agg(
            format('({}) {}', array_to_string(parameters, ', '), macro_definition)
                || coalesce(list_aggregate(parameter_types, 'string_agg'), ''),
            '' ORDER BY macro_definition
        )
    FROM duckdb_functions() WHERE database_name = 'evidence' AND NOT internal
    GROUP BY ALL
"""
_HEAD = re.compile(r"(?:\((?P<parameters>.*?)\))?\s+AS\b(?P<table> TABLE\b)?", re.DOTALL)
_SHELVED = re.compile(r"(\(.*?\) )WITH shelved AS \((.*)\) ?SELECT 1", re.DOTALL)


def changed_tables(reader: Reader, version: int) -> dict[str, Problem]:
    return _changed(dict(reader.stream(_TABLES)), _expected_tables(version))


def changed_rules(stored: Definitions, version: int) -> dict[str, Problem]:
    """Slow the first time, and needs no lock."""
    return _changed(stored, _expected_rules(version))


def stored_rules(reader: Reader, version: int) -> Definitions:
    """The views and macros."""
    found = {name: _settled(sql) for name, sql in reader.stream(_RULES)}
    for _, name, parameters, _, _ in _rules(version):
        if ":=" in parameters and f"macro {name}" in found:
            found[f"macro {name}"] += _defaults(reader, name)
    return found


def _changed(theirs: Definitions, ours: Definitions) -> dict[str, Problem]:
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


def _defaults(reader: Reader, macro: str) -> str:
    """The catalogue leaves out a macro's defaults. Only its refusal of a call shows them."""
    try:
        reader.rows(f"DESCRIBE FROM evidence.{macro}(no_such_parameter := 0)")
    except duckdb.Error as error:
        return "".join(re.findall(r"\((.*:=.*)\)", str(error).partition("\nLINE")[0]))
    return ""


@cache
def _expected_tables(version: int) -> Definitions:
    tables = (
        f"CREATE TABLE {n}{rest}" for k, n, rest in schema.statements(version) if k == "TABLE"
    )
    with _through_a_file("CREATE SCHEMA record;" + "".join(tables)) as reader:
        return dict(reader.stream(_TABLES))


@cache
def _expected_rules(version: int) -> Definitions:
    """Binding is what makes a new store slow, so each rule goes in a CTE that nothing reads."""
    rules = _rules(version)
    script = [f"CREATE SCHEMA IF NOT EXISTS {name.partition('.')[0]};" for _, name, *_ in rules]
    for _, name, parameters, select, body in rules:
        shelved = f"WITH shelved AS ({select}{body.removesuffix(';')}) SELECT 1"
        script.append(f"CREATE MACRO {name}({parameters}) AS TABLE {shelved};")
    with _through_a_file("".join(script)) as reader:
        found = stored_rules(reader, version)
    for kind, name, _, select, _ in rules:
        unshelved = _SHELVED.sub(r"\1\2", found.pop(f"macro {name}"))
        found[f"{kind} {name}"] = unshelved.replace(select, "", 1)
    return found


@contextmanager
def _through_a_file(script: str) -> Iterator[Reader]:
    with scratch_folder() as folder, connections.connect() as connection:
        with connections.beside(connection, path := Path(folder, "evidence.duckdb")) as fresh:
            connection.execute(f"USE {fresh}; BEGIN; {script}\nCOMMIT; USE memory")
        connection.execute(f"ATTACH {connections.literal(str(path))} AS evidence (READ_ONLY)")
        yield Reader(connection, Objects(path.parent))


@cache
def _rules(version: int) -> list[tuple[str, str, str, str, str]]:
    """Each view's and macro's kind, name, parameters, what makes a query of its body, and that."""
    rules = []
    for kind, name, rest in schema.statements(version):
        if kind != "TABLE" and (head := _HEAD.match(rest)):
            select = "SELECT " if kind == "MACRO" and not head["table"] else ""
            name = name if "." in name else f"main.{name}"
            rules.append((kind.lower(), name, head["parameters"] or "", select, rest[head.end() :]))
    return rules


def _settled(sql: str) -> str:
    """DuckDB shuffles the columns of an EXCLUDE each time that it writes one."""
    return re.sub(
        r'(?<= EXCLUDE \()[\w", .]+', lambda found: ", ".join(sorted(found[0].split(", "))), sql
    )
