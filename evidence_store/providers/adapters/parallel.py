"""Parallel: search and extract; tasks, chat and responses; monitors."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

from evidence_store.errors import InputError
from evidence_store.models.calls import Constraints, Level, Notice, PathRule, Usage, View
from evidence_store.models.jobs import JobKind
from evidence_store.models.searches import SearchQuery
from evidence_store.models.tools import ToolUse
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading, SearchApi, Signature
from evidence_store.providers.adapters.agentcore import is_from_agentcore
from evidence_store.providers.parts.answers import chat_content, grounded
from evidence_store.providers.parts.jobs import WEBHOOK, Lifecycle, failure_of
from evidence_store.providers.parts.leads import lead, size_caps, texts
from evidence_store.providers.parts.notices import error_in, usage_in, warnings_in
from evidence_store.providers.parts.paging import more_pages
from evidence_store.providers.parts.queries import given
from evidence_store.providers.parts.rates import rate
from evidence_store.providers.parts.responses import is_response, read_response
from evidence_store.providers.wire.dates import bound, stated
from evidence_store.providers.wire.node import Node

# `is_active` is false for `action_required` too, so only the status tells.
_TASK = Lifecycle(
    JobKind.RUN,
    open=("queued", "running", "cancelling", "action_required"),
    terminal=("completed", "failed", "cancelled"),
)
_MONITOR = Lifecycle(JobKind.MONITOR, ("active",), ("cancelled", "canceled"))
_EXECUTION = Lifecycle(JobKind.MONITOR_RUN, (), ("detected", "completed", "failed"))

_listed = partial(rate, "parallel", "A copy of Parallel's price list, 2026-08-14")
_documented = partial(rate, "parallel", "Parallel's documentation, 2026-05-02")
_search = partial(_listed, "search", included_results=10, per_1000_results=1)
_task_run = partial(_listed, "task_run task_result")
_PRICES = (
    _search("default basic advanced", per_1000_calls=5),
    _search("turbo", per_1000_calls=1),
    _listed("extract", per_1000_results=1),
    _task_run("lite", per_1000_calls=5),
    _task_run("base", per_1000_calls=10),
    _task_run("core", per_1000_calls=25),
    _task_run("core2x", per_1000_calls=50),
    _task_run("pro", per_1000_calls=100),
    _task_run("ultra", per_1000_calls=300),
    _task_run("ultra2x", per_1000_calls=600),
    _task_run("ultra4x", per_1000_calls=1200),
    _task_run("ultra8x", per_1000_calls=2400),
    _listed("responses", "low", per_1000_calls=10),
    _listed("responses", "medium", per_1000_calls=50),
    _listed("responses", "high", per_1000_calls=250),
    _documented("chat", "speed lite", per_1000_calls=5),
    _documented("chat", "base", per_1000_calls=10),
    _documented("chat", "core", per_1000_calls=25),
)


def _search_body(query: SearchQuery) -> dict[str, object]:
    if query.published_until:
        raise InputError(
            "parallel has no filter for a latest date. Leave it out, or use another provider."
        )
    policy = given(
        include_domains=query.include_domains,
        exclude_domains=query.exclude_domains,
        after_date=query.published_from and query.published_from.isoformat(),
    )
    return given(
        objective=query.text,  # without one, an excerpt can be the whole page
        search_queries=[query.text],
        advanced_settings=given(max_results=query.max_results, source_policy=policy),
    )


class Parallel(Adapter):
    name = "parallel"
    version = 2
    host = r"api\.parallel\.ai"
    routes: ClassVar = {
        r"/v1\w*/search": "search",
        r"/v1\w*/extract": "extract",
        r"/v1\w*/tasks/runs/[^/]+/result": "task_result",
        r"/v1\w*/tasks/runs.*": "task_run",
        r"/v1\w*/monitors/[^/]+/events": "monitor_events",
        r"/v1\w*/monitors.*": "monitor",
        r"/v1/responses.*": "responses",
        r"(/v1\w*)?/chat/completions": "chat",
    }
    key_variables = ("PARALLEL_API_KEY", "PARALLEL_WEBHOOK_SECRET")
    search_api = SearchApi(
        "https://api.parallel.ai",
        "/v1/search",
        _search_body,
        other_domains=r"(?:\.[\w-]+)+",
        most_domains=200,
        takes_both_lists=False,
    )
    list_prices = _PRICES

    def webhook_signature(self, headers: Mapping[str, str], body: bytes) -> Signature | None:
        if not (header := headers.get("webhook-signature")):
            return None
        digests = [part[3:] for part in header.split() if part.startswith("v1,")]
        timestamp, id = headers.get("webhook-timestamp", ""), headers.get("webhook-id", "")
        return Signature("parallel", timestamp, digests, id, delivery_id=Node(id).text)

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, call.provider == self.name
        kind, row = body["type"].text or "", body["results"].first
        if kind.startswith(("task_run.", "monitor.")) and "timestamp" in body and body["data"]:
            return WEBHOOK
        if body["extract_id"]:
            return "extract"
        # AgentCore's SDK has a `search_id` too, but rows with `text`.
        marked = body["search_id"] and "text" not in row and (row or not is_from_agentcore(call))
        if body["results"].is_array and (ours or marked):
            return call.hinted("extract") or "search"
        if body["output.basis"].is_array:
            return "task_result"
        if (body["run"] or body)["run_id"] and "processor" in (body["run"] or body):
            return "task_run"
        if (body["monitors"].first or body)["monitor_id"] and "id" not in body:
            return "monitor"
        if ours and body["monitors"].is_array:
            return "monitor"
        if body["events"].is_array and (ours or body["events"].first["event_group_id"]):
            return "monitor_events"
        if "choices" in body and (ours or "basis" in body):
            return "chat"
        if is_response(body) and (ours or body["model"].text == "parallel"):
            return "responses"
        return ERROR if body["error.ref_id"] else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        match operation:
            case "search" | "extract":
                return _results(call)
            case "task_run" | "task_result":
                return _task(call, body["run"] or body, body["output"])
            case "chat":
                return _chat(call)
            case "responses":
                # The response echoes no effort, and effort sets the price.
                effort = call.request["reasoning.effort"].text
                return read_response(call, []).model_copy(update={"tier": effort})
            case "monitor":
                return _monitors(call, list(body["monitors"]) or [body])
            case "monitor_events":
                return _monitor_events(call)
            case _:
                return _webhook(replace(call, operation=WEBHOOK))

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        request = call.request
        settings = _settings(request)
        policy = settings["source_policy"] or request["source_policy"]
        included = policy["include_domains"].texts
        whole = settings["full_content"] or settings["full_content"].is_object
        views = (View.FULL_TEXT,) if whole else (View.EXCERPT,)
        return Constraints(
            include_domains=included,
            # An include list switches the exclude list off.
            exclude_domains=() if included else policy["exclude_domains"].texts,
            covers_subdomains=True,
            path_rule=PathRule.SEGMENTS,
            published_from=bound(policy["after_date"]),
            inclusive_dates=True,
            max_results=settings["max_results"].integer,
            views=views if operation in ("search", "extract") else (),
            size_caps=size_caps(_caps(request)),
            max_total_characters=request["max_chars_total"].integer,
            uncheckable=settings.present("fetch_policy.max_age_seconds"),
        )


def _settings(request: Node) -> Node:
    """The beta API had them at the top."""
    return request["advanced_settings"] or request


def _caps(request: Node) -> dict[View, int | None]:
    settings = _settings(request)
    excerpts = settings["excerpt_settings"] or settings["excerpts"] or settings
    return {
        View.FULL_TEXT: settings["full_content.max_chars_per_result"].integer,
        View.EXCERPT: excerpts["max_chars_per_result"].integer,
    }


def _results(call: Call) -> Reading:
    body, request, caps = call.body, call.request, _caps(call.request)
    return Reading(
        request_id=(body["search_id"] or body["extract_id"]).text,
        session_id=body["session_id"].text,
        tier=request["mode"].text,
        leads=tuple(
            lead(
                rank,
                row,
                published=stated(row["publish_date"]),
                texts=texts(View.FULL_TEXT, row["full_content"], caps[View.FULL_TEXT])
                + texts(View.EXCERPT, row["excerpts"], caps[View.EXCERPT]),
            )
            for rank, row in enumerate(body["results"], 1)
        ),
        notices=warnings_in(body["warnings"]) + tuple(map(_failed_url, body["errors"])),
        usage=tuple(
            Usage(name=name, quantity=count)
            for sku in body["usage"]
            if (name := sku["name"].text) and (count := sku["count"].amount) is not None
        ),
    )


def _failed_url(error: Node) -> Notice:
    status = error["http_status_code"].integer
    message = ": ".join([*([f"HTTP {status}"] if status else []), *error["content"].texts])
    code, url = error["error_type"].text, error["url"].text
    return Notice(level=Level.ERROR, code=code, message=message or None, url=url)


def _task(call: Call, run: Node, output: Node) -> Reading:
    generated, leads = grounded(output["content"], output["basis"])
    group = run["taskgroup_id"] or run["task_group_id"]
    return Reading(
        session_id=run["interaction_id"].text,
        tier=run["processor"].text,
        leads=leads,
        answer=generated,
        notices=warnings_in(run["warnings"]) + (error_in(run) or failure_of(run)),
        tool_uses=_tool_uses(output["mcp_tool_calls"]),
        job_events=_TASK.events(call, run, run["run_id"], parent=group),
    )


def _tool_uses(calls: Node) -> tuple[ToolUse, ...]:
    names = dict.fromkeys(name for each in calls for name in each["tool_name"].texts)
    return tuple(
        ToolUse(
            name=name,
            offered=True,
            invocations=len(made := calls.where("tool_name", name)),
            outputs=sum(bool(each["content"]) for each in made),
            failures=sum(bool(each["error"]) for each in made),
        )
        for name in names
    )


def _chat(call: Call) -> Reading:
    body = call.body
    generated, leads = grounded(chat_content(body), body["basis"])
    return Reading(
        request_id=body["id"].text,
        session_id=body["interaction_id"].text,
        tier=body["model"].text,
        leads=leads,
        answer=generated,
        notices=error_in(body),
        usage=usage_in(body["usage"]),
    )


def _monitors(call: Call, monitors: list[Node]) -> Reading:
    events = (e for each in monitors for e in _MONITOR.events(call, each, each["monitor_id"]))
    query = call.body["settings.query"] or call.body["query"]
    return Reading(
        query=query.text,
        tier=call.body["processor"].text,
        notices=more_pages(call.body["next_cursor"]),
        job_events=tuple(events),
    )


def _monitor_events(call: Call) -> Reading:
    """A page of what a monitor found. Only the URL names the monitor."""
    monitor = Node((call.exchange.endpoint or "").partition("/monitors/")[2].partition("/")[0])
    events = call.body["events"]
    found = [event for event in events if event["event_group_id"]]
    outputs = [event["output"] or event["changed_output"] for event in found]
    grounds = [
        {"field": str(index), "citations": ground["citations"].value}
        for index, output in enumerate(outputs)
        for ground in output["basis"]
    ]
    generated, leads = grounded(Node([each["content"].value for each in outputs]), Node(grounds))
    executions = (
        _EXECUTION.events(call, event, event["event_group_id"], status="detected", parent=monitor)
        for event in found
    )
    return Reading(
        leads=leads,
        answer=generated,
        notices=warnings_in(call.body["warnings"])
        + more_pages(call.body["next_cursor"])
        + tuple(
            Notice(level=Level.ERROR, code="failed", message=event["error_message"].text)
            for event in events.where("event_type", "error")
        ),
        job_events=tuple(dict.fromkeys(event for each in executions for event in each)),
    )


def _webhook(call: Call) -> Reading:
    data, kind = call.body["data"], call.body["type"].text or ""
    if kind.startswith("task_run."):
        return _task(call, data, Node())
    # Only a detection names its execution. The others are told apart by their time.
    monitor, sent = data["monitor_id"], call.body["timestamp"]
    execution = data["event.event_group_id"] or Node(f"{monitor.text}@{sent.printed}")
    job = Node({"status": kind.rpartition(".")[2], "updatedAt": sent.value})
    return Reading(
        notices=error_in(data["event"]) or failure_of(job),
        job_events=_EXECUTION.events(call, job, execution, parent=monitor),
    )
