"""The changes that lie ahead, and what has become of those that an earlier run told of."""

from collections.abc import Collection, Sequence
from functools import cache, partial

from evidence_store.claims.changes import cells_at, verdicts_at
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.models.cells import SIDES
from evidence_store.models.watching import News, UpcomingChange
from evidence_store.watching.cells import with_cells_ahead

# Most stores know of nothing that lies ahead, and the intervals of every claim take long.
_HAS_FUTURE = """
    SELECT max(instant) FILTER (seq <= $up_to) > $now FROM (
        SELECT seq, effective_from AS instant FROM record.readings
        UNION ALL SELECT seq, effective_from FROM record.effective_dates
        UNION ALL SELECT seq, effective_from FROM record.supersessions
        UNION ALL SELECT seq, fetched_at FROM record.snapshots
    )
"""
_UPCOMING = """
    SELECT
        claim_id, claim, verdict, url, quote, assurance, valid_from AS "on",
        lag(verdict) OVER (PARTITION BY claim_id ORDER BY valid_from) AS before
    FROM verdict_intervals(known_at := $now, merged := true)
    QUALIFY valid_from > $now AND verdict <> before
    ORDER BY valid_from, claim
"""


def announcements(now: Reader, then: Reader | None, changed: Collection[str]) -> News:
    """`changed` has the claims whose present verdict or answer is news."""
    ahead, earlier = _upcoming(now), _upcoming(then) if then else []
    told, standing = set(map(_gist, earlier)), set(map(_gist, ahead))
    told |= {_gist(each) for each in ahead if (each.same_as, *_gist(each)[1:]) in told}
    # Of a claim's changes whose dates have come, only the last can still hold.
    last = {each.claim_id: each.on for each in earlier if each.on <= now.now}
    dropped = [
        each
        for each in earlier
        if _gist(each) not in standing and each.on >= last.get(each.claim_id, each.on)
    ]
    upcoming = []
    for change in (each for each in ahead if _gist(each) not in told):
        if old := next((each for each in dropped if _replaces(change, each)), None):
            dropped.remove(old)
        moved = {"moved_from": old.on if old and old.on != change.on else None}
        upcoming.append(_with_wording(now, change).model_copy(update=moved))
    return News(
        upcoming=tuple(upcoming),
        still_upcoming=tuple(each for each in ahead if _gist(each) in told),
        withdrawn=_withdrawn(now, dropped, changed),
    )


def _withdrawn(
    reader: Reader, dropped: Sequence[UpcomingChange], changed: Collection[str]
) -> tuple[UpcomingChange, ...]:
    """Without those that have taken effect, on their date or sooner."""
    cells = cache(partial(cells_at, reader))
    verdicts = cache(partial(verdicts_at, reader, reader.now))

    def is_off(change: UpcomingChange) -> bool:
        id, on = change.claim_id, max(change.on, reader.now)
        # An announced "unknown" has also come true if the new text has been read meanwhile.
        if id in changed and (change.on <= reader.now or change.verdict not in SIDES):
            return False
        if change.cell:
            return bool(cells(on)[id]["answer"] != change.cell.answer)
        return bool(verdicts(on)[id]["verdict"] != change.verdict)

    off = list(filter(is_off, dropped))
    ids = {each.claim_id for each in off}
    return tuple(
        each if each.same_as in ids else each.model_copy(update={"same_as": None}) for each in off
    )


def _upcoming(reader: Reader) -> list[UpcomingChange]:
    if not reader.value(_HAS_FUTURE, now=reader.now):
        return []
    rows = reader.rows(_UPCOMING, now=reader.now)
    return with_cells_ahead(reader, [UpcomingChange(**row, current_wording=None) for row in rows])


def _with_wording(reader: Reader, change: UpcomingChange) -> UpcomingChange:
    first, *_ = queries.recorded_verdicts(reader, [change.claim_id], change.on)
    wording = first["exhibit"] and first["exhibit"]["current_wording"]
    return change.model_copy(update={"current_wording": wording})


def _replaces(new: UpcomingChange, old: UpcomingChange) -> bool:
    return new.claim_id == old.claim_id and (new.was == old.was or new.now == old.now)


def _gist(change: UpcomingChange) -> tuple[object, ...]:
    return change.claim_id, change.verdict, change.on
