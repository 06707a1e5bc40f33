"""`watch`, and what `recheck` tells."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from evidence_store import InputError, Store
from evidence_store.models.watching import News
from evidence_store.watching.messages import message
from evidence_store.watching.news import news
from tests.support.commands import Runner
from tests.support.pages import URL, page, see
from tests.support.server import Reply, redirect

THIRTY, FOURTEEN, SEVEN = (f"Refunds are accepted within {n} days." for n in (30, 14, 7))
RECHECK = ("recheck", "--allow-private", "--ignore-robots")
QUIET = ("recheck", "--older-than", "900d")


def told(checked):
    return [(change.before, change.after) for v in checked.versions for change in v.changes]


def test_from_an_empty_folder_to_news_that_is_told_once(site, tmp_path):
    run = Runner(Store(tmp_path / "new", actor="alice"))
    site.serve(THIRTY)
    assert "recheck" in run("watch", "--list", "-", input=f"# Vendors\n{site.url}\n").stdout
    assert run.json(*RECHECK)["versions"] == []
    site.serve(FOURTEEN)
    assert "[-30-]{+14+}" in run(*RECHECK, status=1).stdout
    assert run.json(*RECHECK)["versions"] == []


def test_a_watch_is_a_record(store, run):
    [first] = store.watch([URL, f"{URL}?utm_source=x"]).watches
    assert (first.added, store.watch(URL).watches[0].added) == (True, False)
    [rendered] = store.watch(URL, render=True).watches
    assert [(w.id, w.render) for w in store.watch(URL).watches] == [(rendered.id, True)]
    store.retract(rendered.id, reason="No longer a vendor")
    assert "Nothing is watched" in run("watch").stdout
    assert store.recheck().fetched.snapshots == ()

    with pytest.raises(InputError):
        store.watch([URL, "ftp://shop.example/"])
    assert store.watch().watches == ()
    assert not store.watch(URL).watches[0].render
    assert store.erase(URL, reason="A request", yes=True).records == {"watch": 3, "retraction": 1}
    assert list(store.sql("FROM record.watches")) == []
    assert store.verify().ok


def test_history_is_no_news_whenever_it_arrives(site, store):
    site.saw(50, SEVEN)
    site.saw(40, THIRTY)
    store.watch(site.url)
    assert not site.news().has_news
    site.saw(60, FOURTEEN)
    site.saw(45, FOURTEEN)
    assert not site.news().has_news
    site.saw(20, FOURTEEN)
    site.saw(10, SEVEN)
    assert told(site.news()) == [(THIRTY, FOURTEEN), (FOURTEEN, SEVEN)]


def test_a_watch_that_is_made_anew_between_two_runs_misses_nothing(site, store):
    site.saw(9, THIRTY)
    [watch] = store.watch(site.url).watches
    site.news()
    site.saw(5, SEVEN)
    store.retract(watch.id, reason="To watch it in another way")
    store.watch(site.url)
    assert told(site.news()) == [(THIRTY, SEVEN)]


@pytest.mark.parametrize("history_first", [True, False])
def test_a_watch_starts_from_the_first_copy_that_arrives(site, store, history_first):
    store.watch(site.url)
    site.serve(SEVEN)
    if not history_first:
        store.fetch(site.url, allow_private=True, ignore_robots=True)
    site.saw(50, THIRTY)
    site.saw(40, FOURTEEN)
    assert told(site.recheck()) == [(FOURTEEN, SEVEN)] * history_first


def test_an_interrupted_first_run_loses_nothing(site, store, monkeypatch):
    site.saw(9, THIRTY)
    store.cite(THIRTY, url=site.url, quote=THIRTY)
    site.serve(FOURTEEN)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("evidence_store.watching.rechecking.news", interrupt)
        site.recheck()
    site.server.routes["/terms"] = Reply("Busy", 503)
    checked = site.recheck()
    assert (told(checked), checked.unchecked) == ([(THIRTY, FOURTEEN)], (site.url,))
    assert [(c.before, c.verdict) for c in checked.changes] == [("verified", "superseded")]


def test_of_two_runs_at_once_one_tells_the_news(site, store):
    site.saw(9, THIRTY)
    store.cite(THIRTY, url=site.url, quote=THIRTY)
    site.saw(5, FOURTEEN)
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(site.news) for _ in range(2)]
    assert sorted((len(r.result().changes), len(r.result().versions)) for r in runs) == [
        (0, 0),
        (1, 1),
    ]


def test_a_verdict_that_is_going_to_change_is_news_once_for_each_date(site, store, run):
    start = (datetime.now(UTC) + timedelta(days=30)).date()
    site.saw(9, THIRTY)
    store.cite(THIRTY, url=site.url, quote=THIRTY)
    announced = site.saw(5, FOURTEEN, effective=f"{start:%d %B %Y}")
    checked = run.json(*QUIET, status=1)
    [ahead] = checked["upcoming"]
    assert (ahead["before"], ahead["verdict"]) == ("verified", "superseded")
    assert (ahead["on"][:10], ahead["current_wording"]) == (str(start), FOURTEEN)
    assert checked["changes"] == []
    assert f"As announced, superseded on {start}" in run(*QUIET).stdout

    store.effective(announced, from_=(sooner := start - timedelta(days=9)), reason="By email")
    assert f"On {sooner}" in run(*QUIET, status=1).stdout


@pytest.fixture(params=["claim", "cell"])
def announced(request, site, store):
    """A change that a run has told of, with the copy that announces it."""
    site.saw(9, THIRTY)
    store.cite(THIRTY, url=site.url, quote=THIRTY)
    if request.param == "cell":
        store.matrix([THIRTY], save=True)
    copy = site.saw(5, FOURTEEN, effective=f"{datetime.now(UTC) + timedelta(days=30):%d %B %Y}")
    [ahead] = [each for each in site.news().upcoming if not each.same_as]
    return ahead, copy


def test_an_announcement_that_is_withdrawn_is_told_once(site, run, announced, monkeypatch):
    ahead, _ = announced
    site.saw(3, THIRTY)
    checked = site.news()
    assert (checked.upcoming, checked.still_upcoming, checked.changes) == ((), (), ())
    line, _version = message([checked])[1].splitlines()
    assert line.startswith(f"No longer coming (was due {ahead.on:%F}): {ahead.was} becomes")
    assert not site.news().has_news
    monkeypatch.setattr(
        "evidence_store.watching.rechecking.news", lambda *_: News(withdrawn=checked.withdrawn)
    )
    assert run(*QUIET, status=1).stdout.count("NO LONGER COMING") == 1


def test_a_moved_date_is_one_piece_of_news(site, store, announced):
    ahead, copy = announced
    store.effective(copy, from_=(later := ahead.on + timedelta(days=9)), reason="By email")
    [line] = message([site.news()])[1].splitlines()
    assert line.startswith(f"On {later:%F} instead of {ahead.on:%F}, {ahead.was} becomes")


def test_a_change_that_takes_effect_is_not_withdrawn(site, store, announced):
    ahead, copy = announced
    with store._reading() as reader:
        on_its_date = news(reader, reader.now, ahead.on + timedelta(days=1))
    store.effective(copy, from_=datetime.now(UTC) - timedelta(days=1), reason="By email")
    for checked in (on_its_date, site.news()):
        assert checked.withdrawn == ()
        assert ahead.claim_id in [change.claim_id for change in checked.changes]


def test_a_watched_page_that_is_gone_is_news_once(site, store, run):
    site.saw(9, THIRTY)
    store.watch(site.url)
    assert [gone["url"] for gone in run.json(*RECHECK, status=1)["gone"]] == [site.url]
    assert run.json(*RECHECK)["gone"] == []


def test_a_claim_that_now_rests_on_another_source(site, store, run):
    site.saw(9, THIRTY)
    see(store, "2026-01-10", page(THIRTY))
    rule = store.authority("shop.example", tier="official")
    store.cite(THIRTY, url=URL, quote=THIRTY)
    store.authority(site.url, tier="secondary")
    assert not site.news().has_news
    store.retract(rule.id, reason="It is a reseller")
    [moved] = run.json(*QUIET, status=1)["moved"]
    assert (moved["verdict"], moved["url_before"], moved["url"]) == ("verified", URL, site.url)


def test_ignored_changes_are_shown_and_are_no_news(site, store, run):
    site.saw(9, THIRTY, "The mascot is Otter.")
    store.watch(site.url)
    rule = store.ignore(site.url, text=r"mascot is \w+", reason="It rotates")
    site.saw(5, THIRTY, "The mascot is Heron.")
    assert f"ignored by {rule.id}" in run(*QUIET).stdout
    site.saw(3, SEVEN, "The mascot is Stoat.")
    assert [version["ignored"] for version in run.json(*QUIET, status=1)["versions"]] == [False]


def test_a_source_that_was_found_to_say_nothing_is_covered(site, store):
    site.saw(9, "We ship to Norway.")
    store.cite(THIRTY, url=site.url, absent=True)
    site.serve("We ship to Norway.", SEVEN)
    assert told(site.recheck()) == [(None, SEVEN)]


def test_a_page_with_two_addresses_is_told_once(site, store, server):
    server.routes["/old"] = redirect("/terms")
    store.watch([site.url, server.url("/old")])
    site.serve(THIRTY)
    site.recheck()
    site.serve(SEVEN)
    assert told(site.recheck()) == [(THIRTY, SEVEN)]


def test_a_missing_browser_fails_only_its_own_sources(site, store, server, monkeypatch):
    monkeypatch.setattr("evidence_store.web.browser.find_spec", lambda _: None)
    site.saw(9, THIRTY)
    store.watch(site.url)
    store.watch(app := server.url("/app"), render=True)
    site.serve(SEVEN)
    checked = site.recheck()
    assert (told(checked), checked.unchecked) == ([(THIRTY, SEVEN)], (app,))
    assert "Playwright" in checked.fetched.failures[0].message
