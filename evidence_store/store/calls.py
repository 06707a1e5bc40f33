"""`Store`: provider calls, from recording them to what they proved and cost."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, TypeVar

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange, Reparse
from evidence_store.models.costs import Costs, Period
from evidence_store.models.deliveries import Delivery
from evidence_store.models.jobs import Jobs
from evidence_store.models.proofs import CallProofs
from evidence_store.models.receipts import Progress, Receipt, Recorded
from evidence_store.models.searches import Search, SearchQuery
from evidence_store.store.front import Front, StrPath, member, several
from evidence_store.times import When, duration, from_start_of

Client = TypeVar("Client")


class Calls(Front):
    def wrap(
        self, client: Client, *, provider: str | None = None, account: str | None = None
    ) -> Client:
        """Make an httpx or httpx2 client, sync or async, record its provider calls, and return it.

        Name a `provider` for a client that reaches one through a gateway: then all that it sends
        is recorded. Trouble in the store is logged, and never raised.
        """
        from evidence_store.calls.wrapping import wrap

        known = Exchange(payload=None, provider=_name(provider), account=account)
        wrap(client, self._database, self.actor, known)
        return client

    def record(
        self,
        response: object,
        *,
        request: object = None,
        provider: str | None = None,
        operation: str | None = None,
        endpoint: str | None = None,
        status: int | None = None,
        retrieved_at: When | None = None,
        account: str | None = None,
        connector: str | None = None,
        keys: str | Iterable[str] = (),
    ) -> Receipt:
        """Keep what any client got: bytes, text, a dict, an SDK's object, or an exception.

        An httpx or requests response brings its own request, status and time. For the rest, pass
        `retrieved_at="now"` if it has just arrived. `keys` are further secrets to mask. Trouble in
        the store is never raised: it is in the receipt, and the response is in the inbox.
        """
        from evidence_store.calls.keeping import Keeping
        from evidence_store.calls.responses import exchanges_of

        given = {
            "provider": _name(provider),
            "operation": operation,
            "endpoint": endpoint,
            "http_status": status,
            "retrieved_at": from_start_of(retrieved_at),
            "account": account,
            "connector": connector,
        }
        exchanges = exchanges_of(response, request, given, several(keys))
        return Keeping(self._database, self.actor, lambda: exchanges).receipt()

    async def arecord(self, response: object, **context: Any) -> Receipt:
        """`record`, without blocking the event loop."""
        from anyio import to_thread

        return await to_thread.run_sync(lambda: self.record(response, **context))

    def search(
        self,
        query: str,
        *,
        provider: str = "exa",
        max_results: int = 10,
        include_domains: str | Iterable[str] = (),
        exclude_domains: str | Iterable[str] = (),
        published_from: When | None = None,
        published_until: When | None = None,
        dry_run: bool = False,
        reuse: str | timedelta | None = None,
        budget: str | float | Decimal | None = None,
        budget_since: When | None = None,
        account: str | None = None,
        base_url: str | None = None,
        timeout: float = 60,
    ) -> Search:
        """Send one query to one provider, once, with the key from the environment.

        `reuse` returns a stored answer to the same request, if it is no older. `budget`, in US
        dollars, stops the query once the store's recorded spend has reached it. A refusal, an
        error and a time-out are not raised: see the result's `action` and `outcome`.
        """
        from evidence_store.calls.searching import Terms, search
        from evidence_store.providers.money.amounts import budget_in

        asked = SearchQuery(
            text=storable(query),
            provider=_name(provider) or "",
            max_results=max_results,
            include_domains=several(include_domains),
            exclude_domains=several(exclude_domains),
            published_from=_day(published_from),
            published_until=_day(published_until),
        )
        limit = None if budget is None else budget_in(budget)
        terms = Terms(
            dry_run, duration(reuse), limit, _day(budget_since), account, base_url, timeout
        )
        return search(self._database, self.actor, asked, terms)

    def webhook(
        self,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        secret: str | None = None,
        received_at: When | None = None,
        account: str | None = None,
    ) -> Delivery:
        """Take in a delivery from Exa, Parallel or Valyu, and check its signature.

        `body` is the bytes that arrived, or the whole request with its head. `secret` defaults to
        $EXA_WEBHOOK_SECRET and its like. Nothing counts in a delivery whose signature fails.
        """
        from evidence_store.calls.deliveries import as_it_arrived, take_delivery

        arrived = as_it_arrived(body, headers or {}, from_start_of(received_at), account)
        return take_delivery(self._database, self.actor, arrived, secret)

    def proofs(self, call_id: str) -> CallProofs:
        """What a call did and did not prove, in six layers."""
        from evidence_store.calls.proofs import proofs

        with self._reading() as reader:
            return proofs(reader, call_id)

    def jobs(
        self, job_id: str | None = None, *, provider: str | None = None, only_open: bool = False
    ) -> Jobs:
        """Runs and monitors with their events, the open ones first."""
        from evidence_store.calls.jobs import jobs

        with self._reading() as reader:
            return jobs(reader, job_id, _name(provider), only_open=only_open)

    def costs(
        self,
        *,
        by: str = "month",
        provider: str | None = None,
        account: str | None = None,
        since: When | None = None,
        until: When | None = None,
        rates: StrPath | None = None,
        invoice: StrPath | None = None,
    ) -> Costs:
        """Spend by provider, period and basis, and how invoices compare with it.

        `rates`, a TOML rate card, and `invoice`, a CSV file, are recorded first, and hold until
        they are retracted. `provider` also says whose invoice it is, if the file does not.
        """
        from evidence_store.calls.costs import costs

        period, days = member(Period, by), (_day(since) or date.min, _day(until) or date.max)
        if days[0] > days[1]:
            raise InputError("The first day is after the last. Swap them.")
        recorded: tuple[Recorded, ...] = ()
        if rates or invoice:
            from evidence_store.intake.money import read_papers

            papers = read_papers(rates, invoice, _name(provider))
            with self._writing() as writer:
                recorded = tuple(append(writer) for append in papers)
        with self._reading() as reader:
            summed = costs(reader, period, _name(provider), account, days)
        return summed.model_copy(update={"recorded": recorded})

    def reparse(
        self,
        call_ids: str | Iterable[str] = (),
        *,
        provider: str | None = None,
        progress: Progress | None = None,
    ) -> Reparse:
        """Read stored payloads again, all by default, and append each reading that differs."""
        from evidence_store.calls.reparsing import reparse

        self._drain()
        return reparse(self._database, self.actor, several(call_ids), _name(provider), progress)


def _name(provider: str | None) -> str | None:
    return (provider or "").strip().lower() or None


def _day(when: When | None) -> date | None:
    return None if when is None else from_start_of(when).date()
