"""Runs and monitors: work that outlives the call that started it."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model


class JobKind(StrEnum):
    RUN = "run"
    MONITOR = "monitor"
    MONITOR_RUN = "monitor_run"


class Signal(StrEnum):
    """How a status came to be known."""

    SUBMITTED = "submitted"
    """The answer to a request that starts or changes the job."""
    STOP_ACCEPTED = "stop_accepted"
    """The answer to a stop, cancel or delete. It shows only that the request was accepted."""
    READ_BACK = "read_back"
    WEBHOOK = "webhook"
    UNKNOWN = "unknown"
    """The response was saved without the request that it answers."""


class JobEvent(Model):
    """What one response or webhook delivery says of one job."""

    kind: JobKind
    job_id: str
    parent_id: str | None = None
    status: str | None = None
    """In the provider's spelling."""
    terminal: bool | None = None
    """None for a status that the adapter does not know."""
    signal: Signal
    stop_reason: str | None = None
    at: AwareDatetime | None = None
    """The latest time that the provider states for the job."""

    @property
    def confirms_end(self) -> bool:
        """Whether the job was seen to have ended. An accepted stop is not enough."""
        return bool(self.terminal) and self.signal not in (Signal.STOP_ACCEPTED, Signal.UNKNOWN)


class JobState(StrEnum):
    OPEN = "open"
    STOP_ACCEPTED = "stop_accepted"
    STOP_IGNORED = "stop_ignored"
    """It was read back as still going after a stop was accepted."""
    END_UNCONFIRMED = "end_unconfirmed"
    """A final status came with no endpoint or checked signature to show where from."""
    ENDED = "ended"


class StoredEvent(Model):
    """One stored response or delivery that tells of a job."""

    call_id: str
    status: str | None
    signal: Signal
    confirms_end: bool
    stated_at: AwareDatetime | None
    retrieved_at: AwareDatetime | None


class Job(Model):
    provider: str
    kind: JobKind
    job_id: str
    parent_id: str | None
    open: bool
    """True in every state but `ended`."""
    state: JobState
    status: str | None
    stop_reason: str | None
    first_seen: AwareDatetime | None
    last_seen: AwareDatetime | None
    events: tuple[StoredEvent, ...]


class Jobs(Model):
    jobs: tuple[Job, ...]
    """The open ones first."""


class KeyConvention(StrEnum):
    """How a webhook secret becomes an HMAC key."""

    LITERAL = "literal"
    BASE64 = "base64"
    """Without its `whsec_` prefix, and decoded."""


class SignatureCheck(Model):
    """Whether a webhook delivery was signed with a secret."""

    valid: bool
    detail: str
    provider: str | None = None
    key_convention: KeyConvention | None = None
    signed_at: AwareDatetime | None = None
