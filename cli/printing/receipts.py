"""What the store took in, and what it did not."""

from collections import Counter
from collections.abc import Iterable, Iterator

from evidence_store.models.calls import Outcome
from evidence_store.models.captures import Quality, is_stopped
from evidence_store.models.cells import SIDES
from evidence_store.models.receipts import (
    Failure,
    Fate,
    Judging,
    Receipt,
    Recorded,
    VerdictChange,
)
from evidence_store.models.sources import Reextraction

from ..terminal import Line, Styled, bold, complain, count, field, table
from .rulings import verdict

_LISTED = 20
_TRY_AGAIN = (
    "To try again, run `evidence-store reextract`, "
    "perhaps with a higher $EVIDENCE_READ_SECONDS or $EVIDENCE_READ_MIB."
)


def receipt(taken: Receipt) -> Iterator[Line]:
    rows = [
        (s.id, s.quality or s.fate, " ".join(filter(None, [s.url, s.reason and f"({s.reason})"])))
        for s in taken.snapshots
    ] + [
        (c.id, c.outcome, f"{c.provider or 'unknown provider'}, {count(c.leads, 'lead')}")
        for c in taken.calls
    ]
    if 0 < len(rows) <= _LISTED:
        yield from table(("id", "result", "what"), rows)
    elif 0 < len(sources := Counter(s.url for s in taken.snapshots)) <= _LISTED:
        yield from table(("snapshots", "source"), ((n, url) for url, n in sources.items()))
    pages = [s for s in taken.snapshots if s.fate is Fate.ADDED]
    failed = sum(s.quality is not Quality.CONTENT for s in pages)
    calls = [c for c in taken.calls if c.fate is Fate.ADDED]
    unparsed = sum(c.outcome is Outcome.UNPARSED for c in calls)
    parts = [
        f"Added {count(len(pages), 'snapshot')}",
        f" ({failed} without content)" if failed else "",
        f" and {count(len(calls), 'call')}",
        f" ({unparsed:,} of no known shape, kept as unparsed)." if unparsed else ".",
        f" {known:,} already held." if (known := taken.counts[Fate.KNOWN]) else "",
        f" {queued:,} waiting in the inbox." if (queued := taken.counts[Fate.QUEUED]) else "",
        f" {len(taken.failures):,} not taken in." if taken.failures else "",
    ]
    yield "".join(parts)


def complain_about(taken: Receipt) -> None:
    for failure in taken.failures:
        complain(": ".join(filter(None, ["Error", failure.source, failure.message])))
    for other in taken.passed_over:
        complain(f"Passed over {other.source}: {other.message}")
    for advice in dict.fromkeys(call.advice for call in taken.calls if call.advice):
        complain(advice)
    stopped = [s for s in taken.snapshots if is_stopped(s.reason)]
    for snapshot in stopped:
        complain(f"{snapshot.url}: {snapshot.reason}")
    if stopped:
        complain(f"The bytes are kept. {_TRY_AGAIN}")
    if taken.trouble:
        complain(f"{taken.trouble}\nNothing is lost: the next write takes it in from the inbox.")


def reextraction(done: Reextraction) -> Iterator[Line]:
    yield from verdict_changes(done.changes)
    for id, quality in done.judged_differently.items():
        yield f"{id} is now {quality}, unless a person has overruled it."
    for id, reason in done.stopped.items():
        yield Styled(f"{id}: {reason}", "yellow")
    if done.stopped:
        yield _TRY_AGAIN
    yield (
        f"Read {count(done.reread, 'snapshot')} again with extractor {done.extractor}."
        f" {count(len(done.changes), 'verdict')} changed."
    )


def judging(done: Judging) -> Iterator[Line]:
    yield from verdict_changes(done.changes)
    yield from unjudged(done.failures)
    made = f" {done.judge} made {count(done.judgements, 'judgement')}." * (done.judge != "rules")
    yield (
        f"The rules weighed {count(done.citations, 'citation')} again.{made}"
        f" {count(len(done.changes), 'verdict')} changed."
    )


def verdict_changes(changes: Iterable[VerdictChange]) -> Iterator[Line]:
    for change in changes:
        yield outcome(change), f"  {change.named}"
        yield from field("Was", change.was)
        yield from field("Source", change.url)
        yield from field("Now says", change.current_wording and f'"{change.current_wording}"')
        yield from field("Details", f"evidence-store govern {change.claim_id}")
        yield ""


def outcome(change: VerdictChange) -> Styled:
    """A cell's answer has no colour, since which is the good one depends on the statement."""
    if not change.cell:
        return verdict(change.verdict, change.assurance)
    is_sided = change.verdict in SIDES and change.assurance
    return bold(change.now.upper() + (f" ({change.assurance})" if is_sided else ""))


def unjudged(failures: Iterable[Failure]) -> Iterator[Line]:
    for message, claims in Counter(failure.message for failure in failures).items():
        yield Styled(f"{count(claims, 'claim')} not judged. {message}", "yellow")


def recorded(done: Recorded) -> Iterator[Line]:
    yield f"{done.summary} ({done.id}{'' if done.added else ', as before'})"
