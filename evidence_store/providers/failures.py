"""What an HTTP library's or an SDK's exception shows of the exchange that it ended."""

from collections.abc import Iterator

from evidence_store.models.base import storable
from evidence_store.providers.proofs.transport import GIVEN_UP

# By name, since none of these packages but httpx need be installed.
_HTTPX = ("ConnectError", "ConnectTimeout", "PoolTimeout", "ProxyError", "UnsupportedProtocol")
_BEFORE_SENDING = {
    "httpx": _HTTPX,
    "httpx2": _HTTPX,
    "requests": ("ConnectTimeout", "MissingSchema", "InvalidSchema"),
    "urllib3": ("ConnectTimeoutError", "NewConnectionError", "ProxyError"),
    "botocore": ("EndpointConnectionError", "NoCredentialsError", "ParamValidationError"),
    "tavily": ("MissingAPIKeyError", "KeylessUnsupportedEndpointError"),
    "builtins": ("ConnectionRefusedError",),
    "socket": ("gaierror",),
    "ssl": ("SSLCertVerificationError",),
}
_MOST_CAUSES = 10


def failure(error: BaseException) -> dict[str, object]:
    """The fields of an `Exchange` that an exception settles."""
    if not isinstance(error, Exception):  # cancelled, interrupted, or no longer read
        return {"error": GIVEN_UP}
    said = _worded(error)
    # An SDK says "Connection error." of every such failure.
    if error.__cause__ and str(error.__cause__) not in said:
        said += f" ({_worded(error.__cause__)})"
    unsent = any(map(_is_before_sending, causes(error)))
    return {"error": storable(said), "sent": False if unsent else None}


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error and those that it wraps. Not `__context__`, which may be an earlier call's."""
    for _ in range(_MOST_CAUSES):
        yield error
        inner = (error.__cause__, getattr(error, "reason", None), *error.args)
        if (wrapped := next((e for e in inner if isinstance(e, BaseException)), None)) is None:
            return
        error = wrapped


def _worded(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _is_before_sending(error: BaseException) -> bool:
    return any(
        kind.__name__ in _BEFORE_SENDING.get(kind.__module__.partition(".")[0], ())
        for kind in type(error).__mro__
    )
