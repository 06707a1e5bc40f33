"""What `find` finds."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.captures import Via
from evidence_store.models.claims import Assurance, Caveat, Tier, Verdict
from evidence_store.models.dates import Dated, StatedDate


class HitKind(StrEnum):
    PASSAGE = "passage"
    """Words of a page that the store holds. They can be cited."""
    LEAD = "lead"
    """A provider's words. They can back no claim."""
    CLAIM = "claim"
    ANSWER = "answer"
    CALL = "call"
    """An earlier query."""


class Hit(Dated):
    kind: HitKind
    id: str
    """The snapshot, call, claim or answer."""
    url: str | None = None
    text: str
    """At most 150 words."""
    quote: str | None = None
    """For a passage: the sentence of `text` that matches best."""
    title: str | None = None
    headings: tuple[str, ...] = ()
    version: int | None = None
    current: bool | None = None
    """For a passage: False when the page, as last seen by the date asked about, has lost it."""
    fetched_at: AwareDatetime | None = None
    retrieved_at: AwareDatetime | None = None
    recorded_at: AwareDatetime | None = None
    first_seen: AwareDatetime | None = None
    last_seen: AwareDatetime | None = None
    governs_from: AwareDatetime | None = None
    published: StatedDate | None = None
    modified: StatedDate | None = None
    effective: StatedDate | None = None
    age_days: int | None = None
    """Whole days since it was last seen, retrieved or recorded."""
    authority: Tier | None = None
    issuer: str | None = None
    provider: str | None = None
    generated: bool = False
    """For a lead: a model wrote the text."""
    verdict: Verdict | None = None
    """For a claim."""
    assurance: Assurance | None = None
    via: Via | None = None
    """For a passage: how its snapshot was obtained."""
    archive: str | None = None
    """For a web archive's copy: that archive's host."""


class Coverage(StrEnum):
    MATCH = "match"
    NO_MATCH = "no_match"
    NO_SNAPSHOT = "no_snapshot"
    """The store does not hold the page from that time, so nothing is known either way."""


class SourceMatch(Dated):
    url: str
    status: Coverage
    version: int | None = None
    fetched_at: AwareDatetime | None = None
    hit: Hit | None = None


class Found(Model):
    hits: tuple[Hit, ...]
    more: bool = False
    """Whether a later page may have more."""
    sources: tuple[SourceMatch, ...] | None = None
    """Only when asked for one row a source."""
    caveats: tuple[Caveat, ...] = ()
    """`index_behind` when only a part of the store was searched."""
