"""One page's captures at an archive, and bringing in those that the store lacks."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice

from evidence_store.db.reader import Reader
from evidence_store.db.records import sha256
from evidence_store.errors import StoreMissingError
from evidence_store.intake.backfilling import thinning
from evidence_store.intake.backfilling.run import Run
from evidence_store.models.backfills import BackfilledSource
from evidence_store.models.captures import Capture, Quality, Revisit, Via
from evidence_store.models.mementos import Replay, is_under, stamp_of
from evidence_store.models.receipts import Failure
from evidence_store.models.urls import normalise
from evidence_store.pages.naming import leads_home
from evidence_store.pages.snapshots import Fetch, fetches_of
from evidence_store.web.archives.listing import Listed, Period
from evidence_store.web.archives.session import MissingError, StayAwayError
from evidence_store.web.errors import FetchError

MOST_TARGETS = 3
"""Pages that one URL's redirects lead to, whose histories are brought in with its own."""
_FAILURES_IN_A_ROW = 3
_SHOWN = 10


class History:
    def __init__(self, run: Run, url: str, listed: list[Listed]) -> None:
        self._run, self._url = run, url
        spelt = {original: normalise(original) for original in {row.original for row in listed}}
        self._others = Counter(spelt[row.original] for row in listed if spelt[row.original] != url)
        self._rows = _one_a_second([row for row in listed if spelt[row.original] == url], listed)
        self._places = {row.time: at for at, row in enumerate(self._rows)}
        self._held: set[int] = set()
        self._bodies: dict[tuple[str, int | None], tuple[str, int | None]] = {}
        """For a listed digest and status: the body's SHA-256, and the status that it came with."""
        self._missing: dict[int, Failure] = {}
        self._fetches: list[Fetch] = []
        self._due: set[int] = set()
        self._downloaded = self._sighted = self._failed_in_a_row = 0

    def bring_in(self) -> None:
        every, rows = self._run.wanted.every, self._rows
        self._due = thinning.sample(rows, every) if every else set(range(len(rows)))
        self._look()
        while True:
            tried = len(self._held) + len(self._missing)
            if self._run.take(self._captures()) and not self._run.trouble:
                self._look()
            if every:
                self._due |= thinning.narrowing(rows, self._states(), {*self._held, *self._missing})
            is_idle = tried == len(self._held) + len(self._missing)
            if not self._run.may_download or (is_idle and not self._left()):
                return

    def result(self) -> BackfilledSource:
        return BackfilledSource(
            url=self._url,
            captures=len(self._rows),
            held=len(self._held),
            downloaded=self._downloaded,
            sightings=self._sighted,
            left=len(self._left()),
            missing=len(self._missing),
            missing_examples=tuple(islice(self._missing.values(), _SHOWN)),
            versions=max((fetch.version or 0 for fetch in self._fetches), default=0),
            first_capture=self._rows[0].time if self._rows else None,
            last_capture=self._rows[-1].time if self._rows else None,
            other_spellings=dict(self._others.most_common(_SHOWN)),
        )

    def moves(self, period: Period) -> list[tuple[str, Period]]:
        """Where it redirected, most often first, each from the first such capture until its end."""
        own = [f for f in self._fetches if f.url == self._url and f.fetched_at in self._places]
        times: defaultdict[str, list[datetime]] = defaultdict(list)
        for fetch in own:
            if fetch.fetched_at and fetch.final_url != self._url:
                times[fetch.final_url].append(fetch.fetched_at)
        found = []
        with suppress(StoreMissingError), self._run.database.reading() as reader:
            for target in sorted(times, key=lambda url: -len(times[url]))[:MOST_TARGETS]:
                first, last = times[target][0], times[target][-1]
                back = (f.fetched_at for f in own if f.is_content and (f.fetched_at or last) > last)
                if not leads_home(reader, self._url, target):
                    found.append((target, Period(first, next(back, period.end))))
        return found

    def _left(self) -> set[int]:
        return self._due - self._held - self._missing.keys()

    def _captures(self) -> Iterator[Capture]:
        """Newest first, so that a run that stops leaves no gap for an old version to fill."""
        for at in reversed(range(len(self._rows))):
            row = self._rows[at]
            if at in self._held or at in self._missing:
                continue
            if row.digest and (known := self._bodies.get((row.digest, row.status))):
                self._held.add(at)
                self._sighted += 1
                yield self._sighting(row, *known)
            elif at in self._due:
                if not self._run.may_download:
                    return
                yield from self._download(at)
                if self._run.stopped:
                    return

    def _download(self, at: int) -> Iterator[Capture]:
        run, row = self._run, self._rows[at]
        run.tell(
            f"{self._url} of {row.time:%Y-%m-%d}, {len(self._held):,} of {len(self._rows):,} held"
        )
        run.downloads += 1
        try:
            capture = run.session.capture(row.address, row.original)
        except StayAwayError as error:
            run.stopped = str(error)
            return
        except FetchError as error:
            self._missing[at] = Failure(source=normalise(row.address), message=str(error))
            self._failed_in_a_row += not isinstance(error, MissingError)
            run.stopped = str(error) if self._failed_in_a_row >= _FAILURES_IN_A_ROW else None
            return
        self._failed_in_a_row = 0
        self._downloaded += 1
        if capture.url == self._url:
            body = None if capture.body is None else sha256(capture.body)
            self._note(capture.fetched_at, body, capture.http_status)
        if at not in self._held:
            message = f"The archive gave {capture.memento_url} in its place."
            self._missing[at] = Failure(source=normalise(row.address), message=message)
        yield capture

    def _sighting(self, row: Listed, body: str, status: int | None) -> Capture:
        return Capture(
            url=self._url,
            via=Via.ARCHIVE,
            fetched_at=row.time,
            http_status=status,
            revisit=Revisit(url=self._url, sha256=body),
            memento_url=Replay(self._run.session.base, stamp_of(row.time), self._url).url,
        )

    def _note(self, time: datetime | None, body: str | None, status: int | None) -> None:
        if time is None or (at := self._places.get(time)) is None:
            return
        self._held.add(at)
        row = self._rows[at]
        # Redirects with one body may lead to different places.
        if body and row.digest and row.status in (None, status) and not 300 <= (status or 0) < 400:
            self._bodies[row.digest, row.status] = body, status

    def _look(self) -> None:
        with suppress(StoreMissingError), self._run.database.reading() as reader:
            self._fetches = fetches_of(reader, [self._url])
            self._note_held(reader)

    def _note_held(self, reader: Reader) -> None:
        counted = {fetch.id for fetch in self._fetches}
        columns = "id, fetched_at, sha256, http_status, via, memento_url, raw_sha256"
        for row in reader.having("snapshots.url", [self._url], columns):
            if row["via"] != Via.SUPPLIED:
                # Only this archive's own bytes can stand for its digest.
                is_theirs = is_under(row["memento_url"] or "", self._run.session.base)
                is_whole = row["id"] in counted and not row["raw_sha256"]
                body = row["sha256"] if is_theirs and is_whole else None
                self._note(row["fetched_at"], body, row["http_status"])

    def _states(self) -> dict[int, Hashable]:
        states: dict[int, Hashable] = {}
        for fetch in self._fetches:
            at = self._places.get(fetch.fetched_at) if fetch.fetched_at else None
            moved = fetch.final_url != self._url and fetch.final_url
            tells = fetch.quality in (Quality.GONE, Quality.DOUBTFUL) and fetch.quality
            if (
                at is not None
                and fetch.url == self._url
                and (state := fetch.version or moved or tells)
            ):
                states[at] = state
        return states


def _one_a_second(rows: list[Listed], listed: list[Listed]) -> list[Listed]:
    """An address names a second. Each row keeps its digest only if that settles what it shows.

    A revisit has no status, and is given that of the other rows with its digest.
    """
    statuses: defaultdict[str | None, set[int]] = defaultdict(set)
    for row in listed:
        statuses[row.digest] |= {row.status} if row.status else set()
    by_time: defaultdict[datetime, list[Listed]] = defaultdict(list)
    for row in rows:
        by_time[row.time].append(row)
    kept = []
    for first, *others in by_time.values():
        possible = {first.status} if first.status else statuses[first.digest]
        if len(possible) > 1 or any(other.digest != first.digest for other in others):
            kept.append(first._replace(status=None, digest=None))
        else:
            kept.append(first._replace(status=next(iter(possible), None)))
    return kept
