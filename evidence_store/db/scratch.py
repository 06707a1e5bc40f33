"""Scratch folders. One whose process was killed is removed when the next is made beside it."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from evidence_store.db.files import WINDOWS
from evidence_store.db.locks import locked
from evidence_store.errors import StoreError

_PREFIX = ".evidence-store-scratch-"
_LOCK = "owner.lock"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """In the system's temporary folder, unless another is named."""
    parent, owner = parent or Path(tempfile.gettempdir()), os.getpid()
    remove_abandoned(parent)
    folder = parent / f"{_PREFIX}{secrets.token_hex(8)}"
    folder.mkdir(mode=0o700)
    held = ExitStack()
    try:
        held.enter_context(locked(folder / _LOCK, exclusive=True, deadline=0))
        (folder / "ready").touch()  # until now, a free lock did not mean that it was abandoned
        yield folder
    finally:
        if os.getpid() == owner:  # a forked child shares its parent's folder
            if WINDOWS:
                held.close()
            shutil.rmtree(folder, ignore_errors=True)
            held.close()


def scratch_folders(parent: Path) -> list[Path]:
    return list(parent.glob(f"{_PREFIX}*"))


def remove_abandoned(parent: Path) -> None:
    for folder in scratch_folders(parent):
        with suppress(OSError, StoreError):  # it is in use, gone, or someone else's
            if (folder / "ready").exists() and not folder.is_symlink():
                with locked(folder / _LOCK, exclusive=True, deadline=0):
                    pass
                shutil.rmtree(folder)
