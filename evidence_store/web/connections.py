"""Connections to addresses that have been checked, on which everything ends by a deadline.

These are the streams of httpcore, the layer beneath httpx, which can also put TLS inside TLS.
"""

import select
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import httpcore

from evidence_store.web.addresses import Address
from evidence_store.web.background import in_background
from evidence_store.web.errors import FetchError

FALLBACK_SECONDS = 4.0
"""How long one address may stay silent while the host has others, as when IPv6 is broken."""

_READ_SIZE = 2**16  # More than a TLS record, so that a read leaves nothing decrypted behind.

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


class Connection:
    """Gives each operation only the time that is left, so that a slow drip runs out too."""

    def __init__(
        self, connect: Connect, addresses: Sequence[Address], port: int, budget: Budget
    ) -> None:
        self._budget = budget
        *others, last = addresses
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                self._stream = connect(str(address), port, min(FALLBACK_SECONDS, budget.left()))
                return
        self._stream = connect(str(last), port, budget.left())

    def read(self, size: int = _READ_SIZE) -> bytes:
        return self._stream.read(size, self._budget.left())

    def write(self, data: bytes) -> None:
        self._stream.write(data, self._budget.left())

    def start_tls(self, context: ssl.SSLContext, host: str) -> None:
        """Verifies the name, though the connection went to an address."""
        self._stream = self._stream.start_tls(context, host.strip("[]"), self._budget.left())

    def close(self) -> None:
        self._stream.close()

    def as_socket(self) -> socket.socket:
        """Hand the connection over as a plain socket, whose time-out is the time that is left."""
        timeout = self._budget.left()
        raw: socket.socket = self._stream.get_extra_info("socket")
        raw.settimeout(timeout)
        if not isinstance(raw, ssl.SSLSocket):
            return raw
        # A TLS socket can be neither wrapped again nor shared by a reading and a writing thread.
        theirs, ours = socket.socketpair()
        theirs.settimeout(timeout)
        in_background(lambda: _relay(ours, raw))
        return theirs


def _relay(plain: socket.socket, secured: ssl.SSLSocket) -> None:
    timeout = secured.gettimeout()
    with plain, secured, suppress(OSError):
        while True:
            for source in select.select([plain, secured], [], [])[0]:
                secured.setblocking(False)  # What arrived may be a session ticket, and no data.
                try:
                    data = source.recv(_READ_SIZE)
                except ssl.SSLWantReadError:
                    continue
                if not data:
                    return
                secured.settimeout(timeout)
                (secured if source is plain else plain).sendall(data)
