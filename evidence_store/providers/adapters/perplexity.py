"""Perplexity: search, the Agent API, and Sonar (chat), which survives in archives."""

import re
from dataclasses import replace
from typing import ClassVar

from evidence_store.models.calls import Constraints, Lead, Level, View
from evidence_store.models.dates import StatedDate
from evidence_store.models.generated import Reference
from evidence_store.models.jobs import JobKind
from evidence_store.models.searches import SearchQuery
from evidence_store.models.tools import ToolUse
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading, SearchApi
from evidence_store.providers.parts.answers import answer, chat_content, sources
from evidence_store.providers.parts.jobs import Lifecycle, failure_of
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import error_in, notice, usage_in
from evidence_store.providers.parts.queries import given
from evidence_store.providers.parts.responses import RUN, is_response, is_settled, read_response
from evidence_store.providers.wire.dates import bound, stated
from evidence_store.providers.wire.node import Node

_ASYNC = Lifecycle(JobKind.RUN, ("CREATED", "IN_PROGRESS"), ("COMPLETED", "FAILED"))
# For each tool as a request names it: its name in `usage`, and the type of its output.
_TOOLS = {
    "web_search": ("search_web", "search_results"),
    "people_search": ("search_people", "people_search_results"),
    "image_search": ("search_images", "image_search_results"),
    "fetch_url": ("fetch_url", "fetch_url_results"),
    "finance_search": ("finance_search", "finance_results"),
    "sandbox": ("sandbox", "sandbox_results"),
}
_TOOL_OF = {output: tool for tool, (_, output) in _TOOLS.items()}
_PASSAGE_BREAK = re.compile(r"^\.\.\.$", re.MULTILINE)


def _search_body(query: SearchQuery) -> dict[str, object]:
    return given(
        query=query.text,
        max_results=query.max_results,
        search_domain_filter=[*query.include_domains, *(f"-{d}" for d in query.exclude_domains)],
        search_after_date_filter=query.published_from and f"{query.published_from:%m/%d/%Y}",
        search_before_date_filter=query.published_until and f"{query.published_until:%m/%d/%Y}",
    )


class Perplexity(Adapter):
    name = "perplexity"
    host = r"api\.perplexity\.ai"
    routes: ClassVar = {
        "/search": "search",
        "/v1/(agent|responses).*": "agent",
        "(/v1)?/async/.*": "async_chat",
        "(/v1)?/chat/completions|/v1/sonar": "chat",
    }
    only_searches = False  # it also serves embeddings and files
    key_variables = ("PERPLEXITY_API_KEY", "PPLX_API_KEY")
    search_api = SearchApi(
        "https://api.perplexity.ai",
        "/search",
        _search_body,
        most_domains=20,
        takes_both_lists=False,
        bearer=True,
    )

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, call.provider == self.name
        sonar = ours or (body["model"].text or "").startswith("sonar")
        if is_response(body):
            outputs = body["output"].where("type", *_TOOL_OF)
            marks = body.present("usage.cost.total_cost", "usage.tool_calls_details", "preset")
            return "agent" if ours or outputs or marks else None
        if body["response_id"] and body["status"].text == "cancelling":
            return "agent"
        if "choices" in body and (sonar or (body["model"] and body["citations"].texts)):
            return "chat"
        if sonar and body["status"].text in (*_ASYNC.open, *_ASYNC.terminal):
            return "async_chat"
        marked = body["id"] and ("snippet" in body["results"].first or "server_time" in body)
        if body["results"].is_array and (ours or marked):
            return "search"
        # OpenAI's layout, but with the HTTP status for a code.
        return ERROR if body["error.code"].integer and body["error.type"] else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        if operation == "agent" and not is_response(body):  # the answer to a cancel
            return Reading(job_events=RUN.events(call, body, body["response_id"]))
        if operation == "agent":
            return _agent(call)
        if operation == "chat":
            return _chat(call)
        if operation == "async_chat":
            finished = _chat(replace(call, body=body["response"]))
            events = _ASYNC.events(call, body, body["id"])
            return finished.model_copy(update={"job_events": events, "notices": failure_of(body)})
        return Reading(
            request_id=body["id"].text,
            leads=tuple(_lead(rank, row) for rank, row in enumerate(body["results"], 1)),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        is_agent = operation == "agent"
        options = call.request["tools"].find("type", "web_search") or call.request
        filters = options["filters"] or options
        domains = filters["search_domain_filter"].texts
        # With several searches in one call, a limit on each is no limit on the whole.
        single = operation == "search" and not options["query"].is_array
        return Constraints(
            include_domains=tuple(each for each in domains if not each.startswith("-")),
            exclude_domains=tuple(each[1:] for each in domains if each.startswith("-")),
            published_from=_american(filters["search_after_date_filter"]),
            published_until=_american(filters["search_before_date_filter"]),
            max_results=options["max_results"].integer if single else None,
            uncheckable=options.present("max_tokens_per_page")
            + (options.present("max_tokens") if operation != "chat" else ())
            + (() if single else options.present("max_results"))
            + filters.present(
                "search_recency_filter", "last_updated_after_filter", "last_updated_before_filter"
            ),
            tool="web_search" if is_agent else None,
        )


def _american(node: Node) -> StatedDate | None:
    """The filters are written MM/DD/YYYY."""
    parts = re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", node.text or "")
    day = bound(Node(f"{parts[3]}-{parts[1]:0>2}-{parts[2]:0>2}") if parts else node)
    return day and day.model_copy(update={"raw": node.text})


def _lead(rank: int, row: Node, tool: str | None = None) -> Lead:
    passages = _PASSAGE_BREAK.split(row["snippet"].text or "")
    return lead(
        rank,
        row["origin_url"] or row,  # the page that an image is on
        title=row["title"].text,
        result_id=row["id"].printed,
        source_type=row["source"].text,
        published=stated(row["date"]),
        # It is often just before the call, so it is not taken for the page's own change.
        crawled=stated(row["last_updated"]),
        texts=texts(View.EXCERPT, map(str.strip, passages)),
        tool=tool,
    )


def _chat(call: Call) -> Reading:
    body = call.body
    rows = body["search_results"] or body["citations"]
    leads = [_lead(rank, row) for rank, row in enumerate(rows, 1)]
    # `[n]` counts through `citations`, which need not be in the order of the results.
    cited = [lead(rank, url) for rank, url in enumerate(body["citations"], 1)]
    return Reading(
        request_id=body["id"].text,
        tier=body["model"].text,
        leads=tuple(leads),
        answer=answer(chat_content(body), sources(cited or leads, numbered=True)),
        notices=error_in(body),
        usage=usage_in(body["usage"]),
        reported_cost_usd=body["usage.cost.total_cost"].amount,
    )


def _agent(call: Call) -> Reading:
    body = call.body
    outputs = body["output"].where("type", *_TOOL_OF)
    rows = [
        (row, _TOOL_OF[str(item["type"].text)])
        for item in outputs
        for row in item["results"] or item["contents"]
        if "url" in row or "origin_url" in row  # finance and sandbox rows are data, not candidates
    ]
    leads = [_lead(rank, *found) for rank, found in enumerate(rows, 1)]
    numbered = [
        Reference(url=each.url, title=each.title, number=row["id"].integer)
        for each, (row, _) in zip(leads, rows, strict=True)
        if each.url
    ]
    reading = read_response(call, leads, numbered)
    failures = tuple(notice(Level.ERROR, item["error"]) for item in outputs if item["error"])
    in_dollars = body["usage.cost.currency"].text in (None, "USD")
    return reading.model_copy(
        update={
            "notices": reading.notices + failures,
            "tool_uses": tuple(filter(None, (_tool_use(call, name) for name in _TOOLS))),
            "reported_cost_usd": body["usage.cost.total_cost"].amount if in_dollars else None,
        }
    )


def _tool_use(call: Call, name: str) -> ToolUse | None:
    body, (counter, output) = call.body, _TOOLS[name]
    asked = call.request["tools"].where("type", name)
    echoed = body["tools"].where("type", name)
    outputs = body["output"].where("type", output)
    invocations = body["usage.tool_calls_details"][counter]["invocation"].integer
    if not (asked or echoed or outputs or invocations):
        return None
    failures = sum(bool(item["error"]) for item in outputs)
    return ToolUse(
        name=name,
        offered=True if asked or echoed else None,
        by_default=bool(call.request) and not asked,
        invocations=invocations or len(outputs) or (0 if is_settled(body) else None),
        outputs=len(outputs) - failures,
        failures=failures,
    )
