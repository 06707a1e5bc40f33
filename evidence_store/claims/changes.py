"""Which verdicts a piece of work has changed."""

from datetime import datetime

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.receipts import VerdictChange

Verdicts = dict[str, Row]
"""By claim."""

_CELLS = """
    WITH saved AS (
        SELECT claim_id, bool_and(id IN (FROM resolver.retracted(resolver.position_at($known_at))))
            AS is_retracted
        FROM record.answer_claims JOIN record.answers USING (seq)
        WHERE seq <= resolver.position_at($known_at) GROUP BY claim_id
    )
    SELECT *, claim_id IN (SELECT claim_id FROM saved WHERE is_retracted) AS retracted
    FROM cells(as_of := $as_of, known_at := $known_at)
"""


def verdicts_at(reader: Reader, moment: datetime, as_of: datetime | None = None) -> Verdicts:
    """As they were known at that moment."""
    rows = reader.rows(
        "SELECT claim_id, claim, verdict, assurance, url, quote, current_wording"
        " FROM governing(as_of := $as_of, known_at := $moment)",
        as_of=as_of or moment,
        moment=moment,
    )
    return {row["claim_id"]: row for row in rows}


def cells_at(reader: Reader, as_of: datetime, known_at: datetime | None = None) -> dict[str, Row]:
    """The cells of saved matrices, by claim. One is `retracted` with the last of its matrices."""
    held = "SELECT 1 FROM record.claims WHERE len(resolver.about(scope_names)) < len(scope_names)"
    if not reader.value(f"{held} LIMIT 1"):  # most stores have none, and the plan takes long
        return {}
    rows = reader.rows(_CELLS, as_of=as_of, known_at=known_at or reader.now)
    return {row["claim_id"]: row for row in rows}


def changes(before: Verdicts, after: Verdicts) -> tuple[VerdictChange, ...]:
    return tuple(
        VerdictChange(**row, before=before[id]["verdict"])
        for id, row in after.items()
        if id in before and before[id]["verdict"] != row["verdict"]
    )
