import json
from itertools import permutations

import pytest

from evidence_store.times import from_start_of
from tests.calls.wire import SECRET, put, rows, signed
from tests.providers.made_up import body, exchange, fixture

RUNS = "https://api.exa.ai/agent/runs"
LIFECYCLE = "SELECT DISTINCT result, owner FROM proofs WHERE layer = 'lifecycle'"
DELIVERY = fixture("exa-webhook").payload


def said(endpoint, status, minute=None, cost=0.1):
    run = {"id": "run_1", "object": "agent_run", "status": status, "costDollars": {"total": cost}}
    when = None if minute is None else from_start_of(f"2026-03-02T10:0{minute}Z")
    return exchange(run, endpoint=endpoint, retrieved_at=when)


STARTED = said(f"POST {RUNS}", "queued", 0)
STOPPED = said(f"POST {RUNS}/run_1/cancel", "cancelled", 2)


@pytest.mark.slow
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_run_ends_when_it_is_read_back_in_any_order(store, order):
    events = [STARTED, STOPPED, said(f"GET {RUNS}/run_1", "cancelled", 3, cost=0.4)]
    for at in order:
        put(store, events[at])
    [job] = store.jobs().jobs
    assert (job.state, job.status, job.open) == ("ended", "cancelled", False)
    assert [event.signal for event in job.events] == ["submitted", "stop_accepted", "read_back"]
    assert rows(store, LIFECYCLE) == [("pass", None)]
    assert rows(store, "SELECT sum(cost_usd)::DOUBLE FROM calls") == [(0.4,)]


@pytest.mark.parametrize(
    ("later", "state", "proof"),
    [
        ([], "open", ("unknown", None)),
        ([STOPPED], "stop_accepted", ("unknown", None)),
        ([STOPPED, said(f"GET {RUNS}/run_1", "running", 1)], "stop_accepted", ("unknown", None)),
        ([STOPPED, said(f"GET {RUNS}/run_1", "running", 3)], "stop_ignored", ("fail", "vendor")),
        ([said(None, "completed", 3)], "end_unconfirmed", ("unknown", None)),
    ],
)
def test_nothing_else_ends_it(run, store, later, state, proof):
    put(store, *later, STARTED)
    assert [job["state"] for job in run.json("jobs", "--open")["jobs"]] == [state]
    assert rows(store, LIFECYCLE) == [proof]
    assert "1 job, 1 not known to have ended." in run("jobs", "run_1").stdout


def test_a_poll_is_not_taken_for_the_stop_that_had_the_same_bytes(store):
    put(store, said(f"POST {RUNS}/run_1/cancel", "cancelled"))
    put(store, said(f"GET {RUNS}/run_1", "cancelled"))
    assert store.jobs(only_open=True).jobs == ()


def test_a_deleted_monitor_ends_when_it_is_no_longer_found(store):
    url = "https://api.exa.ai/monitors/mon_1"
    put(store, exchange({"error": "Not found."}, endpoint=f"GET {url}", http_status=404))
    put(store, fixture("exa-monitor"))
    assert rows(store, "SELECT state FROM jobs") == [("open",)]
    put(store, fixture("exa-monitor", endpoint=f"DELETE {url}"))
    assert rows(store, "SELECT state, status FROM jobs") == [("ended", "not_found")]


def test_an_unknown_job_is_bad_input(run):
    assert "No run or monitor" in run("jobs", "run_9", status=2).stderr


@pytest.mark.parametrize(
    ("provider", "name"),
    [("exa", "exa-webhook"), ("parallel", "parallel-webhook"), ("valyu", "valyu-contents_job")],
)
def test_a_signed_delivery_ends_its_job_and_its_retries_count_once(store, provider, name):
    payload = fixture(name).payload
    first, same, later = (
        store.webhook(payload, signed(provider, payload, at=at), secret=SECRET, received_at=when)
        for at, when in ((1772445600, None), (1772445660, None), (1772445720, "2026-03-03"))
    )
    assert (first.signature.valid, first.duplicate_of) == (True, None)
    assert same.duplicate_of == later.duplicate_of == first.call.id
    assert rows(store, "SELECT provider, state, events FROM jobs") == [(provider, "ended", 1)]
    assert rows(store, "SELECT count(*) FROM costs") == [(1,)]
    assert rows(store, LIFECYCLE) == [("pass", None)]


@pytest.mark.parametrize("headers", [{}, signed("exa", DELIVERY, secret="another-secret")])
def test_a_badly_signed_delivery_is_kept_but_counts_for_nothing(store, headers):
    forged = store.webhook(DELIVERY, headers, secret=SECRET)
    assert (forged.signature.valid, forged.events) == (False, ())
    store.reparse()
    assert rows(store, "SELECT payload, outcome FROM calls") == [(DELIVERY, "error")]
    assert rows(store, "FROM jobs") == rows(store, "FROM leads") == []
    assert store.webhook(DELIVERY, signed("exa", DELIVERY), secret=SECRET).duplicate_of is None
    assert rows(store, "SELECT state FROM jobs") == [("ended",)]


def test_a_delivery_that_was_only_ingested_ends_nothing_until_it_is_checked(store):
    put(store, fixture("exa-webhook"))
    assert rows(store, "SELECT state FROM jobs") == [("end_unconfirmed",)]
    store.webhook(DELIVERY, signed("exa", DELIVERY), secret=SECRET)
    assert rows(store, "SELECT state, events FROM jobs") == [("ended", 1)]


def test_the_command_takes_a_whole_request_or_a_body_with_headers(run, monkeypatch):
    payload = json.dumps(body("exa-webhook")).encode()
    [header] = map(": ".join, signed("exa", payload).items())
    request = f"POST /hook HTTP/1.1\r\nHost: a.example\r\n{header}\r\n\r\n".encode() + payload
    assert "$EXA_WEBHOOK_SECRET" in run("webhook", "-", input=request, status=2).stderr
    monkeypatch.setenv("EXA_WEBHOOK_SECRET", SECRET)
    assert "mrun_1 is completed" in run("webhook", "-", input=request).stdout
    assert "counts once" in run("webhook", "-", "-H", header, input=payload).stdout
    assert "not believed" in run("webhook", "-", input=request + b" ", status=1).stdout
