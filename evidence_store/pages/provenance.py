"""Snapshots with all that a reader should be told of them: version, dates and authority."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from evidence_store.models.claims import Tier
from evidence_store.pages.fetches import OF_SOURCES
from evidence_store.resolver import inputs
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row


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

    def described(self, as_of: datetime) -> Row:
        """The fields that evidence and search hits share."""
        names = ("url", "snapshot_id", "sha256", "fetched_at", "version", "first_seen", "last_seen")
        age = self.last_seen and max(0, (as_of - self.last_seen).days)
        dated = {"governs_from": self.governs_from, "date_basis": self.date_basis, "age_days": age}
        return {name: getattr(self, name) for name in names} | dated


def content_of(reader: Reader, sources: Iterable[str]) -> dict[str, list[Seen]]:
    """Each source's content snapshots, undated ones first, then oldest first."""
    if not (wanted := sorted(set(sources))):
        return {}
    rows = inputs.run(
        reader,
        f"""{OF_SOURCES}
        SELECT
            source AS url, f.final_url, id AS snapshot_id, f.sha256, f.fetched_at, f.text_id,
            f.base_text_id, f.reading_seq, version, first_seen, last_seen, governs_from, date_basis,
            CASE WHEN governs THEN starts_at END AS starts_at
        FROM fetches AS f
        LEFT JOIN timeline USING (source, id)
        LEFT JOIN resolver.versions('timeline', $up_to) USING (source, version)
        WHERE f.quality = 'content'
        ORDER BY source, f.fetched_at NULLS FIRST, id
        """,
        sources=wanted,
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
    if not (wanted := sorted(set(urls))):
        return {}
    rows = inputs.run(
        reader,
        "WITH urls AS (SELECT unnest($urls::JSON::VARCHAR[]) AS url)"
        " FROM resolver.authority('urls', $up_to)",
        urls=wanted,
    )
    return {row["url"]: {"authority": Tier(row["tier"]), "issuer": row["issuer"]} for row in rows}
