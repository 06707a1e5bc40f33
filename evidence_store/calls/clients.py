"""The HTTP client for services that the user chose. Unlike a fetch, it uses their proxy."""

import httpx

from evidence_store.errors import InputError

TROUBLE = (httpx.HTTPError, httpx.InvalidURL, UnicodeError)
"""What sending can raise. The last two are for a bad Location, and a host with an empty label."""


def http_client(timeout: float, *, direct: bool = False) -> httpx.Client:
    try:
        return httpx.Client(timeout=timeout, trust_env=not direct)
    except ImportError:
        raise InputError("A SOCKS proxy needs another package: pip install socksio") from None
    except (ValueError, httpx.InvalidURL):  # whose words may hold the proxy's password
        raise InputError(
            "The proxy is not an http, https or socks5 URL. Check $HTTPS_PROXY, $HTTP_PROXY, "
            "$ALL_PROXY and $NO_PROXY."
        ) from None
    except OSError as error:
        raise InputError(
            f"The trusted certificates could not be loaded ({error}). Check SSL_CERT_FILE."
        ) from error
