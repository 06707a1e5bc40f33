"""Holds: orders that something, and the evidence for it, must not be erased."""

from evidence_store.claims.assertions import required
from evidence_store.claims.retracting import retract
from evidence_store.db.reader import Reader
from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.erasure.targets import Target
from evidence_store.models.erasures import Hold
from evidence_store.models.receipts import Recorded


def hold(writer: Writer, typed: str, reason: str) -> Recorded:
    """Each reason is a hold of its own, so that the end of one matter releases no other."""
    said = {"target": Target.of(writer, typed).name, "reason": required(reason)}
    id = writer.value("SELECT id FROM holds WHERE target = $target AND reason = $reason", **said)
    if added := id is None:
        id = derived_id("hold", *said.values(), writer.up_to)
        writer.append("hold", id, holds={"id": id, **said})
    summary = f"{said['target']} cannot be erased until this is released."
    return Recorded(id=id, kind="hold", added=added, summary=summary)


def release(writer: Writer, typed_id: str, reason: str) -> Recorded:
    id = writer.entry(typed_id, "hold")["id"]
    return retract(writer, id, reason).model_copy(update={"summary": f"{id} is released."})


def holds(reader: Reader) -> list[Hold]:
    return [Hold(**row) for row in reader.rows("FROM holds ORDER BY recorded_at")]
