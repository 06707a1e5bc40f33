"""The time of a question or a write, and what happens when a clock was wrong.

Recording times go up, so that `known_at` names one ledger position. The one exception is after a
clock that jumped ahead: holding to its time would date all later work in the future.
"""

from datetime import UTC, datetime, timedelta

from duckdb import DuckDBPyConnection

JUMP = timedelta(days=1)
"""Less than this is drift or a wrong time zone, and time soon catches up with it."""
_EARLIEST = datetime(2026, 1, 1, tzinfo=UTC)
"""This program is no older, so an earlier time is that of a clock which was reset."""


def now(connection: DuckDBPyConnection, last_recorded: datetime) -> datetime:
    true = datetime.now(UTC)
    if last_recorded - true > JUMP and true > _EARLIEST and _jumped_ahead(connection, true):
        return true
    return max(true, last_recorded)


def _jumped_ahead(connection: DuckDBPyConnection, true: datetime) -> bool:
    """False if it is rather our own clock that is behind: the later entries fill the gap."""
    [(first, last)] = connection.execute(
        """
        SELECT min(recorded_at), max(recorded_at) FROM record.ledger
        WHERE seq > (SELECT coalesce(max(seq), 0) FROM record.ledger WHERE recorded_at <= $true)
        """,
        {"true": true},
    ).fetchall()
    return bool(first - true > last - first)


JUMPS = f"""
    SELECT seq, recorded_at
    FROM evidence.record.ledger
    QUALIFY seq = write_end AND epoch_us(recorded_at) - epoch_us(
        lead(recorded_at, 1, now()) OVER (ORDER BY seq)
    ) > {JUMP // timedelta(microseconds=1)}
    ORDER BY seq
"""
"""A query for the last entry of each run that is dated ahead of what came next, or of today."""


def doubt(now: datetime, last_recorded: datetime) -> str | None:
    """The record alone cannot tell a clock that was ahead from one that is now behind."""
    if last_recorded - now <= JUMP:
        return None
    return (
        f"The last record is dated {last_recorded:%Y-%m-%d}, but this machine's clock says "
        f"{now:%Y-%m-%d}. If the clock is behind, this answer leaves out later versions."
    )


def jump_warning(seq: int, recorded_at: datetime) -> str:
    return (
        f"The clock jumped: entry {seq} is dated {recorded_at:%Y-%m-%d}, which is later than what "
        "followed it. The times that were recorded around it may be wrong."
    )
