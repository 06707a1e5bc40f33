"""The calls that led to a source."""

from collections.abc import Iterable

from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row


def leads_to(reader: Reader, urls: Iterable[str]) -> list[Row]:
    """Each lead that counts: its `seq`, `n` and `url`, with its call as in `calls_behind`."""
    leads = reader.having("leads.url", urls, "seq, n, url")
    calls = calls_behind(reader, {lead["seq"] for lead in leads})
    return [lead | calls[lead["seq"]] for lead in leads if lead["seq"] in calls]


def calls_behind(reader: Reader, parses: Iterable[int]) -> dict[int, Row]:
    """For each of the parses that still holds: its call's id, provider and times."""
    query = """
        SELECT p.seq, p.call_id AS id, p.provider, c.retrieved_at
        FROM resolver.parses($up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
    """
    calls = {row.pop("seq"): row for row in queries.by_key(reader, query, "seq", entries=parses)}
    for row in reader.having("ledger.seq", calls, "seq, recorded_at"):
        calls[row.pop("seq")].update(row)
    return calls
