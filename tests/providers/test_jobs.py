import base64
import hmac
from datetime import UTC, datetime

import pytest

from evidence_store.errors import InputError
from evidence_store.providers import mask, parse
from evidence_store.providers.webhooks import delivery_id, verify
from tests.providers.made_up import body, exchange, fixture

SECRET = "whsec_" + base64.b64encode(b"made-up secret").decode()
SENT = "1772445600"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("valyu-contents_job-accepted", ("run", "cj_1", None, "submitted", False, False)),
        ("valyu-contents_job", ("run", "cj_1", None, "read_back", True, True)),
        ("exa-monitor", ("monitor", "mon_1", None, "submitted", False, False)),
        ("exa-monitor_run", ("monitor_run", "mrun_1", "mon_1", "read_back", True, True)),
        ("exa-webhook", ("monitor_run", "mrun_1", "mon_1", "webhook", True, True)),
        ("parallel-task_run", ("run", "trun_1", "tgrp_1", "submitted", False, False)),
        ("parallel-monitor", ("monitor", "monitor_1", None, "stop_accepted", True, False)),
        ("parallel-monitor_events", ("monitor_run", "grp_1", "monitor_1", "read_back", True, True)),
        ("parallel-webhook", ("monitor_run", "grp_1", "monitor_1", "webhook", True, True)),
        ("perplexity-async_chat", ("run", "async-1", None, "read_back", True, True)),
    ],
)
def test_each_job_says_where_it_stands_and_how_that_is_known(name, expected):
    (e,) = parse(fixture(name)).job_events
    assert (e.kind, e.job_id, e.parent_id, e.signal, e.terminal, e.confirms_end) == expected


def test_a_stopped_run_ends_only_when_it_is_read_back():
    stop = parse(fixture("exa-agent_run", endpoint="POST https://api.exa.ai/agent/runs/run_1/stop"))
    read, bare = parse(fixture("exa-agent_run")), parse(exchange(body("exa-agent_run")))
    assert [each.job_events[0].confirms_end for each in (stop, read, bare)] == [False, True, False]
    assert read.job_events[0].stop_reason == "stopped"
    assert read.job_events[0].at == datetime(2026, 3, 2, 10, 5, tzinfo=UTC)
    assert stop.cost_key == read.cost_key == bare.cost_key == "exa:run_1"


def test_an_accepted_cancel_leaves_the_run_open():
    endpoint = "POST https://api.perplexity.ai/v1/agent/resp_1/cancel"
    answer = {"response_id": "resp_1", "status": "cancelling"}
    (event,) = parse(exchange(answer, endpoint=endpoint)).job_events
    assert (event.job_id, event.signal, event.terminal) == ("resp_1", "stop_accepted", False)


def test_a_status_that_is_not_known_is_not_guessed_at():
    (event,) = parse(exchange(body("parallel-task_run") | {"status": "napping"})).job_events
    assert (event.status, event.terminal) == ("napping", None)


def test_a_run_that_failed_under_http_200_is_an_error():
    failed = body("perplexity-agent") | {"status": "failed", "output": [], "background": True}
    found = parse(exchange(failed, http_status=200))
    assert (found.outcome, found.job_events[0].terminal) == ("error", True)


def test_deleting_is_what_ends_an_exa_monitor():
    event = body("exa-webhook") | {"type": "monitor.deleted", "data": body("exa-monitor")}
    assert parse(exchange(event)).job_events[0].confirms_end
    deleted = fixture("exa-monitor", endpoint="DELETE https://api.exa.ai/monitors/mon_1")
    assert parse(deleted).job_events[0].signal == "stop_accepted"


def signed(provider, payload, key=None, sent=SENT):
    key = key or SECRET.encode()
    digest = hmac.digest(key, f"{sent}.".encode() + payload, "sha256").hex()
    if provider == "exa":
        return {"Exa-Signature": f"t={sent},v1={digest}"}
    if provider == "valyu":
        return {"X-Webhook-Signature": f"sha256={digest}", "X-Webhook-Timestamp": sent}
    signature = base64.b64encode(hmac.digest(key, f"wh_1.{sent}.".encode() + payload, "sha256"))
    return {
        "webhook-id": "wh_1",
        "webhook-timestamp": sent,
        "webhook-signature": f"v1,b2xk v1,{signature.decode()}",
    }


@pytest.mark.parametrize("provider", ["exa", "parallel", "valyu"])
def test_a_signature_holds_for_its_own_bytes_time_and_secret_only(provider):
    payload = b'{"id": "evt_1"}'
    headers = signed(provider, payload)
    check = verify(headers, payload, SECRET)
    assert (check.valid, check.provider, check.key_convention) == (True, provider, "literal")
    assert check.signed_at == datetime(2026, 3, 2, 10, tzinfo=UTC)
    assert not verify(headers, payload + b"\n", SECRET).valid
    assert not verify(headers, payload, "another secret é").valid
    assert not verify({k: v.replace(SENT, "1") for k, v in headers.items()}, payload, SECRET).valid


def test_parallels_other_key_convention_is_recorded():
    check = verify(signed("parallel", b"{}", key=b"made-up secret"), b"{}", SECRET)
    assert (check.valid, check.key_convention) == (True, "base64")


def test_no_signature_is_not_valid_and_no_secret_is_refused():
    assert not verify({"Exa-Signature": "t=1,v1=é"}, b"{}", SECRET).valid
    assert not verify({}, b"{}", SECRET).valid
    with pytest.raises(InputError, match="secret is empty"):
        verify({"Exa-Signature": "t=1,v1=00"}, b"{}", "")


@pytest.mark.parametrize("name", ["exa-webhook", "parallel-webhook", "valyu-contents_job"])
def test_a_retry_has_the_same_delivery_id(name):
    provider, payload = name.split("-")[0], fixture(name).payload
    retry = parse(mask(fixture(name, headers=signed(provider, payload, sent="1772449200"))))
    assert retry.delivery_id == delivery_id(signed(provider, payload), payload)
    assert retry.delivery_id.startswith(f"{provider}:")
    assert retry.job_events[0].signal == "webhook"
