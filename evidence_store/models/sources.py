"""What the store holds of a source: its snapshots, its versions and their text."""

from pydantic import AwareDatetime, Field

from evidence_store.models.base import Model
from evidence_store.models.captures import Quality, Via
from evidence_store.models.dates import DateBasis, Dated, StatedDate
from evidence_store.models.passages import Difference
from evidence_store.models.receipts import VerdictChange
from evidence_store.models.texts import BlockChange


class Snapshot(Model):
    id: str
    url: str
    final_url: str
    fetched_at: AwareDatetime | None
    http_status: int | None
    sha256: str | None
    via: Via
    quality: Quality
    reason: str | None
    version: int | None
    """None unless it is `content` with a time."""
    published: StatedDate | None = None
    modified: StatedDate | None = None
    effective: StatedDate | None = None
    archive: str | None = None
    """For a web archive's copy: that archive's host."""
    memento_url: str | None = None
    tool: str | None = None
    """The browser that rendered it, or what its supplier says made it."""


class Version(Model):
    version: int
    first_seen: AwareDatetime
    last_seen: AwareDatetime
    governs_from: AwareDatetime
    date_basis: DateBasis
    governs: bool
    """False when it was replaced before its start."""
    snapshots: int
    sha256: str
    same_as: int | None = None
    """The earlier version whose wording this one returns to."""


class History(Model):
    url: str
    snapshots: tuple[Snapshot, ...]
    versions: tuple[Version, ...]
    flapping: bool = False
    """Whether the page flips back and forth, as under an A/B test or from unequal servers."""
    erased: tuple[AwareDatetime, ...] = ()
    """When the snapshots that were erased had been fetched."""
    similar_urls: tuple[str, ...] = ()
    """For a URL that is not held: the most alike that are, of the same site."""


class PageText(Dated):
    url: str
    snapshot_id: str
    fetched_at: AwareDatetime | None
    version: int | None
    title: str | None
    text: str
    """All of it. Passages' offsets count code points in this string."""
    main_text: str
    extractor: str
    encoding: str | None
    encoding_basis: str | None
    newer_erased: tuple[AwareDatetime, ...] = ()
    """When later snapshots were fetched that would have answered, had they not been erased."""


class Section(Model):
    heading: str
    depth: int
    start: int
    end: int


class Excerpt(Dated):
    """A part of a page's text. Offsets are those of `PageText.text`."""

    url: str
    snapshot_id: str
    fetched_at: AwareDatetime | None
    version: int | None
    title: str | None
    text: str
    start: int
    end: int
    length: int
    """Of the whole text."""
    next_start: int | None
    """Where to read on. None at the end of the page, or of the section that was asked for."""
    sections: tuple[Section, ...]
    newer_erased: tuple[AwareDatetime, ...] = ()
    """When later snapshots were fetched that would have answered, had they not been erased."""


class Change(BlockChange):
    words: tuple[Difference, ...] = ()
    """For an edit: each run of earlier words (`ours`) with the words now in its place (`page`)."""
    claim_ids: tuple[str, ...] = ()
    """The claims with a cited, quoted or judged passage in the block, or under it."""
    ignored_by: str | None = None
    """The id of the rule by which it is noise."""

    @property
    def weight(self) -> tuple[bool, ...]:
        """Greater for the change to show first."""
        telling = self.changes_negation or self.changes_value
        return not self.ignored_by, bool(self.claim_ids), telling, not self.cosmetic


class Revision(Model):
    """How one version of a source differs from an earlier one."""

    url: str
    from_version: int
    version: int
    after_time: AwareDatetime
    """The last sighting of the earlier wording."""
    by_time: AwareDatetime
    """The first sighting of the new wording."""
    changes: tuple[Change, ...]


class Diff(Model):
    revisions: tuple[Revision, ...]


class Reextraction(Model):
    extractor: str
    reread: int
    """How many snapshots got a new reading."""
    judged_differently: dict[str, Quality]
    """Snapshots that this extractor finds of another quality. A person's `overrule` still holds."""
    changes: tuple[VerdictChange, ...] = ()
    stopped: dict[str, str] = Field(default_factory=dict)
    """Snapshots whose reading was stopped, each with the reason. The next run tries them again."""
