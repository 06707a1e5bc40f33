"""Finding one's way to a passage, a version, a record or a file."""

import pytest
from evidence_store.cli.demo import OLD, POLICY

from tests.audit.tampering import tamper
from tests.calls.wire import put
from tests.providers.made_up import exchange
from tests.support.pages import URL, page, see
from tests.support.reports import answer_id, each, words

THIRTY, FOURTEEN = (f"Refunds are accepted within {days} days." for days in (30, 14))
MONTH = "Shoppers can get refunds for 30 days."


def test_a_search_hit_lands_on_its_passage_in_its_own_version(store, visit):
    see(store, "2026-01-10", page(f"We like you. {THIRTY} Keep the receipt."))
    see(store, "2026-02-10", page("Nothing can be sent back."))
    client = visit(store)
    [link] = each(client.get("/search?q=refunds+accepted").text, "//*[@class='entry']/a/@href")
    html = client.get(link).text
    assert link.endswith("#passage")
    assert each(html, "//*[@id='passage']/mark") == each(html, "//mark") == [THIRTY]


def test_a_date_opens_its_text_and_names_the_version_in_force(store, visit):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-02-10", page(FOURTEEN, effective="1 March 2026"))
    client = visit(store)
    assert each(client.get(f"/report?subject={URL}").text, "//header/form/@action") == ["/text"]
    html = client.get(f"/text?url={URL}&as_of=2026-02-20").text
    assert FOURTEEN in words(html) and "was not the one in force" in html
    assert "On 20 February 2026: version 1, from 10 January 2026" in words(html, "//dl")
    assert "of 10 February 2026: version 2, shown below" in words(html, "//dl")
    [link] = each(html, "//dl//a/@href")
    for path in (link, f"/text?url={URL}&as_of=2026-02-20&in_force=1"):
        html = client.get(path).text
        assert THIRTY in words(html) and "not the one in force" not in html


def test_no_version_is_in_force_once_the_page_is_gone(store, visit):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-02-10", "Not found.", status=404)
    assert "the page was gone" in words(visit(store).get(f"/text?url={URL}").text, "//dl")


def test_the_text_starts_at_the_document_and_has_its_tables(store, visit):
    rows = ["<th>Plan</th><th>Seats</th><th>Fee</th>", "<td>Team</td><td></td><td>9</td>"]
    rows += ["<td>A | B</td><td>5</td><td>7</td>"]
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    see(store, "2026-01-10", page(table))
    html = visit(store).get(f"/text?url={URL}").text
    assert each(html, "//*[@class='captured']/details[not(@open)]/p") == ["Home"]
    assert each(html, "//th") == ["Plan", "Seats", "Fee"]
    assert each(html, "//td") == ["Team", "", "9", "A | B | 5 | 7"]


def test_every_change_between_any_two_versions_can_be_reached(store, visit):
    for month in (1, 2, 3):
        fees = (f"The fee for a parcel of class {n} is {n + month} euros." for n in range(25))
        see(store, f"2026-0{month}-10", page(*fees))
    client = visit(store)
    link = each(client.get(f"/report?subject={URL}").text, "//a[. = 'Show all 25']/@href")[0]
    assert len(each(client.get(link).text, "//*[@class='change']")) == 25
    html = client.get(f"/changes?url={URL}&from=3&to=1").text
    assert (each(html, "//del")[0], each(html, "//ins")[0]) == ("1", "3")
    assert f"diff {URL} --from 2 --to 3" in words(store.report(URL, verify=False).html)
    assert "between 1 and 3" in client.get(f"/changes?url={URL}&from=1&to=9").text


def test_an_opened_citation_shows_its_own_passage_first(store, visit):
    other = "You have 30 days to ask for your money back."
    see(store, "2026-01-10", page(THIRTY, other))
    for quote in (THIRTY, other):
        store.cite(MONTH, url=URL, quote=quote)
    client = visit(store)
    links = each(client.get("/").text, "//*[@id='citations']//*[@class='entry']//a/@href")
    assert [each(client.get(link).text, "//mark")[0] for link in links] == [THIRTY, other]


def test_an_answer_that_rests_on_another_source_is_in_the_queue(store, visit):
    see(store, "2026-01-10", page(THIRTY))
    saved = store.check([{"claim": THIRTY, "url": URL}], save=True).answer_id
    client = visit(store)
    see(store, "2026-01-20", page(THIRTY, "We ship to Norway."))
    assert not each(client.get("/").text, "//*[@id='changed']")
    see(store, "2026-02-10", page(FOURTEEN))
    see(store, "2026-02-10", page(THIRTY), url="https://blog.example/")
    store.authority("blog.example", tier="secondary")
    assert store.govern(THIRTY).verdict == "verified"
    assert "1 of 1 on another source" in words(client.get("/").text, "//*[@id='changed']")
    assert "1 verdict now rests on another source." in words(store.report(saved).html)


def test_every_page_warns_from_a_failed_check_until_one_passes(demo_store, visit):
    client = visit(demo_store)
    paths = ["/", "/claims", f"/report?subject={OLD}", f"/text?url={POLICY}", "/nowhere"]

    def warned():
        return {words(client.get(path).text).startswith("Do not rely") for path in paths}

    tamper(demo_store, "UPDATE record.authorities SET issuer = 'x' || issuer")
    client.get("/integrity?check=1")
    assert warned() == {True}
    assert "FAILED-CHECK-claims" in client.get("/claims.csv").headers["content-disposition"]
    tamper(demo_store, "UPDATE record.authorities SET issuer = issuer[2:]")
    client.get("/integrity?check=1")
    assert warned() == {False}


@pytest.mark.parametrize(("cost", "said"), [({}, "not known"), ({"total": 0.4}, "$0.40")])
def test_a_poll_has_the_cost_of_its_run(store, visit, cost, said):
    for status in ("running", "completed"):
        run = {"id": "run_1", "object": "agent_run", "status": status, "costDollars": cost}
        put(store, exchange(run, endpoint="GET https://api.exa.ai/agent/runs/run_1"))
    client = visit(store)
    pages = [
        words(client.get("/call", params=row).text) for row in store.sql("SELECT id FROM calls")
    ]
    assert [(said in text, "billed" in text) for text in pages] == [(True, False)] * 2


def test_a_failed_answer_names_what_failed_it(store):
    see(store, "2026-01-10", page(THIRTY))
    text = f"{THIRTY} <{URL}>\n\nShipping is free.\n\nWe open at nine. <https://none.example/>"
    html = store.report(store.check(text=text, save=True).answer_id, verify=False).html
    assert "because of claim 2." in words(html, "//*[@id='check']")
    assert each(html, "//*[@id='check']//li") == [
        "No source is named for Shipping is free.",
        "The store had no copy of https://none.example/ from then.",
    ]


def test_downloads_take_the_date_in_the_box_and_are_named(demo_store, visit):
    client = visit(demo_store)
    for path, action in [("/claims", "/claims.csv"), (f"/report?subject={OLD}", "/report.html")]:
        buttons = "//form[.//input[@type='date']]/button/@formaction"
        assert each(client.get(path).text, buttons) == [action]
    query = {"as_of": "2026-02-20", "verdict": "verified", "q": '../"é\r\n'}
    assert client.get("/claims.csv", params=query).headers["content-disposition"] == (
        'attachment; filename="claims-verified--2026-02-20.csv"; '
        "filename*=UTF-8''claims-verified-%C3%A9-2026-02-20.csv"
    )
    saved = client.get("/report.html", params={"subject": POLICY, "as_of": "2026-02-20"})
    name = "source-harbour-example-legal-refunds-2026-02-20.html"
    assert name in saved.headers["content-disposition"]


def test_ids_are_found_and_retracted_answers_listed(demo_store, visit):
    client, answer = visit(demo_store), answer_id(demo_store)
    undone = demo_store.retract(demo_store.signoff(answer).id, reason="Hasty.").id
    snapshot = demo_store.history(POLICY).snapshots[0].id
    for id, link in [
        (answer[:12], f"/report?subject={answer}"),
        (undone, f"/report?subject={answer}"),
        (snapshot, f"/text?snapshot={snapshot}"),
    ]:
        assert each(client.get(f"/search?q={id}").text, "//*[@class='entry']/a/@href")[0] == link
    assert "Check the id" in client.get("/search?q=ans_0123456789").text
    demo_store.retract(answer, reason="Out of date.")
    listed = [answer in client.get(path).text for path in ("/answers", "/answers?retracted=1")]
    assert listed == [False, True]


def test_a_lead_is_shown_whole(store, visit):
    results = [{"url": URL, "text": "Long. " * 500 + "The end."}]
    [call] = store.record({"results": results}, provider="exa", operation="search").calls
    assert "The end." in visit(store).get("/call", params={"id": call.id}).text
