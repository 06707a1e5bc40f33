"""Who may write: whoever has the secret address, from the site's own pages.

The secret is in the path, and there is no cookie. A browser sends a cookie of 127.0.0.1 to every
port, so any other local server that the reviewer visited would learn it.
"""

import secrets
from dataclasses import dataclass, field

from starlette.requests import Request


def _random() -> str:
    return secrets.token_urlsafe(24)


@dataclass(frozen=True)
class Access:
    reviewer: str
    secret: str = field(default_factory=_random, repr=False)
    token: str = field(default_factory=_random, repr=False)
    """In each form. Only the pages under the secret have forms."""

    @property
    def root(self) -> str:
        return f"/{self.secret}"

    def opens(self, secret: str) -> bool:
        return secrets.compare_digest(secret.encode(), self.secret.encode())

    def issued(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())


def is_from_own_page(request: Request) -> bool:
    """Another port is the same site but another origin. Older browsers send only `Origin`."""
    headers = request.headers
    return (
        headers.get("origin") == f"http://{headers.get('host')}"
        and headers.get("sec-fetch-site", "same-origin") == "same-origin"
    )
