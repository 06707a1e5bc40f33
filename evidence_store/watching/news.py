"""What happened between two moments. It follows from the record alone, so it can be told again."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from evidence_store.claims.changes import Verdicts, changes, verdicts_at
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.watching import (
    GoneSource,
    MovedClaim,
    News,
    NewVersion,
    UnreadableSource,
)
from evidence_store.pages.diff import recorded
from evidence_store.watching.announcements import announcements
from evidence_store.watching.cells import CellNews
from evidence_store.watching.watches import COVERED

# A version is new if it was first seen after the latest copy that was known, so an older capture
# that arrives late is not.
_NEW_VERSIONS = f"""{COVERED},
    fetches AS MATERIALIZED (FROM resolver.fetches('covered', $up_to)),
    timeline AS MATERIALIZED (FROM resolver.timeline('fetches', $up_to)),
    copies AS MATERIALIZED (
        SELECT t.*, s.seq, since_seq, began.recorded_at AS covered_at
        FROM timeline AS t JOIN record.snapshots AS s USING (id) JOIN covered USING (source)
        JOIN record.ledger AS began ON began.seq = since_seq
    ),
    at_last_run AS (
        SELECT source, id, fetched_at FROM resolver.fetches('covered', $last_run)
        WHERE quality = 'content' AND NOT yields
    ),
    -- What was held when a source came to be covered is known too. If nothing was, the history
    -- that arrives before its first fetch stands in, or else that fetch.
    starts AS (
        SELECT source, CASE
            WHEN source IN (SELECT source FROM at_last_run)
                AND source IN (SELECT unnest($covered_then::VARCHAR[])) THEN 0
            WHEN bool_or(seq <= since_seq) OR source IN (SELECT source FROM at_last_run)
                THEN any_value(since_seq)
            ELSE coalesce(
                nullif(min(seq) FILTER (fetched_at >= covered_at) - 1, min(seq) - 1),
                min(seq) FILTER (fetched_at >= covered_at),
                max(seq)
            )
        END AS known_to
        FROM copies GROUP BY source
    ),
    known AS (
        SELECT source, max((fetched_at, id)) AS latest FROM (
            FROM at_last_run WHERE fetched_at IS NOT NULL
            UNION ALL
            SELECT source, id, fetched_at FROM copies JOIN starts USING (source)
            WHERE seq <= known_to
        )
        GROUP BY source
    )
    SELECT source, v.version, v.governs_from, c.seq
    FROM resolver.versions('timeline', $up_to) AS v JOIN known USING (source)
    JOIN copies AS c USING (source)
    WHERE c.n = v.first_n AND v.version > 1 AND (c.fetched_at, c.id) > latest
    -- A page that is covered under two of its addresses is told once.
    QUALIFY row_number() OVER (PARTITION BY c.id ORDER BY source = c.url DESC, source) = 1
"""
_GONE = f"""{COVERED}
    SELECT source AS url, f.fetched_at, reason
    FROM resolver.fetches('covered', $up_to) AS f
    WHERE quality IN ('content', 'gone') AND fetched_at IS NOT NULL AND NOT yields
    QUALIFY row_number() OVER (PARTITION BY source ORDER BY fetched_at DESC, id DESC) = 1
        AND quality = 'gone'
    ORDER BY url
"""
# One failure may be a blip. A supplied copy says nothing of what the store can read.
_UNREADABLE = f"""{COVERED},
    failures AS (
        FROM resolver.fetches('covered', $up_to) WHERE fetched_at IS NOT NULL AND via <> 'supplied'
        QUALIFY NOT bool_or(quality IN ('content', 'gone'))
            OVER (PARTITION BY source ORDER BY fetched_at DESC, id DESC)
    )
    SELECT
        source AS url, min(fetched_at) AS since, max(fetched_at) AS fetched_at,
        arg_max(coalesce(reason, quality), (fetched_at, id)) AS reason
    FROM failures GROUP BY source HAVING count(*) >= 2 ORDER BY url
"""


def news(reader: Reader, since: datetime | None, until: datetime) -> News:
    """`since` is None before the first run."""
    now, then = _at(reader, until), _at(reader, since) if since else reader.at(0, until)
    covered = then.values(f"{COVERED} SELECT source FROM covered")
    arrived = now.rows(_NEW_VERSIONS.replace("$last_run", str(then.up_to)), covered_then=covered)
    after = verdicts_at(reader, until)
    before = verdicts_at(reader, since) if since else {}
    marks = _marks(now, then.up_to, [row["seq"] for row in arrived])
    before |= _first_verdicts(now, marks)
    # A run of the first release has no start, and told neither what lay ahead nor what failed.
    told = then if then.value("SELECT 1 FROM record.recheck_starts WHERE seq <= $up_to") else None
    was_gone = {row["url"] for row in then.rows(_GONE)}
    cells = CellNews(now, _baselines(now, since, marks))
    changed = cells.of(changes(before, after))
    opened = cells.opened(changed)
    ahead = announcements(now, told, {c.claim_id for c in changed} | {c.claim_id for c in opened})
    return News(
        changes=changed,
        versions=tuple(_versions(now, arrived)),
        upcoming=ahead.upcoming,
        still_upcoming=ahead.still_upcoming,
        withdrawn=ahead.withdrawn,
        moved=cells.of(list(_moved(before, after))),
        gone=tuple(GoneSource(**row) for row in now.rows(_GONE) if row["url"] not in was_gone),
        opened=opened,
        unreadable=_unreadable(now, told),
    )


def _at(reader: Reader, moment: datetime) -> Reader:
    return reader.at(reader.value("SELECT resolver.position_at($moment)", moment=moment), moment)


def _versions(reader: Reader, arrived: list[Row]) -> Iterator[NewVersion]:
    starts = {(row["source"], row["version"]): row["governs_from"] for row in arrived}
    for revision in recorded(reader, sorted({url for url, _ in starts})) if starts else ():
        if start := starts.get((revision.url, revision.version)):
            ignored = bool(revision.changes) and all(c.ignored_by for c in revision.changes)
            yield NewVersion(**vars(revision), governs_from=start, ignored=ignored)


def _unreadable(now: Reader, then: Reader | None) -> tuple[UnreadableSource, ...]:
    """Without those whose failures were told, and have gone on unbroken."""
    rows = now.rows(_UNREADABLE)
    told = {r["url"]: r["fetched_at"] for r in then.rows(_UNREADABLE)} if rows and then else {}
    return tuple(
        UnreadableSource(**row)
        for row in rows
        if row["url"] not in told or row["since"] > told[row["url"]]
    )


def _marks(reader: Reader, last_run: int, arrivals: Iterable[int]) -> list[Row]:
    """The claims that no run has seen, each with the last write before the first thing that could
    change it, which is a run, a new version, or the end of a page."""
    return reader.rows(
        """
        WITH events AS (
            SELECT unnest($arrivals::BIGINT[]) AS seq
            UNION SELECT seq FROM record.recheck_starts
            UNION SELECT seq FROM record.qualities WHERE quality = 'gone'
        ),
        writes AS MATERIALIZED (
            SELECT seq, recorded_at FROM record.ledger WHERE seq = write_end AND seq > $last_run
        ),
        marks AS (
            SELECT DISTINCT writes.* FROM events ASOF JOIN writes ON events.seq > writes.seq
            WHERE events.seq <= $up_to
        )
        SELECT marks.seq, recorded_at, list(id) AS claim_ids
        FROM record.claims AS c ASOF JOIN marks ON c.seq <= marks.seq
        WHERE c.seq > $last_run GROUP BY ALL
        """,
        arrivals=list(arrivals),
        last_run=last_run,
    )


def _first_verdicts(reader: Reader, marks: Iterable[Row]) -> Verdicts:
    return {
        row["claim_id"]: {"verdict": row["verdict"], "url": row["source"]}
        for mark in marks
        for row in queries.recorded_verdicts(
            reader.at(mark["seq"], mark["recorded_at"]), mark["claim_ids"], mark["recorded_at"]
        )
        if row["place"] in (1, None)
    }


def _baselines(reader: Reader, since: datetime | None, marks: Iterable[Row]) -> set[datetime]:
    """An absence that was recorded since the last run stood when this one began."""
    began = reader.value(
        "SELECT max(recorded_at) FROM record.recheck_starts JOIN record.ledger USING (seq)"
        " WHERE seq <= $up_to AND recorded_at > coalesce($since, '-infinity'::TIMESTAMPTZ)",
        since=since,
    )
    return set(filter(None, {since, began, *(mark["recorded_at"] for mark in marks)}))


def _moved(before: Verdicts, after: Verdicts) -> Iterator[MovedClaim]:
    for id, row in after.items():
        was = before.get(id)
        if was and was["verdict"] == row["verdict"] and was["url"] and row["url"] != was["url"]:
            yield MovedClaim(**row, before=was["verdict"], url_before=was["url"])
