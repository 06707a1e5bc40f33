"""An exchange with a provider, and what an adapter reads in it."""

from decimal import Decimal
from enum import StrEnum

from pydantic import AwareDatetime, Field

from evidence_store.models.base import Model
from evidence_store.models.dates import StatedDate
from evidence_store.models.generated import GeneratedAnswer
from evidence_store.models.jobs import JobEvent, SignatureCheck
from evidence_store.models.tools import ToolSchema, ToolUse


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


class Level(StrEnum):
    WARNING = "warning"
    ERROR = "error"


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
    headers: dict[str, str] = Field(default_factory=dict)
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
    sent_at: AwareDatetime | None = None
    sent: bool | None = None
    """False when the request is known not to have left, as when no connection was made."""
    attempt_id: str | None = None
    """The call that was recorded before sending, which this one completes."""
    signature: SignatureCheck | None = None
    """For a webhook delivery whose signature was checked."""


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
    """The fullest view first. Separate passages of one view are separate entries."""
    modified: StatedDate | None = None
    parent_rank: int | None = None
    """For a subpage, the rank of the result that it came with."""
    dataset: str | None = None
    """The provider's name for the collection that holds it, where a filter can name one."""
    tool: str | None = None
    """The model's tool that returned it."""


class Notice(Model):
    """A warning or an error that a provider reported, about the call or about one URL."""

    level: Level
    code: str | None = None
    message: str | None = None
    url: str | None = None


class Usage(Model):
    """One thing that the provider counted, under the provider's name for it."""

    name: str
    quantity: Decimal


class SizeCap(Model):
    view: View
    characters: int
    """For each result."""


class PathRule(StrEnum):
    """What is known of how a provider reads the path in a domain filter."""

    UNCONFIRMED = "unconfirmed"
    PREFIX = "prefix"
    SEGMENTS = "segments"
    """Whole segments, in the same letter case."""


class Constraints(Model):
    """What a request asked for, in no provider's words. Defaults that it left unsaid are absent."""

    include_domains: tuple[str, ...] = ()
    """Each a host, `*.host`, `.suffix` or `host/path`."""
    exclude_domains: tuple[str, ...] = ()
    include_datasets: tuple[str, ...] = ()
    exclude_datasets: tuple[str, ...] = ()
    covers_subdomains: bool = False
    """Whether the provider is known to read a host as covering its subdomains."""
    path_rule: PathRule = PathRule.UNCONFIRMED
    combines_lists: bool = False
    """Whether the exclude list is known to hold beside an include list."""
    published_from: StatedDate | None = None
    published_until: StatedDate | None = None
    inclusive_dates: bool = False
    """Whether the provider is known to count both bounds as inside."""
    max_results: int | None = None
    views: tuple[View, ...] = ()
    size_caps: tuple[SizeCap, ...] = ()
    max_total_characters: int | None = None
    uncheckable: tuple[str, ...] = ()
    """Request fields whose effect cannot be told from a response, such as a cap in tokens."""
    tool: str | None = None
    """If set, only the results of this tool are bound."""
    arguments: tuple[str, ...] = ()
    """The dotted path of each argument sent to an MCP tool."""
    mcp_tool: str | None = None
    """The name of that tool."""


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
    billed: bool | None = None
    """False when the request is known not to have been sent. None says nothing."""
    tier: str | None = None
    """The model, processor, mode or effort: whatever selects the price."""
    usage: tuple[Usage, ...] = ()
    constraints: Constraints | None = None
    """None when the request is unknown."""
    answer: GeneratedAnswer | None = None
    tool_schemas: tuple[ToolSchema, ...] = ()
    tool_uses: tuple[ToolUse, ...] = ()
    job_events: tuple[JobEvent, ...] = ()
    cost_key: str | None = None
    """Shared by all calls that repeat one run's cost, which therefore counts once."""
    delivery_id: str | None = None
    """Shared by a webhook delivery and its retries."""

    @property
    def tool(self) -> str | None:
        """The MCP tool that the request called."""
        return self.constraints.mcp_tool if self.constraints else None

    @property
    def distinct_leads(self) -> tuple[Lead, ...]:
        """The best-ranked lead for each web page."""
        first: dict[str, Lead] = {}
        for lead in self.leads:
            if lead.url:
                first.setdefault(lead.url, lead)
        return tuple(first.values())

    @property
    def non_web(self) -> int:
        """How many leads name no web page."""
        return sum(lead.url is None for lead in self.leads)

    @property
    def duplicates(self) -> int:
        """How many leads repeat the URL of a better-ranked one."""
        return len(self.leads) - self.non_web - len(self.distinct_leads)


class OutcomeChange(Model):
    """A call that was read differently. Its outcome may be the same."""

    call_id: str
    adapter: str | None
    before: Outcome
    outcome: Outcome


class Reparse(Model):
    read: int
    changed: tuple[OutcomeChange, ...]
