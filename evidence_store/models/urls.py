"""The name of a source: its URL, changed as little as will make equal pages equal."""

import re
from urllib.parse import unquote_plus

from ada_url import URL

from evidence_store.errors import InputError

MASK = "REDACTED"

# Only names that never select content. `ref` and `source` often do, so they stay.
_TRACKING = re.compile(
    r"utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid"
    r"|mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|_ga|_gl|srsltid",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(
    r"(?:\w*api[-_]?key|(?:access|auth|id|refresh|private|session)[-_]?token|token"
    r"|(?:client[-_]?)?secret|password|passwd|sig|signature|awsaccesskeyid|subscription-key"
    r"|x-(?:amz|goog)-(?:signature|credential|security-token))",
    re.IGNORECASE,
)
# A login redirect carries the URL that was asked for: `?next=%2Fpage%3Ftoken%3Dabc`.
_NESTED_CREDENTIAL = re.compile(
    rf"((?:\?|%3F|%26){_CREDENTIAL.pattern}(?:=|%3D))(?:(?!%26).)+", re.IGNORECASE
)
_MAY_BE_SECRET = re.compile(r"\A(\w+://)?[^?#]*(?=@)|([?#]).+", re.DOTALL)
# Most URLs that providers give have nothing to change, and this is many times quicker than parsing.
_PLAIN = re.compile(r"https?://(?:(?!xn--)[a-z0-9-]+\.)+[a-z]+(?:/(?!\.)[\w.~-]*)+", re.ASCII)
# An application shows another page for each such fragment. In JSON and YAML it is only a pointer.
_ROUTE = re.compile(r"#(?:!/?|/)(?!:~:)[^#?/](?:(?!:~:)[^#])*")
# Sign-in services put what they grant anywhere in a route.
_IN_ROUTE = re.compile(rf"([/;!]{_CREDENTIAL.pattern}=)[^/;]+", re.IGNORECASE)
_CODE = re.compile(r"([?&]code=)[^&]{16,}")
_DATA_FILE = re.compile(r"\.(?:json|ya?ml)\Z", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[\w-]+(?::\d+)?(?:[/?#]|$)|localhost(?::\d+)?(?:/|$)")


def normalise(url: str, base: str | None = None) -> str:
    """Parse as a browser does, drop tracking parameters, and mask credentials.

    The fragment is dropped too, unless it is a route such as `#/terms`.
    """
    if base is None and _PLAIN.fullmatch(url):
        return url
    parsed = parse_url(url, base)
    href = parsed.href
    if "@" not in href and "?" not in href and "#" not in href:
        return href
    route, query = _route(parsed)
    parsed.username = parsed.password = parsed.hash = ""
    if (search := _cleaned(parsed.search)) != parsed.search:
        parsed.search = search
    return parsed.href + route + _cleaned(query)


def without_route(source: str) -> str:
    """The address that a server is asked for."""
    return source.partition("#")[0]


def web_url(url: object, base: str | None = None) -> str | None:
    """`normalise`, or None for anything that is not an http(s) URL."""
    try:
        return normalise(url, base) if isinstance(url, str) else None
    except InputError:
        return None


def with_scheme(typed: str) -> str:
    """People leave out `https://`."""
    typed = typed.strip()
    return f"https://{typed}" if _BARE_HOST.match(typed) else typed


def source_url(typed: str) -> str:
    """The source that a person means by what they typed."""
    return normalise(with_scheme(typed))


def has_credentials(url: str, base: str | None = None) -> bool:
    """Whether `normalise` takes a secret out of this URL."""
    return bool(secrets_in(url, base))


def secrets_in(url: str, base: str | None = None) -> list[str]:
    """What `normalise` takes out of this URL as secret, spelled as it is there."""
    parsed = parse_url(url, base)
    pairs = (pair for query in (parsed.search, _route(parsed)[1]) for pair in query[1:].split("&"))
    values = [pair.partition("=")[2] for pair in pairs if _masked(pair) != pair]
    # A user name with no password is a token.
    return [secret for secret in (parsed.password or parsed.username, *values) if secret]


def parse_url(url: str, base: str | None = None) -> URL:
    """An http(s) URL as it is, secrets and all."""
    try:
        parsed = URL(url, base)
    except ValueError:
        parsed = None
    if parsed is None or parsed.protocol not in ("http:", "https:"):
        shown = _MAY_BE_SECRET.sub(r"\1\2…", url)[:200]
        raise InputError(f"{shown!r} is not a web address. Write it like https://example.com/page.")
    return parsed


def _route(parsed: URL) -> tuple[str, str]:
    """Its path and its query, each with the mark that starts it."""
    found = None if _DATA_FILE.search(parsed.pathname) else _ROUTE.match(parsed.hash)
    path, query = re.findall(r"([^?&]*)(.*)", found[0] if found else "")[0]
    return _IN_ROUTE.sub(rf"\1{MASK}", path), _CODE.sub(rf"\1{MASK}", query)


def _cleaned(query: str) -> str:
    pairs = query[1:].split("&")
    kept = [_masked(pair) for pair in pairs if not _TRACKING.fullmatch(_name(pair))]
    return query[:1] + "&".join(kept) if kept else ""


def _name(pair: str) -> str:
    return unquote_plus(pair.partition("=")[0])


def _masked(pair: str) -> str:
    name, _, value = pair.partition("=")
    if value and _CREDENTIAL.fullmatch(_name(pair)):
        return f"{name}={MASK}"
    return _NESTED_CREDENTIAL.sub(rf"\1{MASK}", pair)
