"""`find --per-source`: one row for each source, so that missing data is not a missing clause."""

import re
from collections.abc import Iterator
from itertools import islice

from tantivy import Query

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.index import matching
from evidence_store.index.entries import Entry
from evidence_store.index.find import Filters
from evidence_store.index.fulltext import Index
from evidence_store.index.hits import hits
from evidence_store.index.ranking import ranked
from evidence_store.models.hits import Coverage, Found, Hit, HitKind, SourceMatch
from evidence_store.pages.in_force import InForce, in_force_at
from evidence_store.pages.snapshots import Seen, authority_of, content_of, last_seen

_PAGE = 200
_COMPARED = 10


def per_source(reader: Reader, index: Index, text: str, filters: Filters) -> Found:
    if set(filters.kinds) - {HitKind.PASSAGE}:
        raise InputError("--per-source searches only the pages' own text. Leave out --kind.")
    urls = _sources(reader, filters)
    held, alternatives = content_of(reader, urls), matching.alternatives(text)
    query = matching.any_of([alternative.mostly(matching.MOST) for alternative in alternatives])
    now = filters.as_of or reader.now
    seen: dict[str, Seen] = {}
    forces = in_force_at(reader, held, filters.as_of)
    for url, snapshots in held.items():
        latest = last_seen(snapshots, filters.as_of)
        if filters.in_force:
            latest = forces[url].among(snapshots)
        when = latest and latest.fetched_at
        if latest and (filters.max_age is None or (when and now - when <= filters.max_age)):
            seen[url] = latest
    best = {
        url: match
        for url, latest in seen.items()
        for match in ranked(list(islice(_matches(index, query, latest), _COMPARED)), alternatives)[
            :1
        ]
    }
    held_hits = hits(reader, list(best.values()), filters.as_of, filters.in_force)
    found = {url: held_hits[match] for url, match in best.items() if match in held_hits}
    rows = tuple(_row(url, seen.get(url), found.get(url), forces.get(url)) for url in urls)
    return Found(hits=tuple(held_hits.values()), sources=rows)


def _sources(reader: Reader, filters: Filters) -> list[str]:
    """Those asked for or cited. Under a prefix, also the leads, or else the prefix itself."""
    patterns = {prefix: matching.url_pattern(prefix) for prefix in filters.prefixes}
    urls = reader.values(
        """
        SELECT url FROM (
            SELECT url FROM record.snapshots WHERE id NOT IN (FROM resolver.retracted($up_to))
            UNION SELECT url FROM resolver.citations($up_to) WHERE NOT retracted
            UNION SELECT url FROM record.leads WHERE $pattern <> ''
        )
        WHERE $pattern = '' OR regexp_full_match(url, $pattern)
        """,
        pattern="|".join(patterns.values()),
    )
    for prefix, pattern in patterns.items():
        if not any(re.fullmatch(pattern, url) for url in urls):
            urls.append(prefix if "://" in prefix else f"https://{prefix}")
    tiers = authority_of(reader, urls)
    return sorted(url for url in urls if filters.admit_tier(tiers[url]["authority"]))


def _matches(index: Index, query: Query, seen: Seen) -> Iterator[tuple[float, Entry]]:
    among = [
        matching.one_of("url", [seen.url, seen.final_url]),
        matching.one_of("kind", [HitKind.PASSAGE]),
    ]
    offset = 0
    while scored := index.search(matching.filtered(query, among), _PAGE, offset):
        yield from (hit for hit in scored if _is_in(hit[1], seen))
        offset += _PAGE


def _is_in(entry: Entry, seen: Seen) -> bool:
    """A link in a menu is no clause, so only main text matches."""
    is_its = not {seen.url, seen.final_url}.isdisjoint(entry.urls)
    return is_its and seen.text_id in entry.places and entry.main


def _row(url: str, seen: Seen | None, hit: Hit | None, force: InForce | None) -> SourceMatch:
    if not seen or not force:
        note = force.why_none if force and force.lapse not in (None, "unseen") else None
        return SourceMatch(url=url, status=Coverage.NO_SNAPSHOT, in_force_note=note)
    status = Coverage.MATCH if hit else Coverage.NO_MATCH
    return SourceMatch(
        url=url,
        status=status,
        version=seen.version,
        fetched_at=seen.fetched_at,
        hit=hit,
        **force.said_of(force.is_version(seen.version)),
    )
