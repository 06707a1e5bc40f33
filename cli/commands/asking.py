"""Commands that ask what the evidence says."""

from typing import Any

import click

from evidence_store.models.claims import Verdict

from .. import options
from ..printing import rulings
from ..session import Session, Status, command


@command("govern 'Refunds are accepted within 30 days.' --as-of 2026-03-01")
@click.argument("claim", metavar="CLAIM_OR_ID")
@options.as_of
@options.known_at
@click.option("--url", metavar="U", help="Ask only this source.")
@options.scope
@options.demands
def govern(session: Session, **given: Any) -> None:
    """Say which source, version and date govern a claim.

    The exit status is 1 for every verdict but verified.
    """
    ruling = session.store.govern(**given)
    session.finish(ruling, rulings.ruling, Status.of_check(ruling.verdict is Verdict.VERIFIED))
