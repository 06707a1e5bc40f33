"""What calls proved, and what is known of jobs."""

from collections.abc import Iterator

from evidence_store.models.calls import Reparse
from evidence_store.models.deliveries import Delivery
from evidence_store.models.jobs import Jobs
from evidence_store.models.proofs import CallProofs, Result
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, count, dim, field, table

_COLOURS = {Result.PASS: "green", Result.FAIL: "red", Result.UNKNOWN: "yellow"}
_LISTED = 20


def proofs(call: CallProofs) -> Iterator[Line]:
    what = " ".join(filter(None, [call.provider or "unknown provider", call.operation]))
    yield bold(call.call_id), f"  {what}: {call.outcome}"
    yield from field("Query", call.query)
    yield ""
    rows = [
        (
            "" if at and call.proofs[at - 1].layer is proof.layer else proof.layer,
            proof.name,
            Styled(proof.result, _COLOURS.get(proof.result), dim=proof.result is Result.NOT_RUN),
            proof.owner,
            proof.detail,
        )
        for at, proof in enumerate(call.proofs)
    ]
    yield from table(("layer", "check", "result", "owner", "detail"), rows)


def jobs(found: Jobs) -> Iterator[Line]:
    for job in found.jobs:
        parent = f" of {job.parent_id}" if job.parent_id else ""
        reason = f" ({job.stop_reason})" if job.stop_reason else ""
        state = bold(job.state, "yellow" if job.open else "green")
        yield bold(job.job_id), f"  {job.provider} {job.kind}{parent}  ", state, reason
        rows = [
            ("", shown(e.retrieved_at) if e.retrieved_at else None, e.status, e.signal, e.call_id)
            for e in job.events[-_LISTED:]
        ]
        if earlier := len(job.events) - len(rows):
            yield dim(f"  {count(earlier, 'earlier event')}: see --json")
        yield from table(("", "received", "status", "how", "call"), rows)
        yield ""
    still_open = sum(job.open for job in found.jobs)
    yield f"{count(len(found.jobs), 'job')}, {still_open:,} not known to have ended."


def delivery(taken: Delivery) -> Iterator[Line]:
    signature = taken.signature
    word = bold("signed", "green") if signature.valid else bold("not believed", "red")
    yield word, f"  {signature.detail}"
    yield from field("Call", taken.call.id)
    yield from field("Signed at", shown(signature.signed_at) if signature.signed_at else None)
    yield from field("Repeats", taken.duplicate_of and f"{taken.duplicate_of}, and counts once")
    for event in taken.events:
        yield from field("Says", f"{event.kind} {event.job_id} is {event.status}")


def reparse(done: Reparse) -> Iterator[Line]:
    if 0 < len(done.changed) <= _LISTED:
        rows = [(each.call_id, each.adapter, each.before, each.outcome) for each in done.changed]
        yield from table(("id", "adapter", "was", "now"), rows)
    yield f"Read {count(done.read, 'call')} again, {len(done.changed):,} of them differently."
