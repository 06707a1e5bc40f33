from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.language.written_dates import Order, written_dates
from evidence_store.models.dates import Precision


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("2026-03-01", ("2026-03-01",)),
        ("2026/3/1", ("2026-03-01",)),
        ("2026-03-01T00:30:00+01:00", ("2026-02-28T23:30:00Z",)),
        ("1 March 2026", ("2026-03-01",)),
        ("1st day of March, 2026", ("2026-03-01",)),
        ("MARCH 1ST, 2026", ("2026-03-01",)),
        ("Sept. 9,2026", ("2026-09-09",)),
        ("01-Mar-2026", ("2026-03-01",)),
        ("1. März 2026", ("2026-03-01",)),
        ("1er août 2026", ("2026-08-01",)),
        ("1.º de marzo del 2026", ("2026-03-01",)),
        ("2026 年 3 月 1 日", ("2026-03-01",)),
        ("二〇二六年十二月二十一日", ("2026-12-21",)),
        ("2026년 3월 1일", ("2026-03-01",)),
        ("March 2026", ("2026-03",)),
        ("marzo de 2026", ("2026-03",)),
        ("2026年3月", ("2026-03",)),
        ("31.10.2026", ("2026-10-31",)),
        ("10/31/2026", ("2026-10-31",)),
        ("05/05/2026", ("2026-05-05",)),
        ("03/11/2025", ("2025-11-03", "2025-03-11")),
    ],
)
def test_a_date_is_found_with_its_span_and_every_meaning(written, values):
    text = f"Due (on {written})."
    assert [(text[d.start : d.end], d.values) for d in written_dates(text)] == [(written, values)]


@pytest.mark.parametrize(
    "text",
    [
        "© 2024",
        "1 March",
        "31 February 2025",
        "13/13/2025",
        "model-2024-08-06",
        "release 1.2.2024.7",
        "version 10.11.12",
        "Regulation 10/2011",
        "the 2011-12 season",
        "5 items, 2000 each",
    ],
)
def test_other_numbers_are_not_dates(text):
    assert written_dates(text) == []


def test_terse_forms_are_read_on_request():
    found = written_dates("31.10.19, 03/2025 or 2025-04", terse=True)
    assert [(d.values, d.precision) for d in found] == [
        (("2019-10-31",), Precision.DAY),
        (("2025-03",), Precision.MONTH),
        (("2025-04",), Precision.MONTH),
    ]


def test_only_a_date_with_one_reading_shows_the_order():
    found = written_dates("31/10/2025 10/31/2025 03/11/2025 05/05/2025 2025-10-31")
    assert [d.order for d in found] == [Order.DAY_FIRST, Order.MONTH_FIRST, None, None, None]


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1900, 1, 1), date(2199, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%m/%d/%Y", "%Y年%m月%d日"]),
)
def test_the_true_date_is_always_among_the_values(day, form):
    (found,) = written_dates(f"from {day:{form}}, at noon")
    assert day.isoformat() in found.values


PIECES = [*"0123-./ ,T:Z年月日十二〇", "2025", "12", "May", "de ", "２"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_spans_are_in_order_and_never_overlap(text):
    edges = [edge for d in written_dates(text, terse=True) for edge in (d.start, d.end)]
    assert edges == sorted(edges)
