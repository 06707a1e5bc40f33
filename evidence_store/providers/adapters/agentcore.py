"""Amazon Bedrock AgentCore Web Search: directly, or as an MCP tool behind a gateway."""

from typing import ClassVar

from evidence_store.models.calls import Constraints, Level, Notice, Outcome, View
from evidence_store.providers.adapter import Adapter, Call, Reading
from evidence_store.providers.adapters.mcp import TOOLS_CALL, TOOLS_LIST, Mcp, output_of, result_of
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.rates import rate
from evidence_store.providers.wire.dates import bound, stated
from evidence_store.providers.wire.node import Node

_GATEWAY, _DIRECT = "gateway_search", "search"
_TOOL_SUFFIX = "___WebSearch"
_ROW_MEMBERS = {"text", "url", "title", "publishedDate", "published_date", "publishedAt"}
_MCP = Mcp()
_PRICE_SOURCE = "A third party's report, 2026-07-11; gateway charges are extra"


class AgentCore(Adapter):
    name = "agentcore"
    host = r"([\w-]+\.gateway\.)?bedrock-agentcore\.[\w-]+\.amazonaws\.com"
    routes: ClassVar = {"/web-search/[^/]+/invoke": _DIRECT, "/mcp": _GATEWAY}
    generic = True
    only_searches = False
    key_variables = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
    list_prices = (rate(name, _PRICE_SOURCE, "search gateway_search", per_1000_calls=7),)

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, is_from_agentcore(call)
        over_mcp = _MCP.recognise(call)
        if over_mcp == TOOLS_LIST:
            listed = any(_is_search(tool["name"]) for tool in result_of(call)["tools"])
            return TOOLS_LIST if ours or listed else None
        if over_mcp == TOOLS_CALL:
            if name := call.request["params.name"]:  # a gateway serves other tools too
                return _GATEWAY if _is_search(name) else None
            output = output_of(call)
            return _GATEWAY if ours or (output["id"] and _has_rows(output)) else None
        if body["results"].is_array and (ours or _has_rows(body)):
            return _GATEWAY if "search_id" in body or "id" in body else _DIRECT
        return None

    def read(self, call: Call, operation: str) -> Reading:
        over_mcp = _MCP.recognise(call)
        outer = _MCP.read(call, over_mcp) if over_mcp else Reading()
        if operation == TOOLS_LIST or outer.notices:
            return outer
        found = output_of(call) if over_mcp else call.body
        if not found["results"].is_array:
            unread = Notice(level=Level.ERROR, message="The tool's text is not a list of results.")
            return Reading(outcome=Outcome.UNPARSED, notices=(unread,), tool_uses=outer.tool_uses)
        request_id = found["id"] or found["search_id"] or found["ResponseMetadata.RequestId"]
        return Reading(
            request_id=request_id.text,
            leads=tuple(
                lead(
                    rank,
                    row,
                    published=stated(row["publishedDate"] or row["publishedAt"]),
                    texts=texts(View.EXCERPT, row["text"]),
                )
                for rank, row in enumerate(found["results"], 1)
            ),
            tool_uses=outer.tool_uses,
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        arguments = call.request["params.arguments"] or call.request
        domains, dates = arguments["filters.domainFilter"], arguments["filters.publishedDateFilter"]
        over_mcp = _MCP.constraints(call, operation)
        return Constraints(
            include_domains=domains["include"].texts,
            exclude_domains=domains["exclude"].texts,
            covers_subdomains=True,
            combines_lists=True,
            published_from=bound(dates["from"] or dates["publishedAfter"]),
            published_until=bound(dates["to"] or dates["publishedBefore"]),
            inclusive_dates=True,
            max_results=arguments["maxResults"].integer,
            arguments=over_mcp.arguments,
            mcp_tool=over_mcp.mcp_tool,
        )


def is_from_agentcore(call: Call) -> bool:
    """Without rows, its SDK's object looks just like Parallel's response."""
    by_sdk = (call.exchange.connector or "").startswith("bedrock_agentcore")
    return by_sdk or call.provider == AgentCore.name


def _is_search(tool_name: Node) -> bool:
    return (tool_name.text or "").endswith(_TOOL_SUFFIX)


def _has_rows(found: Node) -> bool:
    """Nothing in a body names AgentCore. Its rows have a text, and no member but these."""
    rows = [{name for name, _ in row.items()} for row in found["results"]]
    return bool(rows) and all("text" in row and row <= _ROW_MEMBERS for row in rows)
