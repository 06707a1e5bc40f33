"""What a judge adds to the record: appended if it is saved, and otherwise only supposed."""

from dataclasses import dataclass, field

from evidence_store import derive
from evidence_store.db import schema
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer, append_passages
from evidence_store.derive.sightings import supposed_sightings
from evidence_store.pages.snapshots import fetches_of


@dataclass
class Judged:
    """For one claim."""

    examinations: list[Row] = field(default_factory=list)
    judgements: list[Row] = field(default_factory=list)
    absences: list[Row] = field(default_factory=list)
    pointers: dict[str, Pointer] = field(default_factory=dict)
    """The judgements' passages, by id."""
    opinions: dict[str, list[Row]] = field(default_factory=dict)
    """Those that the record lacks, by text."""
    failure: str | None = None

    def supposed(self, reader: Reader) -> dict[str, list[Row]]:
        bearing = {(row["url"], self.pointers[row["passage_id"]]) for row in self._accepted}
        fetches = fetches_of(reader, (url for url, _ in bearing), versions=False)
        content = [fetch for fetch in fetches if fetch.is_content]
        return {
            "examinations": self.examinations,
            "judgements": self.judgements,
            "absences": self.absences,
            "sightings": supposed_sightings(reader, bearing, content),
        }

    def append(self, writer: Writer) -> None:
        for rows in filter(None, self.opinions.values()):
            writer.append("opinion", opinions=rows)
        # These come first, since an examination replaces the judgements before it.
        for row in self.examinations:
            writer.append("examination", examinations=row)
        for row in self.judgements:
            _append(writer, row, self.pointers[row["passage_id"]])
        for row in self.absences:
            writer.append("absence", row["id"], absences=row)
        derive.after_passages(writer, {row["url"] for row in self._accepted})

    @property
    def _accepted(self) -> list[Row]:
        return [row for row in self.judgements if row["accepted"]]


def move_judgement(writer: Writer, judgement: Row, pointer: Pointer) -> None:
    """To the same words in another snapshot, when its own is erased."""
    row = {name: judgement[name] for name in schema.columns()["judgements"] if name != "seq"}
    _append(writer, row | {"text_id": pointer.text_id, "passage_id": pointer.id}, pointer)


def _append(writer: Writer, row: Row, pointer: Pointer) -> None:
    append_passages(writer, [pointer])
    writer.append("judgement", row["id"], judgements=row)
