"""The dataset's tables, which are the store's views, cut into parts by ledger position.

A row belongs to the part of the record that it is about, so it stays in one file whatever is
learnt later. A part's fingerprint changes whenever its rows do.
"""

from dataclasses import dataclass

import duckdb

from evidence_store.db import schema
from evidence_store.db.reader import Reader
from evidence_store.db.records import sha256

# More would make fewer and larger files, but the last part is written again by every export.
ENTRIES_IN_A_PART = 10_000
_CLAIMS_AT_ONCE = 2000

_CALLS = "SELECT id, seq FROM record.calls"
_CLAIMS = "SELECT id, seq FROM record.claims"
_RECORDS = "SELECT id, min(seq) FROM record.ledger GROUP BY id"
_SOURCES = """
    SELECT url, min(seq)
    FROM (SELECT unnest([url, final_url]) AS url, seq FROM record.snapshots) GROUP BY url
"""
_OWNERS = {
    "id": _RECORDS,
    "call_id": _CALLS,
    "answer_id": _RECORDS,
    "claim_id": _CLAIMS,
    "snapshot_id": _RECORDS,
    "url": _SOURCES,
}
"""By the first of these columns that a table has. One with none of them is a single file."""

_PARSES = """
    SELECT p.seq, c.seq AS owner
    FROM resolver.parses($up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
"""
_NOT_EXPORTED = {"verdicts"}  # it depends on the time of asking
_PORTABLE = {"JSON": "VARCHAR", "UBIGINT": "BIGINT", "HUGEINT": "BIGINT"}


@dataclass(frozen=True)
class Table:
    """Any later record may change its rows, so they are worked out anew and compared."""

    name: str
    rows: str

    def fingerprints(self, reader: Reader) -> dict[int, str]:
        """Of each part. The first is there even when empty, to give readers the columns."""
        columns = self._stage(reader)
        sums = reader.stream(
            "SELECT part, sum(md5_number_lower(to_json(staged))::HUGEINT) FROM staged GROUP BY part"
        )
        return {
            part: sha256(f"{columns} {total}".encode())
            for part, total in ({0: 0} | dict(sums)).items()
        }

    def part(self, reader: Reader, part: int) -> str:
        """SQL for the rows of one part, after `fingerprints`."""
        return portable(reader, f"SELECT * EXCLUDE (part) FROM staged WHERE part = {part}")

    def _stage(self, reader: Reader) -> object:
        self._fill(reader)
        columns = _columns(reader, "FROM staged")
        if key := next((name for name in _OWNERS if name in columns), None):
            rows = f"""
                SELECT t.*, {_part("o.seq")} AS part
                FROM staged AS t LEFT JOIN ({_OWNERS[key]}) AS o (key, seq) ON o.key = t.{key}
            """
        else:
            rows = "SELECT *, 0 AS part FROM staged"
        reader.rows(f"CREATE OR REPLACE TEMP TABLE staged AS {rows}")
        return columns

    def _fill(self, reader: Reader) -> None:
        reader.rows(f"CREATE OR REPLACE TEMP TABLE staged AS {self.rows}")


@dataclass(frozen=True)
class ClaimsTable(Table):
    """The resolver's memory grows with the claims that it is asked about, so they go in batches."""

    def _fill(self, reader: Reader) -> None:
        ids = reader.values("SELECT id FROM record.claims ORDER BY seq")
        reader.rows(f"CREATE OR REPLACE TEMP TABLE staged AS {self.rows}", ids=[])
        size = _CLAIMS_AT_ONCE
        while ids:
            try:
                reader.rows(f"INSERT INTO staged {self.rows}", ids=ids[:size])
                ids = ids[size:]
            except duckdb.OutOfMemoryException:
                if not (size := min(size, len(ids)) // 2):
                    raise


@dataclass(frozen=True)
class BulkTable(Table):
    """Its rows never change, so a part is known by which records stand, without reading them."""

    records: str
    """Each record's `seq`, and as `owner` the position that decides its part."""

    def part(self, reader: Reader, part: int) -> str:
        own = f"SELECT seq FROM staged WHERE part = {part}"
        first, last = reader.value(f"SELECT (min(seq), max(seq)) FROM ({own})")
        # The bounds let DuckDB skip most of a table.
        among = f"seq BETWEEN {first or 0} AND {last or 0} AND seq IN ({own})"
        return portable(reader, self.rows.format(among))

    def _stage(self, reader: Reader) -> object:
        reader.rows(
            "CREATE OR REPLACE TEMP TABLE staged AS"
            f" SELECT *, {_part('owner')} AS part FROM ({self.records})"
        )
        return _columns(reader, self.rows.format("false"))


_SPECIAL = [
    BulkTable(
        "ledger",
        "SELECT * EXCLUDE (salt) FROM record.ledger WHERE {}",
        "SELECT seq, seq AS owner, id IS NULL AS erased FROM record.ledger",
    ),
    BulkTable(
        "blocks",
        "FROM blocks WHERE text_id IN (SELECT id FROM record.texts WHERE {})",
        "SELECT seq, seq AS owner FROM record.texts",
    ),
    BulkTable("leads", "FROM leads WHERE {}", _PARSES),
    BulkTable("lead_texts", "FROM lead_texts WHERE {}", _PARSES),
    # Apart from `calls`, so that an invoice changes a cost without the payloads being sent again.
    BulkTable(
        "payloads",
        "SELECT id AS call_id, request, payload FROM record.calls WHERE {}",
        f"SELECT owner AS seq, owner FROM ({_PARSES})",
    ),
    Table("calls", "SELECT * EXCLUDE (request, request_json, payload, payload_json) FROM calls"),
    ClaimsTable("verdict_intervals", "FROM verdict_intervals(claim_ids := $ids::VARCHAR[])"),
]


def tables() -> list[Table]:
    views = [name for kind, name, _ in schema.statements() if kind == "VIEW" and "." not in name]
    whole = [Table(name, f"FROM {name}") for name in views if name not in _NOT_EXPORTED]
    return list({table.name: table for table in [*whole, *_SPECIAL]}.values())


def portable(reader: Reader, query: str) -> str:
    """The same rows, in types that every engine has."""
    casts = []
    for name, kind in _columns(reader, query).items():
        for ours, theirs in _PORTABLE.items():
            kind = kind.replace(ours, theirs)
        casts.append(f'"{name}"::{kind} AS "{name}"')
    return f"SELECT {', '.join(casts)} FROM ({query})"


def _columns(reader: Reader, query: str) -> dict[str, str]:
    return {name: kind for name, kind, *_ in reader.stream(f"DESCRIBE {query}")}


def _part(position: str) -> str:
    return f"coalesce(({position} - 1) // {ENTRIES_IN_A_PART}, 0)"
