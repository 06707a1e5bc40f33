"""Recomputing the whole record, and naming what is not as it was written."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import duckdb
from pydantic import ValidationError

from evidence_store.audit import checkpoints, definitions, digests, keys, ledger
from evidence_store.audit.checkpoints import Credentials
from evidence_store.db import clock, schema
from evidence_store.db.database import Database
from evidence_store.db.inbox import InboxEntry
from evidence_store.db.objects import uses
from evidence_store.db.reader import Reader
from evidence_store.errors import StoreError
from evidence_store.models.audit import Problem, Verification
from evidence_store.models.erasures import PastErasure

MOST_PROBLEMS = 1000
_USES = uses("evidence.record.snapshots")
_UNFINISHED = (
    "An erasure was interrupted, so the store's files may still hold its target. "
    "Run the same `erase` again, since it may not have been recorded."
)


def verify(database: Database, against: Path | None, credentials: Credentials) -> Verification:
    found = Verification(ok=False, problems=())
    problems: list[Problem] = []
    if against:
        kept, problems = checkpoints.kept(against, keys.expected(credentials.key), credentials)
        found = found.model_copy(update={"checkpoint": kept})
    try:
        found = _recomputed(database, found, problems)
    except StoreError as error:
        # Anything else, such as a missing or a busy store, says nothing against the record.
        if type(error) is not StoreError or not _is_damage(error.__cause__):
            raise
        problems.append(Problem(message=str(error)))
    except (ValueError, ArithmeticError) as error:  # such as a time after the year 9999
        problems.append(Problem(message=f"The record has a value that cannot be read: {error}"))
    problems += _inbox(database)
    return found.model_copy(
        update={
            "ok": not problems,
            "problems": tuple(problems[:MOST_PROBLEMS]),
            "warnings": found.warnings + (_UNFINISHED,) * database.pending_wipes.pending,
        }
    )


def _recomputed(database: Database, found: Verification, problems: list[Problem]) -> Verification:
    with _outside(database) as reader:
        version = ledger.format_of(reader)
        tables = definitions.changed_tables(reader, version)
        rules = definitions.stored_rules(reader, version)
        problems += tables.values()
        if any(f"table record.{table}" in tables for table in schema.columns(version)):
            problems += definitions.changed_rules(rules, version).values()
            return found
        problems += _sequence(reader)
        if found.checkpoint and (message := checkpoints.departure(reader, found.checkpoint)):
            problems.append(Problem(message=message))
        found = found.model_copy(update={"warnings": reader.clock_jumps()})
        ranges = digests.ranges(reader)
        records = reader.value("SELECT count(*) FROM evidence.record.ledger")
        bodies = reader.values(f"SELECT name FROM {_USES} GROUP BY name ORDER BY min(seq), name")
    abandoned = threading.Event()
    with ThreadPoolExecutor(2) as pool:
        redefined = pool.submit(definitions.changed_rules, rules, version)
        faults = pool.submit(_faulty_bodies, database, bodies, abandoned)
        try:
            for first, last in ranges:
                with _outside(database) as reader:
                    room = max(0, MOST_PROBLEMS - len(problems))
                    problems += islice(digests.damage(reader, first, last), room)
            faults.result()
        finally:
            abandoned.set()
            problems[:0] = redefined.result().values()  # first, so that no limit cuts them off
    with _outside(database) as reader:
        problems += _bodies(reader, faults.result())
        erasures = _erasures(reader)
    counts = {"records": records, "objects": len(bodies), "erasures": erasures}
    return found.model_copy(update=counts)


@contextmanager
def _outside(database: Database) -> Iterator[Reader]:
    """A reader for which no macro of the store's can stand in for a function that we call."""
    with database.reading_as_stored() as reader:
        reader.rows("USE memory")
        yield reader


def _is_damage(cause: BaseException | None) -> bool:
    return isinstance(cause, duckdb.Error) and "Permission denied" not in str(cause)


def _sequence(reader: Reader) -> Iterator[Problem]:
    rows = reader.rows(
        f"""
        WITH paired AS (
            SELECT
                seq, recorded_at, write_end,
                lag(seq, 1, 0) OVER ledger AS before,
                lag(recorded_at) OVER ledger AS before_at,
                lead(seq) OVER ledger IS NULL AS is_last
            FROM evidence.record.ledger WINDOW ledger AS (ORDER BY seq)
        )
        SELECT seq, CASE
            WHEN seq <= before THEN format('has entry {{}} twice, or out of place', seq)
            WHEN seq - 1 > before THEN format('lacks entries {{}} to {{}}', before + 1, seq - 1)
            WHEN recorded_at <= before_at AND seq - 1 NOT IN (SELECT seq FROM ({clock.JUMPS}))
                THEN format('goes back in time at entry {{}}', seq)
            WHEN is_last AND write_end > seq
                THEN format('lacks entries {{}} to {{}}', seq + 1, write_end)
        END AS fault
        FROM paired WHERE fault IS NOT NULL
        UNION ALL
        SELECT 1, 'is empty' WHERE NOT EXISTS (FROM evidence.record.ledger)
        ORDER BY seq LIMIT {MOST_PROBLEMS}
        """
    )
    return (Problem(message=f"record.ledger {row['fault']}.", seq=row["seq"]) for row in rows)


def _faulty_bodies(
    database: Database, names: list[str], abandoned: threading.Event
) -> dict[str, str]:
    faults = {}
    for name in names:
        if abandoned.is_set():
            break
        try:
            database.objects.get(name)
        except (StoreError, OSError, ValueError) as error:
            faults[name] = str(error)
    return faults


def _bodies(reader: Reader, faults: dict[str, str]) -> Iterator[Problem]:
    """A body that was erased while we looked has no snapshot any more, and is no problem."""
    for row in reader.rows(
        f"SELECT name, min(seq) AS seq, arg_min(id, seq) AS id FROM {_USES}"
        " WHERE name IN (SELECT unnest($names::VARCHAR[])) GROUP BY name ORDER BY seq, name",
        names=list(faults)[:MOST_PROBLEMS],
    ):
        yield Problem(message=f"Snapshot {row['id']}: {faults[row.pop('name')]}", **row)


def _erasures(reader: Reader) -> tuple[PastErasure, ...]:
    """By their entries, so that none can hide by having no row that gives its reason."""
    rows = reader.rows(
        """
        SELECT
            e.seq, coalesce(own.id, '') AS id, own.actor, own.recorded_at,
            coalesce(said.reason, '') AS reason, histogram(gone.kind) AS records
        FROM evidence.record.erased AS e
        JOIN evidence.record.ledger AS own ON own.seq = e.seq
        JOIN evidence.record.ledger AS gone ON gone.seq = e.entry
        LEFT JOIN evidence.record.erasures AS said ON said.seq = e.seq
        GROUP BY ALL ORDER BY e.seq
        """
    )
    return tuple(PastErasure(**row) for row in rows)


def _inbox(database: Database) -> Iterator[Problem]:
    for path in database.inbox.waiting():
        try:
            InboxEntry.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            continue
        except (ValidationError, OSError):
            yield Problem(message=f"{path} is damaged, and cannot be taken in. Move it away.")
