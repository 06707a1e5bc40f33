"""`reextract`: bringing texts, qualities, versions, sightings and quotations up to this reader.

It commits as it goes, and what is current is not done again, so it can be interrupted.
"""

from contextlib import closing

from evidence_store import derive
from evidence_store.claims.changes import changes, verdicts_at
from evidence_store.claims.due import BASE_READINGS
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.db.records import derived_id
from evidence_store.derive.rereading import append_rereading, read_capture, stored_capture
from evidence_store.intake.snapshots import append_quality
from evidence_store.intake.workers import Workers
from evidence_store.models.captures import Quality
from evidence_store.models.receipts import Progress
from evidence_store.models.sources import Reextraction
from evidence_store.pages.snapshots import look_up
from evidence_store.reading import extractor

_BATCH = 48


def reextract(
    database: Database, actor: str, url: str | None, jobs: int, progress: Progress | None
) -> Reextraction:
    with database.reading_apart() as reader:
        judged = _outdated(reader, [fetch.id for fetch in look_up(reader, url)[1]] if url else None)
        before = verdicts_at(reader, reader.now) if judged else {}
    ids, differently, reread = list(judged), {}, 0
    with closing(Workers(jobs)) as workers:
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            with database.reading() as reader:
                captures = [stored_capture(reader, id) for id in batch]
            readings = dict(zip(batch, workers.map(read_capture, captures), strict=True))
            with database.writing(actor) as writer:
                # Another process may have read some of them meanwhile.
                for id, last in (due := _outdated(writer, batch)).items():
                    reading, text = readings[id]
                    append_rereading(writer, id, reading, text, rebases=True)
                    # Only the history can lift a doubt.
                    if reading.quality != (Quality.CONTENT if last == Quality.DOUBTFUL else last):
                        append_quality(writer, derived_id("qual", id, writer.up_to), id, reading)
                        differently[id] = reading.quality
                differently |= derive.after_snapshots(writer, due.keys(), anew=True)
            reread += len(due)
            if progress:
                progress(reread, captures[-1].url)
    with database.reading_apart() as reader:
        after = verdicts_at(reader, reader.now) if before else {}
    return Reextraction(
        extractor=extractor(),
        reread=reread,
        judged_differently=differently,
        changes=changes(before, after),
    )


def _outdated(reader: Reader, among: list[str] | None) -> dict[str, str]:
    """The snapshots whose base text is another extractor's, each with that one's quality."""
    rows = reader.rows(
        f"""
        SELECT snapshot_id, arg_max(quality, q.seq) AS quality
        FROM ({BASE_READINGS}) JOIN record.qualities AS q USING (snapshot_id)
        WHERE extractor <> $extractor AND NOT q.overruled
            AND ($ids::VARCHAR[] IS NULL OR snapshot_id IN (SELECT unnest($ids::VARCHAR[])))
        GROUP BY snapshot_id ORDER BY min(q.seq)
        """,
        ids=among,
        extractor=extractor(),
    )
    return {row["snapshot_id"]: row["quality"] for row in rows}
