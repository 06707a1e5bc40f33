"""An exchange with a provider, and what an adapter reads in it."""

from decimal import Decimal
from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.dates import StatedDate


class Outcome(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    NO_RESULTS = "no_results"
    UNUSABLE_RESULTS = "unusable_results"
    ERROR = "error"
    UNCERTAIN = "uncertain"
    UNPARSED = "unparsed"


class CostBasis(StrEnum):
    PROVIDER_REPORTED = "provider_reported"
    LIST_PRICE_ESTIMATE = "list_price_estimate"
    INVOICE_VERIFIED = "invoice_verified"
    UNKNOWN = "unknown"
    NOT_INCURRED = "not_incurred"


class View(StrEnum):
    """What kind of text a provider gave for a result."""

    FULL_TEXT = "full_text"
    EXCERPT = "excerpt"
    HIGHLIGHT = "highlight"
    GENERATED = "generated"


class Truncation(StrEnum):
    KNOWN = "known"
    SUSPECTED = "suspected"
    UNKNOWN = "unknown"


class Exchange(Model):
    """One exchange with a provider, uninterpreted. What the caller did not say is None."""

    payload: bytes | None
    """The response body, exactly. None when no answer came."""
    provider: str | None = None
    operation: str | None = None
    endpoint: str | None = None
    """The method and URL, such as `POST https://api.exa.ai/search`."""
    request: str | None = None
    """The request body as sent."""
    http_status: int | None = None
    headers: dict[str, str] = {}
    """Response headers on the allow-list, by lower-case name."""
    retrieved_at: AwareDatetime | None = None
    account: str | None = None
    """A label for the account, never its key."""
    connector: str | None = None
    """The client that made the call, with its version."""
    error: str | None = None
    """Why no answer came, or why it broke off."""
    masked: tuple[str, ...] = ()
    """The names of the secrets that were masked."""


class LeadText(Model):
    view: View
    text: str
    truncated: Truncation = Truncation.UNKNOWN


class Lead(Model):
    """One result of a call. Its text is the provider's word, and can back no claim."""

    rank: int
    """The place in the response, from 1."""
    url: str | None
    """Normalised. None when the result names no web page."""
    raw_url: str | None = None
    title: str | None = None
    author: str | None = None
    source_type: str | None = None
    result_id: str | None = None
    document_id: str | None = None
    published: StatedDate | None = None
    crawled: StatedDate | None = None
    score: float | None = None
    texts: tuple[LeadText, ...] = ()
    """The fullest view first."""


class Notice(Model):
    """A warning or an error that a provider reported, about the call or about one URL."""

    level: str
    """`warning` or `error`."""
    code: str | None = None
    message: str | None = None
    url: str | None = None


class Parse(Model):
    """What one version of an adapter made of an exchange."""

    outcome: Outcome
    adapter: str | None = None
    """The adapter's name and version, such as `exa/1`. None when no adapter knew the shape."""
    provider: str | None = None
    operation: str | None = None
    request_id: str | None = None
    session_id: str | None = None
    query: str | None = None
    leads: tuple[Lead, ...] = ()
    notices: tuple[Notice, ...] = ()
    reported_cost_usd: Decimal | None = None
