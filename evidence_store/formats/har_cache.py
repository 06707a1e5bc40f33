"""Whether a HAR entry's answer came from the site. Each tool marks that in its own way."""

from collections.abc import Mapping
from typing import Any

_SAFARI_LOCAL = ("Memory Cache", "Disk Cache", "Service Worker")


def was_answered_locally(entry: Mapping[str, Any], log: Mapping[str, Any]) -> bool:
    """By the browser's cache or a service worker. The entry's request and response are valid."""
    response = entry["response"]
    transferred = response.get("_transferSize")
    if (
        entry.get("_fromCache")  # Chrome
        or response.get("_fetchedViaServiceWorker")  # Chrome
        or entry.get("_fetchType") in _SAFARI_LOCAL
        or transferred == 0  # Playwright, and older Chrome
    ):
        return True
    received = isinstance(transferred, int | float) and transferred > 0
    creator = _name(log.get("creator"))
    if creator == "playwright" and _name(log.get("browser")) == "chromium":
        return not _was_sent_by_chromium(entry, received)
    if received:
        return False
    if creator == "firefox":
        cache = entry.get("cache")
        noted = isinstance(cache, Mapping) and "afterRequest" in cache
        return noted or response.get("bodySize") in (0, -1)
    # The standard's own mark: a body, of which nothing was received.
    return response.get("bodySize") == 0 and bool(response.get("content", {}).get("text"))


def _was_sent_by_chromium(entry: Mapping[str, Any], received: bool) -> bool:
    """Playwright's minimal mode has no sizes, and it makes one up for a cached redirect."""
    headers = entry["request"].get("headers")
    names = set(map(_name, headers)) if isinstance(headers, list) else set()
    # Only the network layer adds the host.
    if names & {"host", ":authority"} or entry.get("_apiRequest") or entry.get("_wasContinued"):
        return True
    # With any route set, the cache is off, and the headers are noted earlier: after `Accept` is
    # added. But a script may set that header itself.
    return "accept" in names and (received or entry.get("_resourceType") == "document")


def _name(part: object) -> str:
    return str(part.get("name")).lower() if isinstance(part, Mapping) else ""
