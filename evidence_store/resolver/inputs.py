"""Running a query of the resolver on just the rows that it can read.

The query's macros say which tables those are, and `storage.kinds` says which rows of them.
"""

from collections.abc import Collection, Iterable, Mapping

from evidence_store.resolver import plans
from evidence_store.resolver.extracts import Extract
from evidence_store.storage.kinds import KINDS
from evidence_store.storage.locators import Key
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, sha256

Supposed = Mapping[str, list[Row]]
"""By table: rows that a question would add to the record, if it were saved."""

_JOINS = {column: keys for kind in KINDS.values() for column, keys in kind.resolver_reads.items()}


def run(
    reader: Reader, query: str, supposed: Supposed | None = None, **given: Collection[Key]
) -> list[Row]:
    """`given` has the keys to start from: `sources`, `statements` or `entries`.

    Each is also a parameter of the query, as JSON.
    """
    found = extract(reader, plans.tables_of(query), supposed, **given)
    return found.run(query, **{name: sorted(keys) for name, keys in given.items()})


def extract(
    reader: Reader,
    tables: Collection[str],
    supposed: Supposed | None = None,
    **given: Iterable[Key],
) -> Extract:
    found, begun = Extract(reader), set()

    def values(origin: str) -> Iterable[Key]:
        if origin.startswith("$"):
            return given.get(origin[1:], ())
        take(origin.partition(".")[0])
        return found.values(origin)

    def take(table: str) -> None:
        if table in begun:
            return
        begun.add(table)
        found.suppose(table, (supposed or {}).get(table, ()))
        for column in (column for column in _JOINS if column.startswith(f"{table}.")):
            origins = _JOINS[column]
            keys = None if origins is None else {key for one in origins for key in values(one)}
            if keys and column.endswith("_key"):  # all that an erasure leaves of a URL
                keys = {sha256(str(key).encode()) for key in keys}
            found.take(column, keys)

    for table in tables:
        take(table)
    return found
