"""The snapshots of sources as the resolver sees them, with their versions, dates and authority."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, sha256
from evidence_store.judging.issuers import if_named
from evidence_store.models.captures import Quality, Via
from evidence_store.models.claims import Tier
from evidence_store.models.mementos import archive_of

_SIMILAR = 3

_FETCHES = """
    WITH wanted AS (SELECT unnest($sources::JSON::VARCHAR[]) AS source),
    fetches AS MATERIALIZED (FROM resolver.fetches('wanted', $up_to))
"""
OF_SOURCES = f"{_FETCHES}, timeline AS MATERIALIZED (FROM resolver.timeline('fetches', $up_to))"
"""The start of a query on the `fetches` and the `timeline` of `$sources`."""
_PLACED = "t.version FROM fetches AS f LEFT JOIN timeline AS t USING (source, id)"
_UNPLACED = "NULL AS version FROM fetches AS f"


@dataclass(frozen=True, slots=True)
class Fetch:
    """A snapshot in the history of one source."""

    source: str
    id: str
    url: str
    final_url: str
    fetched_at: datetime | None
    http_status: int | None
    sha256: str | None
    quality: str
    reason: str | None
    overruled: bool
    base_text_id: str
    """What comparisons and sightings are filed under."""
    text_id: str
    reading_seq: int
    via: str
    memento_url: str | None
    tool: str | None
    yields: bool
    """It was supplied, and the store has another kind of copy from no later."""
    version: int | None

    @property
    def is_content(self) -> bool:
        """Whether it speaks for its source."""
        return self.quality == Quality.CONTENT and not self.yields


def fetches_of(reader: Reader, sources: Iterable[str], *, versions: bool = True) -> list[Fetch]:
    """By source, undated ones first, then oldest first. It is quicker without `versions`."""
    start, placed = (OF_SOURCES, _PLACED) if versions else (_FETCHES, _UNPLACED)
    rows = queries.by_key(
        reader,
        f"""{start}
        SELECT
            source, id, f.url, f.final_url, f.fetched_at, f.http_status, f.sha256, f.quality,
            f.reason, f.overruled, f.base_text_id, f.text_id, f.reading_seq, f.via,
            f.memento_url, f.tool, f.yields, {placed}
        ORDER BY source, f.fetched_at NULLS FIRST, id
        """,
        "source",
        sources=sources,
    )
    return [Fetch(**row) for row in rows]


def last_content(fetches: Sequence[Fetch], as_of: datetime | None = None) -> Fetch | None:
    """A saved page with no time answers only when no time is asked, and nothing dated is held."""
    for fetch in reversed(fetches):
        if fetch.is_content and (not as_of or (fetch.fetched_at and fetch.fetched_at <= as_of)):
            return fetch
    return None


def needs_browser(fetch: Fetch) -> bool:
    """Whether it is the shell of a page that scripts build."""
    return fetch.quality == Quality.EMPTY and fetch.via == Via.FETCH and fetch.http_status == 200


def way_of(row: Mapping[str, Any]) -> Row:
    """Who made a copy, in the fields that answers give."""
    archive = row["memento_url"] and archive_of(row["memento_url"])
    return {name: row[name] for name in ("via", "memento_url", "tool")} | {"archive": archive}


def erased_times(reader: Reader, source: str, fetches: Sequence[Fetch]) -> tuple[datetime, ...]:
    """When the source's erased snapshots were fetched, but for those that were taken in again."""
    held = {fetch.id for fetch in fetches}
    gaps = reader.having("gaps.source_key", [sha256(source.encode())], "snapshot_id, fetched_at")
    return tuple(sorted({gap["fetched_at"] for gap in gaps if gap["snapshot_id"] not in held}))


def erased_since(
    reader: Reader, fetches: Sequence[Fetch], fetch: Fetch, as_of: datetime | None
) -> tuple[datetime, ...]:
    """Those of `erased_times` that would have answered in place of `last_content`."""
    return tuple(
        time
        for time in erased_times(reader, fetch.source, fetches)
        if (fetch.fetched_at or time) <= time <= (as_of or time)
    )


def similar_urls(reader: Reader, source: str) -> tuple[str, ...]:
    """For a URL that is not held: the most alike on its site, as with a slash or www more."""
    site = (urlsplit(source).hostname or "").removeprefix("www.")
    found = reader.values(
        "SELECT DISTINCT url FROM record.snapshots"
        " WHERE seq <= $up_to AND url <> $source AND resolver.covers($site, url)"
        f" ORDER BY levenshtein(url, $source), url LIMIT {_SIMILAR}",
        source=source,
        site=site,
    )
    return tuple(found)


def redirecting_to(reader: Reader, urls: Iterable[str]) -> list[str]:
    """The URLs, and every other that was seen to redirect to one of them."""
    urls = list(urls)
    served = reader.having("snapshots.final_url", urls, "seq, url")
    return sorted({*urls, *(row["url"] for row in served if row["seq"] <= reader.up_to)})


@dataclass(frozen=True, slots=True)
class Seen:
    """A content snapshot. Without a time it has no version, and none of a version's dates."""

    url: str
    final_url: str
    snapshot_id: str
    sha256: str
    fetched_at: datetime | None
    text_id: str
    base_text_id: str
    reading_seq: int
    version: int | None
    first_seen: datetime | None
    last_seen: datetime | None
    governs_from: datetime | None
    date_basis: str | None
    starts_at: datetime | None
    """None for a version that never governs."""
    via: str
    memento_url: str | None
    tool: str | None

    def described(self, as_of: datetime) -> Row:
        """The fields that evidence and search hits share."""
        names = ("url", "snapshot_id", "sha256", "fetched_at", "version", "first_seen", "last_seen")
        age = self.last_seen and max(0, (as_of - self.last_seen).days)
        dated = {"governs_from": self.governs_from, "date_basis": self.date_basis, "age_days": age}
        return {name: getattr(self, name) for name in names} | dated | way_of(asdict(self))


def content_of(reader: Reader, sources: Iterable[str]) -> dict[str, list[Seen]]:
    """Each source's content snapshots, undated ones first, then oldest first."""
    rows = queries.by_key(
        reader,
        f"""{OF_SOURCES}
        SELECT
            source AS url, f.final_url, id AS snapshot_id, f.sha256, f.fetched_at, f.text_id,
            f.base_text_id, f.reading_seq, version, first_seen, last_seen, governs_from, date_basis,
            CASE WHEN governs THEN starts_at END AS starts_at, f.via, f.memento_url, f.tool
        FROM fetches AS f
        LEFT JOIN timeline USING (source, id)
        LEFT JOIN resolver.versions('timeline', $up_to) USING (source, version)
        WHERE f.quality = 'content' AND NOT f.yields
        ORDER BY source, f.fetched_at NULLS FIRST, id
        """,
        "url",
        sources=sources,
    )
    found: dict[str, list[Seen]] = {}
    for row in rows:
        found.setdefault(row["url"], []).append(Seen(**row))
    return found


def last_seen(snapshots: Sequence[Seen], as_of: datetime | None) -> Seen | None:
    """A saved page with no time is at no date."""
    return next(
        (s for s in reversed(snapshots) if not as_of or (s.fetched_at and s.fetched_at <= as_of)),
        None,
    )


def in_force(snapshots: Sequence[Seen], as_of: datetime) -> Seen | None:
    """Of the version that has started by then; else as last seen; else a page with no time."""
    started = [s for s in snapshots if s.starts_at and s.starts_at <= as_of]
    version = [s for s in started if s.version == started[-1].version]
    undated = snapshots[-1] if snapshots and not snapshots[-1].fetched_at else None
    return last_seen(version, as_of) or next(iter(version), last_seen(snapshots, as_of) or undated)


def authority_of(reader: Reader, urls: Iterable[str]) -> dict[str, Row]:
    """For each URL, its `authority` and `issuer`."""
    rows = queries.by_key(
        reader,
        "WITH urls AS (SELECT unnest($urls::JSON::VARCHAR[]) AS url)"
        " FROM resolver.authority('urls', $up_to)",
        "url",
        urls=urls,
    )
    return {row["url"]: {"authority": Tier(row["tier"]), "issuer": row["issuer"]} for row in rows}


def issuer_named(reader: Reader, claim: str, url: str) -> str | None:
    """Who the page's "we" is by the authority rules, if the claim uses that name."""
    return if_named(claim, authority_of(reader, [url])[url]["issuer"])
