"""The verdicts of a few recorded claims, for showing beside them."""

from collections.abc import Sequence
from datetime import datetime

from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row


def verdicts(reader: Reader, claim_ids: Sequence[str], as_of: datetime) -> dict[str, Row]:
    if not claim_ids:
        return {}
    rows = reader.rows(
        """
        WITH questions AS MATERIALIZED (
            SELECT id AS claim_id, statement, scope_names, true AS has_leads,
                $as_of::TIMESTAMPTZ AS as_of
            FROM record.claims WHERE id IN $ids
        )
        SELECT
            claim_id, verdict, source AS url, version, first_seen, last_seen, governs_from,
            age_days, tier AS authority, issuer
        FROM resolver.verdicts(
            'questions', 'record.quotations', 'record.sightings', 'record.echoes',
            $up_to, NULL, NULL, NULL, false
        )
        WHERE coalesce(place, 1) = 1
        """,
        ids=list(claim_ids),
        as_of=as_of,
    )
    return {row.pop("claim_id"): row for row in rows}
