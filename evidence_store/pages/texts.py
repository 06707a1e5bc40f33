"""Texts and readings, into the record and out of it."""

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from cachetools import LRUCache

from evidence_store.anchoring.document import Document
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Encoded, Row, derived_id
from evidence_store.db.writer import Writer, encoded
from evidence_store.judging.rules.quoting import sentence_keys
from evidence_store.models.captures import Reading
from evidence_store.models.dates import DateRole, Precision, StatedDate
from evidence_store.models.texts import Block, Text, Visibility

# A text's id names its content, so one cache can serve every store.
_CACHED_CHARACTERS = 4_000_000
_documents: LRUCache[str, Document] = LRUCache(
    _CACHED_CHARACTERS, getsizeof=lambda page: min(len(page.whole) + 1000, _CACHED_CHARACTERS)
)
_READ_AHEAD = 100
_caching = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_caching.acquire, after_in_parent=_caching.release, after_in_child=_caching.release
    )


@dataclass(frozen=True)
class TextRecord:
    """A text as bytes: they are made before the lock is taken, and are quick to pickle."""

    id: str
    json: str
    record: Encoded

    @classmethod
    def of(cls, text: Text) -> "TextRecord":
        global _last
        if (last := _last) and last[0] is text:  # an unchanged page is not read again
            return last[1]
        rows, start = [], 0
        for block in text.blocks:
            quotable = block.visibility is not Visibility.STRUCK
            place = {"start": start if quotable else None, "sentence_keys": sentence_keys(block)}
            rows.append(
                vars(block) | place | {"reference_marks": list(block.reference_marks) or None}
            )
            start += len(block.text) + 1 if quotable else 0
        id = derived_id("text", json := text.model_dump_json(exclude_defaults=True))
        head = {"id": id, "title": text.title, "language": text.language}
        made = cls(id, json, encoded(texts=head, blocks=rows))
        _last = (text, made) if len(json) <= _CACHED_CHARACTERS else None
        return made

    @cached_property
    def text(self) -> Text:
        return Text.model_validate_json(self.json)


_last: tuple[Text, TextRecord] | None = None


def append_texts(writer: Writer, records: Iterable[TextRecord]) -> None:
    by_id = {record.id: record for record in records}
    held = writer.held("texts", by_id) if by_id else set()
    for record in by_id.values():
        if record.id not in held:
            writer.append_encoded("text", record.id, record.record)
            _remember(record.id, Document(record.text))


def append_reading(
    writer: Writer, snapshot_id: str, reading: Reading, text_id: str, *, rebases: bool = False
) -> None:
    effective = [
        (StatedDate(value=d.value, precision=d.precision, basis=d.basis, raw=d.raw), d.chosen)
        for d in reading.dates
        if d.role is DateRole.EFFECTIVE and d.value and d.precision
    ]
    chosen = next((date for date, is_chosen in effective if is_chosen), None)
    row = reading.model_dump(include={"extractor", "media_type", "encoding", "encoding_basis"}) | {
        "snapshot_id": snapshot_id,
        "text_id": text_id,
        "effective_from": chosen and chosen.earliest,
        "effective_to_the_day": chosen and chosen.precision in (Precision.DAY, Precision.INSTANT),
        "effective_dates": sorted({date.earliest for date, _ in effective}),
        "rebases": rebases or None,
    }
    writer.append("reading", readings=row, dates=[vars(date) for date in reading.dates])


def document(reader: Reader, text_id: str) -> Document:
    return documents(reader, [text_id])[text_id]


def read_ahead(reader: Reader, text_ids: Iterable[str]) -> None:
    """Saves a query for each of the first texts. More would push one another out of the cache."""
    documents(reader, list(dict.fromkeys(text_ids))[:_READ_AHEAD])


def documents(reader: Reader, text_ids: Iterable[str]) -> dict[str, Document]:
    with _caching:
        cached = {id: _documents.get(id) for id in text_ids}
    found = {id: held for id, held in cached.items() if held}
    if missing := [id for id in cached if id not in found]:
        heads = reader.having("texts.id", missing)
        blocks: dict[int, list[Block]] = {head["seq"]: [] for head in heads}
        for row in reader.rows(
            "SELECT * EXCLUDE (n, start, sentence_keys)"
            " REPLACE (coalesce(reference_marks, []) AS reference_marks) FROM record.blocks"
            f" WHERE {among(blocks)} ORDER BY seq, n"
        ):
            blocks[row.pop("seq")].append(Block.model_validate(row))
        for head in heads:
            id, seq = head.pop("id"), head.pop("seq")
            found[id] = Document(Text(blocks=tuple(blocks[seq]), **head))
    return {id: _remember(id, each) for id, each in found.items()}


def stated_dates(reader: Reader, readings: Iterable[int]) -> dict[int, Row]:
    """For each reading's ledger entry, the page's date in each role."""
    dates: dict[int, Row] = {}
    for row in reader.having(
        "dates.seq", readings, "seq, role, chosen, value, precision, basis, raw"
    ):
        seq, role = row.pop("seq"), row.pop("role")
        if row.pop("chosen") and row["value"] is not None:
            dates.setdefault(seq, {})[role] = StatedDate(**row)
    return dates


def _remember(text_id: str, found: Document) -> Document:
    with _caching:
        _documents[text_id] = found
    return found


def formats_differ(reader: Reader, snapshot_ids: Iterable[str]) -> bool:
    """Whether the snapshots were read from different formats, such as HTML and Markdown."""
    rows = reader.having("readings.snapshot_id", snapshot_ids, "snapshot_id, media_type")
    return len(set({row["snapshot_id"]: row["media_type"] for row in rows}.values())) > 1
