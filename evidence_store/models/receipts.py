"""What the store says it took in."""

from collections.abc import Callable
from enum import StrEnum

from pydantic import AwareDatetime, computed_field

from evidence_store.models.base import Model
from evidence_store.models.calls import Outcome
from evidence_store.models.captures import Quality
from evidence_store.models.cells import CellChange
from evidence_store.models.claims import Assurance, Verdict

Progress = Callable[[int, str], None]
"""Told how many things are done, and the last of them."""


class Fate(StrEnum):
    ADDED = "added"
    KNOWN = "known"
    """The store already had it."""
    QUEUED = "queued"
    """It is safe in the inbox, and the next write takes it in."""


class TakenSnapshot(Model):
    id: str | None
    fate: Fate
    url: str
    final_url: str
    fetched_at: AwareDatetime | None
    http_status: int | None
    sha256: str | None
    quality: Quality | None = None
    """None unless it was added now."""
    reason: str | None = None


class TakenCall(Model):
    id: str
    fate: Fate
    provider: str | None
    operation: str | None
    outcome: Outcome
    leads: int
    advice: str | None = None
    """What to do instead, if it holds a page: a call's text can back no claim."""


class Failure(Model):
    """A file, record or URL that was not taken in."""

    source: str
    message: str


class PassedOver(Failure):
    """A file in a folder that seems to be about something else. That is no failure."""


class Receipt(Model):
    snapshots: tuple[TakenSnapshot, ...] = ()
    calls: tuple[TakenCall, ...] = ()
    failures: tuple[Failure, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    trouble: str | None = None
    """Why things were queued instead of added."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[Fate, int]:
        fates = [taken.fate for taken in self.snapshots] + [taken.fate for taken in self.calls]
        return {fate: fates.count(fate) for fate in Fate}


class VerdictChange(Model):
    claim_id: str
    claim: str
    before: Verdict
    verdict: Verdict
    url: str | None
    quote: str | None
    current_wording: str | None
    assurance: Assurance | None = None
    cell: CellChange | None = None
    """From `recheck`, for a saved matrix's cell. Its answer can change while the verdict stays."""
    same_as: str | None = None
    """The id of a cell in the same words, whose change in the same list tells this one."""

    @property
    def was(self) -> str:
        """In a cell's own terms, for a cell."""
        return self.cell.before.words if self.cell else self.before

    @property
    def now(self) -> str:
        return self.cell.answer.words if self.cell else self.verdict

    @property
    def named(self) -> str:
        """A statement without {issuer} is the same for each subject."""
        if self.cell and self.cell.subject.casefold() not in self.claim.casefold():
            return f"{self.cell.subject}: {self.claim}"
        return self.claim


class Judging(Model):
    """What `judge` did."""

    judge: str
    citations: int
    """How many the current rules have weighed anew."""
    judgements: int
    """How many were recorded."""
    changes: tuple[VerdictChange, ...]
    failures: tuple[Failure, ...] = ()
    """The claims on which the judge failed, by id. The next run tries them again."""


class Recorded(Model):
    """An assertion or a correction, as recorded."""

    id: str
    kind: str
    added: bool
    """False when the store already said just this."""
    summary: str
