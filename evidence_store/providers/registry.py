"""The known adapters, and which of them a URL belongs to."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from evidence_store.providers.adapter import Adapter

ENTRY_POINT = "evidence_store.adapters"

_log = logging.getLogger(__name__)


class Route(NamedTuple):
    provider: str
    operation: str | None
    """None for a path on the provider's host that no adapter reads."""


@cache
def adapters() -> tuple[Adapter, ...]:
    """In the order they are tried. Installed ones come first, so that they can replace ours."""
    from evidence_store.providers.adapters import BUILT_IN

    return (*_installed(), *BUILT_IN)


def adapter_named(name: str | None) -> Adapter | None:
    return next((adapter for adapter in adapters() if adapter.name == name), None)


def route_of(url: str) -> Route | None:
    """The provider and operation that a URL, or `METHOD URL`, addresses. None for other hosts."""
    if not url:
        return None
    host, _ = _host_and_path(url)
    for adapter in adapters():
        if adapter.host and re.fullmatch(adapter.host, host):
            return Route(adapter.name, operation_at(adapter.name, url))
    return None


def operation_at(provider: str, url: str) -> str | None:
    """The operation that a URL's path names, also on a gateway that stands in for the provider."""
    if not (url and (adapter := adapter_named(provider))):
        return None
    _, path = _host_and_path(url)
    return next((name for route, name in adapter.routes.items() if re.fullmatch(route, path)), None)


def _host_and_path(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(re.sub(r"^[A-Za-z]+ +", "", url))
    except ValueError:
        return "", ""
    return parts.hostname or "", parts.path.rstrip("/")


def _installed() -> Iterator[Adapter]:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT):
        try:
            adapter = entry.load()()
            if not isinstance(adapter, Adapter) or not adapter.name:
                raise TypeError("it is not a named subclass of Adapter")
        except Exception as error:  # someone else's package must not stop a call being recorded
            _log.warning("Skipping the adapter %s: %s. Fix or uninstall it.", entry.value, error)
        else:
            yield adapter
