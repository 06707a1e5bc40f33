"""Money: list prices, the lines of an invoice, and what calls cost. All in US dollars."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from evidence_store.models.base import Model
from evidence_store.models.calls import CostBasis
from evidence_store.models.receipts import Recorded

_MOST = 10**6

Name = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]
Dollars = Annotated[Decimal, AfterValidator(lambda usd: Decimal(f"{usd.normalize():f}"))]
"""Without the zeros that a column's scale adds."""


class Rate(Model):
    """The list price of some operations: for a thousand, as vendors quote it."""

    provider: Name
    operations: tuple[Name, ...]
    tiers: tuple[str, ...] = ()
    """Empty when the price is the same for all. `default` is a request that names none."""
    dataset: str | None = None
    """If set, the price holds only when every result is from this dataset."""
    per_1000_calls: Decimal = Field(default=Decimal(0), ge=0, le=_MOST)
    per_1000_results: Decimal = Field(default=Decimal(0), ge=0, le=_MOST)
    included_results: int = Field(default=0, ge=0, le=_MOST)
    """How many results the price of the call covers."""
    source: str | None = None
    per_million_input_tokens: Decimal | None = Field(default=None, ge=0, le=_MOST)
    per_million_output_tokens: Decimal | None = Field(default=None, ge=0, le=_MOST)


class RateCard(Model):
    dated: date
    rates: tuple[Rate, ...] = ()


class InvoiceLine(Model):
    line: int
    """Its line in the file, from 1."""
    provider: str
    amount_usd: Decimal
    """Negative for a credit."""
    first_day: date | None = None
    last_day: date | None = None
    request_id: str | None = None
    operation: str | None = None
    description: str | None = None


class Period(StrEnum):
    DAY = "day"
    MONTH = "month"
    YEAR = "year"
    ALL = "all"


class Spend(Model):
    usd: Dollars | None = None
    """The sum of the costs that are known. None when none is."""
    calls: int = 0
    """A run counts once, however often it was polled."""
    unknown_calls: int = 0


class CostSum(Spend):
    """The calls of one provider, period and basis."""

    provider: str | None
    period: str | None
    """Such as `2026-03`. None for calls with no time, and for a sum over all time."""
    basis: CostBasis
    reported_usd: Dollars | None
    estimated_usd: Dollars | None
    estimated_calls: int
    """How many of the calls the estimate covers."""
    rate_card_date: date | None


class Finding(StrEnum):
    AGREES = "agrees"
    DIFFERS = "differs"
    INCOMPLETE = "incomplete"
    """Some of the calls have no known cost."""
    NO_CALLS = "no_calls"


class Reconciled(Model):
    """What an invoice charges for one request or period, beside what was recorded."""

    invoice_id: str
    line: int
    provider: str
    first_day: date | None
    last_day: date | None
    operation: str | None
    request_id: str | None
    invoiced_usd: Dollars
    calls: int
    unknown_calls: int
    reported_usd: Dollars | None
    estimated_usd: Dollars | None
    recorded_usd: Dollars | None
    difference_usd: Dollars | None
    finding: Finding


class Costs(Model):
    by: Period
    sums: tuple[CostSum, ...]
    total: Spend
    undated_calls_left_out: int
    """With a first or last day: how many calls have no time to place them by."""
    invoices: tuple[Reconciled, ...]
    recorded: tuple[Recorded, ...] = ()
    """The rate card and the invoice that were given."""
