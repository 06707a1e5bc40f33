"""Erasures, and the holds that block them."""

from pydantic import AwareDatetime

from evidence_store.models.base import Model

ERASED = "[erased]"
"""Stands where erased words would."""


class Hold(Model):
    id: str
    target: str
    """A URL, or a record's id."""
    reason: str
    actor: str
    recorded_at: AwareDatetime


class Touched(Model):
    kind: str
    id: str
    summary: str


class Erasure(Model):
    """What an erasure removed or, as a preview, would remove."""

    id: str | None = None
    """None for a preview."""
    done: bool = False
    records: dict[str, int]
    """How many records of each kind go."""
    erased: tuple[Touched, ...] = ()
    """The snapshots, claims, citations, answers and calls among them."""
    objects: tuple[str, ...] = ()
    """The SHA-256 of each body that nothing else uses."""
    inbox: tuple[str, ...] = ()
    """The names of waiting files that hold it."""
    kept: tuple[Touched, ...] = ()
    """What holds some of the same content, and stays."""
    affected: tuple[Touched, ...] = ()
    """The claims and answers that stay, and lose evidence."""
    holds: tuple[Hold, ...] = ()
    """Those that block it."""


class PastErasure(Model):
    id: str
    seq: int
    actor: str
    recorded_at: AwareDatetime
    reason: str
    records: dict[str, int]
    """How many records of each kind it removed."""
