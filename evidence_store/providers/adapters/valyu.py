"""Valyu: search, contents (with its jobs) and answer."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from evidence_store.models.calls import (
    Constraints,
    Lead,
    LeadText,
    Level,
    Notice,
    Outcome,
    PathRule,
    View,
)
from evidence_store.models.jobs import JobKind
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.adapter import Adapter, Call, Reading, SearchApi, Signature
from evidence_store.providers.parts.answers import answer, chat_content, sources
from evidence_store.providers.parts.jobs import WEBHOOK, Lifecycle, failure_of
from evidence_store.providers.parts.leads import lead, size_caps, texts
from evidence_store.providers.parts.notices import error_in, notice, usage_in, warnings_in
from evidence_store.providers.parts.queries import HOST_AND_PATH, given
from evidence_store.providers.parts.rates import rate
from evidence_store.providers.wire.dates import bound, stated
from evidence_store.providers.wire.node import Node

_JOB = Lifecycle(JobKind.RUN, ("pending", "processing"), ("completed", "partial", "failed"))
_LENGTHS = {"short": 25_000, "medium": 50_000, "large": 100_000}
_COSTS = (
    *("total_deduction_dollars", "cost.total_deduction_dollars"),
    *("actual_cost_dollars", "total_cost_dollars"),
)
# The SDK turns failures into ordinary responses, with ids like these and a cost of zero.
_INVENTED_ID = re.compile(r"(?:error|exception|validation-error)(?:-.*)?|0x0")


def _search_body(query: SearchQuery) -> dict[str, object]:
    sources = query.include_domains
    return given(
        query=query.text,
        # Datasets cost up to thirty times as much, so they are searched only when named.
        search_type="web" if all(re.match(HOST_AND_PATH, each) for each in sources) else "all",
        max_num_results=query.max_results,
        included_sources=sources,
        excluded_sources=query.exclude_domains,
        start_date=query.published_from and query.published_from.isoformat(),
        end_date=query.published_until and query.published_until.isoformat(),
    )


class Valyu(Adapter):
    name = "valyu"
    host = r"api\.valyu\.(ai|network)"
    routes: ClassVar = {
        "/v1/(search|deepsearch|knowledge)": "search",
        "/v1/contents": "contents",
        "/v1/contents/jobs/.+": "contents_job",
        "/v1/answer": "answer",
    }
    key_variables = ("VALYU_API_KEY", "VALYU_WEBHOOK_SECRET")
    search_api = SearchApi(
        "https://api.valyu.ai", "/v1/search", _search_body, other_domains=r"[\w-]+/[\w-]+"
    )
    list_prices = (
        rate(
            name, "docs.valyu.ai/pricing, undated", "search", dataset="web", per_1000_results="1.5"
        ),
    )

    def webhook_signature(self, headers: Mapping[str, str], body: bytes) -> Signature | None:
        if not (header := headers.get("x-webhook-signature")):
            return None
        timestamp = headers.get("x-webhook-timestamp", "")
        return Signature("valyu", timestamp, [header.removeprefix("sha256=")])

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, call.provider == self.name
        if body["job_id"] and (ours or "urls_total" in body):
            return "contents_job"
        # An answer's stream opens with its results, and names itself only in its last frame.
        if call.events and "search_results" in body and not body["model"]:
            return "answer"
        if body["success"].value is False and "rate_limit" in body and "tx_id" not in body:
            return "answer"  # the SDK's failure, which has no id at all
        named = ours or "tx_id" in body or "ai_tx_id" in body
        if not (named and ("success" in body or "results" in body)):
            return None
        if "contents" in body or "original_query" in body or "ai_tx_id" in body:
            return "answer"
        if "urls_requested" in body:
            return "contents"
        return call.hinted("contents", "answer") or "search"

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        rows = body["search_results"] or body["results"]
        failed = rows.where("status", "failed")
        found = [row for row in rows if row["status"].text != "failed"]
        leads = [_lead(rank, row, call.request) for rank, row in enumerate(found, 1)]
        tx_id = (body["tx_id"] or body["ai_tx_id"]).text
        invented = bool(tx_id and _INVENTED_ID.fullmatch(tx_id))
        refused = body["success"].value is False
        # A 206 keeps `success` true, and explains itself in `error`.
        explained = () if refused or not body["error"] else (notice(Level.WARNING, body["error"]),)
        short = explained or body["urls_failed"] or call.exchange.http_status == 206
        costs = body.present(*_COSTS)
        cost = body[costs[0]].amount if costs else None
        # The SDK also writes zero for an answer whose cost it was not told.
        doubtful = cost == 0 and (invented or refused or operation == "answer")
        if "x-webhook-signature" in call.exchange.headers:
            call = replace(call, operation=WEBHOOK)
        return Reading(
            outcome=Outcome.ERROR if refused else Outcome.PARTIAL if short else Outcome.OK,
            request_id=None if invented else tx_id,
            query=(body["query"] or body["original_query"]).text,
            leads=tuple(leads),
            answer=answer(body["contents"] or chat_content(body), sources(leads)),
            notices=(error_in(body) if refused else explained + failure_of(body))
            + tuple(notice(Level.ERROR, each) for each in body["errors"])
            + tuple(map(_failed_url, failed))
            + warnings_in(body["warnings"]),
            usage=() if refused else usage_in(body["ai_usage"]),
            reported_cost_usd=None if doubtful else cost,
            billed=False if invented and str(tx_id).startswith("validation-error") else None,
            # The SDK reports a poll that failed as a job that failed.
            job_events=() if refused else _JOB.events(call, body, body["job_id"]),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        request = call.request
        included, excluded = request["included_sources"].texts, request["excluded_sources"].texts
        return Constraints(
            include_domains=tuple(filter(_is_domain, included)),
            exclude_domains=tuple(filter(_is_domain, excluded)),
            include_datasets=tuple(entry for entry in included if not _is_domain(entry)),
            exclude_datasets=tuple(entry for entry in excluded if not _is_domain(entry)),
            path_rule=PathRule.PREFIX,
            combines_lists=True,
            published_from=bound(request["start_date"]),
            published_until=bound(request["end_date"]),
            max_results=request["max_num_results"].integer,
            views=(View.GENERATED,) if request["summary"] else (),
            size_caps=size_caps({View.FULL_TEXT: _cap(request)}),
            uncheckable=request.present("historical_cache"),
        )


def _is_domain(entry: str) -> bool:
    """Not a dataset, like `valyu/valyu-arxiv`, or a preset, like `finance`."""
    return "://" in entry or "." in entry.partition("/")[0]


def _cap(request: Node) -> int | None:
    length = request["response_length"]
    return length.integer or _LENGTHS.get(length.text or "")


def _content(row: Node, request: Node) -> list[LeadText]:
    content = row["content"]
    if (request["summary"] or row["summary_success"]) and not row["summary"]:
        # Asked for a summary, `/contents` may put it where the page's text would be.
        return texts(View.GENERATED, [content.printed or ""])
    if content.text:
        return texts(View.FULL_TEXT, content, _cap(request))
    return texts(View.EXCERPT, [content.printed or ""] if content else [])


def _lead(rank: int, row: Node, request: Node) -> Lead:
    return lead(
        rank,
        row,
        result_id=row["id"].printed,
        document_id=row["doi"].text,
        author=", ".join(row["authors"].texts) or None,
        source_type=(row["source_type"] or row["data_type"]).text,
        dataset=row["source"].text,
        published=stated(row["publication_date"] or row["date"]),
        crawled=stated(row["crawl_date"]),
        score=row["relevance_score"].number,
        texts=[
            *_content(row, request),
            *texts(View.EXCERPT, row["abstract"] or row["snippet"] or row["description"]),
            *texts(View.GENERATED, [row["summary"].printed or ""]),
        ],
    )


def _failed_url(row: Node) -> Notice:
    return notice(Level.ERROR, row["error"], url=row["url"].text)
