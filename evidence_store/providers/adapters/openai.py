"""OpenAI: the Responses API with its web search tool."""

from typing import ClassVar

from evidence_store.models.calls import Constraints
from evidence_store.models.tools import ToolUse
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading
from evidence_store.providers.parts.leads import lead
from evidence_store.providers.parts.responses import is_response, is_settled, read_response
from evidence_store.providers.wire.node import Node

_TOOL = "web_search"


class OpenAI(Adapter):
    name = "openai"
    host = r"api\.openai\.com"
    routes: ClassVar = {"/v1/responses(/resp_[^/]+(/cancel)?)?": "responses"}
    generic = True
    only_searches = False
    key_variables = ("OPENAI_API_KEY",)

    def recognise(self, call: Call) -> str | None:
        if is_response(call.body):
            return "responses"
        return ERROR if "param" in call.body["error"] else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        searches = body["output"].where("type", "web_search_call")
        actions = [search["action"] for search in searches]
        rows = [row for action in actions for row in _pages(action)]
        leads = [
            lead(rank, row, source_type=row["type"].text, tool=_TOOL)
            for rank, row in enumerate(rows, 1)
        ]
        use = ToolUse(
            name=_TOOL,
            offered=_is_offered(call),
            invocations=len(searches) or (0 if is_settled(body) else None),
            outputs=sum(search["status"].text == "completed" for search in searches),
            failures=sum(search["status"].text == "failed" for search in searches),
        )
        reading = read_response(call, leads)
        searched = next((query for each in actions for query in each["query"].texts), None)
        return reading.model_copy(update={"tool_uses": (use,), "query": searched})

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        tool = _search_tool(call.request)
        return Constraints(
            include_domains=tool["filters.allowed_domains"].texts,
            covers_subdomains=True,
            uncheckable=tool.present("external_web_access"),
        )


def _pages(action: Node) -> list[Node]:
    """A search lists its sources only if asked to. Opening a page names that page."""
    return [action] if action["url"] else list(action["sources"])


def _search_tool(holder: Node) -> Node:
    """Its type may have a suffix, as in `web_search_preview`."""
    named = (tool for tool in holder["tools"] if (tool["type"].text or "").startswith(_TOOL))
    return next(named, Node())


def _is_offered(call: Call) -> bool | None:
    if not (call.request or "tools" in call.body):
        return None
    return bool(_search_tool(call.request) or _search_tool(call.body))
