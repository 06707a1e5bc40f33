"""One query, sent once to one provider. Nothing is retried, redirected or fetched."""

import os
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

from evidence_store.calls.background_write import BackgroundWrite
from evidence_store.calls.costs import spent
from evidence_store.db.database import Database
from evidence_store.db.locks import locked
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError, StoreMissingError
from evidence_store.intake.exchanges import ParsedCall, stored_calls
from evidence_store.intake.pipeline import drain, take_in
from evidence_store.models.calls import Exchange
from evidence_store.models.costs import Spend
from evidence_store.models.searches import Action, Search, SearchQuery, SearchRequest
from evidence_store.providers import configured_keys, mask
from evidence_store.providers.searching import search_api, search_request
from evidence_store.providers.transcripts import Transcript
from evidence_store.web.services import TROUBLE, http_client, key_in, pieces_by

_LONGEST_SECONDS = 3600


@dataclass(frozen=True)
class SearchOptions:
    """The options of one search."""

    dry_run: bool
    reuse: timedelta | None
    budget: Decimal | None
    budget_since: date | None
    account: str | None
    base_url: str | None
    timeout: float

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _LONGEST_SECONDS:
            raise InputError(f"Give a timeout above 0 and up to {_LONGEST_SECONDS} seconds.")
        if self.budget_since and self.budget is None:
            raise InputError("--budget-since says when a budget began. Give --budget too.")


def search(database: Database, actor: str, query: SearchQuery, terms: SearchOptions) -> Search:
    with ExitStack() as stack:
        if terms.budget is not None and not terms.dry_run:
            # What a search costs is known only from its answer, so the next one waits for that.
            with database.explained():
                database.root.mkdir(parents=True, exist_ok=True)
                lock, deadline = database.root / "budget.lock", time.monotonic() + _LONGEST_SECONDS
                stack.enter_context(locked(lock, exclusive=True, deadline=deadline))
        found = _search(database, actor, query, terms)
    if search_api(query.provider).takes_count:
        return found
    return found.model_copy(update={"leads": found.leads[: query.max_results]})


def _search(database: Database, actor: str, query: SearchQuery, terms: SearchOptions) -> Search:
    origin = terms.base_url or os.environ.get(f"{query.provider.upper()}_BASE_URL")
    has_key = bool(os.environ.get(f"{query.provider.upper()}_API_KEY", "").strip())
    request = search_request(query, origin=origin, has_key=has_key)
    attempt = mask(request.attempt.model_copy(update={"account": terms.account}), configured_keys())
    spend = None if terms.budget is None else Spend()
    if terms.reuse is not None or spend:
        if not terms.dry_run:
            drain(database)
        with suppress(StoreMissingError), database.reading() as reader:
            spend = spend and spent(reader, terms.budget_since)
            if terms.reuse is not None and (stored := _stored(reader, attempt, terms.reuse)):
                return _result(Action.REUSED, request, stored, spend=spend)
    decided: dict[str, Any] = {"request": request, "budget_usd": terms.budget, "spend": spend}
    if spend and terms.budget is not None and (spend.usd or 0) >= terms.budget:
        return Search(action=Action.OVER_BUDGET, **decided)
    if terms.dry_run:
        return Search(action=Action.DRY_RUN, **decided)

    answer = _send(database, actor, request, attempt, terms.timeout)
    receipt = BackgroundWrite(database, actor, lambda: [answer]).receipt()
    trouble = " ".join([receipt.trouble or "", *(each.message for each in receipt.failures)])
    return _result(Action.SENT, call=ParsedCall.of(answer), trouble=trouble or None, **decided)


def _stored(reader: Reader, attempt: Exchange, within: timedelta) -> ParsedCall | None:
    """The latest whole answer to the very same request."""
    ids = reader.values(
        """
        SELECT c.id FROM record.calls AS c JOIN resolver.parses($up_to) AS p ON p.call_id = c.id
        WHERE c.endpoint = $endpoint AND c.request = $request AND c.retrieved_at >= $since
            AND p.provider = $provider AND p.outcome IN ('ok', 'no_results', 'unusable_results')
        ORDER BY c.retrieved_at DESC LIMIT 1
        """,
        **attempt.model_dump(include={"provider", "endpoint", "request"}),
        since=reader.now - within,
    )
    return next(iter(stored_calls(reader, ids)), None)


def _send(
    database: Database, actor: str, request: SearchRequest, attempt: Exchange, timeout: float
) -> Exchange:
    if not (key := key_in(request.key_variable)) and request.sends_key:
        raise InputError(f"There is no key in ${request.key_variable}. Set it, or try --dry-run.")
    headers = request.headers(key)
    # Over plain http, a proxy would get the key and the query in the clear.
    with http_client(timeout, direct=request.url.startswith("http:")) as client:
        outgoing = client.build_request("POST", request.url, content=request.body, headers=headers)
        attempt = attempt.model_copy(update={"sent_at": datetime.now(UTC)})
        # If this raises, nothing is sent: no request may be billed without a trace.
        [recorded] = take_in(database, actor, [attempt]).calls
        transcript = Transcript(outgoing, attempt.model_copy(update={"attempt_id": recorded.id}))
        deadline = time.monotonic() + timeout
        try:
            with closing(client.send(outgoing, stream=True)) as transcript.response:
                for piece in pieces_by(deadline, transcript.response):
                    transcript.pieces.append(piece)
        except TROUBLE as error:
            transcript.end(error)
        else:
            transcript.end()
    return transcript.exchange()


def _result(action: Action, request: SearchRequest, call: ParsedCall, **more: Any) -> Search:
    parsed = call.parse
    return Search(
        action=action,
        request=request,
        call_id=call.id,
        outcome=parsed.outcome,
        http_status=call.exchange.http_status,
        retry_after=call.exchange.headers.get("retry-after"),
        retrieved_at=call.exchange.retrieved_at,
        leads=parsed.distinct_leads,
        duplicates=parsed.duplicates,
        non_web=parsed.non_web,
        notices=parsed.notices,
        reported_cost_usd=parsed.reported_cost_usd,
        **more,
    )
