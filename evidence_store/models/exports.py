"""What an export wrote."""

from pathlib import Path

from pydantic import AwareDatetime

from evidence_store.models.base import Model


class Moment(Model):
    """The state of a store that an export shows."""

    store_id: str
    ledger_position: int
    """Also the size of the Merkle tree."""
    root: str
    """That tree's root in base64, as in a checkpoint."""
    known_at: AwareDatetime
    """When the last entry was recorded. As `known_at`, it gives the export's verdicts again."""


class DatabaseCopy(Model):
    path: Path
    size: int


class Archive(Model):
    path: Path
    size: int
    snapshots: int
    redirects: int
    """Fetches that were redirected. Each is two records: the redirect, and the page."""
    set_aside: int
    """Kept under a URN: undated, overruled as not content, or led to a home or sign-in page."""


class Dataset(Model):
    location: str
    previous_position: int | None
    """Where the last export of this store to this place stood."""
    files_written: int = 0
    files_kept: int = 0
    files_removed: int = 0
    rows_written: int = 0


class Export(Moment):
    duckdb: DatabaseCopy | None = None
    warc: Archive | None = None
    parquet: Dataset | None = None
