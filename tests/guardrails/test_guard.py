"""What the guardrails share, with no framework. The shop and the tools' results are made up."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import duckdb
import pytest

from evidence_store import AsyncStore, InputError, Store
from evidence_store.guardrails import Guard, Review, ToolResult
from evidence_store.guardrails.citations import Citation
from tests.providers.made_up import fixture
from tests.support.guarded import FALSE, TRUE, Shop, leads
from tests.support.judges import Scripted
from tests.support.pages import URL, page, see

REWORDED = "You have 30 days after delivery to ask for a refund."


@pytest.fixture
def shop(server):
    return Shop(server)


@pytest.fixture
def guard(store):
    return Guard(store, allow_private=True)


def test_a_judge_passes_other_words_and_the_review_survives_as_json(store, shop):
    judged = AsyncStore(store.path, judge=Scripted(supports=[(REWORDED, "30 days")]))
    review = Guard(judged, allow_private=True, save=True).review("Sure! " + shop.linked(REWORDED))
    assert review.passed and store.answer(review.check.answer_id).ok
    assert Review.model_validate(json.loads(json.dumps(review.plain()))) == review


def test_a_fetch_tools_text_is_no_page_and_private_links_are_not_fetched(store, shop):
    guard = Guard(store)
    guard.record([ToolResult("fetch_page", {"url": shop.url}, TRUE)])
    assert leads(store) == [("fetch_page", shop.url)]
    assert guard.review(shop.right).status == "failed"
    assert shop.server.requests == []


def test_the_agents_own_citation_passes_nothing(store, shop, guard):
    store.fetch(shop.url, allow_private=True)
    store.cite(REWORDED, url=shop.url, quote=TRUE, confirm="It says the same.")
    assert guard.review(shop.linked(REWORDED)).status == "failed"
    assert Guard(store, min_assurance=None).review(shop.linked(REWORDED)).passed


@pytest.mark.parametrize(
    "answer",
    ["", " \n", "Hi there!", "Which shop?", "I don't know.", "Thanks! Do you mean the 2026 terms?"],
)
def test_no_claims_need_no_store(tmp_path, answer):
    review = Guard(Store(tmp_path / "none")).review(answer)
    assert (review.status, review.passed, review.feedback) == ("no_claims", False, None)


def test_a_fact_after_a_greeting_is_a_claim(guard):
    review = guard.review(f"Hello! {FALSE}")
    assert review.status == "failed" and FALSE in review.feedback


def test_tries_end_when_they_lead_nowhere(store, shop):
    guard = Guard(store, retries=9, allow_private=True)
    for first, second in [("Bonjour !", "Salut !"), (shop.wrong, shop.wrong)]:
        earlier = guard.review(first)
        assert earlier.feedback
        again = guard.review(second, earlier)
        assert (again.status, again.tries, again.feedback) == ("failed", 2, None)


def test_data_is_not_passed_for_the_claims_in_it(guard, shop):
    data = {"claims": [{"claim": TRUE, "url": shop.url}], "summary": FALSE}
    for answer in (data, json.dumps(data), f"```json\n{json.dumps(data)}\n```", None):
        review = guard.review(answer)
        assert review.status == "not_checked" and "text=" in review.trouble


def test_markdown_that_cannot_be_read_goes_back(guard, shop):
    review = guard.review(f'{TRUE} [terms]({shop.url} "as of 2026-13-45")')
    assert review.status == "failed" and "2026-13-45" in review.feedback


def test_a_citation_covers_only_its_own_sentence(guard, shop):
    cited = [Citation(shop.url, TRUE + " "), Citation(shop.url, "words that the answer lacks")]
    review = guard.review(f"{TRUE} Shipping is free.", citations=cited)
    assert [fix.sentence for fix in review.fixes] == ["Shipping is free."]


def test_a_busy_store_keeps_the_result_for_later(store, guard, shop):
    with duckdb.connect(store.path / "evidence.duckdb", read_only=True):
        assert "inbox" in guard.record([ToolResult("search", {"query": "a"}, shop.results)])
        review = guard.review(shop.right)
    assert (review.status, review.feedback) == ("not_checked", None)
    assert guard.review(shop.right).passed
    assert leads(store) == [("search", shop.url)]


def test_a_missing_store(tmp_path, shop):
    guard = Guard(str(tmp_path / "none"))
    unlinked, linked = guard.review(FALSE), guard.review(shop.right)
    assert (unlinked.status, [fix.sentence for fix in unlinked.fixes]) == ("failed", [FALSE])
    assert (linked.status, linked.feedback) == ("not_checked", None)
    assert "allow-private" in linked.trouble and "no store" not in linked.trouble


def test_a_refused_link_is_named(store, shop):
    review = Guard(store).review(shop.right)
    [fix] = review.fixes
    assert "Ask the operator to allow `allow_private`" in fix.problem and not fix.step
    assert "allow-private" in review.trouble


def test_an_empty_retry_leaves_the_answer_before_it(guard, shop):
    review = guard.review(" ", guard.review(shop.wrong))
    assert (review.status, review.text, review.feedback) == ("failed", shop.wrong, None)
    assert "no answer" in review.trouble


def test_a_past_claim_gives_its_date_in_words(store, guard):
    see(store, "2026-01-10", page(TRUE))
    see(store, "2026-02-10", page(TRUE))
    see(store, "2026-03-10", page(FALSE))
    link = f'([terms]({URL} "as of 2026-02-01"))'
    [fix] = guard.review(f"{TRUE} {link}").fixes
    assert "As of DATE, " in fix.problem
    assert guard.review(f"As of 2026-02-01, {TRUE.lower()} {link}").passed


def test_a_future_claim_passes_only_if_it_is_announced_and_dated_in_words(store, guard):
    see(store, "2026-01-10", page(TRUE))
    link = f'([terms]({URL} "as of 2131-06-01"))'
    [fix] = guard.review(f"As of 2131-06-01, {TRUE.lower()} {link}").fixes
    assert "still to come" in fix.problem

    start = datetime.now(UTC).date() + timedelta(days=30)
    see(store, "2026-03-10", page(FALSE, effective=f"{start:%d %B %Y}"))
    link = f'([terms]({URL} "as of {start}"))'
    [fix] = guard.review(f"{FALSE} {link}").fixes
    assert "As of DATE, " in fix.problem
    assert guard.review(f"As of {start}, {FALSE.lower()} {link}").passed


def test_a_heading_alone_can_be_a_claim(guard):
    assert guard.review("# Delivery is free\n\nI don't know.").status == "failed"
    assert guard.review("# Delivery\n\nI don't know.").status == "no_claims"


def test_code_is_no_claim_unless_one_fence_holds_the_whole_answer(guard):
    assert guard.review("Sure!\n\n```\nx = 1\n```").status == "no_claims"
    assert guard.review(f"```\n{FALSE}\n```").status == "failed"


def test_a_full_disk(store, shop):
    pytest.importorskip("resource")
    script = """
import resource, sys
from evidence_store import Store
from evidence_store.guardrails import Guard
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
review = Guard(Store(sys.argv[1]), allow_private=True).review(sys.argv[2])
print(review.status, review.feedback)
"""
    printed = subprocess.check_output([sys.executable, "-c", script, store.path, shop.right])
    assert printed.split() == [b"not_checked", b"None"]


def test_a_bug_is_logged_and_not_raised(guard, shop, monkeypatch, caplog):
    monkeypatch.setattr("evidence_store.answers.auditing.audit", lambda *_, **__: 1 / 0)
    review = guard.review(shop.right)
    assert review.status == "not_checked" and "ZeroDivisionError" in review.trouble
    assert "ZeroDivisionError" in guard.record(1 / 0 for _ in "a")
    assert all(record.exc_info for record in caplog.records) and len(caplog.records) == 2


@pytest.mark.parametrize("wrong", [{"retries": -1}, {"max_age": "soon"}, {"min_assurance": "x"}])
def test_a_wrong_option_is_refused_at_once(store, wrong):
    with pytest.raises(InputError):
        Guard(store, **wrong)


def test_results_in_the_usual_layouts(store, guard, shop):
    url = shop.url
    outputs = {
        "search_json": json.dumps({"hits": [{"link": url, "snippet": TRUE}]}),
        "search_text": f"Terms ({url}): {TRUE}",
        "search_blocks": [{"type": "text", "text": json.dumps([{"href": url, "body": TRUE}])}],
        "search_odd": [{"url": url, "score": float("nan"), "raw": b"\xff", "at": object()}],
        "search_surrogate": [{"url": url, "title": "\ud83d"}],
    }
    assert (
        guard.record(ToolResult(name, '{"query": "a"}', outputs[name]) for name in outputs) is None
    )
    assert leads(store) == sorted((name, url) for name in outputs)


def test_a_providers_response_is_read_by_its_own_adapter(store, guard):
    guard.record([ToolResult("search", {"query": "a"}, fixture("exa-search").payload.decode())])
    assert store.sql("SELECT provider, outcome FROM calls") == [
        {"provider": "exa", "outcome": "ok"}
    ]


def test_other_tools_are_recorded_only_by_name(store, guard, shop):
    lazy = iter(shop.results)
    results = [
        ToolResult("search_orders", {"query": "Ann"}, [{"name": "Ann", "owes": 5}]),
        ToolResult("look_up", {}, shop.results),
        ToolResult("file_search", {}, shop.results, hosted=True),
        ToolResult("search_lazily", {}, lazy),
    ]
    guard.record(results)
    assert (store.sql("FROM calls"), list(lazy)) == ([], shop.results)
    Guard(store, tools="look_*").record(results)
    assert store.sql("SELECT operation FROM calls") == [{"operation": "look_up"}]


def test_a_key_in_a_tools_arguments_is_masked(store, guard, shop):
    key = "made-up-key-123456"
    guard.record([ToolResult("search", {"api_key": key}, [{"url": shop.url, "echo": key}])])
    [call] = store.sql("SELECT request, payload FROM calls")
    assert key not in str(call)


def test_no_framework_is_needed():
    script = "import sys, evidence_store.guardrails; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"agents", "langchain", "pydantic_ai"} & set(loaded)
