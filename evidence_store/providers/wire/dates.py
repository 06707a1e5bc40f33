"""Dates in the spellings that providers use. Anything else, such as `6 days ago`, is unknown."""

import re
from datetime import UTC, date, datetime, time
from email.utils import parsedate_to_datetime
from functools import lru_cache

from evidence_store.models.dates import Precision, StatedDate
from evidence_store.providers.wire.node import Node

_CALENDAR = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_SPOKEN = re.compile(r"(\d\d?:\d\d) ?([AP]M), \w+, (\w+) (\d\d?),? (\d{4}), ([A-Z]+)")
_WRITTEN = re.compile(r"([A-Z][a-z]{2})[a-z]* (\d\d?), (\d{4})")
# As seconds this is the year 5138; as milliseconds, 1973.
_FIRST_MILLISECONDS = 10**11


def stated(node: Node) -> StatedDate | None:
    """A page's date. Providers pad a bare day with midnight, so midnight means the day."""
    return _stated(raw, midnight_is_day=True) if (raw := node.text) else None


def bound(node: Node) -> StatedDate | None:
    """A date that a request sets as a limit, exactly as precise as it was written."""
    return _stated(raw, midnight_is_day=False) if (raw := node.text) else None


def instant(node: Node) -> datetime | None:
    """A time in UTC, from a string or from epoch seconds or milliseconds."""
    try:
        if (epoch := node.number) is not None:
            return datetime.fromtimestamp(epoch / (1000 if epoch > _FIRST_MILLISECONDS else 1), UTC)
        moment = _moment(node.text or "")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return None


@lru_cache(maxsize=4096)  # many results have the same date
def _stated(raw: str, *, midnight_is_day: bool) -> StatedDate | None:
    try:
        value, precision = _read(raw.strip(), midnight_is_day)
    except (ValueError, OverflowError):
        return None
    return StatedDate(value=value, precision=precision, basis="provider", raw=raw)


def _read(raw: str, midnight_is_day: bool) -> tuple[str, Precision]:
    if calendar := _CALENDAR.fullmatch(raw):
        year, month, day = calendar.groups()
        date(int(year), int(month or 1), int(day or 1))  # refuses the 31st of February
        return raw, Precision.DAY if day else Precision.MONTH if month else Precision.YEAR
    moment = _moment(raw)
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
    # Without its zone, a time of day is no instant.
    if moment.tzinfo is None or (midnight_is_day and moment.time() == time()):
        return moment.date().isoformat(), Precision.DAY
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z"), Precision.INSTANT


def _moment(raw: str) -> datetime:
    if raw[:4].isdigit():
        return datetime.fromisoformat(raw)
    if spoken := _SPOKEN.fullmatch(raw):  # 04:00PM, Thursday, February 17 2022, PST
        clock, half, month, day, year, zone = spoken.groups()
        hour, minute = clock.split(":")
        raw = f"{day} {month} {year} {int(hour) % 12 + 12 * (half == 'PM')}:{minute} {zone}"
    elif written := _WRITTEN.fullmatch(raw):  # April 30, 2025
        raw = written.expand(r"\2 \1 \3 00:00")
    return parsedate_to_datetime(raw)
