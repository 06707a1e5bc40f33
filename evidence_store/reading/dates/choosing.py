"""Choose at most one date for each role. Where the page contradicts itself, choose none."""

from collections.abc import Mapping
from datetime import date, datetime
from itertools import groupby

from evidence_store.models.dates import DateRole, Precision
from evidence_store.reading.dates.order import is_possible
from evidence_store.reading.dates.statements import Certainty, DateStatement

Values = Mapping[DateStatement, str | None]
"""What each statement means. None is a date whose order of day and month is unsettled."""

# What software writes for "no date", and the time in the template of python-docx.
_PLACEHOLDERS = (
    "0001-01-01",
    "1899-12-3",
    "1900-01-01",
    "1969-12-31",
    "1970-01-01",
    "2013-12-23T23:15:00Z",
)
_FOR_MACHINES = (Certainty.JSON_LD, Certainty.META, Certainty.MICRODATA)


def choose(values: Values, fetched_at: datetime | None) -> set[DateStatement]:
    credible = {s: value for s, value in values.items() if _is_credible(s, value, fetched_at)}
    chosen = {role: _highest(credible, role) for role in DateRole}
    if (published := chosen[DateRole.PUBLISHED]) and published.standing in _FOR_MACHINES:
        chosen[DateRole.PUBLISHED] = _as_readers_see_it(published, credible)
    return {statement for statement in chosen.values() if statement}


def _is_credible(statement: DateStatement, value: str | None, fetched_at: datetime | None) -> bool:
    if statement.standing is Certainty.ASIDE:
        return False
    return value is None or (
        is_possible(statement, value, fetched_at) and not value.startswith(_PLACEHOLDERS)
    )


def _highest(values: Values, role: DateRole) -> DateStatement | None:
    """The statement of the highest standing, unless one of equal standing disagrees."""
    ranked = sorted((s for s in values if s.role is role), key=lambda s: s.standing)
    for _, peers in groupby(ranked, key=lambda s: s.standing):
        agreed = _agreed({peer: values[peer] for peer in peers})
        # An effective date starts versions, so no lesser statement may break its tie.
        if agreed or role is DateRole.EFFECTIVE:
            return agreed
    return None


def _agreed(values: Values) -> DateStatement | None:
    """The most exact of statements that agree, as "March 2025" does with "1 March 2025"."""
    days = {statement: value[:10] for statement, value in values.items() if value}
    best = max((s for s in days if not s.qualified), key=lambda s: len(days[s]), default=None)
    if best and len(days) == len(values) and all(map(days[best].startswith, days.values())):
        return best
    return None


def _as_readers_see_it(published: DateStatement, values: Values) -> DateStatement | None:
    """Check a publication date from metadata against the date shown by the headline."""
    shown = _agreed({s: value for s, value in values.items() if s.standing is Certainty.DATELINE})
    if shown is None:
        return published
    if published.written.precision in (Precision.YEAR, Precision.MONTH):
        return shown if str(values[shown]).startswith(str(values[published])) else published
    day, stated = (date.fromisoformat(str(values[s])[:10]) for s in (shown, published))
    if abs((day - stated).days) <= 1:
        # A day apart is another time zone, and the day shown is the one that people cite.
        return published if day == stated else shown
    updates = {value[:10] for s, value in values.items() if value and s.role is DateRole.MODIFIED}
    return published if day.isoformat() in updates else None
