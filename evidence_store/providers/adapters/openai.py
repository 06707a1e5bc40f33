"""OpenAI: Responses with web search, and Chat Completions that cite pages or answer a judge."""

from typing import ClassVar

from evidence_store.models.calls import Constraints, Lead, Level, Notice, Outcome, View
from evidence_store.models.tools import ToolUse
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading
from evidence_store.providers.parts.answers import annotated, answer, citations_in, sources
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import error_in, usage_in
from evidence_store.providers.parts.responses import is_response, is_settled, read_response
from evidence_store.providers.wire.node import Node

_TOOL = "web_search"


class OpenAI(Adapter):
    name = "openai"
    version = 2
    host = r"api\.openai\.com"
    routes: ClassVar = {"/v1/responses(/resp_[^/]+(/cancel)?)?": "responses"}
    generic = True
    only_searches = False
    key_variables = ("OPENAI_API_KEY",)

    def recognise(self, call: Call) -> str | None:
        if is_response(call.body):
            return "responses"
        # Not a chat that cites nothing, which a wrapped client must leave alone.
        if _citing(call.body) or (call.by_judge and call.body["choices"].is_array):
            return "chat"
        return ERROR if "param" in call.body["error"] else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        if operation == "chat":
            return _chat(body, body["choices"].first) if call.by_judge else _cited_chat(body)
        searches = body["output"].where("type", "web_search_call")
        rows = [row for search in searches for row in _pages(search)]
        leads = [_lead(rank, row) for rank, row in enumerate(rows, 1)]
        use = ToolUse(
            name=_TOOL,
            offered=_is_offered(call),
            invocations=len(searches) or (0 if is_settled(body) else None),
            outputs=sum(search["status"].text == "completed" for search in searches),
            failures=sum(search["status"].text == "failed" for search in searches),
        )
        reading = read_response(call, leads)
        asked = (search["action.query"] or search["action.queries"] for search in searches)
        searched = next((query for each in asked for query in each.texts), None)
        return reading.model_copy(update={"tool_uses": (use,), "query": searched})

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        tool = _search_tool(call.request) or call.request["web_search_options"]
        return Constraints(
            include_domains=tool["filters.allowed_domains"].texts,
            covers_subdomains=True,
            uncheckable=tool.present("external_web_access"),
        )


def _citing(body: Node) -> Node:
    """The first choice that cites a page."""
    return next((each for each in body["choices"] if citations_in(each["message"])), Node())


def _cited_chat(body: Node) -> Reading:
    choice = _citing(body)
    citations = citations_in(choice["message"])
    by_url: dict[str | None, list[Node]] = {}
    for citation in citations:
        by_url.setdefault(citation["url"].text, []).append(citation)
    leads = tuple(
        lead(rank, same[0], texts=texts(View.EXCERPT, _excerpts(same)), tool=_TOOL)
        for rank, same in enumerate(by_url.values(), 1)
    )
    # Through a reseller, Sonar's `[n]` counts through the annotations.
    is_sonar = (body["model"].text or "").startswith("perplexity/")
    listed = [lead(rank, each) for rank, each in enumerate(citations, 1)] if is_sonar else []
    found: dict[str, object] = {
        "leads": leads,
        "answer": annotated(
            [(choice["message.content"], citations)], sources(listed, numbered=True)
        ),
    }
    if (body["id"].text or "").startswith("gen-") and body["provider"].text:
        found |= {"provider": "openrouter", "reported_cost_usd": body["usage.cost"].amount}
    return _chat(body, choice).model_copy(update=found)


def _excerpts(citations: list[Node]) -> list[str]:
    """OpenRouter gives some of the page's text."""
    return list(dict.fromkeys(text for each in citations for text in each["content"].texts))


def _chat(body: Node, choice: Node) -> Reading:
    refusal = choice["message.refusal"].text
    reason = "refusal" if refusal else choice["finish_reason"].text
    cut = () if reason == "stop" else (Notice(level=Level.WARNING, code=reason, message=refusal),)
    return Reading(
        outcome=Outcome.PARTIAL if cut else Outcome.OK,
        request_id=body["id"].text,
        tier=body["model"].text,
        answer=answer(choice["message.content"]),
        notices=(*(error_in(body) or error_in(choice)), *cut),
        usage=usage_in(body["usage"]),
    )


def _pages(search: Node) -> list[Node]:
    """A search lists its results and its sources only if asked to. Opening a page names it."""
    action, results = search["action"], list(search["results"])
    listed = {row["url"].text for row in results}
    others = [action] if action["url"] else action["sources"]
    return [*results, *(row for row in others if row["url"].text not in listed)]


def _lead(rank: int, row: Node) -> Lead:
    return lead(
        rank,
        row["source_website_url"] or row,  # the page that an image is on
        source_type=row["type"].text,
        texts=texts(View.EXCERPT, row["snippet"]),
        tool=_TOOL,
    )


def _search_tool(holder: Node) -> Node:
    """Its type may have a suffix, as in `web_search_preview`."""
    named = (tool for tool in holder["tools"] if (tool["type"].text or "").startswith(_TOOL))
    return next(named, Node())


def _is_offered(call: Call) -> bool | None:
    if not (call.request or "tools" in call.body):
        return None
    return bool(_search_tool(call.request) or _search_tool(call.body))
