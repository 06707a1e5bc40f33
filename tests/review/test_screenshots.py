"""Reports and the site show a rendered page's picture."""

from base64 import b64decode

import pytest
from lxml import html

from evidence_store.db.objects import Objects
from evidence_store.db.records import sha256
from evidence_store.review import screenshots
from tests.db.test_attachments import FEE, OTHER, PICTURE, rendered, take
from tests.support.pages import URL


def pictures(page):
    return [b64decode(src.partition(",")[2]) for src in html.fromstring(page).xpath("//img/@src")]


def test_each_page_shows_the_picture_of_the_copy_that_it_is_about(store):
    later = PICTURE + b"2"
    take(store, rendered(1), rendered(9, words="There is no fee.", screenshot=later))
    assert pictures(store.report(URL).html) == [later]
    assert pictures(store.report(URL, as_of="2026-01-02").html) == [PICTURE]
    assert PICTURE in pictures(store.report(FEE, as_of="2026-01-01").html)
    assert pictures(store.site().text({"url": URL})) == [later]


def test_pictures_past_the_budget_are_named_and_left_out(store, monkeypatch):
    monkeypatch.setattr(screenshots, "MOST_BYTES", 1)
    denial = "There is no fee for a late payment."
    take(store, rendered(), rendered(url=OTHER, words=denial, screenshot=PICTURE + b"2"))
    store.cite(FEE, url=URL, quote=FEE)
    store.cite(FEE, url=OTHER, quote=denial, contradicts=True)
    page = store.report(FEE).html
    assert len(pictures(page)) == 1 and "to keep this report small" in page


@pytest.mark.parametrize("is_lost", [True, False])
def test_what_is_no_sound_picture_is_not_embedded(store, is_lost):
    content = PICTURE if is_lost else b"<svg onload='alert(1)'/>"
    take(store, rendered(screenshot=content))
    if is_lost:
        Objects(store.path).path(sha256(content)).unlink()
    page = store.report(URL).html
    assert not pictures(page) and "Its screenshot is" in page
