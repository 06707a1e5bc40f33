"""Anthropic: the Messages API with its web search and web fetch tools."""

from collections import defaultdict
from typing import ClassVar

from evidence_store.models.calls import (
    Constraints,
    Lead,
    LeadText,
    Level,
    Notice,
    Outcome,
    PathRule,
    Truncation,
    View,
)
from evidence_store.models.generated import GeneratedAnswer, Reference
from evidence_store.models.tools import ToolUse
from evidence_store.models.urls import web_url
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading
from evidence_store.providers.parts.answers import Numbering
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import error_in, notice, usage_in
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.events import EventStream
from evidence_store.providers.wire.folding import Folded, members
from evidence_store.providers.wire.node import Node

_SEARCH, _FETCH = _TOOLS = ("web_search", "web_fetch")
_TOOL_OF = {f"{tool}_tool_result": tool for tool in _TOOLS}
_LONGEST_QUOTE = 150
_UNFINISHED = (
    *("max_tokens", "pause_turn", "refusal"),
    *("model_context_window_exceeded", "schema_enforcement_failed"),
)


class Anthropic(Adapter):
    name = "anthropic"
    host = r"api\.anthropic\.com"
    routes: ClassVar = {"/v1/messages": "messages"}
    only_searches = False
    key_variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")

    def fold_stream(self, stream: EventStream) -> Folded | None:
        types = {event["type"].text for event in stream.events}
        if "message_start" not in types:
            return None
        return Folded(_folded(stream), "message_stop" in types)

    def recognise(self, call: Call) -> str | None:
        body = call.body
        if body["type"].text == "message" and body["content"].is_array and body["model"]:
            used = body["content"].find("name", *_TOOLS) or _offered(call, *_TOOLS)
            return used["name"].text or "messages"
        return ERROR if body["type"].text == "error" and body["error.type"] else None

    def read(self, call: Call, operation: str) -> Reading:
        body, blocks = call.body, call.body["content"]
        results = blocks.where("type", *_TOOL_OF)
        reason = body["stop_reason"].text
        cut = (Notice(level=Level.WARNING, code=reason),) if reason in _UNFINISHED else ()
        return Reading(
            outcome=Outcome.PARTIAL if cut else Outcome.OK,
            request_id=body["id"].text,
            query=blocks.find("name", _SEARCH)["input.query"].text,
            tier=body["model"].text,
            leads=_leads(blocks, results),
            answer=_answer(blocks, results),
            notices=(*_failures(blocks, results), *error_in(body), *cut),
            usage=usage_in(body["usage"]),
            tool_uses=tuple(filter(None, (_tool_use(call, name) for name in _TOOLS))),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        # Each tool has its own lists. Those of the first tool that has any are checked.
        tools = [_offered(call, name) for name in _TOOLS]
        tool = next((t for t in tools if t["allowed_domains"] or t["blocked_domains"]), Node())
        return Constraints(
            include_domains=tool["allowed_domains"].texts,
            exclude_domains=tool["blocked_domains"].texts,
            covers_subdomains=True,
            path_rule=PathRule.PREFIX,
            uncheckable=_offered(call, _FETCH).present("max_content_tokens", "use_cache"),
            tool=tool["name"].text,
        )


def _offered(call: Call, *names: str) -> Node:
    return call.request["tools"].find("name", *names)


def _is_failure(result: Node) -> bool:
    return bool(result["content.error_code"])


def _failures(blocks: Node, results: list[Node]) -> list[Notice]:
    asked_for = {block["id"].text: block["input.url"].text for block in blocks}
    return [
        notice(Level.ERROR, result["content"], url=asked_for.get(result["tool_use_id"].text))
        for result in filter(_is_failure, results)
    ]


def _quote(citation: Node) -> LeadText:
    """A long quote is cut and given three dots, which are not on the page."""
    text = citation["cited_text"].text or ""
    if len(text) > _LONGEST_QUOTE and text.endswith("...") and citation["url"]:
        return LeadText(view=View.EXCERPT, text=text[:-3], truncated=Truncation.KNOWN)
    return LeadText(view=View.EXCERPT, text=text)


def _leads(blocks: Node, results: list[Node]) -> tuple[Lead, ...]:
    # A search result's text is encrypted. All that shows of it is what the answer quotes.
    quotes: dict[str | None, dict[LeadText, None]] = {}
    citations = [each for block in blocks for each in block["citations"] if each["url"]]
    for citation in citations:
        if citation["cited_text"]:
            quotes.setdefault(citation["url"].text, {})[_quote(citation)] = None
    rows = [
        (row, _TOOL_OF[str(result["type"].text)])
        for result in results
        if not _is_failure(result)
        for row in ([result["content"]] if result["content"].is_object else result["content"])
    ]
    # A page may be cited whose result came in an earlier turn, or was left out on request.
    listed = {row["url"].text for row, _ in rows}
    unlisted = {each["url"].text: each for each in citations if each["url"].text not in listed}
    rows += [(citation, _SEARCH) for citation in unlisted.values()]
    return tuple(
        lead(
            rank,
            row,
            title=(row["title"] or row["content.title"]).text,
            modified=stated(row["page_age"]),
            crawled=stated(row["retrieved_at"]),
            texts=[*_fetched(row["content.source"]), *quotes.get(row["url"].text, ())],
            tool=tool,
        )
        for rank, (row, tool) in enumerate(rows, 1)
    )


def _fetched(source: Node) -> list[LeadText]:
    """A PDF comes as base64, which is no text."""
    return texts(View.FULL_TEXT, source["data"]) if source["type"].text == "text" else []


def _answer(blocks: Node, results: list[Node]) -> GeneratedAnswer | None:
    fetched = [result["content"] for result in results if result["content.url"]]
    numbering = Numbering()
    pieces: list[str] = []
    for block in blocks:
        if block["type"].text != "text":
            pieces.append("\n\n" if pieces and pieces[-1] != "\n\n" else "")
            continue
        cited = (_reference(citation, fetched) for citation in block["citations"])
        text = block["text"].text or ""
        words = text.rstrip()
        pieces.append(words + numbering.marks(filter(None, cited)) + text[len(words) :])
    text = "".join(pieces).strip()
    return GeneratedAnswer(text=text, references=tuple(numbering.references)) if text else None


def _reference(citation: Node, fetched: list[Node]) -> Reference | None:
    """A fetched page is cited by an index that also counts the request's own documents, so it is
    found by its text instead."""
    quote = _quote(citation).text
    holders = (page for page in fetched if quote in (page["content.source.data"].text or ""))
    page = citation if citation["url"] or not quote else next(holders, Node())
    url, title = web_url(page["url"].text), (citation["title"] or citation["document_title"]).text
    return Reference(url=url, title=title, quotes=(quote,) if quote else ()) if url else None


def _tool_use(call: Call, name: str) -> ToolUse | None:
    blocks, offered = call.body["content"], _offered(call, name)
    invocations = len(blocks.where("name", name))
    if not (offered or invocations):
        return None
    results = blocks.where("type", f"{name}_tool_result")
    failures = sum(map(_is_failure, results))
    outputs, invocations = len(results) - failures, invocations or len(results)
    if offered["response_inclusion"].text == "excluded":  # then only the bill counts them all
        outputs = max(outputs, call.body["usage.server_tool_use"][f"{name}_requests"].integer or 0)
        invocations = max(invocations, outputs + failures)
    return ToolUse(
        name=name,
        offered=bool(offered) if call.request else None,
        invocations=invocations or (0 if call.body["stop_reason"] else None),
        outputs=outputs,
        failures=failures,
        max_invocations=offered["max_uses"].integer,
    )


def _folded(stream: EventStream) -> Node:
    """Numbered content blocks, each grown by deltas."""
    body: dict[str, object] = {}
    blocks: dict[int | None, Node] = {}
    deltas: dict[int | None, list[Node]] = defaultdict(list)
    for event in stream.events:
        match event["type"].text:
            case "message_start":
                body |= members(event["message"])
            case "content_block_start":
                blocks[event["index"].integer] = event["content_block"]
            case "content_block_delta":
                deltas[event["index"].integer].append(event["delta"])
            case "message_delta":
                usage = members(Node(body)["usage"]) | members(event["usage"])
                body |= members(event["delta"]) | {"usage": usage}
            case "error":
                body["error"] = event["error"].value
    return Node(body | {"content": [_folded_block(blocks[at], deltas[at]) for at in blocks]})


def _folded_block(start: Node, deltas: list[Node]) -> dict[str, object]:
    def joined(name: str) -> str:
        return "".join(part[name].text or "" for part in [start, *deltas])

    return members(start) | {
        "text": joined("text"),
        "input": (Node.parse(joined("partial_json")) or start["input"]).value,
        "citations": [delta["citation"].value for delta in deltas if delta["citation"]],
    }
