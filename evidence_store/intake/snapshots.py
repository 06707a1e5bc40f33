"""From a capture to its records."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property

from evidence_store import derive
from evidence_store.db.bodies import Body, put_bodies
from evidence_store.db.objects import ATTACHMENTS, compressed
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical, derived_id, sha256
from evidence_store.db.writer import Writer
from evidence_store.derive.rereading import read_capture, stored_capture
from evidence_store.intake.worker_process import Stopped
from evidence_store.models.captures import STOPPED, Capture, Quality, Reading, Via
from evidence_store.models.receipts import Fate, TakenSnapshot
from evidence_store.models.texts import Text
from evidence_store.pages.texts import TextRecord, append_reading, append_texts
from evidence_store.reading import extractor

_VALIDATORS = ("etag", "last-modified")


@dataclass(frozen=True)
class NewSnapshot:
    """A capture with its id."""

    capture: Capture
    id: str
    sha256: str | None
    revisit_of: str | None = None

    @classmethod
    def of(cls, capture: Capture, revisit_of: str | None = None) -> "NewSnapshot":
        digest = None if capture.body is None else sha256(capture.body)
        # A supplier's word must not stand in for the same copy, once the store has it for itself.
        whose = [capture.via] if capture.via is Via.SUPPLIED else []
        id = derived_id("snap", capture.url, capture.fetched_at, digest, *whose)
        return cls(capture, id, digest, revisit_of)

    @property
    def attachments(self) -> dict[str, bytes]:
        """By the column that names each."""
        found = {column: getattr(self.capture, field) for field, column in ATTACHMENTS.items()}
        return {column: content for column, content in found.items() if content is not None}

    @cached_property
    def names(self) -> dict[str, str]:
        """Of all its files, by column."""
        names = {column: sha256(content) for column, content in self.attachments.items()}
        return names | ({"sha256": self.sha256} if self.sha256 else {})

    @property
    def for_reading(self) -> Capture:
        return self.capture.model_copy(update=dict.fromkeys(ATTACHMENTS))

    def taken(self, fate: Fate, reading: Reading | None = None) -> TakenSnapshot:
        return TakenSnapshot(
            id=None if self.capture.revisit and not self.revisit_of else self.id,
            fate=fate,
            url=self.capture.url,
            final_url=self.capture.final_url,
            fetched_at=self.capture.fetched_at,
            http_status=self.capture.http_status,
            sha256=self.sha256,
            quality=reading.quality if reading else None,
            reason=reading.reason if reading else None,
        )


@dataclass(frozen=True)
class Prepared:
    """The slow part of taking a page in, which needs no lock and can run in another process."""

    reading: Reading
    text: TextRecord
    packed: bytes | None


def prepare(capture: Capture) -> Prepared:
    packed = None if capture.body is None else compressed(capture.body)
    return Prepared(*read_capture(capture), packed)


def prepared_or_stopped(capture: Capture, result: Future[Prepared]) -> Prepared:
    """If its reading was stopped, a page has no text. Its status may still say gone or blocked."""
    try:
        return result.result()
    except Stopped as why:
        reason = f"{STOPPED}{why}"
    from evidence_store.reading.quality import Assessment, judge_transport

    found = judge_transport(capture) or Assessment(Quality.ERROR, reason)
    reading = Reading(extractor=extractor(), **found._asdict())
    packed = None if capture.body is None else compressed(capture.body)
    return Prepared(reading, TextRecord.of(Text(blocks=())), packed)


def append_pages(
    writer: Writer, pages: Sequence[tuple[NewSnapshot, Prepared]]
) -> dict[str, Reading]:
    """Append those that the store lacks, and return their readings in the light of the history."""
    held = writer.held("snapshots", (page.id for page, _ in pages)) if pages else set()
    new = {page.id: (page, prepared) for page, prepared in pages if page.id not in held}
    append_texts(writer, (prepared.text for _, prepared in new.values()))
    appended = {id: page.names for id, (page, _) in new.items()}
    put_bodies(writer, [b for p, done in pages for b in _files(p, done, appended.get(p.id, {}))])
    for page, prepared in new.values():
        writer.append("snapshot", page.id, snapshots=_row(page))
        append_quality(writer, derived_id("qual", page.id), page.id, prepared.reading)
        append_reading(writer, page.id, prepared.reading, prepared.text.id)
    doubted = derive.after_snapshots(writer, new.keys())
    readings = {id: prepared.reading for id, (_, prepared) in new.items()}
    doubtful = (id for id in new if doubted.get(id) is Quality.DOUBTFUL)
    for row in writer.having("qualities.snapshot_id", doubtful, "snapshot_id, reason"):
        doubt = {"quality": Quality.DOUBTFUL, "reason": row["reason"]}
        readings[row["snapshot_id"]] = readings[row["snapshot_id"]].model_copy(update=doubt)
    return readings


def _files(page: NewSnapshot, prepared: Prepared, appended: dict[str, str]) -> Iterator[Body]:
    """A snapshot's id leaves its attachments out, so one that is held may arrive with others."""
    url = page.capture.url
    if page.sha256 and prepared.packed:
        yield Body(url, page.sha256, page.capture.body or b"", prepared.packed)
    for role, content in page.attachments.items():
        name = page.names[role]
        yield Body(url, name, content, compressed(content), role, appended.get(role) == name)


def append_quality(writer: Writer, id: str, snapshot_id: str, reading: Reading) -> None:
    found = {"quality": reading.quality, "reason": reading.reason, "overruled": False}
    writer.append("quality", id, qualities={"id": id, "snapshot_id": snapshot_id, **found})


def with_its_body(reader: Reader, capture: Capture) -> NewSnapshot | None:
    """A 304 or a WARC revisit, given the body that it confirms. None if that is not held."""
    assert capture.revisit
    revisit = capture.revisit
    earlier = reader.rows(
        """
        SELECT id, fetched_at, sha256, warc_digest, headers::JSON::MAP(VARCHAR, VARCHAR) AS headers
        FROM record.snapshots
        WHERE sha256 IS NOT NULL AND revisit_of IS NULL
            -- A server can vouch only for its own bytes, not for a body that was made from them.
            AND raw_sha256 IS NULL
            AND ($url IN (url, final_url) OR warc_digest = $digest OR sha256 = $sha256)
        ORDER BY url = $url DESC, fetched_at DESC
        """,
        url=revisit.url,
        digest=revisit.warc_digest,
        sha256=revisit.sha256,
    )
    if not (original := next((row for row in earlier if _is_original(row, capture)), None)):
        return None
    stored = stored_capture(reader, original["id"])
    update = {
        "body": stored.body,
        "headers": stored.headers | capture.headers,
        "http_status": capture.http_status or stored.http_status,
    }
    return NewSnapshot.of(capture.model_copy(update=update), original["id"])


def _is_original(row: Row, capture: Capture) -> bool:
    """Being the latest snapshot is not enough: the one that was meant may not be in the store."""
    assert capture.revisit
    for name in ("sha256", "warc_digest", "fetched_at"):
        if (named := getattr(capture.revisit, name)) and row[name]:
            return bool(named == row[name])
    shared = [name for name in _VALIDATORS if name in capture.headers and name in row["headers"]]
    return bool(shared) and all(capture.headers[name] == row["headers"][name] for name in shared)


def _row(page: NewSnapshot) -> Row:
    capture = page.capture
    return capture.model_dump(exclude={"body", "revisit", *ATTACHMENTS}) | {
        "id": page.id,
        "final_url": capture.final_url,
        "headers": canonical(capture.headers),
        "redirects": canonical([vars(hop) for hop in capture.redirects]),
        "sha256": page.sha256,
        "size": None if capture.body is None else len(capture.body),
        "revisit_of": page.revisit_of,
        **{column: page.names.get(column) for column in ATTACHMENTS.values()},
    }
