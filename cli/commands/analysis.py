"""Commands for analysts."""

import sys

import click

from evidence_store.text_files import text_of

from .. import options
from ..printing import rows
from ..progress import progress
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
    query = text_of(sys.stdin.buffer.read()) if query == "-" else query
    if output and form == "table":
        raise click.UsageError("A table is for a terminal. With -o, choose another --format.")
    if output:
        written = session.store.sql_to(output, query, param, format=form)
        result = {"path": output, "rows": written}
        session.finish(result, lambda _: [f"Wrote {count(written, 'row')} to {output}."])
    elif session.json or form not in (None, "table"):
        with text_output() as stdout:
            session.store.sql_to(stdout, query, param, format="json" if session.json else form)
    else:
        session.finish(session.store.sql(query, param), rows.rows)


@command(
    "export --parquet s3://bucket/evidence", "export --duckdb copy.duckdb --warc pages.warc.gz"
)
@click.option("--duckdb", metavar="FILE", help="A copy of the database, for any DuckDB client.")
@click.option("--warc", metavar="FILE", help="Every snapshot. Gzipped if the name ends in .gz.")
@click.option(
    "--parquet",
    metavar="DIR_OR_S3_URL",
    help="The views as a dataset, which several stores may share. Only what changed is written.",
)
@click.option(
    "--memory", metavar="MB", type=int, help="DuckDB's limit. Default: 512, or up to 2048 at need."
)
def export(
    session: Session, duckdb: str | None, warc: str | None, parquet: str | None, memory: int | None
) -> None:
    """Write the store as DuckDB, WARC or Parquet.

    All that one run writes shows the same moment. It is safe to repeat or interrupt, and others
    may go on writing meanwhile.
    """
    with progress("Wrote") as show:
        written = session.store.export(
            duckdb=duckdb, warc=warc, parquet=parquet, memory=memory, progress=show
        )
    session.finish(written, rows.export)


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
