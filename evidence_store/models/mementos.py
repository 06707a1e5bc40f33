"""Addresses at web archives, such as https://web.archive.org/web/20190304101500id_/https://…"""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from evidence_store.models.urls import normalise, web_url, without_route

_REPLAY = re.compile(
    r"(?P<base>https?://[^/?#]+/(?:[^/?#]+/)*?)(?P<stamp>(?:19|20)\d\d(?:\d\d){0,5})"
    r"(?:[a-z]{2}_)?/(?:(?P<scheme>https?)(?::|%3A)/{1,2})?(?P<rest>[^/?#]*[.:][^/?#]+.*)",
    re.IGNORECASE,
)
_STAMP_LENGTH = 14


class Replay(NamedTuple):
    """The parts of such an address. That one looks like this proves nothing about its host."""

    base: str
    stamp: str
    """The time that is asked for, perhaps cut short. The archive shows its nearest capture."""
    original: str
    """As the archive spells it."""

    @classmethod
    def of(cls, url: str) -> "Replay | None":
        if not (found := _REPLAY.fullmatch(url)):
            return None
        original = f"{found['scheme'] or 'https'}://{found['rest']}"
        return cls(found["base"], found["stamp"], original) if web_url(original) else None

    @property
    def url(self) -> str:
        """For people."""
        return f"{self.base}{self.stamp}/{self.original}"

    @property
    def raw_url(self) -> str:
        """For the bytes that were captured, with no toolbar and no rewritten links."""
        return f"{self.base}{self.stamp}id_/{without_route(self.original)}"

    @property
    def is_exact(self) -> bool:
        return len(self.stamp) == _STAMP_LENGTH


def stamp_of(moment: datetime) -> str:
    return f"{moment.year:04}{moment.astimezone(UTC):%m%d%H%M%S}"


def time_of(stamp: str) -> datetime:
    """Its start, if it is cut short. Indexes have month and day 00, and days past a month's end."""
    digits = stamp.ljust(_STAMP_LENGTH, "0")
    month, day, hours, minutes, seconds = (int(digits[at : at + 2]) for at in range(4, 14, 2))
    first = datetime(int(digits[:4]), min(max(month, 1), 12), 1, tzinfo=UTC)
    return first + timedelta(max(day, 1) - 1, seconds, hours=hours, minutes=minutes)


def is_under(url: str, base: str) -> bool:
    """An archive is the same over http and https."""
    return url.partition("://")[2].startswith(base.partition("://")[2])


def spellings(original: str) -> list[str]:
    """Sources that an archive takes for one page, and so may give for each other."""
    rest = normalise(original).partition("://")[2].removeprefix("www.")
    return [f"{scheme}://{www}{rest}" for scheme in ("https", "http") for www in ("", "www.")]


def archive_of(memento_url: str) -> str:
    """Its host, by which answers name it."""
    return memento_url.split("/")[2]
