"""From an exchange with a provider to its records."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from evidence_store import derive
from evidence_store.models.calls import Exchange, Lead, Parse
from evidence_store.models.receipts import Fate, TakenCall
from evidence_store.providers import parse
from evidence_store.storage.records import Row, canonical, derived_id, sha256
from evidence_store.storage.writer import Writer

_MOST_USD = Decimal(10**9)
_PARSE_COLUMNS = {
    "adapter",
    "provider",
    "operation",
    "outcome",
    "request_id",
    "session_id",
    "query",
}
_LEAD_COLUMNS = {
    *("rank", "url", "raw_url", "title", "author", "source_type"),
    *("result_id", "document_id", "score"),
}


@dataclass(frozen=True)
class Call:
    """A masked exchange with its name and its parse."""

    exchange: Exchange
    id: str
    payload_sha256: str | None
    parse: Parse

    @classmethod
    def of(cls, exchange: Exchange) -> "Call":
        parsed = parse(exchange)
        digest = None if exchange.payload is None else sha256(exchange.payload)
        id = derived_id("call", parsed.provider, exchange.request, digest, exchange.retrieved_at)
        return cls(exchange, id, digest, parsed)

    def taken(self, fate: Fate) -> TakenCall:
        named = self.parse.model_dump(include={"provider", "operation", "outcome"})
        return TakenCall(id=self.id, fate=fate, leads=len(self.parse.leads), **named)


def append_calls(writer: Writer, calls: Sequence[Call]) -> set[str]:
    """Append those that the store lacks, and return their ids."""
    held = writer.held("calls", (call.id for call in calls)) if calls else set()
    new = {call.id: call for call in calls if call.id not in held}
    for call in new.values():
        named = {"id": call.id, "payload_sha256": call.payload_sha256}
        row = vars(call.exchange) | named | {"headers": canonical(call.exchange.headers)}
        writer.append("call", call.id, calls=row)
        append_parse(writer, call.id, call.parse)
    urls = {lead.url for call in new.values() for lead in call.parse.leads if lead.url}
    derive.after_leads(writer, urls)
    return set(new)


def append_parse(writer: Writer, call_id: str, parsed: Parse) -> None:
    cost = parsed.reported_cost_usd
    writer.append(
        "parse",
        parses=parsed.model_dump(include=_PARSE_COLUMNS)
        | {
            "call_id": call_id,
            "reported_cost_usd": cost if cost is not None and abs(cost) < _MOST_USD else None,
        },
        leads=[_lead_row(lead) for lead in parsed.leads],
        lead_texts=[
            vars(text) | {"lead": n} for n, lead in enumerate(parsed.leads) for text in lead.texts
        ],
        notices=[vars(notice) for notice in parsed.notices],
    )


def _lead_row(lead: Lead) -> Row:
    row = {column: getattr(lead, column) for column in _LEAD_COLUMNS}
    for column, date in (("published", lead.published), ("crawled", lead.crawled)):
        row |= {column: date and date.value, f"{column}_raw": date and date.raw}
    return row
