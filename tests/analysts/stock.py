"""Holding a stock client's rows against `Store.sql`."""

import json
from datetime import UTC, datetime
from functools import cache

_TIME = "TIMESTAMP WITH TIME ZONE"


def same_rows(client, store, query):
    """The client hands over its values as text, with times in its own zone."""
    columns, ours = _ours(store, query)
    query = query.strip().rstrip(";")
    assert [tuple(row[:2]) for row in client(f"DESCRIBE {query}")] == columns, query
    # Python cannot hold the years 1 and 9999 in every zone.
    cells = (f'epoch_us("{name}")' if kind == _TIME else f'"{name}"' for name, kind in columns)
    theirs = client(f"SELECT {', '.join(cells)} FROM ({query})")
    assert sorted(map(json.dumps, theirs)) == ours, query
    return theirs


@cache
def _ours(store, query):
    columns = [(c["column_name"], c["column_type"]) for c in store.sql(f"DESCRIBE {query}")]
    rows = [json.dumps([*row.values()], default=_as_handed_over) for row in store.sql(query)]
    return columns, sorted(rows)


def _as_handed_over(value):
    if isinstance(value, datetime):
        return (value - datetime.fromtimestamp(0, UTC)) // datetime.resolution
    return str(value)
