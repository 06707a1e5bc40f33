"""The exchanges in whatever a client handed back."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from enum import Enum
from itertools import chain
from traceback import walk_tb
from typing import Any

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.providers import configured_keys, exchanges_in, keys_in, mask
from evidence_store.providers.failures import causes, failure
from evidence_store.providers.transcripts import of_head, of_request
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.node import Node

# These SDKs raise errors without the response. Tavily's do not even give the status.
_DROP_RESPONSES = ("exa_py", "tavily")
# What is left of Exa's once its traceback is gone, as when it comes from another process.
_EXA_REFUSAL = re.compile(r"Request failed with status code ([1-5][0-9][0-9]): (.*)", re.DOTALL)


def exchanges_of(
    response: object, request: object, given: Mapping[str, object], keys: Iterable[str]
) -> list[Exchange]:
    """Masked. What the caller gives overrules what the response says of itself."""
    if (status := given["http_status"]) is not None and status not in range(100, 600):
        raise InputError(f"{status!r} is not an HTTP status. Give a number such as 200.")
    found, sent_keys = _read(response)
    if request is not None:
        given = {**given, "request": storable(_serialised(request).decode(errors="replace"))}
    stated = {name: value for name, value in given.items() if value is not None}
    secrets = (*keys, *sent_keys, *configured_keys())
    return [mask(Exchange.model_validate(vars(each) | stated), secrets) for each in found]


def _read(response: Any) -> tuple[list[Exchange], tuple[str, ...]]:
    """The exchanges, and the keys that their request carried."""
    if isinstance(response, BaseException):
        return _raised(response)
    if _is_http(response := getattr(response, "http_response", response)):
        return _answered(response, _content(response))
    if response is None:
        return [Exchange(payload=None)], ()
    data = _serialised(response)
    if connector := _sdk(response):
        return [Exchange(payload=data, connector=connector)], ()
    with suppress(InputError):  # what is not JSON is kept all the same
        return exchanges_in(data) or [Exchange(payload=data)], ()
    return [Exchange(payload=data)], ()


def _answered(response: Any, payload: bytes | None) -> tuple[list[Exchange], tuple[str, ...]]:
    sent, keys = _sent(response)
    arrived = {"retrieved_at": instant(Node(response.headers.get("date")))}
    return [
        Exchange.model_validate({"payload": payload, **sent, **of_head(response), **arrived})
    ], keys


def _raised(error: BaseException) -> tuple[list[Exchange], tuple[str, ...]]:
    held = (getattr(each, "response", None) for each in causes(error))
    if (answer := next(filter(_is_http, chain(held, _dropped(error))), None)) is not None:
        with suppress(InputError, OSError):
            return _answered(answer, _content(answer))
        return _answered(answer, None)  # a stream that was refused before it was read
    if refusal := _EXA_REFUSAL.fullmatch(str(error)):
        return [Exchange(payload=_serialised(refusal[2]), http_status=int(refusal[1]))], ()
    sent, keys = next((found for found in map(_sent, causes(error)) if found[0]), ({}, ()))
    return [Exchange.model_validate({**sent, **(_refusal(error) or _unanswered(error))})], keys


def _dropped(error: BaseException) -> list[Any]:
    """The refusal that an SDK had in hand when it raised an error that does not carry it."""
    return [
        value
        for frame, _ in reversed(list(walk_tb(error.__traceback__)))
        if frame.f_globals.get("__name__", "").partition(".")[0] in _DROP_RESPONSES
        for value in frame.f_locals.values()
        if _is_http(value) and value.status_code >= 400
    ]


def _refusal(error: Any) -> dict[str, object] | None:
    """An HTTP status on the error itself, as botocore, urllib, aiohttp and many SDKs have it."""
    if isinstance(answer := getattr(error, "response", None), Mapping):
        status = Node(answer)["ResponseMetadata.HTTPStatusCode"].integer
        return {"payload": _serialised(answer), "http_status": status}
    statuses = (getattr(error, name, None) for name in ("status_code", "status"))
    if not (status := next((s for s in statuses if isinstance(s, int) and 400 <= s < 600), None)):
        return None
    return _unanswered(error) | {"http_status": status, "sent": None}


def _unanswered(error: BaseException) -> dict[str, object]:
    return {"payload": None, **failure(error)}


def _is_http(thing: object) -> bool:
    return hasattr(thing, "status_code") and hasattr(thing, "raise_for_status")


def _content(response: Any) -> bytes:
    try:
        return bytes(response.content or b"")
    except RuntimeError:
        raise InputError(
            "The response is a stream whose body was not kept. Pass the bytes that you read from "
            "it, or `wrap` the client."
        ) from None


def _sent(holder: Any) -> tuple[dict[str, object], tuple[str, ...]]:
    with suppress(AttributeError, RuntimeError):  # it was made without a request
        return of_request(holder.request), keys_in(holder.request.headers)
    return {}, ()


def _sdk(response: object) -> str | None:
    if isinstance(response, bytes | bytearray | memoryview | str | Mapping | list | tuple):
        return None
    package = type(response).__module__.partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None)
    return f"{package}/{version}" if version else package


def _serialised(thing: object) -> bytes:
    if isinstance(thing, bytes | bytearray | memoryview):
        return bytes(thing)
    try:
        text = thing if isinstance(thing, str) else json.dumps(thing, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"It cannot be written as JSON: {error}. Pass a dict or bytes.") from None
    return text.encode(errors="surrogatepass")


def _plain(thing: Any) -> object:
    """An SDK's object as bytes, as close to the original response as possible."""
    if hasattr(thing, "model_dump"):
        return thing.model_dump(mode="json", by_alias=True, warnings=False)
    if dataclasses.is_dataclass(thing):
        return {field.name: getattr(thing, field.name, None) for field in dataclasses.fields(thing)}
    match thing:
        case Mapping():
            return dict(thing)
        case Enum():
            return thing.value
        case date():
            return thing.isoformat()
        case Decimal():
            return float(thing)
    raise TypeError(f"it holds a {type(thing).__name__}")
