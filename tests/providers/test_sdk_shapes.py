"""Rarer replies that the SDKs' types allow: empty, paged, cut short, or with more in them."""

from typing import get_args

import pytest

from evidence_store.providers import parse
from tests.providers.made_up import FARES, NEWS, SENTENCE, body, exchange

pytestmark = pytest.mark.filterwarnings("ignore")

MONITORS = "GET https://api.parallel.ai/v1/monitors"


@pytest.mark.parametrize("provider", ["exa", "valyu", "parallel", "perplexity", "tavily"])
def test_an_empty_search_is_no_error(provider):
    empty = body(f"{provider}-search") | {"results": [], "answer": None}
    found = parse(exchange(empty, provider=provider))
    assert (found.provider, found.outcome) == (provider, "no_results")


def test_openais_results_and_queries_are_read():
    from openai.types.responses import ResponseFunctionWebSearch

    sources = [{"type": "url", "url": url} for url in (FARES, f"{FARES}/more")]
    search = {
        "id": "ws_1",
        "type": "web_search_call",
        "status": "completed",
        "action": {"type": "search", "queries": ["fares", "prices"], "sources": sources},
        "results": [
            {"type": "text_result", "url": FARES, "title": "Fares", "snippet": SENTENCE},
            {"type": "image_result", "image_url": f"{NEWS}.png", "source_website_url": NEWS},
        ],
    }
    ResponseFunctionWebSearch.model_validate(search)
    found = parse(exchange(body("openai-responses") | {"output": [search]}))
    assert found.query == "fares"
    assert [(lead.url, lead.title, [t.text for t in lead.texts]) for lead in found.leads] == [
        (FARES, "Fares", [SENTENCE]),
        (NEWS, None, []),
        (f"{FARES}/more", None, []),
    ]


def test_each_of_anthropics_stop_reasons_is_judged():
    from anthropic.types import StopReason

    message = body("anthropic-web_search")
    cut = {
        reason
        for reason in get_args(StopReason)
        if reason in [n.code for n in parse(exchange(message | {"stop_reason": reason})).notices]
    }
    assert {*get_args(StopReason)} - cut == {"end_turn", "stop_sequence", "tool_use"}


def test_searches_that_anthropic_was_asked_to_leave_out_still_count():
    message = body("anthropic-web_search")
    message["content"] = [block for block in message["content"] if block["type"] == "text"]
    message["usage"]["server_tool_use"] = {"web_search_requests": 2, "web_fetch_requests": 0}
    tool = {"type": "web_search_20260318", "name": "web_search", "response_inclusion": "excluded"}
    found = parse(exchange(message, {"tools": [tool]}))
    assert [(use.invocations, use.outputs) for use in found.tool_uses] == [(2, 2)]
    assert [(lead.url, bool(lead.texts)) for lead in found.leads] == [(FARES, True)]


def test_an_image_of_perplexitys_leads_to_its_page():
    from perplexity.generated.api import ImageSearchResultsOutputItemOutput

    image = {"image_url": f"{NEWS}.png", "origin_url": NEWS, "title": "Quay"}
    item = {"type": "image_search_results", "results": [image | {"width": 4, "height": 3}]}
    ImageSearchResultsOutputItemOutput.model_validate(item)
    found = parse(exchange(body("perplexity-agent") | {"output": [item]}))
    assert [(lead.url, lead.title) for lead in found.leads] == [(NEWS, "Quay")]


@pytest.mark.parametrize(
    ("page", "endpoint"),
    [
        ({"monitors": [body("parallel-monitor")]}, MONITORS),
        (body("parallel-monitor_events"), f"{MONITORS}/mon_1/events"),
    ],
)
def test_a_page_of_parallels_says_when_the_list_goes_on(page, endpoint):
    for cursor in ("next", None):
        found = parse(exchange(page | {"next_cursor": cursor}, endpoint=endpoint))
        assert ("more_pages" in [notice.code for notice in found.notices]) == bool(cursor)


def test_no_monitors_is_no_error():
    assert parse(exchange({"monitors": []}, endpoint=MONITORS)).outcome == "no_results"
