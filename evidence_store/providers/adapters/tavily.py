"""Tavily: search and extract."""

from typing import ClassVar

from evidence_store.models.calls import Constraints, Level, View
from evidence_store.providers.adapter import Adapter, Call, Reading
from evidence_store.providers.parts.answers import answer, sources
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.parts.notices import notice, usage_in
from evidence_store.providers.wire.dates import bound, stated


class Tavily(Adapter):
    name = "tavily"
    host = r"api\.tavily\.com"
    routes: ClassVar = {"/search": "search", "/extract": "extract"}
    key_variables = ("TAVILY_API_KEY",)

    def recognise(self, call: Call) -> str | None:
        body = call.body
        marked = any(name in body for name in ("response_time", "follow_up_questions"))
        if not body["results"].is_array or not (marked or call.provider == self.name):
            return None
        return "extract" if "failed_results" in body else call.hinted("extract") or "search"

    def read(self, call: Call, operation: str) -> Reading:
        body = call.body
        leads = tuple(
            lead(
                rank,
                row,
                published=stated(row["published_date"]),
                score=row["score"].number,
                texts=texts(View.FULL_TEXT, row["raw_content"])
                + texts(View.EXCERPT, row["content"]),
            )
            for rank, row in enumerate(body["results"], 1)
        )
        return Reading(
            request_id=body["request_id"].text,
            query=body["query"].text,
            tier=(call.request["search_depth"] or call.request["extract_depth"]).text,
            leads=leads,
            answer=answer(body["answer"], sources(leads)),
            notices=tuple(
                notice(Level.ERROR, failure["error"], url=failure["url"].text)
                for failure in body["failed_results"]
            ),
            usage=usage_in(body["usage"]),
        )

    def constraints(self, call: Call, operation: str | None) -> Constraints:
        request = call.request
        only_preferred = request["include_domains_mode"].text == "prefer"
        return Constraints(
            include_domains=() if only_preferred else request["include_domains"].texts,
            exclude_domains=request["exclude_domains"].texts,
            combines_lists=True,
            published_from=bound(request["start_date"]),
            published_until=bound(request["end_date"]),
            max_results=request["max_results"].integer,
            views=(View.FULL_TEXT,) if request["include_raw_content"] else (),
            uncheckable=request.present("time_range", "days", "max_age_hours")
            + (request.present("include_domains") if only_preferred else ()),
        )
