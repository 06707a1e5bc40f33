"""What a reviewer is told when a saved matrix's vendors change their terms. All are made up."""

import csv
import json

import pytest

from evidence_store import Store
from evidence_store.db import _plans
from evidence_store.db.reader import Reader
from tests.review.test_vendors import ACME, DUNE, MAY, OTHER, SOON, TRAINS, WILL_NOT, claim, vendor
from tests.support.judges import Scripted
from tests.support.pages import page, see
from tests.support.reports import words

DESPITE = "Despite section 2, we train AI models on content from Free and Team plans."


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


def test_a_no_beside_new_wording_is_queued_for_each_new_version(store, refusal, dana):
    assert "reworded" not in dana.piles()
    for month, new in [(2, OTHER), (3, DESPITE)]:
        see(store, f"2026-0{month}-10", page(WILL_NOT, new), url=ACME)
        [cell] = store.matrix([TRAINS]).cells
        assert (cell.answer, cell.caveats.count("new_wording")) == ("no", 1)
        assert words(dana.open(pile="reworded")).count(claim("Acme")) == 1
        dana.press("Mark as seen")
        assert "reworded" not in dana.piles()


@pytest.mark.parametrize("is_reviewed", [False, True])
def test_a_judge_does_not_extend_a_review_to_new_wording(store, refusal, dana, is_reviewed):
    reviewer = Store(store.path, actor="dana")
    if is_reviewed:
        reviewer.signoff(refusal)
    far = page(WILL_NOT).replace("</h1>", f"</h1><p>{DESPITE}</p>")
    see(store, "2026-02-10", far, url=ACME)
    judge = Scripted(contradicts=[(claim("Acme"), WILL_NOT)])
    [cell] = judge.on(store).matrix([TRAINS], save=True).cells
    assert (cell.answer, "new_wording" in cell.caveats) == ("no", is_reviewed)
    assert ("reworded" in dana.piles()) is is_reviewed
    reviewer.signoff(store.cite(claim("Acme"), url=ACME, quote=WILL_NOT, contradicts=True).id)
    [cell] = store.matrix([TRAINS]).cells
    assert cell.assurance == "reviewed" and "new_wording" not in cell.caveats


def test_each_quote_of_a_mixed_cell_has_its_own_source(store, refusal, run, tmp_path):
    ai, dropped = (f"https://acme.example/{name}" for name in ("ai", "addendum"))
    for url in (ai, dropped):
        see(store, "2026-01-10", page(MAY), url=url)
        store.cite(claim("Acme"), url=url, quote=MAY)
    see(store, "2026-02-10", page(OTHER), url=dropped)

    def printed(*options):
        return run("matrix", "-", *options, input=TRAINS).stdout

    [row] = csv.DictReader(printed("--format", "csv").splitlines())
    for cell in (row, *json.loads(printed("--json"))["cells"]):
        assert (cell["answer"], cell["url"], cell["quote"]) == ("mixed", ai, MAY)
        assert (cell["counter_url"], cell["counter_quote"]) == (ACME, WILL_NOT)
    told = f'{ai}, version 1 "{MAY}" but {ACME}, version 1 "{WILL_NOT}"'
    assert told in " ".join(printed().split())
    printed("-o", tmp_path / "m.html")
    shown = words((tmp_path / "m.html").read_text("utf-8"))
    assert f"{MAY} {ai}, version 1" in shown and f"{WILL_NOT} {ACME}, version 1" in shown


def test_an_approval_says_when_cells_changed_after_it(store, refusal, dana, run, tmp_path):
    id, path = store.matrix([TRAINS], save=True).answer_id, tmp_path / "matrix.zip"

    def warnings():
        made = run("bundle", id, "-o", path, "--key", tmp_path / "key")
        printed = [each.stdout for each in (made, run("verify", path), run("answer", id))]
        return [
            *("1 cell changed since this approval" in each for each in printed),
            "approved, before 1 cell changed" in words(dana.open("/answers")),
            "1 cell has changed since that approval" in words(dana.open("/report", subject=id)),
        ]

    reviewer = Store(store.path, actor="dana")
    reviewer.signoff(id)
    assert not reviewer.signoff(id).added
    see(store, "2026-02-10", page(MAY), url=ACME)
    assert all(warnings())
    dana.press("Approve")
    assert not any(warnings())  # though the cell differs from what was saved


def test_an_approval_says_when_verdicts_changed_after_it(store, dana, run, tmp_path):
    see(store, "2026-01-10", page(OTHER), url=ACME)
    id = store.check([{"claim": OTHER, "url": ACME}], save=True).answer_id
    Store(store.path, actor="dana").signoff(id)
    assert "since that approval" not in words(store.report(id).html)
    see(store, "2026-02-10", page(MAY), url=ACME)
    assert "1 verdict has changed since that approval" in words(store.report(id).html)
    assert "approved, before 1 verdict changed" in words(dana.open(pile="changed"))
    run("bundle", id, "-o", tmp_path / "b.zip", "--key", tmp_path / "key")
    assert "1 verdict changed since this approval" in run("verify", tmp_path / "b.zip").stdout


def test_an_approval_is_outdated_by_a_change_to_the_answers_own_date(store):
    see(store, "2026-01-10", page(OTHER), url=ACME)
    second = see(store, "2026-06-10", page(MAY, effective="10 June 2026"), url=ACME)
    id = store.check([{"claim": OTHER, "url": ACME}], as_of="2026-03-01", save=True).answer_id
    Store(store.path, actor="dana").signoff(id)
    assert "since that approval" not in words(store.report(id).html)
    store.effective(second, from_="2026-02-01", reason="Announced by email")
    assert "1 verdict has changed since that approval" in words(store.report(id).html)


def test_an_edit_to_an_announced_version_comes_back_to_the_queue(store, refusal, dana):
    for month, parts in [(2, [WILL_NOT, OTHER]), (3, [WILL_NOT, DESPITE]), (4, [MAY])]:
        see(store, f"2026-0{month}-10", page(*parts, effective=f"{SOON:%d %B %Y}"), url=ACME)
        listed = words(dana.open(pile="announced"))
        assert claim("Acme") in listed and ("becomes unknown" in listed) is (parts == [MAY])
        dana.press("Mark as seen")
        assert "announced" not in dana.piles()


def test_a_cell_says_what_it_becomes(store, refusal, dana, run, tmp_path):
    see(store, "2026-02-10", page(MAY, effective=f"{SOON:%d %B %Y}"), url=ACME)
    store.cite(claim("Acme"), url=ACME, quote=MAY)
    saved = store.matrix([TRAINS], save=True)
    assert (saved.cells[0].answer, saved.cells[0].becomes) == ("no", "yes")
    grid = words(dana.open("/report", subject=saved.answer_id), "//table[@class='grid']")
    assert "becomes yes" in grid and "becomes yes" in words(dana.open(pile="announced"))
    assert f"{SOON:%Y-%m-%d}, becomes yes" in run("matrix", "-", input=TRAINS).stdout
    run("bundle", saved.answer_id, "-o", tmp_path / "b.zip", "--key", tmp_path / "key")
    assert "becomes yes" in " ".join(run("verify", tmp_path / "b.zip").stdout.split())


def test_open_cells_are_queued_until_seen_settled_or_retracted(store, dana):
    for name in ("Acme", "Bolt", "Dune"):
        vendor(store, name, "2026-01-10", OTHER)
    saved = store.matrix([TRAINS], save=True)

    def listed():
        shown = words(dana.open(pile="open"))
        return [name for name in ("Acme", "Bolt", "Dune") if claim(name) in shown]

    store.cite(saved.cells[2].claim_id, url=DUNE, absent=True)
    assert listed() == ["Acme", "Bolt"]
    for _ in range(2):
        dana.press("Mark as seen")
    assert listed() == []
    see(store, "2026-02-10", page(DESPITE), url=ACME)
    see(store, "2026-02-10", page(DESPITE), url=DUNE)
    assert listed() == ["Acme"] and claim("Dune") in words(dana.open(pile="lapsed"))
    store.retract(saved.answer_id, reason="We have left them.")
    assert listed() == []


def test_a_cell_that_is_open_in_the_past_leads_to_that_date(store, refusal, dana):
    assert "open" not in dana.piles()
    store.matrix([TRAINS], as_of=["2025-06-01", "today"], save=True)
    html = dana.open(pile="open")
    assert "Open on 1 June 2025" in words(html) and "as_of=2025-06-01" in html


def test_cells_that_were_seen_add_no_query_each(store, dana, monkeypatch):
    vendor(store, "Acme", "2026-01-10", OTHER)
    saved = store.matrix([f"{{issuer}} ships in {n} days." for n in range(2, 8)], save=True)
    asked, counts = [], []
    for owner, name in [(Reader, "_execute"), (_plans, "run")]:
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real: asked.append(1) or real(*given))
    for cells in (saved.cells[:1], saved.cells[1:]):
        for cell in cells:
            store.mark_seen(cell.claim_id)
        asked.clear()
        dana.open()
        counts.append(len(asked))
    assert counts[1] < counts[0] + 5 and "open" not in dana.piles()


def test_a_passage_to_sign_off_says_that_its_page_has_changed(store, refusal, dana):
    assert "changed since this copy" not in words(dana.open(pile="citations"))
    see(store, "2026-02-10", page(WILL_NOT, DESPITE), url=ACME)
    for html in (dana.open(pile="citations"), dana.open("/report", subject=refusal)):
        assert "changed since this copy. The passage stands in version 2" in words(html)


@pytest.mark.parametrize(
    ("after", "warns"),
    [
        (["This promise does not apply to free accounts.", OTHER], True),
        ([OTHER, "Bicycles come assembled."], False),
    ],
)
def test_a_judge_does_not_lift_the_warning_beside_its_passage(store, dana, after, warns):
    judged = Scripted(contradicts=[(claim("Acme"), WILL_NOT)]).on(store)
    vendor(store, "Acme", "2026-01-10", WILL_NOT, OTHER)
    judged.matrix([TRAINS], save=True)
    see(store, "2026-02-10", page(WILL_NOT, *after), url=ACME)
    judged.judge()
    [cell] = judged.matrix([TRAINS]).cells
    assert (cell.answer, "new_wording" in cell.caveats) == ("no", warns)
    assert ("reworded" in dana.piles()) is warns
    assert "have it judged" not in store.govern(cell.claim_id).next_step
    again = store.cite(claim("Acme"), url=ACME, quote=WILL_NOT, contradicts=True)
    Store(store.path, actor="dana").signoff(again.id)
    assert "reworded" not in dana.piles()


def test_an_answer_is_queued_when_only_a_page_that_it_does_not_link_backs_it(
    store, dana, run, tmp_path
):
    for url in (ACME, DUNE):
        see(store, "2026-01-10", page(WILL_NOT), url=url)
    checked = store.check([{"claim": WILL_NOT, "url": DUNE}], save=True)
    id = checked.answer_id
    assert checked.ok and checked.claims[0].governing.url == ACME
    assert "changed" not in dana.piles() and "linked page" not in run("answer", id).stdout

    see(store, "2026-02-10", page(OTHER), url=DUNE)
    assert "1 of 1 on another source" in words(dana.open(pile="changed"))
    assert "1 verdict now rests on another source" in words(store.report(id).html)
    printed = " ".join(run("answer", id).stdout.split())
    assert "The linked page does not." in printed and "1 verdict rests only on a page" in printed
    run("bundle", id, "-o", tmp_path / "b.zip", "--key", tmp_path / "key")
    assert "wrong_link" in run("verify", tmp_path / "b.zip").stdout

    dana.press("Mark as seen")
    store.check([{"claim": WILL_NOT, "url": DUNE}], save=True)  # it fails at once, so is no news
    assert "changed" not in dana.piles()


def test_an_answer_is_queued_for_either_link_of_the_same_sentence(store, dana):
    for url in (ACME, DUNE):
        see(store, "2026-01-10", page(WILL_NOT), url=url)
    assert store.check([{"claim": WILL_NOT, "url": url} for url in (DUNE, ACME)], save=True).ok
    see(store, "2026-02-10", page(OTHER), url=DUNE)
    assert "1 of 2 on another source" in words(dana.open(pile="changed"))
