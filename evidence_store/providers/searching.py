"""The one request that runs a query on a provider. A filter is sent as asked, or refused."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.searches import SearchQuery, SearchRequest
from evidence_store.models.urls import parse_url

MOST_RESULTS = 20

_HOST_AND_PATH = r"(?:\w[\w-]*\.)+\w[\w-]*(?:/[^\s?#*]*)?"
LOOPBACK = re.compile(r"localhost|127(?:\.\d+){3}|\[::1\]")


@dataclass(frozen=True, slots=True)
class _Service:
    origin: str
    path: str
    body: Callable[[SearchQuery], dict[str, object]]
    other_domains: str | None = None
    """A regular expression for what it takes in a domain filter besides a host and path."""
    most_domains: int | None = None
    takes_both_lists: bool = True
    bearer: bool = False


def search_request(query: SearchQuery, *, origin: str | None = None) -> SearchRequest:
    """Raises `InputError` for what the provider cannot do. `origin` replaces its host."""
    provider = query.provider.lower()
    if provider not in _SERVICES:
        raise InputError(f"Cannot search {query.provider!r}. Choose {', '.join(_SERVICES)}.")
    service = _SERVICES[provider]
    _check(query, service)
    tidied = {
        "text": storable(query.text.strip()),
        "include_domains": _domains(query.include_domains, provider),
        "exclude_domains": _domains(query.exclude_domains, provider),
    }
    return SearchRequest(
        provider=provider,
        url=_url(origin, service.path) if origin else service.origin + service.path,
        body=json.dumps(service.body(query.model_copy(update=tidied)), ensure_ascii=False),
        auth_header="authorization" if service.bearer else "x-api-key",
        auth_prefix="Bearer " if service.bearer else "",
        key_variable=f"{provider.upper()}_API_KEY",
    )


def _url(origin: str, path: str) -> str:
    base = parse_url(origin.strip())
    if base.username or base.password or base.search or base.hash:
        raise InputError("A base URL takes no credentials, query or fragment. Leave them out.")
    if base.protocol == "http:" and not LOOPBACK.fullmatch(base.hostname):
        raise InputError(f"Over http, the key would travel to {base.host} in the clear. Use https.")
    # Valyu's SDK counts the version as part of the base URL, and the others do not.
    return base.href.rstrip("/").removesuffix(path.rpartition("/")[0]) + path


def _check(query: SearchQuery, service: _Service) -> None:
    included, excluded = query.include_domains, query.exclude_domains
    if not query.text.strip():
        raise InputError("The query is empty. Say what to search for.")
    if not 1 <= query.max_results <= MOST_RESULTS:
        raise InputError(f"Ask for 1 to {MOST_RESULTS} results, not {query.max_results}.")
    if (query.published_from or date.min) > (query.published_until or date.max):
        raise InputError("The first date is after the last. Swap them.")
    if included and excluded and not service.takes_both_lists:
        raise InputError(
            f"{query.provider} cannot be relied on to include and exclude domains at once. "
            "Give one list, or use exa or valyu."
        )
    if service.most_domains and len(included + excluded) > service.most_domains:
        raise InputError(f"{query.provider} takes {service.most_domains} domains. Give fewer.")


def _domains(typed: tuple[str, ...], provider: str) -> tuple[str, ...]:
    """Sorted and without schemes, so that the same filter is always the same request."""
    allowed = "|".join(filter(None, [_HOST_AND_PATH, _SERVICES[provider].other_domains]))
    entries = set()
    for each in typed:
        host, slash, path = re.sub(r"(?i)^https?://", "", each.strip()).rstrip("/").partition("/")
        if not re.fullmatch(allowed, entry := host.lower() + slash + path):
            raise InputError(
                f"{provider} cannot filter by {each!r}. Write a host, with or without a path, "
                "like docs.example.com/guide."
            )
        entries.add(entry)
    return tuple(sorted(entries))


def _given(**members: object) -> dict[str, object]:
    return {name: value for name, value in members.items() if value}


def _exa(query: SearchQuery) -> dict[str, object]:
    return _given(
        query=query.text,
        type="auto",
        numResults=query.max_results,
        includeDomains=query.include_domains,
        excludeDomains=query.exclude_domains,
        startPublishedDate=query.published_from and f"{query.published_from}T00:00:00.000Z",
        endPublishedDate=query.published_until and f"{query.published_until}T23:59:59.999Z",
        contents={"highlights": True},
    )


def _valyu(query: SearchQuery) -> dict[str, object]:
    sources = query.include_domains
    return _given(
        query=query.text,
        # Datasets cost up to thirty times as much, so they are searched only when named.
        search_type="web" if all(re.match(_HOST_AND_PATH, each) for each in sources) else "all",
        max_num_results=query.max_results,
        included_sources=sources,
        excluded_sources=query.exclude_domains,
        start_date=query.published_from and query.published_from.isoformat(),
        end_date=query.published_until and query.published_until.isoformat(),
    )


def _parallel(query: SearchQuery) -> dict[str, object]:
    if query.published_until:
        raise InputError(
            "parallel has no filter for a latest date. Leave it out, or use another provider."
        )
    policy = _given(
        include_domains=query.include_domains,
        exclude_domains=query.exclude_domains,
        after_date=query.published_from and query.published_from.isoformat(),
    )
    return _given(
        objective=query.text,  # without one, an excerpt can be the whole page
        search_queries=[query.text],
        advanced_settings=_given(max_results=query.max_results, source_policy=policy),
    )


def _perplexity(query: SearchQuery) -> dict[str, object]:
    return _given(
        query=query.text,
        max_results=query.max_results,
        search_domain_filter=[*query.include_domains, *(f"-{d}" for d in query.exclude_domains)],
        search_after_date_filter=query.published_from and f"{query.published_from:%m/%d/%Y}",
        search_before_date_filter=query.published_until and f"{query.published_until:%m/%d/%Y}",
    )


_SERVICES = {
    "exa": _Service(
        "https://api.exa.ai",
        "/search",
        _exa,
        other_domains=rf"\*\.{_HOST_AND_PATH}",
        most_domains=1200,
    ),
    "valyu": _Service("https://api.valyu.ai", "/v1/search", _valyu, other_domains=r"[\w-]+/[\w-]+"),
    "parallel": _Service(
        "https://api.parallel.ai",
        "/v1/search",
        _parallel,
        other_domains=r"(?:\.[\w-]+)+",
        most_domains=200,
        takes_both_lists=False,
    ),
    "perplexity": _Service(
        "https://api.perplexity.ai",
        "/search",
        _perplexity,
        most_domains=20,
        takes_both_lists=False,
        bearer=True,
    ),
}
