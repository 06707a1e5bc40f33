"""Commands for provider calls."""

import os
from typing import Any, BinaryIO

import click

from evidence_store.errors import InputError
from evidence_store.models.calls import Outcome
from evidence_store.models.searches import Action

from ..printing import calls, searches
from ..printing import costs as money
from ..progress import progress
from ..session import Session, Status, command
from ..terminal import complain

_FAILED = (Outcome.ERROR, Outcome.UNCERTAIN, Outcome.UNPARSED)

_account = click.option(
    "--account", metavar="LABEL", help="A label for the account, never its key."
)
_only_provider = click.option("--provider", metavar="P", help="Only this provider's.")


def _domains(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> list[str]:
    return [domain for each in typed for domain in each.split(",") if domain.strip()]


def _headers(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    parts = [each.partition(":") for each in typed]
    if not all(colon for _, colon, _ in parts):
        raise click.BadParameter("write each like 'Exa-Signature: t=1772445600,v1=5257a8'.")
    return {name.strip(): value.strip() for name, _, value in parts}


@command(
    "search 'S3 conditional writes' --domain docs.aws.amazon.com --dry-run",
    "search 'ferry fares' --provider valyu --reuse 7d --budget 5",
)
@click.argument("query")
@click.option("--provider", default="exa", help="exa (default), valyu, parallel or perplexity.")
@click.option("-n", "--max-results", default=10, show_default=True, help="At most 20.")
@click.option(
    "--domain",
    "include_domains",
    metavar="HOST",
    multiple=True,
    callback=_domains,
    help="Only from this host, or host and path. May be repeated.",
)
@click.option(
    "--exclude-domain",
    "exclude_domains",
    metavar="HOST",
    multiple=True,
    callback=_domains,
    help="Not from this one. May be repeated.",
)
@click.option("--since", "published_from", metavar="DAY", help="Published on this day or later.")
@click.option("--until", "published_until", metavar="DAY", help="Published by this day.")
@click.option("--dry-run", is_flag=True, help="Show the request. Send and record nothing.")
@click.option("--reuse", metavar="7d", help="Return a stored answer that is no older.")
@click.option("--budget", metavar="USD", help="Refuse once the recorded spend has reached this.")
@click.option("--budget-since", metavar="DAY", help="Count the spend from this day.")
@_account
@click.option("--base-url", metavar="URL", help="A gateway. Default: $EXA_BASE_URL and its like.")
@click.option("--timeout", default=60.0, show_default=True, help="Seconds to wait for the answer.")
def search(session: Session, **given: Any) -> None:
    """Send one query to one provider, and record the exchange.

    The key comes from $EXA_API_KEY and its like. Nothing is retried, and no page is fetched. The
    exit status is 1 over budget, and 3 after an error or when no answer came.
    """
    found = session.store.search(**given)
    if found.trouble:
        complain(f"{found.trouble}\nThe answer is kept, and is not in the store yet.")
    status = Status.of_check(found.action is not Action.OVER_BUDGET)
    troubled = found.outcome in _FAILED or found.trouble
    session.finish(found, searches.search, Status.TROUBLE if troubled else status)


@command("proofs call_5d41402abc4b")
@click.argument("call_id", metavar="CALL")
def proofs(session: Session, call_id: str) -> None:
    """Show what a call did and did not prove, in six layers.

    A failure names its likely owner. There is no overall status, so the exit status is 0.
    """
    session.finish(session.store.proofs(call_id), calls.proofs)


@command("jobs --open", "jobs trun_4f2a")
@click.argument("job_id", required=False)
@click.option("--open", "only_open", is_flag=True, help="Only those not known to have ended.")
@_only_provider
def jobs(session: Session, **given: Any) -> None:
    """List runs and monitors with their events, the open ones first."""
    session.finish(session.store.jobs(**given), calls.jobs)


@command("costs --by day --since 2026-03-01", "costs --invoice march.csv --provider exa")
@click.option("--by", metavar="PERIOD", default="month", help="day, month (default), year or all.")
@_only_provider
@click.option("--account", metavar="LABEL", help="Only this account's.")
@click.option("--since", metavar="DAY", help="The first day, UTC.")
@click.option("--until", metavar="DAY", help="The last day, UTC.")
@click.option("--rates", type=click.Path(), help="Record this TOML rate card, and estimate by it.")
@click.option("--invoice", type=click.Path(), help="Record this CSV invoice, and reconcile it.")
def costs(session: Session, **given: Any) -> None:
    """Sum what calls cost, by provider, period and basis.

    A run counts once, however often it was polled. Unknown costs are counted, never summed.
    """
    session.finish(session.store.costs(**given), money.costs)


@command("webhook request.http", "webhook body.json -H 'Exa-Signature: t=1772445600,v1=5257a8'")
@click.argument("file", type=click.File("rb"))
@click.option(
    "-H",
    "--header",
    "headers",
    metavar="'K: V'",
    multiple=True,
    callback=_headers,
    help="A header of the delivery. May be repeated.",
)
@click.option("--secret-env", metavar="NAME", help="Default: EXA_WEBHOOK_SECRET and its like.")
@click.option("--received-at", metavar="T", help="When the delivery arrived.")
@_account
def webhook(session: Session, file: BinaryIO, secret_env: str | None, **given: Any) -> None:
    """Take in a webhook delivery, and check its signature.

    FILE is the untouched body, or the whole HTTP request, and - is standard input. If the
    signature fails, the delivery is kept, nothing in it counts, and the exit status is 1.
    """
    secret = os.environ.get(secret_env) if secret_env else None
    if secret_env and not secret:
        raise InputError("The variable that --secret-env names is not set. Give its name.")
    taken = session.store.webhook(file.read(), secret=secret, **given)
    if taken.trouble:
        complain(f"{taken.trouble}\nThe delivery waits in the inbox.")
    status = Status.TROUBLE if taken.trouble else Status.of_check(taken.signature.valid)
    session.finish(taken, calls.delivery, status)


@command("reparse", "reparse --provider exa")
@click.argument("call_ids", metavar="[CALL]...", nargs=-1)
@_only_provider
def reparse(session: Session, **given: Any) -> None:
    """Read stored responses again, after an adapter has changed.

    A reading that differs is appended. The payload and the earlier readings stay.
    """
    with progress("Read") as show:
        done = session.store.reparse(**given, progress=show)
    session.finish(done, calls.reparse)
