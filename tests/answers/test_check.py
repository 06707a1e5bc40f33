"""Checking whole answers against the demo's made-up story."""

import json

import pytest
from evidence_store.cli.demo import BLOG, NEW, OLD, POLICY
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store import InputError, Store
from evidence_store.answers import checking
from evidence_store.answers.markdown import read
from tests.support.commands import Runner
from tests.support.pages import ingest, page, see
from tests.support.server import Reply

A, B = "https://a.example/x_(y)", "https://b.example/"
FEE = "We do not charge a restocking fee."


@pytest.mark.parametrize(
    "text",
    [
        f"It is 5 GB [1]. It is free [1, 2].\n\n[1]: {A}\n[2]: {B} 'B'",
        f"It is 5 GB.[1] It is free.[1][2]\n\n## Sources\n1. A, {A}\n2. [B]({B})",
        f"It is 5 GB.[^a] It is free [1-2].\n\n[^a]: See <{A}>.\n[1] {A}\n[2] B: {B}.",
        f"# Title\n\n- It is **5 GB** ([A]({A})).\n- It is free. [[1]]({A}) [source]({B})",
        f"It is [5 GB]({A}). It is free ({A}, {B}).\n\nAnything else?",
        f"Findings:\n\nIt is 5 GB. ([a.example]({A}?utm_source=openai))\nIt is free. <{A}> <{B}>",
    ],
)
def test_each_way_of_citing_reads_alike(text):
    found = read(text)
    assert [(s.claim, s.urls) for s in found.statements] == [
        ("It is 5 GB.", (A,)),
        ("It is free.", (A, B)),
    ]
    assert found.links == [A, B]


@pytest.mark.parametrize(
    "text",
    [
        f"{FEE} [It is free for students under 25]({POLICY})",
        f"{FEE[:-1]} ([or $5 for students]({POLICY})).",
        f"# Refunds cost $5\n\n{FEE} <{POLICY}>",
        f"{FEE} [1][2]\n\n[1]: {POLICY}",
    ],
)
def test_nothing_hides_in_a_link_a_heading_or_a_second_mark(demo_store, text):
    assert not demo_store.check(text=text).ok


def test_a_title_is_no_statement(demo_store):
    headings = "# What is the fee?\n\n## 14-Day Refunds\n\n## Things you can do"
    assert demo_store.check(text=f"{headings}\n\n{FEE} ([Policy 2 is here]({POLICY}))").ok
    assert not read(f"See argv[1] and Doe v Roe [2019] UKSC 5. <{A}>").statements[0].undefined


def test_nothing_hides_under_the_sources_or_behind_a_dangling_mark():
    statements = read(f"It is free [7].\n\nSources:\n- {A}\n\nIt is also fast.").statements
    assert [(s.claim, s.urls) for s in statements] == [
        ("It is free.", ()),
        ("It is also fast.", ()),
    ]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"[]()<>|.:^-*#\n 1\0", "a", A, "Sources\n", "\n\n"]), max_size=30)
)
def test_any_markdown_gives_only_web_links(pieces):
    found = read("".join(pieces))
    assert all(url.startswith("https://") for url in found.links)
    assert {url for said in found.statements for url in said.urls} <= set(found.links)


def test_a_good_answer_passes_and_nothing_is_written(demo_store, tmp_path):
    (path := tmp_path / "answer.md").write_text(f"{NEW} [1] {FEE} [1]\n\n[1]: {POLICY}", "utf-16")
    before = demo_store.sql("FROM ledger")
    shown = Runner(demo_store)("check", path).stdout
    assert "PASSED  2 of 2 claims backed, by 1 issuer (Harbour)." in shown
    assert demo_store.sql("FROM ledger") == before


def test_claims_checked_together_fare_as_each_does_alone(demo_store):
    listed = [
        {"claim": NEW, "url": POLICY},
        {"claim": NEW, "url": POLICY, "as_of": "2026-02-01"},
        {"claim": OLD, "url": BLOG},
        {"claim": "No restocking fee is charged.", "url": POLICY, "quote": FEE},
        {"claim": "Returns are free.", "url": POLICY, "quote": "All returns are free of charge."},
        {"claim": "It ships fast.", "url": B},
    ]

    def fates(claims):
        checked = demo_store.check(claims, as_of="2026-06-01").claims
        return [each.model_dump(exclude={"known_at"}) for each in checked]

    together = fates(listed)
    assert together == [fate for one in listed for fate in fates([one])]
    backed = [fate["verdict"] == "verified" and not fate["problems"] for fate in together]
    assert backed == [True, False, False, True, False, False]


def test_a_check_that_is_not_saved_holds_no_lock_while_it_tries_quotes(demo_store, monkeypatch):
    cite_quotes, other = checking.cite_quotes, Store(demo_store.path, actor="bob")

    def with_a_write_meanwhile(*given):
        other.authority("meanwhile.example", tier="official")
        return cite_quotes(*given)

    monkeypatch.setattr(checking, "cite_quotes", with_a_write_meanwhile)
    before = demo_store.status().ledger_position
    listed = [{"claim": "No restocking fee is charged.", "url": POLICY, "quote": FEE}]
    assert demo_store.check(listed).ok
    assert demo_store.status().ledger_position == before + 1


def test_what_an_answer_leaves_unbacked(demo_store):
    text = (
        f"{OLD} <{BLOG}> {FEE} <{BLOG}> Orders can be returned within 21 days. <{POLICY}> "
        f'It says "all goods are always free". <{POLICY}> It ships fast. <{B}> Postage is $4.'
    )
    checked = Runner(demo_store).json("check", "-", input=text, status=1)
    claims = checked["claims"]
    assert [c["verdict"] for c in claims] == ["superseded", "verified", *["unverified"] * 3]
    assert "The linked page does not." in claims[1]["problems"][0]
    assert "21 days, the page says 14 days" in claims[2]["reason"]
    assert "quoted words" in claims[3]["problems"][0]
    assert checked["uncited"] == ["Postage is $4."]
    assert [link["url"] for link in checked["unretrieved"]] == [B]
    assert [v["value"] for v in checked["unsupported_values"]] == ["30 days", "21 days", "$4"]
    assert checked["issuers"] == ["Harbour"]
    assert checked["cited_issuers"] == ["Harbour", "Shopping Tips", "b.example"]


@pytest.mark.parametrize(
    ("text", "allow_uncited", "ok"),
    [
        (f"{NEW} <{POLICY}> I hope that helps.", False, False),
        (f"{NEW} <{POLICY}> So you have 14 days.", True, True),
        (f"{NEW} <{POLICY}> So you have 15 days.", True, False),
        ("I hope that helps.", True, False),
    ],
)
def test_uncited_sentences_fail_unless_allowed(demo_store, text, allow_uncited, ok):
    assert demo_store.check(text=text, allow_uncited=allow_uncited).ok == ok


@pytest.mark.parametrize(
    "listed",
    [
        json.dumps([{"claim": "There is no restocking fee.", "url": POLICY, "quote": FEE}]),
        json.dumps({"Claim": "There is no restocking fee.", "URL": POLICY, "Quote": FEE}) + "\n\n",
        f'My claims\r\nURL;Claim;Quote\r\n{POLICY[8:]};"There is no restocking fee.";{FEE}\r\n;;',
    ],
)
def test_a_listed_quote_is_judged_as_a_citation_and_kept_only_when_saved(demo_store, listed):
    before = demo_store.sql("FROM ledger")
    [claim] = demo_store.check(text=listed).claims
    assert (claim.verdict, claim.governing.actor) == ("verified", "alice")
    assert (claim.claim_id, claim.governing.citation_id) == (None, None)
    assert demo_store.sql("FROM ledger") == before
    assert demo_store.check(text=listed, save=True).ok
    assert demo_store.govern(claim.claim).verdict == "verified"


def test_a_made_up_quote_fails_even_a_true_claim(demo_store):
    checked = demo_store.check(
        [{"claim": NEW, "url": POLICY, "quote": "We do charge a restocking fee"}]
    )
    assert (checked.ok, checked.claims[0].refusal.nearest) == (False, FEE)


def test_a_providers_answer_is_checked_from_its_call(demo_store):
    message = {"role": "assistant", "content": f"{FEE}[1] Returns take 30 days.[1]"}
    body = {"id": "1", "model": "sonar", "citations": [POLICY], "choices": [{"message": message}]}
    [call] = ingest(demo_store, json.dumps(body)).calls
    for checked in (demo_store.check(call.id, save=True), demo_store.check(text=json.dumps(body))):
        assert [claim.verdict for claim in checked.claims] == ["verified", "unverified"]
    assert demo_store.sql("FROM answers WHERE call_id = ?", [call.id])


def test_fetch_gets_only_the_missing_pages_so_five_claims_take_one_call(store, server):
    claims = []
    for n in range(5):
        server.routes[f"/{n}"] = Reply(page(quote := f"Plan {n} costs {n + 5} euros."))
        claims.append({"claim": f"It is €{n + 5}.", "url": server.url(f"/{n}"), "quote": quote})
    store.fetch(claims[0]["url"], allow_private=True)
    checked = store.check(claims, fetch=True, allow_private=True)
    assert (checked.ok, len(checked.fetched.snapshots), checked.issuers) == (
        True,
        4,
        ("127.0.0.1",),
    )


def test_a_saved_answer_is_shown_then_and_now(demo_store):
    text = f"{NEW} <{POLICY}> {FEE} <{POLICY}>"
    saved = demo_store.check(text=text, question="Refunds?", as_of="2026-03-25", save=True)
    again = demo_store.check(text=text, question="Refunds?", as_of="2026-03-25", save=True)
    assert again.answer_id == saved.answer_id
    see(demo_store, "2026-03-22", page("We ship to Norway."), url=POLICY)
    with pytest.raises(InputError, match="someone else"):
        demo_store.signoff(saved.answer_id)
    Store(demo_store.path, actor="bob").signoff(saved.answer_id, reason="Read it")

    answer = demo_store.answer(saved.answer_id)
    assert (answer.question, answer.text, answer.ok, answer.changed) == (
        "Refunds?",
        text,
        True,
        True,
    )
    assert answer.ledger_position == saved.ledger_position
    for claim, checked in zip(answer.claims, saved.claims, strict=True):
        assert (claim.verdict_then, claim.verdict_now) == ("verified", "superseded")
        assert claim.then.governing == checked.governing
    assert "Approved   by bob: Read it" in Runner(demo_store)("answer", answer.id).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no sentence"),
        ('[{"url": "a.example"}]', "no answer to check|Claim 1"),
        ('[{"claim": "A.", "url": "a.example"}, {"claim": "B.", "url": "ftp://b"}]', "Claim 2"),
        ('[{"claim": 5}]', "must be text"),
        ('{"claim": ', "cut short"),
    ],
)
def test_bad_input_names_its_cause(demo_store, text, message):
    with pytest.raises(InputError, match=message):
        demo_store.check(text=text)


@pytest.mark.parametrize("space", ["\xa0", "  ", "\n"])
def test_a_misquote_is_found_however_its_words_are_spaced(demo_store, space):
    claim = 'It says "all goods are always free".'.replace(" ", space)
    rows = json.dumps([{"claim": claim, "url": POLICY}])
    [checked] = Runner(demo_store).json("check", "-", input=rows, status=1)["claims"]
    assert "does not have the quoted words" in checked["problems"][0]


def test_two_spellings_of_one_claim_are_both_answered(store):
    claims = [
        {"claim": f"{mark}It takes 30 days.", "url": "https://a.example/"}
        for mark in ("- ", "– ", "# ", "#")
    ]
    assert len(store.check(claims).claims) == len(claims)


def test_fetch_renews_a_page_that_is_too_old(store, server):
    sentence, url = "HTTP/2 is on for all plans.", server.url("/terms")
    server.routes["/terms"] = Reply(page(sentence))
    see(store, "2025-01-10", page(sentence), url=url)
    asked = {"text": f"{sentence} <{url}>", "fetch": True, "allow_private": True}
    assert store.check(**asked).fetched is None
    assert store.check(**asked, max_age="7d").ok
