"""Reading an older store that cannot be written, and so cannot be upgraded."""

import shutil
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

from evidence_store.db import migrations
from evidence_store.db._cache import Cache
from evidence_store.db.scratch import scratch_folder


class UpgradedCopy:
    """A private copy of the database file, with today's definitions. It goes with this object."""

    def __init__(self, original: Path) -> None:
        """The caller has the store's lock."""
        stack = ExitStack()
        folder = stack.enter_context(scratch_folder())
        weakref.finalize(self, stack.close)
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
