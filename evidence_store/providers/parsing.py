"""From an exchange to its parse: decode, find the adapter, and judge the outcome."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

from evidence_store.models.base import storable
from evidence_store.models.calls import Constraints, Exchange, Level, Notice, Outcome, Parse
from evidence_store.models.jobs import JobKind
from evidence_store.providers.adapter import ERROR, JUDGE, Adapter, Call, Reading
from evidence_store.providers.parts.notices import error_in
from evidence_store.providers.parts.queries import FORM, query_in
from evidence_store.providers.registry import (
    Route,
    adapter_named,
    adapters,
    operation_at,
    route_of,
)
from evidence_store.providers.webhooks import delivery_id
from evidence_store.providers.wire.encoding import BOM, DecodedPayload
from evidence_store.providers.wire.events import is_event_stream, read_events
from evidence_store.providers.wire.folding import fold
from evidence_store.providers.wire.node import Node

BROKEN_OFF = "broken_off"
ADAPTER_FAILED = "adapter_failed"
NOT_JSON = "not_json"
PAGE = "page"

_ID_HEADERS = ("x-request-id", "request-id", "x-amzn-requestid")
# Not a piece of JSON, and not binary unless it is a PDF or an office file.
_PAGE_START = re.compile(r"""%PDF-|PK\x03\x04|\s*+(?![{"]|\[\s*[\[\]{"])[^\x00]{1,512}+(?!\x00)""")
_ADD_PAGE = (
    "It looks like a page, not a provider's response, so nothing in it can be cited. "
    "Give it to `add_page` with its URL."
)
_PAGE_MEMBERS = ("html", "markdown", "content", "text", "body")


def parse(exchange: Exchange) -> Parse:
    """Read an exchange. Never raises: what cannot be read is `unparsed`, with a notice."""
    if exchange.signature and not exchange.signature.valid:  # nothing in it is to be believed
        return Parse(
            outcome=Outcome.ERROR,
            provider=exchange.provider,
            operation=exchange.operation,
            notices=(_error("bad_signature", exchange.signature.detail),),
            billed=False,
        )
    call = adapter = None
    try:
        call, damage = _decode(exchange)
        adapter, operation = _recognise(call)
        return _parse(call, adapter, operation, damage)
    except Exception as error:  # the payload is kept, and a fixed adapter can read it again
        return Parse(
            outcome=Outcome.UNPARSED,
            adapter=_label(adapter),
            provider=adapter.name if adapter else (call or exchange).provider,
            operation=(call or exchange).operation,
            notices=(_error(ADAPTER_FAILED, f"{type(error).__name__}: {error}"[:500]),),
        )


def _decode(exchange: Exchange) -> tuple[Call, tuple[Notice, ...]]:
    """The call, and what shows that its response did not arrive whole."""
    text = DecodedPayload.of(exchange.payload or b"").text.lstrip(BOM)
    breaks = [exchange.error] if exchange.error else []
    events: tuple[Node, ...] = ()
    if is_event_stream(text):
        stream = read_events(text)
        events = stream.events
        own = (adapter.fold_stream(stream) for adapter in adapters())
        body, finished = next(filter(None, own), None) or fold(stream)
        if stream.unreadable:
            breaks.append(f"{stream.unreadable} of the stream's events could not be read.")
        if not finished:
            breaks.append("The stream ended before its closing event.")
    else:
        body = Node.parse(text)
        if body.value is None:
            body = next(filter(None, (adapter.decode_text(text) for adapter in adapters())), body)
    endpoint = exchange.endpoint or ""
    route = route_of(endpoint) or Route("", None)
    provider = route.provider or (exchange.provider or "").strip().lower()
    operation = route.operation or exchange.operation or operation_at(provider, endpoint)
    sent = (exchange.request or "").lstrip(BOM)
    form = sent.strip() if FORM.fullmatch(sent.strip()) else ""
    parameters = dict(parse_qsl(endpoint.partition("?")[2]) + parse_qsl(form))
    call = Call(
        exchange=exchange,
        body=body,
        request=Node.parse(sent) or Node(parameters),
        provider=Node(provider).text,
        operation=Node(operation).text,
        events=events,
    )
    refused = exchange.payload is None and (exchange.http_status or 0) >= 400
    code = "not_sent" if exchange.sent is False else "refused" if refused else BROKEN_OFF
    return call, tuple(_error(code, message) for message in breaks)


def _recognise(call: Call) -> tuple[Adapter | None, str | None]:
    """A distinctive shape decides, then the hint, then a shape that several providers share."""
    hinted = adapter_named(call.provider)
    others = [adapter for adapter in adapters() if adapter is not hinted]
    # An endpoint is more than a hint: it says who answered.
    unprompted = call if route_of(call.exchange.endpoint or "") else replace(call, provider=None)
    attempts = [
        (hinted, unprompted),
        *((adapter, call) for adapter in others if not adapter.generic),
        (hinted, call),
        *((adapter, call) for adapter in others if adapter.generic),
    ]
    for adapter, shown in attempts if call.body.is_object else ():
        if adapter and (operation := adapter.recognise(shown)):
            # Error bodies look much alike, so they do not overrule the hint.
            return (hinted or adapter) if operation == ERROR else adapter, operation
    return hinted, None


def _parse(
    call: Call, adapter: Adapter | None, operation: str | None, damage: tuple[Notice, ...]
) -> Parse:
    if adapter and operation and operation != ERROR:
        reading = adapter.read(call, operation)
    else:
        reading = _unread(call, adapter, damage, is_error=operation == ERROR)
        operation = call.operation
    provider, doubts = _provider(call, adapter)
    if not call.provider:  # an adapter may know a reseller by its marks
        provider = reading.provider or provider
    headers, payload = call.exchange.headers, call.exchange.payload or b""
    header_id = next((headers[name] for name in _ID_HEADERS if name in headers), None)
    runs = [event.job_id for event in reading.job_events if event.kind is not JobKind.MONITOR]
    delivery = delivery_id(headers, payload) or reading.delivery_id
    run = f"{provider}:{runs[0]}" if len(runs) == 1 else None
    settled = {
        "outcome": _outcome(call, reading, broken=bool(damage)),
        "adapter": _label(adapter),
        "provider": provider,
        "operation": operation,
        "request_id": reading.request_id or Node(header_id).text,
        "query": query_in(call.request) or reading.query,
        "constraints": adapter.constraints(call, operation) if adapter and call.request else None,
        "notices": reading.notices + damage + doubts,
        "cost_key": reading.cost_key or run or delivery,
        "delivery_id": delivery,
    }
    if call.by_judge:  # Its prompt is no query, and must not be found as if someone had asked it.
        settled |= {"operation": JUDGE, "query": None, "constraints": Constraints(), "leads": ()}
    return Parse.model_validate(vars(reading) | settled)


def _provider(call: Call, adapter: Adapter | None) -> tuple[str | None, tuple[Notice, ...]]:
    if adapter and call.provider in (None, adapter.name):
        return adapter.name, ()
    # A name that is no adapter's is kept: it may be a reseller of the same format.
    if not (adapter and adapter_named(call.provider)):
        return call.provider, ()
    message = f"It was given as {call.provider}'s, but has the shape of {adapter.name}'s."
    return adapter.name, (Notice(level=Level.WARNING, code="provider_differs", message=message),)


def _unread(
    call: Call, adapter: Adapter | None, damage: tuple[Notice, ...], *, is_error: bool
) -> Reading:
    """An exchange with no answer in it: silence, an error, or a shape that nobody knows."""
    body, status = call.body, call.exchange.http_status or 0
    if call.exchange.sent is False:
        return Reading(outcome=Outcome.ERROR, billed=False)
    errors = error_in(body) if adapter or status >= 400 else ()
    if is_error and not errors and body["message"].text:
        errors = (_error(body["name"].text or "refused", body["message"].text),)
    if errors or status >= 400:
        request_id = body["requestId"] or body["error.ref_id"] or body["error.id"]
        errors = errors or (_error(f"http_{status}", body["message"].text),)
        return Reading(outcome=Outcome.ERROR, request_id=request_id.text, notices=errors)
    # A stream in an unknown layout has no known end, so it only seems to have broken off.
    if call.exchange.payload is None or (damage and (adapter or not call.events)):
        return Reading(outcome=Outcome.UNCERTAIN)
    if body.value is None:
        notice = _error(NOT_JSON, "The response is neither JSON nor an event stream.")
    else:
        notice = _error("unknown_shape", "No adapter knows this shape. Its bytes are kept.")
    advice = Notice(level=Level.WARNING, code=PAGE, message=_ADD_PAGE)
    return Reading(
        outcome=Outcome.UNPARSED, notices=(notice, advice) if _is_page(call) else (notice,)
    )


def _is_page(call: Call) -> bool:
    """Whether it looks like a page, bare or with its URL as a browser tool gives it."""
    if call.body.value is not None:
        return bool(call.body["url"].text) and any(call.body[n].text for n in _PAGE_MEMBERS)
    # On a provider's own host, other text is a gateway's error. Jina's reader gives bare pages.
    if call.operation not in (None, "read"):
        return False
    start = DecodedPayload.of((call.exchange.payload or b"")[:2048]).text.lstrip(BOM)
    return _PAGE_START.match(start) is not None


def _outcome(call: Call, reading: Reading, *, broken: bool) -> Outcome:
    if (call.exchange.http_status or 0) >= 400:
        return Outcome.ERROR
    if reading.outcome not in (Outcome.OK, Outcome.PARTIAL):
        return reading.outcome
    failed = any(notice.level is Level.ERROR for notice in reading.notices)
    delivered = any(lead.url for lead in reading.leads) or reading.answer or reading.tool_schemas
    if delivered:
        return Outcome.PARTIAL if failed or broken else reading.outcome
    if reading.leads:
        return Outcome.UNUSABLE_RESULTS
    if failed:
        return Outcome.ERROR
    if broken:
        return Outcome.UNCERTAIN
    return reading.outcome if reading.job_events else Outcome.NO_RESULTS


def _label(adapter: Adapter | None) -> str | None:
    return f"{adapter.name}/{adapter.version}" if adapter else None


def _error(code: str, message: str | None) -> Notice:
    return Notice(level=Level.ERROR, code=code, message=message and storable(message))
