"""Serper: Google's results for the web, news, images, videos and Scholar."""

from typing import ClassVar

from evidence_store.models.calls import Constraints, Lead, View
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.adapter import ERROR, Adapter, Call, Reading, SearchApi
from evidence_store.providers.parts.google import date_range, sites_in, with_sites
from evidence_store.providers.parts.leads import lead, passages, texts
from evidence_store.providers.parts.notices import usage_in
from evidence_store.providers.parts.queries import given
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.node import Node

# Boxes such as `answerBox` and `peopleAlsoAsk` are Google's own, and no filter binds them.
_GROUPS = ("organic", "news", "images", "videos")


def _search_body(query: SearchQuery) -> dict[str, object]:
    return given(q=with_sites(query), num=query.max_results, tbs=date_range(query))


class Serper(Adapter):
    name = "serper"
    host = r"google\.serper\.dev"
    routes: ClassVar = {"/(search|news|images|videos|scholar)": "search"}
    key_variables = ("SERPER_API_KEY",)
    search_api = SearchApi("https://google.serper.dev", "/search", _search_body)

    def recognise(self, call: Call) -> str | None:
        body, ours = call.body, call.provider == self.name
        # SerpAPI's `search_parameters` is not this.
        marked = "searchParameters" in dict(body.items()) and body["searchParameters.q"].text
        if (marked or ours) and any(body[group].is_array for group in _GROUPS):
            return "search"
        refused = (body["statusCode"].integer or 0) >= 400 and body["message"].text
        return ERROR if ours and refused else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        group = next(group for group in _GROUPS if body[group].is_array)
        return Reading(
            query=body["searchParameters.q"].text,
            tier=body["searchParameters.type"].text,
            leads=tuple(_lead(rank, row, group) for rank, row in enumerate(body[group], 1)),
            usage=usage_in(Node({"credits": body["credits"].value})),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        included, excluded = sites_in(call.request["q"].text or "")
        # Google pages by ten, and filters by its own guess at a date, not by the one it shows.
        return Constraints(
            include_domains=included,
            exclude_domains=excluded,
            covers_subdomains=True,
            combines_lists=True,
            uncheckable=call.request.present("num", "tbs"),
        )


def _lead(rank: int, row: Node, group: str) -> Lead:
    return lead(
        rank,
        row["link"],
        title=row["title"].text,
        source_type=group,
        published=stated(row["date"]),
        texts=texts(View.EXCERPT, passages(row["snippet"])),
    )
