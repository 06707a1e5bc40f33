"""Which verdicts a piece of work has changed."""

from datetime import datetime

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.receipts import VerdictChange

Verdicts = dict[str, Row]
"""By claim."""


def verdicts_at(reader: Reader, moment: datetime) -> Verdicts:
    rows = reader.rows(
        "SELECT claim_id, claim, verdict, assurance, url, quote, current_wording"
        " FROM governing(known_at := $moment)",
        moment=moment,
    )
    return {row["claim_id"]: row for row in rows}


def cells_at(reader: Reader, as_of: datetime, known_at: datetime | None = None) -> dict[str, Row]:
    """The cells of saved matrices, by claim."""
    held = "SELECT 1 FROM record.claims WHERE len(resolver.about(scope_names)) < len(scope_names)"
    if not reader.value(f"{held} LIMIT 1"):  # most stores have none, and the plan takes long
        return {}
    query = "FROM cells(as_of := $as_of, known_at := $known_at)"
    rows = reader.rows(query, as_of=as_of, known_at=known_at or reader.now)
    return {row["claim_id"]: row for row in rows}


def changes(before: Verdicts, after: Verdicts) -> tuple[VerdictChange, ...]:
    return tuple(
        VerdictChange(**row, before=before[id]["verdict"])
        for id, row in after.items()
        if id in before and before[id]["verdict"] != row["verdict"]
    )
