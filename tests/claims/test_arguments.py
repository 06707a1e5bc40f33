"""Arguments of the wrong type, from Python."""

import pytest

from evidence_store import InputError
from tests.support.pages import URL, page, see

FEE = "There is no restocking fee."
BLANK = float("nan")
CITATION = {"claim": FEE, "url": URL, "quote": FEE}


def test_cite_names_the_argument_and_records_nothing(store):
    see(store, "2026-01-10", page(FEE))
    for name, values in {
        "claim": [None],
        "url": [None, [URL]],
        "quote": [None, 5, [5], FEE.encode()],
        "confirm": [True, False, 0],
        "as_of": [2026],
        "scope": ["plan=Pro", {"seats": 5}],
        "heading": [3],
        "occurrence": ["first", True],
        "contradicts": ["supports"],
    }.items():
        for value in values:
            with pytest.raises(InputError, match=f"Give {name} as "):
                store.cite(**CITATION | {name: value})
    assert store.sql("FROM citations") == []
    for quote in ([FEE], {FEE}, iter([FEE])):
        assert store.cite(**CITATION | {"quote": quote, "contradicts": 0}).counts


def test_the_cells_of_a_table_are_understood(store):
    see(store, "2026-01-10", page(FEE, "Bicycles come assembled.", FEE))
    second = store.cite(**CITATION, occurrence=2)
    assert second.id != store.cite(**CITATION, occurrence=1).id
    for cell in ("2", 2.0):
        assert store.cite(**CITATION, occurrence=cell, contradicts="", scope="").id == second.id


def test_a_blank_cell_is_left_out_and_a_word_is_a_flag(store):
    see(store, "2026-01-10", page(FEE))
    supports, contradicts = (store.cite(**CITATION, contradicts=flag).id for flag in (False, True))
    for cell in ("no", " FALSE", "0", BLANK):
        assert store.cite(**CITATION, contradicts=cell, heading=BLANK, scope=False).id == supports
    for cell in ("yes", "True", ["a conflict"]):
        assert store.cite(**CITATION, contradicts=cell).id == contradicts


def test_a_number_is_a_reason_and_leaves_the_ledger_whole(store):
    store.authority("shop.example", tier="official", issuer=BLANK, reason=4711)
    assert [(rule.issuer, rule.reason) for rule in store.authorities()] == [(None, "4711")]
    assert store.verify().ok


def test_the_corrections_name_the_argument(store):
    for call in (
        lambda: store.authority("shop.example", tier=1),
        lambda: store.effective("snap_1", from_=None, reason="Announced"),
        lambda: store.supersede(URL, by=None, from_="2026-01-01"),
        lambda: store.overrule("snap_1", quality="content", reason=True),
        lambda: store.signoff("cite_1", reject="approve"),
        lambda: store.retract("cite_1", reason=BLANK),
        lambda: store.retract(5, reason="Mistaken"),
    ):
        with pytest.raises(InputError, match=r"Give \w+ as "):
            call()
