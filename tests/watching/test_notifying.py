"""`recheck --notify`, with the real Apprise and a loopback server."""

import json

import pytest

from tests.support.server import Reply

THIRTY, FOURTEEN, SEVEN = (f"Refunds are accepted within {n} days." for n in (30, 14, 7))
QUIET = ("recheck", "--older-than", "900d")
SECRET = "hunter2-made-up"


class Hook:
    def __init__(self, server, path):
        self.server, self.path = server, path
        self.url = f"json://bot:{SECRET}@127.0.0.1:{server.port}{path}"
        self.answer(200)

    def answer(self, status):
        self.server.routes[self.path] = Reply("", status)

    @property
    def messages(self):
        return [json.loads(r.body)["message"] for r in self.server.requests if r.path == self.path]


@pytest.fixture
def hook(site, store, server):
    site.saw(9, THIRTY)
    store.watch(site.url)
    return Hook(server, "/hook")


def test_a_failed_delivery_is_tried_again_for_that_target_only(site, store, run, hook, server):
    other = Hook(server, "/other")
    both = (*QUIET, "--notify", hook.url, "--notify", other.url)
    run(*both)
    assert server.requests == []

    site.saw(5, FOURTEEN)
    hook.answer(500)
    failed = run(*both, status=1)
    assert "Could not notify target 1 (JSON)" in failed.stderr
    assert run.json(*both, status=3)["notified"] == [{"target": "1 (JSON)", "delivered": False}]
    hook.answer(200)
    run(*both)
    run(*both)
    assert hook.messages == other.messages * 3
    assert site.url in other.messages[0] and FOURTEEN in other.messages[0]

    stored = b"".join(f.read_bytes() for f in store.path.rglob("*") if f.is_file())
    assert SECRET not in f"{failed.output} {list(store.sql('FROM record.notifications'))}"
    assert SECRET.encode() not in stored


def test_a_run_without_the_target_takes_nothing_from_it(site, hook, monkeypatch):
    site.news(notify=hook.url)
    site.saw(5, FOURTEEN)
    assert site.news().has_news
    monkeypatch.setenv("EVIDENCE_NOTIFY", hook.url)
    assert not site.news().has_news
    assert [FOURTEEN in message for message in hook.messages] == [True]


def test_a_retry_has_all_that_was_missed(site, store, hook, monkeypatch):
    monkeypatch.setattr("evidence_store.watching.notifying._MOST_PERIODS", 1)
    store.cite(THIRTY, url=site.url, quote=THIRTY)
    hook.answer(503)
    for days_ago, wording in [(7, FOURTEEN), (6, SEVEN), (5, THIRTY), (4, FOURTEEN)]:
        site.saw(days_ago, wording)
        site.news(notify=hook.url)
    assert [hook.messages[-1].count(f"version {n},") for n in range(1, 6)] == [0, 1, 1, 1, 1]
    assert "Now verified, was superseded" in hook.messages[-1]


def test_a_retry_has_nothing_that_was_erased(site, store, hook):
    site.saw(5, FOURTEEN)
    hook.answer(500)
    site.news(notify=hook.url)
    store.erase(site.url, reason="A request", yes=True)
    assert site.news(notify=hook.url).notified == ()
    assert len(hook.messages) == 1


def test_a_pages_text_stays_text_and_short(site, hook):
    hostile = "Ping @everyone &lt;!channel&gt; [pay](https://x.example) &lt;b&gt;now\u202e."
    site.saw(5, THIRTY, f"{hostile} {'And so on. ' * 500}")
    site.news(notify=[hook.url, f"{hook.url}?format=html"])
    plain, html = hook.messages
    assert "Ping" in plain and len(plain) < 400
    assert [
        live for live in ("@everyone", "<!channel", "](", "\u202e", "\n") if live in plain
    ] == []
    assert "&lt;b&gt;" in html and "<b>" not in html


def test_a_bad_target_is_refused_first_and_is_not_repeated(run, hook, server):
    refused = run("recheck", "--allow-private", "--notify", f"nonsense://{SECRET}", status=2)
    assert "target 1" in refused.stderr and SECRET not in refused.output
    assert server.requests == []


def test_an_unreadable_page_is_told_once_and_a_blip_never(site, run, hook, server):
    def check(http_status):
        site.serve(THIRTY)
        if http_status != 200:
            server.routes["/terms"] = Reply("No", http_status)
        flags = ("--allow-private", "--ignore-robots", "--notify", hook.url)
        said = run("recheck", *flags, status=0 if http_status == 200 else 3).stdout
        assert http_status == 200 or f"{site.url} (HTTP {http_status}" in " ".join(said.split())
        return len(hook.messages)

    statuses = (500, 200, 500, 403, 403, 200, 403, 403)
    assert [check(status) for status in statuses] == [0, 0, 0, 1, 1, 1, 1, 2]
    assert hook.messages[0].startswith("Unreadable since 20")
    assert f"{site.url} (HTTP 403" in hook.messages[0]


def test_an_unreadable_page_is_sent_again_after_a_failed_delivery(site, hook, server):
    server.routes["/terms"] = Reply("No", 403)
    hook.answer(500)
    [first] = site.recheck(notify=hook.url).fetched.snapshots
    [lost] = site.recheck(notify=hook.url).unreadable
    assert (lost.url, lost.since) == (site.url, first.fetched_at)
    hook.answer(200)
    assert [len(site.news(notify=hook.url).notified) for _ in range(2)] == [1, 0]
    assert hook.messages[0] == hook.messages[1]
