"""`fetch` and `recheck`, against a loopback server."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.pages import page, see
from tests.support.server import Reply, Server, redirect

pytestmark = pytest.mark.slow

THIRTY, FOURTEEN = (f"You can return goods within {n} days of delivery." for n in (30, 14))
CLAIM = "The refund window is 30 days."


def test_loopback_is_refused_unless_allowed(store, run, server):
    assert "--allow-private" in run("fetch", server.url("/terms"), status=2).stderr
    assert (server.requests, store.sql("FROM snapshots")) == ([], [])


def test_redirects_are_kept_and_a_304_is_a_new_sighting(store, server):
    server.routes["/old"] = redirect("/terms")
    server.routes["/terms"] = lambda request: (
        Reply(status=304)
        if request.headers.get("if-none-match") == '"a"'
        else Reply(page(THIRTY), headers={"ETag": '"a"', "Set-Cookie": "secret=1"})
    )
    for _ in range(2):
        store.fetch(server.url("/old"), allow_private=True)
    for url in (server.url("/old"), server.url("/terms")):
        history = store.history(url)
        assert [(s.http_status, s.version) for s in history.snapshots] == [(200, 1), (304, 1)]
    row = store.sql("SELECT headers, redirects FROM snapshots")[0]
    assert "secret" not in row["headers"]
    assert "/old" in row["redirects"]


def test_a_failure_is_a_snapshot_too(run, server):
    with Server() as closed:
        unreachable = closed.url("/terms")
    [missing] = run.json("fetch", server.url("/nothing"), "--allow-private")["snapshots"]
    [failed] = run.json("fetch", unreachable, "--allow-private", status=3)["snapshots"]
    assert (missing["quality"], failed["quality"]) == ("gone", "unreachable")


def test_recheck_reports_each_change_of_verdict_once(store, run, server):
    url = server.url("/terms")
    server.routes["/terms"] = Reply(page(THIRTY))
    store.fetch(url, allow_private=True)
    store.cite(CLAIM, url=url, quote=THIRTY)
    assert "0 verdicts changed" in run("recheck", "--allow-private").stdout

    server.routes["/terms"] = Reply(page(FOURTEEN))
    assert (
        run.json("recheck", "--allow-private", "--older-than", "1h")["fetched"]["snapshots"] == []
    )
    [change] = run.json("recheck", "--allow-private", status=1)["changes"]
    assert (change["before"], change["verdict"]) == ("verified", "superseded")
    assert change["current_wording"] == FOURTEEN
    run("recheck", "--allow-private")

    server.routes["/terms"] = Reply("Busy", 503)
    assert f"Could not read {url}" in run("recheck", "--allow-private", status=3).stdout


def test_recheck_fetches_the_pages_of_a_saved_answer(store, server):
    url = server.url("/terms")
    server.routes["/terms"] = Reply(page(THIRTY))
    saved = store.check(text=f"{THIRTY} <{url}>", fetch=True, allow_private=True, save=True)
    server.routes["/terms"] = Reply(page(FOURTEEN))
    assert [c.verdict for c in store.recheck(allow_private=True).changes] == ["superseded"]
    store.retract(saved.answer_id, reason="It is out of date.")
    assert store.recheck(allow_private=True).fetched.snapshots == ()


def test_recheck_reports_a_change_that_no_fetch_brought(store, server):
    url, now = server.url("/terms"), datetime.now(UTC)
    see(store, f"{now - timedelta(days=9):%F}", page(THIRTY), url=url)
    announced = see(store, f"{now - timedelta(days=5):%F}", page(FOURTEEN), url=url)
    store.effective(announced, from_=now + timedelta(days=9), reason="Announced")
    store.cite(CLAIM, url=url, quote=THIRTY, as_of=now - timedelta(days=7))
    assert store.recheck(older_than="30d").changes == ()
    store.effective(announced, from_=now - timedelta(days=2), reason="Brought forward")
    assert [change.verdict for change in store.recheck(older_than="30d").changes] == ["superseded"]
