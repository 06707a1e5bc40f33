"""Sentences under headings, lead-ins and table headers. The vendors are made up."""

import pytest

from evidence_store.answers.fixes import fixes
from evidence_store.answers.markdown import read
from evidence_store.review.failures import failures
from tests.support.commands import Runner
from tests.support.judges import Scripted
from tests.support.pages import page, see

LARK, NETTLE = "https://larkspur.example/terms", "https://nettle.example/terms"
SOON, LATE = (f"You can request a full refund within {n} days of purchase." for n in (14, 60))
PLANS = (
    "<table><tr><th>Plan</th><th>Price per month</th><th>Storage</th></tr>"
    "<tr><td>Starter</td><td>$5</td><td>50 GB</td></tr>"
    "<tr><td>Business</td><td>$60</td><td>2 TB</td></tr></table>"
)
BANS = "<p>You must not:</p><ul><li>mine coins</li><li>resell the service</li></ul>"


@pytest.fixture
def vendors(store):
    see(store, "2026-01-10", page(SOON, PLANS, BANS, title="Larkspur terms"), url=LARK)
    see(store, "2026-01-10", page(LATE, title="Nettle terms"), url=NETTLE)
    return store


@pytest.mark.parametrize(
    ("text", "wholes"),
    [
        ("The Starter plan includes:\n\n- 2 TB", ["The Starter plan includes: 2 TB"]),
        ("# Plans\n## Starter\n- 2 TB\n## Business\n- SSO", ["Starter: 2 TB", "Business: SSO"]),
        ("## Starter\nIncludes:\n- 2 TB", ["Starter: Includes: 2 TB"]),
        ("- Starter\n  - 2 TB\n- Business\n  - SSO", ["Starter: 2 TB", "Business: SSO"]),
        ("Starter has:\n- 2 TB\n\nThat is all.\n\n- SSO", ["Starter has: 2 TB"]),
        ("Here are the key points:\n- 2 TB", []),
        ("## Starter\n- Files are kept for a year.", []),
        (
            "Starter costs $5. It has 2 TB. Its SSO is off.",
            ["Starter has 2 TB.", "Starter's SSO is off."],
        ),
        ("You can cancel. It takes a day.", []),
        ("The Starter plan costs $5. That plan has 2 TB.", ["The Starter plan has 2 TB."]),
        ("The Starter plan costs $5. The plan's SSO is off.", ["The Starter plan's SSO is off."]),
        ("The Starter plan costs $5. The plan of Nettle is free. That fee is low.", []),
        ("The cancellation fee is $10. The fee for late payments is $25.", []),
        ("## Larkspur vs Nettle\n- Nettle keeps data in Germany.", []),
        ("## Starter vs Free\n- SSO", ["Starter vs Free: SSO"]),
        (f"| Source | Fee |\n|-|-|\n| [Nettle]({LARK}) | $5 |", ["Source: Nettle; Fee: $5"]),
        (
            f"| Plan | Fee | Source |\n|-|-|-|\n| Team | $5 | [terms]({LARK}) |",
            ["Plan: Team; Fee: $5"],
        ),
        ("Starter costs $5.\n\nIt includes:\n- SSO", ["Starter includes: SSO"]),
        ("Starter costs $5.\n## Business\nIt has SSO.", []),
        ("Starter costs $5. It is easy to cancel.", []),
        ("| Plan | Price |\n|-|-|\n| Team | $20 |", ["Plan: Team; Price: $20"]),
        ("| Plan | Price | SSO |\n|-|-|-|\n| | $20 | |", ["Price: $20"]),
        (
            f"| | Larkspur | Nettle |\n|-|-|-|\n| Refund | 14 days <{LARK}> | 60 days <{NETTLE}> |",
            ["Refund (Larkspur): 14 days", "Refund (Nettle): 60 days"],
        ),
    ],
)
def test_a_fragment_makes_a_whole_claim_in_its_place(text, wholes):
    assert [s.place.whole for s in read(text).statements if s.place.whole] == wholes


@pytest.mark.parametrize(
    "text",
    [
        "The Starter plan includes:\n\n- 2 TB of storage <{}>",
        "### Starter plan\n\n- 2 TB of storage <{}>",
        "### Starter plan\n\nYou get 2 TB of storage. <{}>",
        "The Starter plan is cheap <{0}>. It has 2 TB of storage <{0}>.",
        "## Allowed uses\n\n- Resell the service <{}>",
    ],
)
def test_what_a_judge_takes_for_granted_does_not_pass(vendors, text):
    judge = Scripted(
        supports=[
            *((claim, "2 TB") for claim in ("2 TB of storage", "You get 2 TB of storage.")),
            ("It has 2 TB of storage.", "2 TB"),
            ("The Starter plan is cheap.", "$5"),
            *((f"{before}Resell the service", "resell") for before in ("", "Allowed uses: ")),
        ]
    )
    checked = judge.on(vendors).check(text=text.format(LARK))
    assert not checked.ok and "names its subject" in fixes(checked)[-1].problem


def test_a_full_sentence_passes_under_its_own_row(vendors):
    judged = Scripted(supports=[("You get 2 TB of storage.", "2 TB")]).on(vendors)
    assert judged.check(text=f"### Business plan\n\nYou get 2 TB of storage. <{LARK}>").ok


@pytest.mark.parametrize(
    ("heading", "ok"),
    [
        ("## Larkspur", True),
        ("## Refund Window Details", True),
        ("## Larkspur vs Nettle", True),
        ("# Nettle and others\n## Larkspur", True),
        ("## Nettle", False),
        ("# Larkspur vs Nettle\n## Nettle's refunds", False),
        ("## Nettle\n### Refunds", False),
    ],
)
def test_one_vendors_words_do_not_pass_under_anothers_name(vendors, heading, ok):
    checked = vendors.check(text=f"{heading}\n\n{SOON} <{LARK}>", save=True)
    codes = [] if ok else ["misplaced"]
    assert (checked.ok, list(checked.claims[0].problem_codes)) == (ok, codes)
    assert list(vendors.answer(checked.answer_id).claims[0].problem_codes) == codes


@pytest.mark.parametrize(
    ("header", "ok"),
    [
        ("Plan | Price per month | Storage", True),
        ("Tier | Price | Storage", True),
        ("Plan | Price per year | Storage", False),
        ("Plan | Price | Bandwidth", False),
    ],
)
def test_a_pages_row_keeps_its_columns_names(vendors, header, ok):
    text = f"| {header} |\n|-|-|-|\n| Starter | $5 | 50 GB <{LARK}> |"
    assert vendors.check(text=text).ok is ok


def test_a_lead_in_is_checked_in_its_items(vendors):
    items = ["mine coins", "resell the service"]
    judged = Scripted(supports=[(f"You must not: {item}", item) for item in items]).on(vendors)
    listed = "".join(f"\n- {item}" for item in items)
    assert judged.check(text=f"You must not ([terms]({LARK})):\n{listed}").ok
    failed = judged.check(text=f"You must not ([terms]({LARK})):\n{listed}\n- smoke", save=True)
    assert [claim.claim for claim in failed.claims if not claim.ok] == ["You must not: smoke"]


def test_a_fragment_that_was_cited_still_passes(vendors):
    vendors.cite("Full refund within 14 days", url=LARK, quote=SOON)
    assert vendors.check(text=f"## Refunds\n\n- Full refund within 14 days <{LARK}>").ok


@pytest.mark.parametrize("form", ["{said} Source: {link}", "{said} <{url}>\n\nSources: {link}."])
def test_a_source_line_is_no_claim(vendors, form):
    text = form.format(said=SOON, url=LARK, link=f"[terms]({LARK})")
    assert vendors.check(text=text).ok


def test_not_finding_something_about_a_vendor_is_an_admission(vendors):
    assert vendors.check(text="I couldn't find any information about Larkspur's uptime terms.").ok


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("Starter costs $5. It includes:\n- 2 TB", "Starter includes: 2 TB"),
        ("## Starter\n- 2 TB of storage\n  - daily", "Starter: 2 TB of storage: daily"),
    ],
)
def test_an_item_has_the_subject_of_its_lead_in(text, whole):
    assert read(text).statements[-1].place.whole == whole


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("Business has <{0}>:\n- 2 TB <{0}>", True),
        ("Business has [7]:\n- 2 TB <{0}>", False),
        ("Business has <{1}>:\n- 2 TB <{0}>", False),
        ('Business has ([terms]({0} "as of 2019-01-01")):\n- 2 TB <{0}>', False),
        ("## Business\n- 2 TB <{0}>\n  - in all", True),
        ("## Business\n- 2 TB <{0}>\n  - in all\n## Starter\n- 2 TB <{0}>", False),
        ("- Business is free. <{0}>\n  - 2 TB", False),
    ],
)
def test_a_lead_in_is_dropped_only_if_its_items_check_all_of_it(vendors, text, ok):
    wholes = ("Business has: 2 TB", "Business: 2 TB: in all", "2 TB: in all")
    judge = Scripted(supports=[(whole, "2 TB") for whole in (*wholes, "Business is free: 2 TB")])
    assert judge.on(vendors).check(text=text.format(LARK, NETTLE)).ok is ok


@pytest.mark.parametrize(("price", "ok"), [("Price per month", True), ("Price per year", False)])
def test_a_column_of_sources_shifts_no_names(vendors, price, ok):
    text = f"| Plan | {price} | Storage | Source |\n|-|-|-|-|\n| Starter | $5 | 50 GB | <{LARK}> |"
    assert vendors.check(text=text).ok is ok


@pytest.mark.parametrize(
    "form", ["<h2>{} plan</h2><ul>{}</ul>", "<p>The {} plan includes:</p><ul>{}</ul>"]
)
@pytest.mark.parametrize(
    ("over", "item", "ok"),
    [
        ("## Business plan", "Audit logs", True),
        ("## Features", "Audit logs", True),
        ("## Starter and Business", "Audit logs", True),
        ("# From Starter up\n## Business plan", "Audit logs", True),
        ("## Starter plan", "Email support", True),
        ("## Business plan", "Email support", True),
        ("## Starter plan", "Audit logs", False),
        ("## Starter\n### Features", "Audit logs", False),
    ],
)
def test_a_pages_item_does_not_pass_under_another_list(store, form, over, item, ok):
    starter = form.format("Starter", "<li>Email support</li>")
    business = form.format("Business", "<li>Email support</li><li>Audit logs</li>")
    see(store, "2026-01-10", page(starter, business), url=LARK)
    assert store.check(text=f"{over}\n- {item} <{LARK}>").ok is ok


def test_a_pages_heading_does_not_deny_its_prose(store):
    said = "Gift cards expire after 12 months."
    see(store, "2026-01-10", page("<h2>No cash value</h2>", said), url=LARK)
    assert store.check(text=f"## Gift cards\n- {said} <{LARK}>").ok


@pytest.mark.parametrize(
    ("heading", "ok"),
    [
        ("Key Takeaways", True),
        ("Key", False),
        ("Key's rules", False),
        ("Key Refund Policy", False),
        ("Nettle Overview", False),
        ("Key\n\nKeep your key safe. <https://key.example/>\n\n## Key Overview", False),
    ],
)
def test_a_sites_name_may_be_an_ordinary_word(vendors, heading, ok):
    see(vendors, "2026-01-10", page("Keep your key safe."), url="https://key.example/")
    assert vendors.check(text=f"## {heading}\n\n{SOON} <{LARK}>").ok is ok


def test_a_saved_answer_names_a_lead_in_that_an_item_was_checked_without(vendors):
    vendors.cite("Full refund within 14 days", url=LARK, quote=SOON)
    judged = Scripted(supports=[("Business is free: 2 TB", "2 TB")]).on(vendors)
    text = f"Business is free:\n- 2 TB <{LARK}>\n- Full refund within 14 days <{LARK}>"
    checked = judged.check(text=text, save=True)
    saved = vendors.answer(checked.answer_id)
    with vendors._database.reading() as reader:
        found = failures(reader, saved)
    assert found.asides == list(checked.uncited) == ["Business is free:"]


@pytest.mark.parametrize(
    ("header", "ok"), [("Larkspur | Nettle", True), ("Nettle | Larkspur", False)]
)
def test_a_sentence_stands_under_its_column(vendors, header, ok):
    assert (
        vendors.check(text=f"| {header} |\n|-|-|\n| {SOON} <{LARK}> | {LATE} <{NETTLE}> |").ok is ok
    )


def test_a_fix_gives_a_row_with_its_header(vendors):
    text = f"| Plan | Price per year | Storage |\n|-|-|-|\n| Starter | $5 | 50 GB <{LARK}> |"
    judge = Scripted(contradicts=[("Plan: Starter; Price per year: $5; Storage: 50 GB", "$5")])
    [fix] = fixes(judge.on(vendors).check(text=text))
    assert fix.page_says == "Plan | Price per month | Storage: Starter | $5 | 50 GB"


@pytest.mark.parametrize(("heading", "passed"), [("Larkspur", True), ("Nettle", False)])
def test_a_bundle_says_if_its_answer_failed(vendors, tmp_path, heading, passed):
    id = vendors.check(text=f"## {heading}\n\n{SOON} <{LARK}>", save=True).answer_id
    run, path = Runner(vendors), tmp_path / "b.zip"
    for command in [("bundle", id, "-o", path, "--key", tmp_path / "key"), ("verify", path)]:
        assert ("did not pass" in run(*command).stdout) is not passed


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Shipping is free:\n- Europe\n- Canada", "Shipping is free:"),
        ("- Free shipping\n  - Europe", "Free shipping"),
        ("| Topic | Answer |\n|-|-|\n| Shipping | Free |", "Shipping | Free"),
    ],
)
def test_a_whole_that_goes_uncited_hides_no_contradiction(store, text, written):
    see(store, "2026-01-10", page(SOON, "Shipping is not free."), url=LARK)
    judged = Scripted(contradicts=[(written, "Shipping is not free.")]).on(store)
    checked = judged.check(text=f"{SOON} <{LARK}>\n\n{text}", allow_uncited=True)
    assert not checked.ok and [claim.claim for claim in checked.claims if not claim.ok] == [written]


def test_words_that_two_pages_share_are_placed_on_the_linked_one(store):
    lists = "<h2>Starter plan</h2><ul><li>{}</li></ul><h2>Business plan</h2><ul><li>{}</li></ul>"
    see(store, "2026-01-10", page(SOON, lists.format("Audit logs", "Phone support")), url=LARK)
    see(store, "2026-01-10", page(SOON, lists.format("Phone support", "Audit logs")), url=NETTLE)
    for url, name, plan in [(LARK, "Larkspur", "Starter"), (NETTLE, "Nettle", "Business")]:
        assert store.check(text=f"## {name}\n{SOON} <{url}>").ok
        for each in ("Starter", "Business"):
            assert store.check(text=f"## {each} plan\n- Audit logs <{url}>").ok is (each == plan)


@pytest.mark.parametrize(
    "form",
    [
        "| {0} | {1} |\n|-|-|\n| {said} | |",
        "| {0} | {1} |\n|-|-|\n| {said} | - |",
        "| {1} | {0} |\n|-|-|\n| | {said} |",
        "**{0}:**\n\n{said}",
        "# Is {1} better?\n{0}:\n\n{said}",
        "1. **{0}:**\n\n   {said}",
        "1. **{1}:**\n2. **{0}:**\n\n   Why?\n\n   {said}",
    ],
)
def test_a_sentence_stands_under_the_nearest_name(vendors, form):
    said = f"{SOON} <{LARK}>"
    assert vendors.check(text=form.format("Larkspur", "Nettle", said=said)).ok
    wrong = vendors.check(text=form.format("Nettle", "Larkspur", said=said))
    assert wrong.claims[0].problem_codes == ("misplaced",)


def test_a_lead_in_reaches_one_paragraph(vendors):
    assert vendors.check(text=f"Nettle:\n\n{LATE} <{NETTLE}>\n\n{SOON} <{LARK}>").ok


@pytest.mark.parametrize(
    ("heading", "host", "ok"),
    [
        ("Perplexity", "perplexity.example", False),
        ("Hugging Face", "huggingface.example", False),
        ("Refunds at Blue Fern", "blue-fern.example", False),
        ("www.nettle.example", "nettle.example", False),
        ("Delivery", "delivery.example", True),
        ("Refunds in Canada", "canada.example", True),
    ],
)
def test_a_party_is_known_however_it_is_named(vendors, heading, host, ok):
    see(vendors, "2026-01-10", page("We charge for delivery by post."), url=f"https://{host}/")
    assert vendors.check(text=f"## {heading}\n\n{SOON} <{LARK}>").ok is ok


def test_a_passing_mention_does_not_make_a_page_another_vendors(vendors):
    imports = "Projects can be imported from Nettle."
    see(vendors, "2026-02-10", page(SOON, imports), url=LARK)
    under = f"## Nettle\n\n{LATE} <{NETTLE}>\n\n{{}} <{LARK}>"
    assert not vendors.check(text=under.format(SOON)).ok
    assert vendors.check(text=under.format(imports)).ok


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("| Plan | Not included |\n|-|-|\n| Starter | Phone support <{}> |", True),
        ("| Plan | Included |\n|-|-|\n| Starter | Phone support <{}> |", False),
        ("## Features\nFor example:\n- Audit logs <{}>", True),
        ("## Not included\nFor example:\n- Audit logs <{}>", False),
        ("## Not included\n### Security\n- Audit logs <{}>", False),
        ("## Not sold\n### Hardware\n- Smart cards <{}>", True),
        ("## Hardware\n- Smart cards <{}>", False),
    ],
)
def test_a_denial_above_an_item_or_a_cell_is_kept(store, text, ok):
    parts = (
        "<table><tr><th>Plan</th><th>Not included</th></tr>"
        "<tr><td>Starter</td><td>Phone support</td></tr>"
        "<tr><td>Business</td><td>Custom contracts</td></tr></table>",
        "<h2>Features</h2><ul><li>Audit logs</li></ul>",
        "<h2>Not sold</h2><h3>Hardware</h3><ul><li>Smart cards</li></ul>",
    )
    see(store, "2026-01-10", page(*parts), url=LARK)
    checked = store.check(text=text.format(LARK), allow_uncited=True)
    assert checked.claims[0].ok is ok


@pytest.mark.parametrize("between", [". ", "\n"])
def test_each_sentence_may_have_its_source_line(vendors, between):
    text = f"{SOON} Source: [terms]({LARK}){between}{LATE} Source: [terms]({NETTLE})."
    checked = vendors.check(text=text)
    assert checked.ok and [claim.urls for claim in checked.claims] == [(LARK,), (NETTLE,)]


@pytest.mark.parametrize(
    "said", ["Write to help@larkspur.example with questions.", "We ship to Canada within 5 days."]
)
def test_an_address_or_a_place_names_no_party(vendors, said):
    see(vendors, "2026-02-10", page(said), url=LARK)
    see(vendors, "2026-02-10", page(LATE), url="https://canada.example/")
    assert vendors.check(text=f"## Larkspur\n\n{said} <{LARK}>").ok
    assert not vendors.check(text=f"## Nettle\n\n{said} <{LARK}>").ok


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Tools", "Simple pricing, no surprises"),
        ("Tools", "Don't miss a deadline"),
        ("No-code tools compared", "Pricing"),
        ("Should you buy Larkspur or not?", "Pricing"),
    ],
)
def test_a_slogan_denies_no_item(store, ours, theirs):
    features = "<h2>Features</h2><ul><li>Audit logs</li></ul>"
    see(store, "2026-01-10", page(features, title=theirs), url=LARK)
    assert store.check(text=f"# {ours}\n## Features\n- Audit logs <{LARK}>").claims[0].ok


@pytest.mark.parametrize(("name", "ok"), [("Larkspur", True), ("Nettle", False)])
def test_a_sentence_has_the_link_in_its_rows_source_column(vendors, name, ok):
    checked = vendors.check(text=f"| {name} | Source |\n|-|-|\n| {SOON} | [terms]({LARK}) |")
    assert (checked.ok, checked.claims[0].urls) == (ok, (LARK,))
