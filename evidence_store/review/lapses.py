"""Passages that stood in an earlier version, and do not in the one in force.

A verdict tells only of a support that went. An objection that goes leaves no trace in it.
"""

from collections.abc import Iterable

from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row

_QUERY = """
    WITH questions AS MATERIALIZED (
        SELECT id AS claim_id, statement, scope_names FROM record.claims
        WHERE id IN (SELECT unnest($ids::JSON::VARCHAR[]))
    ),
    spellings AS MATERIALIZED (FROM resolver.spellings('questions', $up_to)),
    bearings AS MATERIALIZED (FROM resolver.bearings('spellings', $up_to)),
    fetches AS MATERIALIZED (FROM resolver.fetches('bearings', $up_to)),
    timeline AS MATERIALIZED (FROM resolver.timeline('fetches', $up_to)),
    course AS MATERIALIZED (FROM resolver.course('fetches', 'timeline', $up_to)),
    asked AS (SELECT DISTINCT source, ($dates::JSON::TIMESTAMPTZ[])[1] AS as_of FROM bearings),
    in_force AS (
        SELECT source, here, lapse, c.version, c.last_seen
        FROM resolver.standing('asked', 'course')
        JOIN resolver.in_force('asked', 'course', $up_to) USING (source)
        JOIN course AS c USING (source)
        WHERE c.n = here
    )
    SELECT
        claim_id, bearing_id AS id, supports, source AS url, f.version, last_seen, lapse,
        arg_max(wording, n) FILTER (stands AND n <= here) AS quote,
        max(wording) FILTER (n = here AND status = 'altered' AND lapse IS NULL) AS current_wording
    FROM resolver.appearances('bearings', 'course', $up_to) JOIN in_force AS f USING (source)
    GROUP BY claim_id, bearing_id, supports, source, f.version, last_seen, lapse
    HAVING bool_or(stands AND n <= here) AND NOT bool_or(stands AND n = here AND lapse IS NULL)
    ORDER BY max(n) FILTER (stands AND n <= here), id
"""


def lapses(reader: Reader, claim_ids: Iterable[str]) -> list[Row]:
    """For each claim, by the `id` of the citation or judgement. The latest to go comes last."""
    if not (claims := reader.having("claims.id", claim_ids, "id, statement")):
        return []
    return queries.run(
        reader,
        _QUERY,
        statements={row["statement"] for row in claims},
        ids=[row["id"] for row in claims],
        dates=[reader.now.isoformat()],
    )
