"""Where a source's history lies on a line. Places are percentages, to fit any width."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from evidence_store.models.captures import Quality
from evidence_store.models.dates import DateBasis
from evidence_store.models.sources import History

_LEFT, _RIGHT = 2.0, 98.0
# A long quiet time before today is drawn short, or all that happened would be a sliver.
_FOLD = 84.0
_MOST_TICKS = 6
_DAY_STEPS = (1, 2, 7, 14)
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 6000, 24000)


@dataclass(frozen=True)
class Point:
    x: float
    at: datetime
    label: str


@dataclass(frozen=True)
class Stretch:
    x: float
    width: float
    start: datetime
    end: datetime
    version: int | None


@dataclass(frozen=True)
class Timeline:
    governing: list[Stretch]
    uncertain: list[Stretch]
    """Where either of two versions may have governed."""
    carried: list[Stretch]
    gone: list[Stretch]
    seen: list[Stretch]
    unseen: list[Stretch]
    """Between the last sighting of one wording and the first of the next."""
    sightings: list[Point]
    failures: list[Point]
    effective: list[Point]
    marks: list[Point]
    ticks: list[Point]
    fold: float | None


@dataclass(frozen=True)
class _Scale:
    start: datetime
    busy_until: datetime
    end: datetime

    @classmethod
    def over(cls, events: list[datetime], end: datetime) -> "_Scale":
        start, last = min(events), max(events)
        margin = max((last - start) / 12, timedelta(days=1))
        is_folded = end - last > max((last - start) / 2, 2 * margin)
        return cls(start, last + margin if is_folded else end, end)

    @property
    def fold(self) -> float | None:
        return _FOLD if self.busy_until < self.end else None

    def x(self, at: datetime) -> float:
        if at > self.busy_until:
            share = (at - self.busy_until) / (self.end - self.busy_until)
            return round(_FOLD + share * (_RIGHT - _FOLD), 2)
        share = (at - self.start) / (self.busy_until - self.start or timedelta(seconds=1))
        return round(_LEFT + share * ((self.fold or _RIGHT) - _LEFT), 2)

    def points(self, labelled: Iterable[tuple[datetime, str]]) -> list[Point]:
        """Of those that would be drawn on top of each other, only one."""
        points = (Point(self.x(at), at, label) for at, label in labelled if self._holds(at))
        return list({round(point.x * 4): point for point in points}.values())

    def stretches(self, spans: Iterable[tuple[datetime, datetime, int | None]]) -> list[Stretch]:
        return [
            Stretch(self.x(start), round(self.x(end) - self.x(start), 2), start, end, version)
            for start, end, version in spans
            if start < end
        ]

    def _holds(self, at: datetime) -> bool:
        return self.start <= at <= self.end


def timeline(history: History, marks: Mapping[str, datetime]) -> Timeline | None:
    """The last of the marks is the present. None when no fetch has a time."""
    dated = [(s.fetched_at, s) for s in history.snapshots if s.fetched_at]
    if not dated:
        return None
    versions = history.versions
    governing = [version for version in versions if version.governs]
    *asked, present = marks.values()
    events = [*(at for at, _ in dated), *(version.governs_from for version in versions), *asked]
    end = max(present, *events)
    scale = _Scale.over(events, end)
    starts = [*(version.governs_from for version in governing), end]
    stated = [
        (s.effective.earliest, s.effective.raw) for _, s in dated if s.effective and s.version
    ]
    asserted = [
        (v.governs_from, "asserted") for v in versions if v.date_basis is DateBasis.ASSERTED
    ]
    content = [at for at, snapshot in dated if snapshot.version]
    return Timeline(
        governing=scale.stretches(
            (v.governs_from, until, v.version)
            for v, until in zip(governing, starts[1:], strict=True)
        ),
        uncertain=scale.stretches(
            (
                max(versions[new.version - 2].last_seen, old.governs_from),
                new.first_seen,
                new.version,
            )
            for old, new in pairwise(governing)
            if new.date_basis is DateBasis.OBSERVED
        ),
        carried=scale.stretches((max(at, starts[0]), end, None) for at in content[-1:]),
        gone=scale.stretches(
            (at, next((back for back in content if back > at), end), None)
            for at, snapshot in dated
            if snapshot.quality is Quality.GONE and content and content[0] < at
        ),
        seen=scale.stretches((v.first_seen, v.last_seen, v.version) for v in versions),
        unseen=scale.stretches(
            (a.last_seen, b.first_seen, b.version) for a, b in pairwise(versions)
        ),
        sightings=scale.points((at, str(s.version)) for at, s in dated if s.version),
        failures=scale.points((at, s.quality) for at, s in dated if not s.version),
        effective=scale.points([*stated, *asserted]),
        marks=sorted((Point(scale.x(at), at, name) for name, at in marks.items()), key=_place),
        ticks=scale.points(_ticks(scale.start, scale.busy_until)),
        fold=scale.fold,
    )


def _place(point: Point) -> float:
    return point.x


def _ticks(start: datetime, end: datetime) -> Iterator[tuple[datetime, str]]:
    """Round dates, or failing any the first day."""
    days = range(start.toordinal() + 1, end.toordinal() + 1)
    if step := next((step for step in _DAY_STEPS if len(days) <= step * _MOST_TICKS), None):
        for n, day in enumerate(days[::step] or [start.toordinal()]):
            at = max(start, datetime.fromordinal(day).replace(tzinfo=UTC))
            yield at, f"{at.day} {at:%b}" + ("" if n else f" {at.year}")
        return
    months = range(start.year * 12 + start.month, end.year * 12 + end.month)
    step = next(step for step in _MONTH_STEPS if len(months) <= step * _MOST_TICKS)
    for month in months[-months.start % step :: step]:
        at = datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC)
        yield at, f"{at:%b} {at.year}" if step < 12 else str(at.year)
