"""One query, and the one HTTP request that runs it."""

from datetime import date

from evidence_store.models.base import Model
from evidence_store.models.calls import Exchange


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
    """JSON. Equal queries give equal text."""
    auth_header: str
    auth_prefix: str = ""
    key_variable: str

    def headers(self, key: str) -> dict[str, str]:
        return {self.auth_header: self.auth_prefix + key, "content-type": "application/json"}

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
