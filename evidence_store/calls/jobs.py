"""Runs and monitors, each with its events."""

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.models.jobs import Job, Jobs


def jobs(reader: Reader, job_id: str | None, provider: str | None, *, only_open: bool) -> Jobs:
    """A monitor's id also gives its runs."""
    rows = reader.rows(
        """
        SELECT j.* EXCLUDE (events), list({
            status: e.status, signal: e.signal, confirms_end: e.confirms_end,
            stated_at: e.stated_at, retrieved_at: e.retrieved_at, call_id: e.call_id
        } ORDER BY e.n) AS events
        FROM jobs AS j JOIN job_events AS e USING (provider, kind, job_id)
        WHERE ($id IS NULL OR $id IN (j.job_id, j.parent_id))
            AND ($provider IS NULL OR j.provider = $provider)
        GROUP BY ALL ORDER BY j.open DESC, j.first_seen, j.provider, j.job_id
        """,
        id=job_id,
        provider=provider,
    )
    if job_id and not rows:
        raise InputError(f"No run or monitor has the id {job_id!r}. `jobs` lists those known.")
    return Jobs(jobs=tuple(Job(**row) for row in rows if row["open"] or not only_open))
