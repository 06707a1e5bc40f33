"""Removing what was chosen, and recording that it was."""

from evidence_store import derive
from evidence_store.audit import ledger
from evidence_store.audit.backups import apart_from_backups
from evidence_store.db import kinds
from evidence_store.db.bodies import keep_readable
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, derived_id
from evidence_store.db.writer import Writer
from evidence_store.derive.anchors import anchor
from evidence_store.derive.judgements import move_judgement
from evidence_store.erasure import traces
from evidence_store.erasure.payloads import PayloadScan
from evidence_store.erasure.preview import preview
from evidence_store.erasure.selection import Reach, Selection
from evidence_store.erasure.targets import Target
from evidence_store.errors import InputError, StoreError
from evidence_store.export.frozen import clear_workspace
from evidence_store.index.building import without_index
from evidence_store.models.erasures import Erasure
from evidence_store.pages.next_steps import command


def previewed(database: Database, typed: str, reason: str, reach: Reach) -> Erasure:
    with database.reading_apart() as reader:
        return _planned(database, reader, typed, reason, reach, PayloadScan())[0]


def erase(database: Database, actor: str, typed: str, reason: str, reach: Reach) -> Erasure:
    with database.reading() as reader:  # a mistyped id must not cost the index
        reader.erased(typed) or Target.of(reader, typed)
    with apart_from_backups(database), without_index(database):
        erasure = _erase(database, actor, typed, reason, reach)
    if database.pending_wipes.pending:
        raise StoreError(
            f"The erasure is recorded, but its content is still in the files of {database.root}, "
            "which could not be rewritten. Check their permissions, and free as much space as the "
            "database takes. Then run this again."
        )
    return erasure


def _erase(database: Database, actor: str, typed: str, reason: str, reach: Reach) -> Erasure:
    # The slow scans are made first without the lock. Under it, they read only what is new.
    scan = PayloadScan()
    with database.reading_apart() as reader:
        _planned(database, reader, typed, reason, reach, scan)
    bases = database.objects.bases({})
    with database.erasing(actor) as writer:
        erasure, selection, entries = _planned(database, writer, typed, reason, reach, scan)
        if not selection:
            return erasure
        _refuse_if_held(erasure)
        clear_workspace(database)
        for name in erasure.inbox:
            (database.inbox.folder / name).unlink(missing_ok=True)
        id, going = _remove(writer, selection, entries, reason), set(erasure.objects)
        dependents = {
            file.name for file, base in writer.objects.bases(bases).items() if base in going
        }
        database.pending_wipes.expect(going | keep_readable(writer, dependents))
    return erasure.model_copy(update={"id": id, "done": True})


def _planned(
    database: Database, reader: Reader, typed: str, reason: str, reach: Reach, scan: PayloadScan
) -> tuple[Erasure, Selection | None, set[int]]:
    """There is no selection when there is nothing to do."""
    if earlier := reader.erased(typed):
        return Erasure(id=earlier["erasure_id"], done=True, records={}), None, set()
    selection = Selection(reader, target := Target.of(reader, typed), reach, scan)
    if selection.wording.quoted_in(reason):
        raise InputError("The reason quotes what is to be erased, and it is kept. Give another.")
    moved = {row["id"] for row, _ in selection.moved_judgements}
    entries = selection.to_erase.sets().entries(reader, "erased_if", staying=moved)
    erasure = preview(reader, database.inbox, selection, entries)
    if entries or erasure.inbox:
        return erasure, selection, entries
    if id := reader.value(
        "SELECT arg_max(id, seq) FROM record.erasures WHERE target_key = $key",
        key=traces.key(target.name),
    ):
        return erasure.model_copy(update={"id": id, "done": True}), None, entries
    if erasure.kept:
        raise InputError(f"Only providers' responses hold {target.name}. Add --payloads.")
    raise InputError(f"The store holds nothing of {target.name}. Check the URL.")


def _refuse_if_held(erasure: Erasure) -> None:
    for hold in erasure.holds:
        raise InputError(
            f"Nothing was erased, because {hold.actor} put a hold on {hold.target}: {hold.reason}\n"
            f"If that is over: {command('release', hold.id, reason='REASON')}"
        )


def _remove(writer: Writer, selection: Selection, entries: set[int], reason: str) -> str:
    to_erase, before = selection.to_erase, writer.up_to
    remains = traces.answer_remains(writer, selection)
    erased = [
        {
            "entry": entry["seq"],
            "leaf": ledger.leaf_of(entry).hex(),
            "id": entry["id"] if entry["kind"] in kinds.named("keeps_id") else None,
            "remains": remains.get(entry["seq"]),
        }
        for entry in ledger.entries(writer, among(entries))
    ]
    gaps, lost = traces.gaps(writer, selection), traces.lost_bearings(writer, selection)
    # A passage names the snapshot in which it was first found. If its text stays, so does it.
    moved_passages = to_erase.sets(sources=selection.sources).rows(
        writer,
        """
        SELECT p.* EXCLUDE (seq) REPLACE (s.id AS snapshot_id)
        FROM record.passages AS p JOIN record.readings AS r USING (text_id)
        JOIN record.snapshots AS s ON s.id = r.snapshot_id
        WHERE p.snapshot_id IN $snapshots AND NOT s.id IN $snapshots
        QUALIFY row_number() OVER (PARTITION BY p.id ORDER BY s.url IN $sources DESC, s.seq) = 1
        """,
    )

    writer.erase(among(entries))
    for passage in moved_passages:
        writer.append("passage", passage["id"], passages=passage)
    restored = _derive_again(writer, selection, before)
    for row in lost:
        if row["first_entry"] in restored and row.get("last_entry") is None:
            row["last_entry"] = before
    target_key = traces.key(selection.target.name)
    id = derived_id("erase", target_key, before)
    said = {"id": id, "target_key": target_key, "reason": reason}
    writer.append("erasure", id, erasures=said, erased=erased, gaps=gaps, lost_bearings=lost)
    return id


def _derive_again(writer: Writer, selection: Selection, before: int) -> set[int]:
    """Return the entries of the bearings that found a snapshot that stays."""
    movable: list[Row] = [row for row in selection.lost if row["seq"] in selection.successors]
    for row in movable:
        if id := row["citation_id"]:
            [citation] = writer.rows(
                "SELECT c.*, claim FROM record.citations AS c"
                " JOIN record.claims ON claims.id = claim_id WHERE c.id = $id",
                id=id,
            )
            anchor(writer, [(citation, selection.successors[row["seq"]])])
    for judgement, pointer in selection.moved_judgements:
        move_judgement(writer, judgement, pointer)
    survivors = {f.id for source in selection.sources for f in selection.survivors(source)}
    derive.after_snapshots(writer, survivors if selection.to_erase.snapshots else ())
    quoted = set(
        writer.stream(f"SELECT statement, url FROM record.quotations WHERE seq > {before}")
    )
    return {judgement["seq"] for judgement, _ in selection.moved_judgements} | {
        row["seq"]
        for row in movable
        if row["citation_id"]
        or (not row["judgement_id"] and (row["statement"], row["url"]) in quoted)
    }
