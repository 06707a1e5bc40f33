"""Reading stored bodies again, after the extractor has changed."""

import json
from collections.abc import Iterable

from evidence_store.anchoring.document import Document
from evidence_store.anchoring.following import carried_over
from evidence_store.anchoring.locating import Parts
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer
from evidence_store.models.captures import Capture, Reading, Redirect
from evidence_store.models.texts import Text
from evidence_store.pages.texts import TextRecord, append_reading, append_texts, document
from evidence_store.reading import extractor, read
from evidence_store.web.headers import NOT_MODIFIED


def stored_capture(reader: Reader, snapshot_id: str) -> Capture:
    [row] = reader.rows("FROM record.snapshots WHERE id = $id", id=snapshot_id)
    return capture_of(row, row["sha256"] and reader.objects.get(row["sha256"]))


def capture_of(row: Row, body: bytes | None) -> Capture:
    named = ("url", "via", "fetched_at", "http_status", "error", "filename")
    return Capture(
        **{name: row[name] for name in named if name in row},
        headers=json.loads(row["headers"]),
        redirects=tuple(Redirect(**hop) for hop in json.loads(row["redirects"])),
        body=body,
    )


def read_capture(capture: Capture) -> tuple[Reading, TextRecord]:
    """The reading, and its text apart. A 304 that carries the body it confirmed is read as that."""
    if capture.http_status == NOT_MODIFIED and capture.body is not None:
        capture = capture.model_copy(update={"http_status": 200})
    reading = read(capture)
    return reading.model_copy(update={"text": None}), TextRecord.of(reading.text or Text(blocks=()))


def append_rereading(
    writer: Writer, snapshot_id: str, reading: Reading, text: TextRecord, *, rebases: bool = False
) -> str:
    """Unless it `rebases`, the snapshot keeps its base text, and so its version."""
    append_texts(writer, [text])
    append_reading(writer, snapshot_id, reading, text.id, rebases=rebases)
    return text.id


def latest_texts(reader: Reader, snapshot_ids: Iterable[str]) -> dict[str, str]:
    readings = reader.having("readings.snapshot_id", snapshot_ids, "snapshot_id, text_id")
    return {row["snapshot_id"]: row["text_id"] for row in readings}


def as_read_now(reader: Reader, pointer: Pointer) -> tuple[Document, Parts]:
    """A passage in the latest text of its snapshot, if that still has its words."""
    latest = latest_texts(reader, [pointer.snapshot_id])[pointer.snapshot_id]
    page = document(reader, pointer.text_id)
    if latest == pointer.text_id:
        return page, pointer.parts
    return carried_over(page, pointer.parts, document(reader, latest))


def current_texts(writer: Writer, snapshot_ids: Iterable[str]) -> dict[str, str]:
    """Each snapshot's text by this extractor, made now if need be: only such texts compare."""
    wanted = list(dict.fromkeys(snapshot_ids))
    if not wanted:
        return {}
    rows = writer.rows(
        "SELECT snapshot_id, text_id FROM record.readings"
        " WHERE extractor = $extractor AND snapshot_id IN (SELECT unnest($ids::VARCHAR[]))"
        " ORDER BY seq",
        extractor=extractor(),
        ids=wanted,
    )
    texts = {row["snapshot_id"]: row["text_id"] for row in rows}
    for id in wanted:
        if id not in texts:
            texts[id] = append_rereading(writer, id, *read_capture(stored_capture(writer, id)))
    return texts
