"""Be polite: one request at a time to each host, with a pause between them."""

import math
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from evidence_store.web.errors import RefusedError
from evidence_store.web.headers import http_time

DELAY_SECONDS = 0.25
MAX_DELAY_SECONDS = 10.0
"""The longest `Crawl-delay` honoured. Some sites ask for hours."""

_SECONDS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_YEAR = 365 * 86400.0


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that `Retry-After` asks for, up to a year. Header names are in lower case."""
    written = headers.get("retry-after", "").strip()
    if _SECONDS.fullmatch(written):
        return min(float(written), _YEAR)
    if not (until := http_time(written)):
        return None
    now = http_time(headers.get("date", "")) or datetime.now(UTC)  # Its clock may differ from ours.
    return min(max((until - now).total_seconds(), 0.0), _YEAR)


@dataclass(slots=True)
class _Host:
    delay: float
    last_finished: float = float("-inf")
    not_before: float = float("-inf")
    closed_until: float = float("-inf")
    lock: threading.Lock = field(default_factory=threading.Lock)


class Throttle:
    def __init__(
        self,
        delay: float,
        *,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._delay = delay
        self._clock = clock
        self._sleep = sleep
        self._hosts: dict[str, _Host] = {}

    @contextmanager
    def slot(self, hostname: str) -> Iterator[None]:
        host = self._host(hostname)
        with host.lock:
            self.check(hostname)
            if (wait := max(host.last_finished + host.delay, host.not_before) - self._clock()) > 0:
                self._sleep(wait)
            try:
                yield
            finally:
                host.last_finished = self._clock()

    def slow_down(self, hostname: str, delay: float) -> None:
        host = self._host(hostname)
        host.delay = max(host.delay, min(delay, MAX_DELAY_SECONDS))

    def back_off(self, hostname: str, seconds: float) -> None:
        """Make the next request wait, and double the pause between all later ones."""
        host = self._host(hostname)
        host.not_before = self._clock() + seconds
        self.slow_down(hostname, 2 * host.delay)

    def stay_away(self, hostname: str, seconds: float) -> None:
        """Refuse requests for a time that is too long to wait."""
        self._host(hostname).closed_until = self._clock() + seconds

    def check(self, hostname: str) -> None:
        if (left := self._host(hostname).closed_until - self._clock()) > 0:
            raise RefusedError(
                f"{hostname} has asked for fewer requests, so this one was not sent. "
                f"Try again in {math.ceil(left / 60):,} min."
            )

    def _host(self, hostname: str) -> _Host:
        return self._hosts.setdefault(hostname, _Host(self._delay))
