"""Making a bundle."""

import json
import zipfile
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from evidence_store.audit import checkpoints, keys, ledger, merkle, notes
from evidence_store.audit.bundles import checking, layout, standards
from evidence_store.audit.bundles.gathering import Contents, gather
from evidence_store.audit.checkpoints import Credentials, TreeHead
from evidence_store.db.database import Database
from evidence_store.db.files import replacing
from evidence_store.db.objects import ATTACHMENTS
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, canonical, sha256
from evidence_store.errors import InputError, StoreError
from evidence_store.export.outputs import check_replaceable
from evidence_store.models.audit import Bundle, Checkpoint
from evidence_store.models.captures import Via
from evidence_store.models.reports import Report, ReportKind


def bundle(
    database: Database,
    report: Report,
    path: Path,
    credentials: Credentials,
    *,
    as_of: datetime | None,
    scope: dict[str, str],
    against: Path | None,
    payloads: bool,
) -> Bundle:
    if report.kind is ReportKind.SOURCE:
        raise InputError("A bundle is of a claim or an answer. For a source, use `report`.")
    check_replaceable(database, path)
    older = None
    if against:
        older, problems = checkpoints.kept(against, None, Credentials())
        for problem in problems:
            raise InputError(problem.message)
    with database.reading() as reader:
        checkpoints.whole_size(reader)
        if older and (fault := checkpoints.departure(reader, older)):
            raise InputError(f"{fault} No bundle was made.")
        reader = reader.at(report.ledger_position, report.made_at)
        matter = gather(reader, report, scope, as_of, payloads=payloads)
        head, lines, files = _proved(reader, matter, older)
        records = layout.Records(lines)
        named = {id: records.snapshots[id].get("sha256") for id in matter.pages}
        bodies = {id: reader.objects.get(name) for id, name in named.items() if name}
        for name in _attachments((records.snapshots[id] for id in bodies), payloads=payloads):
            files[layout.ATTACHMENTS + name] = reader.objects.get(name)

    signer = keys.signer(credentials.key, database.root)
    made, token = checkpoints.signed(head, signer, credentials)
    saved = {r["id"]: b64decode(r["payload"]) for _, r in records.of("calls") if "payload" in r}
    subject = matter.subject.model_dump(mode="json", exclude={"passed"})
    if cells := subject.pop("cells"):
        files[layout.CELLS] = _readable({"cells": cells})
    if outdated := subject.pop("outdated"):
        files[layout.OUTDATED] = _readable(outdated)
    files |= {
        layout.REPORT: report.html.encode(),
        layout.SUBJECT: _readable(subject),
        layout.CHECKPOINT: made.note.encode(),
        layout.RECORDS: "".join(f"{canonical(line)}\n" for line in lines).encode(),
        layout.PAGES: standards.warc(records, bodies),
        layout.ANNOTATIONS: _readable(standards.annotations(records, matter.pins, bodies)),
        layout.PROVENANCE: _readable(standards.provenance(records)),
        **{layout.payload_file(id): payload for id, payload in saved.items()},
        **({layout.TIMESTAMP: token} if token else {}),
    }
    listed = [layout.FORMAT, *(f"{sha256(files[name])}  {name}" for name in sorted(files))]
    origin = checkpoints.ORIGIN + head.store_id
    _write(path, files | {layout.MANIFEST: notes.sign(listed, origin, signer.key).encode()})
    counts = {"records": len(lines), "pages": len(bodies), "payloads": len(saved)}
    return Bundle(path=path, subject=matter.subject, checkpoint=made, **counts)


def _attachments(snapshots: Iterable[Row], *, payloads: bool) -> Iterator[str]:
    for row in snapshots:
        for field, column in ATTACHMENTS.items():
            is_a_tools_reply = field == "raw" and row["via"] == Via.SUPPLIED
            if column in row and (payloads or not is_a_tools_reply):
                yield row[column]


def _proved(
    reader: Reader, matter: Contents, older: Checkpoint | None
) -> tuple[TreeHead, list[Row], dict[str, bytes]]:
    """The tree's head, each record with its proof, and the proof that links an older checkpoint."""
    size = reader.up_to
    paths = {seq: merkle.inclusion(seq - 1, size) for seq in matter.entries}
    link = merkle.consistency(older.size, size) if older else []
    hashes = ledger.tree(reader, size, {(0, size), *link}.union(*paths.values()))

    def proof(path: Iterable[merkle.Subtree]) -> list[str]:
        return [b64encode(hashes[subtree]).decode() for subtree in path]

    rows = ledger.rows_of(reader, matter.entries)
    lines = [
        {
            "digest": entry.pop("digest"),
            "record": entry | {"rows": rows[entry["seq"]]},
            "proof": proof(paths[entry["seq"]]),
        }
        for entry in ledger.entries(reader, among(matter.entries))
    ]
    linked = (
        {layout.CONSISTENCY: _readable({"size": older.size, "proof": proof(link)})} if older else {}
    )
    return TreeHead(checkpoints.store_id(reader), size, hashes[0, size]), lines, linked


def _write(path: Path, files: dict[str, bytes]) -> None:
    with replacing(path) as scratch:
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in sorted(files):
                archive.writestr(name, files[name])
        # Better that the maker learn of damage than the reviewer.
        for problem in checking.verify(scratch, None, Credentials()).problems:
            raise StoreError(f"No bundle was made, because it would not verify. {problem.message}")


def _readable(document: Row) -> bytes:
    return f"{json.dumps(document, ensure_ascii=False, indent=1)}\n".encode()
