"""Options that several commands take."""

from collections.abc import Callable

import click

from evidence_store.models.claims import Assurance, Tier

from .session import Function


def together(*options: Callable[[Function], Function]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def pairs(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in typed:
        key, equals, value = pair.partition("=")
        if not equals or key in found:
            raise click.BadParameter(f"{pair!r}: give each key once, like key=value.")
        found[key] = value
    return found


as_of = click.option(
    "--as-of", metavar="T", help="The date asked about. A bare date is the end of that day, UTC."
)
known_at = click.option("--known-at", metavar="T", help="Hide all that was recorded later.")
allow_private = click.option(
    "--allow-private", is_flag=True, help="Allow private and loopback addresses."
)
scope = click.option(
    "--scope",
    metavar="K=V",
    multiple=True,
    callback=pairs,
    help="What the claim is said of, such as operation=PutObject.",
)


def min_authority(help: str) -> Callable[[Function], Function]:
    def complete(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
        return [tier.value for tier in Tier if tier is not Tier.EXCLUDED and tier.startswith(typed)]

    return click.option("--min-authority", metavar="TIER", shell_complete=complete, help=help)


def hints(function: Function) -> Function:
    return together(
        click.option("--heading", metavar="TEXT", help="For a repeated quote: its heading."),
        click.option("--prefix", metavar="TEXT", help="For a repeated quote: the words before."),
        click.option("--suffix", metavar="TEXT", help="For a repeated quote: the words after."),
        click.option("--occurrence", type=int, help="For a repeated quote: which one, from 1."),
    )(function)


def demands(function: Function) -> Function:
    return together(
        click.option("--max-age", metavar="30d", help="Verify only by what was seen this lately."),
        min_authority("Verify only by this tier or higher."),
        click.option(
            "--min-assurance",
            type=click.Choice([level.value for level in Assurance], False),
            help="Verify only by this level or higher.",
        ),
        click.option("--require-review", is_flag=True, help="Verify only what is signed off."),
    )(function)


def fetching(function: Function) -> Function:
    return together(
        allow_private,
        click.option("--ignore-robots", is_flag=True, help="Fetch what robots.txt disallows."),
        click.option("--timeout", default=30.0, show_default=True, help="Seconds for each URL."),
    )(function)
