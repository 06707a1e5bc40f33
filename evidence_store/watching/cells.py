"""The news of saved matrices. A cell can change while its verdict stays, as an absence lapses."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, partial
from typing import TypeVar

from evidence_store.claims.changes import cells_at
from evidence_store.claims.twins import twins
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.cells import SIDES, CellAnswer, CellChange
from evidence_store.models.receipts import VerdictChange
from evidence_store.models.watching import OpenedCell, UpcomingChange

_Change = TypeVar("_Change", bound=VerdictChange)
_TICK = timedelta(microseconds=1)


class CellNews:
    def __init__(self, reader: Reader, moments: Iterable[datetime]) -> None:
        """A cell was silent if it was `not_stated` at any of the earlier `moments`."""
        self._reader, self._cells = reader, cells_at(reader, reader.now)
        self._silent = {
            id
            for moment in (moments if self._cells else ())
            for id, row in cells_at(reader, moment, moment).items()
            if row["answer"] == CellAnswer.NOT_STATED
        }

    def opened(self, changes: Iterable[VerdictChange]) -> tuple[OpenedCell, ...]:
        """Those that no changed verdict tells of."""
        untold = self._silent - {change.claim_id for change in changes}
        return tuple(
            OpenedCell(claim_id=id, claim=row["claim"], subject=row["subject"])
            for id, row in self._cells.items()
            if id in untold and row["answer"] == CellAnswer.UNKNOWN and not row["retracted"]
        )

    def of(self, changes: Sequence[_Change]) -> tuple[_Change, ...]:
        def with_cell(change: _Change) -> _Change:
            was_silent = change.claim_id in self._silent
            rest = CellAnswer.NOT_STATED if was_silent else CellAnswer.UNKNOWN
            before = SIDES.get(change.before, rest)
            return _with_cell(change, before, self._cells.get(change.claim_id))

        return _once(self._reader, [with_cell(change) for change in changes])


def with_cells_ahead(reader: Reader, changes: Sequence[UpcomingChange]) -> list[UpcomingChange]:
    """With each cell's answers, and with the silences that are going to lapse."""
    at = cache(partial(cells_at, reader))
    if not (cells := at(reader.now)):
        return list(changes)

    def lapsing() -> Iterator[UpcomingChange]:
        told = {(change.claim_id, change.on) for change in changes}
        for id, row in cells.items():
            if row["answer"] != CellAnswer.NOT_STATED or row["retracted"]:
                continue
            on = row["announced_for"]
            while on and at(on)[id]["answer"] == CellAnswer.NOT_STATED:  # a silent successor
                later = at(on)[id]["announced_for"]
                on = later if later and later > on else None
            if on and (id, on) not in told:
                same = {name: row[name] for name in ("claim_id", "claim", "verdict", "url")}
                yield UpcomingChange(
                    **same, before=row["verdict"], quote=None, current_wording=None, on=on
                )

    def with_cell(change: UpcomingChange) -> UpcomingChange:
        if (id := change.claim_id) not in cells:
            return change
        return _with_cell(change, at(change.on - _TICK)[id]["answer"], at(change.on)[id])

    ahead = sorted(map(with_cell, [*changes, *lapsing()]), key=lambda each: (each.on, each.claim))
    return [
        each
        for on in sorted({each.on for each in ahead})
        for each in _once(reader, [each for each in ahead if each.on == on])
    ]


def _with_cell(change: _Change, before: CellAnswer, row: Row | None) -> _Change:
    if not row:
        return change
    cell = CellChange(subject=row["subject"], before=before, answer=row["answer"])
    return change.model_copy(update={"cell": cell})


def _once(reader: Reader, changes: Sequence[_Change]) -> tuple[_Change, ...]:
    """Without the cells that stay open or silent. A claim that repeats a cell names it."""
    kept = [
        each for each in changes if not each.cell or each.verdict in SIDES or each.was != each.now
    ]
    same = twins(reader, {each.claim_id: (each.verdict, each.url) for each in kept})
    return tuple(each.model_copy(update={"same_as": same.get(each.claim_id)}) for each in kept)
