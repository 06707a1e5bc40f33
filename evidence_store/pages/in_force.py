"""The copy of a page that was seen on a day, and the version that was in force then."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.errors import QuoteRefusedError
from evidence_store.models.passages import Location, Presence
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import OF_SOURCES, Fetch, Seen, last_content
from evidence_store.times import shown

# An extract's parameters are keys, so the date comes as a list of one.
_QUERY = f"""{OF_SOURCES},
    course AS MATERIALIZED (FROM resolver.course('fetches', 'timeline', $up_to)),
    asked AS (SELECT source, ($dates::JSON::TIMESTAMPTZ[])[1] AS as_of FROM wanted)
    FROM resolver.in_force('asked', 'course', $up_to)
"""
_LAPSES = {
    "unseen": "the store has no dated copy from that early",
    "not_started": "none had taken effect",
    "gone": "the page was gone",
    "replaced": "another source had replaced it",
}


@dataclass(frozen=True, slots=True)
class InForce:
    """The resolver's word on a source at a time."""

    source: str
    as_of: datetime
    snapshot_id: str | None
    version: int | None
    governs_from: datetime | None
    lapse: str | None
    """Why no version was in force."""

    @property
    def why_none(self) -> str:
        why = _LAPSES[self.lapse or "unseen"]
        return f"No version of {self.source} is known to be in force on {shown(self.as_of)}: {why}."

    def among(self, snapshots: Iterable[Seen]) -> Seen | None:
        return next((seen for seen in snapshots if seen.snapshot_id == self.snapshot_id), None)

    def is_version(self, version: int | None) -> bool:
        return version is not None and version == self.version

    def said_of(self, is_it: bool) -> Row:
        """The fields of `Dated`, for a text that is the one in force or is not."""
        other = (
            f"This text was not in force on {shown(self.as_of)}. Version {self.version} was"
            " (--in-force)."
        )
        note = None if is_it else other if self.version else self.why_none
        return {"in_force": is_it, "version_in_force": self.version, "in_force_note": note}


@dataclass(frozen=True, slots=True)
class OnDay:
    fetches: Sequence[Fetch]
    seen: Fetch | None
    """The last copy by then."""
    governing: Fetch | None
    """A copy of the version in force. It may have been made later."""
    in_force: InForce

    def chosen(self, in_force: bool) -> Fetch | None:
        return self.governing if in_force else self.seen

    def time_in_force(self) -> datetime | None:
        """When the copy in force was made. A quote is refused if there is none."""
        if not self.governing:
            why = self.in_force.why_none
            none = Location(
                status=Presence.NO_SNAPSHOT, url=self.in_force.source, in_force_note=why
            )
            raise QuoteRefusedError(why, none)
        return self.governing.fetched_at

    def said_of(self, fetch: Fetch) -> Row:
        return self.in_force.said_of(self.in_force.is_version(fetch.version))


def on_day(reader: Reader, url: str, as_of: datetime | None) -> OnDay:
    """Both the copy seen on a day and the version in force then. No time means now."""
    source, fetches = look_up(reader, url)
    found = in_force_at(reader, [source], as_of)[source]
    seen = last_content(fetches, as_of)
    if found.snapshot_id and all(fetch.id != found.snapshot_id for fetch in fetches):
        fetches = look_up(reader, url, whole=True)[1]  # an archive's address ends them early
    governing = next((fetch for fetch in fetches if fetch.id == found.snapshot_id), None)
    return OnDay(fetches, seen, governing, found)


def in_force_at(
    reader: Reader, sources: Iterable[str], as_of: datetime | None
) -> dict[str, InForce]:
    dates = [(as_of or reader.now).isoformat()]
    rows = reader.once(
        (_QUERY, *dates),
        {*queries.TABLES, "retractions"},
        "source",
        sources,
        lambda new: queries.run(reader, _QUERY, sources=new, dates=dates),
    )
    return {row["source"]: InForce(**row) for row in rows}
