"""Exa: search, contents and answer; agent runs, research and monitors."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

from evidence_store.models.calls import Constraints, Lead, Level, Notice, PathRule, View
from evidence_store.models.jobs import JobKind
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading, SearchApi, Signature
from evidence_store.providers.parts.answers import answer, chat_content, grounded, sources
from evidence_store.providers.parts.jobs import WEBHOOK, Lifecycle, failure_of
from evidence_store.providers.parts.leads import lead, size_caps, texts
from evidence_store.providers.parts.notices import error_in, notice, usage_in, warnings_in
from evidence_store.providers.parts.queries import HOST_AND_PATH, given
from evidence_store.providers.parts.rates import rate
from evidence_store.providers.wire.dates import bound, stated
from evidence_store.providers.wire.node import Node

_OPEN = ("queued", "pending", "running")
_RUN = Lifecycle(JobKind.RUN, _OPEN, ("completed", "failed", "cancelled", "canceled"))
_MONITOR_RUN = replace(_RUN, kind=JobKind.MONITOR_RUN)
# A paused monitor can still be triggered. Only deletion ends one, and it is no status of Exa's.
_MONITOR = Lifecycle(JobKind.MONITOR, ("active", "paused", "disabled"), ("deleted",))
_VIEWS = {"text": View.FULL_TEXT, "highlights": View.HIGHLIGHT, "summary": View.GENERATED}
_MARKS = ("requestId", "costDollars", "resolvedSearchType", "searchTime", "statuses")
_rate = partial(rate, "exa", "exa.ai/docs, undated")


def _search_body(query: SearchQuery) -> dict[str, object]:
    return given(
        query=query.text,
        type="auto",
        numResults=query.max_results,
        includeDomains=query.include_domains,
        excludeDomains=query.exclude_domains,
        startPublishedDate=query.published_from and f"{query.published_from}T00:00:00.000Z",
        endPublishedDate=query.published_until and f"{query.published_until}T23:59:59.999Z",
        contents={"highlights": True},
    )


class Exa(Adapter):
    name = "exa"
    host = r"api\.exa\.ai"
    routes: ClassVar = {
        "/search|/findSimilar": "search",
        "/contents": "contents",
        "/answer": "answer",
        "/agent/runs.*": "agent_run",
        "/research/v1.*": "research",
        "(/agent)?/monitors/[^/]+/runs.*": "monitor_run",
        "(/agent)?/monitors.*": "monitor",
    }
    key_variables = ("EXA_API_KEY", "EXA_WEBHOOK_SECRET")
    kept_headers = ("exa-signature", "exa-webhook-format")
    search_api = SearchApi(
        "https://api.exa.ai",
        "/search",
        _search_body,
        other_domains=rf"\*\.{HOST_AND_PATH}",
        most_domains=1200,
    )
    list_prices = (
        _rate(
            "search",
            "default auto neural keyword fast instant",
            per_1000_calls=7,
            included_results=10,
            per_1000_results=1,
        ),
        _rate("contents", per_1000_results=1),
        _rate("answer", per_1000_calls=5),
    )

    def webhook_signature(self, headers: Mapping[str, str], body: bytes) -> Signature | None:
        if not (header := headers.get("exa-signature")):
            return None
        parts = [part.strip() for part in header.split(",")]
        timestamp = "".join(part[2:] for part in parts if part.startswith("t="))
        digests = [part[3:] for part in parts if part.startswith("v1=")]
        event_id = Node.parse(body.decode(errors="replace"))["id"].text
        return Signature("exa", timestamp, digests, delivery_id=event_id)

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, call.provider == self.name
        # `request_id` is Tavily's on the wire, so only the camelCase name is a mark.
        marked = ours or bool(body.present(*_MARKS[1:])) or "requestId" in dict(body.items())
        if (body["type"].text or "").startswith("monitor.") and "createdAt" in body:
            return WEBHOOK
        if job := _job_operation(body["data"].first or body):
            return job
        if body["results"].is_array and (marked or _is_result(body["results"].first)):
            fetched = body["statuses"] and not body["resolvedSearchType"]
            asked = "search" if call.request["query"] else call.hinted("search", "contents")
            return asked or ("contents" if fetched else "search")
        cites_results = body["citations"].first.is_object
        if "answer" in body and "citations" in body:
            return "answer"
        if "choices" in body and (marked or cites_results):
            return "answer"
        return ERROR if body["error"].text and (marked or body["tag"]) else None

    def read(self, call: Call, operation: str) -> Reading:
        if operation in ("search", "contents"):
            return _results(call)
        if operation == "answer":
            return _answer(call)
        if operation == WEBHOOK:
            return _webhook(call)
        if page := list(call.body["data"]):
            return Reading(job_events=tuple(e for job in page for e in _job(call, job).job_events))
        return _job(call, call.body)

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        request, options = call.request, _options(call)
        return Constraints(
            include_domains=request["includeDomains"].texts,
            exclude_domains=request["excludeDomains"].texts,
            path_rule=PathRule.PREFIX,
            published_from=bound(request["startPublishedDate"]),
            published_until=bound(request["endPublishedDate"]),
            max_results=request["numResults"].integer,
            views=tuple(_VIEWS[n] for n in _VIEWS if options[n] or options[n].is_object),
            size_caps=size_caps({_VIEWS[n]: options[n]["maxCharacters"].integer for n in _VIEWS}),
            uncheckable=request.present(
                "startCrawlDate", "endCrawlDate", "includeText", "excludeText"
            )
            + options.present("maxAgeHours", "livecrawl", "snapshotAsOf"),
        )


def _options(call: Call) -> Node:
    """Content options are nested on `/search`, and at the top on `/contents`."""
    return call.request["contents"] or call.request


def _is_result(row: Node) -> bool:
    return row["id"].text is not None and "url" in row and "author" in row


def _job_operation(job: Node) -> str | None:
    if job["deleted"] and job["id"] and (job["object"].text or "").startswith("agent_run"):
        return "agent_run"
    if job["researchId"]:
        return "research"
    if not (job["id"] and job["status"].text):
        return None
    if job["monitorId"]:
        return "monitor_run"
    if job["search"].is_object or "nextRunAt" in job or job["object"].text == "agent_monitor":
        return "monitor"
    return "agent_run" if job["object"].text == "agent_run" or "stopReason" in job else None


def _leads(rows: Node, options: Node) -> list[Lead]:
    """Subpages follow all the results, so that a result's rank is its place in Exa's order."""
    nested = [(rank, page) for rank, row in enumerate(rows, 1) for page in row["subpages"]]
    placed: list[tuple[int | None, Node]] = [*((None, row) for row in rows), *nested]
    views = [
        ("text", View.FULL_TEXT, options["text.maxCharacters"].integer),
        ("snippet", View.EXCERPT, None),
        ("highlights", View.HIGHLIGHT, options["highlights.maxCharacters"].integer),
        ("summary", View.GENERATED, None),
    ]
    return [
        lead(
            rank,
            row,
            parent_rank=parent,
            document_id=row["id"].text,
            author=row["author"].text,
            published=stated(row["publishedDate"]),
            crawled=stated(row["snapshotAt"] or row["crawlDate"]),
            score=row["score"].number,
            texts=[
                text
                for name, view, cap in views
                if (passages := row[name])
                for text in texts(view, passages, cap)
            ],
        )
        for rank, (parent, row) in enumerate(placed, 1)
    ]


def _results(call: Call) -> Reading:
    body = call.body
    leads = _leads(body["results"], _options(call))
    return Reading(
        request_id=body["requestId"].text,
        tier=(call.request["type"] or body["resolvedSearchType"]).text,
        leads=tuple(leads),
        answer=grounded(body["output.content"], body["output.grounding"])[0],
        notices=warnings_in(body["warnings"], body["notices"])
        + tuple(map(_failed_url, body["statuses"].where("status", "error")))
        + error_in(body),
        reported_cost_usd=body["costDollars.total"].amount,
    )


def _failed_url(status: Node) -> Notice:
    failure = notice(Level.ERROR, status["error"], url=status["id"].text)
    code = status["error.httpStatusCode"].integer
    return failure.model_copy(update={"message": f"HTTP {code}"}) if code else failure


def _answer(call: Call) -> Reading:
    body = call.body
    leads = _leads(body["citations"], Node())
    return Reading(
        request_id=body["requestId"].text,
        leads=tuple(leads),
        answer=answer(body["answer"] or chat_content(body), sources(leads)),
        notices=error_in(body),
        reported_cost_usd=body["costDollars.total"].amount,
    )


def _job(call: Call, job: Node, *, deleted: bool = False) -> Reading:
    if _job_operation(job) == "monitor" or deleted:
        events = _MONITOR.events(call, job, job["id"], status="deleted" if deleted else None)
        return Reading(query=job["search.query"].text, job_events=events)
    output, monitor = job["output"], job["monitorId"]
    content = output["structured"] or output["parsed"] or output["text"] or output["content"]
    if job["eventType"] and job["eventType"].text != "research-output":
        output = content = Node()  # a step's output is not the answer
    results = _leads(output["results"] or job["citations"], Node())
    # A research stream states no status, but its last event says how it ended.
    ended = output["outputType"].text if job["eventType"].text == "research-output" else None
    generated, cited = grounded(content, output["grounding"])
    return Reading(
        query=(job["instructions"] or job["request.query"]).text,
        tier=(job["model"] or job["request.effort"] or call.request["effort"]).text,
        leads=tuple(results) or cited,
        answer=generated,
        notices=error_in(job) or error_in(output) or failure_of(job),
        usage=usage_in(job["usage"]),
        reported_cost_usd=(job["costDollars"] or output["costDollars"])["total"].amount,
        job_events=(_MONITOR_RUN if monitor else _RUN).events(
            call,
            job,
            job["researchId"] or job["id"],
            status=ended,
            parent=monitor,
            reason=job["stopReason"] or job["failReason"],
        ),
    )


def _webhook(call: Call) -> Reading:
    event = call.body
    deleted = event["type"].text == "monitor.deleted"
    reading = _job(replace(call, operation=WEBHOOK), event["data"], deleted=deleted)
    return reading.model_copy(
        update={"delivery_id": event["id"].text and f"exa:{event['id'].text}"}
    )
