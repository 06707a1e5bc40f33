"""Where a command may write: anywhere but over a store."""

from os import PathLike
from pathlib import Path

from evidence_store.db.database import Database
from evidence_store.errors import InputError


def output_file(database: Database, typed: str | PathLike[str]) -> Path:
    if "://" in str(typed):
        raise InputError("Only `export --parquet` writes to a URL. Name a local file.")
    check_replaceable(database, path := outside(database, typed))
    return path


def check_replaceable(database: Database, path: Path) -> None:
    if path.exists() and not path.is_file():
        what = "a folder" if path.is_dir() else "not an ordinary file"
        raise InputError(f"{path} is {what}. Name a file.")
    if (path := path.resolve()) == database.path:
        raise InputError(f"{path} is the store's own database. Name another file.")
    if path.name == database.path.name and path.with_name("turn.lock").exists():
        raise InputError(f"{path} is the record of another store. Name another file.")


def outside(database: Database, typed: str | PathLike[str]) -> Path:
    path = Path(typed).expanduser().resolve()
    if path.is_relative_to(database.root):
        raise InputError(f"{path} is inside the store. Name a place outside it.")
    return path
