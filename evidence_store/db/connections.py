"""Opening DuckDB: in memory first, with the store's file attached while the lock is held."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from evidence_store.db import schema
from evidence_store.db.files import remove_scratch, replacing
from evidence_store.db.objects import Objects
from evidence_store.db.writer import Writer
from evidence_store.errors import StoreFormatError

# Small row groups keep an append cheap, and let a lookup by `seq` skip nearly all of a table.
_WRITING = "ROW_GROUP_SIZE 8192"
# 1.4 is the oldest stock client that must be able to read a store. Small blocks keep a small
# store small.
_CREATING = f"{_WRITING}, STORAGE_VERSION 'v1.4.0', BLOCK_SIZE 16384"


def connect(**settings: str | bool | int) -> DuckDBPyConnection:
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": "", **settings}
    )
    connection.execute(
        "SET TimeZone = 'UTC'; SET python_enable_replacements = false; "
        "SET enable_progress_bar = false"
    )
    return connection


def attach(connection: DuckDBPyConnection, path: Path, *, read_only: bool) -> int:
    """Attach a store's database and return its format, unless that is newer than this release."""
    _attach(connection, path, "READ_ONLY" if read_only else _WRITING)
    try:
        [(version,)] = connection.execute(
            "SELECT max(format_version) FROM record.format"
        ).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException):
        version = None
    if version is None:
        raise StoreFormatError(f"{path} is not an evidence store. Name another folder.")
    if version < 1:
        raise StoreFormatError(f"record.format in {path} is damaged. Restore it from a backup.")
    if version > schema.FORMAT_VERSION:
        raise StoreFormatError(
            f"{path.parent} has format {version}, and this release knows formats up to "
            f"{schema.FORMAT_VERSION}. Upgrade evidence-store. The store was not changed."
        )
    return int(version)


def detach(connection: DuckDBPyConnection) -> None:
    connection.execute("USE memory; DETACH evidence")


def create(path: Path, actor: str) -> None:
    """Build an empty store aside, so that no one ever sees half of one."""
    remove_scratch(path)
    with replacing(path) as scratch, connect() as connection:
        _attach(connection, scratch, _CREATING)
        connection.begin()
        define(connection, schema.definitions())
        writer = Writer(connection, Objects(path.parent), actor)
        identity = {"format_version": schema.FORMAT_VERSION, "store_id": secrets.token_hex(16)}
        writer.append("format", format=identity)
        writer.seal()
        connection.commit()
        connection.execute("CHECKPOINT")


@contextmanager
def beside(connection: DuckDBPyConnection, path: Path) -> Iterator[str]:
    """Attach a new, bare database in the store's format, and yield its name."""
    connection.execute(f"ATTACH {literal(str(path))} AS fresh (TYPE duckdb, {_CREATING})")
    try:
        yield "fresh"
    finally:
        connection.execute("DETACH fresh")


def define(connection: DuckDBPyConnection, script: str) -> None:
    connection.execute(script)
    connection.execute(
        ";".join(f"COMMENT ON {name} IS {literal(words)}" for name, words in schema.comments())
    )


def literal(text: str) -> str:
    """For the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def _attach(connection: DuckDBPyConnection, path: Path, options: str) -> None:
    connection.execute(
        f"ATTACH {literal(str(path))} AS evidence (TYPE duckdb, {options}); USE evidence"
    )
