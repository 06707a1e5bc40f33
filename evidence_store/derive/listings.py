"""Which of a server's tool lists an MCP call is held against."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical
from evidence_store.models.tools import ToolSchema

_PAGES = """
    SELECT c.id, c.seq, c.endpoint, c.retrieved_at, p.seq AS parse_seq, t.names,
        p.seq IN (SELECT seq FROM record.notices WHERE code = 'more_pages') AS goes_on
    FROM (SELECT seq, list(name) AS names FROM record.tool_schemas GROUP BY seq) AS t
    JOIN resolver.parses($up_to) AS p USING (seq)
    JOIN record.calls AS c ON c.id = p.call_id
    ORDER BY c.retrieved_at NULLS FIRST, c.seq
"""


@dataclass(frozen=True)
class Listing:
    id: str | None = None
    """The call that listed the tool, or that ended a list without it."""
    schemas: tuple[ToolSchema, ...] = ()


def listings_for(reader: Reader, tools: dict[str, str]) -> dict[str, Listing]:
    """For stored calls and their tools: the server's last list before each, or else its first."""
    if not tools:
        return {}
    lists = _lists(reader)
    calls = reader.rows(
        "SELECT id, seq, endpoint, retrieved_at FROM record.calls"
        " WHERE id IN (SELECT unnest($ids::JSON::VARCHAR[]))",
        ids=canonical(list(tools)),
    )

    @cache
    def schemas(seq: int) -> tuple[ToolSchema, ...]:
        query = "SELECT * EXCLUDE (seq, n) FROM record.tool_schemas WHERE seq = $seq ORDER BY n"
        return tuple(map(ToolSchema.model_validate, reader.rows(query, seq=seq)))

    return {
        call["id"]: Listing(page["id"], schemas(page["parse_seq"]))
        for call in calls
        if (page := _page(call, tools[call["id"]], lists[call["endpoint"]]))
    }


def relisted(reader: Reader, endpoints: Collection[str | None]) -> Iterator[str]:
    """The calls to these servers that were held against another list than they would be now."""
    calls = reader.rows(
        """
        SELECT c.id, p.tool, p.listing_id
        FROM resolver.parses($up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
        WHERE p.tool IS NOT NULL AND list_contains($endpoints::VARCHAR[], coalesce(c.endpoint, ''))
        ORDER BY c.seq
        """,
        endpoints=[endpoint or "" for endpoint in endpoints],
    )
    listings = listings_for(reader, {call["id"]: call["tool"] for call in calls})
    return (c["id"] for c in calls if listings.get(c["id"], Listing()).id != c["listing_id"])


def _lists(reader: Reader) -> dict[str | None, list[list[Row]]]:
    """By endpoint, oldest first, each as its pages."""
    found: dict[str | None, list[list[Row]]] = defaultdict(list)
    for page in reader.rows(_PAGES):
        lists = found[page["endpoint"]]
        if lists and lists[-1][-1]["goes_on"]:
            lists[-1].append(page)
        else:
            lists.append([page])
    return found


def _page(call: Row, tool: str, lists: list[list[Row]]) -> Row | None:
    if call["endpoint"] is None:  # the server is unknown, so only the tool's name can tell
        lists = [pages for pages in lists if any(tool in page["names"] for page in pages)]
    if not lists:
        return None
    pages = next((each for each in reversed(lists) if _precedes(each[0], call)), lists[0])
    # Only a whole list can show that a tool is missing.
    lacking = None if pages[-1]["goes_on"] else pages[-1]
    return next((page for page in pages if tool in page["names"]), lacking)


def _precedes(page: Row, call: Row) -> bool:
    by = "retrieved_at" if page["retrieved_at"] and call["retrieved_at"] else "seq"
    return bool(page[by] <= call[by])
