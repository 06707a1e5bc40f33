"""Money: list prices, what one call cost, and the lines of an invoice. All in US dollars."""

from datetime import date
from decimal import Decimal

from pydantic import Field

from evidence_store.models.base import Model
from evidence_store.models.calls import CostBasis

DEFAULT_TIER = "default"
"""In a rate's tiers: a request that is known, and names no tier."""


class Rate(Model):
    """The list price of some operations: for a thousand, as vendors quote it."""

    provider: str
    operations: tuple[str, ...]
    tiers: tuple[str, ...] = ()
    """Empty when the price is the same for all."""
    dataset: str | None = None
    """If set, the price holds only when every result is from this dataset."""
    per_1000_calls: Decimal = Field(default=Decimal(0), ge=0)
    per_1000_results: Decimal = Field(default=Decimal(0), ge=0)
    included_results: int = Field(default=0, ge=0)
    """How many results the price of the call covers."""
    source: str | None = None


class RateCard(Model):
    dated: date
    rates: tuple[Rate, ...] = ()


class Cost(Model):
    """What one call cost. The provider's figure and the estimate stand side by side."""

    usd: Decimal | None
    basis: CostBasis
    reported_usd: Decimal | None = None
    estimated_usd: Decimal | None = None
    rate_card_date: date | None = None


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
