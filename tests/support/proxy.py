"""A loopback proxy. Whatever host it is asked for, it reaches only the test's own server."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from http.client import parse_headers

from tests.support.server import Request, Server


class Proxy:
    def __init__(self, server: Server, tls: ssl.SSLContext | None = None) -> None:
        self.server = server
        self.requests: list[Request] = []
        self.answer = None
        """A `Reply` or raw pieces, to give in place of the server's answer."""
        self._tcp = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._tcp.daemon_threads = True
        self._tcp.proxy = self
        if tls:
            self._tcp.socket = tls.wrap_socket(self._tcp.socket, server_side=True)
        self.port: int = self._tcp.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self) -> "Proxy":
        threading.Thread(target=self._tcp.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._tcp.shutdown()
        self._tcp.server_close()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        proxy = self.server.proxy
        method, target, _ = self.rfile.readline().decode().split()
        headers = {name.lower(): value for name, value in parse_headers(self.rfile).items()}
        proxy.requests.append(Request(method, target, headers, b""))
        if proxy.answer is not None:
            self.wfile.write(b"".join(proxy.answer))
            return
        with socket.create_connection(("127.0.0.1", proxy.server.port)) as far, suppress(OSError):
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.0 200 Connection established\r\n\r\n")
            else:
                lines = [f"{k}: {v}\r\n" for k, v in headers.items() if not k.startswith("proxy-")]
                path = target.split("/", 3)[3]
                far.sendall(f"{method} /{path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode())
            while True:
                for source in select.select([far, self.connection], [], [])[0]:
                    if not (data := source.recv(2**16)):
                        return
                    (self.connection if source is far else far).sendall(data)
