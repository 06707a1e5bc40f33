"""A page as it arrived, and what reading it found."""

from enum import StrEnum

from pydantic import AwareDatetime, Field

from evidence_store.models.base import Model
from evidence_store.models.dates import DateCandidate
from evidence_store.models.texts import Text

STOPPED = "reading was stopped: "
"""How the reason starts if a page was not read to its end, so that `reextract` tries again."""


def is_stopped(reason: str | None) -> bool:
    return (reason or "").startswith(STOPPED)


class Via(StrEnum):
    FETCH = "fetch"
    WARC = "warc"
    HAR = "har"
    FILE = "file"
    RENDER = "render"
    """Fetched with a browser, which ran its scripts."""
    ARCHIVE = "archive"
    """A trusted web archive's copy."""
    SUPPLIED = "supplied"
    """Handed over with `add_page`. It is its supplier's word."""


class Quality(StrEnum):
    CONTENT = "content"
    BLOCKED = "blocked"
    ERROR = "error"
    EMPTY = "empty"
    GONE = "gone"
    UNREACHABLE = "unreachable"
    DOUBTFUL = "doubtful"


class Redirect(Model):
    """One hop: `url` answered with `status`, and pointed to `location`."""

    url: str
    status: int
    location: str


class Revisit(Model):
    """Names the earlier capture whose body this one repeats: an HTTP 304, or a WARC revisit."""

    url: str
    fetched_at: AwareDatetime | None = None
    warc_digest: str | None = None
    sha256: str | None = None


class Capture(Model):
    """One fetch of a source, failed or not. Every URL in it is normalised and has no secrets."""

    url: str
    """What was asked for."""
    via: Via
    fetched_at: AwareDatetime | None = None
    http_status: int | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    """Response headers on the allow-list, by lower-case name."""
    redirects: tuple[Redirect, ...] = ()
    """An archived 3xx response is a capture of its own, with itself as the one hop."""
    body: bytes | None = None
    """Without transfer and content encodings. None when no complete body arrived."""
    error: str | None = None
    """Why no complete body arrived."""
    filename: str | None = None
    """The name of a saved page, as a hint at its type."""
    warc_digest: str | None = None
    revisit: Revisit | None = None
    masked: bool = False
    """Whether a credential was taken out of a URL."""
    memento_url: str | None = None
    """For a web archive's copy: its address there."""
    tool: str | None = None
    """The browser that rendered it, or what its supplier says made it."""
    raw: bytes | None = None
    """What the body was made from: the server's bytes of a rendered page, or a tool's reply."""
    screenshot: bytes | None = None

    @property
    def final_url(self) -> str:
        return self.redirects[-1].location if self.redirects else self.url


class Refusal(Model):
    """A URL for which nothing is stored: its address is private, or its host or archive is shut."""

    url: str
    reason: str


class Previous(Model):
    """The last content snapshot of a source, which a conditional request asks about."""

    final_url: str
    etag: str | None = None
    last_modified: str | None = None
    sha256: str
    fetched_at: AwareDatetime | None = None


class Reading(Model):
    """What one version of the extractor made of a capture."""

    extractor: str
    quality: Quality
    reason: str | None = None
    """Why the quality is not `content`."""
    text: Text | None = None
    """Kept whatever the quality, so that a person can overrule the judgement."""
    media_type: str | None = None
    encoding: str | None = None
    encoding_basis: str | None = None
    """`bom`, `header`, `meta` or `detected`."""
    dates: tuple[DateCandidate, ...] = ()
