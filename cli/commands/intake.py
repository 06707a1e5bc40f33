"""Commands that bring pages and responses in."""

from typing import Any

import click

from evidence_store.models.captures import Quality
from evidence_store.models.receipts import Receipt

from .. import options
from ..printing import receipts
from ..progress import progress
from ..session import Session, Status, command, cores, judge_option

_jobs = click.option(
    "--jobs", type=click.IntRange(1), default=cores, help="Processes to read pages with."
)


@command(
    "ingest responses/ crawl.warc.gz",
    "ingest terms.html --url https://example.com/terms --fetched-at 2026-03-01",
)
@click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--url", metavar="U", help="For a saved page: where it is from.")
@click.option("--fetched-at", metavar="T", help="For a saved page: when it was saved.")
@click.option("--provider", metavar="P", help="For a response whose shape does not say.")
@click.option("--request", type=click.Path(), help="A file with the request that was sent.")
@click.option("--status", type=click.IntRange(100, 599), help="The response's HTTP status.")
@click.option("--retrieved-at", metavar="T", help="When the response arrived.")
@click.option("--account", metavar="LABEL", help="A label for the account, never its key.")
@_jobs
def ingest(session: Session, **given: Any) -> None:
    """Take in provider responses, WARC and HAR files, saved pages and folders.

    Each file is recognised by its content, and - is standard input. A bad file is reported, and
    the rest goes in. Taking the same thing in twice adds nothing.
    """
    with progress("Read") as show:
        taken = session.store.ingest(**given, progress=show)
    receipts.complain_about(taken)
    session.finish(taken, receipts.receipt, _status(taken))


@command("fetch https://example.com/terms", "fetch --list urls.txt")
@click.argument("urls", nargs=-1)
@click.option("--list", "listing", type=click.File("rb"), help="A file of URLs, one on each line.")
@options.fetching
def fetch(session: Session, urls: tuple[str, ...], listing: Any, **given: Any) -> None:
    """Fetch pages, and keep each as a snapshot.

    A failed fetch is kept too. The exit status is 3 if a server could not be reached.
    """
    from evidence_store.intake.url_lists import urls_in
    from evidence_store.text_files import MAX_BYTES

    if not urls and not listing:
        raise click.UsageError("Give a URL, or a file of them with --list.")
    wanted = [*urls, *(urls_in(listing.read(MAX_BYTES + 1)) if listing else ())]
    with progress("Fetched") as show:
        taken = session.store.fetch(wanted, **given, progress=show)
    receipts.complain_about(taken)
    unreachable = any(snapshot.quality is Quality.UNREACHABLE for snapshot in taken.snapshots)
    session.finish(taken, receipts.receipt, Status.TROUBLE if unreachable else _status(taken))


@command("recheck --older-than 7d")
@click.option("--older-than", metavar="7d", help="Leave out sources that were seen more lately.")
@options.fetching
@judge_option
def recheck(session: Session, **given: Any) -> None:
    """Fetch cited sources again, and report the verdicts that changed.

    With a judge, each new version is searched for the claims that rest on its source.

    For cron: the exit status is 1 if a verdict has changed since the last recheck, otherwise 3
    if a source could not be read or judged, otherwise 0.
    """
    with progress("Fetched") as show:
        checked = session.store.recheck(**given, progress=show)
    receipts.complain_about(checked.fetched)
    unchanged = Status.TROUBLE if checked.unchecked or checked.unjudged else Status.DONE
    session.finish(checked, receipts.recheck, Status.NEGATIVE if checked.changes else unchanged)


@command("reextract")
@click.argument("url", required=False)
@_jobs
def reextract(session: Session, **given: Any) -> None:
    """Read stored pages again after an upgrade, and report the verdicts that changed.

    Texts, qualities, versions, sightings and quotations are brought up to date, by appending. It
    can be interrupted, and run again.
    """
    with progress("Read") as show:
        done = session.store.reextract(**given, progress=show)
    session.finish(done, receipts.reextraction)


def _status(taken: Receipt) -> Status:
    return Status.TROUBLE if taken.trouble else Status.BAD_INPUT if taken.failures else Status.DONE
