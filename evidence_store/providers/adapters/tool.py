"""What an agent's tool returned, under the names that Claude Code's hooks use.

The body is `{tool_name, tool_use_id, tool_response}`, and the request is the tool's input.
"""

import re
from collections.abc import Iterator

from evidence_store.models.calls import Constraints, Lead, Level, Notice, View
from evidence_store.models.tools import ToolUse
from evidence_store.models.urls import web_url
from evidence_store.providers.adapter import Adapter, Call, Reading
from evidence_store.providers.parts.answers import answer
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.wire.node import Node

_LINKS = ("url", "link", "href", "uri")
_TEXTS = ("snippet", "text", "content", "body", "description", "excerpts")
_URL = re.compile(r"""https?://[^\s<>()\[\]"'\\]*[^\s<>()\[\]"'\\.,;:!?]""")
_DEEPEST = 8


class Tool(Adapter):
    name = "tool"

    def recognise(self, call: Call) -> str | None:
        return call.body["tool_name"].text if "tool_response" in call.body else None

    def read(self, call: Call, operation: str) -> Reading:
        response = call.body["tool_response"]
        failure = _failure(response)
        if failure:
            leads: list[Lead] = []
        elif operation == "WebFetch":  # its `result` is a model's reply about the page
            page = response["url"] or call.request["url"]
            leads = [lead(1, page, texts=texts(View.GENERATED, response["result"]))]
        else:
            leads = [_lead(rank, row) for rank, row in enumerate(_rows(response), 1)]
        prose = None
        if not (leads or failure):
            # Nothing says where a tool's prose came from, so it counts as generated.
            if page := call.request["url"]:
                leads = [lead(1, page, texts=texts(View.GENERATED, [response.printed or ""]))]
            elif response.text:
                urls = dict.fromkeys(_URL.findall(response.text))
                leads = [lead(rank, Node(url)) for rank, url in enumerate(urls, 1)]
                prose = answer(response)
        failures = int(failure is not None)
        return Reading(
            request_id=call.body["tool_use_id"].text,
            query=response["query"].text,
            leads=tuple(leads),
            answer=prose,
            notices=(failure,) if failure else (),
            tool_uses=(
                ToolUse(name=operation, invocations=1, outputs=1 - failures, failures=failures),
            ),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        return Constraints(
            include_domains=call.request["allowed_domains"].texts,
            exclude_domains=call.request["blocked_domains"].texts,
        )


def _failure(response: Node) -> Notice | None:
    if (status := response["code"].integer or 0) in range(400, 600):
        code = f"page_http_{status}"
        return Notice(level=Level.ERROR, code=code, url=web_url(response["url"].text))
    if error := response["error_code"].text:
        return Notice(level=Level.ERROR, code=error)
    if response["status"].text == "failed" or response["isError"]:
        return Notice(level=Level.ERROR, code="tool_error")
    return None


def _rows(node: Node, depth: int = 0) -> Iterator[Node]:
    """Each object that names a web page, also in JSON that was sent as text."""
    if (node.text or "").lstrip().startswith(("{", "[")):
        node = Node.parse(node.text)
    if _link(node):
        yield node
    elif depth < _DEEPEST:
        for inner in [*node, *(member for _, member in node.items())]:
            yield from _rows(inner, depth + 1)


def _link(row: Node) -> Node:
    return next((row[name] for name in _LINKS if web_url(row[name].text)), Node())


def _lead(rank: int, row: Node) -> Lead:
    words = next((row[name] for name in _TEXTS if row[name].texts), Node())
    return lead(rank, _link(row), title=row["title"].text, texts=texts(View.EXCERPT, words))
