"""What a reviewer records from the site, and who may."""

import shlex

import pytest
from click.testing import CliRunner
from evidence_store.cli import main

from evidence_store import Store
from tests.support.pages import URL, page, see
from tests.support.reports import MARKUP, assert_inert, each, plant_markup, words
from tests.support.reviewing import ORIGIN

THIRTY, MONTH = "Refunds are accepted within 30 days.", "Shoppers can get refunds for 30 days."
HELD = "Refunds are accepted within 720 hours."


@pytest.fixture
def cited(store):
    see(store, "2026-01-10", page(THIRTY))
    return store.cite(MONTH, url=URL, quote=THIRTY)


def ledger(store):
    return [tuple(row.values()) for row in store.sql("SELECT kind, actor FROM record.ledger")]


def test_approving_and_undoing_it(store, cited, dana):
    dana.open(pile="citations")
    assert dana.press("Approve", reason="Read.") == f"Recorded. dana approves {cited.id}."
    assert dana.url.params["pile"] == "citations"
    assert store.govern(MONTH).assurance == "reviewed"
    assert "is retracted" in dana.press("Undo")
    assert store.govern(MONTH).assurance == "asserted"
    assert ledger(store)[-2:] == [("signoff", "dana"), ("retraction", "dana")]


def test_a_second_click_offers_no_undo_of_the_first(store, cited, dana):
    before = dana.open()
    dana.press("Approve")
    dana.html = before
    assert "on record already" in dana.press("Approve")
    assert not each(dana.html, "//aside//button")


def test_the_stores_checks_hold(store, cited, dana):
    dana.open()
    assert "needs a reason" in dana.press("Reject", reason=" ")
    own = Store(store.path, actor="Dana").cite("It is a month.", url=URL, quote=THIRTY)
    assert "someone else must review it" in dana.press("Approve", id=own.id)
    assert "--" not in words(dana.html, "//aside")
    assert not store.sql("FROM signoffs")
    assert own.id not in words(dana.open()) and "1 record of your own waits" in words(dana.html)


def test_a_refusal_keeps_what_was_typed(store, cited, dana):
    dana.open("/text", url=URL)
    typed = {"claim": f"Mine {MARKUP}", "quote": "Refunds are accepted\nnever.", "reason": "Sure."}
    assert dana.press("Supports", **typed).startswith("Nothing was recorded. The quote is not on")
    assert typed.items() <= dana.fields("Supports").items()


def test_confirming_settles_a_citation_that_does_not_count(store, cited, dana):
    assert not store.cite(HELD, url=URL, quote=THIRTY).counts
    dana.open()
    assert "give a reason" in dana.press("Confirm")
    assert dana.press("Confirm", reason="The same.").endswith("for the claim.")
    governing = store.govern(HELD).governing
    assert (governing.actor, governing.confirmation) == ("dana", "The same.")
    assert "held" not in dana.piles()


@pytest.mark.parametrize(
    ("button", "verdict"), [("Supports", "verified"), ("Contradicts", "contradicted")]
)
def test_a_candidate_takes_one_click_and_keeps_the_claims_scope(store, dana, button, verdict):
    see(store, "2026-01-10", page("<h2>Team</h2>", THIRTY))
    said = {"claim": MONTH, "url": URL, "scope": {"plan": "Team"}}
    [claim] = store.check([said], save=True).claims
    dana.open("/report", subject=claim.claim_id)
    dana.press(button, "//*[@class='candidate']")
    assert [row["verdict"] for row in store.sql("FROM governing()")] == [verdict]


def test_one_click_overrides_no_mismatch(store, cited, dana):
    dana.open("/report", subject="Refunds are accepted within 60 days.")
    assert "It does not count: the claim says 60" in dana.press("Supports")
    assert store.govern("Refunds are accepted within 60 days.").verdict == "unverified"


def test_the_place_and_the_version_that_were_shown_are_cited(store, dana):
    parts = "<h2>Shoes</h2>", THIRTY, "<h2>Hats</h2>", THIRTY
    see(store, "2026-01-10", page(*parts))
    see(store, "2026-02-10", page("No refunds are given."))
    dana.open("/text", url=URL, version=1, quote=THIRTY, heading="Hats")
    dana.press("Supports", claim=MONTH)
    governing = store.govern(MONTH, as_of="2026-01-10").governing
    assert (governing.version, governing.passage.headings[-1]) == (1, "Hats")


def test_new_wording_is_cited_in_one_click(store, cited, dana):
    see(store, "2026-02-10", page("Refunds are gladly accepted within 30 days."))
    assert each(dana.open("/report", subject=cited.claim_id), "//*[@class='outcome']") == [
        "Superseded (asserted)"
    ]
    dana.press("Supports")
    assert each(dana.html, "//*[@class='outcome']") == ["Verified (asserted)"]


def test_rating_and_overruling(store, cited, dana):
    wall = see(store, "2026-02-10", "Try later.", status=503)
    dana.open()
    dana.press("Official", issuer="Shop Ltd", reason="Its imprint.")
    [rule] = store.authorities()
    assert (rule.prefix, rule.tier, rule.issuer) == ("shop.example", "official", "Shop Ltd")
    dana.open("/report", subject=URL)
    dana.press("Original")
    assert [(rule.tier, rule.issuer) for rule in store.authorities()] == [("original", "Shop Ltd")]
    assert "This copy does not count" in dana.open("/text", snapshot=wall)
    assert dana.press("Gone", reason="The shop closed.") == f"Recorded. {wall} is gone."
    assert store.govern(MONTH).verdict == "superseded"


def test_text_in_forms_stays_text_and_comes_back_whole(store, dana):
    for path, query in plant_markup(store):
        assert_inert(dana.open(path, **query).partition("<script>// Copies")[0])
    see(store, "2026-01-10", page(THIRTY))
    claim = "Refunds are \u202eaccepted for 30 days."
    dana.open("/report", subject=claim)
    dana.press("Supports")
    assert store.govern(claim).claim_id


@pytest.mark.parametrize(
    ("headers", "changed"),
    [
        ({}, {}),
        ({"Origin": "null"}, {}),
        ({"Origin": "https://elsewhere.example", "Sec-Fetch-Site": "cross-site"}, {}),
        ({"Origin": "http://127.0.0.1:9000"}, {}),
        ({"Origin": ORIGIN, "Sec-Fetch-Site": "same-site"}, {}),
        ({"Origin": ORIGIN}, {"token": ""}),
        ({"Origin": ORIGIN}, {"token": "wröng"}),
    ],
)
def test_only_the_sites_own_forms_write(store, cited, dana, headers, changed):
    dana.open()
    refused = dana.client.post("/act", data=dana.fields("Approve") | changed, headers=headers)
    assert refused.status_code == 403 and dana.access.secret not in refused.text
    assert not store.sql("FROM signoffs")


def test_without_the_secret_there_are_no_forms(store, cited, dana, visit):
    for path, status in [("/", 200), (f"/text?url={URL}", 200), ("/wrong/", 404), ("/é/text", 404)]:
        response = dana.client.get(path)
        assert response.status_code == status and "set-cookie" not in response.headers
        assert dana.access.secret not in response.text and dana.access.token not in response.text
        assert not each(response.text, "//form[@method] | //script")
    dana.open()
    sent = visit(store).post("/act", data=dana.fields("Approve"), headers={"Origin": ORIGIN})
    assert sent.status_code == 405


def test_a_reviewer_stays_under_the_secret_and_no_download_has_it(store, cited, dana):
    see(store, "2026-02-10", page("No refunds are given."))
    pages = [("/", {}), ("/claims", {}), ("/search", {"q": "refunds"}), ("/text", {"url": URL})]
    for path, query in [*pages, *(("/report", {"subject": s}) for s in (URL, cited.id))]:
        links = each(dana.open(path, **query), "//@href | //@action | //@formaction")
        assert {a for a in links if a[0] == "/" and not a.startswith(dana.access.root)} <= {"/act"}
    saved = dana.open("/report.html", subject=cited.id)
    assert not [s for s in (dana.access.secret, dana.access.token, str(store.path)) if s in saved]
    dana.open()
    dana.press("Mark as seen", back="//elsewhere.example/")
    assert dana.url.path == f"{dana.access.root}/"


def test_the_commands_of_a_site_that_only_reads_run_as_shown(new_store, tmp_path, visit):
    store = new_store(tmp_path / "Dana's $store")
    see(store, "2026-01-10", page(THIRTY))
    store.cite(MONTH, url=URL, quote=THIRTY)
    store.cite(HELD, url=URL, quote=THIRTY)
    client = visit(store)
    lines = each(client.get("/").text, "//*[@class='commands']/code[1]")
    lines += each(client.get(f"/report?subject={MONTH}").text, "//dd/code[@class='command']")
    assert len(lines) == 4
    for line in lines:
        ran = CliRunner().invoke(main, shlex.split(line.replace("TIER", "official"))[1:])
        assert ran.exit_code == 0, (line, ran.output)
    assert (store.govern(MONTH).assurance, store.govern(HELD).verdict) == ("reviewed", "verified")
    assert store.authorities()


def test_a_matrixs_cell_is_settled_by_its_best_passage_or_an_absence(store, dana):
    store.authority("shop.example", tier="official", issuer="Shop")
    see(store, "2026-01-10", page("We never train anything on it.", THIRTY))
    statements = [
        "{issuer} may train large language models with content uploaded by business customers.",
        "{issuer} sells gift vouchers.",
    ]
    made = store.matrix(statements, save=True)
    trains, vouchers = made.cells

    def answers():
        return [cell.answer for cell in store.matrix(statements).cells]

    assert each(dana.open("/report", subject=trains.claim_id), "//mark")[0] == trains.quote
    dana.press("Contradicts")
    dana.open("/report", subject=vouchers.claim_id)
    said = dana.press("Says nothing on this", reason="I read it all.")
    assert f"version 1 of {URL} says nothing" in said and "I read it all." in words(dana.html)
    assert answers() == ["no", "not_stated"] and "conflict" not in dana.piles()
    dana.open("/report", subject=vouchers.claim_id)
    dana.press("Retract", reason="Too hasty.")
    assert answers() == ["no", "unknown"]
    dana.open("/report", subject=made.answer_id)
    assert dana.press("Approve") == f"Recorded. dana approves {made.answer_id}."


def test_an_absence_waits_for_review_while_its_version_is_in_force(store, cited, dana):
    first, _ = (store.cite(c, url=URL, absent=True) for c in ("Pets may come.", "Tea is free."))
    dana.open(pile="absences")
    assert dana.press("Approve") == f"Recorded. dana approves {first.id}."
    assert "absences" in dana.piles()
    see(store, "2026-02-10", page(THIRTY, "We ship to Norway."))
    assert "absences" not in dana.piles()


def test_noise_is_ignored_and_stays_on_view(store, dana):
    for month, days in [(1, 30), (2, 14), (3, 14)]:
        parts = f"Refunds take {days} days.", f"This page (v2.0) was read {month * 17} times."
        see(store, f"2026-0{month}-10", page(*parts))
    store.cite("Refunds take 14 days.", url=URL, quote="Refunds take 14 days.")
    assert len(each(dana.open("/changes", url=URL, to=2), "//button[. = 'Ignore']")) == 1
    assert "matches any text" in dana.press("Ignore", text=".*", reason="A counter.")
    assert dana.fields("Ignore")["text"] == ".*"
    dana.open("/changes", url=URL, to=2)
    assert "ignores 2 of the changes" in dana.press("Ignore", reason="A counter.")
    assert "Ignored as noise" in words(dana.html, "//*[@id='change-2']")
    dana.press("Retract", reason="It matters.")
    assert "Ignored as noise" not in dana.html
