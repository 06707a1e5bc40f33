"""Commands for analysts."""

import sys

import click

from .. import options
from ..printing import rows
from ..session import Session, command
from ..terminal import count, text_output


@command(
    "sql \"SELECT claim, verdict FROM governing(as_of := '2026-03-01')\"",
    "sql 'FROM changes WHERE url = $url' --param url=https://example.com/terms -o changes.csv",
)
@click.argument("query")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "jsonl", "parquet"], False),
    help="Default: the ending of -o, or else table.",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this file.")
@click.option(
    "--param", metavar="NAME=TEXT", multiple=True, callback=options.pairs, help="Fills $NAME."
)
def sql(
    session: Session, query: str, form: str | None, output: str | None, param: dict[str, str]
) -> None:
    """Run one SELECT on the store's views.

    - reads the query from standard input. The query cannot write, or touch other files.
    """
    query = sys.stdin.read() if query == "-" else query
    if output:
        written = session.store.sql_to(output, query, param, format=form)
        result = {"path": output, "rows": written}
        session.finish(result, lambda _: [f"Wrote {count(written, 'row')} to {output}."])
    elif session.json or form not in (None, "table"):
        with text_output() as stdout:
            session.store.sql_to(stdout, query, param, format="json" if session.json else form)
    else:
        session.finish(session.store.sql(query, param), rows.rows)


@command("shell")
def shell(session: Session) -> None:
    """Query the store interactively.

    It holds the store only while a query runs, so it stops no one.
    """
    from ..shell import Shell

    Shell(session.store).run()


@command("status")
def status(session: Session) -> None:
    """Show the store at a glance."""
    session.finish(session.store.status(), rows.status)
