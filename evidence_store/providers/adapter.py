"""The interface that holds all that is particular to one provider."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from evidence_store.models.calls import Constraints, Exchange, Outcome, Parse
from evidence_store.models.costs import Rate
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.wire.events import EventStream
from evidence_store.providers.wire.folding import Folded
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
    """The request's JSON, or else its form and query string."""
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


@dataclass(frozen=True, slots=True)
class SearchApi:
    """How to send a query: a POST, with the key from `$NAME_API_KEY`."""

    origin: str | None
    """None if it has no host of its own, so that the caller must name one."""
    path: str
    body: Callable[[SearchQuery], dict[str, object]]
    """Raises `InputError` for a filter that the provider does not have."""
    other_domains: str | None = None
    """A regular expression for what it takes in a domain filter besides a host and path."""
    most_domains: int | None = None
    takes_both_lists: bool = True
    bearer: bool = False
    takes_paths: bool = True
    """Whether a domain filter may have a path."""
    takes_count: bool = True
    """False if it cannot be told how many results to give."""
    needs_key: bool = True
    form: bool = False
    """Whether the body is a form instead of JSON."""


@dataclass(frozen=True, slots=True)
class Signature:
    """What a webhook delivery claims: an HMAC-SHA256 of `[message_id.]timestamp.body`."""

    provider: str
    timestamp: str
    digests: Sequence[str]
    """In hex, or in base64 if there is a `message_id`."""
    message_id: str | None = None
    """Only in the Standard Webhooks scheme, whose secret may also be base64."""
    delivery_id: str | None = None
    """What retries share. Without it, only the same bytes count as a retry."""


class Adapter(ABC):
    """One provider. The `evidence_store.adapters` entry point adds subclasses."""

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
    kept_headers: ClassVar[tuple[str, ...]] = ()
    """Its own headers that are safe to store, such as a signature. In lower case."""
    search_api: ClassVar[SearchApi | None] = None
    list_prices: ClassVar[Sequence[Rate]] = ()
    """The first that fits prices a call. Leave out what is unconfirmed or charged by the token."""

    @abstractmethod
    def recognise(self, call: Call) -> str | None:
        """The operation that the body answers, or None if it is not this provider's."""

    @abstractmethod
    def read(self, call: Call, operation: str) -> Reading:
        """Read a body that `recognise` accepted."""

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        """What the request asked for."""
        return Constraints()

    def webhook_signature(self, headers: Mapping[str, str], body: bytes) -> Signature | None:
        """None if the delivery is not this provider's. Header names are in lower case."""
        return None

    def decode_text(self, text: str) -> Node | None:
        """The body as JSON, if it is text in a layout that is this provider's own."""
        return None

    def fold_stream(self, stream: EventStream) -> Folded | None:
        """The unstreamed body, if the stream has a layout that is this provider's own."""
        return None
