"""Rows as canonical JSON, written by DuckDB, which is many times quicker at it than Python.

`db.records` is the recipe. This only has to agree with it nearly always: a record that fails
here is put to the recipe before it is called damaged.
"""

from collections.abc import Iterable

from evidence_store.db import schema


def members(table: str, columns: Iterable[str]) -> str:
    """SQL for the members of a row's JSON object, without the braces. NULLs are left out."""
    kinds = schema.columns()[table]
    pairs = (f"""'"{c}":' || {_value(f'"{c}"', kinds[c])}""" for c in sorted(columns))
    return f"concat_ws(',', {', '.join(pairs)})"


def _value(column: str, kind: str) -> str:
    if kind == "TIMESTAMPTZ[]":
        return f"to_json([{_instant('t')} FOR t IN {column}])"
    if kind == "TIMESTAMPTZ":
        text = _instant(column)
    elif kind == "BLOB":
        text = f"to_base64({column})"
    elif kind.startswith(("DECIMAL", "DOUBLE")):
        text = column
    else:
        return column if kind in ("BIGINT", "INTEGER", "BOOLEAN") else f"to_json({column})"
    return f"""'"' || {text} || '"'"""


def _instant(column: str) -> str:
    return f"strftime(make_timestamp(epoch_us({column})), '%Y-%m-%dT%H:%M:%S.%fZ')"
