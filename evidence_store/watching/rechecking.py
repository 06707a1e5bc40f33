"""Fetching watched and cited sources again, and telling what has happened since the last run."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from evidence_store.claims.opinions import Opinions
from evidence_store.claims.rejudging import judge_claims
from evidence_store.db.database import Database
from evidence_store.db.locks import locked
from evidence_store.db.reader import Reader
from evidence_store.intake.fetching import Rules, fetch
from evidence_store.models.captures import Quality, Via
from evidence_store.models.receipts import Progress
from evidence_store.models.watching import News, Notification, Recheck
from evidence_store.pages.snapshots import Fetch, fetches_of
from evidence_store.watching.news import news
from evidence_store.watching.notifying import Target, letter
from evidence_store.watching.watches import COVERED

_WAIT_SECONDS = 600


def recheck(
    database: Database,
    actor: str,
    older_than: timedelta | None,
    rules: Rules,
    progress: Progress | None,
    opinions: Opinions | None,
    targets: Sequence[Target],
) -> Recheck:
    with database.reading_apart() as reader:
        due = _due(reader, reader.now - (older_than or timedelta()))
        rendered, private = _ways(fetches_of(reader, due, versions=False))
        rendered.update(reader.values("SELECT url FROM watches WHERE render"))
    with database.writing(actor, create=False) as writer:
        writer.append("recheck_start", recheck_starts={"sources": len(due)})
    asked = [url for url in due if url not in private]
    fetched = fetch(database, actor, asked, rules, progress, rendered=rendered, needs_browser=False)
    if fetched.trouble:
        return Recheck(fetched=fetched, unchecked=tuple(due))
    unjudged = judge_claims(database, actor, opinions, progress)[1] if opinions else ()
    # Two runs at once would both tell the same news.
    deadline = time.monotonic() + _WAIT_SECONDS
    with locked(database.root / "recheck.lock", exclusive=True, deadline=deadline):
        found, notified = _tell(database, actor, targets, len(due))
    seen = {s.url for s in fetched.snapshots if s.quality in (Quality.CONTENT, Quality.GONE)}
    unchecked = tuple(url for url in due if url not in seen)
    return Recheck(
        **vars(found), fetched=fetched, unchecked=unchecked, unjudged=unjudged, notified=notified
    )


def _tell(
    database: Database, actor: str, targets: Sequence[Target], sources: int
) -> tuple[News, tuple[Notification, ...]]:
    """The run is recorded last, so one that is interrupted leaves its news to the next."""
    with database.reading() as reader:  # under the lock, so that no write is under way
        now = reader.now
    with database.reading_apart() as reader:
        reader.rewind(now)
        # An announced version takes over with no new fetch, so the last run is the baseline.
        last_run = reader.value(
            "SELECT max(checked_at) FROM record.rechecks WHERE checked_at <= $now", now=now
        )
        news_of = cache(partial(news, reader))
        found = news_of(last_run, now)
        letters = [letter(reader, target, last_run, news_of) for target in targets]
    sent = {each.target.name: each.send() for each in letters if each.periods}
    with database.writing(actor) as writer:
        writer.append("recheck", rechecks={"checked_at": now, "sources": sources})
        for each in letters:
            failed = sent.get(each.target.name) is False
            writer.append("notification", notifications=each.row | {"failed": failed})
    return found, tuple(Notification(target=name, delivered=ok) for name, ok in sent.items())


def _ways(fetches: Sequence[Fetch]) -> tuple[set[str], set[str]]:
    """The sources that last worked with a browser, and those that only their supplier can see.

    Some sites answer 404 to whoever is not signed in, which would pass for the page's end.
    """
    live = {f.source: f for f in fetches if f.is_content and f.via in (Via.FETCH, Via.RENDER)}
    copies = {f.source: f for f in fetches if f.is_content}
    hidden = {f.source for f in fetches if f.quality == Quality.GONE}
    return (
        {source for source, fetch in live.items() if fetch.via == Via.RENDER},
        {source for source, fetch in copies.items() if fetch.via == Via.SUPPLIED} & hidden,
    )


def _due(reader: Reader, seen_by: datetime) -> list[str]:
    """The covered sources, unless seen since a time."""
    return reader.values(
        f"""{COVERED}
        SELECT source FROM covered
        EXCEPT
        SELECT source FROM resolver.fetches('covered', $up_to)
        WHERE quality IN ('content', 'gone') AND fetched_at > $seen_by AND NOT yields
        ORDER BY source
        """,
        seen_by=seen_by,
    )
