"""`Store`: provider calls, from recording them to what they proved and cost."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, TypeVar

from evidence_store.api.base import Base, StrPath, member, several
from evidence_store.api.commands import APPENDS, Option, Tool, command
from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange, Reparse
from evidence_store.models.costs import Costs, Period
from evidence_store.models.deliveries import Delivery
from evidence_store.models.jobs import Jobs
from evidence_store.models.proofs import CallProofs
from evidence_store.models.receipts import Progress, Receipt, Recorded
from evidence_store.models.searches import Search, SearchQuery
from evidence_store.times import When, duration, from_start_of

Client = TypeVar("Client")


class Recording(Base):
    task = "Provider calls"

    def wrap(
        self, client: Client, *, provider: str | None = None, account: str | None = None
    ) -> Client:
        """Make a client record its provider calls, and return it.

        It takes a client of httpx or httpx2, sync or async, a requests session, or an `AsyncExa`.
        Name a `provider` for a client that reaches one through a gateway: then all that it sends
        is recorded. Trouble in the store is logged, and never raised.
        """
        from evidence_store.calls.wrapping import wrap

        known = Exchange(payload=None, provider=_name(provider), account=account)
        wrap(client, self._database, self.actor, known)
        return client

    @command(
        tool=APPENDS,
        options={
            "provider": Option("Usually recognised."),
            "status": Option("The HTTP status.", within=(100, 599)),
            "retrieved_at": Option('A time, or "now".'),
            "operation": Option("Usually recognised too."),
            "endpoint": Option("The URL that was called.", for_agents=False),
            "connector": Option("The connector that made the call.", for_agents=False),
            "keys": Option("Further secrets to mask.", for_agents=False),
        },
    )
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
        from evidence_store.calls.background_write import BackgroundWrite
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
        return BackgroundWrite(self._database, self.actor, lambda: exchanges).receipt()

    async def arecord(self, response: object, **context: Any) -> Receipt:
        """`record`, without blocking the event loop."""
        from anyio import to_thread

        return await to_thread.run_sync(lambda: self.record(response, **context))

    @command(
        "search 'S3 conditional writes' --domain docs.aws.amazon.com --dry-run",
        "search 'ferry fares' --provider valyu --reuse 7d --budget 5",
        tool=Tool(writes=True, network=True, needs_allow=True),
        options={
            "provider": Option(
                "exa, valyu, parallel, perplexity, firecrawl, jina, serper or searxng.", "P"
            ),
            "max_results": Option("At most 20.", flags="-n --max-results"),
            "include_domains": Option("Only from this host, or host and path.", "HOST", "--domain"),
            "exclude_domains": Option("Not from this one.", "HOST", "--exclude-domain"),
            "published_from": Option("Published on this day or later.", "DAY", "--since"),
            "published_until": Option("Published by this day.", "DAY", "--until"),
            "dry_run": Option("Show the request. Send and record nothing."),
            "reuse": Option("Return a stored answer that is no older.", "7d"),
            "budget": Option(
                "Refuse once the recorded spend reaches this.", "USD", for_agents=False
            ),
            "budget_since": Option("Count the spend from this day.", "DAY", for_agents=False),
            "base_url": Option(
                "A gateway. Default: $EXA_BASE_URL and its like.", "URL", for_agents=False
            ),
            "timeout": Option("Seconds to wait for the answer.", for_agents=False),
        },
        exit_status="1 over budget, and 3 after an error or when no answer came.",
    )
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
        """Send one paid query to one provider, and record the exchange.

        The key comes from $EXA_API_KEY and its like. Nothing is retried, and no page is fetched. A
        refusal, an error and a time-out are in the result's `action` and `outcome`.
        """
        from evidence_store.calls.searching import SearchOptions, search
        from evidence_store.formats.amounts import budget_in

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
        terms = SearchOptions(
            dry_run, duration(reuse), limit, _day(budget_since), account, base_url, timeout
        )
        return search(self._database, self.actor, asked, terms)

    @command("proofs call_5d41402abc4b", options={"call_id": Option(metavar="CALL")})
    def proofs(self, call_id: str) -> CallProofs:
        """Show what a call did and did not prove, in six layers.

        A failure names its likely owner. There is no overall status.
        """
        from evidence_store.calls.proofs import proofs

        with self._reading() as reader:
            return proofs(reader, call_id)

    @command(
        "jobs --open",
        "jobs trun_4f2a",
        options={"only_open": Option("Only those not known to have ended.", flags="--open")},
    )
    def jobs(
        self, job_id: str | None = None, *, provider: str | None = None, only_open: bool = False
    ) -> Jobs:
        """List runs and monitors with their events, the open ones first."""
        from evidence_store.calls.jobs import jobs

        with self._reading() as reader:
            return jobs(reader, job_id, _name(provider), only_open=only_open)

    @command(
        "costs --by day --since 2026-03-01",
        "costs --invoice march.csv --provider exa",
        options={
            "by": Option("day, month, year or all.", "PERIOD"),
            "account": Option("Only this account's.", "LABEL"),
            "since": Option("The first day, UTC.", "DAY"),
            "until": Option("The last day, UTC.", "DAY"),
            "rates": Option("Record this TOML rate card, and estimate by it.", "FILE"),
            "invoice": Option("Record this CSV invoice, and reconcile it.", "FILE"),
        },
    )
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
        """Sum what calls cost, by provider, period and basis.

        A run counts once, however often it was polled. Unknown costs are counted, never summed. A
        rate card or an invoice holds until it is retracted. The provider also says whose invoice
        it is, if the file does not.
        """
        from evidence_store.calls.costs import costs

        period, days = member(Period, by), (_day(since) or date.min, _day(until) or date.max)
        if days[0] > days[1]:
            raise InputError("The first day is after the last. Swap them.")
        recorded: tuple[Recorded, ...] = ()
        if rates or invoice:
            from evidence_store.intake.money import read_cost_files

            cost_files = read_cost_files(rates, invoice, _name(provider))
            with self._writing() as writer:
                recorded = tuple(append(writer) for append in cost_files)
        with self._reading() as reader:
            summed = costs(reader, period, _name(provider), account, days)
        return summed.model_copy(update={"recorded": recorded})

    @command(
        "webhook request.http",
        "webhook body.json -H 'Exa-Signature: t=1772445600,v1=5257a8'",
        options={"received_at": Option("When the delivery arrived.", "T")},
        exit_status="1 if the signature fails.",
    )
    def webhook(
        self,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        secret: str | None = None,
        received_at: When | None = None,
        account: str | None = None,
    ) -> Delivery:
        """Take in a provider's delivery, and check its signature.

        Exa, Parallel and Valyu send them.
        Give the untouched body, or the whole HTTP request. The secret defaults to
        $EXA_WEBHOOK_SECRET and its like. If the signature fails, the delivery is kept, and nothing
        in it counts.
        """
        from evidence_store.calls.deliveries import as_it_arrived, take_delivery

        arrived = as_it_arrived(body, headers or {}, from_start_of(received_at), account)
        return take_delivery(self._database, self.actor, arrived, secret)

    @command(
        "reparse",
        "reparse --provider exa",
        progress="Read",
        options={"call_ids": Option("Default: all.", "[CALL]...")},
    )
    def reparse(
        self,
        call_ids: str | Iterable[str] = (),
        *,
        provider: str | None = None,
        progress: Progress | None = None,
    ) -> Reparse:
        """Read stored responses again, after an adapter has changed.

        A reading that differs is appended. The payload and the earlier readings stay.
        """
        from evidence_store.calls.reparsing import reparse

        self._drain()
        return reparse(self._database, self.actor, several(call_ids), _name(provider), progress)


def _name(provider: str | None) -> str | None:
    return (provider or "").strip().lower() or None


def _day(when: When | None) -> date | None:
    return None if when is None else from_start_of(when).date()
