"""Sending the news to the caller's targets, through Apprise.

The record says only which periods a target still waits for. Their news is worked out again for
each attempt, so it has nothing that was erased meanwhile.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.errors import InputError
from evidence_store.models.watching import News
from evidence_store.watching.messages import message

if TYPE_CHECKING:
    from apprise import Apprise

_MOST_PERIODS = 8


@dataclass(frozen=True)
class Target:
    name: str
    address: str = field(repr=False)
    service: "Apprise" = field(repr=False)

    def key(self, reader: Reader) -> str:
        """Slow and salted, since an address may hold a password that could be guessed."""
        salt = reader.value("SELECT min(store_id) FROM record.format").encode()
        address = self.address.encode(errors="surrogatepass")
        return hashlib.scrypt(address, salt=salt, n=2**14, r=8, p=1, dklen=32).hex()


@dataclass(frozen=True)
class Letter:
    """What one run has for one target."""

    target: Target
    periods: Sequence[News]
    row: Row

    def send(self) -> bool:
        title, body = message(self.periods)
        return bool(self.target.service.notify(body, title=title, body_format="text"))


def targets(addresses: Sequence[str]) -> list[Target]:
    if not addresses:
        return []
    try:
        from apprise import Apprise
    except ImportError:
        raise InputError("--notify needs Apprise: pip install '.[notify]'") from None
    found = []
    for number, address in enumerate(dict.fromkeys(map(str.strip, addresses)), 1):
        if not (plugin := Apprise.instantiate(address)):
            raise InputError(
                f"Notification target {number} is no address that Apprise knows. Write it like "
                "slack://TOKEN/CHANNEL or jsons://host/path."
            )
        (service := Apprise()).add(plugin)
        found.append(Target(f"{number} ({plugin.service_name})", address, service))
    return found


def letter(
    reader: Reader,
    target: Target,
    last_run: datetime | None,
    news_of: Callable[[datetime | None, datetime], News],
) -> Letter:
    """A target that runs have left out is told all since the last run that named it."""
    key = target.key(reader)
    rows = reader.rows(
        """
        FROM record.notifications WHERE target_key = $key AND news_to <= $now
        QUALIFY seq >= coalesce(max(seq) FILTER (NOT failed) OVER (), 0) ORDER BY seq
        """,
        key=key,
        now=reader.now,
    )
    since = rows[-1]["news_to"] if rows else last_run
    missed = [
        (row["news_from"], row["news_to"]) for row in rows if row["failed"] and row["has_news"]
    ]
    if len(missed) > _MOST_PERIODS:  # a dead target must not make every run slower than the last
        missed[:-_MOST_PERIODS] = [(missed[0][0], missed[-_MOST_PERIODS - 1][1])]
    periods = [news_of(*period) for period in (*missed, (since, reader.now))]
    row = {"target_key": key, "news_from": since, "news_to": reader.now}
    told = [news for news in periods if news.needs_telling]
    return Letter(target, told, row | {"has_news": periods[-1].needs_telling})
