"""Running the resolver's SQL. This is the only way in to its plans and extracts.

A query runs on just the rows that it can read. Its macros say which tables those are, and
`kinds.py` says which rows of them.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from functools import cache

from evidence_store.db import _extracts, _plans
from evidence_store.db._cache import Key
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row

_BEARING = ("citations", "quotations", "judgements", "lost_bearings")
_QUESTIONS = """
    WITH questions AS MATERIALIZED (
        SELECT unnest(from_json_strict($questions, '[{
            "claim_id": "VARCHAR", "statement": "VARCHAR", "scope_names": "VARCHAR[]",
            "has_leads": "BOOLEAN", "as_of": "TIMESTAMPTZ"
        }]'), max_depth := 2)
    )"""
_CELLS = f"""{_QUESTIONS},
    their_documents AS MATERIALIZED (
        SELECT DISTINCT claim_id, unnest($documents::JSON::VARCHAR[]) AS source FROM questions
    )
    FROM resolver.cells('questions', 'their_documents', $up_to)
"""
_QUERY = f"""{_QUESTIONS}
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


def by_key(reader: Reader, query: str, column: str, **given: Iterable[Key]) -> list[Row]:
    """`run`, for a query whose every row belongs to one of the keys, which it has in `column`."""
    [(name, keys)] = given.items()
    tables = {*_plans.tables_of(query), "retractions"}
    return reader.once(
        query, tables, column, keys, lambda new: run(reader, query, None, **{name: new})
    )


def rows(reader: Reader, table: str, **given: Collection[Key]) -> list[Row]:
    """Those of a table that the resolver could read for these keys, at any position."""
    return _extracts.extract(reader, [table], None, **given).rows(table)


def plan_ahead() -> None:
    """Say that a question is coming. It only saves time."""
    _plans.plan_ahead(_QUERY, TABLES, ("questions", "require_review"))


def verdicts(
    reader: Reader,
    questions: Sequence[Row],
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
        questions=[q | {"as_of": q["as_of"].isoformat()} for q in questions],
        sources=sources,
        max_age=None if max_age is None else max_age // timedelta(microseconds=1),
        min_authority=min_authority,
        min_assurance=min_assurance,
        require_review=require_review,
    )


def cells(
    reader: Reader,
    questions: Sequence[Row],
    supposed: _extracts.Supposed,
    documents: Sequence[str],
) -> list[Row]:
    """For claims that are held to the same documents."""
    statements = {question["statement"] for question in questions}
    tables = _plans.tables_of(_CELLS)
    extract = _extracts.extract(reader, tables, supposed, statements=statements, sources=documents)
    asked = [q | {"as_of": q["as_of"].isoformat()} for q in questions]
    return extract.run(_CELLS, questions=asked, documents=documents)


def recorded_verdicts(reader: Reader, claim_ids: Iterable[str], as_of: datetime) -> list[Row]:
    columns = "id AS claim_id, statement, scope_names, true AS has_leads"
    questions = [row | {"as_of": as_of} for row in reader.having("claims.id", claim_ids, columns)]
    return verdicts(reader, questions) if questions else []


@cache
def _without_evidence(has_leads: bool) -> Row:
    """It is the same for every claim, so the resolver is asked once."""
    question = {"claim_id": "", "statement": "", "scope_names": [], "has_leads": has_leads}
    given = {"questions": [question | {"as_of": None}], "require_review": False}
    [row] = _plans.run(_QUERY, dict.fromkeys(TABLES, ()), given)
    return row
