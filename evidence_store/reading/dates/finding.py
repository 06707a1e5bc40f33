"""Gather all that a page says of its dates."""

from datetime import datetime
from itertools import islice

from evidence_store.models.base import storable
from evidence_store.models.dates import DateCandidate
from evidence_store.reading.dates.choosing import choose
from evidence_store.reading.dates.lines import stated_in_lines
from evidence_store.reading.dates.metadata import stated_in_fields, stated_in_html
from evidence_store.reading.dates.order import DateOrder
from evidence_store.reading.dates.ownership import Ownership
from evidence_store.reading.dates.statements import Certainty
from evidence_store.reading.dates.subjects import days_of_things
from evidence_store.reading.document import ParsedBody

MAX_STATEMENTS = 500
"""From the text, and again from the markup. A page with more is a listing."""
_UNLABELLED = (Certainty.MARKUP, Certainty.DATELINE)


def find_dates(
    document: ParsedBody, *, url: str, fetched_at: datetime | None
) -> tuple[DateCandidate, ...]:
    """Every statement of when the page was published, modified or takes effect."""
    text = document.text
    statements = list(stated_in_fields(document.metadata))
    ownership = None
    if (tree := document.tree) is not None:
        ownership = Ownership(tree, text, document.origins, url)
        statements += islice(stated_in_html(tree, ownership), MAX_STATEMENTS)
    if not document.is_listing:
        statements += islice(stated_in_lines(text, url, ownership), MAX_STATEMENTS)
    if tree is not None and any(s.standing in _UNLABELLED for s in statements):
        days = days_of_things(tree)
        statements = [
            s
            for s in statements
            if s.standing not in _UNLABELLED or days.isdisjoint(s.written.values)
        ]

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
