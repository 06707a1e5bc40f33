"""The exchanges that a saved file holds, each with its bytes as they stand in the file."""

import json
import re
from collections.abc import Iterator
from datetime import datetime

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.providers.registry import adapters
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.encoding import BOM, DecodedPayload
from evidence_store.providers.wire.events import is_event_stream
from evidence_store.providers.wire.node import Node
from evidence_store.providers.wire.spans import Span, documents, skip_space

_HTTP_HEAD = re.compile(
    r"\ufeff?HTTP/[\d.]+ (?P<status>\d{3})[^\r\n]*(?P<headers>(?:\r?\n[^\r\n]+)*)(?:\r?\n){0,2}"
)
_REQUEST_HEAD = re.compile(
    rb"(?:\xef\xbb\xbf)?POST \S+ HTTP/[\d.]+ *((?:\r?\n *+[^\r\n]+)*)\r?\n *\r?\n"
)
_HEADER = re.compile(r"^([\w-]+):[ \t]*([^\r\n]*)", re.MULTILINE)
_STATUS = re.compile(r"[1-5]\d\d", re.ASCII)
_LABELS = ("provider", "operation", "endpoint", "account", "connector", "error")


def exchanges_in(data: bytes) -> list[Exchange]:
    """Read a response or an envelope, an array or lines of them, an event stream or `curl -i`.

    Nothing is masked yet. Raises `InputError` for broken JSON or an envelope that makes no sense.
    """
    file = DecodedPayload.of(data)
    if _HTTP_HEAD.match(file.text):
        return [_from_curl(file)]
    if is_event_stream(file.text) or is_text_reply(file.text):
        return [Exchange(payload=data)]
    return [
        _from_envelope(file, span)
        if _is_envelope(span)
        else Exchange(payload=data if alone else file.encode(file.text[span.start : span.end]))
        for span, alone in _responses(file.text)
    ]


def is_text_reply(start: str) -> bool:
    """Whether a text begins as a provider's reply that is not JSON, such as Jina's."""
    return any(adapter.decode_text(start.lstrip(BOM)) for adapter in adapters())


def curl_output(data: bytes) -> Exchange | None:
    """The answer that `curl -i` printed, whatever its body is."""
    file = DecodedPayload.of(data)
    return _from_curl(file) if _HTTP_HEAD.match(file.text) else None


def curl_locations(data: bytes) -> list[str]:
    """Where each redirect led that `curl -iL` followed."""
    earlier = (headers_in(head["headers"]) for head in _heads(DecodedPayload.of(data))[:-1])
    return [headers["location"] for headers in earlier if "location" in headers]


def delivery_in(data: bytes) -> tuple[bytes, dict[str, str]]:
    """The body and the headers of a saved request. Without a request line, it is all body."""
    if not (head := _REQUEST_HEAD.match(data)):
        return data, {}
    body, headers = data[head.end() :], headers_in(head[1].decode("latin-1"))
    length = Node.parse(headers.get("content-length")).integer
    # Editors end a file with a line break, which the signature does not cover.
    return (body[:length] if length and body[length:].isspace() else body), headers


def headers_in(lines: str) -> dict[str, str]:
    return {name.lower(): storable(value) for name, value in _HEADER.findall(lines)}


def _responses(text: str) -> Iterator[tuple[Span, bool]]:
    """Where each response stands, and whether it is the whole file."""
    if (start := skip_space(text, 0)) == len(text):
        raise InputError("There is nothing in it. Save the provider's response as JSON.")
    try:
        for span, items in documents(text):
            if items is not None and all(isinstance(item.value, dict) for item in items):
                yield from ((item, False) for item in items)
            else:
                yield span, span.start == start and skip_space(text, span.end) == len(text)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        column = error.colno - (error.lineno == 1 and text.startswith(BOM))
        raise InputError(
            f"Not valid JSON at line {error.lineno}, column {column}: "
            f"{error.msg.removesuffix(' at').removesuffix(' starting')}. "
            + ("It looks cut short; save it again." if cut else "Save the response as JSON.")
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            "The JSON is nested too deeply, or has too long a number, to be a provider's response."
        ) from None


def _is_envelope(span: Span) -> bool:
    """Some bodies have a `response` of their own, beside a status that is a word."""
    if "response" not in span.members:
        return False
    document = Node(span.value)
    status = document["status"].text
    return "provider" in document or status is None or status[:3].isdigit()


def _from_envelope(file: DecodedPayload, span: Span) -> Exchange:
    envelope = Node(span.value)
    response, request = span.members["response"], span.members.get("request")
    if response.value is None:
        payload = None
    elif isinstance(response.value, str):  # a body that is not JSON can be held only this way
        payload = response.value.encode("utf-8", "surrogatepass")
    else:
        payload = file.encode(file.text[response.start : response.end])
    sent = envelope["request"].text
    if request and isinstance(request.value, dict | list):
        sent = storable(file.text[request.start : request.end])
    try:
        status, retrieved_at = _status(envelope["status"]), _time(envelope["retrieved_at"])
    except InputError as error:
        line = file.text.count("\n", 0, span.start) + 1
        raise InputError(f"In the envelope at line {line}, {error}") from None
    return Exchange.model_validate(
        {name: envelope[name].text for name in _LABELS}
        | {
            "payload": payload,
            "request": sent,
            "http_status": status,
            "retrieved_at": retrieved_at,
            "headers": {k.lower(): v.printed or "" for k, v in envelope["headers"].items()},
        }
    )


def _status(node: Node) -> int | None:
    if node.printed is None:
        return None
    # A column of statuses with a gap in it comes out of pandas as 200.0.
    if not _STATUS.fullmatch(code := node.printed.partition(" ")[0].removesuffix(".0")):
        raise InputError(f"status is {node.printed[:40]}. Give an HTTP status, such as 200.")
    return int(code)


def _time(node: Node) -> datetime | None:
    moment = instant(node)
    if moment is None and node.printed:
        raise InputError(
            f"retrieved_at is {node.printed[:40]}. Write it like 2026-03-01T09:30:00Z."
        )
    return moment


def _heads(file: DecodedPayload) -> list[re.Match[str]]:
    """Proxies, redirects and `100 Continue` each add a head. The last one is the answer's."""
    heads: list[re.Match[str]] = []
    while head := _HTTP_HEAD.match(file.text, heads[-1].end() if heads else 0):
        heads.append(head)
    return heads


def _from_curl(file: DecodedPayload) -> Exchange:
    last = _heads(file)[-1]
    headers = headers_in(last["headers"])
    return Exchange(
        payload=file.encode(file.text[last.end() :]) + file.tail,
        http_status=int(last["status"]),
        headers=headers,
        retrieved_at=instant(Node(headers.get("date"))),
    )
