"""Commands for people who review the record."""

from pathlib import Path
from typing import Any

import click

from .. import options
from ..session import Session, Status, command
from ..terminal import complain, print_json, print_lines


@command(
    "report ans_5d02e7 -o answer.html",
    "report 'Refunds are accepted within 30 days.' --as-of 2026-03-01 -o claim.html",
)
@click.argument("subject")
@click.option(
    "-o", "--output", metavar="FILE", required=True, type=Path, help="Where to write the HTML."
)
@options.as_of
@options.known_at
@options.scope
@click.option("--verify/--no-verify", default=True, help="Check the whole store. Default: yes.")
@click.option("--against", metavar="CHECKPOINT", help="A checkpoint that was kept elsewhere.")
@click.option("--key", metavar="KEY", help="Who must have signed it: a verifier key or its file.")
def report(session: Session, output: Path, **given: Any) -> None:
    """Write one HTML file on a claim, an answer or a source, for a person to read.

    SUBJECT is a claim in words, the id of a claim, citation or answer, or a URL. A claim's report
    sets the time named by --as-of and --known-at against now.

    The exit status is 1 when the store fails its check. The report is written, and says so.
    """
    made = session.store.report(**given, output=output)
    if made.intact is False:
        complain("The store failed its check. `evidence-store verify` names the problems.")
    said = f"Wrote the {made.kind} report to {output}. Open it in a browser."
    session.finish(made, lambda _: [said], Status.of_check(made.intact is not False))


@command("serve", "serve --port 0")
@click.option(
    "--port", default=8765, type=click.IntRange(0, 65535), show_default=True, help="0: any free."
)
def serve(session: Session, port: int) -> None:
    """Show the store as a read-only site, to this computer only.

    It has no login: everyone with an account on this computer can read it while it runs.
    """
    from ..site import serving

    def ready(url: str) -> None:
        if session.json:
            print_json({"url": url})
        else:
            print_lines([f"Serving {session.store.path} at {url} until Ctrl-C."])

    serving.serve(session.store, port, ready)
