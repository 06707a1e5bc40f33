"""Commands that ask what the evidence says."""

import sys
from typing import Any

import click

from evidence_store.models.claims import Verdict
from evidence_store.models.hits import HitKind

from .. import options
from ..printing import answers, hits, receipts, rulings
from ..session import Session, Status, command, judge_option


@command("govern 'Refunds are accepted within 30 days.' --as-of 2026-03-01")
@click.argument("claim", metavar="CLAIM_OR_ID")
@options.as_of
@options.known_at
@click.option("--url", metavar="U", help="Ask only this source.")
@options.scope
@options.demands
@judge_option
def govern(session: Session, **given: Any) -> None:
    """Say which source, version and date govern a claim.

    With a judge the claim needs no citation: the store finds passages, and has them judged.

    The exit status is 1 for every verdict but verified.
    """
    ruling = session.store.govern(**given)
    session.finish(ruling, rulings.ruling, Status.of_check(ruling.verdict is Verdict.VERIFIED))


@command("find 'refund window'", "find '\"class action\" OR arbitration' --per-source")
@click.argument("text")
@click.option("--limit", metavar="N", default=10, show_default=True, help="How many hits.")
@click.option("--offset", metavar="N", default=0, help="How many to skip.")
@options.as_of
@click.option("--url-prefix", metavar="P", multiple=True, help="A host, or the start of a URL.")
@click.option("--kind", type=click.Choice([kind.value for kind in HitKind], False), multiple=True)
@click.option("--max-age", metavar="30d", help="Only what was seen this lately.")
@options.min_authority("Only sources of this tier or higher.")
@click.option("--per-source", is_flag=True, help="One row a source: match, no_match, no_snapshot.")
def find(session: Session, **given: Any) -> None:
    """Search pages, leads, claims, saved answers and earlier queries.

    Any text is a query. Words are stemmed and optional, "quoted words" must stand together, and
    OR separates alternatives.
    """
    session.finish(session.store.find(**given), hits.found)


@command("check answer.md --judge local --fetch --save", "check claims.json --max-age 30d")
@click.argument("answer", metavar="FILE_OR_CALL_ID")
@click.option("--fetch", is_flag=True, help="First fetch the pages that the store lacks.")
@options.allow_private
@click.option("--save", is_flag=True, help="Record the answer, its citations and its verdicts.")
@click.option("--question", metavar="TEXT", help="What it answers, to be saved with it.")
@click.option("--allow-uncited", is_flag=True, help="Pass uncited sentences with no new value.")
@options.as_of
@options.demands
@judge_option
def check(session: Session, answer: str, **given: Any) -> None:
    """Audit a whole answer, claim by claim.

    The answer is Markdown with links or numbered references, a provider's answer (a file, or the
    id of a stored call), or a JSON or CSV list of claim, url, quote and as_of. - is standard
    input. With a judge, a sentence may be in its own words, and needs only a link, or nothing.

    The exit status is 1 unless every sentence is verified, by its own link if it has one.
    """
    content = sys.stdin.buffer.read() if answer == "-" else None
    checked = session.store.check(None if content is not None else answer, text=content, **given)
    if checked.fetched:
        receipts.complain_about(checked.fetched)
    session.finish(checked, answers.check, Status.of_check(checked.ok))


@command("answer ans_5d02e7")
@click.argument("id")
def answer(session: Session, id: str) -> None:
    """Show a saved answer's verdicts, then and now."""
    session.finish(session.store.answer(id), answers.answer)
