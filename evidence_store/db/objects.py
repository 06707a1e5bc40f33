"""Page bodies: one zstd file for each, named by the SHA-256 of its content."""

from pathlib import Path

import zstandard

from evidence_store.db.files import replacing
from evidence_store.db.records import sha256
from evidence_store.errors import StoreError

# Level 9 is about a tenth smaller than the default, and still far quicker than reading the page.
_LEVEL = 9


def compressed(body: bytes) -> bytes:
    return zstandard.compress(body, _LEVEL)


class Objects:
    def __init__(self, root: Path) -> None:
        self.folder = root / "objects"

    def path(self, name: str) -> Path:
        return self.folder / name[:2] / f"{name}.zst"

    def put(self, name: str, packed: bytes) -> None:
        if not self.is_intact(name):
            with replacing(self.path(name), scratch_in=self.folder) as scratch:
                scratch.write_bytes(packed)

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
        path = self.path(name)
        try:
            body = zstandard.decompress(path.read_bytes())
        except FileNotFoundError:
            fault = "is missing"
        except (zstandard.ZstdError, MemoryError):
            fault = "cannot be decompressed"
        else:
            if sha256(body) == name:
                return body
            fault = "does not match its SHA-256"
        raise StoreError(f"The body {path} {fault}. Restore it, or ingest the page again.")
