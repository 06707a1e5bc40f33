"""SearXNG: a search engine that asks others, on a host of the caller's own."""

from typing import ClassVar

from evidence_store.errors import InputError
from evidence_store.models.calls import Constraints, Level, Notice, View
from evidence_store.models.searches import SearchQuery
from evidence_store.providers.adapter import Adapter, Call, Reading, SearchApi
from evidence_store.providers.parts.leads import lead, passages, texts
from evidence_store.providers.wire.dates import stated
from evidence_store.providers.wire.node import Node


def _search_body(query: SearchQuery) -> dict[str, object]:
    # It passes `site:` on, and those of its engines that do not know it ignore it.
    if any(
        (query.include_domains, query.exclude_domains, query.published_from, query.published_until)
    ):
        raise InputError("searxng has no filter for domains or dates. Leave them out.")
    return {"q": query.text, "format": "json"}


class SearXNG(Adapter):
    name = "searxng"
    routes: ClassVar = {"(.*/search)?": "search"}
    key_variables = ("SEARXNG_API_KEY",)
    search_api = SearchApi(
        None, "/search", _search_body, bearer=True, needs_key=False, form=True, takes_count=False
    )

    def recognise(self, call: Call) -> str | None:
        body, row = call.body, call.body["results"].first
        marked = "unresponsive_engines" in body or (row["engines"].is_array and "parsed_url" in row)
        ours = marked or (call.provider == self.name and (not row or "engine" in row))
        return "search" if ours and body["results"].is_array else None

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        leads = tuple(
            lead(
                rank,
                row,
                source_type=row["category"].text,
                published=stated(row["publishedDate"]),
                score=row["score"].number,
                texts=texts(View.EXCERPT, passages(row["content"])),
            )
            for rank, row in enumerate(body["results"], 1)
        )
        # So an empty list from engines that were blocked is an error, and not "nothing found".
        silent = tuple(
            Notice(level=Level.ERROR, code="unresponsive_engine", message=_reason(engine))
            for engine in body["unresponsive_engines"]
        )
        return Reading(query=body["query"].text, leads=leads, notices=silent)

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        return Constraints(uncheckable=call.request.present("time_range"))


def _reason(engine: Node) -> str | None:
    """Each is a pair of the engine's name and what went wrong."""
    return ": ".join(engine.texts) or None
