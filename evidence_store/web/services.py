"""The HTTP client for services that the user chose. Unlike a fetch, it uses their proxy."""

import os
import time
from collections.abc import Iterator

import httpx

from evidence_store.errors import InputError

TROUBLE = (httpx.HTTPError, httpx.InvalidURL, UnicodeError)
"""What sending can raise. The last two are for a bad Location, and a host with an empty label."""


def http_client(timeout: float, *, direct: bool = False) -> httpx.Client:
    try:
        return httpx.Client(timeout=timeout, trust_env=not direct)
    except ImportError:
        raise InputError("A SOCKS proxy needs another package: pip install socksio") from None
    except (ValueError, httpx.InvalidURL):  # whose message may hold the proxy's password
        raise InputError(
            "The proxy is not an http, https or socks5 URL. Check $HTTPS_PROXY, $HTTP_PROXY, "
            "$ALL_PROXY and $NO_PROXY."
        ) from None
    except OSError as error:
        raise InputError(
            f"The trusted certificates could not be loaded ({error}). Check SSL_CERT_FILE."
        ) from error


def key_in(variable: str) -> str:
    """Empty if there is none."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"${variable} holds characters that no key has. Copy the key again.")
    return key


def pieces_by(deadline: float, response: httpx.Response) -> Iterator[bytes]:
    """The raw body. A client's own time-out starts again with each piece."""
    for piece in response.iter_raw():
        yield piece
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the response came too slowly")
