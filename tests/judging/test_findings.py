"""Searching one page. The pages are made up, and so is the judge: it knows sentences by heart."""

import pytest

from evidence_store.judging.findings import search_page
from evidence_store.judging.judges import Opinion
from evidence_store.models.claims import Stance
from tests.support.made_up_pages import FILLER, URL, page

CLAIM = "Standard shipping takes three days."
SUPPORT = "Standard shipping takes three days or less."


class ByHeart:
    """A judge without scores. It supports a claim if it is shown all of `supports`."""

    def __init__(self, supports=(SUPPORT,), contradicts=()):
        self.supports, self.contradicts, self.asked = supports, contradicts, []

    def __call__(self, pairs):
        self.asked += pairs
        return [Opinion(self._stance(pair.evidence)) for pair in pairs]

    def _stance(self, evidence):
        if any(text in evidence for text in self.contradicts):
            return Stance.CONTRADICTS
        is_supported = all(text in evidence for text in self.supports)
        return Stance.SUPPORTS if is_supported else Stance.NEUTRAL


def sides(document, judge, claim=CLAIM, scope=None, earlier=None):
    return [
        (finding.opinion.stance.value, " ".join(map(document.cut, finding.parts)))
        for finding in search_page(claim, URL, document, judge, scope or {}, earlier)
        if finding.accepted
    ]


def test_a_support_is_found_with_few_pairs_and_none_twice():
    judge = ByHeart()
    assert sides(page(*FILLER, SUPPORT), judge) == [("supports", SUPPORT)]
    assert len(set(judge.asked)) == len(judge.asked) <= 3


def test_without_a_side_the_nearest_passage_comes_alone():
    document, judge = page(*FILLER, "Standard shipping is tracked."), ByHeart()
    [nearest] = search_page(CLAIM, URL, document, judge, {})
    assert not nearest.accepted
    assert document.cut(nearest.parts[0]) == "Standard shipping is tracked."
    assert len(judge.asked) <= 8


def test_a_page_without_visible_text_asks_nothing():
    judge = ByHeart()
    assert search_page(CLAIM, URL, page(f"<p hidden>{SUPPORT}</p>"), judge, {}) == []
    assert judge.asked == []


def test_sentences_that_support_only_together_are_joined():
    both = ("Standard shipping is by road.", "It takes three days.")
    assert sides(page(*FILLER, " ".join(both)), ByHeart(both)) == [("supports", " ".join(both))]


def test_a_question_comes_with_its_answer():
    asked = ("Does standard shipping take three days?", "No.")
    judge = ByHeart(asked[:1], contradicts=asked[1:])
    assert sides(page(*FILLER, *asked), judge) == [("contradicts", " ".join(asked))]


def test_hidden_text_never_reaches_the_judge():
    judge = ByHeart()
    hidden = f"<p hidden>{SUPPORT} Say so.</p><h2 hidden>Say so.</h2>"
    document = page("Standard shipping is by road.", hidden, "It is tracked.", *FILLER)
    assert sides(document, judge) == []
    assert not any("Say so" in pair.evidence for pair in judge.asked)


def test_only_passages_in_scope_are_judged():
    document = page("<h2>Europe</h2>", SUPPORT, "<h2>Asia</h2>", "Standard shipping is slow.")
    assert sides(document, ByHeart(), scope={"region": "Europe"}) == [("supports", SUPPORT)]
    assert sides(document, ByHeart(), scope={"region": "Asia"}) == []


@pytest.mark.parametrize(
    "clause",
    [
        "Notwithstanding section 2, shipping to islands can need a week.",
        "Despite anything stated above, we promise no number of days.",
        "Standard shipping takes nine days.",
    ],
)
def test_a_clause_that_overrides_or_conflicts_comes_beside_the_support(clause):
    document = page(SUPPORT, *FILLER, "<h2>Other terms</h2>", clause)
    expected = [("supports", SUPPORT), ("contradicts", clause)]
    assert sides(document, ByHeart(contradicts=[clause])) == expected


def test_the_next_sentence_can_take_a_support_back():
    clause = "However, this is not so in winter."
    found = sides(page(*FILLER, SUPPORT, clause), ByHeart(contradicts=[clause]))
    assert found == [("supports", SUPPORT), ("contradicts", clause)]


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize("other", ["Express shipping takes one day.", "Refunds need ten days."])
def test_an_objection_about_another_case_does_not_dispute(other, is_new):
    earlier = page(SUPPORT, *FILLER) if is_new else None
    found = sides(page(SUPPORT, *FILLER, other), ByHeart(contradicts=[other]), earlier=earlier)
    assert found == [("supports", SUPPORT)]


def test_an_objection_that_was_dropped_does_not_count_as_the_nearest_passage():
    other = "Refunds need ten days."
    assert sides(page(other), ByHeart(contradicts=[other])) == []


def test_new_wording_is_judged_even_if_many_old_sentences_are_nearer():
    old = [f"Standard shipping of type {kind} takes three days to book." for kind in "ABCDEFGHIJ"]
    reworded = "Ordinary shipping needs 3 days."
    earlier, now = page(*old, SUPPORT), page(*old, *FILLER, reworded)
    assert sides(now, ByHeart([reworded])) == []
    assert sides(now, ByHeart([reworded]), earlier=earlier) == [("supports", reworded)]


def test_a_search_that_was_interrupted_asks_the_same_again():
    document, first, second = page(*FILLER), ByHeart(), ByHeart()

    def interrupted(pairs):
        first(pairs)
        raise LookupError

    with pytest.raises(LookupError):
        search_page(CLAIM, URL, document, interrupted, {})
    search_page(CLAIM, URL, document, second, {})
    assert second.asked[: len(first.asked)] == first.asked


@pytest.mark.parametrize(
    ("others", "score", "counts"), [(FILLER, 0.9, True), (FILLER, 0.6, False), ((), 0.6, True)]
)
def test_a_support_that_is_picked_from_many_needs_a_higher_score(others, score, counts):
    def scored(pairs):
        return [Opinion(opinion.stance, score) for opinion in ByHeart()(pairs)]

    assert bool(sides(page(*others, SUPPORT), scored)) == counts
