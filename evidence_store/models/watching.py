"""Watches, and what `recheck` has to tell."""

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.receipts import Failure, Receipt, VerdictChange
from evidence_store.models.sources import Revision


class Watch(Model):
    id: str
    url: str
    render: bool
    actor: str
    last_seen: AwareDatetime | None
    """The time of the last copy with content. None until there is one."""
    added: bool = False


class Watches(Model):
    watches: tuple[Watch, ...]


class NewVersion(Revision):
    governs_from: AwareDatetime
    ignored: bool
    """Whether rules ignore every one of its changes."""


class UpcomingChange(VerdictChange):
    """The verdict that a claim will have, by what the store holds."""

    on: AwareDatetime
    moved_from: AwareDatetime | None = None
    """The date that an earlier run gave, in the run that tells of the new one."""


class MovedClaim(VerdictChange):
    """The verdict is the same, and another source now decides it."""

    url_before: str


class OpenedCell(Model):
    """A saved matrix's cell that was `not_stated`, and is `unknown` until someone looks again."""

    claim_id: str
    claim: str
    subject: str


class GoneSource(Model):
    url: str
    fetched_at: AwareDatetime
    reason: str | None


class UnreadableSource(Model):
    """Its last two fetches, or more, have failed."""

    url: str
    since: AwareDatetime
    """The first of those fetches."""
    fetched_at: AwareDatetime
    """The last of them, which gives the reason."""
    reason: str


class News(Model):
    """What has happened since the last run. Each thing is told once."""

    changes: tuple[VerdictChange, ...] = ()
    versions: tuple[NewVersion, ...] = ()
    upcoming: tuple[UpcomingChange, ...] = ()
    moved: tuple[MovedClaim, ...] = ()
    gone: tuple[GoneSource, ...] = ()
    """Watched or cited sources that are no longer there."""
    opened: tuple[OpenedCell, ...] = ()
    still_upcoming: tuple[UpcomingChange, ...] = ()
    """What an earlier run has announced, and has yet to happen. It is no news."""
    unreadable: tuple[UnreadableSource, ...] = ()
    """Watched or cited sources that can no longer be read."""
    withdrawn: tuple[UpcomingChange, ...] = ()
    """What an earlier run has announced, and is no longer coming."""

    @property
    def has_news(self) -> bool:
        edited = any(not version.ignored for version in self.versions)
        ahead = self.upcoming or self.withdrawn
        return edited or any((self.changes, ahead, self.moved, self.gone, self.opened))

    @property
    def needs_telling(self) -> bool:
        """An unreadable source is sent too, but it is trouble, which has its own exit status."""
        return self.has_news or bool(self.unreadable)


class Notification(Model):
    target: str
    """Its place among the targets and its service, such as "1 (Slack)". Never its address."""
    delivered: bool


class Recheck(News):
    fetched: Receipt
    unchecked: tuple[str, ...]
    """The sources that were due and could not be read. Their verdicts rest on older snapshots."""
    unjudged: tuple[Failure, ...] = ()
    """The claims on which the judge failed, by id."""
    notified: tuple[Notification, ...] = ()
    """The targets for which there was a message. One that failed gets it with the next run."""
