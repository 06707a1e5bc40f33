"""Using a store that cannot be written, for an upgrade, or a write that is rolled back."""

import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from evidence_store.db import migrations
from evidence_store.db._cache import Cache


class UpgradedCopy:
    """A private copy of the database file, with today's definitions. It goes with this object."""

    def __init__(self, original: Path) -> None:
        """The caller has the store's lock."""
        folder = tempfile.mkdtemp(prefix="evidence-store-")
        weakref.finalize(self, _remove, folder, os.getpid())
        self.path = Path(folder, original.name)
        self.memory = Cache()
        self._original, self._state = original, _state(original)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{original}.wal", f"{self.path}.wal")
        shutil.copyfile(original, self.path)
        migrations.upgrade_copy(self.path)

    @property
    def is_current(self) -> bool:
        """Someone else may be able to write the store."""
        return _state(self._original) == self._state


def _state(path: Path) -> list[tuple[int, ...]]:
    found = (file.stat() for file in (path, Path(f"{path}.wal")) if file.exists())
    return [(file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in found]


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked child shares its parent's copy
        shutil.rmtree(folder, ignore_errors=True)
