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
