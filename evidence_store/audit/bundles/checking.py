"""Checking a bundle, with no store and no network."""

import io
import json
import zipfile
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from evidence_store.anchoring.document import Document
from evidence_store.audit import checkpoints, keys, ledger, merkle, notes
from evidence_store.audit.bundles import layout
from evidence_store.audit.checkpoints import Credentials
from evidence_store.audit.notes import BadNoteError
from evidence_store.db.objects import ATTACHMENTS
from evidence_store.db.records import Row, digest, plain, sha256
from evidence_store.db.statements import plain_statement
from evidence_store.derive.rereading import capture_of, read_capture
from evidence_store.errors import InputError
from evidence_store.export.warc_writing import URN
from evidence_store.models.audit import (
    BundledCell,
    Checkpoint,
    Problem,
    Subject,
    Trust,
    Verification,
)
from evidence_store.models.cells import SIDES, CellAnswer
from evidence_store.models.claims import Assurance, Judgement

_MOST_BYTES = 1 << 30
_UNZIPPING = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_MALFORMED = (LookupError, ValueError, TypeError, AttributeError, RecursionError, ArchiveLoadFailed)


class _StopError(Exception):
    """Nothing further can be checked."""


def verify(path: Path, against: Path | None, credentials: Credentials) -> Verification:
    if not path.is_file():
        raise InputError(f"There is no bundle at {path}. To check a store, name it with --store.")
    check = _Check(credentials)
    try:
        check.unpack(path)
        checkpoint = check.signatures()
        if against:
            check.continues(checkpoint, against)
        records = check.records(checkpoint)
        check.attachments(records)
        check.quotes(records, check.pages(records))
        check.cells(records)
        check.approvals()
        check.outcome(records)
    except _StopError:
        pass
    return Verification(ok=not check.problems, problems=tuple(check.problems), **check.found)


class _Check:
    def __init__(self, credentials: Credentials) -> None:
        self.problems: list[Problem] = []
        self.found: Row = {}
        self._credentials = credentials
        self._files: dict[str, bytes] = {}

    def unpack(self, path: Path) -> None:
        name = path.name
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                    raise InputError(f"{path} unpacks to more than 1 GiB, which no bundle does.")
                for member in archive.infolist():
                    if (name := member.filename) in self._files:
                        self._fault(name, "is in the bundle twice")
                    if not member.is_dir():
                        self._files[name] = archive.read(member)
        except InputError:
            raise
        except _UNZIPPING as error:
            self._fault(name, f"cannot be unpacked ({error})")
            raise _StopError from None

    def signatures(self) -> Checkpoint:
        with self._reading(layout.MANIFEST) as note:
            (form, *lines), signer = notes.opened(note)
            if form != layout.FORMAT:
                raise BadNoteError("is of another format. Upgrade evidence-store")
            listed = {name: hash for hash, name in (line.split("  ", 1) for line in lines)}
        for name in sorted({*listed, *self._files, *layout.REQUIRED} - {layout.MANIFEST}):
            if name not in self._files:
                self._fault(name, "is missing")
            elif name not in listed:
                self._fault(name, "is not in the manifest")
            elif sha256(self._files[name]) != listed[name]:
                self._fault(name, "does not match its SHA-256 in the manifest")
        if self.problems:
            raise _StopError
        expected = keys.expected(self._credentials.key)
        if expected and expected.trust is Trust.DEFAULT and expected.public != signer.public:
            expected = None  # bundles mostly come from other people
        with self._reading(layout.CHECKPOINT) as note:
            checkpoint = checkpoints.opened(note, expected)
            if checkpoint.key != str(signer):
                raise BadNoteError(f"was not signed by the key that signed the {layout.MANIFEST}")
        with self._naming(layout.TIMESTAMP):
            token = self._files.get(layout.TIMESTAMP)
            stamp = checkpoints.timestamp_of(note, token, self._credentials)
        self.found["checkpoint"] = checkpoint.model_copy(update={"timestamp": stamp})
        return checkpoint

    def continues(self, ours: Checkpoint, against: Path) -> None:
        older, problems = checkpoints.kept(against, None, Credentials())
        self.problems += problems
        with self._naming(layout.CONSISTENCY):
            link = json.loads(self._files.get(layout.CONSISTENCY, b"{}"))
            if not older:
                return
            if older.size not in (ours.size, link.get("size")):
                fault = f"has no proof that links {against}. Ask for a bundle made with --against"
                self._fault(layout.CONSISTENCY, fault)
                return
            proof = _hashes(link["proof"]) if older.size != ours.size else []
            trees = b64decode(ours.root), ours.size, b64decode(older.root), older.size
            if merkle.extends(*trees, proof):
                self.found["continues"] = older
            else:
                self._fault(layout.CHECKPOINT, f"is of another history than {against}")

    def records(self, checkpoint: Checkpoint) -> layout.Records:
        with self._reading(layout.RECORDS) as content:
            lines = [json.loads(line) for line in content.splitlines()]
            for line in lines:
                entry = dict(line["record"])
                rows, about = entry.pop("rows"), {"seq": entry["seq"], "id": entry.get("id")}
                leaf = ledger.leaf_of(entry | {"digest": line["digest"]})
                tree = b64decode(checkpoint.root), checkpoint.size
                if digest(entry, rows) != line["digest"]:
                    fault = "does not match its digest"
                elif not merkle.includes(*tree, entry["seq"] - 1, leaf, _hashes(line["proof"])):
                    fault = "is not in the checkpoint's tree"
                else:
                    continue
                self._fault(layout.RECORDS, f"has entry {entry['seq']}, which {fault}", **about)
            records = layout.Records(lines)
            for _, call in records.of("calls"):
                name = layout.payload_file(call["id"])
                if "payload" in call and self._files.get(name) != b64decode(call["payload"]):
                    self._fault(name, "is not the payload that its call's record holds")
        self.found["records"] = len(lines)
        return records

    def attachments(self, records: layout.Records) -> None:
        named = {row.get(c) for row in records.snapshots.values() for c in ATTACHMENTS.values()}
        for file, content in self._files.items():
            name = file.removeprefix(layout.ATTACHMENTS)
            if name != file and not (name in named and name == sha256(content)):
                self._fault(file, "is not the attachment that a snapshot's record names")

    def pages(self, records: layout.Records) -> dict[str, bytes]:
        bodies = {}
        with self._reading(layout.PAGES) as content:
            for page in ArchiveIterator(io.BytesIO(content)):
                id = page.rec_headers["WARC-Record-ID"].strip("<>").removeprefix(URN)
                body, snapshot = page.raw_stream.read(), records.snapshots.get(id, {})
                ours = sha256(body), page.rec_headers["WARC-Target-URI"]
                if ours == (snapshot.get("sha256"), snapshot.get("final_url")):
                    bodies[id] = body
                else:
                    self._fault(layout.PAGES, f"has a page that is not the recorded {id}", id=id)
        self.found["objects"] = len(bodies)
        return bodies

    def quotes(self, records: layout.Records, bodies: dict[str, bytes]) -> None:
        @cache
        def read_again(id: str) -> Document:
            """From the bytes, since the recorded text is only the word of the store."""
            return Document(read_capture(capture_of(records.snapshots[id], bodies[id]))[1].text)

        quotes = set()
        with self._reading(layout.ANNOTATIONS) as content:
            for item in json.loads(content)["items"]:
                target = item["target"]
                id, text = (
                    urn.removeprefix(URN) for urn in (target["state"]["cached"], target["scope"])
                )
                quoted, place = target["selector"]
                exact = quoted["exact"]
                if id not in bodies or (id, text) not in records.readings:
                    fault = "whose page is not in the bundle"
                elif records.texts[text][place["start"] : place["end"]] != exact:
                    fault = "that is not at its place in the recorded text"
                elif exact not in (page := read_again(id)).whole and not any(page.find(exact)):
                    fault = "that is not in the page's bytes"
                else:
                    quotes.add((id, exact))
                    continue
                self._fault(layout.ANNOTATIONS, f'has a quote {fault}: "{exact}"', id=id)
        with self._reading(layout.SUBJECT) as content:
            subject = self.found["subject"] = Subject.model_validate_json(content)
        for claim in subject.claims:
            # Only a verified claim's passage is sure to be in the snapshot that governs.
            places = {id for id, exact in quotes if exact == claim.quote}
            if claim.verdict == "verified" and claim.snapshot_id not in places:
                self._fault(layout.SUBJECT, f'calls "{claim.claim}" verified, without its quote')
            elif claim.quote and not places:
                self._fault(layout.SUBJECT, f'has a quote that is on no page: "{claim.quote}"')
            if claim.judgement and not _is_recorded(claim.judgement, records):
                self._fault(layout.SUBJECT, f'has an unrecorded judgement of "{claim.claim}"')
            elif claim.assurance is Assurance.JUDGED and not claim.judgement:
                self._fault(layout.SUBJECT, f'calls "{claim.claim}" judged, without a judgement')
        self.found["quotes"] = len(quotes)

    def cells(self, records: layout.Records) -> None:
        """A matrix's answers say no more than the verdicts, whose quotes were checked."""
        subject: Subject = self.found["subject"]
        with self._naming(layout.CELLS):
            content = self._files.get(layout.CELLS)
            listed = json.loads(content)["cells"] if content else subject.cells
            if not (cells := tuple(map(BundledCell.model_validate, listed))):
                return
            saved = (
                row for record, row in records.of("answer_claims") if record["id"] == subject.id
            )
            silences = _silences(records)
            for cell, row, claim in zip(cells, saved, subject.claims[1::2], strict=True):
                side = SIDES.get(claim.verdict)
                is_silent = cell.now is CellAnswer.NOT_STATED and not side
                if cell.then != row["cell"]:
                    said = f"answers {cell.then}"
                elif not is_silent and cell.now is not (side or CellAnswer.UNKNOWN):
                    said = f"answers {cell.now}"
                elif cell.silence not in (
                    silences[plain_statement(claim.claim)] if is_silent else [None]
                ):
                    said = f"answers {cell.now} ({cell.silence})"
                else:
                    continue
                fault = f'{said} to "{claim.claim}", which the rest does not bear out'
                self._fault(layout.CELLS, fault)
        self.found["subject"] = subject.model_copy(update={"cells": cells})

    def outcome(self, records: layout.Records) -> None:
        """An answer can fail though all its claims are verified."""
        subject: Subject = self.found["subject"]
        said = (
            row.get("ok") for record, row in records.of("answers") if record["id"] == subject.id
        )
        self.found["subject"] = subject.model_copy(update={"passed": next(said, None)})

    def approvals(self) -> None:
        if content := self._files.get(layout.OUTDATED):
            with self._naming(layout.OUTDATED):
                said = dict(self.found["subject"]) | {"outdated": json.loads(content)}
                self.found["subject"] = Subject.model_validate(said)

    @contextmanager
    def _reading(self, name: str) -> Iterator[bytes]:
        if name not in self._files:
            self._fault(name, "is missing")
            raise _StopError
        with self._naming(name):
            yield self._files[name]

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except BadNoteError as error:
            self._fault(name, str(error))
            raise _StopError from None
        except _MALFORMED as error:
            self._fault(name, f"is malformed ({type(error).__name__})")
            raise _StopError from None

    def _fault(self, name: str, fault: str, seq: int | None = None, id: str | None = None) -> None:
        self.problems.append(
            Problem(message=f"The file {name} {fault}.", file=name, seq=seq, id=id)
        )


def _is_recorded(named: Judgement, records: layout.Records) -> bool:
    row = records.judgements.get(named.id, {})
    recorded = [row.get(name) for name in ("judge", "judge_version", "stance", "score")]
    score = plain({"score": named.score}).get("score")  # a record spells a number as text
    return recorded == [named.judge, named.version, named.stance, score]


def _hashes(encoded: list[str]) -> list[bytes]:
    return [b64decode(each) for each in encoded]


def _silences(records: layout.Records) -> defaultdict[str, set[Assurance | None]]:
    """By plain statement, the assurances that the bundle's absences can have."""
    plains = {row["statement"]: row["plain"] for _, row in records.of("restatements")}
    approved = {row["target_id"] for _, row in records.of("signoffs") if row["approved"]}
    found: defaultdict[str, set[Assurance | None]] = defaultdict(set)
    for _, row in records.of("absences"):
        own = found[plains.get(row["statement"]) or row["statement"]]
        own.add(Assurance.JUDGED if "judge" in row else Assurance.ASSERTED)
        if row["id"] in approved:
            own.add(Assurance.REVIEWED)
    return found
