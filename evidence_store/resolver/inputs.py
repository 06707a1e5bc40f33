"""Which rows each macro of the resolver can read, by the joins that it makes.

A row that is missing here could be a contradiction. So a table that is left out is an error, and
the tests compare these answers with those of the same macros on the whole record.
"""

from collections.abc import Collection, Iterable, Mapping

from evidence_store.resolver.extracts import Extract
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, sha256


def of_authority(reader: Reader) -> Extract:
    extract = Extract(reader)
    extract.take("authorities.id", None)
    return extract


def of_parses(reader: Reader, entries: set[int]) -> Extract:
    """For `resolver.parses`, of the calls that these entries parsed."""
    extract = Extract(reader)
    extract.take_entries("parses", entries)
    extract.follow("parses.call_id", "parses.call_id", "calls.id", "calls.attempt_id")
    return extract


def of_fetches(reader: Reader, sources: Collection[str]) -> Extract:
    return _with_fetches(Extract(reader), sources)


def of_versions(reader: Reader, sources: Collection[str]) -> Extract:
    """For `resolver.fetches`, `timeline` and `versions`."""
    return _with_versions(Extract(reader), sources)


def of_citations(reader: Reader, ids: Iterable[str]) -> Extract:
    extract = Extract(reader)
    extract.take("citations.id", ids)
    return _with_reviews(extract)


def of_claims(reader: Reader, statements: Iterable[str]) -> Extract:
    """For `resolver.citations`, of the claims with these statements."""
    extract = Extract(reader)
    extract.take("claims.statement", statements)
    extract.follow("claims.id", "citations.claim_id")
    return _with_reviews(extract)


def of_verdicts(
    reader: Reader, statements: Collection[str], supposed: Mapping[str, list[Row]]
) -> Extract:
    """`supposed` has the quotations, sightings and echoes of a claim that is not recorded."""
    extract = of_claims(reader, statements)
    for table, rows in supposed.items():
        extract.suppose(table, rows)
    if not supposed:
        extract.take("quotations.statement", statements)
        extract.follow("quotations.passage_id", "sightings.passage_id", "echoes.passage_id")
        extract.follow("anchors.passage_id", "sightings.passage_id", "echoes.passage_id")
    sources = extract.values("citations.url") | extract.values("quotations.url")
    extract.take("lost_bearings.statement", statements)
    extract.take("gaps.source_key", (sha256(source.encode()) for source in sources))
    extract.take("authorities.id", None)
    extract.take("supersessions.id", None)
    return _with_versions(extract, sources)


def _with_reviews(extract: Extract) -> Extract:
    extract.follow("citations.id", "anchors.citation_id", "signoffs.target_id")
    return extract


def _with_fetches(extract: Extract, sources: Collection[str]) -> Extract:
    extract.take("snapshots.url", sources)
    extract.take("snapshots.final_url", {*sources, *extract.values("snapshots.final_url")})
    extract.follow("snapshots.id", "qualities.snapshot_id", "readings.snapshot_id")
    return extract


def _with_versions(extract: Extract, sources: Collection[str]) -> Extract:
    _with_fetches(extract, sources)
    extract.follow("snapshots.id", "effective_dates.snapshot_id")
    extract.follow("readings.text_id", "comparisons.after_text_id")
    return extract
