"""Wait and ask again when a host says that it is asked too often."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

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
    for tries in count(1):
        # The throttle is told while we hold the host's slot, so that no other request slips in.
        with client.get(url, headers, budget) as response:
            if not tries_again(client, url, response.status, response.headers, tries):
                yield response
                return


def tries_again(client: Client, url: URL, status: int, headers: dict[str, str], tries: int) -> bool:
    """Whether to ask once more after this answer. The throttle is told, and does the waiting."""
    wait = retry_after(headers) if status in (TOO_MANY_REQUESTS, _UNAVAILABLE) else None
    if wait is None and status == TOO_MANY_REQUESTS:
        wait = FIRST_WAIT_SECONDS * 2.0 ** (tries - 1)
    if wait is None:
        return False
    if tries < MAX_TRIES and wait <= MAX_WAIT_SECONDS:
        client.throttle.back_off(url.hostname, wait)
        return True
    client.throttle.stay_away(url.hostname, max(wait, MAX_WAIT_SECONDS))
    return False
