"""A hosted search's citations, which come beside the answer's text and not in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evidence_store.guardrails.tools import ToolResult
from evidence_store.providers.parts.answers import annotated
from evidence_store.providers.wire.node import Node


@dataclass(frozen=True)
class Citation:
    url: str
    part: str
    """The piece of the model's text that has it."""
    end: int | None = None
    """Where in that piece the cited words end. None is the piece's own end."""
    title: str | None = None
    excerpts: Sequence[str] = ()


def with_references(answer: str, citations: Iterable[Citation]) -> str:
    """Only adds to the answer, so that what is checked is what the caller gets."""
    placed, start = [], 0
    for each in citations:
        if (found := answer.find(each.part, start)) >= 0:
            start = found
            end = start + len(each.part[: each.end].rstrip())
            placed.append(Node({"url": each.url, "end_index": end}))
    marked = annotated([(Node(answer), placed)], []) if placed else None
    return marked.markdown if marked else answer


def as_results(citations: Sequence[Citation]) -> list[ToolResult]:
    """Often they are all that a provider shows of what its search found."""
    rows = [{"url": c.url, "title": c.title, "excerpts": list(c.excerpts)} for c in citations]
    return [ToolResult("citations", None, rows, hosted=True)] if rows else []
