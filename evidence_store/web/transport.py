"""One GET, to an address that has been checked, before a deadline.

This uses httpcore, the layer beneath httpx, because it lets us open the connection ourselves,
and has no cookies, redirects, proxy variables or unbounded decompression to switch off.
"""

import ssl
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.request import getproxies

import httpcore
import httpx
from ada_url import URL

from evidence_store.errors import InputError
from evidence_store.web import bodies
from evidence_store.web.addresses import Address
from evidence_store.web.errors import FetchError
from evidence_store.web.headers import by_name

PRODUCT = "evidence-store"

FALLBACK_SECONDS = 4.0
"""How long one address may stay silent while the host has others, as when IPv6 is broken."""

Connect = Callable[[str, int, float], httpcore.NetworkStream]
"""Opens a connection to an IP address and port, within so many seconds."""

system_connect: Connect = httpcore.SyncBackend().connect_tcp


class Budget:
    """The time that one URL may spend on the network, over all of its hops."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        if (left := self._end - time.monotonic()) <= 0:
            raise self.exceeded()
        return left

    def exceeded(self) -> FetchError:
        return FetchError(f"Timed out: no complete answer within {self.seconds:g} seconds.")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent waiting for the throttle does not count."""
        start = time.monotonic()
        try:
            yield
        finally:
            self._end += time.monotonic() - start


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: dict[str, str]
    _raw: httpcore.Response

    def read(self) -> bytes:
        """The whole body, decoded. Raises `BodyError` when there is none."""
        try:
            encoded = bodies.gather(self._raw.iter_stream())
        except (httpcore.NetworkError, httpcore.ProtocolError):
            raise bodies.CutOffError from None
        body = bodies.decode(encoded, self.headers.get("content-encoding", ""))
        bodies.require_whole(self.status, self.headers, body)
        return body


@dataclass(frozen=True, slots=True)
class Transport:
    connect: Connect
    tls: ssl.SSLContext | None

    @contextmanager
    def get(
        self, url: URL, addresses: Sequence[Address], headers: dict[str, str], budget: Budget
    ) -> Iterator[Response]:
        secure = url.protocol == "https:"
        target = httpcore.URL(
            scheme=url.protocol.removesuffix(":"),
            host=url.hostname.strip("[]"),
            port=int(url.port) if url.port else None,
            target=url.pathname + url.search,
        )
        pool = httpcore.ConnectionPool(
            ssl_context=(self.tls or _default_tls()) if secure else None,
            network_backend=_Pinned(self.connect, addresses, budget),
        )
        sent = {"Host": url.host, **_standard_headers(), **headers}
        try:
            with pool, pool.stream("GET", target, headers=list(sent.items())) as response:
                pairs = ((_text(name), _text(value)) for name, value in response.headers)
                yield Response(response.status, by_name(pairs), response)
        except httpcore.TimeoutException:
            raise budget.exceeded() from None
        except httpcore.NetworkError as error:
            raise FetchError(_network_failure(url.hostname, error)) from None
        except httpcore.ProtocolError:
            raise FetchError(f"{url.hostname} did not answer in valid HTTP.") from None


class _Pinned(httpcore.NetworkBackend):
    """Connects to the checked addresses, never by name. TLS still verifies the name."""

    def __init__(self, connect: Connect, addresses: Sequence[Address], budget: Budget) -> None:
        self._connect = connect
        self._addresses = addresses
        self._budget = budget

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        *others, last = self._addresses
        for address in others:
            try:
                return self._open(address, port, min(FALLBACK_SECONDS, self._budget.left()))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._open(last, port, self._budget.left())

    def _open(self, address: Address, port: int, timeout: float) -> httpcore.NetworkStream:
        return _Timed(self._connect(str(address), port, timeout), self._budget)


class _Timed(httpcore.NetworkStream):
    """Gives each operation only the time that is left, so that a slow drip runs out too."""

    def __init__(self, stream: httpcore.NetworkStream, budget: Budget) -> None:
        self._stream = stream
        self._budget = budget

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._budget.left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._budget.left())

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        try:
            secured = self._stream.start_tls(ssl_context, server_hostname, self._budget.left())
        except FetchError:
            self.close()
            raise
        return _Timed(secured, self._budget)

    def close(self) -> None:
        self._stream.close()


def _network_failure(host: str, error: httpcore.NetworkError) -> str:
    cause = error.args[0] if error.args else None
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"The TLS certificate of {host} is not valid: {cause.verify_message.rstrip('.')}."
    if isinstance(cause, ssl.SSLError):
        return f"The TLS connection to {host} failed: {cause.reason or 'closed early'}."
    reason = getattr(cause, "strerror", None) or "no reason given"
    proxied = {"http", "https", "all"} & getproxies().keys()
    note = " A proxy is configured, but fetching never uses one." if proxied else ""
    return f"The connection to {host} failed: {reason}.{note}"


def _text(header: bytes) -> str:
    try:
        return header.decode()
    except UnicodeDecodeError:
        return header.decode("latin-1")


@cache
def _standard_headers() -> dict[str, str]:
    return {
        "User-Agent": f"{PRODUCT}/{version(PRODUCT)} (keeps copies of cited pages)",
        "Accept": "text/html, application/xhtml+xml, */*;q=0.8",
        "Accept-Encoding": bodies.ACCEPTED_ENCODINGS,
    }


@cache
def _default_tls() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:  # A local failure is not recorded as a snapshot.
        raise InputError(
            f"The trusted certificates could not be loaded ({error}). Check SSL_CERT_FILE."
        ) from error
