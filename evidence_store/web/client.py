"""The one way to the network: each request passes the guard and the per-host throttle."""

import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ada_url import URL

from evidence_store.models.urls import web_url
from evidence_store.web.addresses import Guard, Resolver, system_resolver
from evidence_store.web.connections import Budget, Connect, system_connect
from evidence_store.web.errors import FetchError
from evidence_store.web.headers import REDIRECT_STATUSES, redirected
from evidence_store.web.proxies import Proxy
from evidence_store.web.throttle import DELAY_SECONDS, Throttle
from evidence_store.web.transport import Response, Transport


@dataclass(frozen=True, slots=True)
class Client:
    guard: Guard
    throttle: Throttle
    transport: Transport

    @classmethod
    def of(
        cls,
        *,
        allow_private: bool,
        proxy: str | None = None,
        delay: float = DELAY_SECONDS,
        resolver: Resolver = system_resolver,
        connect: Connect = system_connect,
        tls: ssl.SSLContext | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> "Client":
        """`delay` is the pause between requests to a host. A bad `proxy` is an `InputError`."""
        named = None if proxy is None else Proxy.parse(proxy)
        return cls(
            Guard(resolver, allow_private=allow_private, proxy=named.host if named else None),
            Throttle(delay, sleep=sleep),
            Transport(connect, tls, named),
        )

    @contextmanager
    def get(self, url: URL, headers: dict[str, str], budget: Budget) -> Iterator[Response]:
        """One request. It follows no redirect, and does not try again."""
        addresses = self.guard.addresses(url.hostname, budget.left())
        with ExitStack() as stack:
            with budget.paused():
                stack.enter_context(self.throttle.slot(url.hostname))
            yield stack.enter_context(self.transport.get(url, addresses, headers, budget))

    def tunnel(self, host: str, port: int, budget: Budget) -> socket.socket:
        """A raw connection, which the caller closes. It passes the guard, but not the throttle.

        Raises `RefusedError` for a private address, and `FetchError` for any other failure.
        """
        host = _hostname(host)
        if not 0 < port < 2**16:
            raise FetchError("The port is not a number from 1 to 65535.")
        addresses = self.guard.addresses(host, budget.left())
        return self.transport.tunnel(host, port, addresses, budget)


def redirect_target(url: URL, response: Response) -> URL | None:
    """Where a response sends us, if anywhere."""
    location = response.headers.get("location")
    if response.status not in REDIRECT_STATUSES or location is None:
        return None
    if web_url(location, url.href) is None:
        raise FetchError("It redirects to something that is not a web address.")
    return redirected(url.href, location)


def _hostname(host: str) -> str:
    """As the WHATWG parser writes it, so that the guard and a proxy read the same address."""
    bracketed = f"[{host}]" if ":" in host and not host.startswith("[") else host
    try:
        url = URL(f"http://{bracketed}:1/")
    except ValueError:
        url = None
    if not url or url.href != f"http://{url.hostname}:1/":
        raise FetchError("The host is neither a name nor an IP address.")
    return str(url.hostname)
