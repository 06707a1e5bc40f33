"""Rules for noise."""

import re

import pytest

from evidence_store import InputError
from tests.support.pages import URL, page, see

REFUNDS = "Refunds are accepted within 30 days of delivery."
NOISE = r"Today's mascot is \w+\."


def mascot(name):
    return f"Today's mascot is {name}."


def changed(store, before, after):
    see(store, "2026-01-10", page(*before))
    see(store, "2026-02-10", page(*after))


def ignored(store):
    """Each change's rule, on which both ways of comparing and SQL must agree."""
    [recorded], [compared] = store.diff().revisions, store.diff(URL, from_version=1).revisions
    rules = [change.ignored_by for change in recorded.changes]
    assert recorded == compared
    assert rules == [row["ignored_by"] for row in store.sql("FROM changes ORDER BY n")]
    return rules


def test_a_rule_marks_changes_until_it_is_retracted(store, run):
    changed(store, [REFUNDS, mascot("Otter")], [REFUNDS, mascot("Heron")])
    store.cite(REFUNDS, url=URL, quote=REFUNDS)
    rule = run.json("ignore", "shop.example", "--text", NOISE, "--reason", "It rotates")
    assert "ignores 1 of" in rule["summary"]
    assert ignored(store) == [rule["id"]]
    assert f"ignored by {rule['id']}" in run("diff").stdout
    assert len(store.history(URL).versions) == 2
    assert not store.ignore("shop.example", text=NOISE, reason="Again").added

    store.retract(rule["id"], reason="It matters")
    assert ignored(store) == [None]
    assert store.ignore("shop.example", text=NOISE, reason="Not after all").id != rule["id"]
    assert store.verify().ok


@pytest.mark.parametrize(
    ("before", "after", "is_noise"),
    [
        ([f"{REFUNDS} {mascot('Otter')}"], [f"{REFUNDS} {mascot('Heron')}"], True),
        ([REFUNDS], [f"{REFUNDS} {mascot('Heron')}"], True),
        ([REFUNDS], [REFUNDS, mascot("Heron")], True),
        ([f"{REFUNDS} {mascot('Otter')}"], [f"{REFUNDS.replace('30', '9')} {mascot('Ox')}"], False),
        ([REFUNDS], [REFUNDS, f"{mascot('Heron')} We sell your data."], False),
    ],
)
def test_only_a_change_that_is_all_noise_is_ignored(store, before, after, is_noise):
    changed(store, before, after)
    rule = store.ignore(URL, text=NOISE, reason="It rotates")
    assert ignored(store) == [rule.id if is_noise else None]


def test_a_block_that_moved_is_not_noise_for_holding_some(store):
    moved, rest = f"{REFUNDS} {mascot('Otter')}", ["We ship to Norway.", "Prices include tax."]
    changed(store, [moved, *rest], [*rest, moved])
    store.ignore(URL, text=NOISE, reason="It rotates")
    assert ignored(store) == [None]


def test_rules_work_together_and_only_on_their_own_pages(store):
    changed(store, [f"{mascot('Otter')} Served by Ann."], [f"{mascot('Heron')} Served by Bob."])
    first = store.ignore(URL, text=NOISE, reason="It rotates")
    store.ignore("other.example", text=r"Served by \w+", reason="Another site")
    assert ignored(store) == [None]
    store.ignore(URL, text=r"Served by \w+", reason="A host's name")
    assert ignored(store) == [first.id]


@pytest.mark.parametrize(("day", "name"), [("2026-01-10", "Otter"), ("2026-02-10", "Heron")])
def test_no_rule_hides_a_change_to_a_cited_passage(store, day, name):
    changed(store, [mascot("Otter")], [mascot("Heron")])
    store.ignore(URL, text=NOISE, reason="It rotates")
    cited = store.cite(f"The mascot is {name}.", url=URL, quote=f"is {name}", as_of=day)
    assert ignored(store) == [None]
    assert store.diff().revisions[0].changes[0].claim_ids == (cited.claim_id,)


def test_nor_one_to_a_quoted_passage_or_to_its_lead_in(store):
    items = "<ul><li>Resell the goods to anyone.</li></ul>"
    changed(store, ["Buyers may:", items, mascot("Ox")], ["Buyers may not:", items, mascot("Emu")])
    store.ignore(URL, text=f"{NOISE}| not", reason="Careless")
    assert all(ignored(store))
    store.cite("Goods can be resold.", url=URL, quote="Resell the goods", as_of="2026-01-10")
    store.check(text=f"{mascot('Ox')} <{URL}>", as_of="2026-01-10", save=True)
    assert ignored(store) == [None, None]


@pytest.mark.parametrize(
    ("pattern", "error"),
    [
        *((each, "any text") for each in ("", " ", ".*", ".+", r"\w+", r"\S", "a|", "[a-z]")),
        *((each, "no regular expression") for each in ("(", "a(?=b)", r"(a)\1", "*")),
        *((each, "slow") for each in (r"\pL{900}", r"(\pL{30}){30}", "a" * 5000)),
    ],
    ids=lambda value: value[:20],
)
def test_a_pattern_that_cannot_serve_is_refused(store, pattern, error):
    with pytest.raises(InputError, match=error):
        store.ignore(URL, text=pattern, reason="Noise")


def test_erasure_takes_the_rules_that_name_or_quote_the_page(store):
    changed(store, ["Write to jo.doe@mail.example today."], [REFUNDS])
    store.ignore(URL, text="Advertisement", reason="It names the page")
    store.ignore("shop.example", text=re.escape("jo.doe@mail.example"), reason="It quotes it")
    kept = store.ignore("shop.example", text=NOISE, reason="It does neither")
    store.erase(URL, reason="A request", yes=True)
    assert [row["id"] for row in store.sql("FROM ignore_rules")] == [kept.id]
    assert store.verify().ok
