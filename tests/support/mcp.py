"""Starting the MCP server, and calling it."""

import asyncio
import json
import subprocess
from contextlib import contextmanager

from evidence_store.cli.mcp.serving import server
from evidence_store.cli.mcp.tools import Permissions
from mcp import Client, StdioServerParameters

from tests.support.commands import COMMAND


def client(store, *options, actor="agent", env=None, command=COMMAND):
    words = [*command[1:], "mcp", "--store", str(store.path), "--actor", actor, *options]
    return Client(StdioServerParameters(command=command[0], args=words, env=env))


@contextmanager
def over_http(store, tokens, *options, command=COMMAND):
    """Yields the URL. What the server printed is then beside `tokens`, in server.log."""
    words = [*command, "mcp", "--store", store.path, "--json", "--http", "0", "--tokens", tokens]
    with (
        tokens.with_name("server.log").open("wb") as log,
        subprocess.Popen([*words, *options], stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            log.write(line := process.stdout.readline())
            yield json.loads(line)["url"]
        finally:
            process.terminate()
            log.write(process.stdout.read())


class Agent:
    """The server's tools in this process. A call gives the reply's JSON, also of an error."""

    def __init__(self, store, **permitted):
        self._server = server(store, Permissions(**permitted))
        self.tools = {tool.name: tool for tool in asyncio.run(self._server.list_tools())}

    def __call__(self, tool, **arguments):
        self.result = asyncio.run(self._server.call_tool(tool, arguments))
        self.text = self.result.content[0].text
        return json.loads(self.text)

    def take(self, step):
        return self(step["tool"], **step["arguments"])
