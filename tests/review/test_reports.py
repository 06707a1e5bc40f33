import subprocess
import sys
from datetime import UTC, datetime

import pytest
from evidence_store.cli.demo import BLOG, LIMIT, NEW, OLD, POLICY

from evidence_store import InputError, Store
from evidence_store.models.claims import Verdict
from evidence_store.review.words import WORDS
from tests.support.commands import Runner
from tests.support.pages import URL, ingest, page, see
from tests.support.reports import answer_id, each, words

THIRTY, FOURTEEN = "Refunds are accepted within 30 days.", "Refunds are accepted within 14 days."


def report(store, subject, **options):
    return store.report(subject, verify=False, **options).html


def outcomes(html):
    return each(html, "//*[@class='outcome']")


def test_an_answer_then_and_now(demo_store):
    made = demo_store.report(answer_id(demo_store))
    assert (made.kind, made.subject, made.intact) == ("answer", answer_id(demo_store), True)
    html, text = made.html, words(made.html)
    assert outcomes(html) == [
        "Verified (asserted)",
        "Superseded (asserted)",
        *["Verified (quoted)"] * 2,
    ]
    assert each(html, "//*[@id='claim-1']//mark") == [
        "You can return an order for a full refund within 30 days of delivery."
    ]
    assert (each(html, "//del"), each(html, "//ins")) == (["30"], ["14"])
    for said in [
        "1 verdict has changed.",
        "We want you to like what you bought. You can return",
        "Original, issued by Harbour. Set by demo-agent",
        "Version 2, from 1 March 2026 (by the date that the page states)",
        "No one has signed this answer off.",
        "No problem found.",
        "shows only against a signed checkpoint",
        "What this report does not prove",
    ]:
        assert said in text
    assert BLOG in words(html, "//*[@class='others']")
    assert each(html, "//*[@id='trail']//mark") == [
        "Harbour gives you 30 days to send an order back."
    ]


def test_the_chain_runs_from_call_to_passage(demo_store):
    chain = words(report(demo_store, OLD), "(//*[@class='chain'])[1]")
    copy = demo_store.govern(OLD).governing
    steps = ["Exa search for Harbour refund window", "Cost: $0.007", "Lead: result 1", "is stale"]
    steps += ["Text on page: failed", copy.sha256, "within 30 days of delivery.", copy.citation_id]
    rest = chain
    for step in steps:
        _, found, rest = rest.partition(step)
        assert found, step
    assert BLOG not in chain


def test_a_claim_goes_by_its_words_its_id_or_a_citations(demo_store):
    ruling = demo_store.govern(OLD)
    for subject in (OLD, ruling.claim_id, ruling.governing.citation_id[:13]):
        made = demo_store.report(subject, verify=False)
        assert (made.kind, made.subject, made.title) == ("claim", ruling.claim_id, OLD)
        assert outcomes(made.html) == ["Superseded (asserted)"]


def test_a_report_holds_nothing_of_other_claims_or_answers(demo_store):
    other = demo_store.govern(NEW)
    Store(demo_store.path, actor="bob").signoff(other.governing.citation_id, reason="Zebra.")
    unrelated = [NEW, other.claim_id, other.governing.citation_id, "Zebra", "bob", "api/limits"]
    html = report(demo_store, answer_id(demo_store))
    assert [each for each in unrelated if each in html] == []
    html = report(demo_store, OLD) + report(demo_store, "Harbour refunds orders within 60 days.")
    assert [each for each in [*unrelated[:5], answer_id(demo_store)] if each in html] == []


def test_a_claim_that_nothing_backs_shows_what_was_not_counted(demo_store):
    html = report(demo_store, LIMIT, scope={"operation": "CreateRefund"}, as_of="2026-03-25")
    assert outcomes(html) == ["Unverified", "Unverified"]
    assert "But the claim says 1,000, the page says 60." in words(html)
    assert not each(html, "//mark")
    assert outcomes(report(demo_store, "Zebras migrate.")) == ["No evidence"]


def test_wording_that_has_not_started_is_the_newer_side(demo_store):
    html = report(demo_store, NEW, as_of="2026-02-20")
    assert outcomes(html) == ["Not yet effective (asserted)", "Verified (asserted)"]
    assert (each(html, "//del"), each(html, "//ins")) == (["30"], ["14"])


def test_hindsight_shows_that_an_answer_was_wrong_when_given(store):
    see(store, "2026-01-10", page(THIRTY))
    saved = store.check([{"claim": THIRTY, "url": URL}], as_of="2026-03-01", save=True).answer_id
    see(store, "2026-02-01", page(FOURTEEN))
    see(store, "2025-06-01", page("Parcels leave on Mondays."))
    html = report(store, saved)
    assert outcomes(html) == ["Verified (quoted)", "Superseded (quoted)"]
    assert "With hindsight the verdict for 1 March 2026 is superseded" in words(html)
    assert "It was numbered version 1 then." in words(html)
    assert each(html, "//*[@class='spells']//b") == [
        "Not there",
        "On the page",
        "Worded differently",
    ]


def test_an_answer_is_held_to_its_own_demands(store):
    see(store, "2026-01-10", page(THIRTY))
    claims = [{"claim": THIRTY, "url": URL}]
    html = report(store, store.check(claims, as_of="2026-01-11", max_age="2d", save=True).answer_id)
    assert outcomes(html) == ["Verified (quoted)", "Unverified (quoted)"]
    assert "at most 2 days old" in words(html)
    assert "hindsight" not in html


def test_corrections_and_signoffs_are_set_apart_from_what_was_known(store):
    snapshot = see(store, "2026-01-10", page(THIRTY))
    cited = store.cite("You have 30 days.", url=URL, quote=THIRTY)
    store.authority("shop.example", tier="official")
    known_at = datetime.now(UTC)
    bob = Store(store.path, actor="bob")
    bob.authority("shop.example", tier="secondary", reason="A reseller.")
    bob.effective(snapshot, from_="2026-01-01", reason="Its newsletter.")
    bob.supersede(URL, by="https://shop.example/new", from_="2090-01-01")
    bob.signoff(cited.id, reject=True, reason="Another product.")
    bob.overrule(snapshot, quality="blocked", reason="A wall.")
    bob.retract(snapshot, reason="The wrong file.")
    html = report(store, cited.id, known_at=known_at)
    assert outcomes(html) == ["Verified (asserted)", "Unverified"]
    before, _, since = words(html, "//*[@id='trail']").partition("Recorded since")
    assert "alice cited" in before and "bob" not in before
    for said in ["A reseller.", "Its newsletter.", "replaces", "bob rejected", "A wall."]:
        assert said in since
    assert "bob retracted the snapshot" in since
    assert "Official. Set by alice" in words(html, "//*[@class='finding']")
    assert "(since retracted)" in words(html)


def test_a_retracted_answer_says_so_first(demo_store):
    id = answer_id(demo_store)
    demo_store.signoff(id)
    demo_store.retract(id, reason="Out of date.")
    html = report(demo_store, id)
    assert "This answer has been retracted." in words(html, "//header")
    assert "Approved by alice" in words(html)


def test_a_source_shows_its_changes_and_its_claims(demo_store):
    made = demo_store.report("harbour.example/legal/refunds", as_of="2026-02-20", verify=False)
    assert (made.kind, made.subject) == ("source", POLICY)
    assert "30" in each(made.html, "//del") and "14" in each(made.html, "//ins")
    assert f"{NEW} Not yet effective (asserted) {OLD} Verified (asserted)" in words(
        made.html, "//td"
    )


def test_a_source_as_it_was_known(store):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-03-10", page(FOURTEEN))
    known_at = datetime.now(UTC)
    see(store, "2026-02-10", page("Refunds are accepted within 21 days."))
    assert each(report(store, URL, known_at=known_at), "//ins") == ["14"]
    assert each(report(store, URL), "//ins") == ["14", "21"]


def test_the_timeline_names_all_that_it_draws(store):
    see(store, "2026-01-10", page(THIRTY))
    see(store, "2026-02-01", "Try later.", status=503)
    see(store, "2026-03-10", page(FOURTEEN))
    see(store, "2026-04-01", page("No refunds are given.", effective="1 May 2026"))
    see(store, "2026-06-01", "Not found.", status=404)
    drawn = each(report(store, URL), "//*[@class='timeline']//title")
    assert {
        "Version 1 seen: 10 January 2026, 12:00 UTC",
        "Version 2 governs: 10 March 2026 to 1 May 2026",
        "Either version may have governed: 10 January 2026 to 10 March 2026",
        "Changed unseen to version 3: 10 March 2026 to 1 April 2026",
        "Effective date (1 May 2026): 1 May 2026",
        "Fetch failed (error): 1 February 2026, 12:00 UTC",
    } <= set(drawn)
    assert [title for title in drawn if title.startswith("The page was gone: 1 June 2026")]


@pytest.mark.parametrize("as_of", ["0001-01-01", "2026-01-10T12:00Z", "2026-01-11", "9999-12-31"])
def test_the_timeline_holds_any_date(store, as_of):
    see(store, "2026-01-10", page(THIRTY))
    places = each(report(store, URL, as_of=as_of), "//*[@class='timeline']//@x[contains(., '%')]")
    assert places and all(0 <= float(x.removesuffix("%")) <= 100 for x in places)


def test_pages_with_no_time_or_no_content(store):
    ingest(store, page(THIRTY), url=URL)
    store.cite(THIRTY, url=URL, quote=THIRTY)
    assert "only without a time" in words(report(store, THIRTY))
    see(store, "2026-01-10", "Try later.", url="https://down.example/", status=503)
    assert "no usable copy" in words(report(store, "https://down.example/"))


def test_an_unchecked_record_is_not_called_intact(demo_store):
    made = demo_store.report(OLD, verify=False)
    assert made.intact is None
    assert words(made.html, "//*[@id='record']/p").startswith("Not checked.")
    assert "No alteration" not in words(made.html, "//header")


def test_a_damaged_store_is_the_first_thing_said(demo_store, tmp_path):
    next((demo_store.path / "objects").rglob("*.zst")).write_bytes(b"swapped")
    Runner(demo_store)("report", OLD, "-o", tmp_path / "report.html", status=1)
    text = words((tmp_path / "report.html").read_text("utf-8"))
    assert text.startswith("Do not rely on this report.")
    assert "1 problem found." in text


def test_the_command_writes_what_the_library_returns(demo_store, tmp_path):
    run, path = Runner(demo_store), tmp_path / "report.html"
    assert run.json("report", OLD, "--no-verify", "-o", path)["html"] == path.read_text("utf-8")
    refused = run("report", OLD, "-o", demo_store.path / "evidence.duckdb", status=2)
    assert "inside the store" in refused.stderr


def test_bad_subjects_name_the_fix(demo_store):
    snapshot = demo_store.history(POLICY).snapshots[0].id
    for subject, options, fix in [
        (" ", {}, "Give a sentence"),
        ("ans_0123456789", {}, "Check the id"),
        (snapshot, {}, "Give the id of a claim or citation or judgement or answer"),
        ("https://unknown.example/", {}, "Fetch it"),
        ("ftp://harbour.example/", {}, "not a web address"),
        (POLICY, {"scope": {"plan": "Pro"}}, "Leave out --scope"),
        (answer_id(demo_store), {"as_of": "2026-03-01"}, "Leave out --as-of"),
    ]:
        with pytest.raises(InputError, match=fix):
            demo_store.report(subject, **options)


def test_every_verdict_has_plain_words():
    assert set(WORDS["verdict"]) == set(Verdict)


def test_the_store_loads_no_templates_until_it_reports():
    code = "import sys; from evidence_store import Store; sys.exit('jinja2' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_checkpoint_is_credited_with_no_more_than_it_covers(demo_store, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))  # so that there is no default key
    note = tmp_path / "checkpoint.txt"
    kept = demo_store.checkpoint(note, key=tmp_path / "key")
    demo_store.signoff(answer_id(demo_store))
    said = words(demo_store.report(OLD, against=note, key=kept.key).html, "//*[@id='record']")
    assert f"Entries 1 to {kept.size} are those of a signed checkpoint" in said
    assert f"Whether the entries after {kept.size} were rewritten" in said
    assert "which anyone could have made" in words(demo_store.report(OLD, against=note).html)
    with pytest.raises(InputError, match="Leave out --no-verify"):
        demo_store.report(OLD, against=note, verify=False)
