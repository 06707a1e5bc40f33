"""Commands for analysts."""

from collections.abc import Iterator
from typing import Any

import click

from ..session import Session, command
from ..terminal import Line, count, dim, table


@command("sql \"SELECT claim, verdict FROM governing(as_of := '2026-03-01')\"")
@click.argument("query")
def sql(session: Session, query: str) -> None:
    """Run one SELECT on the store's views."""
    session.finish(session.store.sql(query), _rows)


def _rows(rows: list[dict[str, Any]]) -> Iterator[Line]:
    if rows:
        yield from table(list(rows[0]), (list(row.values()) for row in rows))
    yield dim(count(len(rows), "row"))
