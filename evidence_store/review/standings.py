"""Every recorded claim's verdict at one moment, kept so that turning a page does not rule again."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from evidence_store.claims.resolving import Demands
from evidence_store.storage.reader import Reader

_KEPT = 4


class Standing(NamedTuple):
    claim_id: str
    claim: str
    scope: str
    verdict: str
    url: str | None
    version: int | None
    governs_from: datetime | None
    last_seen: datetime | None
    quote: str | None
    current_wording: str | None
    caveats: list[str]


@dataclass(frozen=True)
class Standings:
    as_of: datetime
    claims: list[Standing]
    """The latest claim first."""


Ruler = Callable[[Demands], Standings]


class Keeper:
    """Used only within a turn at the database, so by one thread at a time."""

    def __init__(self) -> None:
        self._head: str | None = None
        self._kept: dict[tuple[datetime, Demands], Standings] = {}

    def ruler(self, reader: Reader, as_of: datetime | None) -> Ruler:
        """What is kept is never stale: it is filed under the last ledger entry and its moment."""
        [head] = reader.rows("SELECT digest, recorded_at FROM record.ledger WHERE seq = $up_to")
        if head["digest"] != self._head:
            self._head, self._kept = head["digest"], {}
        # "Now" moves by the minute, and with every write.
        moment = as_of or max(reader.now.replace(second=0, microsecond=0), head["recorded_at"])

        def standings(demands: Demands) -> Standings:
            key = moment, demands
            found = self._kept.pop(key, None) or _ruled(reader, *key)
            self._kept = dict([*self._kept.items(), (key, found)][-_KEPT:])
            return found

        return standings


def _ruled(reader: Reader, as_of: datetime, demands: Demands) -> Standings:
    rows = reader.rows(
        f"""
        SELECT {", ".join(Standing._fields)}
        FROM governing(
            as_of := $as_of, max_age := $max_age::INTERVAL, min_authority := $tier::VARCHAR,
            require_review := $require_review
        )
        """,
        as_of=as_of,
        max_age=demands.max_age,
        tier=demands.min_authority and demands.min_authority.value,
        require_review=demands.require_review,
    )
    return Standings(as_of, [Standing(**row) for row in reversed(rows)])
