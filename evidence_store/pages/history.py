"""A source's history, and its text at a time."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime

from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.errors import InputError
from evidence_store.language.tokens import fold
from evidence_store.models.sources import History, PageText, Snapshot, Version
from evidence_store.pages.in_force import on_day
from evidence_store.pages.naming import look_up
from evidence_store.pages.next_steps import backfill_before
from evidence_store.pages.snapshots import (
    OF_SOURCES,
    Fetch,
    erased_since,
    erased_times,
    needs_browser,
    similar_urls,
    way_of,
)
from evidence_store.pages.texts import document, stated_dates
from evidence_store.times import shown

_FROM_FETCH = ("id", "url", "final_url", "fetched_at", "http_status", "sha256", "quality", "reason")


def history(reader: Reader, url: str) -> History:
    source, fetches = look_up(reader, url, whole=True)
    dates = stated_dates(reader, (fetch.reading_seq for fetch in fetches))
    query = f"{OF_SOURCES} FROM resolver.numbered('fetches', 'timeline')"
    numbers = {row["id"]: row["version"] for row in queries.run(reader, query, sources=[source])}
    snapshots = tuple(
        Snapshot(
            **{name: getattr(fetch, name) for name in _FROM_FETCH},
            **dates.get(fetch.reading_seq, {}),
            **way_of(asdict(fetch)),
            version=numbers.get(fetch.id),
        )
        for fetch in fetches
    )
    returns = _returns(reader, fetches)
    rows = queries.run(
        reader,
        f"""{OF_SOURCES}
        SELECT
            version, first_seen, last_seen, governs_from, date_basis, governs, sha256,
            last_n - first_n + 1 AS snapshots
        FROM resolver.versions('timeline', $up_to) ORDER BY version
        """,
        sources=[source],
    )
    versions = tuple(Version(**row, same_as=returns.get(row["version"])) for row in rows)
    return History(
        url=source,
        snapshots=snapshots,
        versions=versions,
        flapping=bool(returns),
        erased=erased_times(reader, source, fetches),
        similar_urls=() if fetches else similar_urls(reader, source),
    )


def page_text(reader: Reader, url: str, as_of: datetime | None, in_force: bool = False) -> PageText:
    fetch, notes = shown_at(reader, url, as_of, in_force)
    text = document(reader, fetch.text_id).text
    [reading] = reader.rows(
        "SELECT extractor, encoding, encoding_basis FROM record.readings WHERE seq = $seq",
        seq=fetch.reading_seq,
    )
    return PageText(
        url=fetch.source,
        snapshot_id=fetch.id,
        fetched_at=fetch.fetched_at,
        version=fetch.version,
        title=text.title,
        text=text.whole,
        main_text=text.main,
        **notes,
        **reading,
    )


def shown_at(reader: Reader, url: str, as_of: datetime | None, in_force: bool) -> tuple[Fetch, Row]:
    """The snapshot to show for a time, and the fields that say how far it speaks for that time."""
    day = on_day(reader, url, as_of)
    if not (fetch := day.chosen(in_force)):
        why = why_no_content(reader, day.in_force.source, day.fetches, as_of)
        raise InputError(day.in_force.why_none if day.seen else why)
    erased = erased_since(reader, day.fetches, fetch, as_of)
    return fetch, day.said_of(fetch) | {"newer_erased": erased}


def content_at(
    reader: Reader, url: str, as_of: datetime | None
) -> tuple[Fetch, tuple[datetime, ...]]:
    """The snapshot to show for a time, and the times of newer ones that were erased."""
    fetch, notes = shown_at(reader, url, as_of, in_force=False)
    return fetch, notes["newer_erased"]


def why_no_content(
    reader: Reader, source: str, fetches: Sequence[Fetch], as_of: datetime | None
) -> str:
    content = [fetch for fetch in fetches if fetch.is_content]
    dated = [fetch.fetched_at for fetch in content if fetch.fetched_at]
    if as_of and dated:
        return (
            f"{source} was first seen on {shown(dated[0])}, after {shown(as_of)}. "
            f"Ask about a later time, or bring its past in: {backfill_before(source, dated[0])}"
        )
    if content:
        return f"{source} is held only without a time. Ingest it again with --fetched-at."
    if fetches:
        last = fetches[-1]
        return (
            f"No snapshot of {source} holds the page: the last is {last.quality} ({last.reason}). "
            f"{_what_to_try(last)}, or hand a copy over with `add_page` or `ingest`."
        )
    similar = ", ".join(similar_urls(reader, source))
    held = f" Of that site it has: {similar}" if similar else ""
    return f"The store has no snapshot of {source}. Fetch it, or ingest a saved copy.{held}"


def _what_to_try(failed: Fetch) -> str:
    return "Fetch it with --render" if needs_browser(failed) else "Fetch it again"


def _returns(reader: Reader, fetches: Sequence[Fetch]) -> dict[int, int]:
    """The versions that bring an earlier wording back, each with the first that had it."""
    first_with: dict[str, int] = {}
    returns = {}
    for version, text_id in dict.fromkeys((f.version, f.text_id) for f in fetches):
        if version and version not in returns:
            wording = fold(document(reader, text_id).text.main)
            if (first := first_with.setdefault(wording, version)) != version:
                returns[version] = first
    return returns
