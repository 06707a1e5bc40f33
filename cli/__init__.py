"""The front doors: commands, the MCP server and the web viewer. They have no logic of their own."""

from .root import main

__all__ = ["main"]
