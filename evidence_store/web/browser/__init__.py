"""Fetch URLs with a real browser, one at a time."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.util import find_spec

from ada_url import URL

from evidence_store.errors import InputError
from evidence_store.models.captures import Capture, Refusal
from evidence_store.models.urls import parse_url
from evidence_store.web.addresses import Resolver, system_resolver
from evidence_store.web.background import in_background
from evidence_store.web.client import Client
from evidence_store.web.connections import Connect, system_connect
from evidence_store.web.fetching import check_timeout
from evidence_store.web.robots import Robots
from evidence_store.web.throttle import DELAY_SECONDS


def render_all(
    urls: Sequence[str],
    *,
    allow_private: bool = False,
    robots: bool = True,
    timeout: float = 30,
    proxy: str | None = None,
    delay: float = DELAY_SECONDS,
    resolver: Resolver = system_resolver,
    connect: Connect = system_connect,
) -> Iterator[Capture | Refusal]:
    """As `fetch_all`. `timeout` is the seconds that one page may take to load and come to rest.

    `InputError` is raised before anything is fetched if Playwright or the browser is missing.
    """
    check_timeout(timeout)
    parsed = [parse_url(url) for url in dict.fromkeys(urls)]
    if not find_spec("playwright"):
        raise InputError(
            "--render needs Playwright. In the project's folder: pip install '.[render]'"
        )
    from evidence_store.web.browser.chromium import Chromium
    from evidence_store.web.browser.visit import visit

    chromium = Chromium.find()
    client = Client.of(
        allow_private=allow_private, proxy=proxy, delay=delay, resolver=resolver, connect=connect
    )
    rules = Robots(client, timeout) if robots else None

    def render(url: URL) -> Capture | Refusal:
        return asyncio.run(visit(url, chromium, client, rules, timeout))

    # On a thread of its own, since the caller's may be running an event loop already.
    return (in_background(partial(render, url)).result() for url in parsed)
