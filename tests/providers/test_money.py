from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.formats.amounts import budget_in, readings
from evidence_store.formats.invoices import read_invoice
from evidence_store.formats.rate_cards import read_rate_card
from evidence_store.models.costs import InvoiceLine

CARD = b"""dated = 2027-01-01
[[rates]]
provider = "tavily"
operations = ["search"]
per_1000_calls = 8.1
"""


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CARD.replace(b"8.1", b"8,1"), "line 5"),
        (CARD.replace(b"8.1", b"-1"), "rates 1 per_1000"),
        (CARD.replace(b"8.1", b"[" * 9000), "nested too deeply"),
        (CARD.replace(b"8.1", b"9" * 9000), "too long a number"),
    ],
    ids=["comma", "negative", "deep", "long"],
)
def test_a_broken_card_names_the_place(data, message):
    with pytest.raises(InputError, match=message):
        read_rate_card(data)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'provider,period,amount_usd,item\nexa,2026-03,"$1,234.50",Café\n',
        "No. 7, May\r\n\r\nVENDOR;Month;Cost (USD);Item\r\nExa;03/2026;1.234,50;Café\nTotal;;9",
        "Provider\tFrom\tTo\tAmount\tSKU\nexa\t01.03.2026\t31.03.2026\t1 234,5\tCafé",
    ],
)
def test_an_invoice_reads_the_same_however_it_was_saved(text, codec):
    (line,) = read_invoice(text.encode(codec))
    assert line == InvoiceLine(
        line=line.line,
        provider="exa",
        amount_usd=Decimal("1234.5"),
        first_day=date(2026, 3, 1),
        last_day=date(2026, 3, 31),
        description="Café",
    )


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("amount;item\n1,234;a\n0,007;b", ["1.234", "0.007"]),
        ("amount;item\n1,234;a\n(0.50);b", ["1234", "-0.5"]),
        ("amount,item\n1.234,a\n5E-03,b\n1.5E+03,c", ["1.234", "0.005", "1500"]),
    ],
)
def test_a_column_settles_its_own_decimal_mark(text, amounts):
    lines = read_invoice(text.encode(), provider="exa")
    assert [line.amount_usd for line in lines] == [Decimal(each) for each in amounts]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\nprovider;amount\nexa;1,234", "Line 3 .* may be 1.234 or 1234"),
        ("provider,date,amount\nexa,03/01/2026,1", "Line 2 .* may be 2026-01-03 or 2026-03-01"),
        ("provider,date,amount\nexa,soon,1", "Line 2 .* not a date"),
        ("provider,amount\nexa,12,50", "Line 2 .* more cells than headings"),
        ("provider,amount\nexa,", "Line 2 .* not an amount"),
        ("provider,amount\nexa,€5", "Line 2 .* not an amount in US dollars"),
        ("provider,amount,currency\nexa,5,EUR", "Line 2 .* in EUR"),
        ('provider,amount,item\nexa,1,"Search\nexa,2,Contents', "Line 2 .* not closed"),
        ("PK\x03\x04", "workbook"),
        ("amount\n5", "Line 2 .* names no provider"),
        ("provider,amount (€)\nexa,5", "no column of amounts"),
    ],
)
def test_an_invoice_that_could_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_invoice(text.encode())


PIECES = [*',;"\n\r.-( \x00', "1", "234", "2026-03", "01/02/2026", "total"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_rows_give_finite_amounts_or_name_a_line(rows):
    try:
        assert all(
            line.amount_usd.is_finite()
            for line in read_invoice(f"amount,date\n{rows}".encode(), "exa")
        )
    except InputError as error:
        assert str(error).startswith("Line ")


@given(st.decimals(0, 10**9, places=2), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_any_amount_reads_back_in_any_locale(amount, marks):
    written = f"{amount:,}".translate(str.maketrans(".,", marks))
    assert set(readings(f"${written}").values()) == {amount}
    assert set(readings(f"({written} USD)").values()) == {-amount}
    assert budget_in(written) == amount


@pytest.mark.parametrize(
    "label", ["Subtotal", "Total due:", "Invoice total", "TOTAL (USD)", "Totals", "Amount due"]
)
def test_a_total_is_not_charged_again(label):
    lines = read_invoice(f"item,amount\nSearch,5\nTotal recall,2\n{label},7".encode(), "exa")
    assert [line.amount_usd for line in lines] == [5, 2]


def test_a_card_copied_from_a_chat_reads_the_same():
    assert read_rate_card(b"```toml\n" + CARD + b"```\n") == read_rate_card(CARD)
