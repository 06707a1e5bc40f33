from decimal import Decimal

import pytest

from evidence_store.times import from_start_of
from tests.calls.wire import put, rows
from tests.providers.made_up import FARES, body, exchange, fixture

CARD = """dated = {}
[[rates]]
provider = "Tavily"
operations = ["search"]
per_1000_calls = {}
"""
TWELVE = body("parallel-search") | {"results": [{"url": FARES}] * 12}
PRICES = [
    (fixture("valyu-search"), "provider_reported", "0.003", "0.003"),
    (fixture("exa-search"), "provider_reported", "0.007", "0.007"),
    (fixture("exa-agent_run"), "provider_reported", "0.4", None),
    (fixture("parallel-search"), "list_price_estimate", None, "0.005"),
    (exchange(TWELVE, {"mode": "turbo"}), "list_price_estimate", None, "0.003"),
    (fixture("parallel-task_result"), "list_price_estimate", None, "0.025"),
    (fixture("parallel-responses"), "list_price_estimate", None, "0.05"),
    (exchange(TWELVE, {"mode": "fast"}), "unknown", None, None),
    (exchange(TWELVE), "unknown", None, None),
    (fixture("perplexity-search"), "unknown", None, None),
    (fixture("exa-search", payload=None), "unknown", None, None),
]


def on(day, name="exa-search", **changes):
    return fixture(name, retrieved_at=from_start_of(day), **changes)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "paper").write_text(text)
        return tmp_path / "paper"

    return save


def test_reported_and_estimated_cost_stand_side_by_side(store):
    ids = put(store, *(call for call, *_ in PRICES))
    query = "SELECT id, cost_basis, reported_cost_usd, estimated_cost_usd, cost_usd FROM calls"
    found = {id: rest for id, *rest in rows(store, query)}
    for id, (_, basis, *figures) in zip(ids, PRICES, strict=True):
        reported, estimated = (each and Decimal(each) for each in figures)
        assert found[id] == [basis, reported, estimated, reported or estimated]


def test_sums_are_exact_and_unknown_is_never_zero(run, store):
    put(store, *map(on, ["2026-03-01", "2026-03-02", "2026-03-31T23:30Z", "2026-04-01"]))
    put(store, on("2026-03-05", "perplexity-search"), fixture("parallel-search", account="team"))
    summed = run.json("costs")
    assert [tuple(map(s.get, ("provider", "period", "calls", "usd"))) for s in summed["sums"]] == [
        ("exa", "2026-03", 3, "0.021"),
        ("exa", "2026-04", 1, "0.007"),
        ("parallel", None, 1, "0.005"),
        ("perplexity", "2026-03", 1, None),
    ]
    assert summed["total"] == {"usd": "0.033", "calls": 6, "unknown_calls": 1}
    assert "No known spend. 1 call of unknown" in run("costs", "--provider", "Perplexity").stdout
    march = store.costs(by="all", since="2026-03-02", until="2026-03-31")
    assert (march.total.usd, march.undated_calls_left_out) == (Decimal("0.014"), 1)
    assert store.costs(account="team").total.calls == 1


def test_polls_of_one_run_count_once(store):
    polls = [on(f"2026-03-0{day}", "parallel-task_result") for day in (2, 3)]
    put(store, on("2026-03-01", "parallel-task_run"), *polls)
    assert store.costs().total.model_dump() == {
        "usd": Decimal("0.025"),
        "calls": 1,
        "unknown_calls": 0,
    }
    assert rows(store, "SELECT DISTINCT result FROM proofs WHERE layer = 'cost'") == [("pass",)]


def test_the_users_cards_replace_the_bundled_one_each_from_its_date(store, saved):
    put(store, on("2026-01-01", "tavily-search"), on("2026-07-01", "tavily-search"))
    put(store, fixture("brave-search"))

    def estimates():
        return [usd for (usd,) in rows(store, "SELECT usd::DOUBLE FROM costs ORDER BY day")]

    assert estimates() == [None, None, 0.005]
    cards = [("2026-02-01", 8.1), ("2026-06-01", 9), ("2026-06-01", 10), ("2026-06-01", 9)]
    recorded = [store.costs(rates=saved(CARD.format(*card))).recorded[0] for card in cards]
    assert estimates() == [0.0081, 0.009, None]
    assert not store.costs(rates=saved(CARD.format(*cards[-1]))).recorded[0].added
    for card in recorded:
        store.retract(card.id, reason="A trial.")
    assert estimates() == [None, None, 0.005]


@pytest.mark.parametrize(
    ("line", "finding", "difference", "basis"),
    [
        ("exa,2026-03,0.01", "agrees", "-0.004", "invoice_verified"),
        ("exa,2026-03,0.50", "differs", "0.486", "provider_reported"),
        ("exa,2026-05,0.01", "no_calls", None, "provider_reported"),
        ("perplexity,2026-03,0.01", "incomplete", None, "provider_reported"),
    ],
)
def test_an_invoice_verifies_a_period_only_if_it_agrees(
    run, store, saved, line, finding, difference, basis
):
    put(store, on("2026-03-01"), on("2026-03-31"), on("2026-03-05", "perplexity-search"))
    invoice = saved(f"provider,period,amount\n{line}\n")
    assert finding in run("costs", "--invoice", invoice).stdout
    [item] = run.json("costs", "--invoice", invoice)["invoices"]
    assert (item["finding"], item["difference_usd"]) == (finding, difference)
    assert rows(store, "SELECT DISTINCT basis FROM costs WHERE provider = 'exa'") == [(basis,)]


def test_a_line_for_one_request_or_run_is_its_cost_until_retracted(store, saved):
    invoice = saved("request_id,amount\nreq-1,0.009\nrun_1,0.4\n")
    [recorded] = store.costs(invoice=invoice, provider="exa").recorded
    put(store, fixture("exa-search"), fixture("exa-agent_run"))
    query = "SELECT cost_usd::DOUBLE, reported_cost_usd::DOUBLE, cost_basis FROM calls ORDER BY 1"
    assert rows(store, query) == [
        (0.009, 0.007, "invoice_verified"),
        (0.4, 0.4, "invoice_verified"),
    ]
    assert [item.finding for item in store.costs().invoices] == ["differs", "agrees"]
    store.retract(recorded.id, reason="It was another team's.")
    assert rows(store, query)[0] == (0.007, 0.007, "provider_reported")


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--invoice", "provider,amount\n", "no charges"),
        ("--invoice", "amount\n5\n", "names no provider"),
        ("--rates", "dated = soon", "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused(run, saved, option, text, message):
    assert message in run("costs", option, saved(text), status=2).stderr


def test_a_response_that_is_saved_again_in_other_bytes_is_billed_once(store):
    body = '{\n"requestId": "made-up-1",\n"results": [],\n"costDollars": {"total": 0.005}\n}'
    for saved in (body, body.replace("\n", "\r\n"), body.replace("up-1", "up-2")):
        store.record(saved.encode(), provider="exa")
    assert (sum(store.status().calls.values()), float(store.status().spend_usd)) == (3, 0.01)
