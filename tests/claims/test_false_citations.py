"""False claims with a real quote, on a made-up page. Their true twins must still count."""

import pytest

from evidence_store import InputError, Store
from tests.support.pages import URL, page, see

BASIC, PRO = "The Basic plan costs $12 per month.", "The Pro plan costs $40 per month."
PHONE = "Phone support is included."
WITHDRAW = "You may withdraw without giving any reason within fourteen (14) calendar days."
DEVICES = "The app needs Android 8 or higher, or iOS 17.5 or higher."
AGE = "The service is not meant for persons under sixteen (16) years of age."
LAW = "These terms follow the laws of the Slovak Republic."
RUMOUR, FREE = "Acme stores passwords in plain text.", "Shipping is free on all orders."
KONTO = "Wir entfernen die Daten nach Löschung des Kontos."
ROW = "Basic | 3 | 10"
PAGE = page(
    *("<h2>Basic plan</h2>", BASIC, "<h2>Pro plan</h2>", PRO, PHONE, "<h2>General</h2>"),
    *(WITHDRAW, DEVICES, AGE, LAW, f"{RUMOUR} That is false."),
    "<table><tr><th>Plan<th>Seats<th>Projects"
    "<tr><td>Basic<td>3<td>10<tr><td>Pro<td>25<td>100</table>",
    *("<h2>Old terms (no longer apply)</h2>", FREE),
)


@pytest.fixture(scope="module")
def shop(new_store):
    see(store := new_store(), "2026-01-10", PAGE)
    return store


@pytest.mark.parametrize(
    ("quote", "wording", "true", "false"),
    [
        (BASIC, "{} is $12 a month.", "Basic", "Pro"),
        (BASIC, "Basic is $12 {}.", "monthly", "per year"),
        (PHONE, "Phone support is {}.", "part of the plan", "excluded"),
        (WITHDRAW, "You may withdraw within 14 {}.", "days", "months"),
        (WITHDRAW, "Customers have 14 {} days to withdraw.", "calendar", "business"),
        (WITHDRAW, "You may withdraw {} a reason.", "without", "by giving"),
        (DEVICES, "It needs iOS 17.5 or {}.", "later", "lower"),
        (DEVICES, "It needs at {} iOS 17.5.", "least", "most"),
        (DEVICES, "It needs {} 8.", "Android", "iOS"),
        (AGE, "It is not for persons {} 16 years.", "under", "over"),
        (LAW, "The laws of the {} Republic apply.", "Slovak", "Czech"),
        (ROW, "{} has 3 seats.", "Basic", "Pro"),
        (ROW, "Basic has 10 {}.", "projects", "seats"),
    ],
    ids=lambda value: value[:12],
)
def test_one_word_decides_whether_it_counts(shop, quote, wording, true, false):
    assert shop.cite(wording.format(true), url=URL, quote=quote).mismatches == ()
    cited = shop.cite(wording.format(false), url=URL, quote=quote)
    assert cited.mismatches and not cited.counts


@pytest.mark.parametrize(
    ("claim", "quote", "around"),
    [
        ("Basic is $8 per month.", "Basic costs $8/mo, billed annually.", "{}"),
        ("Daten verschwinden nach Löschung des Accounts.", KONTO, "{}"),
        ("Newcomers get 10% off.", "It is 10% off.", "{} This offer no longer applies once used."),
        ("Send it back.", "Return it.", "<p>If you got the wrong item:</p><ul><li>{}</ul>"),
        ("Tea is safe.", "Fact: Tea is harmless.", "<h2>Myths and facts</h2><p>{}</p>"),
    ],
)
def test_what_only_looks_like_a_mismatch_counts(store, claim, quote, around):
    see(store, "2026-01-10", page(around.format(quote)))
    assert store.cite(claim, url=URL, quote=quote).mismatches == ()


@pytest.mark.parametrize("sentence", [RUMOUR, FREE])
def test_what_the_page_disowns_is_no_quote(shop, sentence):
    ruling = shop.govern(sentence)
    assert ruling.verdict == "unverified"
    assert "the page says of it" in ruling.candidates[0].mismatches[0].message
    assert not shop.cite(sentence, url=URL, quote=sentence).counts


def test_no_citation_is_offered_from_another_section(shop):
    candidates = shop.govern("The Pro plan is $12 per month.").candidates
    assert [each.cite for each in candidates if each.passage.sentence == BASIC] == [None]


def test_a_page_that_takes_a_sentence_back_supersedes_it(store):
    see(store, "2026-01-10", page(FREE))
    see(store, "2026-02-10", page(f"{FREE} This no longer applies to any order."))
    ruling = store.govern(FREE)
    assert ruling.verdict == "superseded" and "no longer" in ruling.governing.current_wording


def test_a_rejection_cannot_be_got_around(store):
    claim, bob, dana = "Help is free.", *(Store(store.path, actor=n) for n in ("bob", "dana"))
    see(store, "2026-01-10", page(PHONE, "Calls are on us."))
    cited = store.cite(claim, url=URL, quote=PHONE)
    twin = bob.cite(claim, url=URL, quote="Phone support")
    rejection = dana.signoff(cited.id, reject=True, reason="It says included.")
    assert twin.id in rejection.summary
    dana.signoff(twin.id, reject=True, reason="The same.")
    assert not store.cite(claim, url=URL, quote="support is included", confirm="It is.").counts
    assert not bob.check([{"claim": claim, "url": URL, "quote": PHONE}], save=True).ok
    with pytest.raises(InputError, match="own work"):
        store.retract(rejection.id, reason="I disagree.")
    assert store.govern(claim).verdict == "unverified"
    assert store.cite(claim, url=URL, quote="Calls are on us.").counts


def test_only_a_confirmation_lifts_a_mismatch_and_the_answer_shows_it(store, run):
    claim = "There are two weeks to withdraw."
    see(store, "2026-01-10", page(WITHDRAW))
    held = store.cite(claim, url=URL, quote=WITHDRAW)
    assert "still does not count" in Store(store.path, actor="dana").signoff(held.id).summary
    assert held.id in store.site().queue({})
    store.cite(claim, url=URL, quote=WITHDRAW, confirm="That is 14 days.")
    assert "That is 14 days." in run("govern", claim).stdout
    store.authority("shop.example", tier="original")
    assert "yet to come" in store.govern(WITHDRAW, as_of="2999-01-01").next_step


@pytest.mark.parametrize(
    "opening", ["It is false that", "It is a myth that", "It is not true that"]
)
def test_a_quote_cut_from_a_denial_does_not_count(store, opening):
    see(store, "2026-01-10", page(f"{opening} the shop sells live animals."))
    assert not store.cite("The shop sells live animals.", url=URL, quote="sells live").counts
