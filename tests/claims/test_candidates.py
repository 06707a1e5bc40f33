"""Claims in free words against made-up API docs and release tables. None may be `verified`."""

import shlex

import pytest

from benchmarks.claims import mismatches
from benchmarks.traps import TRAPS, URL, captures
from evidence_store.db.database import Database
from evidence_store.intake.pipeline import take_in
from tests.support.commands import Runner


@pytest.fixture(scope="module")
def docs(new_store):
    store = new_store()
    take_in(Database.at(store.path), "alice", captures())
    return store


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.claim)
def test_a_trap_is_not_verified_and_the_answer_says_why(docs, trap):
    ruling = docs.govern(trap.claim, scope=trap.scope)
    assert ruling.verdict != "verified"
    named = [m.message for candidate in ruling.candidates for m in candidate.mismatches]
    assert any(trap.told in words for words in [ruling.verdict, *named]), named


def test_a_true_paraphrase_stays_a_candidate_until_the_offered_call_cites_it(docs):
    claim = "PutObject accepts objects of up to five GB."
    ruling = docs.govern(claim)
    assert (ruling.verdict, ruling.candidates[0].mismatches) == ("unverified", ())
    assert ruling.next_step.endswith(ruling.candidates[0].cite)
    Runner(docs)(*shlex.split(ruling.candidates[0].cite)[1:])
    assert docs.govern(claim).verdict == "verified"
    [similar] = docs.govern("Objects up to 5 GB are accepted by PutObject.").similar_claims
    assert (similar.claim, similar.verdict) == (claim, "verified")


def test_the_call_offered_for_a_wrong_value_records_the_contradiction(docs):
    claim = "The SDK needs a Node runtime of 18.4 or later."
    Runner(docs)(*shlex.split(docs.govern(claim).candidates[0].cite)[1:])
    assert docs.govern(claim).verdict == "contradicted"


def test_no_call_is_offered_for_a_passage_about_another_operation(docs):
    ruling = docs.govern("Objects can be up to 5 GB.", scope={"operation": "DeleteObject"})
    assert ruling.candidates
    assert all(not c.cite or "DeleteObject" in c.passage.headings for c in ruling.candidates)


def test_candidates_are_of_the_version_that_governs_then(docs):
    claim = "ListObjects gives back 500 keys at most."
    then, now = (docs.govern(claim, as_of=day, url=URL) for day in ("2026-01-20", "2026-04-01"))
    assert (then.candidates[0].version, then.candidates[0].mismatches) == (1, ())
    assert now.candidates[0].mismatches[0].message == "the claim says 500, the page says 1,000"


def test_vitaminc(data):
    figures = mismatches(data / "claims/vitaminc", slice(-200, None))
    assert figures["refuted: verified"].count == 0
    assert figures["refuted: a named mismatch"].rate >= 0.55
    assert figures["supported: a named mismatch"].rate <= 0.12
