"""`backfill`, against a made-up archive."""

import shlex
from datetime import date, timedelta

import pytest

from evidence_store import InputError
from evidence_store.web.archives import listing
from tests.support.pages import URL, page, see
from tests.support.server import Reply

OLD, NEW = "Refunds take 30 days.", "Refunds take 90 days."


def days(history):
    return [(f"{s.fetched_at:%m-%d}", s.version) for s in history.snapshots]


@pytest.fixture
def story(archive):
    for day, words in [
        ("01-01", OLD),
        ("02-01", OLD),
        ("04-01", OLD),
        ("05-01", NEW),
        ("06-01", NEW),
    ]:
        archive.keep(f"2025-{day}", page(words))
    return archive


def test_the_call_that_an_undetermined_answer_gives_settles_it(store, run, story):
    see(store, "2026-01-10", page(OLD))
    before = store.govern(OLD, as_of="2025-03-15")
    assert before.verdict == "undetermined"
    words = shlex.split(before.next_step.partition("evidence-store ")[2])
    assert words[:2] == ["backfill", URL]
    assert "Versions" in run(*words, "--archive", story.base, "--allow-private").stdout

    after = store.govern(OLD, as_of="2025-03-15")
    host = f"127.0.0.1:{story.server.port}"
    assert (after.verdict, after.governing.via, after.governing.archive) == (
        "verified",
        "archive",
        host,
    )
    assert f"as archived by {host}" in after.reason
    assert after.governing.passage.link.startswith(f"{story.base}20250201000000/{URL}#:~:")
    assert f"archived by {host}" in run("history", URL).stdout
    assert store.find("refunds", as_of="2025-03-15").hits[0].archive == host
    window = store.govern(OLD, as_of="2025-04-15").next_step
    assert window.endswith("--from 2025-04-01T00:00:00Z --to 2025-05-01T00:00:00Z")
    assert store.verify().ok


@pytest.mark.parametrize("page_rows", [2, 1000])
def test_each_body_is_downloaded_once_and_every_sighting_is_kept(store, story, page_rows):
    story.page_rows = page_rows
    [done] = story.backfill(store).sources
    assert (done.captures, done.downloaded, done.sightings, done.versions) == (5, 2, 3, 2)
    assert story.downloads == ["20250601000000", "20250401000000"]
    expected = [("01-01", 1), ("02-01", 1), ("04-01", 1), ("05-01", 2), ("06-01", 2)]
    assert days(store.history(URL)) == expected

    story.keep("2025-07-01", page(OLD))
    assert story.backfill(store).counts["added"] == 1
    assert len(story.downloads) == 2


def test_a_period_is_inclusive(store, story):
    story.backfill(store, from_="2025-02-01", to="2025-05-01")
    assert days(store.history(URL)) == [("02-01", 1), ("04-01", 1), ("05-01", 2)]


def test_an_archive_without_an_index_is_read_through_its_timemap(store, story):
    story.has_index, story.page_rows = False, 2
    [done] = story.backfill(store, from_="2025-02-01").sources
    assert (done.captures, done.downloaded, done.versions) == (4, 4, 2)


def test_thinning_still_narrows_each_change_to_neighbours(store, archive):
    changes = {0: 30, 100: 60, 107: 75, 290: 90}
    for n in range(365):
        value = changes[max(start for start in changes if start <= n)]
        body = page(f"Refunds take {value} days.") + f"<!-- {n} -->"
        wall = page("Checking your browser", title="Just a moment...")
        day = str(date(2025, 1, 1) + timedelta(n))
        archive.keep(day, *((f"{wall}{n}", 403) if n % 9 == 5 else (body,)))
    [done] = archive.backfill(store, every="60d").sources
    windows = store.sql("SELECT DISTINCT version, by_time - after_time AS gap FROM changes")
    assert (done.versions, done.left) == (4, 0)
    assert [row["gap"] for row in windows] == [timedelta(1)] * 3
    assert len(archive.downloads) == len(set(archive.downloads)) < 30
    assert archive.backfill(store, every="60d").sources[0].downloaded == 0


def test_a_stopped_run_leaves_no_gap_and_goes_on(store, story):
    [first] = story.backfill(store, limit=1).sources
    assert (first.held, first.left) == (2, 3)
    assert store.govern(NEW, as_of="2025-03-01").verdict == "undetermined"
    [second] = story.backfill(store).sources
    assert (second.held, second.left, len(story.downloads)) == (5, 0, 2)


def test_it_waits_when_told_to(store, story, pauses):
    story.interruptions = [Reply("", 429), Reply("", 429, {"Retry-After": "7"})]
    told = []
    done = story.backfill(store, progress=lambda _, what: told.append(what))
    assert (pauses, done.stopped, done.sources[0].held) == ([60, 7], None, 5)
    assert any("waiting 60 seconds" in what for what in told)


@pytest.mark.parametrize(
    "refusals", [[Reply("", 429)] * 3, [Reply("", 503, {"Retry-After": "3600"})]]
)
def test_it_stops_when_told_to_and_keeps_what_it_has(store, run, story, refusals):
    story.interruptions = [None, *refusals]
    words = ("backfill", URL, "other.example", "--archive", story.base, "--allow-private")
    assert "Run it again" in run(*words, status=3).stdout
    assert len(story.downloads) == 1 + len(refusals)
    assert days(store.history(URL)) == [("05-01", 1), ("06-01", 1)]
    run(*words)
    assert len(store.history(URL).snapshots) == 5


def test_listings_stay_inside_the_limit(store, archive, pauses):
    archive.page_rows = 1
    for day in range(1, 26):
        archive.keep(f"2025-01-{day:02}", page(OLD))
    archive.backfill(store)
    assert len(pauses) == 1


@pytest.mark.parametrize("replies", [[Reply("Sorry")], [Reply("", 404)], [Reply("", 502)] * 3])
def test_the_archives_own_pages_are_never_snapshots(store, story, replies):
    story.interruptions = list(replies)
    [done] = story.backfill(store).sources
    assert (done.missing, done.held) == (1, 4)
    assert {s.quality for s in store.history(URL).snapshots} == {"content"}
    assert story.backfill(store).sources[0].held == 5


def test_a_jump_to_another_capture_lends_it_no_date(store, story):
    story.interruptions = [Reply("", 302, {"Location": f"/web/20250101000000id_/{URL}"})]
    story.backfill(store)
    held = store.history(URL)
    assert days(held) == [("01-01", 1), ("02-01", 1), ("04-01", 1), ("05-01", 2)]


def test_other_spellings_are_other_sources(store, archive):
    plain = "http://shop.example/terms"
    archive.keep("2025-01-01", page(OLD), url="http://shop.example:80/terms")
    archive.keep("2025-02-01", page(NEW), url="http://shop.example/Terms")
    archive.keep("2025-03-01", page(NEW), url="https://www.shop.example/terms")
    [done] = archive.backfill(store, plain).sources
    assert days(store.history(plain)) == [("01-01", 1)]
    assert done.other_spellings == {
        "http://shop.example/Terms": 1,
        "https://www.shop.example/terms": 1,
    }


def test_one_body_under_two_statuses_is_not_taken_for_the_same(store, archive):
    for day, status in [("01", 200), ("02", 404), ("03", 200), ("04", 404)]:
        archive.keep(f"2025-{day}-01", page(OLD), status)
    archive.backfill(store)
    assert [s.quality for s in store.history(URL).snapshots] == ["content", "gone"] * 2


def test_the_history_goes_on_where_the_page_moved(store, archive):
    moved = "https://shop.example/legal/terms"
    archive.keep("2025-01-01", page(OLD))
    archive.keep("2025-02-01", "", 302, location="https://shop.example/")
    archive.keep("2025-03-01", "", 301, location=moved)
    archive.keep("2025-02-15", page("A draft."), url=moved)
    archive.keep("2025-04-01", page(NEW), url=moved)
    assert [source.url for source in archive.backfill(store).sources] == [URL, moved]
    assert days(store.history(URL)) == [
        ("01-01", 1),
        ("02-01", None),
        ("03-01", None),
        ("04-01", 2),
    ]


def test_what_cannot_be_done_is_said(store, run, story, monkeypatch):
    assert "--allow-private" in run("backfill", URL, "--archive", story.base, status=3).stdout
    assert not story.server.requests
    assert "route" in story.backfill(store, "https://shop.example/#/terms").failures[0].message
    assert story.backfill(store, "https://other.example/").sources[0].captures == 0
    wrong = store.backfill(URL, archive=story.server.url("/a/b/"), allow_private=True)
    assert "no CDX list and no TimeMap" in wrong.sources[0].unlisted
    monkeypatch.setattr(listing, "MOST_ROWS", 4)
    assert "--from and --to" in story.backfill(store).sources[0].unlisted
    with pytest.raises(InputError, match="later than"):
        story.backfill(store, from_="2025-02-01", to="2025-01-01")


def test_no_secret_is_sent_to_the_archive(store, story):
    story.backfill(store, "https://ann:made-up-1@shop.example/terms?token=made-up-2")
    assert story.server.requests
    assert not any("made-up" in repr(request) for request in story.server.requests)


def test_a_stop_leaves_no_old_sighting_behind_a_capture_that_it_lacks(store, archive):
    for month, words in [("01", OLD), ("02", NEW), ("03", OLD)]:
        archive.keep(f"2025-{month}-01", page(words))
    archive.interruptions = [None, Reply("", 429, {"Retry-After": "3600"})]
    archive.backfill(store)
    assert store.govern(OLD, as_of="2025-02-15").verdict == "undetermined"


def test_another_copy_of_the_same_second_does_not_stand_for_the_archives_digest(store, story):
    see(store, "2025-04-01T00:00:00Z", page(NEW))
    story.backfill(store)
    assert store.govern(OLD, as_of="2025-01-15").verdict == "verified"


def test_a_supplied_twin_does_not_hide_the_archives_copy(store, story):
    store.add_page(URL, page(NEW), fetched_at="2025-06-01")
    story.backfill(store, from_="2025-06-01")
    assert store.add_page(URL, page(OLD)).snapshots[0].quality == "doubtful"
