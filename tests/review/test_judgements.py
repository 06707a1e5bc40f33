"""Reports and the site say what a verdict rests on."""

import csv
import io

import pytest

from evidence_store import Store
from tests.support.judged import ASSERTED, DOUBTED, JOINED, LEAD, MONTH, PETS, judged_shop
from tests.support.pages import URL
from tests.support.reports import each, words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shop(new_store):
    return judged_shop(new_store())


def found_passage(store):
    return store.govern(MONTH, as_of="2026-02-01").governing.judgement.id


def test_every_badge_has_its_assurance(shop, visit):
    client = visit(shop[0])
    for path in ("/claims", f"/report?subject={URL}", "/search?q=parking+dogs+shoppers"):
        assert set(each(client.get(path).text, "//*[@data-assurance]")) == {
            "Verified (asserted)",
            "Verified (judged)",
            "Superseded (judged)",
        }, path
    rows = csv.DictReader(io.StringIO(client.get("/claims.csv").text))
    assert {row["claim"]: (row["assurance"], bool(row["judge"])) for row in rows} == {
        ASSERTED: ("asserted", False),
        DOUBTED: ("", False),
        JOINED: ("judged", True),
        MONTH: ("judged", True),
    }


def test_an_asserted_verdict_says_so(shop):
    assert "On the citer’s word alone" in words(shop[0].report(ASSERTED, verify=False).html)


def test_a_joined_passage_shows_all_its_parts(shop):
    html = shop[0].report(JOINED, verify=False).html
    assert each(html, "//*[@class='finding']//mark") == [PETS, LEAD]
    assert "joins 2 places" in words(html)
    assert "shopkeeper found that the passage supports the claim" in words(html)


def test_a_dated_claim_stays_about_its_date(shop, visit):
    store, answer = shop
    html = store.report(answer, verify=False).html
    assert each(html, "//*[@class='outcome']") == ["Verified (judged)"] * 2
    assert words(html).count("· about 1 February 2026") == 2
    assert each(html, "//*[@class='spells']/li/@class") == ["present", "altered"]
    assert "No verdict changed" in visit(store).get("/answers").text


def test_a_judgements_id_names_its_claim(shop):
    assert shop[0].report(found_passage(shop[0]), verify=False).title == MONTH


def test_the_queue_gives_the_judges_reason(shop, visit):
    [held] = each(visit(shop[0]).get("/").text, "//*[@id='held']//li")
    assert DOUBTED in held
    assert "does not settle the claim" in held


def test_a_review_takes_a_judgement_from_the_queue_to_the_trail(store, visit):
    store, answer = judged_shop(store)
    id, commands = found_passage(store), "//*[@id='judgements']//*[@class='command']"
    client = visit(store)
    approve, _ = each(client.get("/").text, commands)
    assert approve.startswith(f"evidence-store signoff {id} --actor NAME --store ")
    Store(store.path, actor="dana").signoff(id)
    assert each(client.get("/").text, commands) == []
    html = store.report(answer, verify=False).html
    assert each(html, "//*[@class='outcome']") == ["Verified (judged)", "Verified (reviewed)"]
    assert f"dana approved the judgement {id}" in words(html)
