"""Captures that look like a new version, and are none."""

from datetime import UTC, datetime

import pytest

from evidence_store.intake.pipeline import take_in
from evidence_store.models.captures import Capture
from evidence_store.reading import compare
from tests.support.pages import URL, ingest, page, see, warc
from tests.support.reading import prose, reading

FEE = "Delivery costs 4 euros."
TERMS = page(FEE, prose("delivery"))
LANDING = "<title>Shop</title><h1>Welcome</h1><p>Lamps</p><p>Chairs</p><p>Find your own style.</p>"
TEASERS = "".join(
    f"<h3>Oak lamp {n}</h3><div>Handmade lamp with a linen shade</div>" for n in range(60)
)


@pytest.mark.parametrize(
    ("capture", "unrelated"),
    [
        (LANDING, True),
        (f"<title>Terms of sale</title><h1>New this week</h1>{TEASERS}", True),
        (
            "<title>Terms of sale</title><h1>Terms of sale</h1><div>Fetching your document</div>",
            True,
        ),
        ("<title>Shop</title><h1>Hold on</h1><p>Our team is polishing this corner.</p>", True),
        ("<h1>Terms of sale</h1><p>We withdrew this agreement, and it binds nobody.</p>", False),
        (
            "<h1>Customer agreement</h1>" + "<p>Nobody may resell whatever we supply.</p>" * 50,
            False,
        ),
        ("<h1>Notice</h1><p>This offer was withdrawn in May.</p>", False),
        ("<h1>Prices</h1><p>Delivery now costs 9 euros.</p>", False),
        (f"<h1>Other name</h1>{prose('delivery', 1)}", False),
    ],
)
def test_another_page_is_told_from_a_rewritten_document(capture, unrelated):
    assert compare(reading(TERMS).text, reading(capture).text).unrelated == unrelated


def test_the_document_is_not_doubted_after_a_landing_page():
    assert not compare(reading(LANDING).text, reading(TERMS).text).unrelated


def versions(store):
    return [(snapshot.quality, snapshot.version) for snapshot in store.history(URL).snapshots]


def test_it_displaces_nothing_until_it_persists(store):
    see(store, "2026-01-01", TERMS)
    [taken] = ingest(store, warc((URL, "2026-02-01", LANDING))).snapshots
    assert taken.quality == "doubtful"
    see(store, "2026-02-03", LANDING)
    ruling = store.govern(FEE, url=URL)
    assert ruling.verdict == "verified"
    assert "latest_fetch_failed" in {caveat.code for caveat in ruling.caveats}
    see(store, "2026-02-08", LANDING)
    assert versions(store) == [("content", 1), *[("content", 2)] * 3]
    assert store.govern(FEE, url=URL).verdict == "superseded"
    assert store.govern(FEE, url=URL, known_at=ruling.known_at).verdict == "verified"


def test_a_person_can_rule_and_take_it_back(store):
    see(store, "2026-01-01", TERMS)
    ruled = store.overrule(
        see(store, "2026-02-01", LANDING), quality="content", reason="It is gone"
    )
    assert store.govern(FEE, url=URL).verdict == "superseded"
    store.retract(ruled.id, reason="It came back")
    assert versions(store) == [("content", 1), ("doubtful", None)]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 1, 2, 0), (1, 3, 0, 2)])
def test_the_order_of_arrival_does_not_matter(store, order):
    captures = [
        ("2026-01-01", TERMS),
        ("2026-02-01", LANDING),
        ("2026-02-05", TERMS),
        ("2026-03-01", LANDING),
    ]
    for index in order:
        see(store, *captures[index])
    assert versions(store) == [("content", 1), ("doubtful", None)] * 2


def test_the_same_bytes_under_another_charset_are_one_version(store):
    claim = "Delivery to the café costs 4 €."
    for day, charset in (("2026-01-01", "utf-8"), ("2026-02-01", "iso-8859-1")):
        see(store, day, page(claim), headers={"Content-Type": f"text/html; charset={charset}"})
    assert versions(store) == [("content", 1)] * 2
    assert store.govern(claim, url=URL).verdict == "verified"


@pytest.mark.parametrize(
    ("seen", "before", "after", "version"),
    [
        ("2025-06-01", "Last updated: March 1, 2025", "Last updated: February 28, 2025", 1),
        ("2025-06-01", "1 March 2025", "2 March 2025", 1),
        ("2025-03-01", "Last updated: March 1, 2025", "Last updated: March 2, 2025", 2),
        ("2025-06-01", "Effective: 1 September 2025", "Effective: 2 September 2025", 2),
        ("2025-06-01", "Last updated: March 1, 2025", "Last updated: March 3, 2025", 2),
        ("2025-06-01", "Bids closed on 1 March 2025.", "Bids closed on 2 March 2025.", 2),
        ("2025-06-01", "Updated 1 March 2025<p>It is 5.", "Updated 2 March 2025<p>It is 6.", 2),
    ],
)
def test_a_date_line_that_a_time_zone_shifts(store, seen, before, after, version):
    ingest(store, warc((URL, seen, page(before)), (URL, "2025-07-01", page(after))))
    assert versions(store)[1] == ("content", version)
    assert bool(store.sql("FROM changes")) == (version == 2)


@pytest.mark.parametrize(
    ("served_later", "quality"),
    [("30 days.", "doubtful"), ("30 days.<!-- again -->", "doubtful"), ("60 days.", "content")],
)
def test_a_plain_fetch_does_not_undo_what_scripts_did(store, served_later, quality):
    def copy(via, day, words, **more):
        when, body = datetime(2026, 1, day, tzinfo=UTC), page(f"Refunds take {words}").encode()
        return Capture(url=URL, via=via, fetched_at=when, http_status=200, body=body, **more)

    served = copy("fetch", 1, "30 days.").body
    copies = [copy("render", 1, "14 days.", raw=served), copy("fetch", 2, served_later)]
    later = take_in(store._database, "alice", copies).snapshots[-1]
    assert (later.quality, "--render" in (later.reason or "")) == (quality, quality == "doubtful")
