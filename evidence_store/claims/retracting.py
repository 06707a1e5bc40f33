"""Corrections: a new record that says an old one no longer counts."""

from evidence_store import derive
from evidence_store.claims.assertions import is_author, required
from evidence_store.db import kinds
from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.errors import InputError
from evidence_store.models.receipts import Recorded


def retract(writer: Writer, typed_id: str, reason: str) -> Recorded:
    """Retracting a retraction restores what it retracted."""
    # An erased citation goes on keeping its claim from being verified, until it is retracted.
    erased = writer.erased(typed_id)
    bears = erased and erased["kind"] in ("citation", "judgement")
    entry = erased if erased and bears else writer.entry(typed_id)
    target, restores = entry["id"], False
    if entry["kind"] == "claim":
        cited = writer.values(
            "SELECT id FROM record.citations WHERE claim_id = $id UNION ALL SELECT id"
            " FROM record.judgements WHERE claim_id = $id AND accepted AND citation_id IS NULL",
            id=target,
        )
        raise InputError(f"A claim stands by its citations. Retract those: {', '.join(cited)}.")
    if entry["kind"] not in kinds.named("retractable") or writer.value(
        "SELECT NOT overruled FROM record.qualities WHERE id = $id", id=target
    ):
        raise InputError(
            f"This {entry['kind']} follows from other records. Retract the snapshot or the "
            "citation that it follows from, or use `overrule`."
        )
    if undone := writer.row("FROM record.retractions WHERE id = $id", id=target):
        target, restores = undone["target_id"], not undone["restores"]
    _refuse_own_review(writer, target)

    summary = f"{target} {'counts again' if restores else 'is retracted'}."
    last = writer.row("FROM record.retractions WHERE target_id = $id ORDER BY seq DESC", id=target)
    if last and last["restores"] == restores:
        return Recorded(id=last["id"], kind="retraction", added=False, summary=summary)
    id = derived_id("retr", target, required(reason), last and last["id"])
    row = {"id": id, "target_id": target, "restores": restores, "reason": reason}
    writer.append("retraction", id, retractions=row)
    _derive(writer, target)
    return Recorded(id=id, kind="retraction", added=True, summary=summary)


def _refuse_own_review(writer: Writer, target: str) -> None:
    reviewed = writer.value("SELECT target_id FROM record.signoffs WHERE id = $id", id=target)
    if reviewed and is_author(writer, reviewed):
        raise InputError(
            f"{target} is a review of {writer.actor}'s own work, so someone else must undo it. "
            "Ask its reviewer."
        )


def _derive(writer: Writer, target: str) -> None:
    """Snapshots may have become neighbours, and a restored record has catching up to do."""
    snapshots = writer.values(
        "SELECT snapshot_id FROM record.qualities WHERE $id IN (id, snapshot_id)", id=target
    )
    derive.after_snapshots(writer, set(snapshots))
    urls = writer.values(
        "SELECT url FROM record.leads JOIN record.parses USING (seq)"
        " WHERE call_id = $id AND url IS NOT NULL",
        id=target,
    )
    derive.after_leads(writer, set(urls))
