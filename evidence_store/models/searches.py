"""One query, the one HTTP request that runs it, and what came of it."""

from datetime import date
from decimal import Decimal
from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.calls import Exchange, Lead, Notice, Outcome
from evidence_store.models.costs import Spend


class SearchQuery(Model):
    text: str
    provider: str = "exa"
    max_results: int = 10
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    published_from: date | None = None
    published_until: date | None = None


class SearchRequest(Model):
    """A POST. It names the key and never holds it, so it is safe to print."""

    provider: str
    url: str
    body: str
    """JSON or a form. Equal queries give equal text."""
    auth_header: str
    auth_prefix: str = ""
    key_variable: str
    sends_key: bool = True
    """False for a provider that needs no key, unless one is set."""
    content_type: str = "application/json"

    def headers(self, key: str) -> dict[str, str]:
        sent = {self.auth_header: self.auth_prefix + key} if self.sends_key else {}
        return sent | {"content-type": self.content_type, "accept": "application/json"}

    @property
    def attempt(self) -> Exchange:
        """The exchange as it stands before any answer has come."""
        return Exchange(
            payload=None,
            provider=self.provider,
            operation="search",
            endpoint=f"POST {self.url}",
            request=self.body,
        )


class Action(StrEnum):
    """What was done about a query. Only `sent` can have cost anything."""

    SENT = "sent"
    REUSED = "reused"
    DRY_RUN = "dry_run"
    OVER_BUDGET = "over_budget"


class Search(Model):
    action: Action
    request: SearchRequest
    call_id: str | None = None
    outcome: Outcome | None = None
    http_status: int | None = None
    retry_after: str | None = None
    """The provider's Retry-After header. Nothing is retried."""
    retrieved_at: AwareDatetime | None = None
    leads: tuple[Lead, ...] = ()
    """The best-ranked lead for each web page. The store keeps the dropped ones too."""
    duplicates: int = 0
    non_web: int = 0
    notices: tuple[Notice, ...] = ()
    reported_cost_usd: Decimal | None = None
    budget_usd: Decimal | None = None
    spend: Spend | None = None
    """With a budget: what was recorded as spent before this search."""
    trouble: str | None = None
    """Why the answer is not in the store yet."""
