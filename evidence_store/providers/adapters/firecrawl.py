"""Firecrawl: search and scrape."""

import re
from typing import ClassVar

from evidence_store.models.calls import Constraints, Lead, LeadText, Level, Truncation, View
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading, SearchApi
from evidence_store.providers.parts.google import date_range
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import error_in, notice, usage_in
from evidence_store.providers.parts.pages import is_failure, page_failure
from evidence_store.providers.parts.queries import given
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.node import Node

_GROUPS = ("web", "news", "images")
_FORMATS = ("markdown", "html", "rawHtml", "summary", "json", "links", "screenshot")
_OWN_CODE = re.compile(r"SCRAPE_\w+|CRAWL_DENIAL")


def _search_body(query: SearchQuery) -> dict[str, object]:
    return given(
        query=query.text,
        limit=query.max_results,
        includeDomains=query.include_domains,
        excludeDomains=query.exclude_domains,
        tbs=date_range(query),
    )


class Firecrawl(Adapter):
    name = "firecrawl"
    host = r"api\.firecrawl\.dev"
    routes: ClassVar = {"/v[12]/search": "search", "/v[12]/scrape": "scrape"}
    key_variables = ("FIRECRAWL_API_KEY",)
    search_api = SearchApi(
        "https://api.firecrawl.dev",
        "/v2/search",
        _search_body,
        takes_paths=False,
        takes_both_lists=False,
        bearer=True,
    )

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, call.provider == self.name
        if body["success"].value is False and body["error"].text:
            return ERROR if _OWN_CODE.fullmatch(body["code"].text or "") else None
        if document_in(body):
            return "scrape"
        return "search" if _is_search(body, ours, call.operation == "search") else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        rows: list[tuple[Node, str | None]]
        if operation == "scrape":
            page = document_in(body)
            rows, counted = [(page, None)], page["metadata"]
            request_id = page["metadata.scrapeId"] or body["scrape_id"]
        else:
            rows, counted, request_id = _rows(body), body, body["id"]
        # A search result whose page could not be scraped is still a result.
        found = [each for each in rows if operation == "search" or not is_failure(_status(each[0]))]
        notices = [*error_in(body)]
        for row, _ in rows:
            url, said = _url(row), row["metadata.error"]
            failed = page_failure(url, _status(row), said.text)
            notices += failed or [notice(Level.ERROR, Node(text), url=url) for text in said.texts]
            if row["warning"] and row.value is not body.value:
                notices.append(notice(Level.WARNING, row["warning"], url=url))
        notices += [notice(Level.WARNING, Node(text)) for text in body["warning"].texts]
        return Reading(
            request_id=request_id.text,
            leads=tuple(_lead(rank, *each) for rank, each in enumerate(found, 1)),
            notices=tuple(notices),
            usage=usage_in(Node({"credits": counted["creditsUsed"].value})),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        request = call.request
        options = request["scrapeOptions"] or request
        formats = [(each["type"] or each).text for each in options["formats"]]
        # The limit holds for each source.
        several = len(list(request["sources"])) > 1
        return Constraints(
            include_domains=request["includeDomains"].texts,
            exclude_domains=request["excludeDomains"].texts,
            max_results=None if several else request["limit"].integer,
            views=(View.FULL_TEXT,) if "markdown" in formats else (),
            uncheckable=request.present("tbs", "maxAge", "scrapeOptions.maxAge")
            + (request.present("limit") if several else ()),
        )


def document_in(body: Node) -> Node:
    """The page of a scrape, on the wire or as an SDK hands it over. Empty for any other body."""
    page = body["data"] if "success" in body else body
    marked = asked_url(page) and ("statusCode" in page["metadata"] or page["metadata.scrapeId"])
    return page if marked and (page is not body or any(f in page for f in _FORMATS)) else Node()


def asked_url(page: Node) -> str | None:
    return (page["metadata.sourceURL"] or page["metadata.source_url"]).text


def cached_at(page: Node) -> Node:
    """When Firecrawl fetched the page, if it answered from its cache."""
    return page["metadata.cachedAt"] if page["metadata.cacheState"].text == "hit" else Node()


def _is_search(body: Node, ours: bool, asked: bool) -> bool:
    if body["success"].value is not True:  # an SDK's object, which has every group
        listed = any(body[group].is_array for group in _GROUPS)
        return all(group in body for group in _GROUPS) and (listed or "agent_hints" in body)
    data = body["data"]
    if any(data[group].is_array for group in _GROUPS):
        first = _rows(body)[:1]
        marked = any(row["url"] and (row["position"] or asked_url(row)) for row, _ in first)
        return ours or marked or "creditsUsed" in body
    if data.is_array and "status" not in body:  # version 1. A crawl has a status.
        return bool(data.first["url"] and asked_url(data.first)) or (ours and asked)
    return data.value == {} and ((ours and asked) or "creditsUsed" in body)


def _rows(body: Node) -> list[tuple[Node, str | None]]:
    data = body["data"] or body
    grouped = [(row, group) for group in _GROUPS for row in data[group]]
    return [*((row, None) for row in data), *grouped]


def _status(row: Node) -> int | None:
    return row["metadata.statusCode"].integer


def _url(row: Node) -> str | None:
    """A result's own URL, or else where the scrape ended up, since its text is from there."""
    return row["url"].text or row["metadata.url"].text or asked_url(row)


def _lead(rank: int, row: Node, group: str | None) -> Lead:
    page = Node() if is_failure(_status(row)) else row
    read, pages = (page[f"metadata.{name}"].integer for name in ("numPages", "totalPages"))
    cut = Truncation.KNOWN if read and pages and read < pages else Truncation.UNKNOWN
    whole = [LeadText(view=View.FULL_TEXT, text=t, truncated=cut) for t in page["markdown"].texts]
    written = (page[name].printed or "" for name in ("summary", "answer", "json"))
    return lead(
        rank,
        Node(_url(row)),
        title=(row["title"] or page["metadata.title"]).text,
        author=page["metadata.author"].text,
        source_type=row["category"].text or group,
        published=stated(page["metadata.publishedTime"]) or stated(row["date"]),
        modified=stated(page["metadata.modifiedTime"]),
        crawled=stated(cached_at(page)),
        texts=whole
        + texts(View.EXCERPT, row["description"] or row["snippet"])
        + texts(View.HIGHLIGHT, page["highlights"])
        + texts(View.GENERATED, written),
    )
