"""One HTTP exchange, noted down as it passes through httpx, httpx2 or requests."""

import sys
from contextlib import suppress
from datetime import UTC, datetime
from types import ModuleType
from typing import Any

from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.providers import configured_keys, keys_in, mask
from evidence_store.providers.failures import failure

_LIBRARIES = ("httpx", "httpx2")


class Transcript:
    def __init__(self, request: Any, known: Exchange) -> None:
        """`known` holds what the caller says of the exchange."""
        self.request = request
        self.response: Any = None
        self.pieces: list[bytes] = []
        """The body as it came: from httpx still compressed, and from requests not."""
        self._known = known.model_copy(update={"sent_at": known.sent_at or datetime.now(UTC)})
        self._ended = False

    def end(self, error: BaseException | None = None) -> None:
        """Only the first end counts."""
        if self._ended:
            return
        self._ended = True
        answered = {"retrieved_at": None if self.response is None else datetime.now(UTC)}
        self._known = self._known.model_copy(update=answered | (failure(error) if error else {}))

    def exchange(self) -> Exchange:
        """With its secrets masked."""
        found = of_request(self.request)
        if self.response is not None:
            payload, damage = self._decoded()
            found |= of_head(self.response) | {"payload": payload}
            found["error"] = self._known.error or damage
        exchange = self._known.model_copy(update=found)
        return mask(exchange, (*keys_in(self.request.headers), *configured_keys()))

    def _decoded(self) -> tuple[bytes, str | None]:
        """As much as can be decompressed, which for a broken stream is what the caller got."""
        library, raw, pieces = library_of(self.response), b"".join(self.pieces), []
        if not library:
            return raw, None
        with suppress(library.ResponseNotRead):
            if not raw:  # a mock or a cache may answer with a body that was read already
                return self.response.content, None
        body = library.Response(200, headers=self.response.headers, stream=library.ByteStream(raw))
        try:
            for piece in body.iter_bytes():
                pieces.append(piece)
        except library.DecodingError as error:
            return b"".join(pieces) or raw, f"The body could not be decompressed: {error}"
        return b"".join(pieces), None


def library_of(thing: object) -> ModuleType | None:
    """Their classes are alike, but do not mix."""
    packages = (kind.__module__.partition(".")[0] for kind in type(thing).__mro__)
    return next((sys.modules[name] for name in packages if name in _LIBRARIES), None)


def body_of(request: Any) -> bytes:
    """Empty for an upload that is streamed, which cannot be read twice."""
    try:
        body = request.content if library_of(request) else request.body
    except RuntimeError:
        return b""
    body = body.encode(errors="replace") if isinstance(body, str) else body
    return body if isinstance(body, bytes) else b""


def of_request(request: Any) -> dict[str, object]:
    """The fields of an `Exchange` in a request of httpx or of requests."""
    return {
        "endpoint": f"{request.method} {request.url}",
        "request": storable(body_of(request).decode(errors="replace")) or None,
        "connector": request.headers.get("user-agent"),
    }


def of_head(response: Any) -> dict[str, object]:
    return {"http_status": response.status_code, "headers": dict(response.headers)}
