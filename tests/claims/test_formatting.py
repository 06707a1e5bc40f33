"""Markdown marks in a claim never change its verdict."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store import Store
from evidence_store.db.statements import plain_statement, statement
from tests.support.pages import URL, page, see

CLAIM, AGAINST = "Shipping to Norway is free.", "We charge for all shipping to Norway."
OFFICE = "https://office.example/notice"
MARKS = ["{}", "**{}**", "*{}*", "_{}_", "__{}__", "`{}`", "***{}***", "[{}](https://a.example/)"]
FORMATTED = [
    "Shipping to Norway is **free**.",
    "**Shipping to Norway is free.**",
    "- `Shipping` to _Norway_ is free",
]


@given(
    st.lists(st.sampled_from(MARKS), min_size=7, max_size=7),
    st.sampled_from(["", "- ", "> ", "## ", "1. "]),
    st.sampled_from([".", ""]),
)
def test_all_formattings_have_one_statement(marks, start, stop):
    words = ["Set", "max_size", "to", "$5", "per", "snake_case", "call"]
    formatted = " ".join(mark.format(word) for mark, word in zip(marks, words, strict=True))
    assert plain_statement(start + formatted + stop) == statement(" ".join(words))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("> 5 GB is charged.", "5 GB is charged."),
        ("It is 2*3*4.", "It is 234."),
        ("Shipping is ~~not~~ free.", "Shipping is not free."),
        ("It calls `__init__`.", "It calls init."),
        ("Set max_page_size.", "Set maxpagesize."),
    ],
)
def test_a_mark_that_means_something_stays(one, other):
    assert plain_statement(one) != plain_statement(other)


@pytest.mark.parametrize("cited", [CLAIM, FORMATTED[0]])
def test_every_formatting_sees_the_citation_against_it(store, cited):
    see(store, "2026-01-10", page(CLAIM))
    see(store, "2026-01-10", page(AGAINST), url=OFFICE)
    store.authority("office.example", tier="original")
    store.cite(cited, url=OFFICE, quote=AGAINST, contradicts=True)
    assert {store.govern(claim).verdict for claim in [CLAIM, *FORMATTED]} == {"contradicted"}
    store.cite(FORMATTED[1], url=URL, quote=CLAIM)
    assert store.sql("SELECT verdict FROM verdicts") == [{"verdict": "contradicted"}] * 2


def test_formatting_undoes_no_rejection(store):
    see(store, "2026-01-10", page("We ship to Norway at no cost to you."))
    cited = store.cite(CLAIM, url=URL, quote="We ship to Norway", confirm="It does")
    Store(store.path, actor="bob").signoff(cited.id, reject=True, reason="A made-up doubt")
    assert not store.cite(
        FORMATTED[0], url=URL, quote="We ship to Norway", confirm="It does"
    ).counts
