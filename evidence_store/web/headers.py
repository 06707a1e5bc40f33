"""The response headers that are kept, whether a page was fetched or archived."""

from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from ada_url import URL

from evidence_store.models.base import storable
from evidence_store.models.urls import web_url
from evidence_store.web.links import linked

REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})
NOT_MODIFIED = 304

MAX_VALUE_LENGTH = 2000

# An allow-list, because sessions and keys travel under every name. `Content-Length` and
# `Content-Encoding` are left out: they describe the wire, not the body that is stored.
KEPT = frozenset(
    {
        "age",
        "cache-control",
        "cf-mitigated",  # a bot wall says so here
        "content-disposition",
        "content-language",
        "content-range",
        "content-type",
        "date",
        "etag",
        "expires",
        "last-modified",
        "location",
        "memento-datetime",
        "retry-after",
        "server",
        "vary",
        "x-amzn-waf-action",  # and here
        "x-robots-tag",
    }
)
_LISTS = frozenset(
    {"cache-control", "content-encoding", "content-language", "vary", "x-robots-tag"}
)


def by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """All headers by lower-case name. A repeated list is joined; otherwise the last wins."""
    headers: dict[str, str] = {}
    for written, value in pairs:
        name = written.lower()
        joined = name in _LISTS and name in headers
        headers[name] = f"{headers[name]}, {value.strip()}" if joined else value.strip()
    return headers


def http_time(written: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(written)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def redirected(url: str, location: str) -> URL:
    """Where a valid `Location` leads. With no fragment of its own, it keeps the URL's."""
    target = URL(location, url)
    if "#" not in location:
        target.hash = URL(url).hash
    return target


def kept_headers(headers: dict[str, str], url: str) -> dict[str, str]:
    """The headers on the allow-list, with `Location` made absolute and free of secrets.

    Of `Link`, only a memento's original is kept.
    """
    kept = {
        name: storable(value[:MAX_VALUE_LENGTH])
        for name, value in headers.items()
        if name in KEPT and name != "location"
    }
    original = "memento-datetime" in kept and web_url(linked(headers.get("link", ""), "original"))
    if original and len(original) <= MAX_VALUE_LENGTH:
        kept["link"] = f'<{original}>; rel="original"'
    location = web_url(headers.get("location"), url)
    return kept | {"location": location} if location else kept
