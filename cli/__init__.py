"""The command line, the MCP server and the site. They read input and present results."""

from .root import main

__all__ = ["main"]
