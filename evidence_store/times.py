"""Times and lengths of time, as people type them. What is ambiguous is refused."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import overload

from evidence_store.errors import InputError
from evidence_store.language.written_dates import written_dates
from evidence_store.models.dates import Precision

When = str | date | datetime

_WEEKDAY = re.compile(r"\A(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", re.IGNORECASE)
# ISO 8601's basic format, and the Wayback Machine's.
_COMPACT = re.compile(r"\A(\d{8})T?(\d\d)(\d\d)(\d\d)(?!\d)", re.IGNORECASE)
# As `date` and `git log` print it.
_YEAR_LAST = re.compile(r"\A([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: [a-z]+)?) (\d{4})", re.IGNORECASE)
_ISO_DAY = re.compile(r"(?:\d{4}-\d\d-\d\d|\d{8})(?!\d)", re.ASCII)
_AFTER_DAY = re.compile(
    r"""(?: (?:T|,?\ (?:at\ )?) (?P<hour>\d\d?) (?=:|\ ?[ap]\.?m)
            (?::(?P<minute>\d\d) (?P<seconds>:\d\d(?:[.,]\d+)?)?)?
            (?:\ ?(?P<half>[ap])\.?m\b\.?)? )?
        \ ?(?P<zone>[+-][\d:]+|[a-z][\w/:+-]*)? (?:(?<=\d)\ (?:\([a-z ]+\)|UTC))?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_OFFSET = re.compile(r"Z|UTC|GMT|(?:UTC|GMT)?([+-])([01]?\d)(?::?([0-5]\d))?", re.IGNORECASE)
_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)", re.IGNORECASE)
_UNIT_SECONDS = {
    spelling: seconds
    for seconds, spellings in [
        (1, "s sec secs second seconds"),
        (60, "m min mins minute minutes"),
        (3600, "h hr hrs hour hours"),
        (86400, "d day days"),
        (7 * 86400, "w wk wks week weeks"),
        (30 * 86400, "mo month months"),
        (365 * 86400, "y yr yrs year years"),
    ]
    for spelling in spellings.split()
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
    if match[2] == "M":
        raise InputError(f"{typed!r} is ambiguous. Write {match[1]}min or {match[1]}mo.")
    return timedelta(seconds=min(float(match[1]) * _UNIT_SECONDS[match[2].lower()], _LONGEST))


def shown(instant: datetime) -> str:
    """Short, for a sentence: the time of day is left out where it is only the day's edge."""
    edge = instant.time() in (time.min, time.max)
    return f"{instant:%Y-%m-%d}" if edge else f"{instant:%Y-%m-%d %H:%M} UTC"


def rfc3339(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat().replace("+00:00", "Z")


def _instant(when: When, bare: time) -> datetime:
    given = _parse(when, bare) if isinstance(when, str) else when
    moment = given if isinstance(given, datetime) else datetime.combine(given, bare)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise InputError(f"{when} is outside the years 1 to 9999.") from None


def _parse(typed: str, bare: time) -> date | datetime:
    """Not `datetime.fromisoformat`, which reads the zone in 2026-03-01+01:00 as one o'clock."""
    words = unicodedata.normalize("NFKC", typed).replace("\N{HYPHEN}", "-").split()
    text = " ".join(words).strip("'\".")
    now = datetime.now(UTC)
    named = {"now": now, "today": now.date(), "yesterday": now.date() - timedelta(1)}
    if text.lower() in named:
        return named[text.lower()]
    text = _YEAR_LAST.sub(r"\1 \3 \2", _COMPACT.sub(r"\1T\2:\3:\4", _WEEKDAY.sub("", text)))
    try:
        day, rest = _day(text)
        if not (after := _AFTER_DAY.fullmatch(rest)):
            raise ValueError
        # With no time of day before it, the end of 2026-03-01-15 is no offset.
        if re.fullmatch(r"-\d+", rest):
            raise ValueError
        moment = datetime.combine(day, _clock(after) if after["hour"] else bare)
    except InputError:
        raise
    except ValueError:
        raise InputError(
            f"{typed[:80]!r} is not a date. "
            "Write it like 2026-03-01, 1 March 2026 or 2026-03-01T09:30:00Z."
        ) from None
    moment = moment.replace(tzinfo=_zone(after["zone"] or "UTC"))
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise InputError(f"The clocks change at {typed!r}. Give an offset, such as +01:00.")
    return moment


def _day(text: str) -> tuple[date, str]:
    """The day that the text begins with, and what follows it."""
    if iso := _ISO_DAY.match(text):
        return date.fromisoformat(iso[0]), text[iso.end() :]
    written = next(iter(written_dates(text[:80])), None)
    if not written or written.start:
        raise ValueError
    if written.ambiguous:
        raise InputError(f"{text!r} is ambiguous. Write {' or '.join(written.values)}.")
    if written.precision is Precision.MONTH:
        raise InputError(f"{text[:80]!r} names no day. Write it like {written.values[0]}-01.")
    return date.fromisoformat(written.values[0]), text[written.end :]


def _clock(after: re.Match[str]) -> time:
    hour = int(after["hour"])
    if after["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (after["half"].lower() == "p")
    return time.fromisoformat(f"{hour:02}:{after['minute'] or '00'}{after['seconds'] or ''}")


def _zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    # An abbreviation will not do: CST is Chicago and Shanghai, and people write EST in summer.
    if 1 <= name.count("/") <= 2:
        from zoneinfo import ZoneInfo

        with suppress(LookupError, ValueError, OSError):
            return ZoneInfo(name)
    raise InputError(
        f"{name[:80]!r} does not name one time zone. Write it like UTC, +01:00 or Europe/Berlin."
    )
