"""Page bodies and their attachments: one zstd file for each, named by its content's SHA-256.

A file is whole, or a delta against a whole body that the record also has. Files are written only
under the exclusive lock, and are read without any.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import zstandard

from evidence_store.db import deltas
from evidence_store.db.files import replacing
from evidence_store.db.records import sha256
from evidence_store.errors import StoreError

# Level 9 is about a tenth smaller than the default, and still far quicker than reading the page.
_LEVEL = 9
# A body whose delta would be a larger share of its whole file is kept whole, and is the next base.
_LARGEST_SHARE = 1 / 3
BODIES_PER_BASE = 64
"""Limits what one damaged file takes with it, and what the erasure of one body must rewrite."""

ATTACHMENTS = {"raw": "raw_sha256", "screenshot": "screenshot_sha256"}
"""What a capture may have beside its body, and the snapshot's column that names the file."""


def uses(snapshots: str = "record.snapshots") -> str:
    """SQL for each use of a file by a snapshot: its `seq`, `id` and `url`, a `role` and a `name`.

    It fits a store of any format, since it takes the columns that are there.
    """
    roles = "|".join(["sha256", *ATTACHMENTS.values()])
    return (
        f"(UNPIVOT (SELECT seq, id, url, COLUMNS('^({roles})$') FROM {snapshots})"
        " ON COLUMNS('sha256$') INTO NAME role VALUE name)"
    )


def compressed(body: bytes) -> bytes:
    return zstandard.compress(body, _LEVEL)


class File(NamedTuple):
    name: str
    inode: int
    """A body that is written again gets a new one."""


class _Unreadable(Exception):
    """Says which file, and why."""


class Objects:
    def __init__(self, root: Path) -> None:
        self.folder = root / "objects"

    def path(self, name: str) -> Path:
        return self.folder / name[:2] / f"{name}.zst"

    def names(self) -> Iterator[str]:
        """Of all files, also those of a write that never committed."""
        return (path.stem for path in self.folder.glob("??/*.zst"))

    def add(self, name: str, body: bytes, packed: bytes, earlier: Sequence[str]) -> None:
        """For a body that the record lacks. `earlier` are those of its source, the newest last."""
        # A delta that a killed write left may have a base that was never recorded.
        if self.base_of(name) or not self.is_intact(name):
            self._write(name, self._smallest(body, packed, earlier))

    def repair(self, name: str, packed: bytes) -> None:
        """For a body that the record has. It may be a base, so it is put back whole."""
        if not self.is_intact(name):
            self._write(name, packed)

    def base_of(self, name: str) -> str | None:
        with suppress(FileNotFoundError), self.path(name).open("rb", buffering=0) as file:
            return deltas.base_of(file.read(deltas.HEADER_BYTES))
        return None

    def bases(self, known: Mapping[File, str | None]) -> dict[File, str | None]:
        """Of every file. Those in an earlier result, `known`, are not opened again."""
        found: dict[File, str | None] = {}
        for folder in self.folder.glob("??/"):
            with os.scandir(folder) as entries:
                files = [File(e.name[:-4], e.inode()) for e in entries if e.name.endswith(".zst")]
            found |= {f: known[f] if f in known else self.base_of(f.name) for f in files}
        return found

    def rebase(self, names: Iterable[str]) -> None:
        """Write bodies again so that they need only each other. Each is readable at every step."""
        earlier: list[str] = []
        for name in names:
            try:
                body = self.get(name)
            except StoreError:
                if (base := self.base_of(name)) and not self.is_intact(base):
                    raise StoreError(
                        f"Nothing was erased, because other pages need {self.path(base)}, which is "
                        "missing or damaged. Restore it first, or erase the whole source."
                    ) from None
                continue  # It is lost already, and `verify` goes on saying so.
            self._write(name, self._smallest(body, compressed(body), earlier))
            earlier.append(name)

    def remove_scratch(self) -> None:
        """Bodies are written under the exclusive lock, which the caller has."""
        for scratch in self.folder.glob(".*.tmp"):
            scratch.unlink()

    def is_intact(self, name: str | None) -> bool:
        try:
            return name is None or self.get(name) is not None
        except StoreError:
            return False

    def get(self, name: str) -> bytes:
        try:
            return self._read(name, ())
        except _Unreadable as fault:
            raise StoreError(f"The body {fault}. Restore it, or ingest the page again.") from None

    def _read(self, name: str, needed_by: tuple[str, ...]) -> bytes:
        path, packed = self.path(name), self._packed(name)
        base, needed = deltas.base_of(packed), (*needed_by, name)
        if base in needed:
            raise _Unreadable(f"{path} is its own base")
        try:
            if base:
                body = deltas.patched(packed, self._read(base, needed))
            else:
                body = zstandard.decompress(packed)
        except zstandard.ZstdError:
            raise _Unreadable(f"{path} cannot be decompressed") from None
        except MemoryError:
            if (
                base
                and zstandard.frame_content_size(packed[deltas.HEADER_BYTES :])
                <= deltas.LARGEST_BODY
            ):
                raise  # it may be sound, and must not be given up with its base
            raise _Unreadable(f"{path} cannot be decompressed") from None
        except _Unreadable as fault:
            if self._packed(name) != packed:  # an erasure took the base, and rewrote this first
                return self._read(name, needed_by)
            raise _Unreadable(f"{path} needs its base, and {fault}") from None
        if sha256(body) != name:
            raise _Unreadable(f"{path} does not match its SHA-256")
        return body

    def _packed(self, name: str) -> bytes:
        try:
            return self.path(name).read_bytes()
        except FileNotFoundError:
            raise _Unreadable(f"{self.path(name)} is missing") from None

    def _smallest(self, body: bytes, packed: bytes, earlier: Sequence[str]) -> bytes:
        if not earlier or len(body) > deltas.LARGEST_BODY:
            return packed
        name = self.base_of(earlier[-1]) or earlier[-1]
        if name not in earlier[1 - BODIES_PER_BASE :] or self.base_of(name):
            return packed
        with suppress(StoreError):
            if len(base := self.get(name)) <= deltas.LARGEST_BODY:
                delta = deltas.delta(body, name, base)
                small = len(delta) <= len(packed) * _LARGEST_SHARE
                if small and deltas.patched(delta, base) == body:
                    return delta
        return packed

    def _write(self, name: str, packed: bytes) -> None:
        with replacing(self.path(name), scratch_in=self.folder) as scratch:
            scratch.write_bytes(packed)
