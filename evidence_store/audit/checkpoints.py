"""Checkpoints, as in c2sp.org/tlog-checkpoint: the tree's size and root in a signed note."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from pathlib import Path

from evidence_store.audit import keys, ledger, notes
from evidence_store.audit.notes import BadNoteError
from evidence_store.db.database import Database
from evidence_store.db.files import write_durably
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError, StoreError
from evidence_store.export.outputs import check_replaceable
from evidence_store.models.audit import Checkpoint, Problem, SavedCheckpoint, Timestamp, Trust

ORIGIN = "evidence-store/"
_BODY = re.compile(rf"{ORIGIN}(\S+)\n([1-9][0-9]{{0,17}})\n([A-Za-z0-9+/]{{43}}=)")


@dataclass(frozen=True)
class Credentials:
    """What a caller signs with, or checks signatures against."""

    key: str | None = None
    tsa: str | None = None
    tsa_cert: Path | None = None


@dataclass(frozen=True)
class TreeHead:
    store_id: str
    size: int
    root: bytes


def checkpoint(database: Database, path: Path | None, credentials: Credentials) -> SavedCheckpoint:
    if credentials.tsa and not path:
        raise InputError("A timestamp is saved beside its checkpoint. Name the file with -o.")
    if path:
        check_replaceable(database, path)
    with database.reading_as_stored() as reader:
        whole = (0, whole_size(reader))
        head = TreeHead(store_id(reader), whole[1], ledger.tree(reader, whole[1], [whole])[whole])
    made, token = signed(head, keys.signer(credentials.key, database.root), credentials)
    if path:
        _token_path(path).unlink(missing_ok=True)  # an earlier checkpoint's
        write_durably(path, made.note.encode())
        if token:
            write_durably(_token_path(path), token)
    return made.model_copy(update={"path": path})


def store_id(reader: Reader) -> str:
    found: str = reader.value("SELECT store_id FROM evidence.record.format ORDER BY seq")
    return found


def whole_size(reader: Reader) -> int:
    """The ledger's size, unless it has a hole. A signature on that would prove nothing."""
    size = reader.up_to
    counts = reader.value(
        f"SELECT (count(*), count(DISTINCT seq) FILTER (seq BETWEEN 1 AND {size}))"
        " FROM record.ledger"
    )
    if not size or counts != (size, size):
        raise StoreError("The ledger is damaged, so it was not signed. Run `verify` to see how.")
    return size


def signed(
    head: TreeHead, signer: keys.Signer, credentials: Credentials
) -> tuple[SavedCheckpoint, bytes | None]:
    """A checkpoint, with the authority's response if one was named."""
    origin = ORIGIN + head.store_id
    note = notes.sign([origin, str(head.size), b64encode(head.root).decode()], origin, signer.key)
    token = timestamp = None
    if credentials.tsa:
        from evidence_store.audit.timestamps import stamp

        token, timestamp = stamp(note.encode(), credentials.tsa, credentials.tsa_cert)
    made = SavedCheckpoint(
        **opened(note.encode(), keys.expected(credentials.key)).model_dump(exclude={"timestamp"}),
        timestamp=timestamp,
        path=None,
        key_file=signer.path,
        key_created=signer.created,
    )
    return made, token


def opened(note: bytes, expected: keys.Expected | None) -> Checkpoint:
    lines, verifier = notes.opened(note)
    if not (body := _BODY.fullmatch("\n".join(lines))):
        raise BadNoteError("is a signed note, but not a checkpoint")
    if expected and expected.public != verifier.public:
        raise BadNoteError(
            f"was signed by {verifier}, and not by {expected.source}. If you trust that signer, "
            "name their key with --key"
        )
    return Checkpoint(
        store_id=body[1],
        size=int(body[2]),
        root=body[3],
        key=str(verifier),
        trust=expected.trust if expected else Trust.ITSELF,
        note=note.decode(errors="replace"),
    )


def timestamp_of(note: bytes, token: bytes | None, credentials: Credentials) -> Timestamp | None:
    if token is None:
        if credentials.tsa_cert:
            raise BadNoteError("is missing, so there is no timestamp to hold against --tsa-cert")
        return None
    from evidence_store.audit.timestamps import checked

    return checked(token, note, credentials.tsa_cert)


def kept(
    path: Path, expected: keys.Expected | None, credentials: Credentials
) -> tuple[Checkpoint | None, list[Problem]]:
    """The checkpoint in a file, with the timestamp beside it."""
    if not path.is_file():
        raise InputError(f"There is no checkpoint at {path}. Make one with `checkpoint -o FILE`.")
    note, beside = path.read_bytes(), _token_path(path)
    try:
        found = opened(note, expected)
    except BadNoteError as error:
        return None, [Problem(message=f"The checkpoint {path} {error}.")]
    try:
        stamped = timestamp_of(note, beside.read_bytes() if beside.exists() else None, credentials)
    except BadNoteError as error:
        return found, [Problem(message=f"{beside} {error}.")]
    return found.model_copy(update={"timestamp": stamped}), []


def departure(reader: Reader, kept: Checkpoint) -> str | None:
    """How the ledger fails to begin with what a checkpoint covers."""
    if (ours := store_id(reader)) != kept.store_id:
        return f"The checkpoint is of the store {kept.store_id}, and this is {ours}."
    whole = (0, kept.size)
    held = reader.value("SELECT count(*) FROM evidence.record.ledger")
    root = ledger.tree(reader, min(kept.size, held), [whole]).get(whole)
    if root is None:
        return (
            f"The ledger lacks some of the checkpoint's {kept.size} entries: the history was "
            "shortened, or this is an older copy of the store."
        )
    if root != b64decode(kept.root):
        return (
            f"The ledger's first {kept.size} entries do not give the checkpoint's root: "
            "the history was rewritten."
        )
    return None


def _token_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.tsr")
