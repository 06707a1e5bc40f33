"""Where a command may write: anywhere but over a store."""

from os import PathLike
from pathlib import Path

from evidence_store.errors import InputError
from evidence_store.storage.database import Database


def output_file(database: Database, typed: str | PathLike[str]) -> Path:
    if "://" in str(typed):
        raise InputError("Only `export --parquet` writes to a URL. Name a local file.")
    path = outside(database, typed)
    if path.exists() and not path.is_file():
        raise InputError(f"{typed} is not an ordinary file. Name a file.")
    if path.name == database.path.name and path.with_name("turn.lock").exists():
        raise InputError(f"{path} is the record of another store. Name another file.")
    return path


def outside(database: Database, typed: str | PathLike[str]) -> Path:
    path = Path(typed).expanduser().resolve()
    if path.is_relative_to(database.root):
        raise InputError(f"{path} is inside the store. Name a place outside it.")
    return path
