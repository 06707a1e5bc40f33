"""The ledger as the leaves of a Merkle tree, and its entries with the rows that they commit to.

Tables go by their whole names here, so that these queries also work from outside the store's
catalogue, where none of its macros can stand in for a function.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from evidence_store.audit.canonical import members
from evidence_store.audit.merkle import Subtree, leaf_hash, subtree_hashes
from evidence_store.db import schema
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, canonical, plain

_LEAF = ("actor", "digest", "kind", "recorded_at", "seq", "write_end")
_LEAVES_AT_ONCE = 50_000


def format_of(reader: Reader) -> int:
    version: int = reader.value("SELECT max(format_version) FROM evidence.record.format")
    return version


def tables(version: int = schema.FORMAT_VERSION) -> list[str]:
    """Those whose rows the entries of a store of that format commit to."""
    return sorted(schema.columns(version).keys() - {"ledger"})


def leaf_of(entry: Row) -> bytes:
    """The leaf hash of a plain entry. It lacks what an erasure removes: the salt and the id."""
    return leaf_hash(canonical({name: entry[name] for name in _LEAF}).encode())


def tree(reader: Reader, size: int, wanted: Collection[Subtree]) -> dict[Subtree, bytes]:
    return subtree_hashes(_leaves(reader, size), wanted)


def entries(reader: Reader, where: str) -> list[Row]:
    return list(map(plain, reader.rows(f"FROM evidence.record.ledger WHERE {where} ORDER BY seq")))


def rows_of(reader: Reader, seqs: Collection[int]) -> dict[int, dict[str, list[Row]]]:
    """The plain rows of some entries, by table."""
    rows: dict[int, dict[str, list[Row]]] = {seq: defaultdict(list) for seq in seqs}
    for table in tables(format_of(reader)) if seqs else ():
        order = "ORDER BY seq, n" if "n" in schema.columns()[table] else ""
        for row in reader.rows(f"FROM evidence.record.{table} WHERE {among(seqs)} {order}"):
            rows[row.pop("seq")][table].append(plain(row))
    return rows


def _leaves(reader: Reader, size: int) -> Iterator[bytes]:
    for first in range(1, size + 1, _LEAVES_AT_ONCE):
        between = f"seq BETWEEN {first} AND {min(size, first + _LEAVES_AT_ONCE - 1)}"
        leaves = reader.values(
            f"SELECT encode('{{' || {members('ledger', _LEAF)} || '}}')"
            f" FROM evidence.record.ledger WHERE {between} ORDER BY seq"
        )
        if any(b"\\u" in leaf for leaf in leaves):  # DuckDB writes these escapes in capitals
            yield from map(leaf_of, entries(reader, between))
        else:
            yield from map(leaf_hash, leaves)
