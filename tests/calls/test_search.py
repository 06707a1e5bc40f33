import json
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from evidence_store import InputError, Store, StoreError
from tests.calls.wire import KEY, held, put, reply, rows
from tests.providers.made_up import FARES, NEWS, body, fixture
from tests.support.server import Reply, Server, redirect

CALLS = "SELECT outcome, http_status, cost_usd, cost_basis FROM calls"


def results(*urls):
    return reply({"requestId": "r1", "results": [{"id": url, "url": url} for url in urls]})


@pytest.mark.parametrize(
    ("provider", "path"),
    [
        ("exa", "/search"),
        ("valyu", "/v1/search"),
        ("parallel", "/v1/search"),
        ("perplexity", "/search"),
    ],
)
def test_a_search_is_one_request_and_one_call(run, store, providers, provider, path):
    providers.routes[path] = reply(f"{provider}-search")
    found = run.json("search", "ferry fares", "--provider", provider, "--account", "team")
    (sent,) = providers.requests
    assert KEY in sent.headers.get("x-api-key", "") + sent.headers.get("authorization", "")
    assert (found["action"], found["outcome"], found["leads"][0]["url"]) == ("sent", "ok", FARES)
    payload = fixture(f"{provider}-search").payload
    assert rows(store, "SELECT id, provider, account, request, payload FROM calls") == [
        (found["call_id"], provider, "team", sent.body.decode(), payload)
    ]


def test_the_attempt_is_in_the_store_before_the_request_arrives(store, providers):
    seen = []

    def look(request):
        seen.extend(rows(store, "SELECT id, outcome FROM calls"))
        return reply("exa-search")

    providers.routes["/search"] = look
    found = store.search("ferry fares")
    [(attempt, outcome)] = seen
    assert outcome == "uncertain"
    assert store.proofs(attempt).call_id == found.call_id
    store.retract(found.call_id, reason="A trial.")
    assert rows(store, CALLS) == []


def test_duplicates_and_non_web_results_are_dropped_and_counted(run, store, providers):
    providers.routes["/search"] = results(f"{FARES}?utm_source=x", f"{FARES}#a", "ftp://a", NEWS)
    found = store.search("ferry fares")
    assert [(lead.rank, lead.url) for lead in found.leads] == [(1, FARES), (4, NEWS)]
    assert (found.duplicates, found.non_web) == (1, 1)
    assert len(rows(store, "FROM leads")) == 4
    assert "1 duplicate, 1 non-web result" in run("search", "ferry fares").stdout


@pytest.mark.parametrize(
    ("urls", "outcome"), [((), "no_results"), (("ftp://a",), "unusable_results")]
)
def test_nothing_found_differs_from_nothing_usable(run, providers, urls, outcome):
    providers.routes["/search"] = results(*urls)
    assert run.json("search", "ferry fares")["outcome"] == outcome


def test_a_206_is_read_from_its_body(run, providers):
    partial = body("valyu-search") | {"error": "One source failed."}
    providers.routes["/v1/search"] = reply(partial, 206)
    found = run.json("search", "ferry fares", "--provider", "valyu")
    assert (found["outcome"], found["http_status"]) == ("partial", 206)
    assert found["leads"]


def test_a_429_is_kept_and_not_retried(run, store, providers):
    providers.routes["/search"] = reply({"error": "Slow down."}, 429, retry_after="7")
    assert "HTTP 429, retry after 7" in run("search", "ferry fares", status=3).stdout
    assert len(providers.requests) == 1
    assert rows(store, CALLS) == [("error", 429, None, "unknown")]


def test_a_time_out_stays_uncertain_each_time(run, store, providers, silence):
    providers.routes["/search"] = silence
    for _ in range(2):
        run("search", "ferry fares", "--timeout", 0.5, "--reuse", "7d", status=3)
    assert rows(store, CALLS) == [("uncertain", None, None, "unknown")] * 2


def test_an_answer_that_breaks_off_is_uncertain_and_its_bytes_are_kept(store, providers):
    providers.routes["/search"] = [b'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"results": [']
    assert store.search("ferry fares").outcome == "uncertain"
    assert rows(store, "SELECT payload FROM calls") == [(b'{"results": [',)]


def test_a_request_that_never_left_cost_nothing(store, providers):
    with Server() as closed:
        pass
    assert store.search("ferry fares", base_url=closed.url()).outcome == "error"
    assert rows(store, CALLS) == [("error", None, 0, "not_incurred")]


def test_the_key_does_not_follow_a_redirect(run, providers):
    providers.routes["/search"] = redirect("/elsewhere", 307)
    run("search", "ferry fares", status=3)
    assert providers.paths == ["/search"]


def test_a_dry_run_needs_no_key_and_makes_no_store(tmp_path):
    store = Store(tmp_path / "none")
    found = store.search("ferry fares", dry_run=True, budget=1, reuse="1d")
    assert (found.action, store.path.exists()) == ("dry_run", False)


def test_filters_are_sent_and_then_checked(run, store, providers):
    providers.routes["/search"] = reply("exa-search")
    words = ("--domain", "docs.ferry.example,a.example", "--since", "1 Feb 2026", "-n", 2)
    found = run.json("search", "ferry fares", *words)
    sent = json.loads(providers.requests[0].body)
    assert (sent["includeDomains"], sent["numResults"]) == (["a.example", "docs.ferry.example"], 2)
    checks = {p.name: (p.result, p.owner) for p in store.proofs(found["call_id"]).proofs}
    assert (checks["domains"], checks["dates"]) == (("fail", "vendor"), ("unknown", None))


def test_only_a_fresh_answer_to_the_same_request_is_reused(store, providers):
    providers.routes["/search"] = reply("exa-search")
    first = store.search("ferry fares", reuse="7d")
    again = store.search("ferry fares", reuse="7d", budget=0)
    assert (again.action, again.call_id, again.leads) == ("reused", first.call_id, first.leads)
    assert store.search("ferry fares", reuse="0s").action == "sent"
    assert store.search("ferry fares", reuse="7d", max_results=3).action == "sent"
    assert len(providers.requests) == 3


def test_a_budget_refuses_once_it_is_reached_and_counts_the_unknown(run, store, providers):
    providers.routes["/search"] = reply("exa-search")
    put(store, fixture("perplexity-search"))
    for status in (0, 0, 1):
        printed = run("search", "ferry fares", "--budget", "$0.014", status=status).stdout
    assert "$0.014 for 2 calls. 1 call of unknown cost." in printed
    assert len(providers.requests) == 2
    later = store.search("ferry fares", budget=Decimal("0.014"), budget_since="2999-01-01")
    assert later.action == "sent"


def test_searches_at_once_stop_where_searches_in_a_row_would(store, providers):
    providers.routes["/search"] = reply("exa-search")
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda n: store.search(f"fares {n}", budget="0.014"), range(6)))
    assert sorted(each.action for each in done) == ["over_budget"] * 4 + ["sent"] * 2
    assert len(providers.requests) == 2


def test_attempt_and_answer_wait_in_the_inbox_and_become_one_call(store, providers):
    providers.routes["/search"] = reply("exa-search")
    with held(store):
        found = store.search("ferry fares")
    assert found.leads and found.trouble
    assert store.search("ferry fares", reuse="1d").call_id == found.call_id
    assert rows(store, "SELECT outcome FROM calls") == [("ok",)]


def test_nothing_is_sent_when_the_attempt_cannot_be_recorded(tmp_path, providers):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError):
        Store(tmp_path / "file" / "store").search("ferry fares")
    assert providers.requests == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_results": 21}, "1 to 20"),
        ({"provider": "lighthouse"}, "Choose exa"),
        ({"budget": "1,234"}, "like 12.50"),
        ({"budget": -1}, "like 12.50"),
        ({"budget_since": "2026-03-01"}, "Give --budget"),
        ({"timeout": 0}, "above 0"),
        ({"base_url": "http://gateway.example"}, "Use https"),
        ({"base_url": "https://me:word@gateway.example"}, "no credentials"),
    ],
)
def test_bad_input_names_the_fix(store, options, message):
    with pytest.raises(InputError, match=message):
        store.search("ferry fares", dry_run=True, **options)


def test_without_a_key_nothing_is_recorded(run, store, server):
    assert "$EXA_API_KEY" in run("search", "fares", "--base-url", server.url(), status=2).stderr
    assert rows(store, CALLS) == []


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("all_proxy", "socks5://127.0.0.1:{port}", "pip install socksio"),
        ("all_proxy", "socks4://127.0.0.1:{port}", "ALL_PROXY"),
        ("SSL_CERT_FILE", "{folder}/none.pem", "SSL_CERT_FILE"),
    ],
)
def test_a_setting_that_httpx_refuses_is_named(
    store, providers, monkeypatch, variable, value, message
):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv(variable, value.format(port=providers.port, folder=store.path))
    with pytest.raises(InputError, match=message):
        store.search("ferry fares", base_url=providers.url("/").replace("http:", "https:"))
    assert (providers.requests, rows(store, CALLS)) == ([], [])


def test_a_key_goes_to_no_proxy_in_the_clear(store, providers, monkeypatch):
    with Server() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url(""))
        store.search("ferry fares")
    assert (len(proxy.requests), len(providers.requests)) == (0, 1)


def test_a_redirect_to_no_web_address_is_recorded(store, providers):
    providers.routes["/search"] = Reply(status=302, headers={"Location": "mailto:a@b"})
    assert store.search("ferry fares").outcome in ("error", "uncertain")
