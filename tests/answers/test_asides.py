"""Claims in headings, lead-ins, questions and links, and dates in words. The shop is made up."""

from datetime import UTC, datetime

import pytest

from evidence_store import InputError, Store
from evidence_store.answers.fixes import fixes
from evidence_store.answers.markdown import read
from tests.support.judges import Scripted
from tests.support.pages import URL, page, see
from tests.support.reports import each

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
        "Delivery is free, so why wait?",
        "## Visit 300 Shops",
        "## Refunds require a lawyer",
        "## Bicycles ship to Alaska",
        "## It's free to cancel",
        "## No refunds",
        "## Prices never change",
        "## Short answer: yes",
        "## Why delivery is free",
        "## I confirmed that delivery is free",
        "## Kestrel currently sells helmets in most large towns",
        "The following statements are false:",
        "You must not do the following:",
        "Kestrel has three shops:",
        "Each customer gets 3 free bicycles:",
        "Up to 10 users:",
        "Maximum 2 returns per customer:",
        "## Over 300 of our shops",
    ]
    checked = shop.check(text="\n\n".join([*claims, GOOD]))
    assert (checked.ok, set(checked.uncited)) == (False, {c.lstrip("# ") for c in claims})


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
        "If so, does Kestrel ship to Alaska?",
        "## No restocking fee",
        "## Section 12 of the terms",
        "## While your order is open",
        "Here are three options:",
        "Step 2:",
        "There are a few things to know:",
        "The relevant clause is quoted below:",
        "For buyers outside the EU:",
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


def test_a_pages_nouns_are_not_taken_for_verbs(store):
    prose = "We will announce price changes to customers.", "We share data with partners."
    see(store, "2026-01-10", page(FEE, *prose))
    titles = "## Price changes to customers", "## Data shared with partners"
    assert store.check(text="\n\n".join([*titles, GOOD])).ok
    assert not store.check(text=f"## Kestrel shares your data\n\n{GOOD}").ok


def test_a_label_may_be_a_heading_of_its_page(store):
    heading = "Kestrel may close your account"
    see(store, "2026-01-10", page(FEE).replace("<p>", f"<h2>{heading}</h2><p>", 1))
    checked = store.check(text=f"{FEE[:-1]} ([{heading}]({URL})).")
    assert (checked.ok, checked.unread) == (True, (heading,))
    assert not store.check(text=f"## {heading}\n\n{GOOD}").ok


@pytest.mark.parametrize("place", ["heading", "title"])
@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Delivery is free?", "Delivery is free"),
        ("Delivery is $5", "Delivery is €5"),
        ("Delivery is $5", "Delivery is 5%"),
        ("The return is -5%", "The return is 5%"),
        ("The wait is > 5 days", "The wait is < 5 days"),
    ],
)
def test_a_label_must_keep_the_marks_of_the_name_it_takes(store, place, name, label):
    html = page(f"<h2>{name}</h2>", FEE) if place == "heading" else page(FEE, title=name)
    see(store, "2026-01-10", html)
    for words, ok in [(name.lower(), True), (label, False)]:
        assert store.check(text=f"{FEE[:-1]} ([{words}]({URL})).").ok == ok, words


def test_a_label_must_be_the_whole_heading(store):
    see(store, "2026-01-10", page("<h2>Returns are free – in the EU only</h2>", FEE))
    for words, ok in [("Returns are free - in the EU only", True), ("Returns are free", False)]:
        assert store.check(text=f"{FEE[:-1]} ([{words}]({URL})).").ok == ok, words


def test_a_saved_answers_page_names_the_heading_that_failed_it(shop):
    text = f"## Refund policy\n\n## Kestrel ships to Alaska\n\n{GOOD}\n\nI hope this helps!"
    id = shop.check(text=text, save=True).answer_id
    see(shop, "2026-04-10", page(FEE))
    [cause] = each(shop.report(id, verify=False).html, "//*[@id='check']//li")
    assert cause.startswith("A heading") and cause.endswith("Kestrel ships to Alaska")


def test_an_admission_alone_passes_and_excuses_nothing_else(shop):
    unknown = "Sorry, I don't know."
    for store in (shop, Scripted().on(shop)):
        checked = store.check(text=unknown, save=True)
        assert (checked.ok, checked.claims, checked.remarks) == (True, (), (unknown,))
        assert "0 of 0" in store.report(checked.answer_id, verify=False).html
        assert store.check(text=f"{GOOD}\n\nI don't know whether Kestrel sells helmets.").ok
        for more in ("Delivery is free.", "## Free shipping", "```\nDelivery is free.\n```"):
            assert not store.check(text=f"{unknown}\n\n{more}").ok, more
        assert not store.check(text="Happy to help.").ok


def test_a_date_still_to_come_has_a_caveat(shop):
    def warned(store, text, **options):
        [claim] = store.check(text=text, **options).claims
        assert claim.ok
        return "future_date" in [caveat.code for caveat in claim.caveats]

    ahead, sale = f"In 2131 {FEE.lower()}", "The sale ends on 1 May 2131."
    see(shop, "2026-04-10", page(FEE, sale))
    assert warned(shop, f'{FEE} ([terms]({URL} "as of 2131-01-01"))')
    assert warned(shop, GOOD, as_of="2131-01-01")
    assert warned(Scripted(supports=[(ahead, FEE)]).on(shop), f"{ahead} <{URL}>")
    assert not warned(shop, f"{sale} <{URL}>")
    assert not warned(shop, GOOD, as_of=datetime.now(UTC).date())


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
    [said] = read(f'{OLD} ([terms]({URL} "{title}"))').statements
    assert said.as_of.date().isoformat() == "2026-02-01"


@pytest.mark.parametrize("title", ["in February 2026", "until 2026-02-01", "on 01/02/2026"])
def test_or_else_refused(title):
    with pytest.raises(InputError, match="link title"):
        read(f'{OLD} ([terms]({URL} "{title}"))')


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
        assert item in [said.claim for said in read(text).statements]
