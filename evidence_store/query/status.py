"""The store at a glance."""

from contextlib import suppress
from pathlib import Path

from evidence_store.claims.due import due_in_store
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.models.rows import Status


def status(database: Database) -> Status:
    with database.reading_apart() as reader:
        [facts] = reader.rows(
            """
            FROM (
                SELECT max(format_version) AS format_version, min(store_id) AS store_id
                FROM record.format
            ), (
                SELECT max(seq) AS ledger_position, arg_max(recorded_at, seq) AS last_recorded_at
                FROM ledger
            ), (
                SELECT
                    count(DISTINCT url) AS sources,
                    min(fetched_at) AS first_fetched_at,
                    max(fetched_at) AS last_fetched_at
                FROM record.snapshots WHERE id NOT IN (FROM resolver.retracted($up_to))
            ), (
                SELECT
                    sum(cost_usd) AS spend_usd,
                    count() FILTER (cost_basis = 'unknown') AS calls_of_unknown_cost
                FROM calls
            ), (
                SELECT count() AS unreviewed_citations FROM citations
                WHERE counts AND approved IS NULL
            ), (
                SELECT count() AS answers FROM answers
            )
            """
        )
        counts = {
            "snapshots": _counts(reader, "snapshots", "quality"),
            "calls": _counts(reader, "calls", "outcome"),
            "claims": _counts(reader, "verdicts", "verdict"),
            "due": due_in_store(reader),
            "warnings": reader.clock_jumps(),
        }
    places = {"database": "evidence.duckdb*", "objects": "objects/*/*", "index": "index/*"}
    return Status.model_validate(
        facts
        | counts
        | {
            "path": str(database.root),
            "inbox": len(database.inbox.waiting()),
            "bytes": {name: sum(map(_size, database.root.glob(at))) for name, at in places.items()},
        }
    )


def _counts(reader: Reader, view: str, column: str) -> dict[str, int]:
    query = f"SELECT ({column}, count()) FROM {view} GROUP BY {column} ORDER BY count() DESC, 1"
    return dict(reader.values(query))


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # others are writing meanwhile
        return path.stat().st_size
    return 0
