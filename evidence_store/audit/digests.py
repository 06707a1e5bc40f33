"""Recomputing the digests of a range of the ledger."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from itertools import groupby
from operator import itemgetter

from evidence_store.audit import ledger
from evidence_store.audit.canonical import members
from evidence_store.db import schema
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, digest
from evidence_store.models.audit import Problem

# The lock is taken anew for each range, which bounds memory and lets writers in between. An entry
# weighs as much as a kilobyte of payload, which makes at most 24,000 of them.
_RANGE_BYTES = 24_000_000
_ENTRY_BYTES = 1000
_RECHECKED_AT_ONCE = 200
_EVERY_POSITION = -(1 << 63), (1 << 63) - 1

# The members of a record that sort before its "rows", and those that sort after.
_ENTRIES = f"""
    SELECT
        seq, digest,
        encode('{{' || {members("ledger", ["actor", "id", "kind", "recorded_at"])} || ',"rows":{{'),
        encode('}},' || {members("ledger", ["salt", "seq", "write_end"])} || '}}')
    FROM evidence.record.ledger
"""


def ranges(reader: Reader) -> list[tuple[int, int]]:
    """Together they cover every position, so that no stray row is passed over."""
    starts = reader.values(
        f"""
        WITH weights AS (
            SELECT seq // 100 AS hundred, {_ENTRY_BYTES} AS bytes FROM evidence.record.ledger
            UNION ALL
            SELECT seq // 100, coalesce(octet_length(payload), 0) FROM evidence.record.calls
        ),
        totals AS (
            SELECT hundred, sum(sum(bytes)) OVER (ORDER BY hundred) AS total
            FROM weights GROUP BY hundred
        )
        SELECT min(hundred) * 100 FROM totals GROUP BY total // {_RANGE_BYTES} ORDER BY 1
        """
    )[1:]
    first, last = _EVERY_POSITION
    return list(zip([first, *starts], [*(start - 1 for start in starts), last], strict=True))


def damage(reader: Reader, first: int, last: int) -> Iterator[Problem]:
    between = f"seq BETWEEN {first} AND {last}"
    entries = list(reader.stream(f"{_ENTRIES} WHERE {between} AND salt IS NOT NULL"))
    hashes = {seq: sha256(opening) for seq, _, opening, _ in entries}
    begun: set[int] = set()
    version = ledger.format_of(reader)
    for table in ledger.tables(version):
        name, strays = f'"{table}":[{{'.encode(), set()
        found = reader.stream(f"{_rows(table, version)} WHERE {between}")
        for seq, rows in groupby(found, itemgetter(0)):
            if seq in hashes:
                joined = b"},{".join(map(itemgetter(1), rows))
                hashes[seq].update(b"".join((b"," * (seq in begun), name, joined, b"}]")))
                begun.add(seq)
            else:
                strays.add(seq)
        yield from (_stray(table, seq) for seq in sorted(strays))
    doubtful = []
    for seq, recorded, _, closing in entries:
        hashes[seq].update(closing)
        if hashes[seq].hexdigest() != recorded:
            doubtful.append(seq)
    for start in range(0, len(doubtful), _RECHECKED_AT_ONCE):
        yield from _by_the_recipe(reader, doubtful[start : start + _RECHECKED_AT_ONCE])
    yield from _unaccounted(reader, first, last)


def named(entry: Row) -> str:
    return f"Entry {entry['seq']} ({' '.join(filter(None, [entry['kind'], entry.get('id')]))})"


@cache
def _rows(table: str, version: int) -> str:
    columns = schema.columns(version)[table].keys() - {"seq"}
    return f"SELECT seq, encode({members(table, columns)}) FROM evidence.record.{table}"


def _by_the_recipe(reader: Reader, seqs: list[int]) -> Iterator[Problem]:
    rows = ledger.rows_of(reader, seqs)
    for entry in ledger.entries(reader, among(seqs)):
        own = rows[entry["seq"]]
        if entry.pop("digest") != digest(entry, own):
            places = ", ".join(f"record.{table}" for table in ("ledger", *own))
            message = f"{named(entry)} does not match its digest. Its rows are in {places}."
            yield Problem(message=message, seq=entry["seq"], id=entry.get("id"))


def _stray(table: str, seq: int) -> Problem:
    message = f"record.{table} has a row for entry {seq}, which the ledger lacks or has as erased."
    return Problem(message=message, seq=seq)


def _unaccounted(reader: Reader, first: int, last: int) -> Iterator[Problem]:
    """An entry without its salt must be one that a later erasure lists, just as it is now."""
    listed = dict(
        reader.stream(
            "SELECT entry, leaf FROM evidence.record.erased"
            f" WHERE entry BETWEEN {first} AND {last} AND entry < seq"
        )
    )
    saltless = f"seq BETWEEN {first} AND {last} AND salt IS NULL"
    for entry in ledger.entries(reader, saltless):
        if (leaf := listed.pop(entry["seq"], None)) is None:
            fault = "has lost its salt in record.ledger, and no erasure lists it"
        elif leaf != ledger.leaf_of(entry).hex() or "id" in entry:
            fault = "was changed in record.ledger after it was erased"
        else:
            continue
        yield Problem(message=f"{named(entry)} {fault}.", seq=entry["seq"], id=entry.get("id"))
    for seq in listed:
        message = f"record.erased lists entry {seq}, which record.ledger does not have as erased."
        yield Problem(message=message, seq=seq)
