"""Keeping an agent to its sources. `Guard` does the work, and one module fits it to each framework.

Those modules import their framework, and nothing here imports them.
"""

from evidence_store.guardrails.guard import Guard
from evidence_store.guardrails.reviews import Review, Status
from evidence_store.guardrails.tools import ToolResult

__all__ = ["Guard", "Review", "Status", "ToolResult"]
