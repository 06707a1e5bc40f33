"""What every part of `Store` stands on: the folder, the actor, the judge and the lock."""

import getpass
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from evidence_store.errors import InputError

if TYPE_CHECKING:
    from evidence_store.claims.opinions import JudgeMemory, Opinions
    from evidence_store.db.database import Database
    from evidence_store.db.reader import Reader
    from evidence_store.db.writer import Writer
    from evidence_store.judging.judges import Judge
    from evidence_store.judging.registry import Function

StrPath = str | os.PathLike[str]
Member = TypeVar("Member", bound=StrEnum)


class Base:
    task: str
    """The heading over a part's commands."""

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        actor: str | None = None,
        judge: "str | Judge | Function | None" = None,
    ) -> None:
        """Name a store. Nothing is opened or created until it is used, and nothing stays open.

        `path` defaults to $EVIDENCE_STORE, then ./.evidence. `actor`, the name that goes on what
        is recorded, defaults to $EVIDENCE_ACTOR, then the login name. `judge` decides whether a
        passage supports a claim: a name such as "local", or a function of a claim and its
        evidence. It defaults to $EVIDENCE_JUDGE, then to "rules", which is the rules alone.
        """
        self._named_judge = judge or os.environ.get("EVIDENCE_JUDGE", "").strip()
        self._database = _database_at(Path(path or os.environ.get("EVIDENCE_STORE") or ".evidence"))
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

    @property
    def judge_name(self) -> str:
        """`rules` if there is no other. Raises `InputError` for a judge that cannot be used."""
        return self._judge.judge.name if self._judge else "rules"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r}, actor={self.actor!r})"

    def __getstate__(self) -> tuple[Any, ...]:
        return self.path, self.actor, self._named_judge

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._database, self.actor = _database_at(state[0]), state[1]
        self._named_judge = state[2] if state[2:] else ""

    def _opinions(self) -> "Opinions | None":
        if not self._judge:
            return None
        from evidence_store.claims.opinions import Opinions

        return Opinions(self._judge)

    @cached_property
    def _judge(self) -> "JudgeMemory | None":
        if not self._named_judge:
            return None
        from evidence_store.calls.background_write import BackgroundWrite
        from evidence_store.claims.opinions import JudgeMemory
        from evidence_store.judging.registry import choose

        database, actor = self._database, self.actor
        judge = choose(
            self._named_judge,
            lambda sent: BackgroundWrite(database, actor, lambda: [sent]).receipt(),
        )
        return JudgeMemory(judge) if judge else None

    @contextmanager
    def _reading(self) -> Iterator["Reader"]:
        with self._database.reading() as reader:
            yield reader

    @contextmanager
    def _writing(self, *, create: bool = True) -> Iterator["Writer"]:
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


def _database_at(root: Path) -> "Database":
    from evidence_store.db.database import Database  # `--help` should not load DuckDB

    return Database.at(root)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container may run as a user that has no name
        return "unknown"
