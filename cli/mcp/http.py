"""Streamable HTTP for several actors, each known by a bearer token."""

import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from ..listening import listen
from .building import Server
from .sdk import protocol_server
from .tokens import Holder, holder_of

MOST_BYTES = 4 * 2**20
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class _Gate:
    """Hands each request to the tools of its token.

    There are no sessions, so none can be taken over: every request stands on its own token.
    """

    def __init__(self, servers: Mapping[Holder, Server], names: Sequence[str]) -> None:
        hosts = [form for name in names for form in (name, f"{name}:*")]
        # MCP's clients send no Origin. One that does is a web page, and no page is ours.
        guards = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[])
        self._managers = {
            holder: StreamableHTTPSessionManager(
                protocol_server(tools),
                json_response=True,
                stateless=True,
                security_settings=guards,
                max_request_body_size=MOST_BYTES,
            )
            for holder, tools in servers.items()
        }

    @asynccontextmanager
    async def running(self, _: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for manager in self._managers.values():
                await stack.enter_async_context(manager.run())
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        holder = holder_of(token.strip().encode(), self._managers)
        if not holder or scheme.lower() != "bearer":
            message = "Send a known token, as `Authorization: Bearer TOKEN`."
            refusal = PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})
        elif scope["method"] != "POST":  # the server never speaks first, so it has no stream
            refusal = PlainTextResponse("Use POST.", 405, {"Allow": "POST"})
        else:
            return await self._managers[holder].handle_request(scope, receive, send)
        return await refusal(scope, receive, send)


def serve(
    servers: Mapping[Holder, Server],
    address: str,
    port: int,
    names: Sequence[str],
    ready: Callable[[str], None],
) -> None:
    """Until interrupted. `names` are further values of Host. `ready` is told the URL."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    host = f"[{address}]" if ":" in address else address
    gate = _Gate(servers, [*_LOOPBACK, host, *(name.lower() for name in names)])
    listen(
        Starlette(routes=[Route("/mcp", gate)], lifespan=gate.running),
        (address, port),
        lambda bound: ready(f"http://{host}:{bound}/mcp"),
        refusal=lambda reason: (
            f"{host}:{port} cannot be used: {reason}. Name another port, or 0 for a free one."
        ),
        family=family,
    )
