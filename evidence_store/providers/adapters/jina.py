"""Jina: the reader (r.jina.ai) and search (s.jina.ai), in JSON or as labelled text."""

import re
from typing import ClassVar
from urllib.parse import unquote

from evidence_store.errors import InputError
from evidence_store.models.calls import Constraints, Lead, Level, Notice, View
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading, SearchApi
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import usage_in
from evidence_store.providers.parts.pages import is_failure, page_failure
from evidence_store.providers.parts.queries import given
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.labelled import labelled_reply
from evidence_store.providers.wire.node import Node

_CONTENTS = ("content", "text", "html", "screenshotUrl", "pageshotUrl")
_PAGE_ERROR = re.compile(r"^Target URL returned error (\d{3})\b.*", re.MULTILINE)
_QUERY_IN_PATH = re.compile(r"//(?:eu\.)?s\.jina\.ai/([^?#]+)")
_HTTP_DATE = re.compile(r"[A-Z][a-z]{2}, .* GMT")


def _search_body(query: SearchQuery) -> dict[str, object]:
    if query.exclude_domains or query.published_from or query.published_until:
        raise InputError("jina has no filter for dates or to exclude a domain. Leave them out.")
    return given(q=query.text, num=query.max_results, site=query.include_domains)


class Jina(Adapter):
    name = "jina"
    host = r"(?:eu\.)?[rs]\.jina\.ai"
    routes: ClassVar = {"/https?(:|%3[Aa]).*": "read"}
    key_variables = ("JINA_API_KEY",)
    search_api = SearchApi("https://s.jina.ai", "/", _search_body, takes_paths=False, bearer=True)

    def decode_text(self, text: str) -> Node | None:
        return labelled_reply(text)

    def recognise(self, call: Call) -> str | None:
        body, data = call.body, call.body["data"]
        if is_error(body):
            return ERROR
        if document_in(body):
            return "read"
        if not (data.is_array and _is_success(body)):
            return None
        marked = body["meta.usage"] or (data.first["url"].text and "title" in data.first)
        return "search" if marked or call.provider == self.name else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        rows = [body["data"]] if operation == "read" else list(body["data"])
        # A search result whose page could not be read is still a result.
        found = [row for row in rows if operation == "search" or not is_failure(page_status(row))]
        asked = _QUERY_IN_PATH.search(call.exchange.endpoint or "")
        tokens = [n for row in rows if (n := row["usage.tokens"].amount) is not None]
        counted = body["meta.usage"] or Node({"tokens": int(sum(tokens))} if tokens else None)
        return Reading(
            query=Node(asked and unquote(asked[1])).text,
            leads=tuple(
                _lead(rank, row, is_result=operation == "search")
                for rank, row in enumerate(found, 1)
            ),
            notices=tuple(each for row in rows for each in _notices(row)),
            usage=usage_in(counted),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        if operation != "search":
            return Constraints()
        count = call.request["num"] or call.request["count"]
        # A query string that repeats `site` is read as its last value only.
        sites = call.request["site"]
        return Constraints(
            include_domains=sites.texts if sites.is_array else (),
            max_results=Node.parse(count.printed).integer or None,
            uncheckable=() if sites.is_array else call.request.present("site"),
        )


def _is_success(body: Node) -> bool:
    return (body["code"].integer, body["status"].integer) == (200, 20000)


def is_error(body: Node) -> bool:
    """Its `status` is the HTTP status, which is its `code`, with two more digits."""
    code, status = body["code"].integer or 0, body["status"].integer or 0
    return code >= 400 and status // 100 == code and bool(body["name"] and body["message"])


def document_in(body: Node) -> Node:
    """The page of a reader's reply. Empty for any other body."""
    page = body["data"]
    marked = "url" in page and any(name in page for name in _CONTENTS)
    return page if marked and _is_success(body) else Node()


def page_status(page: Node) -> int | None:
    said = _PAGE_ERROR.search(page["warning"].text or "")
    return int(said[1]) if said else page["httpStatus"].integer


def _notices(row: Node) -> list[Notice]:
    url, warnings = row["url"].text, (row["warning"].text or "").splitlines()
    error = next(filter(_PAGE_ERROR.match, warnings), None)
    others = (each for each in warnings if each and each != error)
    return [
        *page_failure(url, page_status(row), error),
        *(Notice(level=Level.WARNING, message=each, url=url) for each in others),
    ]


def _lead(rank: int, row: Node, *, is_result: bool) -> Lead:
    page = Node() if is_failure(page_status(row)) else row
    # Where a page states no date, `publishedTime` is its Last-Modified, or when a PDF was saved.
    time = page["publishedTime"]
    is_pdf = row["numPages"] or (row["url"].text or "").lower().partition("?")[0].endswith(".pdf")
    is_change = is_pdf or _HTTP_DATE.fullmatch(time.text or "")
    return lead(
        rank,
        row["finalUrl"] or row,
        title=row["title"].text,
        published=(None if is_change else stated(time)) or stated(row["date"]),
        modified=stated(time) if is_change else None,
        texts=texts(View.FULL_TEXT, page["content"] or page["text"])
        # The reader's description is the page's meta tag, which no reader sees.
        + texts(View.EXCERPT, row["description"] if is_result else ()),
    )
