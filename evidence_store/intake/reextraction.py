"""`reextract`: bringing texts, qualities, versions, sightings and quotations up to this reader.

It commits as it goes, and what is current is not done again, so it can be interrupted.
"""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from typing import NamedTuple

from evidence_store import derive
from evidence_store.claims.changes import changes, verdicts_at
from evidence_store.claims.due import BASE_READINGS
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, derived_id
from evidence_store.derive.rereading import append_rereading, stored_capture
from evidence_store.intake.snapshots import Prepared, append_quality, prepare, prepared_or_stopped
from evidence_store.intake.workers import Workers, in_groups
from evidence_store.models.captures import STOPPED, Capture, Quality, is_stopped
from evidence_store.models.receipts import Progress
from evidence_store.models.sources import Reextraction
from evidence_store.pages.naming import look_up
from evidence_store.reading import extractor

_BATCH = 48


class _Page(NamedTuple):
    id: str
    capture: Capture
    result: Future[Prepared]


def reextract(
    database: Database, actor: str, url: str | None, jobs: int, progress: Progress | None
) -> Reextraction:
    with database.reading_apart() as reader:
        ids = list(_due(reader, [fetch.id for fetch in look_up(reader, url)[1]] if url else None))
        before = verdicts_at(reader, reader.now) if ids else {}
    differently, reread = {}, 0
    stopped: dict[str, str] = {}
    with closing(Workers(jobs)) as workers:
        for batch in _read(database, ids, workers):
            readings = {page.id: prepared_or_stopped(page.capture, page.result) for page in batch}
            # Such a page keeps its earlier reading. Without one, an older version would govern.
            reasons = {id: str(prepared.reading.reason) for id, prepared in readings.items()}
            stopped |= {id: reason for id, reason in reasons.items() if is_stopped(reason)}
            with database.writing(actor) as writer:
                # Another process may have read some of them meanwhile.
                due = _due(writer, [id for id in readings if id not in stopped])
                for id, last in due.items():
                    reading, text = readings[id].reading, readings[id].text
                    append_rereading(writer, id, reading, text, rebases=True)
                    # Only the history can lift a doubt.
                    was = (
                        Quality.CONTENT if last["quality"] == Quality.DOUBTFUL else last["quality"]
                    )
                    if reading.quality != was or is_stopped(last["reason"]):
                        append_quality(writer, derived_id("qual", id, writer.up_to), id, reading)
                    if reading.quality != was:
                        differently[id] = reading.quality
                differently |= derive.after_snapshots(writer, due.keys(), anew=True)
            reread += len(due)
            if progress:
                progress(reread, batch[-1].capture.url)
    with database.reading_apart() as reader:
        after = verdicts_at(reader, reader.now) if before else {}
    return Reextraction(
        extractor=extractor(),
        reread=reread,
        judged_differently=differently,
        changes=changes(before, after),
        stopped=stopped,
    )


def _read(database: Database, ids: list[str], workers: Workers) -> Iterator[list[_Page]]:
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        with database.reading() as reader:
            captures = [stored_capture(reader, id) for id in batch]
        pages = map(_Page, batch, captures, workers.read(prepare, captures))
        yield from in_groups(pages, lambda page: page.result)


def _due(reader: Reader, among: list[str] | None) -> dict[str, Row]:
    """The snapshots that another extractor read, or whose reading was stopped."""
    rows = reader.rows(
        f"""
        SELECT
            snapshot_id,
            arg_max(quality, q.seq) AS quality,
            arg_max_null(q.reason, q.seq) AS reason
        FROM ({BASE_READINGS}) JOIN record.qualities AS q USING (snapshot_id)
        WHERE NOT q.overruled
            AND ($ids::VARCHAR[] IS NULL OR snapshot_id IN (SELECT unnest($ids::VARCHAR[])))
        GROUP BY snapshot_id
        HAVING any_value(extractor) <> $extractor
            OR starts_with(arg_max_null(q.reason, q.seq), $stopped)
        ORDER BY min(q.seq)
        """,
        ids=among,
        extractor=extractor(),
        stopped=STOPPED,
    )
    return {row["snapshot_id"]: row for row in rows}
