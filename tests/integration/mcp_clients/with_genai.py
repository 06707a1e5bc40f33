"""Gives google-genai the server's tools, and lets it make the calls that its model asks for."""

import asyncio
import json
import os

from google import genai
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main(server, model_url):
    where = {"base_url": model_url, "api_version": "v1"}
    models = genai.Client(api_key="made-up", vertexai=False, http_options=where)
    async with (
        stdio_client(StdioServerParameters(**server)) as streams,
        ClientSession(*streams) as session,
    ):
        await session.initialize()
        answer = await models.aio.models.generate_content(
            model="made-up", contents="Go on.", config={"tools": [session]}
        )
    print(json.dumps(answer.text))


asyncio.run(main(**json.loads(os.environ["JOB"])))
