"""The snapshots of sources, as the resolver sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from evidence_store.models.captures import Quality
from evidence_store.models.urls import source_url
from evidence_store.resolver import inputs
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import sha256

_MOST_HOPS = 10
_SIMILAR = 3

_FETCHES = """
    WITH wanted AS (SELECT unnest($sources::JSON::VARCHAR[]) AS source),
    fetches AS MATERIALIZED (FROM resolver.fetches('wanted', $up_to))
"""
OF_SOURCES = f"{_FETCHES}, timeline AS MATERIALIZED (FROM resolver.timeline('fetches', $up_to))"
"""The start of a query on the `fetches` and the `timeline` of `$sources`."""
_PLACED = """
    t.version,
    t.previous_text_id IS NULL OR t.previous_text_id = t.base_text_id
        OR t.comparison_seq IS NOT NULL AS compared
    FROM fetches AS f LEFT JOIN timeline AS t USING (source, id)
"""
_UNPLACED = "NULL AS version, false AS compared FROM fetches AS f"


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
    base_text_id: str
    """What comparisons and sightings are filed under."""
    text_id: str
    reading_seq: int
    version: int | None
    compared: bool
    """Whether it is settled if this is the same version as the content snapshot before it."""

    @property
    def is_content(self) -> bool:
        return self.quality == Quality.CONTENT


def fetches_of(reader: Reader, sources: Iterable[str], *, versions: bool = True) -> list[Fetch]:
    """By source, undated ones first, then oldest first. It is quicker without `versions`."""
    if not (wanted := sorted(set(sources))):
        return []
    start, placed = (OF_SOURCES, _PLACED) if versions else (_FETCHES, _UNPLACED)
    rows = inputs.run(
        reader,
        f"""{start}
        SELECT
            source, id, f.url, f.final_url, f.fetched_at, f.http_status, f.sha256, f.quality,
            f.reason, f.base_text_id, f.text_id, f.reading_seq, {placed}
        ORDER BY source, f.fetched_at NULLS FIRST, id
        """,
        sources=wanted,
    )
    return [Fetch(**row) for row in rows]


def look_up(reader: Reader, typed: str, *, versions: bool = True) -> tuple[str, list[Fetch]]:
    """The source that a URL names, and its snapshots.

    A URL that has only ever redirected names the page at the end of its redirects.
    """
    url = source = source_url(typed)
    own = found = fetches_of(reader, [url], versions=versions)
    for _ in range(_MOST_HOPS):
        if any(fetch.is_content for fetch in found):
            return source, found
        hops = [f.final_url for f in found if f.final_url != source and _is_redirect(f)]
        if not hops or reader.value(
            "SELECT resolver.is_home($target) AND NOT resolver.is_home($url)",
            target=hops[-1],
            url=url,
        ):
            break
        source = hops[-1]
        found = fetches_of(reader, [source], versions=versions)
    return url, own


def last_content(fetches: Sequence[Fetch], as_of: datetime | None = None) -> Fetch | None:
    """A saved page with no time answers only when no time is asked, and nothing dated is held."""
    for fetch in reversed(fetches):
        if fetch.is_content and (not as_of or (fetch.fetched_at and fetch.fetched_at <= as_of)):
            return fetch
    return None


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


def _is_redirect(fetch: Fetch) -> bool:
    return 300 <= (fetch.http_status or 0) < 400
