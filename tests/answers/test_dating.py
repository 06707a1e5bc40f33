"""Sentences about another time. All are made up."""

import re
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.answers.dating import DatedClaim, dated_parts
from evidence_store.times import by_end_of

NOW = by_end_of("2026-06-15")


def part(claim, as_of=None, ended_by=None):
    return DatedClaim(claim, by_end_of(as_of), by_end_of(ended_by))


@pytest.mark.parametrize(
    ("sentence", "then", "now"),
    [
        (
            "Harbour's refund window was 30 days until March and is now 14.",
            "Harbour's refund window is 30 days.",
            "Harbour's refund window is 14 days.",
        ),
        (
            "Before March 2026 Harbour gave you 30 days, but now it gives 14 days.",
            "Harbour gives you 30 days.",
            "Harbour gives you 14 days.",
        ),
        (
            "Until March, refunds took 30 days for EU orders; they now take 2 weeks.",
            "Refunds take 30 days for EU orders.",
            "Refunds take 2 weeks for EU orders.",
        ),
        ("Fees: it was $5 until March and is now $7", "Fees: It is $5.", "Fees: It is $7."),
        ("it was 30 days until March and is now 14", "It is 30 days.", "It is 14 days."),
        ("Bikes cost $5 until March, and cost 7.50 today.", "Bikes cost $5.", "Bikes cost $7.50."),
        ("The fee was $1,200 before March, now $900.", "The fee is $1,200.", "The fee is $900."),
        ("Wi-Fi was $5 until March but it's now free.", "Wi-Fi is $5.", "Wi-Fi is free."),
        ("Wi-Fi was free until March but is now $5.", "Wi-Fi is free.", "Wi-Fi is $5."),
        (
            "Dogs were allowed until March but are not allowed now.",
            "Dogs are allowed.",
            "Dogs are not allowed.",
        ),
        (
            "The limit was 100 requests a minute until March and is now 200.",
            "The limit is 100 requests a minute.",
            "The limit is 200 requests a minute.",
        ),
    ],
)
def test_then_and_now(sentence, then, now):
    assert dated_parts(sentence, NOW) == [part(then, "2026-02-28", "2026-03-31"), part(now)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("As of 1 February 2026, refunds took 30 days.", ("Refunds take 30 days.", "2026-02-01")),
        ("Refunds took 30 days as of Feb 1, 2026.", ("Refunds take 30 days.", "2026-02-01")),
        ("In January 2026 the limit was 100.", ("The limit is 100.", "2026-01-31")),
        ("In January 2026 the cost was $5.", ("The cost is $5.", "2026-01-31")),
        ("In December the limit was 100.", ("The limit is 100.", "2025-12-31")),
        ("In June the limit was 100.", ("The limit is 100.", "2026-06-15")),
        ("On 2026-02-01 a bike cost $5.", ("A bike costs $5.", "2026-02-01")),
        (
            "Until 1 March 2026, Harbour did not refund fares.",
            ("Harbour does not refund fares.", "2026-02-28", "2026-03-02T00:00Z"),
        ),
        ("Before 1 March, the fee was $5.", ("The fee is $5.", "2026-02-28", "2026-03-01")),
        ("The fee was $5 until June.", ("The fee is $5.", "2026-05-31", "2026-06-15")),
    ],
)
def test_another_time_alone(sentence, expected):
    assert dated_parts(sentence, NOW) == [part(*expected)]


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "Refunds took 30 days.",
        "As of 1 February 2026, refunds take 30 days.",
        "Since March the limit was 100.",
        "From January until March the limit was 100.",
        "Until March 2027 the limit was 100.",
        "Until 01/02/2026 the limit was 100.",
        "Until 31 February the limit was 100.",
        "Until early March the limit was 100.",
        "Until March last year the limit was 100.",
        "In 2025 revenue was $5 million.",
        "Until March bikes cost $5.",
        "In January 2026 Harbour was sold for $5 million.",
        "In January 2026 Harbour gave $500 to charity.",
        "The deadline was 30 days before 1 March 2026.",
        "Refunds took 30 days for orders placed until March.",
        "Orders placed before March had 30 days.",
        "It is not true that the limit was 100 until March.",
        "Until March the limit was 100 and Harbour is a charity.",
        "The limit was 100 until March, when Harbour closed.",
        "The limit was 100 until March and is now 200, and bikes are free.",
        "The limit was 100 until March and the fee is now $5.",
        "The limit was 100 until March and will now be 200.",
        "The limit was not 100 until March and is now 200.",
        "The limit was about 100 until March and is now 200.",
        "The limit was 100 until March but is not now.",
        "The window was 30 days until March and is now shorter.",
        "Until March entry was $5 for children and is now free.",
        "The window was thirty days until March and is now 14.",
        "Was the limit 100 until March?",
        "Until March the limit was 100" + " or so" * 100,
    ],
)
def test_what_is_not_plain_has_no_parts(sentence):
    assert dated_parts(sentence, NOW) == []


WORDS = st.lists(st.sampled_from(["30", "14 days", "$5", "not", "free", "only", "for dogs", "and"]))


@given(st.sampled_from(["Until March", "In May 2026"]), WORDS, WORDS, st.integers(0, 400))
def test_no_word_is_dropped_and_no_date_is_to_come(when, then, now, days):
    as_of = NOW - timedelta(days)
    parts = dated_parts(f"{when} it was {' '.join(then)} and is now {' '.join(now)}.", as_of)
    for each, words in zip(parts, (then, now), strict=bool(parts)):
        assert set(re.findall(r"\w+", " ".join(words))) <= set(re.findall(r"\w+", each.claim))
        assert max(each.as_of or as_of, each.ended_by or as_of) <= as_of
