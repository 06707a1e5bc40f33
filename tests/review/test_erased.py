"""A report says that something was erased, by whom and why, and shows none of it."""

import pytest
from evidence_store.cli.demo import OLD, POLICY

from tests.support.pages import URL, page, see
from tests.support.reports import answer_id, each, words

pytestmark = pytest.mark.slow

SECRET = "Quillfeather lives at 12 Marker Lane."
NOTICE = "Part of this record was erased by alice"


def test_an_erased_source_with_its_claim_citation_and_answer(store, visit):
    see(store, "2026-01-10", page(SECRET))
    cited = store.cite(SECRET, url=URL, quote=SECRET)
    saved = store.check([{"claim": SECRET, "url": URL}], max_age="99y", save=True).answer_id
    client = visit(store)
    assert "Quillfeather" in client.get("/claims").text
    store.erase(URL, reason="Personal data.", yes=True)
    for subject in (saved, cited.claim_id, cited.id, URL):
        made = store.report(subject, verify=subject == saved)
        assert made.subject == subject and made.intact is not False
        assert NOTICE in words(made.html, "//header") and "Personal data." in made.html
        assert "Quillfeather" not in made.html
        assert "Verified" not in "".join(each(made.html, "//*[@class='outcome']")[-1:])
    assert "1 of 1 changed" in client.get("/").text and saved in client.get("/answers").text
    for path in ("/", "/claims", "/claims.csv", "/answers", "/sources", "/search?q=Marker+Lane"):
        response = client.get(path)
        assert response.status_code == 200 and "Quillfeather" not in response.text


def test_the_site_says_that_a_newer_text_was_erased(store, visit):
    see(store, "2026-01-10", page())
    store.erase(see(store, "2026-02-10", page(SECRET)), reason="Personal data.", yes=True)
    for as_of, warned in (("2026-01-31", False), ("", True)):
        shown = visit(store).get("/text", params={"url": URL, "as_of": as_of}).text
        assert ("was erased" in shown) is warned and "Quillfeather" not in shown


@pytest.mark.parametrize("which", [0, 2])
def test_an_answer_that_lost_some_of_its_evidence(demo_store, which):
    saved = answer_id(demo_store)
    snapshot = demo_store.history(POLICY).snapshots[which]
    demo_store.erase(snapshot.id, reason="A court order.", yes=True, copies=True)
    html = demo_store.report(saved).html
    assert NOTICE in words(html, "//header")
    assert "The content removed by 1 recorded erasure" in words(html, "//*[@id='record']")
    assert each(html, "//*[@class='outcome']")[0].startswith("Verified")
    assert "Some of the evidence has been erased." in words(html)


def test_an_unrelated_erasure_is_not_told(demo_store):
    see(demo_store, "2026-01-10", page(SECRET))
    demo_store.erase(URL, reason="Personal data.", yes=True)
    assert "Personal data." not in demo_store.report(OLD).html
