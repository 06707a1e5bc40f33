"""The one way to the network: each request passes the guard and the per-host throttle."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ada_url import URL

from evidence_store.models.urls import web_url
from evidence_store.web.addresses import Guard
from evidence_store.web.errors import FetchError
from evidence_store.web.headers import REDIRECT_STATUSES
from evidence_store.web.throttle import Throttle
from evidence_store.web.transport import Budget, Response, Transport


@dataclass(frozen=True, slots=True)
class Client:
    guard: Guard
    throttle: Throttle
    transport: Transport

    @contextmanager
    def get(self, url: URL, headers: dict[str, str], budget: Budget) -> Iterator[Response]:
        addresses = self.guard.addresses(url.hostname, budget.left())
        with ExitStack() as stack:
            with budget.paused():
                stack.enter_context(self.throttle.slot(url.hostname))
            yield stack.enter_context(self.transport.get(url, addresses, headers, budget))


def redirect_target(url: URL, response: Response) -> URL | None:
    """Where a response sends us, if anywhere."""
    location = response.headers.get("location")
    if response.status not in REDIRECT_STATUSES or location is None:
        return None
    if web_url(location, url.href) is None:
        raise FetchError("It redirects to something that is not a web address.")
    return URL(location, url.href)
