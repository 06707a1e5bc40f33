"""Takes secrets out of an exchange, and changes no other byte.

A secret is known by where it stands or by its value, never by what it looks like: a page about
API keys must come through whole.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import quote

from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.urls import MASK, has_credentials
from evidence_store.providers.registry import adapters
from evidence_store.providers.wire.encoding import DecodedPayload
from evidence_store.providers.wire.node import Node
from evidence_store.providers.wire.spans import value_at

# A shorter key, such as `test`, is a placeholder, and masking it would damage ordinary words.
SHORTEST_KEY = 8

_KEPT_HEADER = re.compile(
    r"content-(?:type|length)|date|retry-after|server-timing|mcp-protocol-version"
    r"|(?:x-|x-amzn-)?request-?id|x-amzn-errortype|(?:x-|anthropic-)?ratelimit[\w-]*"
    r"|(?:x-)?webhook-(?:id|timestamp|signature)"
)
_CREDENTIAL_HEADER = r"(?=[\w-]*(?:auth(?!or\b|ity)|key|token|secret|cookie|password))[\w-]+"

_STRING = r'"(?P<value>[^"\\]*(?:\\.[^"\\]*)*)'  # the closing quote may have been cut off
_ISSUED = r"webhookSecret|webhook_secret"
_SENT = (
    rf"{_ISSUED}|(?:x-)?[a-z_]*api[-_]?key|authorization(?:_token)?|(?:access|auth|bearer)_?token"
    r"|x-subscription-token|x-amz-security-token|(?:client_)?secret|password|cookie"
)


def _field(names: str, flags: int = re.NOFLAG) -> re.Pattern[str]:
    """Inside a JSON string every quote is escaped, so this finds only real members."""
    return re.compile(rf'"(?P<name>{names})"\s*:\s*{_STRING}', flags)


_ISSUED_FIELD = _field(_ISSUED)
_SENT_FIELD = _field(_SENT, re.IGNORECASE)
_HEADER_FIELD = _field(_CREDENTIAL_HEADER, re.IGNORECASE)
_SIGNED_URL_FIELD = _field("screenshot_url")
_HEADERS = re.compile(r'"(?:extra_)?headers"\s*:\s*(?=\{)')
_ECHOED_SETTINGS = re.compile(r'"(?:tools|mcp_servers|webhook|request|headers)"\s*:\s*(?=[\[{])')

_URL = re.compile(r"""https?:(?:\\?/){2}(?:[^\s"'<>\\]|\\/|\\u0026)+""", re.IGNORECASE)
_URL_STRING = re.compile(rf'(?<=(?<!\\)"){_URL.pattern}(?=")', re.IGNORECASE)
_USER = re.compile(r"^[^/]*/\\?/(?P<value>[^/?#]+)(?=@)")
_PARAMETER = re.compile(r"(?:[?&]|\\u0026)(?P<name>[^=?&#\\]+)=(?P<value>(?:[^&#\\]|\\/)+)")


def configured_keys(environ: Mapping[str, str] = os.environ) -> tuple[str, ...]:
    """The values of the environment variables in which providers' keys are usually kept."""
    names = (name for adapter in adapters() for name in adapter.key_variables)
    return tuple(environ[name] for name in names if environ.get(name))


def keys_in(headers: Mapping[str, str]) -> tuple[str, ...]:
    """The credentials in a request's headers, to pass to `mask` in case the response echoes one."""
    return tuple(v for name, v in headers.items() if re.fullmatch(_CREDENTIAL_HEADER, name.lower()))


def mask(exchange: Exchange, keys: Iterable[str] = ()) -> Exchange:
    """Mask `keys`, secret fields and credentials in URLs, and keep only harmless headers."""
    masker = _Masker(keys)
    headers = masker.headers(exchange.headers)
    texts = {
        "endpoint": exchange.endpoint and masker.urls(exchange.endpoint, _URL),
        "error": exchange.error and masker.urls(exchange.error, _URL),
        "request": exchange.request and masker.request(exchange.request),
    } | {
        name: getattr(exchange, name) for name in ("provider", "operation", "account", "connector")
    }
    # Known values go last: by now they include the request's secrets, which a response may echo.
    payload = exchange.payload and masker.payload(exchange.payload)
    masked = {name: text and masker.known(text) for name, text in texts.items()}
    headers = {name: masker.known(value) for name, value in headers.items()}
    names = tuple(sorted(masker.names.union(exchange.masked)))
    return exchange.model_copy(
        update={**masked, "payload": payload, "headers": headers, "masked": names}
    )


class _Masker:
    """Remembers the name and the value of each secret that it meets."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.names: set[str] = set()
        self._known: dict[str, str] = {}
        for key in keys:
            self._learn("key", key)

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        kept = {}
        for name, value in headers.items():
            name = name.lower()
            if _KEPT_HEADER.fullmatch(name) or any(name in a.kept_headers for a in adapters()):
                kept[name] = value
            elif re.fullmatch(_CREDENTIAL_HEADER, name):
                self.names.add(f"header:{name}")
                # Others, such as `surrogate-key`, hold words that a page may use too.
                if re.fullmatch(_SENT, name):
                    self._learn(f"header:{name}", value)
        return kept

    def request(self, text: str) -> str:
        text = _within(_HEADERS, text, lambda headers: self._fields(_HEADER_FIELD, headers))
        return self.urls(self._fields(_SENT_FIELD, text), _URL_STRING)

    def payload(self, payload: bytes) -> bytes:
        body = DecodedPayload.of(payload)
        text = _within(_ECHOED_SETTINGS, self._fields(_ISSUED_FIELD, body.text), self.request)
        text = self.known(_SIGNED_URL_FIELD.sub(lambda field: self.urls(field[0], _URL), text))
        return payload if text == body.text else body.encode(text) + body.tail

    def urls(self, text: str, pattern: re.Pattern[str]) -> str:
        def parameter(pair: re.Match[str]) -> str:
            name = storable(pair["name"])
            secret = has_credentials(f"?{quote(name, '%+')}=x", "https://host.invalid")
            return self._hide(pair, f"url:{name}") if secret else pair[0]

        def masked(url: re.Match[str]) -> str:
            without_user = _USER.sub(lambda user: self._hide(user, "url:user"), url[0])
            return _PARAMETER.sub(parameter, without_user)

        return pattern.sub(masked, text)

    def known(self, text: str) -> str:
        for spelling in sorted(self._known, key=len, reverse=True):
            if spelling in text:
                self.names.add(self._known[spelling])
                text = text.replace(spelling, MASK)
        return text

    def _fields(self, pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda field: self._hide(field, f"field:{field['name']}"), text)

    def _hide(self, match: re.Match[str], name: str) -> str:
        """The match without the value that ends it."""
        if match["value"] in ("", MASK):
            return match[0]
        self.names.add(name)
        value = Node.parse(f'"{match["value"]}"').text or ""
        # A plain word, such as a user's name, would be masked in the page's prose too.
        if not value.isalpha():
            self._learn(name, value)
        return match.string[match.start() : match.start("value")] + MASK

    def _learn(self, name: str, secret: str) -> None:
        secret = secret.strip().removeprefix("Bearer ")
        if len(secret) >= SHORTEST_KEY and secret != MASK:
            in_json = json.dumps(secret)[1:-1]
            in_url = quote(secret, safe="", errors="replace")
            for spelling in (secret, in_json, in_json.replace("/", r"\/"), in_url):
                self._known.setdefault(spelling, name)


def _within(opening: re.Pattern[str], text: str, change: Callable[[str], str]) -> str:
    """Change each JSON value that follows `opening`. One that is cut off runs to the end."""
    parts, done = [], 0
    while match := opening.search(text, done):
        try:
            end = value_at(text, match.end()).end
        except (ValueError, RecursionError):
            end = len(text)
        parts += [text[done : match.end()], change(text[match.end() : end])]
        done = end
    return "".join([*parts, text[done:]])
