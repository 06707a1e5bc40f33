"""The secrets in a typed URL: sent to its own origin, and neither stored nor sent elsewhere."""

import base64
import re
from urllib.parse import quote, unquote, unquote_to_bytes

from ada_url import URL

from evidence_store.models.urls import MASK, has_credentials, secrets_in

MIN_SECRET_LENGTH = 8
"""A shorter value may occur in a URL by chance, so it is masked only after its name."""


class UrlCredentials:
    def __init__(self, typed: URL) -> None:
        self._typed = typed
        self._left_origin = False
        secrets = [secret for secret in secrets_in(typed.href) if len(secret) >= MIN_SECRET_LENGTH]
        spellings = {
            spelling
            for secret in secrets
            for spelling in (secret, unquote(secret), quote(secret, safe=""))
        }
        longest_first = sorted(spellings, key=len, reverse=True)
        self._echo = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def headers(self, url: URL) -> dict[str, str]:
        """Basic authentication for this hop, as a browser would send it."""
        owner = url if url.username or url.password or self._left_origin else self._typed
        if not (owner.username or owner.password):
            return {}
        pair = unquote_to_bytes(f"{owner.username}:{owner.password}")
        return {"Authorization": f"Basic {base64.b64encode(pair).decode()}"}

    def follow(self, target: URL) -> URL:
        """The next hop. Servers copy the query into `Location`, even for another origin."""
        self._left_origin |= target.origin != self._typed.origin
        if not self._left_origin:
            return target
        onward = URL(target.href)
        typed = self._typed.search[1:].split("&")
        secret = {pair for pair in typed if has_credentials(f"?{pair}", target.origin)}
        onward.search = "&".join(p for p in target.search[1:].split("&") if p not in secret)
        if (onward.username, onward.password) == (self._typed.username, self._typed.password):
            onward.username = onward.password = ""
        return self.hidden(onward)

    def hidden(self, url: URL) -> URL:
        """The URL with the secrets masked, under whatever name a server repeats them."""
        copy = URL(url.href)
        copy.pathname, copy.search = self.hide(url.pathname), self.hide(url.search)
        copy.hash = self.hide(url.hash)
        return copy

    def hide(self, text: str) -> str:
        return self._echo.sub(MASK, text)
