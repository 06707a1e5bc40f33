"""Brave: web search."""

import html
import re
from typing import ClassVar

from evidence_store.models.calls import Constraints, View
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.rates import rate
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.node import Node

_EMPHASIS = re.compile(r"</?(?:strong|b|em|i|mark)>")


class Brave(Adapter):
    name = "brave"
    host = r"api\.search\.brave\.com"
    routes: ClassVar = {"/res/v1/web/search": "search"}
    key_variables = ("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY")
    list_prices = (
        rate(name, "api-dashboard.search.brave.com/app/plans, undated", "search", per_1000_calls=5),
    )

    def recognise(self, call: Call) -> str | None:
        body = call.body
        if body["web.results"].is_array or (
            body["type"].text == "search" and body["query.original"]
        ):
            return "search"
        return ERROR if body["type"].text == "ErrorResponse" else None

    def read(self, call: Call, operation: str) -> Reading:
        return Reading(
            query=call.body["query.original"].text,
            leads=tuple(
                lead(
                    rank,
                    row,
                    source_type=row["subtype"].text,
                    published=stated(row["page_age"]),
                    texts=texts(
                        View.EXCERPT,
                        map(_plain, row["description"].texts + row["extra_snippets"].texts),
                    ),
                )
                for rank, row in enumerate(call.body["web.results"], 1)
            ),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        return Constraints(
            max_results=Node.parse(call.request["count"].printed).integer,  # from a query string
            uncheckable=call.request.present("freshness"),
        )


def _plain(snippet: str) -> str:
    """Snippets are HTML, with the query's words in bold."""
    return html.unescape(_EMPHASIS.sub("", snippet))
