"""The Model Context Protocol: `tools/list` and `tools/call`, on any server."""

from collections.abc import Iterator

from evidence_store.models.calls import Constraints, Lead, Level, Notice, View
from evidence_store.models.tools import UNNAMED_TOOL, ToolSchema, ToolUse
from evidence_store.providers.adapter import Adapter, Call, Reading
from evidence_store.providers.parts.answers import answer
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import error_in
from evidence_store.providers.parts.paging import more_pages
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.events import EventStream
from evidence_store.providers.wire.folding import Folded
from evidence_store.providers.wire.node import Node

TOOLS_LIST, TOOLS_CALL = "tools_list", "tools_call"


class Mcp(Adapter):
    name = "mcp"
    generic = True

    def fold_stream(self, stream: EventStream) -> Folded | None:
        if not any("jsonrpc" in event for event in stream.events):
            return None
        # Pings and log notifications may come ahead of the reply.
        replies = [event for event in stream.events if "result" in event or "error" in event]
        return Folded(replies[-1], True) if replies else Folded(Node({"jsonrpc": "2.0"}), False)

    def recognise(self, call: Call) -> str | None:
        result, is_rpc = result_of(call), "jsonrpc" in call.body
        if result["tools"].is_array and (is_rpc or "inputSchema" in result["tools"].first):
            return TOOLS_LIST
        marked = is_rpc or "isError" in result or "structuredContent" in result
        if result["content"].is_array and (marked or call.provider == self.name):
            return TOOLS_CALL
        if is_rpc and call.body["error"]:
            return TOOLS_LIST if call.request["method"].text == "tools/list" else TOOLS_CALL
        return None

    def read(self, call: Call, operation: str) -> Reading:
        # The JSON-RPC id restarts on each connection, so it is no request id.
        result = result_of(call)
        if operation == TOOLS_LIST:
            return Reading(
                tool_schemas=tuple(_schemas(result["tools"])),
                notices=error_in(call.body) + more_pages(result["nextCursor"]),
            )
        said, data = _said(result), output_of(call)
        failed = bool(result["isError"] or call.body["error"])
        refusal = Notice(level=Level.ERROR, code="tool_error", message=said)
        rows = data if data.is_array else data["results"]
        links = result["content"].where("type", "resource_link")
        listed = rows.is_array and all("url" in row or "text" in row for row in rows)
        use = ToolUse(
            name=call.request["params.name"].text or UNNAMED_TOOL,
            invocations=1,
            outputs=int(not failed and bool(result["content"] or data)),
            failures=int(failed),
        )
        return Reading(
            leads=() if failed else _leads([*(rows if listed else ()), *links]),
            # Nothing says where a tool's prose came from, so it counts as generated.
            answer=None if failed or listed else answer(Node(said) or data),
            notices=error_in(call.body) or ((refusal,) if failed else ()),
            tool_uses=(use,),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        sent = call.request["params"]
        return Constraints(arguments=tuple(_paths(sent["arguments"])), mcp_tool=sent["name"].text)


def result_of(call: Call) -> Node:
    """The SDK's dump has no JSON-RPC wrapper."""
    return call.body["result"] if "jsonrpc" in call.body else call.body


def output_of(call: Call) -> Node:
    """A tool's structured output, which many servers send only as JSON inside a text."""
    result = result_of(call)
    return result["structuredContent"] or Node.parse(result["content"].first["text"].text)


def _said(result: Node) -> str | None:
    parts = (part["text"] or part["resource.text"] for part in result["content"])
    return "\n\n".join(text for part in parts for text in part.texts) or None


def _leads(rows: list[Node]) -> tuple[Lead, ...]:
    return tuple(
        lead(
            rank,
            row["uri"] or row,
            title=(row["title"] or row["name"]).text,
            published=stated(row["publishedDate"] or row["publishedAt"]),
            texts=texts(
                View.EXCERPT, row["text"] or row["snippet"] or row["content"] or row["excerpts"]
            ),
        )
        for rank, row in enumerate(rows, 1)
    )


def _schemas(tools: Node) -> Iterator[ToolSchema]:
    for tool in tools:
        if name := tool["name"].text:
            yield ToolSchema(
                name=name,
                description=tool["description"].text,
                input_schema=tool["inputSchema"].printed,
                output_schema=tool["outputSchema"].printed,
            )


def _paths(arguments: Node) -> Iterator[str]:
    for name, argument in arguments.items():
        yield name
        yield from (f"{name}.{below}" for below in _paths(argument))
