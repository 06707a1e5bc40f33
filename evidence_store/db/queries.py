"""Running the resolver's SQL. This is the only way in to its plans and extracts.

A query runs on just the rows that it can read. Its macros say which tables those are, and
`kinds.py` says which rows of them.
"""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache

from evidence_store.db import _extracts, _plans
from evidence_store.db._cache import Key
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row

_BEARING = ("citations", "quotations", "judgements", "lost_bearings")
_QUERY = """
    WITH questions AS MATERIALIZED (
        SELECT *, $as_of::TIMESTAMPTZ AS as_of
        FROM (SELECT unnest(from_json_strict($questions, '[{
            "claim_id": "VARCHAR", "statement": "VARCHAR", "scope_names": "VARCHAR[]",
            "has_leads": "BOOLEAN"
        }]'), max_depth := 2))
    )
    SELECT *, resolver.version() AS resolver_version
    FROM resolver.verdicts(
        'questions', $up_to, $sources::JSON::VARCHAR[], to_microseconds($max_age::BIGINT),
        $min_authority, $min_assurance, $require_review::BOOLEAN
    )
    ORDER BY place
"""
TABLES = _plans.tables_of(_QUERY)


def run(
    reader: Reader, query: str, supposed: _extracts.Supposed | None = None, **given: Collection[Key]
) -> list[Row]:
    """`given` has the keys to start from: `sources`, `statements` or `entries`.

    Each is also a parameter of the query, as JSON.
    """
    found = _extracts.extract(reader, _plans.tables_of(query), supposed, **given)
    return found.run(query, **{name: sorted(keys) for name, keys in given.items()})


def rows(reader: Reader, table: str, **given: Collection[Key]) -> list[Row]:
    """Those of a table that the resolver could read for these keys, at any position."""
    return _extracts.extract(reader, [table], None, **given).rows(table)


def plan_ahead() -> None:
    """Say that a question is coming. It only saves time."""
    _plans.plan_ahead(_QUERY, TABLES, ("questions", "as_of", "require_review"))


def verdicts(
    reader: Reader,
    questions: Sequence[Row],
    as_of: datetime,
    *,
    supposed: _extracts.Supposed | None = None,
    sources: Sequence[str] | None = None,
    max_age: timedelta | None = None,
    min_authority: str | None = None,
    min_assurance: str | None = None,
    require_review: bool = False,
) -> list[Row]:
    """For each question, one row for each source with a verdict, or one row without a source."""
    statements = {question["statement"] for question in questions}
    extract = _extracts.extract(reader, TABLES, supposed, statements=statements)
    if not any(map(extract.rows, _BEARING)):
        return [_without_evidence(q["has_leads"]) | {"claim_id": q["claim_id"]} for q in questions]
    return extract.run(
        _QUERY,
        questions=questions,
        as_of=as_of,
        sources=sources,
        max_age=None if max_age is None else max_age // timedelta(microseconds=1),
        min_authority=min_authority,
        min_assurance=min_assurance,
        require_review=require_review,
    )


@cache
def _without_evidence(has_leads: bool) -> Row:
    """It is the same for every claim, so the resolver is asked once."""
    question = {"claim_id": "", "statement": "", "scope_names": [], "has_leads": has_leads}
    given = {"questions": [question], "as_of": datetime.now(UTC), "require_review": False}
    [row] = _plans.run(_QUERY, dict.fromkeys(TABLES, ()), given)
    return row
