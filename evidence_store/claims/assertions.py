"""What people tell the store: authority, effective dates, supersession, quality and reviews."""

from collections.abc import Mapping
from datetime import datetime

from evidence_store import derive
from evidence_store.db import kinds
from evidence_store.db.reader import Reader
from evidence_store.db.records import derived_id, plain
from evidence_store.db.writer import Writer
from evidence_store.derive.anchors import duplicates
from evidence_store.derive.pointers import Pointer
from evidence_store.errors import InputError
from evidence_store.models.captures import Quality
from evidence_store.models.claims import Authority, Tier
from evidence_store.models.receipts import Recorded
from evidence_store.models.urls import normalise
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import Fetch, fetches_of
from evidence_store.pages.texts import document
from evidence_store.times import shown


def authority_prefix(typed: str) -> str:
    """A host stays a host. Anything with a scheme, a port or a path is a URL prefix."""
    typed = typed.strip().removeprefix("*.").removeprefix(".").removesuffix("*")
    if "://" in typed:
        return normalise(typed)
    prefix = normalise(f"https://{typed}").removeprefix("https://")
    host = prefix.partition("/")[0]
    has_port = ":" in host.rpartition("]")[2]
    return prefix if has_port or "/" in typed else host


def add_authority(
    writer: Writer, prefix: str, tier: Tier, issuer: str | None, reason: str | None
) -> Recorded:
    covered = writer.value(
        "SELECT count(*) FROM resolver.sources WHERE resolver.covers($prefix, source)",
        prefix=prefix,
    )
    summary = f"{prefix} is {tier}. The rule covers {covered} of the sources held."
    said = {"tier": tier, "issuer": issuer, "reason": reason}
    return _revise(writer, "authority", {"prefix": prefix}, said, summary)


def authorities(reader: Reader) -> list[Authority]:
    return [Authority(**row) for row in reader.rows("FROM authorities ORDER BY prefix")]


def set_effective(writer: Writer, snapshot_id: str, start: datetime, reason: str) -> Recorded:
    fetch, fetches = _snapshot(writer, snapshot_id)
    if not fetch.is_content:
        raise InputError(
            f"{fetch.id} is {fetch.quality}, so it is no version. Name one with content."
        )
    if not fetch.version:
        raise InputError(
            f"{fetch.id} has no time, so it is on no timeline. Ingest the page again with "
            "--fetched-at, and name the new snapshot."
        )
    summary = f"Version {fetch.version} of {fetch.source} governs from {shown(start)}."
    # A later date for another snapshot of the version would otherwise go on holding.
    outranked = writer.value(
        "SELECT arg_max(snapshot_id, seq) <> $id FROM record.effective_dates"
        " WHERE snapshot_id IN (SELECT unnest($ids::VARCHAR[]))"
        " AND id NOT IN (FROM resolver.retracted($up_to))",
        id=fetch.id,
        ids=[other.id for other in fetches if other.version == fetch.version],
    )
    said = {"effective_from": start, "reason": required(reason)}
    return _revise(writer, "effective_date", {"snapshot_id": fetch.id}, said, summary, outranked)


def supersede(writer: Writer, old: str, new: str, start: datetime, reason: str | None) -> Recorded:
    old, new = look_up(writer, old)[0], look_up(writer, new)[0]
    circular = writer.value(
        """
        WITH RECURSIVE successors AS (
            SELECT $new AS url
            UNION
            SELECT new_url FROM successors JOIN record.supersessions ON old_url = url
            WHERE id NOT IN (FROM resolver.retracted($up_to))
        )
        SELECT 1 FROM successors WHERE url = $old
        """,
        old=old,
        new=new,
    )
    if circular:
        raise InputError(
            f"{old} would supersede itself. Check the URLs, or retract the opposite supersession."
        )
    summary = f"{new} replaces {old} from {shown(start)}."
    said = {"effective_from": start, "reason": reason}
    return _revise(writer, "supersession", {"old_url": old, "new_url": new}, said, summary)


def overrule(writer: Writer, snapshot_id: str, quality: Quality, reason: str) -> Recorded:
    fetch, _ = _snapshot(writer, snapshot_id)
    if quality is Quality.CONTENT and not document(writer, fetch.text_id).whole:
        raise InputError(f"{fetch.id} has no text, so it cannot be content. Fetch the page again.")
    said = {"quality": quality, "reason": required(reason), "overruled": True}
    recorded = _revise(
        writer, "quality", {"snapshot_id": fetch.id}, said, f"{fetch.id} is {quality}."
    )
    derive.after_snapshots(writer, [fetch.id])
    return recorded


def sign_off(
    writer: Writer, typed_id: str, approved: bool, reason: str | None, *, again: bool = False
) -> Recorded:
    """`again` records it even if it repeats the reviewer's last sign-off."""
    entry = writer.entry(typed_id, *kinds.named("reviewable"))
    if is_author(writer, entry["id"]):
        made = "asked for" if entry["kind"] == "judgement" else "made"
        raise InputError(
            f"{writer.actor} {made} this {entry['kind']}, so someone else must review it. "
            "Name the reviewer with --actor."
        )
    subject = {"target_id": entry["id"], "reviewer": writer.actor}
    said = {"approved": approved, "reason": reason if approved else required(reason)}
    summary = f"{writer.actor} {'approves' if approved else 'rejects'} {entry['id']}."
    recorded = _revise(writer, "signoff", subject, said, summary, again)
    return recorded.model_copy(
        update={"summary": summary + _left_open(writer, entry["id"], approved)}
    )


def is_author(writer: Writer, id: str) -> bool:
    """A judgement is also the work of whoever made its citation or, without one, its claim."""
    authors = writer.values(
        "SELECT actor FROM record.ledger WHERE id = $id OR id IN"
        " (SELECT coalesce(citation_id, claim_id) FROM record.judgements WHERE id = $id)",
        id=id,
    )
    return writer.actor.casefold() in map(str.casefold, authors)


def _left_open(reader: Reader, id: str, approved: bool) -> str:
    """What a reviewer would expect a sign-off to settle, and it does not."""
    cited = reader.row(
        "SELECT c.*, p.snapshot_id, p.text_id, p.parts FROM resolver.citations($up_to) AS c"
        " JOIN record.passages AS p ON p.id = passage_id WHERE c.id = $id",
        id=id,
    )
    if not cited:
        return ""
    if approved:
        counts = cited["accepted"] and not cited["rejected_as"]
        return (
            " It still does not count, because of its mismatch. If the passage does back the"
            " claim, `cite` it with --confirm REASON."
        ) * (not counts)
    others = [
        other["id"] for other in duplicates(reader, cited, Pointer.of(cited)) if other["counts"]
    ]
    return f" The same passage still counts as {', '.join(others)}: review that too." * bool(others)


def required(reason: str | None) -> str:
    if not reason or not reason.strip():
        raise InputError("The record needs a reason. Give one with --reason.")
    return reason


def _snapshot(reader: Reader, typed_id: str) -> tuple[Fetch, list[Fetch]]:
    id = reader.entry(typed_id, "snapshot")["id"]
    fetches = fetches_of(
        reader, reader.values("SELECT url FROM record.snapshots WHERE id = $id", id=id)
    )
    if not (fetch := next((fetch for fetch in fetches if fetch.id == id), None)):
        raise InputError(f"{id} is retracted. Retract its retraction first.")
    return fetch, fetches


def _revise(
    writer: Writer,
    kind: str,
    subject: Mapping[str, str],
    said: Mapping[str, object],
    summary: str,
    regardless: bool = False,
) -> Recorded:
    """Append a statement about a subject, unless it is already the one that holds."""
    prefix, table = kinds.KINDS[kind].prefix or kind, kinds.KINDS[kind].tables[0]
    earlier = writer.rows(
        f"SELECT *, id NOT IN (FROM resolver.retracted($up_to)) AS stands FROM record.{table}"
        f" WHERE {' AND '.join(f'{column} = ${column}' for column in subject)} ORDER BY seq DESC",
        **subject,
    )
    holding = next((row for row in earlier if row["stands"]), None)
    if holding and not regardless and plain({name: holding[name] for name in said}) == plain(said):
        return Recorded(id=holding["id"], kind=kind, added=False, summary=summary)
    # Counting the earlier statements lets one go back to what it said before: A, B, A.
    id = derived_id(prefix, *subject.values(), *said.values(), len(earlier))
    writer.append(kind, id, **{table: {"id": id, **subject, **said}})
    return Recorded(id=id, kind=kind, added=True, summary=summary)
