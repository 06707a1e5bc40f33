"""The one request that runs a query on a provider. A filter is sent as asked, or refused."""

import json
import re
from datetime import date
from urllib.parse import urlencode

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.searches import SearchQuery, SearchRequest
from evidence_store.models.urls import parse_url
from evidence_store.providers.adapter import SearchApi
from evidence_store.providers.parts.queries import HOST_AND_PATH
from evidence_store.providers.registry import adapters

MOST_RESULTS = 20

LOOPBACK = re.compile(r"localhost|127(?:\.\d+){3}|\[::1\]")


def search_api(provider: str) -> SearchApi:
    apis = {each.name: each.search_api for each in reversed(adapters()) if each.search_api}
    if provider.lower() not in apis:
        raise InputError(f"Cannot search {provider!r}. Choose {', '.join(sorted(apis))}.")
    return apis[provider.lower()]


def search_request(
    query: SearchQuery, *, origin: str | None = None, has_key: bool = False
) -> SearchRequest:
    """Raises `InputError` for what the provider cannot do. `origin` replaces its host."""
    provider, api = query.provider.lower(), search_api(query.provider)
    _check(query, api)
    if not (origin := origin or api.origin):
        raise InputError(
            f"{provider} has no host of its own. Set ${provider.upper()}_BASE_URL to your "
            "instance, or give --base-url."
        )
    tidied = {
        "text": storable(query.text.strip()),
        "include_domains": _domains(query.include_domains, provider, api),
        "exclude_domains": _domains(query.exclude_domains, provider, api),
    }
    body, sends_key = api.body(query.model_copy(update=tidied)), api.needs_key or has_key
    return SearchRequest(
        provider=provider,
        url=origin + api.path if origin == api.origin else _url(origin, api.path, sends_key),
        body=urlencode(body) if api.form else json.dumps(body, ensure_ascii=False),
        content_type="application/x-www-form-urlencoded" if api.form else "application/json",
        sends_key=sends_key,
        auth_header="authorization" if api.bearer else "x-api-key",
        auth_prefix="Bearer " if api.bearer else "",
        key_variable=f"{provider.upper()}_API_KEY",
    )


def _url(origin: str, path: str, sends_key: bool) -> str:
    base = parse_url(origin.strip())
    if base.username or base.password or base.search or base.hash:
        raise InputError("A base URL takes no credentials, query or fragment. Leave them out.")
    if sends_key and base.protocol == "http:" and not LOOPBACK.fullmatch(base.hostname):
        raise InputError(f"Over http, the key would travel to {base.host} in the clear. Use https.")
    # Valyu's SDK counts the version as part of the base URL, and the others do not.
    return base.href.rstrip("/").removesuffix(path.rpartition("/")[0]) + path


def _check(query: SearchQuery, api: SearchApi) -> None:
    included, excluded = query.include_domains, query.exclude_domains
    if not query.text.strip():
        raise InputError("The query is empty. Say what to search for.")
    if not 1 <= query.max_results <= MOST_RESULTS:
        raise InputError(f"Ask for 1 to {MOST_RESULTS} results, not {query.max_results}.")
    if (query.published_from or date.min) > (query.published_until or date.max):
        raise InputError("The first date is after the last. Swap them.")
    if included and excluded and not api.takes_both_lists:
        raise InputError(
            f"{query.provider} cannot be relied on to include and exclude domains at once. "
            "Give one list, or use exa or valyu."
        )
    if api.most_domains and len(included + excluded) > api.most_domains:
        raise InputError(f"{query.provider} takes {api.most_domains} domains. Give fewer.")


def _domains(typed: tuple[str, ...], provider: str, api: SearchApi) -> tuple[str, ...]:
    """Sorted and without schemes, so that the same filter is always the same request."""
    allowed = "|".join(filter(None, [HOST_AND_PATH, api.other_domains]))
    entries = set()
    for each in typed:
        host, slash, path = re.sub(r"(?i)^https?://", "", each.strip()).rstrip("/").partition("/")
        if not re.fullmatch(allowed, entry := host.lower() + slash + path):
            raise InputError(
                f"{provider} cannot filter by {each!r}. Write a host, with or without a path, "
                "like docs.example.com/guide."
            )
        if slash and not api.takes_paths:
            raise InputError(f"{provider} cannot filter by a path. Write only {host}.")
        entries.add(entry)
    return tuple(sorted(entries))
