"""A report for a person to read."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model


class ReportKind(StrEnum):
    CLAIM = "claim"
    ANSWER = "answer"
    SOURCE = "source"


class Report(Model):
    kind: ReportKind
    subject: str
    """The id of the claim or answer, the source's URL, or the words of an unrecorded claim."""
    title: str
    made_at: AwareDatetime
    ledger_position: int
    """The last entry that it shows."""
    intact: bool | None
    """Whether the whole store passed `verify`. None when that was not run."""
    html: str
    """One document that needs no other file and has no script."""
