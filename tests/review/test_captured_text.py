"""What comes from a page, a provider or a caller stays text."""

import csv
import io

import pytest

from evidence_store.formats.cells import defused
from tests.support.pages import URL, page, see
from tests.support.reports import (
    HOSTILE_CLAIM,
    HOSTILE_URL,
    MARKUP,
    assert_inert,
    each,
    plant_markup,
    words,
)


@pytest.fixture(scope="module")
def planted(new_store):
    store = new_store()
    return store, plant_markup(store)


def test_in_a_file(planted):
    for subject in (HOSTILE_CLAIM, HOSTILE_URL):
        html = planted[0].report(subject, verify=False).html
        assert_inert(html)
        assert MARKUP in words(html)
        assert not each(html, "//form | //a[starts-with(@href, '/')]")


def test_on_every_page_of_the_site(planted, visit):
    store, pages = planted
    client = visit(store)
    for path, query in [*pages, ("/claims", {"verdict": MARKUP})]:
        html = client.get(path, params=query).text
        assert_inert(html)
        assert MARKUP in words(html), path


def test_in_the_csv(planted, visit):
    response = visit(planted[0]).get("/claims.csv")
    [row] = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert (row["claim"], row["verdict"]) == (f"'{HOSTILE_CLAIM}", "superseded")
    assert row["quote"].startswith("'@refunds") and row["current_wording"].startswith("'@refunds")
    assert response.headers["content-disposition"].startswith("attachment")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@A1", "\t=1", "\r=1", " =1"])
def test_a_formula_is_defused(text):
    assert defused(text) == f"'{text}"


def test_a_direction_override_is_shown_and_not_obeyed(store):
    see(store, "2026-01-10", page("Refunds are accepted within 30 days."))
    html = store.report("Refunds take \u202e03 days.\x1b", verify=False).html
    assert "\u202e" not in html
    assert words(html, "//h1") == "Refunds take [U+202E]03 days.[U+001B]"
    assert URL in html
