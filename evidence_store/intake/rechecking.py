"""Fetching cited sources again, and saying which verdicts have changed."""

from datetime import datetime, timedelta

from evidence_store.intake.fetching import Rules, fetch
from evidence_store.models.captures import Quality
from evidence_store.models.receipts import Progress, Recheck, VerdictChange
from evidence_store.storage.database import Database
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row


def recheck(
    database: Database,
    actor: str,
    older_than: timedelta | None,
    rules: Rules,
    progress: Progress | None,
) -> Recheck:
    with database.reading() as reader:
        due = _due(reader, reader.now - (older_than or timedelta()))
        before = _verdicts(reader, reader.now)
        # An announced version takes over with no new fetch, so the last run is the baseline.
        last_run = reader.value("SELECT max(checked_at) FROM record.rechecks")
        if last_run:
            before |= _verdicts(reader, last_run)
    fetched = fetch(database, actor, due, rules, progress)
    if fetched.trouble:
        return Recheck(fetched=fetched, changes=(), unchecked=tuple(due))
    with database.writing(actor) as writer:
        after = _verdicts(writer, writer.now)
        writer.append("recheck", rechecks={"checked_at": writer.now, "sources": len(due)})
    changes = [
        VerdictChange(**row, before=before[id]["verdict"])
        for id, row in after.items()
        if id in before and before[id]["verdict"] != row["verdict"]
    ]
    seen = {s.url for s in fetched.snapshots if s.quality in (Quality.CONTENT, Quality.GONE)}
    unchecked = tuple(url for url in due if url not in seen)
    return Recheck(fetched=fetched, changes=tuple(changes), unchecked=unchecked)


def _due(reader: Reader, seen_by: datetime) -> list[str]:
    """The sources of citations and saved answers that have not been seen since a time."""
    return reader.values(
        """
        WITH cited AS MATERIALIZED (
            SELECT url, claim_id FROM resolver.citations($up_to) WHERE NOT retracted
            UNION
            SELECT unnest(cited_urls), claim_id
            FROM record.answer_claims JOIN record.answers USING (seq)
            WHERE id NOT IN (FROM resolver.retracted($up_to))
        ),
        used AS MATERIALIZED (
            SELECT url AS source FROM cited
            UNION
            SELECT q.url FROM record.quotations AS q JOIN record.claims AS c USING (statement)
            WHERE c.id IN (SELECT claim_id FROM cited)
        )
        SELECT source FROM used
        EXCEPT
        SELECT source FROM resolver.fetches('used', $up_to)
        WHERE quality IN ('content', 'gone') AND fetched_at > $seen_by
        ORDER BY source
        """,
        seen_by=seen_by,
    )


def _verdicts(reader: Reader, moment: datetime) -> dict[str, Row]:
    rows = reader.rows(
        "SELECT claim_id, claim, verdict, url, quote, current_wording"
        " FROM governing(known_at := $moment)",
        moment=moment,
    )
    return {row["claim_id"]: row for row in rows}
