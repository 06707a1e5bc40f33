"""What `backfill` brought in."""

from pydantic import AwareDatetime, Field

from evidence_store.models.base import Model
from evidence_store.models.receipts import Failure, Receipt


class BackfilledSource(Model):
    url: str
    unlisted: str | None = None
    """Why there is no list of its captures."""
    captures: int = 0
    """How many the archive lists for the period."""
    first_capture: AwareDatetime | None = None
    last_capture: AwareDatetime | None = None
    held: int = 0
    """How many of those the store has now."""
    downloaded: int = 0
    sightings: int = 0
    """Added without a download, since the archive lists them with a body that is held."""
    left: int = 0
    """Due, and not downloaded before the run stopped. The next run goes on with them."""
    missing: int = 0
    """Listed, but not given out. The next run asks again."""
    missing_examples: tuple[Failure, ...] = ()
    versions: int = 0
    other_spellings: dict[str, int] = Field(default_factory=dict)
    """Captures of URLs that differ in scheme, case or `www`. Those are other sources."""


class Backfill(Receipt):
    archive: str
    sources: tuple[BackfilledSource, ...]
    """Those that were asked for, and those to which they redirected."""
    stopped: str | None = None
    """Why the archive could not be asked for more."""
