"""What older rules recorded, and the command that brings it up to date."""

from collections.abc import Sequence

from evidence_store import judging, reading
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.claims import Caveat, Evidence

_JUDGE = Caveat(
    code="judge",
    message="A citation was checked under older rules. Run: evidence-store judge",
)
_REEXTRACT = Caveat(
    code="reextract",
    message="A page was read under older rules. Run: evidence-store reextract",
)
BASE_READINGS = """
    SELECT
        snapshot_id,
        coalesce(arg_max(extractor, seq) FILTER (rebases), arg_min(extractor, seq)) AS extractor
    FROM record.readings WHERE snapshot_id IN (SELECT id FROM record.snapshots WHERE size > 0)
    GROUP BY snapshot_id
"""
# A new release of a parser seldom changes a text, so only our own rules make `reextract` due.
_READER = f"{reading.RULES}+"
OLD_ANCHORS = f"""
    SELECT citation_id FROM record.anchors GROUP BY citation_id
    HAVING max(coalesce(rules, 1)) < {judging.RULES}
"""


def due_in_store(reader: Reader) -> dict[str, int]:
    """How many citations `judge` has to weigh, and how many snapshots `reextract` has to read."""
    [counts] = reader.rows(
        f"""
        SELECT
            (SELECT count() FROM (
                {OLD_ANCHORS}
                UNION
                SELECT id FROM resolver.citations($up_to)
                WHERE judge IS NOT NULL AND passage_id IS NOT NULL AND NOT retracted
                    AND id NOT IN (SELECT coalesce(citation_id, '') FROM record.judgements)
            )) AS judge,
            (SELECT count() FROM ({BASE_READINGS}) WHERE NOT starts_with(extractor, $reader))
                AS reextract
        """,
        reader=_READER,
    )
    return {command: count for command, count in counts.items() if count}


def due_for(reader: Reader, evidence: Sequence[Evidence]) -> tuple[Caveat, ...]:
    due = []
    cited = filter(None, (each.citation_id for each in evidence if not each.judgement))
    anchors = reader.having("anchors.citation_id", cited, "citation_id AS id, rules")
    if _lacking(anchors, [row for row in anchors if (row["rules"] or 1) >= judging.RULES]):
        due.append(_JUDGE)
    snapshots = filter(None, (each.snapshot_id for each in evidence))
    columns = "snapshot_id AS id, seq, extractor, rebases"
    rows = sorted(
        reader.having("readings.snapshot_id", snapshots, columns), key=lambda r: -r["seq"]
    )
    bases = [*{row["id"]: row for row in rows}.values(), *(row for row in rows if row["rebases"])]
    if _lacking(rows, [row for row in bases if row["extractor"].startswith(_READER)]):
        due.append(_REEXTRACT)
    return tuple(due)


def _lacking(rows: Sequence[Row], current: Sequence[Row]) -> bool:
    return bool({row["id"] for row in rows} - {row["id"] for row in current})
