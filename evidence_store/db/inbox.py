"""Responses and pages that could not be committed yet. The next write takes them in."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path

from pydantic import ValidationError

from evidence_store.db.files import write_durably
from evidence_store.db.records import sha256
from evidence_store.models.base import Model
from evidence_store.models.calls import Exchange
from evidence_store.models.captures import Capture

_ABANDONED_SECONDS = 600


class InboxEntry(Model):
    """One thing as it arrived, with its secrets already masked."""

    actor: str
    item: Capture | Exchange


class Inbox:
    def __init__(self, root: Path) -> None:
        self.folder = root / "inbox"

    def put(self, entry: InboxEntry) -> Path:
        content = entry.model_dump_json().encode()
        path = self.folder / f"{time.time_ns()}-{sha256(content)[:16]}.json"
        write_durably(path, content)
        return path

    def waiting(self) -> list[Path]:
        """Oldest first, so that a 304 comes after the page that it confirms."""
        return sorted(self.folder.glob("[!.]*.json"))

    def remove_abandoned(self) -> None:
        """The inbox is written without the lock, so only its age shows a file to be abandoned."""
        for scratch in self.folder.glob(".*.tmp"):
            with suppress(FileNotFoundError):
                if scratch.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    scratch.unlink()

    def batches(self, size: int) -> Iterator[tuple[str, dict[Path, InboxEntry]]]:
        """A few entries of one actor at a time."""
        for actor, run in groupby(self._parcels(), key=lambda found: found[1].actor):
            while batch := dict(islice(run, size)):
                yield actor, batch

    def _parcels(self) -> Iterator[tuple[Path, InboxEntry]]:
        for path in self.waiting():
            # Another process may have taken it. A damaged one stays, for `verify` to name.
            with suppress(FileNotFoundError, ValidationError):
                yield path, InboxEntry.model_validate_json(path.read_bytes())
