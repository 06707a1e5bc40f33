"""A loopback HTTP server whose routes are set by each test.

with Server() as server:
    server.routes["/terms"] = Reply("<p>Refunds take 30 days.</p>")
    server.routes["/old"] = redirect("/terms")
    fetch(server.url("/old"))
    assert server.paths == ["/robots.txt", "/old", "/terms"]
"""

import ssl
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    """The path with its query."""
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]


@dataclass(frozen=True)
class Reply:
    """A well-formed response. It is HTML unless `headers` has a `Content-Type`."""

    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    def __iter__(self):
        body = self.body.encode() if isinstance(self.body, str) else self.body
        headers = {
            "content-type": "text/html; charset=utf-8",
            "content-length": str(len(body)),
            "connection": "close",
        } | {name.lower(): value for name, value in self.headers.items()}
        lines = [f"HTTP/1.1 {self.status} Test", *(f"{k}: {v}" for k, v in headers.items())]
        yield "\r\n".join(lines).encode() + b"\r\n\r\n" + body


def redirect(location: str, status: int = 302) -> Reply:
    return Reply(status=status, headers={"Location": location})


Route = Iterable[bytes] | Callable[[Request], Iterable[bytes]]
"""A `Reply`, the raw pieces of a response, or a function from the request to either."""


class Server:
    """Answers from `routes`, by path, or with a 404. Every request is kept in `requests`."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.routes: dict[str, Route] = {}
        self.requests: list[Request] = []
        self._scheme = "https" if tls else "http"
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port: int = self._http.server_port

    def __enter__(self) -> "Server":
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    def url(self, target: str = "/") -> str:
        return f"{self._scheme}://127.0.0.1:{self.port}{target}"

    @property
    def paths(self) -> list[str]:
        return [request.path for request in self.requests]

    def _answer(self, request: Request) -> Iterable[bytes]:
        self.requests.append(request)
        route = self.routes.get(request.path, Reply("Not found", 404))
        return route(request) if callable(route) else route


class _Handler(BaseHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(OSError):  # Clients under test hang up on purpose.
            super().handle()

    def do_GET(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        for piece in self.server.answer(Request(self.command, self.path, headers, body)):
            self.wfile.write(piece)

    do_POST = do_GET
