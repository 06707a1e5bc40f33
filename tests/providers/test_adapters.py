from decimal import Decimal

import pytest

from evidence_store.models.calls import Exchange, Outcome, Truncation, View
from evidence_store.providers import parse
from tests.providers.made_up import FARES, GONE, NAMES, NEWS, SENTENCE, body, exchange, fixture


def texts(lead):
    return [(text.view, text.text) for text in lead.texts]


@pytest.mark.parametrize("name", NAMES)
def test_the_shape_alone_names_the_provider_and_operation(name):
    whole, bare = parse(fixture(name)), parse(Exchange(payload=fixture(name).payload))
    assert [whole.provider, whole.operation] == name.split("-")[:2]
    assert (bare.provider, bare.operation) == (whole.provider, whole.operation)
    assert bare.outcome is whole.outcome
    assert whole.outcome in (Outcome.OK, Outcome.PARTIAL)


@pytest.mark.parametrize(
    "name", ["valyu-contents", "exa-contents", "parallel-extract", "tavily-extract"]
)
def test_a_url_that_failed_is_a_notice_and_no_lead(name):
    found = parse(fixture(name))
    assert found.outcome is Outcome.PARTIAL
    assert [(lead.url, texts(lead)[0]) for lead in found.leads] == [
        (FARES, ("full_text", SENTENCE))
    ]
    assert [(notice.level, notice.url) for notice in found.notices] == [("error", GONE)]


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("valyu-search", ["2026-03-01", None]),
        ("exa-search", ["2026-03-01", None, None]),
        ("agentcore-gateway_search", ["2026-03-01", None]),
        ("agentcore-search", ["2026-03-01T09:30:00Z"]),
        ("tavily-search", ["2026-03-01T22:10:00Z"]),
        ("brave-search", ["2026-03-01"]),
        ("anthropic-web_search", [None]),
    ],
)
def test_a_date_is_no_more_exact_than_it_was_stated(name, dates):
    assert [lead.published and lead.published.value for lead in parse(fixture(name)).leads] == dates


def test_exa_keeps_its_views_apart_and_its_subpages_last():
    first, second, subpage = parse(fixture("exa-search")).leads
    assert [(text.view, text.truncated) for text in first.texts] == [
        (View.FULL_TEXT, Truncation.SUSPECTED),
        (View.HIGHLIGHT, Truncation.UNKNOWN),
        (View.GENERATED, Truncation.UNKNOWN),
    ]
    assert (first.document_id, first.author, first.score) == ("doc-1", "Ferry Office", 0.4)
    assert (second.rank, second.title, second.score) == (2, None, None)
    assert second.texts[0].truncated is Truncation.UNKNOWN
    assert (subpage.rank, subpage.parent_rank) == (3, 1)


def test_parallel_has_a_session_and_usage_but_no_score_or_money():
    found = parse(fixture("parallel-search"))
    assert (found.request_id, found.session_id) == ("search_1", "session_1")
    assert [(each.name, each.quantity) for each in found.usage] == [("sku_search", 1)]
    assert (found.reported_cost_usd, found.leads[0].score) == (None, None)
    assert (found.outcome, found.notices[0].level) == (Outcome.OK, "warning")


def test_duplicates_and_non_web_results_are_kept_and_counted():
    rows = [{"url": url} for url in (FARES, f"{FARES}?utm_source=x#top", "doi:10.1/x", NEWS)]
    found = parse(exchange({"requestId": "r", "results": rows}))
    assert (len(found.leads), found.duplicates, found.non_web) == (4, 1, 1)
    assert [lead.rank for lead in found.distinct_leads] == [1, 4]


@pytest.mark.parametrize(
    ("rows", "outcome"), [([], Outcome.NO_RESULTS), ([{"text": "x"}], Outcome.UNUSABLE_RESULTS)]
)
def test_no_results_is_not_unusable_results(rows, outcome):
    assert parse(exchange({"results": rows}, provider="agentcore")).outcome is outcome


@pytest.mark.parametrize("status", [206, None])
def test_a_206_is_read_from_its_body(status):
    some = body("valyu-search") | {"error": "One source failed.", "warnings": ["Not in plan."]}
    found = parse(exchange(some, http_status=status))
    assert (found.outcome, found.reported_cost_usd) == (Outcome.PARTIAL, Decimal("0.003"))
    assert [notice.message for notice in found.notices] == ["One source failed.", "Not in plan."]
    none = some | {"results": [], "error": "Nothing found."}
    assert parse(exchange(none, http_status=status)).outcome is Outcome.NO_RESULTS


def test_a_summary_in_place_of_the_page_is_marked_as_generated():
    (lead,) = parse(fixture("valyu-contents", request='{"summary": true}')).leads
    assert texts(lead) == [(View.GENERATED, SENTENCE)]


def test_snippets_become_passages_that_can_be_found_on_a_page():
    (joined,), (marked_up,) = (parse(fixture(f"{p}-search")).leads for p in ("perplexity", "brave"))
    assert texts(joined) == [("excerpt", SENTENCE), ("excerpt", "Bikes go free.")]
    assert texts(marked_up) == [("excerpt", "Fares & times")]
    (quote,) = parse(fixture("anthropic-web_search")).leads[0].texts
    assert (len(quote.text), quote.truncated) == (150, Truncation.KNOWN)


@pytest.mark.parametrize(
    ("name", "markdown"),
    [
        ("perplexity-chat", f"{SENTENCE}[2]\n\n[1]: {NEWS}\n[2]: {FARES}"),
        ("perplexity-agent", f"{SENTENCE}[7]\n\n- <{NEWS}>\n\n[7]: {FARES}"),
        ("anthropic-web_search", f"{SENTENCE} [1]\n\n[1]: {FARES}"),
        ("parallel-responses", f"{SENTENCE} [1]\n\n[1]: {FARES}"),
        ("openai-responses", f"{SENTENCE} ([ferry.example]({FARES}?utm_source=openai))"),
        ("exa-answer", f"{SENTENCE}\n\n- <{FARES}>"),
        ("exa-agent_run", f"fare: 12 [1]\n\ncurrency: crowns\n\n[1]: {FARES}"),
        ("parallel-task_result", f"fare: 12 crowns [1]\n\nbikes: free\n\n[1]: {FARES}"),
    ],
)
def test_a_generated_answer_is_markdown_with_its_references(name, markdown):
    assert parse(fixture(name)).answer.markdown == markdown


@pytest.mark.parametrize(
    ("provider", "response"),
    [
        ("exa", {"error": "No.", "tag": "INVALID_API_KEY"}),
        ("valyu", {"success": False, "error": "No.", "tx_id": "tx_1"}),
        ("parallel", {"type": "error", "error": {"ref_id": "r", "message": "No."}}),
        ("perplexity", {"error": {"message": "No.", "type": "bad", "code": 401}}),
        ("openai", {"error": {"message": "No.", "type": "bad", "param": None, "code": None}}),
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error", "message": "No."}}),
        ("brave", {"type": "ErrorResponse", "error": {"code": "BAD", "detail": "No."}}),
        ("mcp", {"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": "No."}}),
        ("mcp", {"isError": True, "content": [{"type": "text", "text": "No."}]}),
    ],
)
def test_an_error_is_known_by_its_shape_whatever_the_status(provider, response):
    found = parse(exchange(response, http_status=200))
    assert (found.provider, found.outcome) == (provider, Outcome.ERROR)
    assert [notice.message for notice in found.notices] == ["No."]
    assert (found.answer, found.reported_cost_usd) == (None, None)
