"""What SQL under limits returns, and the store at a glance."""

from decimal import Decimal
from typing import Any

from pydantic import AwareDatetime, Field

from evidence_store.models.base import Model


class Limits(Model):
    rows: int = 50
    seconds: float = 10
    megabytes: int = 1024
    cell: int = 1000
    """Characters in one value."""
    characters: int = 20_000
    """A page of rows ends once it has this many."""


class Rows(Model):
    rows: list[dict[str, Any]]
    next_offset: int | None
    """Where the next page starts. None on the last."""
    cut: bool
    """Whether any long value was cut short."""


class Status(Model):
    path: str
    store_id: str
    format_version: int
    ledger_position: int
    last_recorded_at: AwareDatetime
    sources: int
    snapshots: dict[str, int]
    """By quality."""
    first_fetched_at: AwareDatetime | None
    last_fetched_at: AwareDatetime | None
    calls: dict[str, int]
    """By outcome."""
    spend_usd: Decimal | None
    calls_of_unknown_cost: int
    claims: dict[str, int]
    """By verdict, now."""
    unreviewed_citations: int
    answers: int
    inbox: int
    """How many responses and pages wait for the next write."""
    bytes: dict[str, int]
    """On disk: the database, the objects and the index."""
    due: dict[str, int] = Field(default_factory=dict)
    """The citations that wait for `judge`, and the snapshots that wait for `reextract`."""
    warnings: tuple[str, ...] = ()
    """Such as a clock that jumped."""
