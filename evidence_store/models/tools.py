"""Tools that a server lists, and what a call shows of their use."""

from evidence_store.models.base import Model

UNNAMED_TOOL = "the tool"
"""An MCP result does not name its tool. Only the request does."""


class ToolSchema(Model):
    """One tool, as an MCP server listed it."""

    name: str
    description: str | None = None
    input_schema: str | None = None
    """JSON Schema, as JSON text."""
    output_schema: str | None = None


class ToolUse(Model):
    """What one call shows of one tool. What it does not show is None."""

    name: str
    offered: bool | None = None
    by_default: bool = False
    """Offered by a preset, and not named in the request."""
    invocations: int | None = None
    outputs: int | None = None
    """How many invocations left a result in the response."""
    failures: int = 0
    max_invocations: int | None = None
