"""Dates as pages and providers state them."""

from datetime import UTC, datetime
from enum import StrEnum

from evidence_store.models.base import Model


class Precision(StrEnum):
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    INSTANT = "instant"


class DateBasis(StrEnum):
    """Why a version starts when it does."""

    ASSERTED = "asserted"
    STATED = "stated"
    OBSERVED = "observed"


class DateRole(StrEnum):
    PUBLISHED = "published"
    MODIFIED = "modified"
    EFFECTIVE = "effective"


class StatedDate(Model):
    """A date that someone else stated, no more exact than they stated it."""

    value: str
    """ISO 8601 cut to the precision: `2026`, `2026-03`, `2026-03-01`, `2026-03-01T09:30:00Z`."""
    precision: Precision
    basis: str
    """What kind of statement it is, such as `json_ld`, `meta`, `label` or `provider`."""
    raw: str

    @property
    def earliest(self) -> datetime:
        """The first instant that the date covers, in UTC."""
        if self.precision is Precision.INSTANT:
            return datetime.fromisoformat(self.value).astimezone(UTC)
        year, month, day = [*map(int, self.value.split("-")), 1, 1][:3]
        return datetime(year, month, day, tzinfo=UTC)


class DateCandidate(Model):
    """One statement of a date on a page. All are kept; at most one of each role is chosen."""

    role: DateRole
    value: str | None
    """None when the page does not settle what `raw` means, as with 03/11/2025."""
    precision: Precision | None
    basis: str
    raw: str
    place: str
    """Where it stands: the line that holds it, or the name of the metadata field."""
    block: int | None = None
    """The index of that line in the text's blocks; None for metadata."""
    chosen: bool = False


class Dated(Model):
    """Words of a page, and whether they were in force at the date asked about, or else now."""

    in_force: bool | None = None
    """None where no page's text is shown."""
    version_in_force: int | None = None
    in_force_note: str | None = None
    """If they were not in force: what was, or why nothing was."""
