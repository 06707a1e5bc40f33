"""The `serve` command."""

import click

from ..session import Session, command
from ..terminal import print_json, print_lines


@command("serve", "serve --port 0")
@click.option(
    "--port", default=8765, type=click.IntRange(0, 65535), show_default=True, help="0: any free."
)
def serve(session: Session, port: int) -> None:
    """Show the store as a read-only site, to this computer only.

    It has no login: everyone with an account on this computer can read it while it runs.
    """
    from . import serving

    def ready(url: str) -> None:
        if session.json:
            print_json({"url": url})
        else:
            print_lines([f"Serving {session.store.path} at {url} until Ctrl-C."])

    serving.serve(session.store, port, ready)
