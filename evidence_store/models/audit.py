"""Checkpoints, bundles and backups, and what checking them found."""

from enum import StrEnum
from pathlib import Path

from pydantic import AwareDatetime, Field

from evidence_store.models.answers import Signoff
from evidence_store.models.base import Model
from evidence_store.models.cells import CellAnswer
from evidence_store.models.claims import Assurance, Judgement, Verdict
from evidence_store.models.erasures import PastErasure


class Trust(StrEnum):
    """What a good signature was checked against."""

    NAMED = "named"
    """The key that the caller named."""
    DEFAULT = "default"
    """The caller's own key, in their configuration folder."""
    ITSELF = "itself"
    """The key that came with it, which shows it whole but not who made it."""


class Timestamp(Model):
    """An RFC 3161 authority's word that a checkpoint existed by a time."""

    at: AwareDatetime
    authority: str
    checked: bool
    """Whether its signature was checked, which takes the authority's root certificate."""


class Checkpoint(Model):
    store_id: str
    size: int
    """How many ledger entries it covers."""
    root: str
    """Their Merkle tree's root, in base64."""
    key: str
    """The signer's public key, as a C2SP verifier key."""
    trust: Trust
    note: str
    """The signed note itself."""
    timestamp: Timestamp | None = None


class SavedCheckpoint(Checkpoint):
    path: Path | None
    key_file: Path
    key_created: bool


class Problem(Model):
    """Something that is not as it was written."""

    message: str
    seq: int | None = None
    id: str | None = None
    file: str | None = None
    """For a bundle: the file in it."""


class BundledClaim(Model):
    claim: str
    verdict: Verdict
    as_of: AwareDatetime
    ledger_position: int
    url: str | None
    snapshot_id: str | None
    quote: str | None
    caveats: tuple[str, ...]
    saved_verdict: Verdict | None = None
    """What an answer was saved with. It differs from `verdict` only after an erasure."""
    assurance: Assurance | None = None
    judgement: Judgement | None = None
    """That of the governing passage."""


class BundledCell(Model):
    subject: str
    """The issuer, or the source's URL."""
    then: CellAnswer
    """When the matrix was saved."""
    now: CellAnswer
    silence: Assurance | None = None
    """For `not_stated`: that of its weakest absence."""
    announced_for: AwareDatetime | None = None
    becomes: CellAnswer | None = None


class Subject(Model):
    """What a bundle is about. Its verdicts are the word of whoever signed it."""

    id: str | None
    """None for a claim that is not recorded."""
    made_at: AwareDatetime
    claims: tuple[BundledClaim, ...]
    signoffs: tuple[Signoff, ...] = ()
    """Of an answer as a whole."""
    cells: tuple[BundledCell, ...] = ()
    """For a matrix: one for each pair of `claims`, which are its cell then and now."""
    outdated: dict[str, int] = Field(default_factory=dict)
    """By an approval's id, how many cells or verdicts have changed since it, if any."""
    passed: bool | None = None
    """For an answer: whether it passed its check, as its record says."""


class Verification(Model):
    ok: bool
    problems: tuple[Problem, ...]
    """The first thousand."""
    records: int = 0
    objects: int = 0
    checkpoint: Checkpoint | None = None
    """The one that the record was held against, if its signature is good."""
    continues: Checkpoint | None = None
    """For a bundle: the older checkpoint that its own was shown to begin with."""
    erasures: tuple[PastErasure, ...] = ()
    """Their entries keep their place in every proof, but their content cannot be checked."""
    warnings: tuple[str, ...] = ()
    subject: Subject | None = None
    """For a bundle."""
    quotes: int = 0
    """For a bundle: how many quotes were found again in their pages' bytes."""


class Bundle(Model):
    path: Path
    subject: Subject
    records: int
    pages: int
    payloads: int
    checkpoint: SavedCheckpoint


class Backup(Model):
    path: Path
    records: int
    objects: int
    size: int
    """In bytes."""
