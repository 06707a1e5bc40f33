"""What a request asks, in whichever layout it is written."""

import re

from evidence_store.providers.wire.node import Node

HOST_AND_PATH = r"(?:\w[\w-]*\.)+\w[\w-]*(?:/[^\s?#*]*)?"
FORM = re.compile(r"\??[\w.%\[\]-]+=\S*")
"""A body that is a form or a query string."""
_NAMES = ("query", "objective", "search_queries", "searchQuery", "q", "question", "search.query")


def query_in(request: Node) -> str | None:
    request = request["params.arguments"] or request["request"] or request
    for name in request.present(*_NAMES):
        if queries := request[name].texts:
            return "; ".join(queries)
    messages = request["messages"] or request["input"]
    return _last_said(messages) if messages.is_array else messages.printed


def _last_said(messages: Node) -> str | None:
    content = next(reversed(messages.where("role", "user")), Node())["content"]
    return content.text or "\n".join(t for part in content for t in part["text"].texts) or None


def given(**members: object) -> dict[str, object]:
    """The members of a request that have a value."""
    return {name: value for name, value in members.items() if value}
