"""Fetching cited sources again, and saying which verdicts have changed."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from evidence_store.claims.changes import changes, verdicts_at
from evidence_store.claims.opinions import Opinions
from evidence_store.claims.rejudging import judge_claims
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.intake.fetching import Rules, fetch
from evidence_store.models.captures import Quality, Via
from evidence_store.models.receipts import Progress, Recheck
from evidence_store.pages.snapshots import Fetch, fetches_of


def recheck(
    database: Database,
    actor: str,
    older_than: timedelta | None,
    rules: Rules,
    progress: Progress | None,
    opinions: Opinions | None,
) -> Recheck:
    with database.reading_apart() as reader:
        due = _due(reader, reader.now - (older_than or timedelta()))
        rendered, private = _ways(fetches_of(reader, due, versions=False))
        before = verdicts_at(reader, reader.now)
        # An announced version takes over with no new fetch, so the last run is the baseline.
        last_run = reader.value(
            "SELECT max(checked_at) FROM record.rechecks WHERE checked_at <= $now", now=reader.now
        )
        if last_run:
            before |= verdicts_at(reader, last_run)
    asked = [url for url in due if url not in private]
    fetched = fetch(database, actor, asked, rules, progress, rendered=rendered)
    if fetched.trouble:
        return Recheck(fetched=fetched, changes=(), unchecked=tuple(due))
    unjudged = judge_claims(database, actor, opinions, progress)[1] if opinions else ()
    with database.writing(actor) as writer:
        after = verdicts_at(writer, writer.now)
        writer.append("recheck", rechecks={"checked_at": writer.now, "sources": len(due)})
    seen = {s.url for s in fetched.snapshots if s.quality in (Quality.CONTENT, Quality.GONE)}
    unchecked = tuple(url for url in due if url not in seen)
    return Recheck(
        fetched=fetched, changes=changes(before, after), unchecked=unchecked, unjudged=unjudged
    )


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
    """The sources of citations, judgements and saved answers, unless seen since a time."""
    return reader.values(
        """
        WITH cited AS MATERIALIZED (
            SELECT url, claim_id FROM resolver.citations($up_to) WHERE NOT retracted
            UNION
            SELECT url, claim_id FROM resolver.judgements($up_to)
            WHERE accepted AND is_current AND NOT retracted AND citation_id IS NULL
            UNION
            SELECT unnest(cited_urls), claim_id
            FROM record.answer_claims JOIN record.answers USING (seq)
            WHERE id NOT IN (FROM resolver.retracted($up_to))
        ),
        used AS MATERIALIZED (
            SELECT url AS source FROM cited
            UNION
            SELECT q.url FROM resolver.quotations($up_to) AS q
            JOIN record.claims AS c USING (statement)
            WHERE c.id IN (SELECT claim_id FROM cited)
        )
        SELECT source FROM used
        EXCEPT
        SELECT source FROM resolver.fetches('used', $up_to)
        WHERE quality IN ('content', 'gone') AND fetched_at > $seen_by AND NOT yields
        ORDER BY source
        """,
        seen_by=seen_by,
    )
