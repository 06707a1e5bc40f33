"""Be polite: one request at a time to each host, with a pause between them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

MAX_DELAY_SECONDS = 10.0
"""The longest `Crawl-delay` honoured. Some sites ask for hours."""


@dataclass(slots=True)
class _Host:
    delay: float
    last_finished: float = float("-inf")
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
            if (wait := host.last_finished + host.delay - self._clock()) > 0:
                self._sleep(wait)
            try:
                yield
            finally:
                host.last_finished = self._clock()

    def slow_down(self, hostname: str, delay: float) -> None:
        host = self._host(hostname)
        host.delay = max(host.delay, min(delay, MAX_DELAY_SECONDS))

    def _host(self, hostname: str) -> _Host:
        return self._hosts.setdefault(hostname, _Host(self._delay))
