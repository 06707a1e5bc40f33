"""Versions, changes and qualities of made-up pages."""

import pytest

from evidence_store import InputError
from evidence_store.derive import comparisons, rereading
from evidence_store.intake import reextraction
from evidence_store.intake.worker_process import Worker
from evidence_store.models.texts import Block
from tests.support.pages import URL, ingest, page, see

THIRTY, FOURTEEN = (f"You can return goods within {n} days of delivery." for n in (30, 14))
OTHER = "https://other.example/terms"


def versions(store, url=URL):
    return [snapshot.version for snapshot in store.history(url).snapshots]


def test_only_wording_makes_a_version_and_flipping_is_flagged(store):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-01-20", page(f"<p><b>{THIRTY}</b></p>").replace("Home", "Home and sale"))
    see(store, "2026-01-25", "Busy", status=503)
    see(store, "2026-02-10", page(FOURTEEN))
    assert (versions(store), store.history(URL).flapping) == ([1, 1, None, 2], False)
    see(store, "2026-03-10", page(THIRTY))
    history = store.history(URL)
    assert (history.flapping, [v.same_as for v in history.versions]) == (True, [None, None, 1])


def test_an_older_capture_renumbers_and_a_retraction_closes_the_gap(store):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-03-10", page(THIRTY).replace("Home", "Start"))
    odd = see(store, "2026-02-10", page(FOURTEEN))
    assert versions(store) == [1, 2, 3]
    store.retract(odd, reason="It was a test server")
    assert versions(store) == [1, 1]


def test_a_url_is_found_however_it_is_typed_and_through_its_redirects(store):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-01-11", "", url=OTHER, status=301, headers={"Location": URL})
    for typed in ("shop.example/terms", "HTTPS://Shop.example:443/terms?utm_source=x#top", OTHER):
        assert THIRTY in store.text(typed).main_text


def test_a_url_that_is_nearly_held_names_the_one_that_is(store, run):
    see(store, "2026-01-10", page(), url="https://www.shop.example/terms/")
    see(store, "2026-01-10", page(), url="https://other.example/terms")
    held = ("https://www.shop.example/terms/",)
    assert store.history(URL).similar_urls == store.locate("We", url=URL).similar_urls == held
    assert held[0] in run("history", "shop.example").stdout
    assert held[0] in run("text", URL, status=2).stderr


def test_a_page_with_no_time_is_on_no_timeline(store):
    ingest(store, page(THIRTY), url=URL)
    assert (versions(store), store.locate(THIRTY, url=URL).status) == ([None], "present")
    with pytest.raises(InputError, match="--fetched-at"):
        store.text(URL, as_of="2030-01-01")


def test_a_person_can_overrule_the_quality(store):
    see(store, "2026-01-10", page(THIRTY))
    mistaken = see(store, "2026-02-10", page(FOURTEEN), status=503)
    assert store.govern(THIRTY).verdict == "verified"
    with pytest.raises(InputError, match="--reason"):
        store.overrule(mistaken, quality="content", reason=" ")
    judgement = store.overrule(mistaken, quality="content", reason="The status was wrong")
    assert store.history(URL).snapshots[1].reason == "The status was wrong"
    assert (store.govern(THIRTY).verdict, store.find("14 days").hits[0].version) == (
        "superseded",
        2,
    )
    store.retract(judgement.id, reason="It was an error page after all")
    assert versions(store) == [1, None]


def test_diff_shows_words_moves_and_cosmetic_edits(store, run):
    a, b, c = "We ship to Norway and Sweden.", "Gift cards never expire.", "Call us at any time."
    see(store, "2026-01-10", page("<h2>Returns</h2>", THIRTY, "We e-mail a Receipt", a, b, c))
    see(store, "2026-02-10", page("<h2>Returns</h2>", FOURTEEN, "We e-mail a receipt.", b, c, a))
    see(store, "2026-01-10", page(a), url=OTHER)
    see(store, "2026-03-10", page(a.replace("We", "We do not")), url=OTHER)
    shown = run("diff", URL).stdout
    assert "Terms of sale > Returns\n" in shown
    assert "within [-30-]{+14+} days of delivery.  (value)" in shown
    assert f"> moved here: {a}" in shown
    assert "(cosmetic)" in shown

    [revision] = store.diff(since="2026-03-01", match="norway").revisions
    assert (revision.url, revision.changes[0].changes_negation) == (OTHER, True)
    assert store.diff(since="2026-03-01", match="gift").revisions == ()
    in_sql = store.sql(
        "SELECT before, after, cosmetic FROM changes WHERE url = ? ORDER BY n", [URL]
    )
    assert in_sql == [
        change.model_dump(include=set(in_sql[0])) for change in store.diff(URL).revisions[0].changes
    ]


def test_a_page_is_read_by_heading_or_piece_by_piece(store):
    see(store, "2026-01-10", page("<h2>1. Returns</h2>", THIRTY, "<h2>Shipping</h2>", "We ship."))
    assert store.read(URL, heading="returns").text == f"1. Returns\n{THIRTY}\n"
    pieces = [store.read(URL, start=0, length=60)]
    while pieces[-1].next_start:
        pieces.append(store.read(URL, start=pieces[-1].next_start, length=60))
    assert len(pieces) > 2
    assert "".join(piece.text for piece in pieces) == store.text(URL).text
    with pytest.raises(InputError, match=r"It has: .*Shipping"):
        store.read(URL, heading="Privacy")


def test_a_new_extractor_makes_no_version_and_moves_no_passage(store, monkeypatch):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-02-10", page(THIRTY).replace("Home", "Start"))
    store.cite("It is 30 days.", url=URL, quote=THIRTY)
    before, passages = (
        store.govern("It is 30 days.", as_of="2026-04-01"),
        store.sql("FROM passages"),
    )
    assert store.reextract().reread == 0

    def read_more(capture, read=rereading.read):
        reading = read(capture)
        blocks = (Block(text="A line that the old extractor missed."), *reading.text.blocks)
        text = reading.text.model_copy(update={"blocks": blocks})
        return reading.model_copy(update={"extractor": "next", "text": text})

    monkeypatch.setattr(Worker, "is_possible", lambda: False)  # so that this process reads
    monkeypatch.setattr(rereading, "read", read_more)
    for module in (rereading, comparisons, reextraction):
        monkeypatch.setattr(module, "extractor", lambda: "next")
    see(store, "2026-03-10", page(THIRTY).replace("Home", "Shop"))
    assert versions(store) == [1, 1, 1]
    store.reextract()
    assert "old extractor missed" in store.text(URL, as_of="2026-01-10").text
    assert (versions(store), store.sql("FROM passages")) == ([1, 1, 1], passages)
    assert store.govern("It is 30 days.").verdict == "verified"
    assert store.govern("It is 30 days.", as_of="2026-04-01", known_at=before.known_at) == before
    assert store.verify().ok
