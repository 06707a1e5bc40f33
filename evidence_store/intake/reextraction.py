"""Giving every stored body a reading by the installed extractor."""

from contextlib import closing

from evidence_store import derive
from evidence_store.derive.rereading import append_rereading, read_capture, stored_capture
from evidence_store.intake.workers import Workers
from evidence_store.models.receipts import Progress
from evidence_store.models.sources import Reextraction
from evidence_store.pages.fetches import look_up
from evidence_store.reading import extractor
from evidence_store.storage.database import Database
from evidence_store.storage.reader import Reader

_BATCH = 48


def reextract(
    database: Database, actor: str, url: str | None, jobs: int, progress: Progress | None
) -> Reextraction:
    with database.reading() as reader:
        judged = _outdated(reader, [fetch.id for fetch in look_up(reader, url)[1]] if url else None)
    ids, differently, reread = list(judged), {}, 0
    with closing(Workers(jobs)) as workers:
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            with database.reading() as reader:
                captures = [stored_capture(reader, id) for id in batch]
            readings = dict(zip(batch, workers.map(read_capture, captures), strict=True))
            with database.writing(actor) as writer:
                # Another process may have read some of them meanwhile.
                for id in (due := _outdated(writer, batch)):
                    reading, text = readings[id]
                    append_rereading(writer, id, reading, text)
                    if reading.quality != judged[id]:
                        differently[id] = reading.quality
                derive.after_snapshots(writer, due.keys())
            reread += len(due)
            if progress:
                progress(reread, captures[-1].url)
    return Reextraction(extractor=extractor(), reread=reread, judged_differently=differently)


def _outdated(reader: Reader, among: list[str] | None) -> dict[str, str]:
    """The snapshots with a body that this extractor has not read, each with its first quality."""
    rows = reader.rows(
        """
        SELECT s.id, q.quality
        FROM record.snapshots AS s
        JOIN record.qualities AS q ON q.snapshot_id = s.id AND NOT q.overruled
        WHERE s.size > 0
            AND ($ids::VARCHAR[] IS NULL OR s.id IN (SELECT unnest($ids::VARCHAR[])))
            AND s.id NOT IN (SELECT snapshot_id FROM record.readings WHERE extractor = $extractor)
        ORDER BY s.seq
        """,
        ids=among,
        extractor=extractor(),
    )
    return {row["id"]: row["quality"] for row in rows}
