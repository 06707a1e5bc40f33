"""Taking things in, batch by batch. What the store cannot take goes to the inbox."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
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
    with_its_body,
)
from evidence_store.intake.workers import Workers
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
        run = _Run(database, actor, Workers(1), None, queues=False)
        try:
            run.take(entry.item for entry in group.values())
        except StoreError:
            return
        for path in group:
            path.unlink(missing_ok=True)


@dataclass
class _Batch:
    """Begun, and not written yet."""

    items: list[Item]
    arrived: list[NewSnapshot]
    calls: Iterator[PackedCall]
    pages: Sequence[NewSnapshot] = ()
    """Those that arrived, each revisit with its body, and without the orphans."""
    orphans: Sequence[NewSnapshot] = ()
    reading: Iterable[tuple[NewSnapshot, Prepared]] = ()


@dataclass
class _Run:
    database: Database
    actor: str
    workers: Workers
    progress: Progress | None
    queues: bool = True
    trouble: str | None = None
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
            while len(begun) > self.workers.started:
                self._finish(begun.popleft())
        for batch in begun:
            self._finish(batch)

    def _begin(self, items: list[Item]) -> _Batch:
        arrived = [NewSnapshot.of(item) for item in items if isinstance(item, Capture)]
        exchanges = [item for item in items if isinstance(item, Exchange)]
        batch = _Batch(items, arrived, self.workers.map(pack, exchanges, _CALLS_PER_TASK))
        if not self.trouble:
            with self._noting_trouble():
                batch.pages, held, batch.orphans = self._looked_up(arrived)
                unread = {page.id: page for page in batch.pages if page.id not in held}.values()
                prepared = self.workers.map(prepare, [page.capture for page in unread])
                batch.reading = zip(unread, prepared, strict=True)
        return batch

    def _finish(self, batch: _Batch) -> None:
        calls = list(batch.calls)
        if not self.trouble:
            with self._noting_trouble():
                self._commit(batch, calls)
        if self.trouble:
            self._queue(batch.items)
            self.snapshots += [page.taken(Fate.QUEUED) for page in batch.arrived]
            self.calls += [call.taken(Fate.QUEUED) for call in calls]
        self._report(0, batch.arrived[-1].capture.url if batch.arrived else "provider responses")

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            if isinstance(error, StoreFormatError) or not self.queues:
                raise
            self.trouble = str(error)

    def _commit(self, batch: _Batch, calls: list[PackedCall]) -> None:
        read = []
        for page, prepared in batch.reading:
            read.append((page, prepared))
            self._report(len(read), page.capture.url)
        added: set[str] = set()
        readings = {page.id: prepared.reading for page, prepared in read}
        if read or calls:
            with self.database.writing(self.actor) as writer:
                readings |= (new := append_pages(writer, read))
                added = new.keys() | append_calls(writer, calls)
        self.snapshots += [
            page.taken(fate_of(page.id, added), readings.get(page.id)) for page in batch.pages
        ]
        self.calls += [call.taken(fate_of(call.id, added)) for call in calls]
        self.failures += map(_orphan, batch.orphans)

    def _looked_up(
        self, pages: list[NewSnapshot]
    ) -> tuple[list[NewSnapshot], set[str], list[NewSnapshot]]:
        """The pages with their bodies, the ids of those held, and revisits of unknown bodies."""
        found = [None if page.capture.revisit else page for page in pages]
        held: set[str] = set()
        if pages:
            with suppress(StoreMissingError), self.database.reading() as reader:
                found = [
                    a or with_its_body(reader, b.capture) for a, b in zip(found, pages, strict=True)
                ]
                # A page whose body was lost is read again, which puts the body back.
                intact = (p.id for p in found if p and reader.objects.is_intact(p.sha256))
                held = reader.held("snapshots", intact)
        orphans = [page for page, whole in zip(pages, found, strict=True) if not whole]
        return [page for page in found if page], held, orphans

    def _queue(self, batch: Sequence[Item]) -> None:
        with self.database.explained():
            for item in batch:
                self.database.inbox.put(InboxEntry(actor=self.actor, item=item))

    def _report(self, extra: int, last: str) -> None:
        if self.progress:
            self.progress(len(self.snapshots) + len(self.calls) + extra, last)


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


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    pages = size = 0
    started = time.monotonic()
    for item in items:
        batch.append(item)
        pages += isinstance(item, Capture)
        size += len((item.body if isinstance(item, Capture) else item.payload) or b"")
        full = pages >= _BATCH_PAGES or len(batch) >= _BATCH_CALLS or size >= _BATCH_BYTES
        if full or time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, pages, size, started = [], 0, 0, time.monotonic()
    if batch:
        yield batch
