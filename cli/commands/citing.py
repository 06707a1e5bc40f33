"""Commands that record what an actor says: citations, assertions and corrections."""

import sys
from typing import Any

import click

from evidence_store.errors import QuoteRefusedError
from evidence_store.models.captures import Quality
from evidence_store.models.claims import Tier

from .. import options
from ..printing import passages, receipts
from ..progress import progress
from ..session import Session, Status, command, judge_option, shared_options
from ..terminal import complain, print_json, print_lines, table

_reason = click.option("--reason", metavar="R", help="Why.")
_needs_reason = click.option("--reason", metavar="R", required=True, help="Why.")
_from = click.option("--from", "from_", metavar="T", required=True, help="From when.")


@command("cite 'Refunds take 30 days.' --url https://example.com/terms --quote 'within 30 days'")
@click.argument("claim")
@click.option("--url", metavar="U", required=True, help="The source.")
@click.option(
    "--quote",
    metavar="Q",
    required=True,
    multiple=True,
    help="The page's own words. Repeat it to join passages.",
)
@click.option("--as-of", metavar="T", help="Cite the page as it was then.")
@click.option("--contradicts", is_flag=True, help="The quote speaks against the claim.")
@options.scope
@click.option("--confirm", metavar="REASON", help="Why it counts in spite of a mismatch.")
@options.hints
@judge_option
def cite(session: Session, **given: Any) -> None:
    """Record that a quote supports or contradicts a claim.

    A quote that is not on the page is refused, with exit status 1 and the page's nearest sentence.
    """
    try:
        cited = session.store.cite(**given)
    except QuoteRefusedError as refusal:
        if session.json:
            error = {"kind": type(refusal).__name__, "message": str(refusal)}
            print_json({"error": error, "counts": False, **vars(refusal.location)})
        complain(f"Refused: {refusal}")
        print_lines(passages.alternatives(refusal.location, nearest=False), err=True)
        sys.exit(Status.NEGATIVE)
    session.finish(cited, passages.citation)


@command("judge", "judge --judge local")
@judge_option
def judge(session: Session) -> None:
    """Judge all that lacks a current judgement, and report the verdicts that changed.

    The current rules weigh what older ones did. With a judge, each citation is judged, and each
    new version of a claim's sources is searched. It can be interrupted, and run again.

    The exit status is 3 if the judge failed on a claim.
    """
    with progress("Judged") as show:
        done = session.store.judge(progress=show)
    session.finish(done, receipts.judging, Status.TROUBLE if done.failures else Status.DONE)


@click.group()
@shared_options
def authority() -> None:
    """Say who speaks with what authority."""


@command("authority add example.com --tier official --issuer 'Example Ltd'", name="add")
@click.argument("prefix")
@click.option("--tier", type=click.Choice([t.value for t in Tier], False), required=True)
@click.option("--issuer", metavar="NAME", help="Who publishes there.")
@_reason
def _add(session: Session, **given: Any) -> None:
    """Give a host with its subdomains, or a URL prefix, a tier.

    The longest match wins. A later rule for the same prefix revises the earlier one.
    """
    session.finish(session.store.authority(**given), receipts.recorded)


@command("authority list", name="list")
def _list(session: Session) -> None:
    """List the rules in force."""
    header = ("prefix", "tier", "issuer", "actor", "id", "reason")
    rules = session.store.authorities()
    session.finish(rules, lambda _: table(header, ([getattr(r, n) for n in header] for r in rules)))


authority.add_command(_add)
authority.add_command(_list)


@command("effective snap_3f9a1c --from 2026-03-01 --reason 'Announced by email'")
@click.argument("snapshot_id")
@_from
@_needs_reason
def effective(session: Session, **given: Any) -> None:
    """Record when a snapshot's version took effect."""
    session.finish(session.store.effective(**given), receipts.recorded)


@command("supersede https://example.com/v1 --by https://example.com/v2 --from 2026-03-01")
@click.argument("url", metavar="OLD_URL")
@click.option("--by", metavar="NEW_URL", required=True, help="The successor.")
@_from
@_reason
def supersede(session: Session, **given: Any) -> None:
    """Record that one source replaces another."""
    session.finish(session.store.supersede(**given), receipts.recorded)


@command("overrule snap_3f9a1c --quality content --reason 'An article about CAPTCHAs'")
@click.argument("snapshot_id")
@click.option("--quality", type=click.Choice([q.value for q in Quality], False), required=True)
@_needs_reason
def overrule(session: Session, **given: Any) -> None:
    """Judge a snapshot's quality otherwise than the store did."""
    session.finish(session.store.overrule(**given), receipts.recorded)


@command("signoff cite_7be210 --actor dana")
@click.argument("id")
@click.option("--reject", is_flag=True, help="Reject it. A rejected citation does not count.")
@_reason
def signoff(session: Session, **given: Any) -> None:
    """Approve or reject another actor's citation, judgement or answer.

    Actors are names that callers state. The store does not authenticate them.
    """
    session.finish(session.store.signoff(**given), receipts.recorded)


@command("retract cite_7be210 --reason 'It is about another plan'")
@click.argument("id")
@_needs_reason
def retract(session: Session, **given: Any) -> None:
    """Record that a citation, judgement, rule, date, snapshot or call no longer counts.

    Nothing is removed. Retracting a retraction restores what it retracted.
    """
    session.finish(session.store.retract(**given), receipts.recorded)
