"""Claims in headings, lead-ins, questions and links, and dates in words. The shop is made up."""

import pytest

from evidence_store import InputError, Store
from evidence_store.answers.fixes import fixes
from evidence_store.answers.markdown import statements_in
from tests.support.judges import Scripted
from tests.support.pages import URL, page, see

OLD, NEW = (f"You can return a bicycle within {n} days of delivery." for n in (30, 14))
FEE, ALASKA = "There is no restocking fee.", "We do not ship to Alaska."
REST = FEE, ALASKA, "Shipping costs $8 per order.", "The warranty does not cover crash damage."
TITLE = "Kestrel is changing its terms"
GOOD, THEN = f"{FEE} <{URL}>", f'([terms]({URL} "as of 2026-02-01"))'


@pytest.fixture
def shop(store):
    for day in ("2026-01-10", "2026-02-10"):
        see(store, day, page(OLD, *REST, title=f"{TITLE} | Kestrel"))
    see(store, "2026-03-10", page(NEW, *REST, title=f"{TITLE} | Kestrel"))
    return store


def test_a_heading_lead_in_or_question_that_states_something_is_a_claim(shop):
    claims = [
        "# Kestrel ships to Alaska",
        "## The warranty covers crash damage",
        "## Shipping: Kestrel Ships To Alaska",
        "## Delivery is free",
        "## We repair bicycles",
        "## Kestrel offers a lifetime guarantee",
        "## Refunds within 8 days",
        "Kestrel ships to Alaska, and here is the rest:",
        "Did you know that Kestrel pays you $500?",
        "Did you know that Kestrel ships to Alaska?",
        "Why not visit our 300 shops?",
    ]
    checked = shop.check(text="\n\n".join([*claims, GOOD]))
    assert (checked.ok, checked.uncited) == (False, tuple(c.lstrip("# ") for c in claims))


def test_titles_pass_and_are_listed(shop):
    titles = [
        "## Refund policy",
        "## Restocking fee",
        "## Shipping to Alaska",
        "## Kestrel returns policy",
        "## Recent changes to the terms",
        "## What the warranty covers",
        "## Refunds within 14 days",
        "## Top 5 tips for May 2026",
        "Here is what I found:",
        "Here are the rules for bicycles:",
        "The terms are as follows:",
        "According to the terms, the main rules are:",
        "Does Kestrel ship to Alaska?",
    ]
    checked = shop.check(text="\n\n".join([*titles, GOOD, "```\nx = 1\n```"]))
    assert (checked.ok, checked.uncited) == (True, ())
    assert checked.unread == (*(title.lstrip("# ") for title in titles), "x = 1")


def test_a_label_is_a_claim_if_it_states_something_or_has_a_new_figure(shop):
    for label, ok in [
        ("refunds within 90 days", False),
        ("refunds within 30 days", False),
        ("Kestrel ships to Alaska for free", False),
        ("refunds within 14 days", True),
        ("Kestrel terms, section 4", True),
        (TITLE, True),
        (ALASKA, True),
    ]:
        for text in (f"{FEE[:-1]} ([{label}]({URL})).", f"{FEE} [{label}]({URL})"):
            assert shop.check(text=text).ok == ok, text


def test_a_judge_fails_a_doubtful_heading_only_if_it_is_contradicted(shop):
    false, unknown = "Kestrel delivers everywhere", "Kestrel sells helmets"
    judged = Scripted(contradicts=[(false, ALASKA), ("Restocking fee", FEE)]).on(shop)
    checked = judged.check(text=f"# {false}\n\n{GOOD}", save=True)
    assert (checked.ok, checked.claims[1].verdict) == (False, "contradicted")
    checked = judged.check(text=f"# {unknown}\n\n## Restocking fee\n\n{GOOD}")
    assert (checked.ok, checked.unread) == (True, (unknown, "Restocking fee"))


def test_a_link_whose_words_spoil_its_sentence_is_named(shop):
    [fix] = fixes(shop.check(text=f"{NEW[:-1]} [terms]({URL})."))
    assert "([terms](URL))" in fix.problem
    assert shop.check(text=f"{NEW[:-1]} ([terms]({URL})).").ok
    assert shop.check(text=f"We do not ship to [Alaska]({URL}).").ok
    assert not shop.check(text=f"We do not ship to [Hawaii]({URL}).").ok


@pytest.mark.parametrize("title", ["on 2026-02-01", "2026-02-01", "As at 1 Feb 2026"])
def test_a_date_in_a_title_is_honoured(title):
    [said], _ = statements_in(f'{OLD} ([terms]({URL} "{title}"))')
    assert said.as_of.date().isoformat() == "2026-02-01"


@pytest.mark.parametrize("title", ["in February 2026", "until 2026-02-01", "on 01/02/2026"])
def test_or_else_refused(title):
    with pytest.raises(InputError, match="link title"):
        statements_in(f'{OLD} ([terms]({URL} "{title}"))')


def test_words_that_repeat_the_links_date_need_not_be_on_the_page(shop):
    can = OLD[:-1].lower()
    could = can.replace("can", "could")
    for sentence, ok in [
        (f"As of 2026-02-01, {can}", True),
        (f"In February 2026 {could}", True),
        (f"On 1 February 2026, {could}", True),
        (f"In April 2026 {could}", False),
        (f"As of 2026-04-01, {can}", False),
        (f"As of January 2026, {can}", False),
        (f"In February 2026 {could.replace('30', '14')}", False),
    ]:
        for store in (shop, Scripted().on(shop)):
            assert store.check(text=f"{sentence} {THEN}.").ok == ok, sentence


def test_a_failing_sentence_about_a_change_is_told_the_form(shop):
    [fix] = fixes(shop.check(text=f"The window changed from 30 days to 14. <{URL}>"))
    assert "one sentence for each version: As of DATE, " in fix.problem


def test_a_fix_names_the_sign_off_that_is_lacking(shop):
    [fix] = fixes(shop.check(text=GOOD, min_assurance="reviewed"))
    assert "Cite it and ask a reviewer to sign off" in fix.problem
    id = shop.cite(FEE, url=URL, quote=FEE).id
    [fix] = fixes(shop.check(text=GOOD, min_assurance="reviewed"))
    assert f"sign off {id}" in fix.problem
    Store(shop.path, actor="bob").signoff(id)
    assert shop.check(text=GOOD, min_assurance="reviewed").ok


def test_an_item_that_is_pointed_at_or_listed_as_a_source_is_still_a_claim():
    item = "The fee is $5."
    for text in (f"1. {item} {URL}\n\nSee [1].", f"{GOOD}\n\nSources:\n- {item} {URL}"):
        assert item in [said.claim for said in statements_in(text)[0]]
