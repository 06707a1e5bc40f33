"""What the store does with a judge's opinions: citing, asking, following and reviewing."""

import pickle
import subprocess
import sys
from dataclasses import dataclass

import pytest

from evidence_store import InputError, Judge, Opinion, Store
from tests.support.commands import COMMAND
from tests.support.judges import Scripted
from tests.support.pages import URL, page, see
from tests.support.server import Reply

pytestmark = pytest.mark.slow

RETURNS = "You can return goods for a refund within 30 days of delivery."
REWORDED = "Goods may be sent back for a refund up to 30 days after they arrive."
EXCEPTION = "Notwithstanding the above, goods cannot be returned for a refund."
SHIPPING = "We ship to Norway for free."
CLAIM = "Buyers have 30 days to return goods for a refund."
MOON = "The moon is made of cheese."
BLOG = "https://blog.example/review"


@pytest.fixture
def judge():
    return Scripted([(CLAIM, RETURNS), (CLAIM, REWORDED)], [(CLAIM, EXCEPTION)])


@pytest.fixture
def judging(store, judge):
    see(store, "2026-01-10", page(RETURNS, SHIPPING))
    return judge.on(store)


@pytest.fixture
def reviewer(store):
    return Store(store.path, actor="bob")


def in_sql(store, **options):
    named = ", ".join(f"{name} := '{value}'" for name, value in options.items())
    return [
        tuple(row.values())
        for row in store.sql(f"SELECT verdict, assurance FROM governing({named})")
    ]


def codes(ruling):
    return [caveat.code for caveat in ruling.caveats]


def position(store):
    return store.sql("SELECT max(seq) AS seq FROM ledger")[0]["seq"]


@pytest.mark.parametrize("url", [URL, None])
def test_a_claim_needs_no_citation_and_asking_writes_nothing(store, judging, judge, url):
    before = position(store)
    ruling = judging.govern(CLAIM, url=url)
    assert (ruling.verdict, ruling.assurance, ruling.governing.basis) == (
        "verified",
        "judged",
        "judged",
    )
    assert ruling.governing.passage.exact == RETURNS
    assert vars(ruling.governing.judgement) == {
        "id": None, "judge": "scripted", "version": "1", "stance": "supports", "score": 0.99
    }  # fmt: skip
    judging.govern(CLAIM, url=url)
    assert len(judge.asked) == len(set(judge.asked))
    assert (position(store), store.govern(CLAIM).verdict) == (before, "unverified")


def test_a_citation_counts_only_if_the_judge_agrees_and_sql_says_the_same(store, judging):
    cited = judging.cite(CLAIM, url=URL, quote=RETURNS)
    assert (cited.counts, cited.assurance, cited.judgement.stance) == (True, "judged", "supports")
    false = judging.cite(MOON, url=URL, quote=SHIPPING)
    assert (false.counts, [m.kind for m in false.mismatches]) == (False, ["judge"])
    assert in_sql(store) == [("verified", "judged"), ("unverified", None)]
    assert store.govern(MOON).candidates[0].judgement.id == false.judgement.id
    assert not judging.cite(CLAIM, url=URL, quote=RETURNS).added
    assert len(store.sql("FROM judgements")) == 2
    assert store.verify().ok


def test_a_quote_that_says_the_opposite_contradicts_until_it_is_retracted(store, judge):
    see(store, "2026-01-10", page(EXCEPTION))
    cited = judge.on(store).cite(CLAIM, url=URL, quote=EXCEPTION)
    assert (cited.counts, in_sql(store)) == (False, [("contradicted", "judged")])
    store.retract(cited.id, reason="A made-up mistake")
    assert in_sql(store) == [("unverified", None)]


def test_an_objection_counts_unless_the_judge_finds_the_very_opposite(judging):
    assert not judging.cite(CLAIM, url=URL, quote=RETURNS, contradicts=True).counts
    assert judging.cite(CLAIM, url=URL, quote=SHIPPING, contradicts=True).assurance == "asserted"


def test_the_word_lists_yield_to_a_judge_and_a_veto_does_not(store):
    said = "Sale items are not refundable, and the fee is $5."
    see(store, "2026-01-10", page(said))
    judging = Store(store.path, judge=lambda claim, evidence: "supports")
    assert not store.cite("Sale items are final.", url=URL, quote=said).counts
    assert judging.cite("Sale items are final.", url=URL, quote=said).counts
    assert not judging.cite("The fee is $50.", url=URL, quote=said).counts
    assert judging.govern("The fee is $50.", url=URL).verdict == "unverified"


def test_a_citation_joins_several_passages_also_while_it_waits(store, run):
    waiting = store.cite("Returns and shipping are generous.", url=URL, quote=[SHIPPING, RETURNS])
    see(store, "2026-01-10", page(RETURNS, "Prices include tax.", SHIPPING))
    cited = run.json("cite", CLAIM, "--url", URL, "--quote", SHIPPING, "--quote", RETURNS)
    assert [p["exact"] for p in (cited["passage"], *cited["passage"]["further"])] == [
        RETURNS,
        SHIPPING,
    ]
    assert store.govern(waiting.claim_id).governing.passage.further[0].exact == SHIPPING
    see(store, "2026-02-10", page(RETURNS))
    assert in_sql(store) == [("superseded", "asserted")] * 2


def test_assurance_rises_from_the_citer_s_word_to_a_review(store, judging, reviewer, run):
    cited = store.cite(CLAIM, url=URL, quote=RETURNS)
    assert run("govern", CLAIM).stdout.startswith("VERIFIED (asserted)")
    assert "VERIFIED (asserted)" in run("find", CLAIM, "--kind", "claim").stdout
    low = store.govern(CLAIM, min_assurance="judged")
    assert (low.verdict, codes(low)[0]) == ("unverified", "assurance_too_low")
    assert in_sql(store, min_assurance="judged") == [("unverified", "asserted")]
    judging.judge()
    assert in_sql(store, min_assurance="judged") == [("verified", "judged")]
    assert judging.govern(CLAIM, require_review=True).verdict == "unverified"
    reviewer.signoff(cited.id)
    store.cite(SHIPPING, url=URL, quote=SHIPPING)
    assert in_sql(store, min_assurance="quoted") == [
        ("verified", "reviewed"),
        ("verified", "quoted"),
    ]
    with pytest.raises(InputError, match="min_assurance is one of"):
        in_sql(store, min_assurance="juged")


def test_a_person_outranks_a_judge(store, reviewer):
    see(store, "2026-01-10", page(RETURNS, EXCEPTION))
    judging = Scripted(contradicts=[(CLAIM, RETURNS), (CLAIM, EXCEPTION)]).on(store)
    cited = judging.cite(CLAIM, url=URL, quote=RETURNS)
    judging.judge()
    assert in_sql(store) == [("contradicted", "judged")]
    approval = reviewer.signoff(cited.id)
    assert in_sql(store) == [("verified", "reviewed")]
    reviewer.retract(approval.id, reason="A made-up doubt")
    assert judging.cite(CLAIM, url=URL, quote=RETURNS, confirm="It does").counts
    assert judging.govern(CLAIM).verdict == "verified"


def test_a_judge_does_not_bring_back_what_a_person_has_ruled_out(store, judging, reviewer):
    [claim] = judging.check(text=f"{CLAIM} <{URL}>", save=True).claims
    found = claim.governing.judgement.id
    other = Scripted([(CLAIM, RETURNS)], version="2").on(store)
    rejection = reviewer.signoff(found, reject=True, reason="A made-up doubt")
    assert (other.govern(CLAIM).verdict, in_sql(store)) == ("unverified", [("unverified", None)])
    assert not store.cite(CLAIM, url=URL, quote="within 30 days").counts
    reviewer.retract(rejection.id, reason="It was right")
    reviewer.signoff(found)
    assert store.govern(CLAIM, require_review=True).verdict == "verified"


def test_a_retracted_judgement_or_citation_is_not_found_again(store, judging):
    store.retract(store.cite(CLAIM, url=URL, quote=RETURNS).id, reason="A made-up mistake")
    assert judging.govern(CLAIM).verdict == "unverified"
    see(store, "2026-01-10", page(RETURNS), url=BLOG)
    [claim] = judging.check(text=f"{CLAIM} <{BLOG}>", save=True).claims
    store.retract(claim.governing.judgement.id, reason="A made-up mistake")
    assert Scripted([(CLAIM, RETURNS)], version="2").on(store).govern(CLAIM).verdict == "unverified"


def test_a_claim_follows_its_clause_and_a_new_exception_disputes_it(store, judging, judge):
    judging.cite(CLAIM, url=URL, quote=RETURNS)
    see(store, "2026-02-10", page(REWORDED, SHIPPING))
    assert in_sql(store) == [("superseded", "judged")]
    assert judging.govern(CLAIM).governing.passage.exact == REWORDED
    known_at = store.govern(CLAIM).known_at
    assert [(c.before, c.verdict) for c in judging.judge().changes] == [("superseded", "verified")]
    assert store.govern(CLAIM, known_at=known_at).verdict == "superseded"

    see(store, "2026-03-10", page(REWORDED, SHIPPING, EXCEPTION))
    assert "new_wording" in codes(store.govern(CLAIM))
    assert [change.verdict for change in judging.judge().changes] == ["disputed"]
    assert store.govern(CLAIM).dissent[0].passage.exact == EXCEPTION
    assert in_sql(store, as_of="2026-02-10T12:00Z") == [("verified", "judged")]

    before = position(store)
    again = Scripted(version="1")
    assert (again.on(store).judge().judgements, again.asked, position(store)) == (0, [], before)
    assert len(judge.asked) == len(set(judge.asked))


def test_a_new_exception_disputes_a_reviewed_claim_too(store, judging, reviewer):
    reviewer.signoff(store.cite(CLAIM, url=URL, quote=RETURNS).id)
    see(store, "2026-02-10", page(RETURNS, SHIPPING, EXCEPTION))
    assert judging.govern(CLAIM).verdict == "disputed"


def test_new_wording_is_a_caveat_until_someone_has_read_it(store, judging):
    see(store, "2026-02-10", page(RETURNS, "We ship to Sweden too."))
    store.cite(CLAIM, url=URL, quote=RETURNS)
    assert "new_wording" not in codes(store.govern(CLAIM, as_of="2026-01-10T12:00Z"))
    see(store, "2026-03-10", page(RETURNS))
    assert "new_wording" not in codes(store.govern(CLAIM))
    see(store, "2026-04-10", page(RETURNS, "We ship to Sweden too.", "Prices include tax."))
    assert "new_wording" in store.sql("SELECT caveats FROM verdicts")[0]["caveats"]
    assert "new_wording" not in codes(judging.govern(CLAIM))
    assert store.cite(CLAIM, url=URL, quote=RETURNS).added
    assert "new_wording" not in codes(store.govern(CLAIM))


def test_the_version_in_force_is_the_one_that_is_judged(store, judge):
    see(store, "2026-01-10", page(SHIPPING))
    see(store, "2026-02-10", page(RETURNS, effective="1 March 2026"))
    see(store, "2026-04-10", page("Refunds are a matter of goodwill."))
    days = ("2026-02-20", "2026-03-01T00:00Z", "2026-04-20")
    verdicts = [judge.on(store).govern(CLAIM, url=URL, as_of=day).verdict for day in days]
    assert verdicts == ["not_yet_effective", "undetermined", "superseded"]


def test_another_judge_replaces_the_first(store, judging):
    judging.check(text=f"{CLAIM} <{URL}>", save=True)
    stricter = Scripted(version="2").on(store)
    assert (stricter.govern(CLAIM).verdict, in_sql(store)) == (
        "unverified",
        [("verified", "judged")],
    )
    assert [change.verdict for change in stricter.judge().changes] == ["unverified"]
    assert [change.verdict for change in judging.judge().changes] == ["verified"]


def test_recheck_has_the_new_version_judged(store, judge, server):
    server.routes["/terms"] = Reply(page(RETURNS))
    store.fetch(url := server.url("/terms"), allow_private=True)
    judge.on(store).check(text=f"{CLAIM} <{url}>", save=True)
    server.routes["/terms"] = Reply(page(RETURNS, EXCEPTION))
    assert [c.verdict for c in judge.on(store).recheck(allow_private=True).changes] == ["disputed"]


def test_erasure_moves_a_judgement_or_takes_it_and_verifies_nothing_falsely(store, judging):
    judging.check(text=f"{CLAIM} <{URL}>", save=True)
    [first] = store.history(URL).snapshots
    see(store, "2026-02-10", page(RETURNS, "Prices include tax."))
    store.erase(first.id, reason="A made-up request", yes=True)
    assert in_sql(store) == [("verified", "judged")]

    see(store, "2026-02-10", page(EXCEPTION), url=BLOG)
    [claim] = judging.check(text=f"{CLAIM} <{BLOG}>", save=True).claims
    assert claim.verdict == "disputed"
    store.erase(BLOG, reason="A made-up request", yes=True)
    assert judging.govern(CLAIM).verdict == "undetermined"
    assert not store.sql(f"FROM record.judgements WHERE url = '{BLOG}'")
    store.retract(claim.dissent[0].judgement.id, reason="It was mistaken")
    assert (store.govern(CLAIM).verdict, store.verify().ok) == ("verified", True)


def broken(claim, evidence):
    raise RuntimeError("out of order")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (broken, "RuntimeError: out of order"),
        (lambda claim, evidence: True, "it returned True"),
        (lambda claim, evidence: ("supports", 7), "a score from 0 to 1"),
    ],
)
def test_if_the_judge_fails_the_citation_is_kept_and_does_not_count(
    store, judging, function, words
):
    failing = Store(store.path, judge=function)
    cited = failing.cite(CLAIM, url=URL, quote=RETURNS)
    assert not cited.counts and words in cited.next_step
    assert (in_sql(store), store.status().due) == ([("unverified", None)], {"judge": 1})
    assert "judge_failed" in codes(failing.govern(CLAIM))
    assert [failure.source for failure in failing.judge().failures] == [cited.claim_id]
    assert [change.verdict for change in judging.judge().changes] == ["verified"]


def test_others_can_write_while_a_judge_thinks(store, judging):
    class Slow(Judge):
        name, version = "slow", "1"

        def judge(self, pairs):
            words = ["--store", store.path, "authority", "add", "a.example", "--tier", "official"]
            subprocess.run([*COMMAND, *words], check=True, capture_output=True, timeout=60)
            return [Opinion("supports")] * len(pairs)

    assert Store(store.path, judge=Slow()).cite(CLAIM, url=URL, quote=RETURNS).counts
    assert store.authorities()


def test_two_functions_of_one_name_are_two_judges(store, judging):
    def saying(stance):
        return Store(store.path, judge=lambda claim, evidence: stance)

    assert saying("supports").cite(CLAIM, url=URL, quote=RETURNS).counts
    assert saying("neutral").govern(CLAIM).verdict == "unverified"


def test_a_judge_is_named_by_flag_variable_or_entry_point(
    store, judging, run, tmp_path, monkeypatch
):
    (tmp_path / "agreeable.py").write_text("def judge(claim, evidence):\n    return 'supports'")
    (info := tmp_path / "agreeable-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: agreeable\nVersion: 1")
    (info / "entry_points.txt").write_text("[evidence_store.judges]\nyes = agreeable:judge")
    monkeypatch.syspath_prepend(tmp_path)
    assert "by the judge yes" in run("govern", CLAIM, "--judge", "yes").stdout
    assert "anthropic:MODEL, yes" in run("govern", CLAIM, "--judge", "locale", status=2).stderr
    monkeypatch.setenv("EVIDENCE_JUDGE", "yes")
    assert pickle.loads(pickle.dumps(Store(store.path))).govern(CLAIM).verdict == "verified"
    run("govern", CLAIM, "--judge", "rules", status=1)


def test_a_question_without_a_judge_loads_no_model(demo_store):
    code = f"import sys, evidence_store as e; e.Store({str(demo_store.path)!r}).govern('Refunds.')"
    code += "; assert not {'onnxruntime', 'numpy', 'tokenizers'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_retracting_a_citation_takes_no_objection_of_the_page_with_it(store, judge):
    see(store, "2026-01-10", page(RETURNS, EXCEPTION))
    cited = judge.on(store).cite(CLAIM, url=URL, quote=EXCEPTION)
    judge.on(store).judge()
    store.retract(cited.id, reason="A made-up mistake")
    assert in_sql(store) == [("disputed", "judged")]


def test_an_erasure_brings_back_no_replaced_judgement(store, judging):
    other = see(store, "2026-01-05", page("We ship to Sweden."))
    judging.check(text=f"{CLAIM} <{URL}>", save=True)
    Scripted(version="2").on(store).judge()
    store.erase(other, reason="A made-up request", yes=True)
    assert in_sql(store) == [("unverified", None)]


@pytest.mark.parametrize(("reject", "after"), [(False, "contradicted"), (True, "unverified")])
def test_a_moved_judgement_keeps_its_review(store, reviewer, reject, after):
    first = see(store, "2026-01-10", page(RETURNS))
    objecting, agreeing = (
        Scripted(contradicts=[(CLAIM, RETURNS)]),
        Scripted([(CLAIM, RETURNS)], (), "2"),
    )
    [claim] = (
        (agreeing if reject else objecting).on(store).check([{"claim": CLAIM}], save=True).claims
    )
    reviewer.signoff(claim.governing.judgement.id, reject=reject, reason="A made-up review")
    see(store, "2026-02-10", page(RETURNS, "Prices include tax."))
    agreeing.on(store).judge()
    store.erase(first, reason="A made-up request", yes=True)
    assert (agreeing.on(store).govern(CLAIM).verdict, store.verify().ok) == (after, True)


@pytest.mark.parametrize("heading", ["<h2>Gold plan</h2>", "<h2>Returns</h2>"])
def test_a_general_exception_disputes_a_scoped_claim(store, judge, heading):
    see(store, "2026-01-10", page(heading, RETURNS))
    store.cite(CLAIM, url=URL, quote=RETURNS, scope={"plan": "Gold"})
    see(store, "2026-02-10", page(heading, RETURNS, "<h2>Other terms</h2>", EXCEPTION))
    assert judge.on(store).govern(CLAIM, scope={"plan": "Gold"}).verdict == "disputed"


def test_a_review_of_a_citation_s_judgement_is_one_of_the_citation(store, judging, judge, reviewer):
    store.cite(CLAIM, url=URL, quote=RETURNS)
    judge.on(Store(store.path, actor="cron")).judge()
    id = store.govern(CLAIM).governing.judgement.id
    with pytest.raises(InputError, match="someone else must review"):
        store.signoff(id)
    reviewer.signoff(id, reject=True, reason="A made-up doubt")
    assert in_sql(store) == [("unverified", None)]
    assert Scripted([(CLAIM, RETURNS)], version="2").on(store).govern(CLAIM).verdict == "unverified"


def test_a_redirect_gets_round_no_rejection(store, judging, reviewer):
    [claim] = judging.check(text=f"{CLAIM} <{URL}>", save=True).claims
    reviewer.signoff(claim.governing.judgement.id, reject=True, reason="A made-up doubt")
    old = "https://shop.example/old"
    see(store, "2026-01-05", page("We ship to Sweden."), url=old)
    see(store, "2026-01-09", "", url=old, status=301, headers={"Location": URL})
    assert not judging.check(text=f"{CLAIM} <{old}>").ok


def test_a_judge_may_be_a_dataclass(store, judging):
    @dataclass
    class Agreeable(Judge):
        name: str = "agreeable"
        version: str = "1"

        def judge(self, pairs):
            return [Opinion("supports")] * len(pairs)

    assert Store(store.path, judge=Agreeable()).govern(CLAIM).verdict == "verified"
