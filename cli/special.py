"""Behaviour that only the command line has: standard input, prompts and servers."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import click

from evidence_store.api.analysing import Analysing
from evidence_store.api.proving import Proving
from evidence_store.errors import InputError
from evidence_store.models.captures import Quality
from evidence_store.models.reports import Report

from .building import Extension, pairs
from .session import ExitStatus, Session, command
from .site.command import serve
from .terminal import Verbatim, complain, count, text_output

Method = Callable[..., Any]


_LIST = click.option(
    "--list", "listing", type=click.File("rb"), help="A file of URLs, one on each line."
)


def _listed(listing: BinaryIO | None) -> list[str]:
    from evidence_store.formats.text_files import MAX_BYTES
    from evidence_store.formats.url_lists import urls_in

    return list(urls_in(listing.read(MAX_BYTES + 1))) if listing else []


@click.argument("urls", nargs=-1)
@_LIST
def _watch(
    _: Session, watch: Method, urls: list[str], listing: BinaryIO | None, **given: Any
) -> Any:
    named = [*urls, *_listed(listing)]
    if listing and not named:
        raise InputError("The list has no URL. Write one on each line.")
    return watch(named, **given)


@click.option("-o", "--output", metavar="FILE", type=Path, help="Write a digest, as HTML.")
def _diff(session: Session, diff: Method, output: Path | None, **given: Any) -> Any:
    found = diff(**given, output=output)
    if output:
        session.finish(found, [f"Wrote the digest to {output}. Open it in a browser."])
    return found


@click.argument("urls", nargs=-1)
@_LIST
def _fetch(
    session: Session, fetch: Method, urls: list[str], listing: BinaryIO | None, **given: Any
) -> Any:
    if not urls and not listing:
        raise click.UsageError("Give a URL, or a file of them with --list.")
    taken = fetch([*urls, *_listed(listing)], **given)
    # Only a live fetch exits 3 for this. Ingesting an archived failure does not.
    if any(snapshot.quality is Quality.UNREACHABLE for snapshot in taken.snapshots):
        session.status = ExitStatus.TROUBLE
    return taken


@click.argument("answer", metavar="[FILE_OR_CALL_ID]", required=False)
def _check(_: Session, check: Method, answer: str | None, **given: Any) -> Any:
    if answer == "-":
        return check(**given | {"text": sys.stdin.buffer.read()})
    return check(answer, **given)


@click.option("--main", is_flag=True, help="Leave out navigation and other boilerplate.")
def _text(session: Session, text: Method, main: bool, **given: Any) -> None:
    from .printing.pages import warn_about

    page = text(**given)
    warn_about(page)
    session.finish(page, [Verbatim(page.main_text if main else page.text)])


@click.argument("statements", metavar="FILE", type=click.File("rb"))
@click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"], False), help="What to print."
)
def _matrix(
    session: Session, matrix: Method, statements: BinaryIO, form: str | None, **given: Any
) -> Any:
    from evidence_store.formats.text_files import MAX_BYTES
    from evidence_store.matrices.spreadsheet import as_csv
    from evidence_store.matrices.statements import statements_in

    from .printing.matrices import left_out

    made = matrix(statements_in(statements.read(MAX_BYTES + 1)), **given)
    session.json |= form == "json"
    if (session.json or form == "csv") and (missing := left_out(made)):
        complain(f"Left out {missing}")  # the table says so itself
    if form == "csv":
        status = ExitStatus.TROUBLE if made.failures else ExitStatus.DONE
        session.finish(made, [Verbatim(as_csv(made).replace("\r\n", "\n").rstrip())], status)
    return made


def _search(_: Session, search: Method, **given: Any) -> Any:
    for name in ("include_domains", "exclude_domains"):
        given[name] = [host for each in given[name] for host in each.split(",") if host.strip()]
    return search(**given)


@click.argument("body", metavar="FILE", type=click.File("rb"))
@click.option("-H", "--header", "headers", metavar="'K: V'", multiple=True, help="Of the delivery.")
@click.option("--secret-env", "secret", metavar="NAME", help="The variable that has the secret.")
def _webhook(
    _: Session, webhook: Method, body: BinaryIO, headers: list[str], secret: str, **given: Any
) -> Any:
    parts = [header.partition(":") for header in headers]
    if not all(colon for _, colon, _ in parts):
        raise click.BadParameter("write each like 'Exa-Signature: t=1772445600,v1=5257a8'.")
    if secret and not os.environ.get(secret):
        raise InputError("The variable that --secret-env names is not set. Give its name.")
    named = {name.strip(): value.strip() for name, _, value in parts}
    return webhook(body.read(), named, secret=secret and os.environ[secret], **given)


@click.option("-o", "--output", metavar="FILE", required=True, type=Path, help="The HTML to write.")
def _report(session: Session, report: Method, output: Path, **given: Any) -> None:
    made: Report = report(**given, output=output)
    if made.intact is False:
        complain("The store failed its check. `evidence-store verify` names the problems.")
    said = f"Wrote the {made.kind} report to {output}. Open it in a browser."
    session.finish(made, [said], ExitStatus.of_check(made.intact is not False))


@click.argument("target", metavar="[ID_OR_URL]", required=False)
@click.option("--reason", default="", help="Why. With no target, the holds are listed.")
def _hold(session: Session, hold: Method, target: str | None, reason: str) -> Any:
    from .printing.audit import holds

    if target is None:
        session.finish(found := session.store.holds(), holds(found))
    return hold(target, reason=reason)


def _authorities(session: Session, authorities: Method) -> None:
    from .printing.rulings import authority_rules

    session.finish(rules := authorities(), authority_rules(rules))


EXTENDED: dict[str, Extension] = {
    "authority list": _authorities,
    "check": _check,
    "diff": _diff,
    "fetch": _fetch,
    "hold": _hold,
    "matrix": _matrix,
    "report": _report,
    "search": _search,
    "text": _text,
    "watch": _watch,
    "webhook": _webhook,
}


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
@click.option("--param", metavar="NAME=TEXT", multiple=True, callback=pairs, help="Fills $NAME.")
def sql(
    session: Session, query: str, form: str | None, output: str | None, param: dict[str, str]
) -> None:
    """Run one SELECT on the store's views.

    - reads the query from standard input. The query cannot write, or touch other files.
    """
    from evidence_store.formats.text_files import text_of

    from .printing.rows import rows

    query = text_of(sys.stdin.buffer.read()) if query == "-" else query
    if output and form == "table":
        raise click.UsageError("A table is for a terminal. With -o, choose another --format.")
    if output:
        written = session.store.sql_to(output, query, param, format=form)
        result = {"path": output, "rows": written}
        session.finish(result, [f"Wrote {count(written, 'row')} to {output}."])
    elif session.json or form not in (None, "table"):
        with text_output() as stdout:
            session.store.sql_to(stdout, query, param, format="json" if session.json else form)
    else:
        session.finish(found := session.store.sql(query, param), rows(found))


@command("shell")
def shell(session: Session) -> None:
    """Query the store interactively.

    It holds the store only while a query runs, so it stops no one.
    """
    from .shell import Shell

    Shell(session.store).run()


OWN: dict[type, list[click.Command]] = {Analysing: [sql, shell], Proving: [serve]}
"""Commands that are no one method of `Store`, by the heading that they stand under."""
