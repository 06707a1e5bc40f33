"""The browser's only way out: a SOCKS5 proxy (RFC 1928) that puts each host through our guard.

Playwright's own routing misses redirects, workers' sockets and prefetches. A proxy sees them all,
and with SOCKS it need not parse what passes through.
"""

import asyncio
import socket
import struct
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, closing, suppress

from ada_url import URL

from evidence_store.web.background import in_background
from evidence_store.web.client import Client
from evidence_store.web.connections import Budget
from evidence_store.web.errors import FetchError

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"  # Chromium sends an IP address as a name too
_GRANTED, _REFUSED = (b"\x05%c\x00\x01\0\0\0\0\0\0" % code for code in (0, 2))
_PIECE = 1 << 16

Handler = Callable[[StreamReader, StreamWriter], Awaitable[None]]


class GuardingProxy:
    def __init__(self, client: Client, timeout: float) -> None:
        self._client, self._timeout = client, timeout
        self.loaded_bytes = 0
        self.failures: dict[str, FetchError] = {}
        """By host: why it was not connected to."""

    async def serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(_NO_AUTHENTICATION)
        if await reader.readexactly(4) != _CONNECT_BY_NAME:
            return
        name = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
        port = int.from_bytes(await reader.readexactly(2))
        host = URL(f"http://[{name}]" if ":" in name else f"http://{name}").hostname
        if host.endswith(".invalid"):  # RFC 6761: not even looked up
            self.failures[host] = FetchError(f"The name {host} could not be resolved.")
            return
        try:
            connection = await self._connect(host, port)
        except FetchError as error:
            self.failures[host] = error
            writer.write(_REFUSED)
            return
        far_reader, far_writer = await asyncio.open_connection(sock=connection)
        writer.write(_GRANTED)
        with closing(far_writer):
            await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))

    async def _connect(self, host: str, port: int) -> socket.socket:
        opening = in_background(lambda: self._client.tunnel(host, port, Budget(self._timeout)))
        try:
            return await asyncio.shield(asyncio.wrap_future(opening))
        except asyncio.CancelledError:
            opening.add_done_callback(_close_unused)
            raise

    async def _pipe(self, source: StreamReader, sink: StreamWriter) -> None:
        with closing(sink):
            try:
                while piece := await source.read(_PIECE):
                    self.loaded_bytes += len(piece)
                    sink.write(piece)
                    await sink.drain()
            except OSError:
                _reset(sink)


def _close_unused(opening: Future[socket.socket]) -> None:
    if not opening.exception():
        opening.result().close()


def _reset(writer: StreamWriter) -> None:
    """Pass a broken connection on as broken. A clean close would make a cut-off body look whole."""
    with suppress(OSError):
        linger = struct.pack("ii", 1, 0)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    writer.transport.abort()


async def hang_up(_reader: StreamReader, _writer: StreamWriter) -> None:
    """The handler of a proxy that leads nowhere."""


@asynccontextmanager
async def listening(handler: Handler) -> AsyncIterator[int]:
    """Gives the port on loopback. Its connections end with the block."""
    tasks: set[asyncio.Task[None]] = set()

    async def serve(reader: StreamReader, writer: StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, ValueError):
            await handler(reader, writer)

    server = await asyncio.start_server(
        lambda *ends: tasks.add(asyncio.create_task(serve(*ends))), "127.0.0.1", 0
    )
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
