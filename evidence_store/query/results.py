"""A query's rows as JSON, as CSV, or as a frame of another library."""

import csv
import json
import math
import shutil
from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TextIO

from duckdb import DuckDBPyConnection
from pydantic_core import to_jsonable_python

from evidence_store.db.files import replacing
from evidence_store.db.records import Row
from evidence_store.errors import InputError
from evidence_store.formats.cells import defused
from evidence_store.query.sandbox import Select

_BATCH = 2048
_SPOOL_BYTES = 16 << 20
# JSON lets these stand, but a terminal must not get them, and its own escapes are not JSON.
_CONTROLS = {code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}


class Frame(StrEnum):
    ROWS = "rows"
    ARROW = "arrow"
    PANDAS = "pandas"
    POLARS = "polars"


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"


_NEEDS = {Frame.ARROW: ["pyarrow"], Frame.PANDAS: ["pandas"], Frame.POLARS: ["polars", "pyarrow"]}


def frame(select: Select, kind: Frame) -> Any:
    if missing := [name for name in _NEEDS.get(kind, []) if not find_spec(name)]:
        raise InputError(f"{kind} output needs another package: pip install {' '.join(missing)}")
    if kind in (Frame.ROWS, Frame.PANDAS):
        with select.result() as result:
            return list(rows_of(result)) if kind is Frame.ROWS else result.df()
    # DuckDB warns when Arrow is taken from a cursor, and not when it is taken from a table.
    with select.result("CREATE TEMP TABLE framed AS {}") as connection:
        table = connection.table("temp.framed").to_arrow_table()
    return table if kind is Frame.ARROW else import_module("polars").from_arrow(table)


def save(select: Select, form: Format | None, path: Path) -> int:
    try:
        form = form or Format(path.suffix[1:].lower())
    except ValueError:
        raise InputError(
            f"The ending of {path.name} is not one of: {', '.join(Format)}. "
            "Choose one with --format, or by the file's ending."
        ) from None
    if form is Format.PARQUET:
        return select.to_parquet(path)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        return _write(select, form, file)


def write(select: Select, form: Format, file: TextIO) -> int:
    """Returns how many rows there were. They are spooled first, so that a slow reader of the
    file does not hold the store, and a query that fails midway writes nothing."""
    if form is Format.PARQUET:
        raise InputError("Parquet is not text. Name a file for it with -o.")
    with SpooledTemporaryFile(_SPOOL_BYTES, "w+", encoding="utf-8", newline="") as spool:
        count = _write(select, form, spool)
        spool.seek(0)
        shutil.copyfileobj(spool, file)
    return count


def _write(select: Select, form: Format, file: IO[str]) -> int:
    count = 0
    with select.result() as result:
        table = csv.writer(file)
        if form is Format.CSV:
            table.writerow(defused(column[0]) for column in result.description)
        file.write("[" if form is Format.JSON else "")
        for count, row in enumerate(rows_of(result), 1):
            if form is Format.CSV:
                table.writerow(
                    defused(v) if isinstance(v, str) else as_text(v) for v in row.values()
                )
            elif form is Format.JSON:
                file.write(f"{',' if count > 1 else ''}\n{as_json(row)}")
            else:
                file.write(f"{as_json(row)}\n")
        file.write("]\n" if form is Format.JSON else "")
    return count


def rows_of(result: DuckDBPyConnection) -> Iterator[Row]:
    columns = [column[0] for column in result.description]
    while batch := result.fetchmany(_BATCH):
        yield from (dict(zip(columns, row, strict=True)) for row in batch)


def as_json(value: object) -> str:
    return json.dumps(jsonable(value), ensure_ascii=False).translate(_CONTROLS)


def as_text(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, bytes):
        return defused(jsonable(value))
    plain = jsonable(value)
    return "" if plain is None else plain if isinstance(plain, str) else as_json(plain)


def jsonable(value: object) -> Any:
    """Times are RFC 3339, decimals are numbers, and bytes are text with \\x for what is not."""
    match value:
        case None | str() | int():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case bytes():
            return value.decode(errors="backslashreplace")
        case dict():
            return {str(key): jsonable(item) for key, item in value.items()}
        case list() | tuple():
            return [jsonable(item) for item in value]
    return to_jsonable_python(value, fallback=str)
