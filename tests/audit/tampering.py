"""What someone with the files can do to a store, and ways to look into those files."""

import re
import shutil
from contextlib import contextmanager, suppress

import duckdb
import zstandard

from evidence_store import Store
from evidence_store.db import schema


@contextmanager
def opened(store):
    with duckdb.connect(store.path / "evidence.duckdb") as client:
        yield client


def tamper(store, sql):
    with opened(store) as client:
        client.execute(sql)


def copy_of(store, folder):
    return Store(shutil.copytree(store.path, folder), actor=store.actor)


def messages(verification):
    assert not verification.ok
    return "\n".join(problem.message for problem in verification.problems)


def _unpacked(content):
    """With what its zstd frames hold, as far as they can be read. DuckDB's file has them too."""
    pieces = [content]
    for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), content):
        with suppress(zstandard.ZstdError):
            unpacker = zstandard.ZstdDecompressor().decompressobj()
            pieces.append(unpacker.decompress(content[frame.start() :]))
    return b"".join(pieces)


def places_of(marker, store):
    """The tables and the files that hold a marker, in any case."""
    marker = marker.lower()
    files = {
        path.relative_to(store.path).as_posix(): path.read_bytes()
        for path in store.path.rglob("*")
        if path.is_file()
    }
    found = {name for name, held in files.items() if marker.encode() in _unpacked(held).lower()}
    holds = f"contains(lower(t::VARCHAR), '{marker}')"
    each = (
        f"SELECT '{table}' FROM record.{table} AS t WHERE {holds}" for table in schema.columns()
    )
    return found | {name for row in store.sql(" UNION ".join(each)) for name in row.values()}
