"""The proxy that the caller named, and how to tell its own answers from a site's."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies

from ada_url import URL

from evidence_store.errors import InputError
from evidence_store.web.errors import ProxyError
from evidence_store.web.heads import Head

_LOGIN_STATUSES = (407, 511)
_REPORTS_ERROR = re.compile(r";\s*error=")  # RFC 9209


@dataclass(frozen=True, slots=True)
class Proxy:
    host: str
    port: int
    secure: bool
    headers: dict[str, str] = field(repr=False)
    """Its credentials, which go to it alone."""

    @classmethod
    def parse(cls, typed: str) -> "Proxy":
        """No error quotes what was typed, since it may hold a password."""
        typed = typed.strip()
        try:
            url = URL(typed if "://" in typed else f"http://{typed}")
        except ValueError:
            url = None
        # A path or a query is what is left of a password with a bare `/`, `?` or `#`.
        if not url or url.protocol not in ("http:", "https:") or _has_path(url):
            raise InputError(
                "The proxy is not an http or https URL. Write it like "
                "http://user:password@proxy.example:3128, and percent-encode the password."
            )
        headers = {}
        if url.username or url.password:
            pair = unquote_to_bytes(f"{url.username}:{url.password}")
            headers["Proxy-Authorization"] = f"Basic {base64.b64encode(pair).decode()}"
        return cls(url.hostname, port_of(url), url.protocol == "https:", headers)


def port_of(url: URL) -> int:
    return int(url.port or (443 if url.protocol == "https:" else 80))


def require_tunnel(head: Head, host: str) -> None:
    """`head` answers a CONNECT, so it is always the proxy's."""
    if head.status >= 300:
        raise _failure(head.status, host)


def require_relayed(head: Head, host: str) -> None:
    """Over plain HTTP, the proxy's answers and the site's arrive the same way."""
    headers = head.headers
    if (
        head.status in _LOGIN_STATUSES
        or "x-squid-error" in headers
        or headers.get("server", "").startswith("tinyproxy/")
        or _REPORTS_ERROR.search(headers.get("proxy-status", ""))
    ):
        raise _failure(head.status, host)
    if head.status >= 500 and "retry-after" not in headers:
        raise ProxyError(f"The proxy, or {host} behind it, answered with HTTP {head.status}.")


def proxy_hint() -> str:
    """To add to the error when a host cannot be reached directly."""
    if {"http", "https", "all"} & getproxies().keys():
        return " A proxy is configured, but is used only if you name it with --proxy."
    return ""


def _has_path(url: URL) -> bool:
    return url.pathname != "/" or bool(url.search or url.hash)


def _failure(status: int, host: str) -> ProxyError:
    if status in (*_LOGIN_STATUSES, 401):  # Tinyproxy's answer to a wrong password
        return ProxyError(
            f"The proxy wants a login (HTTP {status}). Check the user and password in --proxy."
        )
    return ProxyError(f"The proxy did not connect to {host}: it answered with HTTP {status}.")
