"""What a call did and did not prove. Each layer answers for itself; there is no overall status."""

from enum import StrEnum

from evidence_store.models.base import Model
from evidence_store.models.calls import Outcome


class Layer(StrEnum):
    TRANSPORT = "transport"
    CONTRACT = "contract"
    EVIDENCE = "evidence"
    TOOL = "tool"
    LIFECYCLE = "lifecycle"
    COST = "cost"


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"
    """There was something to check, and the call does not settle it."""
    NOT_RUN = "not_run"
    """There was nothing to check."""


class Owner(StrEnum):
    """Whose fault a failure most likely is."""

    VENDOR = "vendor"
    ADAPTER = "adapter"
    """The code that built the request or read the response."""
    MODEL = "model"
    EVIDENCE = "evidence"
    TEST = "test"
    """The caller's set-up: its key, its credit, or what it chose to offer."""


class Proof(Model):
    layer: Layer
    name: str
    result: Result
    detail: str
    owner: Owner | None = None
    """Only for a failure."""


class CallProofs(Model):
    call_id: str
    provider: str | None
    operation: str | None
    query: str | None
    outcome: Outcome
    proofs: tuple[Proof, ...]
    """At least one for each layer, in the layers' order."""
