"""Recomputing the whole record, and naming what is not as it was written."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import ValidationError

from evidence_store.audit.definitions import changed_definitions
from evidence_store.errors import StoreError
from evidence_store.models.receipts import Problem, Verification
from evidence_store.storage import schema
from evidence_store.storage.database import Database
from evidence_store.storage.inbox import Parcel
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, digest, plain

# Each stretch is a turn of its own, which bounds memory and lets writers in between.
_STRETCH = 1000
_TABLES = [table for table in schema.columns() if table != "ledger"]


def verify(database: Database) -> Verification:
    with database.reading() as reader:
        if problems := list(changed_definitions(reader, tables=True)):
            return Verification(ok=False, problems=tuple(problems), records=0, objects=0)
        problems += [
            *changed_definitions(reader, tables=False),
            *_sequence(reader),
            *_strays(reader),
        ]
        stretches = reader.values(
            f"SELECT (min(seq), max(seq)) FROM record.ledger GROUP BY seq // {_STRETCH} ORDER BY 1"
        )
        records = reader.value("SELECT count(*) FROM record.ledger")
        bodies = reader.rows(
            "SELECT sha256, min(seq) AS seq, arg_min(id, seq) AS id FROM record.snapshots"
            " WHERE sha256 IS NOT NULL GROUP BY sha256 ORDER BY seq"
        )
    for first, last in stretches:
        with database.reading() as reader:
            entries, rows = stretch(reader, first, last)
        problems += [
            _altered(entry, rows[entry["seq"]])
            for entry in entries
            if entry.pop("digest") != digest(entry, rows[entry["seq"]])
        ]
    problems += _bodies(database, bodies)
    problems += _inbox(database)
    return Verification(
        ok=not problems, problems=tuple(problems), records=records, objects=len(bodies)
    )


def stretch(
    reader: Reader, first: int, last: int
) -> tuple[list[Row], dict[int, dict[str, list[Row]]]]:
    """The plain ledger entries in a range, and each one's rows by table."""
    between = f"WHERE seq BETWEEN {first} AND {last}"
    rows: dict[int, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for table in _TABLES:
        order = "ORDER BY seq, n" if "n" in schema.columns()[table] else ""
        for row in reader.rows(f"FROM record.{table} {between} {order}"):
            rows[row.pop("seq")][table].append(plain(row))
    return [
        plain(entry) for entry in reader.rows(f"FROM record.ledger {between} ORDER BY seq")
    ], rows


def _altered(entry: Row, rows: dict[str, list[Row]]) -> Problem:
    name = " ".join(filter(None, [entry["kind"], entry.get("id")]))
    places = ", ".join(f"record.{table}" for table in ("ledger", *rows))
    message = f"Entry {entry['seq']} ({name}) does not match its digest. Its rows are in {places}."
    return Problem(message=message, seq=entry["seq"], id=entry.get("id"))


def _sequence(reader: Reader) -> Iterator[Problem]:
    rows = reader.rows(
        """
        WITH paired AS (
            SELECT
                seq, id, recorded_at, write_end,
                lag(seq, 1, 0) OVER ledger AS before,
                lag(recorded_at) OVER ledger AS before_at,
                max(seq) OVER () AS last
            FROM record.ledger WINDOW ledger AS (ORDER BY seq)
        )
        SELECT seq, id, CASE
            WHEN seq <= before THEN format('Entry {} is in the ledger twice, or out of place.', seq)
            WHEN seq > before + 1 THEN format('Entries {} to {} are missing.', before + 1, seq - 1)
            WHEN recorded_at <= before_at THEN format('Entry {} goes back in time.', seq)
            WHEN seq = last AND write_end > seq
                THEN format('Entries {} to {} are missing.', seq + 1, write_end)
        END AS message
        FROM paired WHERE message IS NOT NULL ORDER BY seq
        """
    )
    return (Problem(**row) for row in rows)


def _strays(reader: Reader) -> Iterator[Problem]:
    for table in _TABLES:
        query = f"SELECT DISTINCT seq FROM record.{table} ANTI JOIN record.ledger USING (seq)"
        for seq in sorted(reader.values(query)):
            message = f"record.{table} has a row for entry {seq}, which the ledger does not have."
            yield Problem(message=message, seq=seq)


def _bodies(database: Database, bodies: list[Row]) -> Iterator[Problem]:
    for body in bodies:
        try:
            with database.explained():
                database.objects.get(body["sha256"])
        except StoreError as error:
            yield Problem(message=f"Snapshot {body['id']}: {error}", seq=body["seq"], id=body["id"])


def _inbox(database: Database) -> Iterator[Problem]:
    for path in database.inbox.waiting():
        try:
            Parcel.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            continue
        except ValidationError:
            yield Problem(message=f"{path} is damaged, and cannot be taken in. Move it away.")
