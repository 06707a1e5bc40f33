"""One export: any of the three forms, all of the same moment."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import duckdb

from evidence_store.db.database import Database
from evidence_store.db.files import remove_scratch, replacing
from evidence_store.errors import InputError, StoreError
from evidence_store.export import warc_file
from evidence_store.export.dataset import STATE_FOLDER, Share
from evidence_store.export.destinations import Bucket, Folder, is_url
from evidence_store.export.frozen import Frozen, Tree, freeze, head_of, workspace
from evidence_store.export.outputs import output_file, outside
from evidence_store.models.exports import DatabaseCopy, Export
from evidence_store.models.receipts import Progress

_Typed = str | PathLike[str] | None

# A client names a database after its file, and cannot tell it from a schema of the same name.
_SCHEMAS = ("record", "resolver")
# DuckDB fills whatever memory it is allowed, so it gets more only after it has run out.
_MEGABYTES = (512, 1024, 2048)


@dataclass(frozen=True)
class Targets:
    duckdb: Path | None
    warc: Path | None
    parquet: Path | str | None
    """A folder, or a URL."""

    @classmethod
    def named(cls, database: Database, duckdb: _Typed, warc: _Typed, parquet: _Typed) -> Self:
        copy, pages = (output_file(database, each) if each else None for each in (duckdb, warc))
        if is_url(parquet):
            return cls(copy, pages, str(parquet))
        return cls(copy, pages, outside(database, parquet) if parquet else None)

    def __post_init__(self) -> None:
        named = [target for target in vars(self).values() if target]
        if not named:
            raise InputError("Say what to write: --duckdb FILE, --warc FILE or --parquet DIR.")
        if len(set(named)) < len(named):
            raise InputError("Two forms cannot share a path. Give each its own.")
        if self.duckdb and self.duckdb.name.partition(".")[0].lower() in _SCHEMAS:
            raise InputError(
                f"DuckDB would mistake {self.duckdb.name} for a schema in it. Choose another name."
            )


def export(
    database: Database,
    targets: Targets,
    tree: Tree,
    megabytes: int | None,
    progress: Progress | None,
) -> Export:
    """The caller keeps erasures out meanwhile."""
    if megabytes is not None and megabytes < 1:
        raise InputError("Give --memory as a number of megabytes, such as 512.")
    if targets.duckdb and database.pending_wipes.pending:
        raise StoreError(
            "An erasure was interrupted, and a copy would hold what it erased. Run `erase` again."
        )
    *lower, highest = [megabytes] if megabytes else _MEGABYTES
    with _explained(highest):
        for limit in lower:
            with suppress(duckdb.OutOfMemoryException):
                return _export(database, targets, tree, limit, progress)
        return _export(database, targets, tree, highest, progress)


def _export(
    database: Database, targets: Targets, tree: Tree, megabytes: int, progress: Progress | None
) -> Export:
    with workspace(database) as folder:
        with database.reading() as reader:
            head = head_of(reader)
        share = _share(targets.parquet, head["store_id"]) if targets.parquet else None
        only_parquet = not (targets.duckdb or targets.warc)
        if share and share.earlier and only_parquet and (current := share.current(head)):
            return Export(**vars(share.earlier), parquet=current)
        with freeze(database, folder, tree, megabytes) as frozen:
            moment, continues = frozen.moment(share.earlier if share else None)
            if share and not continues:
                raise share.refuse()
            for path in filter(None, (targets.duckdb, targets.warc)):
                remove_scratch(path)
            return Export(
                **vars(moment),
                duckdb=_copy(frozen, targets.duckdb) if targets.duckdb else None,
                warc=warc_file.write(frozen, moment, targets.warc) if targets.warc else None,
                parquet=share.update(frozen, moment, progress) if share else None,
            )


def _share(target: Path | str, store_id: str) -> Share:
    scratch = f"{STATE_FOLDER}/{store_id}.part"
    return Share(Bucket(target) if isinstance(target, str) else Folder(target, scratch), store_id)


def _copy(frozen: Frozen, path: Path) -> DatabaseCopy:
    with replacing(path) as scratch:
        shutil.copyfile(frozen.path, scratch)
        # The log of an earlier file here would be replayed into this one.
        Path(f"{path}.wal").unlink(missing_ok=True)
    return DatabaseCopy(path=path, size=path.stat().st_size)


@contextmanager
def _explained(megabytes: int) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise StoreError(
            f"The export needs more than {megabytes} MB of memory. Allow more with --memory."
        ) from error
    except (OSError, duckdb.Error) as error:
        words = str(error).partition("\n")[0]
        raise StoreError(
            f"The export stopped: {words}. Check the path, its permissions, and the free space "
            "there and in the store's folder. Then export again."
        ) from error
