"""Statements against issuers or sources, on one or more dates."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.cells import Cell
from evidence_store.models.receipts import Failure


class By(StrEnum):
    ISSUER = "issuer"
    SOURCE = "source"


class Matrix(Model):
    by: By
    statements: tuple[str, ...]
    subjects: tuple[str, ...]
    dates: tuple[AwareDatetime, ...]
    cells: tuple[Cell, ...]
    """By statement, then subject, then date."""
    judge: str | None = None
    left_out: tuple[str, ...] = ()
    """Sources for which no authority rule names an issuer."""
    failures: tuple[Failure, ...] = ()
    """The claims on which the judge failed."""
    ledger_position: int
    answer_id: str | None = None
    """When it was saved."""
