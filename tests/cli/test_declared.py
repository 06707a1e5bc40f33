"""A command is declared once, and reaches Python, the command line and MCP."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

import pytest
from click.testing import CliRunner
from evidence_store.cli.building import build
from evidence_store.cli.mcp.building import Server
from evidence_store.cli.mcp.serving import server
from evidence_store.cli.mcp.tools import Permissions

from docs.interface import commands
from evidence_store.api import PARTS, TOOLS
from evidence_store.api.base import StrPath
from evidence_store.api.commands import READS, Option, command, commands_of
from evidence_store.models.base import Model
from evidence_store.times import When
from tests.support.pages import URL, page, see

DECLARED = [each for part in PARTS for each in commands_of(part) if each.examples]


class Echo(Model):
    said: list[str]


class Part:
    @command(
        "echo a",
        tool=READS,
        options={"also": Option("More words."), "pages": Option(within=(1, 5))},
    )
    def echo(
        self,
        word: str,
        *,
        also: str | Iterable[str] = (),
        as_of: When | None = None,
        file: StrPath | None = None,
        folder: Path | None = None,
        pages: list[int] | None = None,
    ) -> Echo:
        """Say it back."""
        return Echo(said=[word, *also, str(as_of)])


def test_a_new_command_needs_nothing_but_its_method(store):
    [made], tools = build(commands_of(Part), {}), Server("")
    printed = CliRunner().invoke(made, ["a", "--also", "b", "--as-of", "now"]).stdout
    assert printed.split(maxsplit=1) == ["said", "['a', 'b', 'now']\n"]

    tools.offer_command(Part.echo.command, store, None)
    [tool] = asyncio.run(tools.list_tools())
    assert list(tool.input_schema["properties"]) == ["word", "also", "as_of", "pages"]
    assert {"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 5}} in (
        tool.input_schema["properties"]["pages"]["anyOf"]
    )
    empty = asyncio.run(tools.call_tool("echo", {"word": "a", "also": ""}))
    assert empty.structured_content["said"] == ["a", "None"]
    replied = asyncio.run(tools.call_tool("echo", {"word": "a", "also": '["b"]'}))
    assert replied.structured_content["said"] == ["a", '["b"]', "None"]


@pytest.mark.parametrize("declared", DECLARED, ids=lambda each: each.name)
def test_every_parameter_is_on_the_command_line_with_help(declared):
    params = {param.name: param for param in commands()[declared.name].params}
    assert {each.name for each in declared.parameters} <= params.keys()
    assert [name for name, param in params.items() if getattr(param, "help", "-") == ""] == []


def test_every_parameter_is_in_the_tool_but_those_of_the_operator(store):
    everything = Permissions([each.method.__name__ for each in TOOLS])
    tools = {tool.name: tool for tool in asyncio.run(server(store, everything).list_tools())}
    lacking = {
        each.name
        for declared in TOOLS
        for each in declared.parameters
        if each.name not in tools[declared.method.__name__].input_schema["properties"]
    }
    assert lacking == {
        *("allow_private", "ignore_robots", "timeout", "answer", "archive", "proxy", "output"),
        *("base_url", "budget", "budget_since", "account", "endpoint", "connector", "keys"),
    }


def test_an_agent_cites_one_quote_or_several(store):
    see(store, "2026-01-10", page('It returns {"a": 1} at once.', "We ship to Norway."))
    tools = server(store, Permissions())
    for quote, parts in [('{"a": 1}', 0), (['{"a": 1}', "to Norway"], 1)]:
        cited = asyncio.run(
            tools.call_tool("cite", {"claim": "It does.", "url": URL, "quote": quote})
        )
        assert len(cited.structured_content["passage"].get("further", ())) == parts
