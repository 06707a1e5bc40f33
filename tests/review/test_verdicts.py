"""A report gives the verdict that `govern` gives, however that came about."""

import pytest

from tests.support.pages import page, see
from tests.support.reports import each, words

pytestmark = pytest.mark.slow

ROW = "<table><tr><th>Plan</th><th>Seats</th></tr><tr><td>Team</td><td>25</td></tr></table>"
LIST = (
    "<p>For buyers outside Europe:</p><ul><li>Duty is extra.</li><li>Post costs 9 euros.</li></ul>"
)
SPLICED = "Gift cards, once they have been activated at the till, never expire."


@pytest.fixture(scope="module")
def stories(new_store):
    store = new_store()

    def seen(name, when, *parts, **options):
        see(store, when, page(*parts), url=f"https://{name}.example/terms", **options)

    def cite(claim, name, quote, **options):
        store.cite(claim, url=f"https://{name}.example/terms", quote=quote, **options)

    seen("a", "2026-01-10", "Pets are welcome.", "Parking is free.", ROW, LIST, SPLICED)
    seen("b", "2026-01-10", "Pets are not allowed.", "Lunch is at noon.")
    seen("c", "2026-01-10", "Towels are provided.")
    seen("c", "2026-03-10", "The sauna opens in winter.")
    seen("d", "2026-01-10", "Bicycles can be hired.")
    seen("d", "2026-01-20", status=404)
    seen("e", "2026-01-10", status=301, headers={"Location": "https://b.example/terms"})
    cite("Pets are welcome.", "b", "Pets are not allowed.", contradicts=True)
    cite("Parking costs money.", "a", "Parking is free.", contradicts=True)
    cite("The Team plan has 25 seats.", "a", "Team | 25")
    cite("Gift cards never expire.", "a", "Gift cards ... never expire.")
    cite("Lunch is served.", "e", "Lunch is at noon.")
    cite("Breakfast is served.", "unfetched", "Breakfast is at eight.")
    return store


@pytest.mark.parametrize(
    ("claim", "verdicts", "shown"),
    [
        ("Pets are welcome.", ["disputed"] * 2, "Pets are not allowed."),
        ("Parking costs money.", ["contradicted"] * 2, "cited the passage against the claim"),
        ("Towels are provided.", ["undetermined", "superseded"], "Not there, or not in the same"),
        ("Bicycles can be hired.", ["superseded"] * 2, "was gone on 2026-01-20"),
        ("The Team plan has 25 seats.", ["verified"] * 2, "Plan | Seats"),
        ("Post costs 9 euros.", ["verified"] * 2, "For buyers outside Europe:"),
        ("Gift cards never expire.", ["verified"] * 2, SPLICED),
        ("Lunch is served.", ["verified"] * 2, "Lunch is at noon."),
        ("Breakfast is served.", ["unverified"] * 2, "Waiting for the page"),
    ],
)
def test_then_and_now(stories, claim, verdicts, shown):
    html = stories.report(claim, as_of="2026-02-01", verify=False).html
    ruled = [stories.govern(claim, as_of=as_of).verdict for as_of in ("2026-02-01", None)]
    assert each(html, "//*[@class='cards']/*/@class") == [f"card {verdict}" for verdict in ruled]
    assert ruled == verdicts
    assert shown in words(html)
