"""Takes secrets out of an exchange, and changes no other byte.

A secret is known by where it stands or by its value, never by what it looks like: a page about
API keys must come through whole.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import quote, unquote

from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.urls import MASK, has_credentials
from evidence_store.providers.parts.queries import FORM
from evidence_store.providers.registry import adapters
from evidence_store.providers.wire.encoding import DecodedPayload
from evidence_store.providers.wire.node import Node
from evidence_store.providers.wire.spans import object_at, skip_space, value_at

# A shorter key, such as `test`, is a placeholder, and masking it would damage ordinary words.
SHORTEST_KEY = 8
_LONGEST_WORD = 19

_KEPT_HEADER = re.compile(
    r"content-(?:type|length)|date|retry-after|server-timing|mcp-protocol-version"
    r"|(?:x-|x-amzn-)?request-?id|x-amzn-errortype|(?:x-|anthropic-)?ratelimit[\w-]*"
    r"|(?:x-)?webhook-(?:id|timestamp|signature)"
)
_CREDENTIAL_HEADER = r"(?=[\w-]*(?:auth(?!or\b|ity)|key|token|secret|cookie|password))[\w-]+"

_STRING = r'"(?P<value>[^"\\]*(?:\\.[^"\\]*)*)'  # the closing quote may have been cut off
_VALUE = re.compile(_STRING)
_ISSUED = r"webhookSecret|webhook_secret"
_SENT = (
    rf"{_ISSUED}|(?:x-)?[a-z_]*api[-_]?key|authorization(?:_token)?|(?:access|auth|bearer)_?token"
    r"|x-subscription-token|x-amz-security-token|(?:client_?)?secret|password|cookie"
    r"|(?:api|refresh|session)[-_]?token|api[-_]?secret|(?:secret_?)?access[-_]?key"
    r"|(?:secret|[a-z-]*subscription)[-_]?key"
)
# An API's names for a credential, in snake case. On a page, `key` may select content.
_API_CREDENTIAL = re.compile(
    r"(?!(?:\w*_)?(?:page|next|prev|cursor|continuation|sort|order|start|cache|idempotency|stop)_)"
    r"(?:\w*_)?(?:api|app|access|auth|secret|subscription|user|client|licen[cs]e)?"
    r"(?:key|token|secret|password|passwd|pwd|credentials?|jwt)"
    r"|auth|authorization|bearer|pass|app_?id"
)


def _field(names: str, flags: int = re.NOFLAG) -> re.Pattern[str]:
    """Inside a JSON string every quote is escaped, so this finds only real members."""
    return re.compile(rf'"(?P<name>{names})"\s*:\s*{_STRING}', flags)


_ISSUED_FIELD = _field(_ISSUED)
_SENT_FIELD = _field(_SENT, re.IGNORECASE)
_HEADER_FIELD = _field(_CREDENTIAL_HEADER, re.IGNORECASE)
_SIGNED_URL_FIELD = _field("screenshot_url|screenshot|(?:screen|page)shotUrl")
_HEADERS = re.compile(r'"(?:extra_)?headers"\s*:\s*(?=\{)')
_ECHOED_SETTINGS = re.compile(r'"(?:tools|mcp_servers|webhook|request|headers)"\s*:\s*(?=[\[{])')

_URL = re.compile(r"""https?:(?:\\?/){2}(?:[^\s"'<>\\]|\\/|\\u0026)+""", re.IGNORECASE)
_URL_STRING = re.compile(rf'(?<=(?<!\\)"){_URL.pattern}(?=")', re.IGNORECASE)
_USER = re.compile(r"^[^/]*/\\?/(?P<value>[^/?#]+)(?=@)")
_PARAMETER = re.compile(r"(?:[?&]|\\u0026)(?P<name>[^=?&#\\]+)=(?P<value>(?:[^&#\\]|\\/)+)")
# Errors of requests name only the path and the query.
_ANY_URL = re.compile(rf"""{_URL.pattern}|[?&][^\s"'<>]+""", re.IGNORECASE)
_WHOLE = re.compile(r".+")  # an endpoint's query may hold spaces and quotes
_INNER_PARAMETER = re.compile(
    r"(?:\?|%3F|%26)(?P<name>[\w-]+)(?:=|%3D)(?P<value>(?:(?!%26|%23).)+)", re.IGNORECASE
)
# As in `r.jina.ai/https://site/page?key=fares`, where the query is the page's.
_PAGE_IN_PATH = re.compile(r"[^?]*[^/?]/https?:", re.IGNORECASE)
_BEARER = re.compile(r"\b(?:Bearer|Basic) (?=[\w.~+/-]*\d)(?P<value>[\w.~+/=-]{8,})")


def configured_keys(environ: Mapping[str, str] = os.environ) -> tuple[str, ...]:
    """The values of the environment variables in which providers' keys are usually kept."""
    names = (name for adapter in adapters() for name in adapter.key_variables)
    return tuple(environ[name] for name in names if environ.get(name))


def keys_in(headers: Mapping[str, str | bytes]) -> tuple[str, ...]:
    """The credentials in a request's headers, to pass to `mask` in case the response echoes one."""
    sent = (v for name, v in headers.items() if re.fullmatch(_CREDENTIAL_HEADER, name.lower()))
    return tuple(v.decode("latin-1") if isinstance(v, bytes) else v for v in sent)


def mask(exchange: Exchange, keys: Iterable[str] = ()) -> Exchange:
    """Mask `keys`, secret fields and credentials in URLs, and keep only harmless headers."""
    masker = _Masker(keys)
    headers = masker.headers(exchange.headers)
    texts = {
        "endpoint": exchange.endpoint and masker.endpoint(exchange.endpoint),
        "error": exchange.error and masker.error(exchange.error),
        "request": exchange.request and masker.request(masker.arguments(exchange.request)),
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
        self._pairs: set[tuple[str, str]] = set()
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

    def endpoint(self, text: str) -> str:
        return self.urls(text, _WHOLE, of_api=True)

    def error(self, text: str) -> str:
        text = self._fields(_SENT_FIELD, self.urls(text, _ANY_URL, of_api=True))
        return _BEARER.sub(lambda token: self._hide(token, "header:authorization"), text)

    def arguments(self, text: str) -> str:
        """A request's own parameters. Deeper down, a `key` is the caller's data."""
        if FORM.fullmatch(text.strip()):
            return self._parameters(f"&{text}", of_api=True)[1:]
        try:
            members = object_at(text, skip_space(text, 0)).members
        except (ValueError, RecursionError):
            return text
        for name, span in sorted(members.items(), key=lambda member: -member[1].start):
            value = _VALUE.match(text, span.start)
            if value and _is_api_credential(name) and not re.fullmatch(_SENT, name, re.IGNORECASE):
                hidden = self._hide(value, f"field:{storable(name)}")
                text = text[: span.start] + hidden + text[value.end() :]
        return text

    def request(self, text: str) -> str:
        text = _within(_HEADERS, text, lambda headers: self._fields(_HEADER_FIELD, headers))
        return self.urls(self._fields(_SENT_FIELD, text), _URL_STRING)

    def payload(self, payload: bytes) -> bytes:
        body = DecodedPayload.of(payload)
        text = _within(_ECHOED_SETTINGS, self._fields(_ISSUED_FIELD, body.text), self.request)
        text = self.known(_SIGNED_URL_FIELD.sub(lambda field: self.urls(field[0], _URL), text))
        return payload if text == body.text else body.encode(text) + body.tail

    def urls(self, text: str, pattern: re.Pattern[str], *, of_api: bool = False) -> str:
        def user(match: re.Match[str]) -> str:
            self._learn_value("url:user", match["value"].partition(":")[2])
            return self._hide(match, "url:user")

        def masked(url: re.Match[str]) -> str:
            is_api = of_api and not _PAGE_IN_PATH.match(url[0])
            return self._parameters(_USER.sub(user, url[0]), of_api=is_api)

        return pattern.sub(masked, text)

    def known(self, text: str) -> str:
        for spelling in sorted(self._known, key=len, reverse=True):
            if spelling in text:
                self.names.add(self._known[spelling])
                text = text.replace(spelling, MASK)
        # A secret that is too short or too plain to look for alone is known beside its name.
        for name, value in self._pairs:
            if f"{name}={value}" in text:
                echo = rf"((?:[?&]|&amp;|\\u0026){re.escape(name)}=){re.escape(value)}(?![\w%+~-])"
                text = re.sub(echo, rf"\g<1>{MASK}", text)
        return text

    def _parameters(self, text: str, *, of_api: bool) -> str:
        def inner(pair: re.Match[str]) -> str:
            secret = _is_page_credential(pair["name"])
            return self._hide(pair, f"url:{pair['name']}") if secret else pair[0]

        def parameter(pair: re.Match[str]) -> str:
            name, value = storable(pair["name"]), pair["value"]
            # Azure Functions takes its key as `code`, which elsewhere is a country's or an error's.
            is_key = _is_api_credential(name) or (name == "code" and len(value) > _LONGEST_WORD)
            if _is_page_credential(name) or (of_api and is_key):
                if of_api and value != MASK:
                    self._pairs.add((name, value))
                return self._hide(pair, f"url:{name}")
            # The value may be a URL with a credential of its own.
            return pair[0].removesuffix(value) + _INNER_PARAMETER.sub(inner, value)

        return _PARAMETER.sub(parameter, text)

    def _fields(self, pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda field: self._hide(field, f"field:{field['name']}"), text)

    def _hide(self, match: re.Match[str], name: str) -> str:
        """The match without the value that ends it."""
        if match["value"] in ("", MASK):
            return match[0]
        self.names.add(name)
        self._learn_value(name, match["value"])
        return match.string[match.start() : match.start("value")] + MASK

    def _learn_value(self, name: str, written: str) -> None:
        value = Node.parse(f'"{written}"').text or ""
        # A plain word, such as a user's name, would be masked in the page's prose too.
        if not value.isalpha() or len(value) > _LONGEST_WORD:
            self._learn(name, value)
            self._learn(name, unquote(value))

    def _learn(self, name: str, secret: str) -> None:
        secret = re.sub(r"(?i)^(?:bearer|basic|token) +", "", secret.strip())
        if len(secret) >= SHORTEST_KEY and secret != MASK:
            in_json = json.dumps(secret)[1:-1]
            in_url = quote(secret, safe="", errors="replace")
            for spelling in (secret, in_json, in_json.replace("/", r"\/"), in_url):
                self._known.setdefault(spelling, name)


def _is_page_credential(name: str) -> bool:
    return has_credentials(f"?{quote(name, '%+')}=x", "https://host.invalid")


def _is_api_credential(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", unquote(name)).lower()
    return _API_CREDENTIAL.fullmatch(words) is not None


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
