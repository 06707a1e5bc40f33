"""Gather all that a page says of its dates, and choose at most one for each role."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby, islice
from types import MappingProxyType
from typing import TYPE_CHECKING

from evidence_store.models.base import storable
from evidence_store.models.dates import DateCandidate, DateRole
from evidence_store.models.texts import Text
from evidence_store.reading.dates.lines import stated_in_lines
from evidence_store.reading.dates.metadata import stated_in_fields, stated_in_html
from evidence_store.reading.dates.order import DateOrder, is_possible
from evidence_store.reading.dates.ownership import Ownership
from evidence_store.reading.dates.statements import Standing, Statement

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_STATEMENTS = 500
"""From the text, and again from the markup. A page with more is a listing."""

_PLACEHOLDERS = ("0001-01-01", "1899-12-3", "1900-01-01", "1969-12-31", "1970-01-01")


def find_dates(
    text: Text,
    *,
    tree: HtmlElement | None,
    url: str,
    fetched_at: datetime | None,
    metadata: Mapping[str, str] = MappingProxyType({}),
) -> tuple[DateCandidate, ...]:
    """Every statement of when the page was published, modified or takes effect.

    `tree` is the parsed HTML, which is left as it is. `metadata` is a PDF's information
    dictionary or Markdown's front matter.
    """
    statements = list(stated_in_fields(metadata))
    ownership = None
    if tree is not None:
        ownership = Ownership(tree, text, url)
        statements += islice(stated_in_html(tree, ownership), MAX_STATEMENTS)
    statements += islice(stated_in_lines(text, url, ownership), MAX_STATEMENTS)

    order = DateOrder(text, statements, url, fetched_at)
    values = {statement: order.settle(statement) for statement in statements}
    credible = [s for s, value in values.items() if _is_credible(s, value, fetched_at)]
    chosen = [_choose([s for s in credible if s.role is role], values) for role in DateRole]
    return tuple(
        DateCandidate(
            role=statement.role,
            value=value,
            precision=statement.written.precision if value else None,
            basis=statement.basis,
            raw=storable(statement.raw),
            place=storable(statement.place),
            block=statement.block,
            chosen=statement in chosen,
        )
        for statement, value in values.items()
    )


def _is_credible(statement: Statement, value: str | None, fetched_at: datetime | None) -> bool:
    if statement.standing is Standing.ASIDE:
        return False
    return value is None or (
        is_possible(statement.role, value, fetched_at) and not value.startswith(_PLACEHOLDERS)
    )


def _choose(
    statements: Sequence[Statement], values: Mapping[Statement, str | None]
) -> Statement | None:
    """The statement of the highest standing, unless one of equal standing disagrees."""
    ranked = sorted(statements, key=lambda statement: statement.standing)
    for _, group in groupby(ranked, key=lambda statement: statement.standing):
        peers = list(group)
        days = {value[:10] for peer in peers if (value := values[peer])}
        fullest = max(days, key=len, default=None)
        if fullest and all(values[peer] for peer in peers) and all(map(fullest.startswith, days)):
            winners = (p for p in peers if not p.qualified and str(values[p]).startswith(fullest))
            return next(winners, None)
        if peers[0].role is DateRole.EFFECTIVE:
            return None  # It starts versions, so a lesser statement cannot break the tie.
    return None
