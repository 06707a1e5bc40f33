"""What a reviewer is told when a saved matrix's vendors change their terms. All are made up."""

import pytest

from tests.review.test_vendors import ACME, MAY, OTHER, TRAINS, WILL_NOT, claim, vendor
from tests.support.pages import page, see
from tests.support.reports import words


@pytest.fixture
def refusal(store):
    """The citation by which Acme's cell, in a saved matrix, is a no."""
    vendor(store, "Acme", "2026-01-10", WILL_NOT, effective="1 January 2026")
    cited = store.cite(claim("Acme"), url=ACME, quote=WILL_NOT, contradicts=True)
    store.matrix([TRAINS], save=True)
    return cited.id


def test_a_no_that_lapsed_is_queued_each_time(store, refusal, dana):
    assert "no longer" not in words(dana.open(pile="citations"))
    for month, new in [(2, MAY), (3, OTHER)]:
        see(store, f"2026-0{month}-10", page(new), url=ACME)
        listed = words(dana.open(pile="lapsed"))
        assert listed.count(claim("Acme")) == 1 and WILL_NOT in listed
        assert (MAY in listed) is (new == MAY)
        dana.press("Mark as seen")
        assert "lapsed" not in dana.piles()


def test_a_citation_whose_wording_went_says_so_where_it_is_approved(store, refusal, dana):
    see(store, "2026-02-10", page(MAY), url=ACME)
    for html in (dana.open(pile="citations"), dana.open("/report", subject=refusal)):
        assert f"This no longer stands. Version 2 is in force, and says: {MAY}" in words(html)
    see(store, "2026-03-10", "<h1>Not found</h1>", url=ACME, status=404)
    assert "This no longer stands. The page is gone." in words(dana.open(pile="citations"))
    assert "lapsed" in dana.piles()


def test_a_no_lapses_only_for_its_own_issuer(store, dana):
    said = "The vendor may use your content to train AI models."
    vendor(store, "Acme", "2026-01-10", WILL_NOT)
    vendor(store, "Bolt", "2026-01-10", OTHER)
    store.cite(said, url=ACME, quote=WILL_NOT, contradicts=True, confirm="It says so.")
    store.matrix([said], save=True)
    see(store, "2026-02-10", page(MAY), url=ACME)
    listed = words(dana.open(pile="lapsed"))
    assert "Acme" in listed and "Bolt" not in listed
