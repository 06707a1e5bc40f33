"""What the pages of one `backfill` share: the archive, the limits, and what was taken in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice

from evidence_store.db.database import Database
from evidence_store.errors import InputError
from evidence_store.intake.pipeline import take_in
from evidence_store.models.captures import Capture
from evidence_store.models.receipts import Failure, Progress, TakenSnapshot
from evidence_store.web.archives.listing import Period
from evidence_store.web.archives.session import Session

_AT_ONCE = 96


@dataclass(frozen=True)
class Wanted:
    archive: str
    period: Period
    every: timedelta | None
    limit: int | None

    def __post_init__(self) -> None:
        start, end = self.period
        if start and end and start > end:
            raise InputError("--from is later than --to.")
        if self.every is not None and self.every < timedelta(seconds=1):
            raise InputError("Give --every a length of time, such as 30d.")
        if self.limit is not None and self.limit < 1:
            raise InputError("Give --limit a number from 1.")


@dataclass
class Run:
    database: Database
    actor: str
    wanted: Wanted
    session: Session
    progress: Progress | None
    snapshots: list[TakenSnapshot] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    downloads: int = 0
    stopped: str | None = None
    """Why the archive is not asked again."""
    trouble: str | None = None
    """Why the store takes no more."""

    def __post_init__(self) -> None:
        self.session.tell = self.tell

    @property
    def may_download(self) -> bool:
        return not (self.stopped or self.trouble or self.downloads == self.wanted.limit)

    def tell(self, what: str) -> None:
        if self.progress:
            self.progress(self.downloads, what)

    def take(self, captures: Iterator[Capture]) -> bool:
        """Whether there were any. They are committed in parts, so that little is lost to Ctrl-C."""
        before = len(self.snapshots)
        while not self.trouble:
            taken = take_in(self.database, self.actor, islice(captures, _AT_ONCE))
            self.snapshots += taken.snapshots
            self.failures += taken.failures
            self.trouble = taken.trouble
            if not (taken.snapshots or taken.failures):
                break
        return len(self.snapshots) > before
