"""The calls that led to a source. Each step narrows the next, since leads run into millions."""

from collections.abc import Iterable

from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row


def leads_to(reader: Reader, urls: Iterable[str]) -> list[Row]:
    """Each lead that counts: its `seq`, `n` and `url`, with its call as in `calls_behind`."""
    leads = reader.rows(
        "SELECT seq, n, url FROM record.leads WHERE url IN $urls", urls=sorted(urls)
    )
    calls = calls_behind(reader, {lead["seq"] for lead in leads})
    return [lead | calls[lead["seq"]] for lead in leads if lead["seq"] in calls]


def calls_behind(reader: Reader, parses: Iterable[int]) -> dict[int, Row]:
    """For each of the parses that still holds: its call's id, provider and times."""
    if not (seqs := sorted(parses)):
        return {}
    rows = reader.rows(
        """
        SELECT p.seq, p.call_id AS id, p.provider, c.retrieved_at, e.recorded_at
        FROM (FROM resolver.parses($up_to) WHERE call_id IN $ids) AS p
        JOIN record.calls AS c ON c.id = p.call_id AND c.id IN $ids
        JOIN record.ledger AS e ON e.seq = p.seq AND e.seq IN $seqs
        """,
        ids=reader.values("SELECT call_id FROM record.parses WHERE seq IN $seqs", seqs=seqs),
        seqs=seqs,
    )
    return {row.pop("seq"): row for row in rows}
