"""Times and lengths of time, as people type them. What is ambiguous is refused."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import overload

from evidence_store.errors import InputError
from evidence_store.models.dates import Precision
from evidence_store.passages.written_dates import written_dates

When = str | date | datetime

_CLOCK = re.compile(
    r"(?:,|\s|T|at\b)*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?\s*(?P<half>[ap]m)?"
    r"\s*(?:Z|UTC|GMT)?\s*(?P<offset>[+-]\d\d(?::?\d\d)?)?",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s*)?", re.IGNORECASE)
_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)", re.IGNORECASE)
_UNIT_SECONDS = {
    spelling: seconds
    for seconds, name in [
        (1, "second"),
        (60, "minute"),
        (3600, "hour"),
        (86400, "day"),
        (7 * 86400, "week"),
        (365 * 86400, "year"),
    ]
    for spelling in (name[0], name[:3], name, f"{name}s")
}
# A thousand years is as good as for ever, and still leaves a date when taken from today.
_LONGEST = 1000 * _UNIT_SECONDS["year"]


@overload
def by_end_of(when: When) -> datetime: ...
@overload
def by_end_of(when: None) -> None: ...
def by_end_of(when: When | None) -> datetime | None:
    """For a question: a bare date means the end of that day, UTC."""
    return None if when is None else _instant(when, time.max)


@overload
def from_start_of(when: When) -> datetime: ...
@overload
def from_start_of(when: None) -> None: ...
def from_start_of(when: When | None) -> datetime | None:
    """For an event: a bare date means the start of that day, UTC."""
    return None if when is None else _instant(when, time.min)


def duration(typed: str | timedelta | None) -> timedelta | None:
    if not isinstance(typed, str):
        return typed
    match = _DURATION.fullmatch(typed.strip())
    if not match or match[2].lower() not in _UNIT_SECONDS:
        raise InputError(f"{typed!r} is not a length of time. Write it like 30d, 12h or 2w.")
    return timedelta(seconds=min(float(match[1]) * _UNIT_SECONDS[match[2].lower()], _LONGEST))


def shown(instant: datetime) -> str:
    """Short, for a sentence: the time of day is left out where it is only the day's edge."""
    edge = instant.time() in (time.min, time.max)
    return f"{instant:%Y-%m-%d}" if edge else f"{instant:%Y-%m-%d %H:%M} UTC"


def rfc3339(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat().replace("+00:00", "Z")


def _instant(when: When, bare: time) -> datetime:
    given = _parse(when.strip()) if isinstance(when, str) else when
    moment = given if isinstance(given, datetime) else datetime.combine(given, bare)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise InputError(f"{when} is outside the years 1 to 9999.") from None


def _parse(typed: str) -> date | datetime:
    if typed.lower() in ("now", "today"):
        now = datetime.now(UTC)
        return now if typed.lower() == "now" else now.date()
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(typed.upper())
    for written in written_dates(typed)[:1]:
        if written.ambiguous:
            raise InputError(f"{typed!r} is ambiguous. Write {' or '.join(written.values)}.")
        rest = typed[written.end :]
        if written.precision is Precision.DAY and _WEEKDAY.fullmatch(typed[: written.start]):
            day = date.fromisoformat(written.values[0])
            if not rest:
                return day
            if clock := _CLOCK.fullmatch(rest):
                with suppress(ValueError):
                    return _at(day, clock)
    raise InputError(
        f"{typed!r} is not a date. Write it like 2026-03-01, 1 March 2026 or 2026-03-01T09:30:00Z."
    )


def _at(day: date, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"].lower() == "pm")
    seconds, offset = clock["second"] or "00", clock["offset"] or "Z"
    return datetime.fromisoformat(f"{day}T{hour:02}:{clock['minute']}:{seconds}{offset}")
