"""The command that serves agents."""

import click

from ..session import Session, command, judge_option


@command("mcp --store ~/evidence --actor research-agent", "mcp --allow search --budget 5")
@click.option(
    "--allow",
    type=click.Choice(["confirm", "signoff", "authority", "erase", "search"]),
    multiple=True,
    help="Turn on something that agents may otherwise not do.",
)
@click.option("--allow-private", is_flag=True, help="Let them fetch private addresses.")
@click.option("--budget", metavar="USD", help="Refuse searches once recorded spend reaches this.")
@click.option("--sql-seconds", type=click.FloatRange(0.1), default=10, help="Time for one query.")
@judge_option
def mcp(
    session: Session,
    allow: tuple[str, ...],
    allow_private: bool,
    budget: str | None,
    sql_seconds: float,
) -> None:
    """Serve the store to an agent, as an MCP server on stdio.

    Several servers may share one store.
    """
    from ..agents import server
    from ..agents.powers import Powers

    server(session.store, Powers(allow, allow_private, budget, sql_seconds)).run("stdio")
