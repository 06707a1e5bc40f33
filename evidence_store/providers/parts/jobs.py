"""What a response says of a run or a monitor."""

import re
from dataclasses import dataclass

from evidence_store.models.calls import Level, Notice
from evidence_store.models.jobs import JobEvent, JobKind, Signal
from evidence_store.providers.adapter import Call
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.node import Node

WEBHOOK = "webhook"

_STOP = re.compile(r"(?:^|[/_])(?:stop|cancel|delete)/?$")
_READ = re.compile(r"(?:^|_)(?:get|poll|status|result|list)$")
_TIMES = (
    *("completedAt", "finishedAt", "failedAt", "cancelledAt"),
    *("updatedAt", "modifiedAt", "startedAt", "createdAt"),
)


@dataclass(frozen=True, slots=True)
class Lifecycle:
    """The statuses of one kind of job. A status in neither set is not guessed at."""

    kind: JobKind
    open: tuple[str, ...]
    terminal: tuple[str, ...]

    def events(
        self,
        call: Call,
        job: Node,
        job_id: Node,
        *,
        status: str | None = None,
        parent: Node | None = None,
        reason: Node | None = None,
    ) -> tuple[JobEvent, ...]:
        """The job's event, or none if it has no id."""
        if job_id.text is None:
            return ()
        status = status or job["status"].text
        times = (instant(job[name]) for name in _TIMES)
        event = JobEvent(
            kind=self.kind,
            job_id=job_id.text,
            parent_id=parent.text if parent else None,
            status=status,
            terminal=True if status in self.terminal else False if status in self.open else None,
            signal=_signal(call),
            stop_reason=reason.text if reason else None,
            at=max(filter(None, times), default=None),
        )
        return (event,)


def failure_of(job: Node) -> tuple[Notice, ...]:
    """A failed run comes with HTTP 200, and not always with an error."""
    if (job["status"].text or "").lower() != "failed":
        return ()
    reason = job["failReason"] or job["error_message"]
    return (Notice(level=Level.ERROR, code="failed", message=reason.text),)


def _signal(call: Call) -> Signal:
    method, _, url = (call.exchange.endpoint or "").rpartition(" ")
    method, named = method.upper(), (call.exchange.operation or "").lower()
    if call.operation == WEBHOOK:
        return Signal.WEBHOOK
    if method == "DELETE" or _STOP.search(url.partition("?")[0]) or _STOP.search(named):
        return Signal.STOP_ACCEPTED
    if method == "GET" or _READ.search(named):
        return Signal.READ_BACK
    return Signal.SUBMITTED if method or call.exchange.request else Signal.UNKNOWN
