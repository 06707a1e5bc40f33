"""Handing our tools to the MCP SDK. This is all that differs between its 1.x and its 2.x."""

from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server import lowlevel
from mcp.server.stdio import stdio_server

from .building import Server


def protocol_server(tools: Server) -> "lowlevel.Server[Any]":
    about: dict[str, Any] = {
        "version": version("evidence-store"),
        "instructions": tools.instructions,
    }
    if hasattr(lowlevel.Server, "call_tool"):  # 1.x
        made: Any = lowlevel.Server("evidence-store", **about)
        made.list_tools()(tools.list_tools)
        made.call_tool(validate_input=False)(tools.call_tool)
        return made  # type: ignore[no-any-return]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await tools.list_tools())

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        return await tools.call_tool(asked.name, asked.arguments or {})

    return lowlevel.Server(
        "evidence-store", on_list_tools=list_tools, on_call_tool=call_tool, **about
    )


def serve_stdio(tools: Server) -> None:
    made = protocol_server(tools)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await made.run(incoming, outgoing, made.create_initialization_options())

    anyio.run(serve)
