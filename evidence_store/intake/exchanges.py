"""From an exchange with a provider to its records, and back."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from evidence_store import derive
from evidence_store.db.reader import Reader
from evidence_store.db.records import Encoded, Row, canonical, derived_id, sha256
from evidence_store.db.writer import Rows, Writer, encoded
from evidence_store.derive.listings import Listing, listings_for, relisted
from evidence_store.intake.money import append_bundled_rates
from evidence_store.models.calls import Exchange, Lead, Parse
from evidence_store.models.jobs import JobEvent, Signal
from evidence_store.models.receipts import Fate, TakenCall
from evidence_store.providers import parse
from evidence_store.providers.parsing import PAGE
from evidence_store.providers.proofs import prove

_MOST_USD = Decimal(10**9)
_PARSE_COLUMNS = (
    *("adapter", "provider", "operation", "outcome", "request_id", "session_id", "query"),
    *("billed", "tier", "cost_key", "delivery_id"),
)
_LEAD_DATES = ("published", "modified", "crawled")


@dataclass(frozen=True)
class ParsedCall:
    """A masked exchange with its id and its parse."""

    exchange: Exchange
    id: str
    payload_sha256: str | None
    parse: Parse

    @classmethod
    def of(cls, exchange: Exchange) -> "ParsedCall":
        parsed = parse(exchange)
        digest = None if exchange.payload is None else sha256(exchange.payload)
        # The same bytes can answer a stop and a poll, and can come with a good or a bad signature.
        context = (
            exchange.endpoint or (exchange.operation if parsed.job_events else None),
            exchange.sent_at,
            exchange.attempt_id,
            exchange.signature and (exchange.signature.valid, parsed.delivery_id),
            _failure(exchange),
        )
        named = (parsed.provider, exchange.request, digest, exchange.retrieved_at)
        return cls(exchange, derived_id("call", *named, *filter(None, context)), digest, parsed)

    @property
    def urls(self) -> list[str]:
        return [lead.url for lead in self.parse.leads if lead.url]

    def taken(self, fate: Fate) -> TakenCall:
        named = {name: getattr(self.parse, name) for name in ("provider", "operation", "outcome")}
        advice = next((each.message for each in self.parse.notices if each.code == PAGE), None)
        return TakenCall(id=self.id, fate=fate, leads=len(self.parse.leads), advice=advice, **named)


@dataclass(frozen=True)
class PackedCall:
    """A call as its records. They are built without the lock, and are quick to pickle."""

    added: TakenCall
    record: Encoded
    parse: Encoded | ParsedCall
    """The call itself where its parse depends on the tool lists in the store."""
    urls: list[str]

    @classmethod
    def of(cls, call: ParsedCall) -> "PackedCall":
        of_tools = call.parse.tool or call.parse.tool_schemas
        parsed = call if of_tools else encoded(**_parse_record(call, Listing()))
        return cls(call.taken(Fate.ADDED), encoded(calls=_call_row(call)), parsed, call.urls)

    @property
    def id(self) -> str:
        return self.added.id

    def taken(self, fate: Fate) -> TakenCall:
        return self.added if fate is Fate.ADDED else self.added.model_copy(update={"fate": fate})


def _failure(exchange: Exchange) -> tuple[int | None, str | None] | None:
    """How a call failed, where nothing else in its id would tell it from another failure."""
    failed = exchange.error or (exchange.http_status or 0) >= 400
    # A Date header gives the same time to all the refusals of one second.
    timed = exchange.retrieved_at and "date" not in exchange.headers
    distinct = exchange.sent_at or (exchange.payload and timed and not exchange.error)
    return (exchange.http_status, exchange.error) if failed and not distinct else None


def pack(exchange: Exchange) -> PackedCall:
    return PackedCall.of(ParsedCall.of(exchange))


def append_calls(
    writer: Writer,
    calls: Sequence[ParsedCall | PackedCall],
    actors: Mapping[str, str] | None = None,
) -> set[str]:
    """Append those that the store lacks, and return their ids.

    `actors` says, by id, who recorded a call if it was not the writer's own actor.
    """
    held = writer.held("calls", (call.id for call in calls)) if calls else set()
    new = {call.id: call for call in calls if call.id not in held}
    if not new:
        return set()
    append_bundled_rates(writer)
    packed = [
        PackedCall.of(call) if isinstance(call, ParsedCall) else call for call in new.values()
    ]
    actors = actors or {}
    for call in packed:
        writer.append_encoded("call", call.id, call.record, actors.get(call.id))
    for call in packed:
        if not isinstance(call.parse, ParsedCall):
            writer.append_encoded("parse", None, call.parse, actors.get(call.id))
    append_parses(writer, [call.parse for call in packed if isinstance(call.parse, ParsedCall)])
    derive.after_leads(writer, {url for call in packed for url in call.urls})
    return set(new)


def append_parses(writer: Writer, calls: Sequence[ParsedCall]) -> None:
    """Append a parse of each call, and of each earlier one that a tool list among them explains."""
    listings = [call for call in calls if call.parse.tool_schemas]
    others = {call.id: call for call in calls if not call.parse.tool_schemas}
    for rows in parse_records(writer, listings):
        writer.append("parse", **rows)
    if listings:
        earlier = relisted(writer, {call.exchange.endpoint for call in listings})
        others |= {call.id: call for call in stored_calls(writer, earlier)}
    for rows in parse_records(writer, list(others.values())):
        writer.append("parse", **rows)
    derive.after_leads(writer, {url for call in others.values() for url in call.urls})


def parse_records(reader: Reader, calls: Sequence[ParsedCall]) -> list[dict[str, Rows]]:
    """For each stored call, the rows of its parse, by table."""
    listings = listings_for(reader, {c.id: c.parse.tool for c in calls if c.parse.tool})
    return [_parse_record(call, listings.get(call.id, Listing())) for call in calls]


def stored_calls(reader: Reader, ids: Iterable[str]) -> list[ParsedCall]:
    """Calls under the ids that they were stored with, as today's adapters read them."""
    rows = reader.rows(
        "SELECT * EXCLUDE (seq) FROM record.calls"
        " WHERE id IN (SELECT unnest($ids::JSON::VARCHAR[])) ORDER BY seq",
        ids=canonical(list(ids)),
    )
    calls = []
    for row in rows:
        id, digest = row.pop("id"), row.pop("payload_sha256")
        nested = {name: json.loads(row[name]) for name in ("headers", "signature") if row[name]}
        exchange = Exchange.model_validate(row | nested)
        calls.append(ParsedCall(exchange, id, digest, parse(exchange)))
    return calls


def _call_row(call: ParsedCall) -> Row:
    signature = call.exchange.signature
    return vars(call.exchange) | {
        "id": call.id,
        "payload_sha256": call.payload_sha256,
        "headers": canonical(call.exchange.headers),
        "signature": signature and signature.model_dump_json(exclude_none=True),
    }


def _parse_record(call: ParsedCall, listing: Listing) -> dict[str, Rows]:
    parsed, answer = call.parse, call.parse.answer
    return {
        "parses": _parse_row(call, listing),
        "leads": [_lead_row(lead) for lead in parsed.leads],
        "lead_texts": [
            vars(text) | {"lead": n} for n, lead in enumerate(parsed.leads) for text in lead.texts
        ],
        "notices": [vars(notice) for notice in parsed.notices],
        "usage": [vars(usage) for usage in parsed.usage],
        "generated_answers": {"text": answer.text} if answer else {},
        "generated_references": [vars(each) for each in answer.references] if answer else [],
        "tool_schemas": [vars(schema) for schema in parsed.tool_schemas],
        "tool_uses": [vars(use) for use in parsed.tool_uses],
        "job_events": [_event_row(event, call.exchange) for event in parsed.job_events],
    }


def _parse_row(call: ParsedCall, listing: Listing) -> Row:
    parsed, cost = call.parse, call.parse.reported_cost_usd
    datasets = {lead.dataset for lead in parsed.leads}
    proofs = prove(call.exchange, parsed, listing.schemas)
    return {column: getattr(parsed, column) for column in _PARSE_COLUMNS} | {
        "call_id": call.id,
        "reported_cost_usd": cost if cost is not None and abs(cost) < _MOST_USD else None,
        "results": sum(lead.parent_rank is None for lead in parsed.leads),
        "dataset": datasets.pop() if len(datasets) == 1 else None,
        "constraints": parsed.constraints
        and parsed.constraints.model_dump_json(exclude_defaults=True),
        "tool": parsed.tool,
        "listing_id": listing.id,
        # One cell, since as rows these would nearly double the rows of a search.
        "checks": canonical([(p.layer, p.name, p.result, p.detail, p.owner) for p in proofs]),
    }


def _lead_row(lead: Lead) -> Row:
    row = vars(lead).copy()
    del row["texts"]
    for column in _LEAD_DATES:
        if date := row[column]:
            row[column], row[f"{column}_raw"] = date.value, date.raw
    return row


def _event_row(event: JobEvent, exchange: Exchange) -> Row:
    # Anyone can post to a webhook, so only a checked signature makes it the provider's word.
    trusted = event.signal is not Signal.WEBHOOK or exchange.signature is not None
    row = event.model_dump(exclude={"at"})
    return row | {"stated_at": event.at, "confirms_end": event.confirms_end and trusted}
