"""Who did what: the citations, judgements, sign-offs and corrections behind a report."""

from collections.abc import Iterable

from evidence_store.anchoring.pointing import point_at
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.derive.pointers import as_parts
from evidence_store.models.passages import Passage
from evidence_store.pages.texts import document

_BEARINGS = """
    SELECT id, url
    FROM (
        SELECT seq, id, url, [id, claim_id] AS ids FROM record.citations
        UNION ALL
        SELECT seq, id, url, [id, claim_id, citation_id] FROM record.judgements
        UNION ALL
        SELECT seq, id, url, [id, claim_id] FROM record.absences
    )
    WHERE seq <= $up_to AND list_has_any(ids, $ids::VARCHAR[])
    ORDER BY seq
"""

_ACTS = """
    WITH ids AS MATERIALIZED (SELECT unnest($ids::VARCHAR[]) AS id),
    urls AS MATERIALIZED (SELECT unnest($urls::VARCHAR[]) AS url),
    copies AS MATERIALIZED (
        SELECT id, url, final_url, fetched_at FROM record.snapshots
        WHERE url IN (FROM urls) OR final_url IN (FROM urls)
    ),
    hosts AS (FROM urls UNION SELECT final_url AS url FROM copies),

    statements AS MATERIALIZED (
        SELECT
            seq, id, url, quote, stance, counts, passage_id IS NULL AS waiting,
            confirmation AS reason, passage_id
        FROM resolver.citations($up_to) WHERE id IN (FROM ids)
        UNION ALL BY NAME
        SELECT
            seq, id, url, citation_id, judgement, is_current,
            (mismatches->>'$[*].message') AS vetoes,
            accepted AND approved IS NOT false AS counts,
            CASE WHEN citation_id IS NULL THEN passage_id END AS passage_id
        FROM resolver.judgements($up_to) WHERE id IN (FROM ids)
        UNION ALL BY NAME
        SELECT seq, id, url, judge, counts, reason FROM resolver.absences($up_to)
        WHERE id IN (FROM ids)
        UNION ALL BY NAME
        SELECT seq, id FROM record.answers WHERE id IN (FROM ids)
        UNION ALL BY NAME
        SELECT seq, id, target_id, approved, reason FROM record.signoffs
        WHERE target_id IN (FROM ids)
        UNION ALL BY NAME
        SELECT seq, id, target_id, reason FROM record.seen
        WHERE target_id IN (FROM ids UNION SELECT id FROM copies)
        UNION ALL BY NAME
        SELECT a.* FROM record.authorities AS a SEMI JOIN hosts ON resolver.covers(prefix, url)
        UNION ALL BY NAME
        SELECT e.seq, e.id, url, fetched_at, effective_from, reason
        FROM record.effective_dates AS e JOIN copies ON copies.id = snapshot_id
        UNION ALL BY NAME
        SELECT q.seq, q.id, url, fetched_at, quality, reason
        FROM record.qualities AS q JOIN copies ON copies.id = snapshot_id WHERE overruled
        UNION ALL BY NAME
        SELECT seq, id, old_url AS url, new_url, effective_from, reason FROM record.supersessions
        WHERE old_url IN (FROM urls) OR new_url IN (FROM urls)
        UNION ALL BY NAME
        SELECT seq, id, reason FROM record.erasures
        WHERE target_key IN (SELECT sha256(url) FROM hosts) OR seq IN (
            SELECT seq FROM record.erased WHERE id IN (FROM ids)
            UNION SELECT seq FROM record.lost_bearings WHERE statement IN (FROM ids)
            UNION SELECT seq FROM record.gaps WHERE source_key IN (SELECT sha256(url) FROM hosts)
        )
    ),

    targets AS (
        SELECT id FROM statements
        UNION FROM ids
        UNION SELECT id FROM copies
        UNION SELECT call_id AS id FROM record.parses JOIN record.leads USING (seq)
        WHERE url IN (FROM hosts)
    ),

    acts AS (
        FROM statements
        UNION ALL BY NAME
        FROM record.retractions WHERE target_id IN (FROM targets)
    )

    SELECT
        acts.*, l.kind, l.actor, l.recorded_at, coalesce(target.kind, 'record') AS target_kind,
        passages.text_id, passages.parts,
        acts.id IN (FROM resolver.retracted($up_to)) AS retracted
    FROM acts
    JOIN record.ledger AS l USING (seq)
    LEFT JOIN record.ledger AS target ON target.id = acts.target_id
    LEFT JOIN record.passages ON passages.id = acts.passage_id
    WHERE acts.seq <= $up_to
    ORDER BY acts.seq
"""


def bearings(reader: Reader, ids: Iterable[str]) -> dict[str, str]:
    """The URL of each citation, judgement and absence that has one of the ids, or is about one."""
    return {row["id"]: row["url"] for row in reader.rows(_BEARINGS, ids=list(ids))}


def trail(reader: Reader, ids: Iterable[str], urls: Iterable[str]) -> list[Row]:
    """Oldest first: all that people did about these records, statements and sources."""
    acts = reader.rows(_ACTS, ids=list(ids), urls=list(urls))
    for act in acts:
        act["passage"] = act["text_id"] and passage_in(reader, act)
    return acts


def passage_in(reader: Reader, row: Row) -> Passage:
    return point_at(document(reader, row["text_id"]), as_parts(row["parts"]), row["url"])
