"""The `mcp` command."""

from typing import Any

import click

from evidence_store.api import TOOLS

from ..session import Session, command, judge_option


@command("mcp --store ~/evidence --actor research-agent", "mcp --allow search --budget 5")
@click.option(
    "--allow",
    type=click.Choice(
        ["confirm", *(c.method.__name__ for c in TOOLS if c.tool and c.tool.needs_allow)]
    ),
    multiple=True,
    help="Turn on something that agents may otherwise not do.",
)
@click.option("--allow-private", is_flag=True, help="Let them fetch private addresses.")
@click.option("--budget", metavar="USD", help="Refuse searches once recorded spend reaches this.")
@click.option("--sql-seconds", type=click.FloatRange(0.1), default=10, help="Time for one query.")
@judge_option
def mcp(session: Session, **permitted: Any) -> None:
    """Serve the store to an agent, as an MCP server on stdio.

    Several servers may share one store.
    """
    from .serving import server
    from .tools import Permissions

    server(session.store, Permissions(**permitted)).run("stdio")
