"""Makes the calls through LangChain's tools."""

import asyncio
import json
import os

from langchain_core.tools import ToolException
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools


async def main(server, calls):
    server["transport"] = "streamable_http" if "url" in server else "stdio"
    replies = []
    async with MultiServerMCPClient({"evidence": server}).session("evidence") as session:
        tools = {tool.name: tool for tool in await load_mcp_tools(session)}
        for name, given in calls:
            try:
                replies.append((await tools[name].ainvoke(given))[0]["text"])
            except ToolException as error:
                replies.append(str(error))
    print(json.dumps(replies))


asyncio.run(main(**json.loads(os.environ["JOB"])))
