"""What an adapter is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from evidence_store.models.calls import Constraints, Exchange, Outcome, Parse
from evidence_store.providers.wire.node import Node

ERROR = "error"
"""The operation to name for a body that is a provider's error, and shows nothing more."""
JUDGE = "judge"
"""The operation of a remote judge's own calls."""


@dataclass(frozen=True, slots=True)
class Call:
    """An exchange, decoded once for all adapters."""

    exchange: Exchange
    body: Node
    """The response. A stream is folded into the shape that it has when it is not streamed."""
    request: Node
    """The request's body, or else its query string."""
    provider: str | None
    """Whom the endpoint or the caller names. A hint: only shapes decide."""
    operation: str | None
    events: tuple[Node, ...] = ()

    @property
    def by_judge(self) -> bool:
        return self.exchange.operation == JUDGE

    def hinted(self, *operations: str) -> str | None:
        """The hinted operation, if it is one of these."""
        return self.operation if self.operation in operations else None


class Reading(Parse):
    """An adapter's findings. Left at `ok`, the outcome is worked out from what was found."""

    outcome: Outcome = Outcome.OK


class Adapter(ABC):
    """Reads one provider. The `evidence_store.adapters` entry point adds subclasses."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it whenever the same bytes would be read differently."""
    host: ClassVar[str | None] = None
    """A regular expression for the provider's hosts."""
    routes: ClassVar[Mapping[str, str]] = {}
    """Operations, by a regular expression for the path."""
    key_variables: ClassVar[tuple[str, ...]] = ()
    generic: ClassVar[bool] = False
    """Whether others answer in the same shape, so that a hint overrules it."""
    only_searches: ClassVar[bool] = True
    """False for a host that serves much else, where only `routes` are worth recording."""

    @abstractmethod
    def recognise(self, call: Call) -> str | None:
        """The operation that the body answers, or None if it is not this provider's."""

    @abstractmethod
    def read(self, call: Call, operation: str) -> Reading:
        """Read a body that `recognise` accepted."""

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        """What the request asked for."""
        return Constraints()
