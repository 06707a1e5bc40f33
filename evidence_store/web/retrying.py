"""Wait and ask again when a host says that it is asked too often."""

from collections.abc import Iterator
from contextlib import contextmanager

from ada_url import URL

from evidence_store.web.client import Client
from evidence_store.web.connections import Budget
from evidence_store.web.throttle import retry_after
from evidence_store.web.transport import Response

TOO_MANY_REQUESTS = 429
MAX_TRIES = 3
MAX_WAIT_SECONDS = 60.0
FIRST_WAIT_SECONDS = 2.0
"""After a 429 that names no time. It doubles with each try."""

_UNAVAILABLE = 503


@contextmanager
def get_patiently(
    client: Client, url: URL, headers: dict[str, str], budget: Budget
) -> Iterator[Response]:
    """`Client.get`, tried again. If the host still says no, that is the response."""
    for tries in range(1, MAX_TRIES + 1):
        # The throttle is told while we hold the host's slot, so that no other request slips in.
        with client.get(url, headers, budget) as response:
            wait = _wait(response, tries)
            if wait is not None:
                if tries < MAX_TRIES and wait <= MAX_WAIT_SECONDS:
                    client.throttle.back_off(url.hostname, wait)
                    continue
                client.throttle.stay_away(url.hostname, max(wait, MAX_WAIT_SECONDS))
            yield response
            return


def _wait(response: Response, tries: int) -> float | None:
    if response.status not in (TOO_MANY_REQUESTS, _UNAVAILABLE):
        return None
    asked = retry_after(response.headers)
    if asked is None and response.status == TOO_MANY_REQUESTS:
        return FIRST_WAIT_SECONDS * 2.0 ** (tries - 1)
    return asked
