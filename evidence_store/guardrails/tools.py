"""Which results of an agent's tools are kept, and in what form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from pydantic_core import to_jsonable_python

from evidence_store.api import Store
from evidence_store.calls.responses import exchanges_of
from evidence_store.models.calls import Outcome, Parse
from evidence_store.models.receipts import Receipt
from evidence_store.providers import parse
from evidence_store.providers.wire.node import Node

_USUAL = ("*search*", "*fetch*", "*scrape*", "*crawl*", "*browse*")
_HOSTED = ("*web*", "url_context", "x_search", "citations")


@dataclass(frozen=True)
class ToolResult:
    name: str
    arguments: object
    output: object
    call_id: str | None = None
    hosted: bool = False
    """Whether the model's provider ran it."""


def keep(store: Store, result: ToolResult, named: Sequence[str] | None) -> Receipt | None:
    """As a call, whose texts are leads. It is never a page, whatever the tool says."""
    is_chosen = _matches(result.name, _HOSTED if result.hosted else named or ())
    is_likely = named is None and not result.hosted and _matches(result.name, _USUAL)
    if not (is_chosen or is_likely):
        return None
    request, output = _plain(result.arguments), _plain(result.output)
    response = output
    found = None if result.hosted else _from_provider(output, request)
    if not found:
        response = {
            "tool_name": result.name,
            "tool_use_id": result.call_id,
            "tool_response": output,
        }
        found = _parsed(response, request)[0]
    # `search_orders` has such a name too, and what is recorded stays.
    if not is_chosen and not any(lead.url for lead in found.leads):
        return None
    return store.record(response, request=request, retrieved_at="now")


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)


def _plain(thing: object) -> object:
    """Frameworks hand over JSON as text, and tools return any object."""
    if isinstance(thing, str):
        node = Node.parse(thing)
        return node.value if node.is_object or node.is_array else thing
    if isinstance(thing, Iterator):  # reading it would leave nothing for the model
        return repr(thing)
    return to_jsonable_python(thing, bytes_mode="base64", inf_nan_mode="null", fallback=str)


def _from_provider(output: object, request: object) -> Parse | None:
    """A provider's own adapter also reads dates and costs."""
    found = _parsed(output, request) if isinstance(output, dict) else []
    return found[0] if len(found) == 1 and found[0].outcome is not Outcome.UNPARSED else None


def _parsed(response: object, request: object) -> list[Parse]:
    return [parse(each) for each in exchanges_of(response, request, {"http_status": None}, ())]
