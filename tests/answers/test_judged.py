"""`check` of an answer in its own words."""

import pytest

from evidence_store import Store
from tests.support.judges import Scripted
from tests.support.pages import URL, page, see

THIRTY, FOURTEEN = (f"You can return goods for a refund within {n} days." for n in (30, 14))
SHIPPING, CARDS = "We ship to Norway for free.", "Gift cards cannot be returned."
WAS, IS = (f"The refund window is {n} days." for n in (30, 14))
FREE, FALSE = "Delivery to Norway costs nothing.", "You may return gift cards."


@pytest.fixture
def judging(store):
    see(store, "2026-01-10", page(THIRTY, SHIPPING, CARDS))
    see(store, "2026-02-10", page(FOURTEEN, SHIPPING, CARDS, effective="1 March 2026"))
    supports = [(WAS, THIRTY), (IS, FOURTEEN), (FREE, SHIPPING)]
    return Scripted(supports, [(FALSE, CARDS)]).on(store)


def test_sentences_need_a_link_or_nothing_and_a_remark_fails_nothing(store, judging):
    answer = f"Here is the short answer. {IS} [1] {FREE}\n\n[1]: {URL}"
    checked = judging.check(text=answer)
    assert (checked.ok, checked.remarks, checked.uncited) == (
        True,
        ("Here is the short answer.",),
        (),
    )
    assert [c.governing.passage.exact for c in checked.claims] == [FOURTEEN, SHIPPING]
    assert not store.sql("FROM claims")
    assert not store.check(text=answer).ok
    assert not judging.check(text=answer, min_assurance="quoted").ok


def test_an_unlinked_sentence_fails_if_it_is_contradicted_or_unbacked(judging):
    checked = judging.check(text=f"{IS} <{URL}> {FALSE} The shop is in Oslo.", allow_uncited=True)
    assert [claim.verdict for claim in checked.claims] == ["verified", "contradicted"]
    assert (checked.ok, checked.uncited) == (False, ("The shop is in Oslo.",))


def test_a_saved_answer_has_the_same_verdicts_in_sql(store, judging):
    claims = [
        {"claim": IS, "url": URL, "quote": FOURTEEN},
        {"claim": FREE},
        {"claim": FALSE, "url": URL},
        {"claim": "Returns are collected from home.", "url": URL},
    ]
    rehearsed, saved = judging.check(claims), judging.check(claims, save=True)
    assert rehearsed.claims[0].governing.judgement.id is None
    expected = [(c.claim, c.verdict, c.assurance) for c in rehearsed.claims]
    assert [verdict for _, verdict, _ in expected] == [
        "verified",
        "verified",
        "contradicted",
        "unverified",
    ]
    for view in ("verdicts", "answer_claims"):
        rows = store.sql(f"SELECT claim, verdict, assurance FROM {view}")
        assert sorted(tuple(row.values()) for row in rows) == sorted(expected)
    assert not store.answer(saved.answer_id).changed
    assert judging.check(claims, save=True).answer_id == saved.answer_id


def test_a_claim_has_its_own_date_without_a_judge_too(store, judging):
    claims = [{"claim": THIRTY, "url": URL, "as_of": "2026-02-20"}, {"claim": FOURTEEN, "url": URL}]
    checked = store.check(claims, save=True)
    assert (checked.ok, [claim.governing.version for claim in checked.claims]) == (True, [1, 2])
    assert not store.answer(checked.answer_id).changed
    store.erase(checked.answer_id, reason="A made-up request", yes=True)
    assert not store.answer(checked.answer_id).changed


@pytest.mark.parametrize(
    ("sentence", "ok"),
    [
        ("The refund window was 30 days until March and is now 14.", True),
        ("The refund window was 14 days until March and is now 30.", False),
        ("The refund window was 30 days until February and is now 14.", False),
        ("The refund window was 30 days until April and is now 14.", False),
    ],
)
def test_a_sentence_about_a_change_is_checked_at_each_of_its_dates(judging, sentence, ok):
    checked = judging.check(text=f"{sentence} <{URL}>", as_of="2026-06-01", save=ok)
    assert (checked.ok, {claim.sentence for claim in checked.claims}) == (ok, {sentence})


def test_a_failed_judge_passes_nothing_and_says_why(store, judging):
    def broken(claim, evidence):
        raise OSError("no route")

    claims = [{"claim": IS, "url": URL, "quote": FOURTEEN}, {"claim": FREE}]
    checked = Store(store.path, judge=broken).check(claims, save=True)
    assert checked.verdicts == {"unverified": 2}
    assert all("no route" in claim.caveats[0].message for claim in checked.claims)
    judging.check(claims, save=True)
    see(store, "2026-04-10", page(FOURTEEN, SHIPPING, "Shipping to Norway may cost extra."))
    assert not Store(store.path, judge=broken).check(claims[1:], min_assurance="judged").ok


def test_a_rule_that_was_only_reworded_has_not_ended(store):
    see(store, "2026-01-10", page(THIRTY))
    see(
        store,
        "2026-02-10",
        page("You have 30 days to return goods for a refund.", effective="1 March 2026"),
    )
    sentence = f"The refund window was 30 days until March. <{URL}>"
    [claim] = Scripted([(WAS, THIRTY)]).on(store).check(text=sentence, as_of="2026-06-01").claims
    assert claim.problems == ("No source shows that this had ended by 2026-03-31.",)


def test_a_saved_answer_keeps_why_a_verified_claim_failed(judging, run, tmp_path):
    sentence = f"The refund window was 30 days until February 2026. <{URL}>"
    checked = judging.check(text=sentence, as_of="2026-06-01", save=True)
    assert checked.claims[0].next_step.startswith("Correct the date")
    [saved] = judging.answer(checked.answer_id).claims
    assert (saved.verdict_then, saved.problem_codes) == ("verified", ("not_ended",))
    shown = run("answer", checked.answer_id).stdout
    assert "As of    2026-01-31" in shown
    run("report", checked.answer_id, "-o", str(tmp_path / "report.html"))
    for told in (shown, (tmp_path / "report.html").read_text()):
        assert "No source showed that it had ended" in told


def test_no_override_is_offered_where_the_value_differs(judging):
    [claim] = judging.check([{"claim": "You can return goods within 90 days.", "url": URL}]).claims
    assert claim.verdict == "unverified"
    assert "--confirm" not in claim.next_step


def test_a_claim_with_two_links_is_judged_on_both(store, judging):
    see(store, "2026-01-10", page(CARDS), url=(other := "https://blog.example/"))
    judge = Scripted([(FALSE, FOURTEEN)], [(FALSE, "blog.example")])
    claims = [{"claim": FALSE, "url": url} for url in (URL, other)]
    assert judge.on(store).check(claims).verdicts == {"disputed": 2}


def test_remarks_alone_do_not_pass(judging):
    assert not judging.check(text="Of course!").ok
