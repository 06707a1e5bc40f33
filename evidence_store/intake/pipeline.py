"""Taking things in, batch by batch. What the store cannot take goes to the inbox."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from evidence_store.db.database import Database
from evidence_store.db.inbox import InboxEntry
from evidence_store.errors import StoreError, StoreFormatError, StoreMissingError
from evidence_store.intake.exchanges import PackedCall, append_calls, pack
from evidence_store.intake.snapshots import (
    NewSnapshot,
    Prepared,
    append_pages,
    prepare,
    prepared_or_stopped,
    with_its_body,
)
from evidence_store.intake.workers import Workers, in_groups
from evidence_store.models.calls import Exchange
from evidence_store.models.captures import Capture
from evidence_store.models.receipts import (
    Failure,
    Fate,
    PassedOver,
    Progress,
    Receipt,
    TakenCall,
    TakenSnapshot,
)

Item = Capture | Exchange

# A batch is one transaction: large enough to share its cost, short enough for others to wait.
_BATCH_PAGES = 48
_BATCH_CALLS = 2048  # four fill a row group, which each write until then compresses again
_BATCH_BYTES = 32 << 20
_BATCH_SECONDS = 2
_CALLS_PER_TASK = 50


def take_in(
    database: Database,
    actor: str,
    arrivals: Iterable[Item | Failure],
    *,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Receipt:
    """Exchanges must be masked already. All that the receipt lists is durable."""
    drain(database)
    with closing(Workers(jobs)) as workers:
        return _Run(database, actor, workers, progress).take(arrivals)


def drain(database: Database) -> None:
    """Take in what waits in the inbox, as the actors who left it. If that fails, it stays."""
    for actor, group in database.inbox.batches(_BATCH_PAGES):
        try:
            with closing(Workers(1)) as workers:
                run = _Run(database, actor, workers, None, queues=False)
                run.take(entry.item for entry in group.values())
        except StoreError:
            return
        for path in group:
            path.unlink(missing_ok=True)


@dataclass
class _Page:
    arrived: NewSnapshot
    whole: NewSnapshot | None = None
    """With its body. None for a revisit of a body that the store does not hold."""
    reading: Future[Prepared] | None = None


@dataclass
class _Batch:
    """Begun, and not written yet."""

    pages: list[_Page]
    exchanges: list[Exchange]
    calls: Iterator[PackedCall]


@dataclass
class _Run:
    database: Database
    actor: str
    workers: Workers
    progress: Progress | None
    queues: bool = True
    trouble: str | None = None
    done: int = 0
    snapshots: list[TakenSnapshot] = field(default_factory=list)
    calls: list[TakenCall] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def take(self, arrivals: Iterable[Item | Failure]) -> Receipt:
        # A revisit waits until the end, because the capture that it repeats may come after it.
        revisits: list[Item] = []
        self._take(_batches(self._sorted(arrivals, revisits)))
        self._take(_batches(revisits))
        return Receipt(
            snapshots=tuple(self.snapshots),
            calls=tuple(self.calls),
            failures=tuple(f for f in self.failures if not isinstance(f, PassedOver)),
            passed_over=tuple(f for f in self.failures if isinstance(f, PassedOver)),
            trouble=self.trouble,
        )

    def _sorted(self, arrivals: Iterable[Item | Failure], revisits: list[Item]) -> Iterator[Item]:
        for arrival in arrivals:
            if isinstance(arrival, Failure):
                self.failures.append(arrival)
            elif isinstance(arrival, Capture) and arrival.revisit:
                revisits.append(arrival)
            else:
                yield arrival

    def _take(self, batches: Iterable[list[Item]]) -> None:
        """Workers are given the next batch before this one is written, so that they never idle."""
        begun: deque[_Batch] = deque()
        for items in batches:
            begun.append(self._begin(items))
            while len(begun) > self.workers.are_several:
                self._finish(begun.popleft())
        for batch in begun:
            self._finish(batch)

    def _begin(self, items: list[Item]) -> _Batch:
        pages = [_Page(NewSnapshot.of(item)) for item in items if isinstance(item, Capture)]
        exchanges = [item for item in items if isinstance(item, Exchange)]
        if pages and not self.trouble:
            with self._noting_trouble():
                self._start_reading(pages)
        return _Batch(pages, exchanges, self.workers.map(pack, exchanges, _CALLS_PER_TASK))

    def _start_reading(self, pages: list[_Page]) -> None:
        for page in pages:
            page.whole = None if page.arrived.capture.revisit else page.arrived
        held: set[str] = set()
        with suppress(StoreMissingError), self.database.reading() as reader:
            for page in pages:
                page.whole = page.whole or with_its_body(reader, page.arrived.capture)
            # A page whose body was lost is read again, which puts the body back.
            found = (page.whole for page in pages if page.whole)
            intact = (w.id for w in found if all(map(reader.objects.is_intact, w.names.values())))
            held = reader.held("snapshots", intact)
        new = {p.whole.id: p.whole.for_reading for p in pages if p.whole and p.whole.id not in held}
        started = dict(zip(new, self.workers.read(prepare, [*new.values()]), strict=True))
        for page in pages:
            page.reading = started.get(page.whole.id) if page.whole else None

    def _finish(self, batch: _Batch) -> None:
        exchanges, calls = batch.exchanges, list(batch.calls)
        for pages in in_groups(self._reported(batch.pages), self._awaited):
            if not self.trouble:
                with self._noting_trouble():
                    self._commit(pages, calls)
            if self.trouble:
                self._queue([*(page.arrived.capture for page in pages), *exchanges])
                self.snapshots += [page.arrived.taken(Fate.QUEUED) for page in pages]
                self.calls += [call.taken(Fate.QUEUED) for call in calls]
            exchanges, calls = [], []
        if batch.exchanges:
            self._report(len(batch.exchanges), "provider responses")

    def _awaited(self, page: _Page) -> Future[Prepared] | None:
        return None if self.trouble else page.reading

    def _reported(self, pages: list[_Page]) -> Iterator[_Page]:
        for page in pages:
            yield page
            self._report(1, page.arrived.capture.url)

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            if isinstance(error, StoreFormatError) or not self.queues:
                raise
            self.trouble = str(error)

    def _commit(self, pages: list[_Page], calls: list[PackedCall]) -> None:
        read = [
            (p.whole, prepared_or_stopped(p.whole.capture, p.reading))
            for p in pages
            if p.whole and p.reading
        ]
        added: set[str] = set()
        readings = {page.id: prepared.reading for page, prepared in read}
        if read or calls:
            with self.database.writing(self.actor) as writer:
                readings |= (new := append_pages(writer, read))
                added = new.keys() | append_calls(writer, calls)
        found = (page.whole for page in pages if page.whole)
        self.snapshots += [p.taken(fate_of(p.id, added), readings.get(p.id)) for p in found]
        self.calls += [call.taken(fate_of(call.id, added)) for call in calls]
        self.failures += [_orphan(page.arrived) for page in pages if not page.whole]

    def _queue(self, batch: Sequence[Item]) -> None:
        with self.database.explained():
            for item in batch:
                self.database.inbox.put(InboxEntry(actor=self.actor, item=item))

    def _report(self, more: int, last: str) -> None:
        self.done += more
        if self.progress:
            self.progress(self.done, last)


def fate_of(id: str, added: set[str]) -> Fate:
    """Only the first of two equal things in a batch was added."""
    if id not in added:
        return Fate.KNOWN
    added.remove(id)
    return Fate.ADDED


def _orphan(page: NewSnapshot) -> Failure:
    return Failure(
        source=page.capture.url,
        message="This record repeats an earlier capture that the store does not hold. "
        "Ingest the archive that has it, then this one again.",
    )


def _size(item: Item) -> int:
    parts = (item.body, item.raw, item.screenshot) if isinstance(item, Capture) else (item.payload,)
    return sum(len(part) for part in parts if part)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    pages = size = 0
    started = time.monotonic()
    for item in items:
        batch.append(item)
        pages += isinstance(item, Capture)
        size += _size(item)
        full = pages >= _BATCH_PAGES or len(batch) >= _BATCH_CALLS or size >= _BATCH_BYTES
        if full or time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, pages, size, started = [], 0, 0, time.monotonic()
    if batch:
        yield batch
