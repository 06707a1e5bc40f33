"""The resolver on every recorded claim: by extracts, and on the whole record."""

from evidence_store.db import queries

WHOLE = """
    WITH questions AS (
        SELECT id AS claim_id, statement, scope_names, true AS has_leads, $as_of AS as_of
        FROM record.claims WHERE seq <= $up_to
    )
    SELECT *, resolver.version() AS resolver_version FROM resolver.verdicts(
        'questions', $up_to, NULL, NULL, NULL, NULL, false
    )
"""


def on_the_whole_record(reader, as_of):
    return ordered(reader.rows(WHOLE, as_of=as_of))


def by_extract(reader, as_of):
    asked = "SELECT id AS claim_id, statement, scope_names, true AS has_leads FROM record.claims"
    questions = reader.rows(f"{asked} WHERE seq <= $up_to")
    return ordered(
        row for one in questions for row in queries.verdicts(reader, [one | {"as_of": as_of}])
    )


def ordered(rows):
    tidy = (row | {"urls": sorted(row["urls"] or ())} for row in rows)
    return sorted(tidy, key=lambda row: (row["claim_id"], row["place"]))
