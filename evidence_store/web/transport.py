"""One GET or one tunnel, directly or through a proxy.

h11 writes the request and finds the body's end. It has no cookies, redirects, proxy variables or
unbounded decompression to switch off. It refuses heads that browsers accept, so `heads.py` reads
the head.
"""

import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import h11
import httpcore
import httpx
from ada_url import URL

from evidence_store.errors import InputError
from evidence_store.web import bodies
from evidence_store.web.addresses import Address
from evidence_store.web.connections import Budget, Connect, Connection
from evidence_store.web.errors import FetchError, ProxyError
from evidence_store.web.heads import Head, read_head
from evidence_store.web.proxies import Proxy, port_of, proxy_hint, require_relayed, require_tunnel

__all__ = ["PRODUCT", "Budget", "Response", "Transport"]

PRODUCT = "evidence-store"

_BODILESS_STATUSES = (204, 304)


class Response:
    def __init__(self, connection: Connection, protocol: h11.Connection, sender: str) -> None:
        self._connection = connection
        self._protocol = protocol
        self.head, self._begun = read_head(connection.read, sender)
        self.status = self.head.status
        self.headers = self.head.headers

    def read(self) -> bytes:
        """The whole body, decoded. Raises `BodyError` when there is none."""
        if self.status in _BODILESS_STATUSES:
            return b""
        try:
            encoded = bodies.gather(self._pieces())
        except (httpcore.NetworkError, h11.RemoteProtocolError):
            raise bodies.CutOffError from None
        transfer = filter(bodies.is_encoding, self.head.transfer_codings)
        body = bodies.decode(
            encoded, " ".join([self.headers.get("content-encoding", ""), *transfer])
        )
        bodies.require_whole(self.status, self.headers, body)
        return body

    def _pieces(self) -> Iterator[bytes]:
        framing = self.head.framing()
        self._protocol.receive_data(f"HTTP/1.1 200 OK\r\n{framing}\r\n".encode() + self._begun)
        while not isinstance(event := self._protocol.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                self._protocol.receive_data(self._connection.read())
            elif isinstance(event, h11.Data):
                yield bytes(event.data)
        # As when a server counts characters in place of bytes.
        if "Length" in framing and self._protocol.trailing_data[0].strip(b"\0\t\n\r "):
            raise bodies.BodyError("The body's end is unclear: it runs past its Content-Length.")


@dataclass(frozen=True, slots=True)
class Transport:
    """`addresses` are those to dial: the proxy's if there is one, or else the host's."""

    connect: Connect
    tls: ssl.SSLContext | None
    proxy: Proxy | None = None

    @contextmanager
    def get(
        self, url: URL, addresses: Sequence[Address], headers: dict[str, str], budget: Budget
    ) -> Iterator[Response]:
        host, port, secure = url.hostname, port_of(url), url.protocol == "https:"
        target = url.pathname + url.search  # The fragment is never sent.
        sent = {"Host": url.host, **_standard_headers(), **headers}
        relay = None if secure else self.proxy
        if relay:
            # Proxies seldom allow CONNECT to port 80. A copy from their cache would be misdated.
            target = url.origin + target
            sent |= {"Cache-Control": "no-cache", **relay.headers}
        with closing(self._open(host, port, addresses, budget, tunnel=secure)) as connection:
            with self._failures(host, budget, of_proxy=bool(relay)):
                if secure:
                    connection.start_tls(self.tls or _default_tls(), host)
                protocol = _send(connection, "GET", target, sent)
                response = Response(connection, protocol, "The proxy" if relay else host)
            if relay:
                require_relayed(response.head, host)
            with self._failures(host, budget):
                yield response

    def tunnel(
        self, host: str, port: int, addresses: Sequence[Address], budget: Budget
    ) -> socket.socket:
        with ExitStack() as on_failure:
            connection = self._open(host, port, addresses, budget, tunnel=True)
            on_failure.callback(connection.close)
            opened = connection.as_socket()
            on_failure.pop_all()
        return opened

    def _open(
        self, host: str, port: int, addresses: Sequence[Address], budget: Budget, *, tunnel: bool
    ) -> Connection:
        proxy = self.proxy
        if not proxy:
            with self._failures(host, budget, hint=True):
                return Connection(self.connect, addresses, port, budget)
        with self._failures(host, budget, of_proxy=True), ExitStack() as on_failure:
            connection = Connection(self.connect, addresses, proxy.port, budget)
            on_failure.callback(connection.close)
            if proxy.secure:
                connection.start_tls(self.tls or _default_tls(), proxy.host)
            if tunnel:
                require_tunnel(_ask_for_tunnel(connection, f"{host}:{port}", proxy), host)
            on_failure.pop_all()
        return connection

    @staticmethod
    @contextmanager
    def _failures(
        host: str, budget: Budget, *, of_proxy: bool = False, hint: bool = False
    ) -> Iterator[None]:
        try:
            yield
        except httpcore.TimeoutException:
            message = f"{budget.exceeded()}{' The proxy was silent.' if of_proxy else ''}"
        except httpcore.NetworkError as error:
            message = _network_failure("the proxy" if of_proxy else host, error)
        else:
            return
        raise (ProxyError if of_proxy else FetchError)(message + (proxy_hint() if hint else ""))


def _send(
    connection: Connection, method: str, target: str, headers: dict[str, str]
) -> h11.Connection:
    protocol = h11.Connection(h11.CLIENT)
    try:
        request = h11.Request(method=method, target=target, headers=list(headers.items()))
    except h11.LocalProtocolError:
        raise FetchError("The request cannot be written in valid HTTP.") from None
    connection.write(protocol.send(request) + protocol.send(h11.EndOfMessage()))
    return protocol


def _ask_for_tunnel(connection: Connection, authority: str, proxy: Proxy) -> Head:
    headers = {"Host": authority, "User-Agent": _standard_headers()["User-Agent"]}
    _send(connection, "CONNECT", authority, headers | proxy.headers)
    # Byte by byte, since what follows the head is the host's.
    return read_head(lambda: connection.read(1), "The proxy")[0]


def _network_failure(host: str, error: httpcore.NetworkError) -> str:
    cause = error.args[0] if error.args else None
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"The TLS certificate of {host} is not valid: {cause.verify_message.rstrip('.')}."
    if isinstance(cause, ssl.SSLError):
        return f"The TLS connection to {host} failed: {cause.reason or 'closed early'}."
    reason = getattr(cause, "strerror", None) or "no reason given"
    return f"The connection to {host} failed: {reason}."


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
        context = httpx.create_ssl_context()
    except OSError as error:  # A local failure is not recorded as a snapshot.
        raise InputError(
            f"The trusted certificates could not be loaded ({error}). Check SSL_CERT_FILE."
        ) from error
    context.set_alpn_protocols(["http/1.1"])
    return context
