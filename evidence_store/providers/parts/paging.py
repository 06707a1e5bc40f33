"""Lists that come a page at a time."""

from evidence_store.models.calls import Level, Notice
from evidence_store.providers.wire.node import Node


def more_pages(cursor: Node) -> tuple[Notice, ...]:
    more = Notice(level=Level.WARNING, code="more_pages", message="The list goes on.")
    return (more,) if cursor else ()
