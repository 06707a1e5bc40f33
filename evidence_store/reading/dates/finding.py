"""Gather all that a page says of its dates."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING

from evidence_store.models.base import storable
from evidence_store.models.dates import DateCandidate
from evidence_store.models.texts import Text
from evidence_store.reading.dates.choosing import choose
from evidence_store.reading.dates.lines import stated_in_lines
from evidence_store.reading.dates.metadata import stated_in_fields, stated_in_html
from evidence_store.reading.dates.order import DateOrder
from evidence_store.reading.dates.ownership import Ownership

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_STATEMENTS = 500
"""From the text, and again from the markup. A page with more is a listing."""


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
    chosen = choose(values, fetched_at)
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
