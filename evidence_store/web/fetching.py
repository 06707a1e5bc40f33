"""Fetch many URLs: several hosts at once, and each host's pages one by one."""

import ssl
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from types import MappingProxyType

from ada_url import URL

from evidence_store.errors import InputError
from evidence_store.models.captures import Capture, Previous, Refusal
from evidence_store.models.urls import parse_url
from evidence_store.web.addresses import Resolver, system_resolver
from evidence_store.web.background import in_background
from evidence_store.web.client import Client
from evidence_store.web.connections import Connect, system_connect
from evidence_store.web.robots import Robots
from evidence_store.web.throttle import DELAY_SECONDS
from evidence_store.web.visit import Visit

HOSTS_AT_ONCE = 8
MAX_TIMEOUT_SECONDS = 3600


def fetch_all(
    urls: Sequence[str],
    *,
    allow_private: bool = False,
    robots: bool = True,
    proxy: str | None = None,
    previous: Mapping[str, Previous] = MappingProxyType({}),
    timeout: float = 30,
    delay: float = DELAY_SECONDS,
    resolver: Resolver = system_resolver,
    connect: Connect = system_connect,
    tls: ssl.SSLContext | None = None,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Capture | Refusal]:
    """One result for each distinct URL, as it completes. A failure is a capture with an `error`.

    `previous` is keyed by normalised URL. `timeout` is the seconds that one URL may take in all,
    and `delay` the pause between requests to a host. If any URL, or `proxy`, is not a web address,
    `InputError` is raised before anything is fetched.
    """
    check_timeout(timeout)
    by_host: defaultdict[str, deque[URL]] = defaultdict(deque)
    for url in map(parse_url, dict.fromkeys(urls)):
        by_host[url.hostname].append(url)

    client = Client.of(
        allow_private=allow_private,
        proxy=proxy,
        delay=delay,
        resolver=resolver,
        connect=connect,
        tls=tls,
        sleep=sleep,
    )
    rules = Robots(client, timeout) if robots else None
    return _as_completed(
        deque(by_host.values()), lambda url: Visit(url, client, rules, previous, timeout).run()
    )


def check_timeout(seconds: float) -> None:
    if not 0 < seconds <= MAX_TIMEOUT_SECONDS:
        raise InputError(f"Give a timeout above 0 and up to {MAX_TIMEOUT_SECONDS:,} seconds.")


def _as_completed(
    waiting: deque[deque[URL]], fetch: Callable[[URL], Capture | Refusal]
) -> Iterator[Capture | Refusal]:
    """Work starts only as results are taken, so a slow consumer never piles up bodies."""
    running: dict[Future[Capture | Refusal], deque[URL]] = {}
    while waiting or running:
        while waiting and len(running) < HOSTS_AT_ONCE:
            host = waiting.popleft()
            running[in_background(partial(fetch, host.popleft()))] = host
        for finished in wait(running, return_when=FIRST_COMPLETED).done:
            if host := running.pop(finished):
                waiting.append(host)
            yield finished.result()
