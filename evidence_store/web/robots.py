"""Ask each origin's robots.txt once, and read the answer as RFC 9309 says."""

import threading

from ada_url import URL
from protego import Protego

from evidence_store.web import bodies
from evidence_store.web.client import Client, redirect_target
from evidence_store.web.connections import Budget
from evidence_store.web.errors import FetchError, ProxyError
from evidence_store.web.retrying import TOO_MANY_REQUESTS, get_patiently
from evidence_store.web.transport import PRODUCT

MAX_REDIRECTS = 5  # RFC 9309, section 2.3.1.2
MAX_PARSED_BYTES = 512 * 1024  # section 2.5


class Robots:
    def __init__(self, client: Client, timeout: float) -> None:
        self._client = client
        self._timeout = timeout
        self._locks: dict[str, threading.Lock] = {}
        self._answers: dict[str, Protego | str] = {}
        """By origin: its rules, or why they could not be read."""

    def check(self, url: URL) -> None:
        """Raise `FetchError` unless the URL may be fetched."""
        rules = self._rules(url.origin)
        if isinstance(rules, str):
            # Section 2.3.1.4: while the file is unreachable, everything is disallowed.
            raise FetchError(rules)
        if not rules.can_fetch(url.origin + url.pathname + url.search, PRODUCT):
            raise FetchError(
                f"The robots.txt of {url.host} disallows this page. "
                "Pass --ignore-robots if you are entitled to fetch it."
            )
        self._client.throttle.slow_down(url.hostname, rules.crawl_delay(PRODUCT) or 0)

    def _rules(self, origin: str) -> Protego | str:
        with self._locks.setdefault(origin, threading.Lock()):
            if origin not in self._answers:
                try:
                    self._answers[origin] = Protego.parse(self._download(origin))
                except ProxyError as error:
                    self._answers[origin] = str(error)
                except (FetchError, bodies.BodyError) as error:
                    self._answers[origin] = (
                        f"{error} That was the request for robots.txt: --ignore-robots skips it."
                    )
            return self._answers[origin]

    def _download(self, origin: str) -> str:
        """The file's text. Where there is no file, there are no rules."""
        url = URL(f"{origin}/robots.txt")
        budget = Budget(self._timeout)
        for _ in range(MAX_REDIRECTS + 1):
            with get_patiently(self._client, url, {}, budget) as response:
                if target := redirect_target(url, response):
                    url = target
                    continue
                # The RFC would allow everything after a 429, which is not what the host means.
                if response.status >= 500 or response.status == TOO_MANY_REQUESTS:
                    raise FetchError(f"{url.host} answered with HTTP {response.status}.")
                if response.status >= 300:
                    break
                return response.read()[:MAX_PARSED_BYTES].decode("utf-8-sig", "replace")
        return ""
