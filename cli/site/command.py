"""The `serve` command."""

import click

from ..session import Session, command
from ..terminal import print_json, print_lines


@command("serve", "serve --reviewer 'Dana Reyes' --port 0")
@click.option(
    "--port", default=8765, type=click.IntRange(0, 65535), show_default=True, help="0: any free."
)
@click.option("--reviewer", metavar="NAME", help="Review in the browser, under this name.")
def serve(session: Session, port: int, reviewer: str | None) -> None:
    """Show the store as a site, to this computer only.

    Everyone with an account on this computer can read it while it runs. It writes only with
    --reviewer, and only for whoever has the secret address that it prints.
    """
    from . import serving

    if reviewer is not None and not (reviewer := reviewer.strip()):
        raise click.BadParameter("give a name.", param_hint="--reviewer")

    def ready(url: str) -> None:
        if session.json:
            print_json({"url": url})
        else:
            secret = [f"Whoever has that address can write as {reviewer}."] if reviewer else []
            print_lines([f"Serving {session.store.path} at {url} until Ctrl-C.", *secret])

    serving.serve(session.store, port, reviewer, ready)
