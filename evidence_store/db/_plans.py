"""Running the resolver on rows that are handed to it, with plans that are made once.

DuckDB plans a query anew whenever it reads a table, and planning the resolver takes far longer
than running it. So each process has the resolver's own SQL in a database without tables, where
`record.claims` is spelled `record_claims` and arrives as a parameter.
"""

import json
import os
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache

from duckdb import DuckDBPyConnection

from evidence_store.db import schema
from evidence_store.db.connections import connect, literal
from evidence_store.db.reader import named_rows
from evidence_store.db.records import Row, canonical_bytes
from evidence_store.models.base import storable

_PARAMETER = re.compile(r"\$(\w+)")
_LAST_POSITION = str(2**63 - 1)
# Columns that no rule names, but that callers read.
_PASSED_ON = ("provider",)


@cache
def columns() -> dict[str, dict[str, str]]:
    """For each table, the columns that the resolver names, and so could depend on."""
    named = {*re.findall(r"\w+", _script()), *_PASSED_ON}
    return {
        table: {column: kind for column, kind in kinds.items() if column in named}
        for table, kinds in schema.columns().items()
    }


@cache
def tables_of(query: str) -> frozenset[str]:
    """Those that it reads, itself or through macros."""
    called = (_macros()[name] for name in re.findall(r"(resolver\.\w+)\(", query))
    return frozenset(re.findall(r"\brecord\.(\w+)", query)).union(*map(tables_of, called))


def run(query: str, tables: Mapping[str, Sequence[Row]], given: Mapping[str, object]) -> list[Row]:
    """Each `$name` is text, for the query to cast: JSON, unless it is a string or a time.

    `$up_to` is a number. Without it no row is hidden, which is quicker.
    """
    values = {name: value for name, value in given.items() if value is not None}
    plan = _plan(query, frozenset(tables), frozenset(values))
    arguments = {name: _as_text({**values, **tables}[name]) for name in _PARAMETER.findall(plan)}
    return _planner_of(os.getpid()).run(plan, arguments)


def plan_ahead(query: str, tables: Iterable[str], given: Iterable[str]) -> None:
    """Have a process's first plan made on another core, while this one fetches its rows."""
    if not (planner := _planner_of(os.getpid())).names:
        plan = _plan(query, frozenset(tables), frozenset(given))
        # It would inherit `daemon` from a server's thread, and DuckDB aborts if one is cut off.
        threading.Thread(target=planner.prepare, args=(plan,), daemon=False).start()


class _Planner:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._connection: DuckDBPyConnection | None = None
        self._mutex = threading.RLock()

    def prepare(self, plan: str) -> str:
        with self._mutex:
            if plan not in self.names:
                self._connection = self._connection or _with_resolver()
                self._connection.execute(f"PREPARE plan_{len(self.names)} AS {plan}")
                self.names[plan] = f"plan_{len(self.names)}"
            return self.names[plan]

    def run(self, plan: str, arguments: Mapping[str, str]) -> list[Row]:
        listed = ", ".join(f'"{name}" := {literal(text)}' for name, text in arguments.items())
        with self._mutex:
            name = self.prepare(plan)
            assert self._connection
            return named_rows(self._connection.execute(f"EXECUTE {name}({listed})"))


@cache
def _planner_of(process: int) -> _Planner:
    """A forked child makes its own, and never closes its parent's."""
    return _Planner()


def _with_resolver() -> DuckDBPyConnection:
    """The tables are there only while the macros are made: one that is not handed is an error."""
    connection = connect(threads=1)
    tables = set(re.findall(r"\brecord_(\w+)", _script()))
    for table in tables:
        kinds = ", ".join(f'"{column}" {kind}' for column, kind in columns()[table].items())
        connection.execute(f"CREATE TABLE record_{table} ({kinds})")
    connection.execute(_script() + "".join(f"DROP TABLE record_{table};" for table in tables))
    return connection


@cache
def _macros() -> dict[str, str]:
    return {name: re.sub("--.*", "", body) for _, name, body in schema.statements()}


@cache
def _script() -> str:
    return re.sub(r"--.*", "", schema.script("resolver")).replace("record.", "record_")


@cache
def _plan(query: str, tables: frozenset[str], given: frozenset[str]) -> str:
    up_to = "$up_to::BIGINT" if "up_to" in given else _LAST_POSITION
    query = query.strip().replace("record.", "record_").replace("$up_to", up_to)
    # Each parameter is read from a CTE, since one that occurs twice has the query planned anew.
    heads = []
    for name in sorted(set(_PARAMETER.findall(query))):
        heads += [f"given_{name} AS (SELECT ${name}::VARCHAR)"] if name in given else []
        value = f"(FROM given_{name})" if name in given else "NULL::VARCHAR"
        query = re.sub(rf"\${name}\b", value, query)
    for table in sorted(tables):
        rows = f"from_json_strict(${table}::VARCHAR, '{json.dumps([columns()[table]])}')"
        heads.append(f"record_{table} AS (SELECT unnest({rows}, max_depth := 2))")
    rest = f",{query.removeprefix('WITH')}" if query.startswith("WITH") else query
    return f"WITH {', '.join(heads)} {rest}"


def _as_text(value: object) -> str:
    if isinstance(value, str | datetime):
        return storable(str(value))
    return canonical_bytes(value).decode()
