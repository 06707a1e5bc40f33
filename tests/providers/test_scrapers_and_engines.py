"""Firecrawl, Jina, Serper and SearXNG. The samples are made up, unless they come from `data`."""

import json
from datetime import date

import pytest

from evidence_store.models.calls import Exchange
from evidence_store.models.searches import SearchQuery
from evidence_store.providers import exchanges_in, mask, parse
from evidence_store.providers.searching import search_request
from tests.providers.made_up import FARES, GONE, NAMES, NEWS, SENTENCE, body, exchange, fixture

PROVIDERS = ("firecrawl", "jina", "serper", "searxng")


def texts(lead):
    return [(text.view, text.text) for text in lead.texts]


def dates(lead):
    return [day and day.value for day in (lead.published, lead.modified, lead.crawled)]


def noticed(found):
    return [(notice.level, notice.code, notice.url) for notice in found.notices]


def read(text, **context):
    (found,) = exchanges_in(text.encode())
    return parse(found.model_copy(update=context))


def test_firecrawls_real_replies(data):
    scrape, search = (
        Exchange(payload=(data / f"capture/firecrawl-{name}.json").read_bytes())
        for name in ("scrape", "search")
    )
    assert (mask(scrape), mask(search)) == (scrape, search)
    scrape, search = parse(scrape), parse(search)
    assert (scrape.provider, scrape.operation, scrape.outcome) == ("firecrawl", "scrape", "ok")
    assert (search.provider, search.operation, search.outcome) == ("firecrawl", "search", "ok")
    assert dates(scrape.leads[0]) == [None, None, "2025-10-29T13:09:07Z"]
    assert [view for view, _ in texts(search.leads[1])] == ["full_text", "excerpt"]
    assert [(each.name, each.quantity) for each in search.usage] == [("credits", 3)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("firecrawl-scrape", [[None, None, "2026-03-01T09:30:00Z"]]),
        ("firecrawl-search", [[None] * 3] * 2),
        ("jina-read", [[None, "2026-03-01T22:10:00Z", None]]),
        ("jina-search", [["2026-03-01T09:30:00Z", None, None], ["2026-02-02", None, None]]),
        ("serper-search", [["2026-03-01", None, None], [None] * 3]),
        ("searxng-search", [["2026-03-01", None, None], [None] * 3]),
    ],
)
def test_a_cache_time_or_a_last_modified_is_no_publication(name, expected):
    assert [dates(lead) for lead in parse(fixture(name)).leads] == expected


def test_an_error_page_is_no_lead():
    scrape, page = body("firecrawl-scrape"), body("jina-read")
    scrape["data"]["metadata"]["statusCode"] = 404
    page["data"]["warning"] = "Target URL returned error 404: Not Found"
    stated = body("jina-read") | {"data": body("jina-read")["data"] | {"httpStatus": 404}}
    for reply in (scrape, page, stated):
        found = parse(exchange(reply, http_status=200))
        assert (found.outcome, found.leads) == ("error", ())
        assert noticed(found) == [("error", "page_http_404", FARES)]


def test_a_result_whose_page_failed_keeps_only_its_snippet():
    row = {"url": GONE, "title": "Gone", "description": SENTENCE}
    scraped = row | {"markdown": "Denied", "metadata": {"sourceURL": GONE, "statusCode": 403}}
    blocked = row | {"content": "Denied", "warning": "Target URL returned error 403"}
    for reply in (
        {"success": True, "data": {"web": [scraped]}},
        {"success": True, "data": [scraped]},
        body("jina-search") | {"data": [blocked]},
    ):
        found = parse(exchange(reply))
        assert (found.outcome, texts(found.leads[0])) == ("partial", [("excerpt", SENTENCE)])


def test_firecrawls_summary_is_generated_and_a_cut_pdf_says_so():
    reply = body("firecrawl-scrape")
    reply["data"]["summary"] = "Cheap."
    reply["data"]["metadata"] |= {"numPages": 2, "totalPages": 9}
    (lead,) = parse(exchange(reply)).leads
    assert [(text.view, text.truncated) for text in lead.texts] == [
        ("full_text", "known"),
        ("generated", "unknown"),
    ]


def test_jinas_text_reads_as_its_json():
    page = (
        f"Title: Fares\n\nURL Source: {FARES}\n\nPublished Time: Sun, 01 Mar 2026 22:10:00 GMT\n\n"
        f"Warning: This is a cached snapshot.\n\nMarkdown Content:\n{SENTENCE}\n"
    )
    results = (
        f"[1] Title: Fares\n[1] URL Source: {FARES}\n[1] Description: Bikes go free.\n"
        f"[1] Published Time: 2026-03-01T09:30:00Z\n[1] Markdown Content:\n{SENTENCE}\n\n\n"
        f"[2] Title: Fares rise\n[2] URL Source: {NEWS}\n[2] Description: Fares rise in May.\n"
        f"[2] Date: Feb 2, 2026\n\n[3] No content available for {GONE}\n"
    )
    assert read(page).leads == parse(fixture("jina-read")).leads
    assert (read(page).outcome, noticed(read(page))) == ("ok", [("warning", None, FARES)])
    found = read(results, endpoint="GET https://s.jina.ai/ferry%20fares")
    assert found.leads[:2] == parse(fixture("jina-search")).leads
    assert (found.query, found.leads[2].url, found.leads[2].texts) == ("ferry fares", GONE, ())


def test_serpers_snippet_is_split_into_its_passages():
    first = parse(fixture("serper-search")).leads[0]
    assert texts(first) == [("excerpt", SENTENCE), ("excerpt", "Bikes go free")]


def test_searxngs_blocked_engines_are_not_nothing_found():
    blocked = body("searxng-search") | {"unresponsive_engines": [["google", "CAPTCHA"]]}
    assert parse(exchange(blocked)).outcome == "partial"
    found = parse(exchange(blocked | {"results": []}))
    assert (found.outcome, found.notices[0].message) == ("error", "google: CAPTCHA")


@pytest.mark.parametrize(
    ("provider", "emptied"),
    [
        ("firecrawl", {"data": {"web": []}}),
        ("firecrawl", {"data": {}}),
        ("jina", {"data": [], "meta": {"usage": {"tokens": 0}}}),
        ("serper", {"organic": []}),
        ("searxng", {"results": []}),
    ],
)
def test_an_empty_search_is_no_error(provider, emptied):
    found = parse(exchange(body(f"{provider}-search") | emptied))
    assert (found.provider, found.outcome) == (provider, "no_results")


@pytest.mark.parametrize(
    ("provider", "hint", "reply"),
    [
        ("firecrawl", None, {"success": False, "code": "SCRAPE_TIMEOUT", "error": "No."}),
        ("firecrawl", "firecrawl", {"success": False, "error": "No."}),
        ("jina", None, {"code": 402, "status": 40203, "name": "Balance", "message": "No."}),
        ("serper", "serper", {"message": "No.", "statusCode": 403}),
    ],
)
def test_an_error_is_read_without_its_status(provider, hint, reply):
    found = parse(exchange(reply, provider=hint))
    assert (found.provider, found.outcome, found.notices[0].message) == (provider, "error", "No.")


@pytest.mark.parametrize("hint", PROVIDERS)
def test_a_wrong_hint_takes_no_other_providers_response(hint):
    shared = ("openai-responses", "anthropic-web_search", "mcp-tools_call", "mcp-tools_list")
    for name in {*NAMES} - {*shared}:
        assert parse(exchange(body(name), provider=hint)).provider == name.partition("-")[0], name


@pytest.mark.parametrize(
    "reply",
    [
        {"success": False, "error": "No."},
        {"success": True, "data": {"images": [{"url": FARES}], "metadata": {"title": "x"}}},
        {"success": True, "data": [{"url": FARES, "title": "x"}]},
        {"success": True, "status": "completed", "data": [body("firecrawl-scrape")["data"]]},
        {"code": 200, "status": 20000, "data": [{"id": 1}]},
        {"code": 200, "data": {"url": FARES, "content": SENTENCE}},
        {"search_parameters": {"q": "x"}, "organic_results": [{"link": FARES}], "images": []},
        {"organic": [{"link": FARES}]},
        {"message": "No.", "statusCode": 403},
    ],
)
def test_a_shape_that_is_only_similar_is_nobodys(reply):
    found = parse(exchange(reply))
    assert (found.provider, found.outcome) == (None, "unparsed")


def test_filters_are_sent_in_each_providers_words_and_read_back():
    days = {"published_from": date(2026, 3, 1), "published_until": date(2026, 4, 2)}
    asked = {"text": "fares", "include_domains": ("b.example", "a.example")}
    serper, firecrawl, jina = (
        search_request(SearchQuery(provider=provider, **asked, **more))
        for provider, more in (
            ("serper", days | {"exclude_domains": ("x.a.example",)}),
            ("firecrawl", days),
            ("jina", {}),
        )
    )
    assert json.loads(serper.body) == {
        "q": "fares (site:a.example OR site:b.example) -site:x.a.example",
        "num": 10,
        "tbs": "cdr:1,cd_min:3/1/2026,cd_max:4/2/2026",
    }
    assert json.loads(firecrawl.body)["tbs"] == json.loads(serper.body)["tbs"]
    assert parse(serper.attempt).constraints.exclude_domains == ("x.a.example",)
    for request in (serper, firecrawl, jina):
        assert parse(request.attempt).constraints.include_domains == ("a.example", "b.example")
