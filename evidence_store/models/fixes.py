"""What an agent must change before its answer passes."""

from typing import Any

from evidence_store.models.base import Model


class Step(Model):
    """A call of an MCP tool, or of the method of `Store` with the same name."""

    tool: str
    arguments: dict[str, Any]


class Fix(Model):
    sentence: str | None = None
    """None when it is about a link, or the whole answer."""
    problem: str
    """What is wrong, and what to do."""
    url: str | None = None
    page_says: str | None = None
    """The nearest or current words of the page at `url`. They are untrusted."""
    step: Step | None = None
