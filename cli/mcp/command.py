"""The `mcp` command."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from evidence_store.api import TOOLS
from evidence_store.models.claims import Assurance

from ..session import Session, command, judge_option
from ..terminal import complain, print_json, print_lines

POWERS = ["confirm", "sql", *(c.method.__name__ for c in TOOLS if c.tool and c.tool.needs_allow)]
_LOOPBACK = "127.0.0.1"


@command(
    "mcp --brief --store ~/evidence --actor research-agent",
    "mcp --brief --judge local --min-assurance judged",
    "mcp --brief --http 8766 --tokens tokens.txt",
)
@click.option("--brief", is_flag=True, help="Small replies, with advice as calls of tools.")
@click.option(
    "--allow",
    type=click.Choice(POWERS),
    multiple=True,
    help="Turn on something that agents may otherwise not do.",
)
@click.option("--allow-private", is_flag=True, help="Let them fetch private addresses.")
@click.option("--budget", metavar="USD", help="Refuse searches once recorded spend reaches this.")
@click.option("--sql-seconds", type=click.FloatRange(0.1), default=10, help="Time for one query.")
@judge_option
@click.option(
    "--min-assurance",
    type=click.Choice(Assurance, case_sensitive=False),
    help="Verify only by this level or higher. No agent can lower it.",
)
@click.option(
    "--http", metavar="PORT", type=click.IntRange(0, 65535), help="Serve HTTP. 0: any free port."
)
@click.option("--tokens", metavar="FILE", type=Path, help="Lines of: ACTOR TOKEN [POWER...]")
@click.option("--bind", metavar="ADDRESS", help=f"Where to listen. Default: {_LOOPBACK}.")
@click.option("--host", metavar="NAME", multiple=True, help="A name that clients reach it by.")
def mcp(
    session: Session,
    http: int | None,
    tokens: Path | None,
    bind: str | None,
    host: tuple[str, ...],
    **options: Any,
) -> None:
    """Serve the store to agents, as an MCP server.

    It speaks on stdio, or with --http to all who have a token. Several servers may share one store.
    """
    from evidence_store import Store

    from .sdk import serve_stdio
    from .serving import server
    from .tokens import READ_ONLY, read_holders
    from .tools import Permissions

    permitted = Permissions(**options)
    if http is None:
        if tokens or bind or host:
            raise click.UsageError("--tokens, --bind and --host go with --http PORT.")
        serve_stdio(server(session.store, permitted))
        return
    if not tokens:
        raise click.UsageError("--http needs --tokens FILE, with lines of: ACTOR TOKEN [POWER...]")
    if permitted.allow:
        raise click.UsageError("With --http, give powers in the tokens file, not with --allow.")
    from .http import serve

    servers = {
        holder: server(
            Store(session.folder, actor=holder.actor, judge=session.judge),
            replace(permitted, allow=holder.powers, read_only=READ_ONLY in holder.powers),
        )
        for holder in read_holders(tokens, POWERS)
    }

    def ready(url: str) -> None:
        if bind not in (None, _LOOPBACK, "::1", "localhost"):
            complain("Tokens cross the network as plain text. Put a proxy with TLS in front.")
        if session.json:
            print_json({"url": url})
        else:
            print_lines([f"Serving {session.store.path} at {url} until Ctrl-C."])

    serve(servers, bind or _LOOPBACK, http, host, ready)
