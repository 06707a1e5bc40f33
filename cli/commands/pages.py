"""Commands that read what the store holds of a page."""

from typing import Any

import click

from evidence_store.models.passages import Presence

from .. import options
from ..printing import pages, passages
from ..session import Session, Status, command
from ..terminal import Verbatim


@command("locate 'within 30 days' --url https://example.com/terms --as-of 2026-03-01")
@click.argument("quote")
@click.option("--url", metavar="U", required=True, help="The source.")
@options.as_of
@options.hints
def locate(session: Session, **given: Any) -> None:
    """Say whether a quote was on a page at a time.

    It looks in the last content snapshot at or before --as-of. The exit status is 1 unless the
    quote is present.
    """
    found = session.store.locate(**given)
    pages.warn_of_erased(found.newer_erased)
    session.finish(found, passages.location, Status.of_check(found.status is Presence.PRESENT))


@command("history https://example.com/terms")
@click.argument("url")
def history(session: Session, url: str) -> None:
    """List a source's snapshots and versions."""
    session.finish(session.store.history(url), pages.history)


@command("text https://example.com/terms --as-of 2026-03-01")
@click.argument("url")
@options.as_of
@click.option("--main", is_flag=True, help="Leave out navigation and other boilerplate.")
def text(session: Session, main: bool, **given: Any) -> None:
    """Print a page's text as it was at a time."""
    page = session.store.text(**given)
    pages.warn_of_erased(page.newer_erased)
    session.finish(page, lambda page: [Verbatim(page.main_text if main else page.text)])


@command("read https://example.com/terms --heading Refunds")
@click.argument("url")
@click.option("--heading", metavar="TEXT", help="Only the section under this heading.")
@click.option("--start", type=int, help="The offset to start at. Default: the main text.")
@click.option("--length", default=4000, show_default=True, help="How many characters at most.")
@options.as_of
def read(session: Session, **given: Any) -> None:
    """Print a part of a page, by heading or by range."""
    part = session.store.read(**given)
    pages.warn_of_erased(part.newer_erased)
    session.finish(part, pages.excerpt)


@command("diff https://example.com/terms", "diff --since 2026-01-01 --match arbitration")
@click.argument("url", required=False)
@click.option("--since", metavar="T", help="Only changes that were first seen from then on.")
@click.option("--match", metavar="TEXT", help="Only changes with this in their words or headings.")
@click.option("--from", "from_version", type=int, help="Compare this version with a later one.")
@click.option("--to", "to_version", type=int, help="Compare this version with an earlier one.")
def diff(session: Session, **given: Any) -> None:
    """Show the words that changed, in one source or in all."""
    session.finish(session.store.diff(**given), pages.diff)
