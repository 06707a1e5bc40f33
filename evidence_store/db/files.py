"""Writing a file so that, after a crash, it is there whole or not at all."""

import errno
import glob
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

WINDOWS = sys.platform == "win32"
"""There, an open file cannot be replaced, a folder cannot be opened, and there is no `fcntl`."""

# What a network share or a FAT disk answers when it lacks an operation.
_UNSUPPORTED = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS, errno.EPERM)


@contextmanager
def replacing(path: Path, scratch_in: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path, then make what was written there durable under `path`."""
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
        sync(path.parent.parent)
    scratch = (scratch_in or path.parent) / f".{path.name}.{secrets.token_hex(4)}.tmp"
    try:
        yield scratch
        sync(scratch)
        scratch.replace(path)
        sync(path.parent)
    finally:
        scratch.unlink(missing_ok=True)


def write_durably(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def remove_scratch(path: Path) -> None:
    """Remove what crashed writers of `path` left. Only for a caller who alone may write it."""
    for scratch in path.parent.glob(f".{glob.escape(path.name)}.*.tmp*"):
        scratch.unlink()


def copy_access(original: Path, copy: Path) -> None:
    """Give a copy the mode and the owner of a file, which is not opened."""
    with _if_supported():
        shutil.copymode(original, copy)
    if hasattr(os, "chown"):
        status = original.stat()
        with _if_supported():
            os.chown(copy, status.st_uid, status.st_gid)


def sync(path: Path) -> None:
    if not path.is_dir():
        _flush(path, os.O_RDWR if WINDOWS else os.O_RDONLY)
    elif not WINDOWS:  # which journals a rename itself
        with _if_supported():
            _flush(path, os.O_RDONLY)


def _flush(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
            import fcntl

            with suppress(OSError):  # not every file system can do more
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


@contextmanager
def _if_supported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
