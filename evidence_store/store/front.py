"""What every part of `Store` stands on: the folder, the actor, and turns at the database."""

import getpass
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from evidence_store.errors import InputError
from evidence_store.storage.database import Database
from evidence_store.storage.reader import Reader
from evidence_store.storage.writer import Writer

StrPath = str | os.PathLike[str]
Member = TypeVar("Member", bound=StrEnum)


class Front:
    def __init__(self, path: StrPath | None = None, *, actor: str | None = None) -> None:
        """Name a store. Nothing is opened or created until it is used, and nothing stays open.

        `path` defaults to $EVIDENCE_STORE, then ./.evidence. `actor`, the name that goes on what
        is recorded, defaults to $EVIDENCE_ACTOR, then the login name.
        """
        self._database = Database.at(Path(path or os.environ.get("EVIDENCE_STORE") or ".evidence"))
        self.actor = (actor or os.environ.get("EVIDENCE_ACTOR") or "").strip() or _login_name()
        if "?" in str(self.path):
            raise InputError(
                f"DuckDB cannot write under a ? as in {self.path}. Name another folder."
            )
        if self.path.is_file():
            raise InputError(f"{self.path} is a file, and a store is a folder. Name the folder.")

    @property
    def path(self) -> Path:
        return self._database.root

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r}, actor={self.actor!r})"

    def __getstate__(self) -> tuple[Path, str]:
        return self.path, self.actor

    def __setstate__(self, state: tuple[Path, str]) -> None:
        self._database, self.actor = Database.at(state[0]), state[1]

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        with self._database.reading() as reader:
            yield reader

    @contextmanager
    def _writing(self, *, create: bool = True) -> Iterator[Writer]:
        self._drain()
        with self._database.writing(self.actor, create=create) as writer:
            yield writer

    def _drain(self) -> None:
        if self._database.inbox.waiting():
            from evidence_store.intake.pipeline import drain

            drain(self._database)


def member(choices: type[Member], typed: str) -> Member:
    try:
        return choices(typed.strip().lower())
    except ValueError:
        raise InputError(f"{typed!r} is not one of: {', '.join(choices)}.") from None


def several(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container may run as a user that has no name
        return "unknown"
