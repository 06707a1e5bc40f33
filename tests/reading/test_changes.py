import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.models.texts import Block, BlockChange, ChangeKind, Text
from evidence_store.reading import alignment, compare
from tests.support.reading import prose, reading


def compared(before, after):
    old, new = reading(before).text, reading(after).text
    comparison = compare(old, new)
    assert compare(new, old).same == comparison.same == (not comparison.changes)
    return comparison


def table(*cells):
    return "<table><tr><th>Item<th>Solo<th>Team<tr><td>" + "<td>".join(cells) + "</table>"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>It’s “due” – now.</p>", '<div>It\'s  <b>"due"</b> - now.</div>'),
        ("<p>Pay now. Ask later.</p>", "<p>Pay now.</p><p>Ask later.</p>"),
        ("<h2>Fees</h2><p>Pay now.</p>", "<p><b>Fees</b> Pay now.</p>"),
        ("<p>3. Pay now.</p>", "<p>(3) Pay now.</p>"),
        ("<p>Acme 2030. All rights reserved.</p>", "<p>Acme 2031. All rights reserved.</p>"),
        ("<p>(a) Pay.</p><p>(b) Ask.</p>", "<ol><li>Pay.</li><li>Ask.</li></ol>"),
        ("<p>Do: (a) pay; (b) ask.</p>", "<p>Do:</p><p>(a) pay;</p><p>(b) ask.</p>"),
        ("<p>1,234 views</p>", "<p>1,301 views</p>"),
        ("<p>Views: 1234</p>", "<p>Views: 1301</p>"),
        ("<p>By Ada · 3 days ago · 7 comments</p>", "<p>By Ada · 1 week ago · 9 comments</p>"),
        ("<p>Posted 3 days ago by Ada</p>", "<p>Posted 4 days ago by Ada</p>"),
        ("<p>Updated 3 days ago, 12 views</p>", "<p>Updated yesterday, 1,200 views</p>"),
        (
            "<p>This page has been viewed 12 times.</p>",
            "<p>This page has been viewed 99 times.</p>",
        ),
        ("<p>12 people found this helpful</p>", "<p>13 people found this helpful</p>"),
        ("<p>Page generated in 0.03 seconds</p>", "<p>Page generated in 0.05 seconds</p>"),
        ("<p>© 2019–2030 Acme</p>", "<p>© 2019–2031 Acme</p>"),
        ("<nav>Home</nav>", "<nav>Home Shop</nav><div class=cookie-bar>We use cookies.</div>"),
        ("<p hidden>Token 1</p>", "<p hidden>Token 2</p>"),
    ],
)
@pytest.mark.parametrize("document", ["<p>Fees are due.</p>", prose("fees")])
def test_no_new_version(before, after, document):
    assert compared(before + document, after + document).same


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>Pay in 30 days.</p>", "<p>Pay in 31 days.</p>"),
        ("<p>You may sell it.</p>", "<p>You may not sell it.</p>"),
        ("<p>You may not sell it.</p>", "<p>You may <s>not</s> sell it.</p>"),
        ("<p>You may sell it.</p>", "<p hidden>You may sell it.</p>"),
        ("<p>Up to 10<sup>6</sup> rows.</p>", "<p>Up to 106 rows.</p>"),
        ("<p>Last updated: 3 May 2031</p>", "<p>Last updated: 4 May 2031</p>"),
        ("<p>The plan includes 1,000 views.</p>", "<p>The plan includes 2,000 views.</p>"),
        ("<ul><li>1,000 views</li></ul>", "<ul><li>2,000 views</li></ul>"),
        ("<p>We erase files made 30 days ago.</p>", "<p>We erase files made 60 days ago.</p>"),
        ("<p>Copyright 2030 ends this grant.</p>", "<p>Copyright 2030 keeps this grant.</p>"),
        ("<p>2.5 GB is free.</p>", "<p>3.5 GB is free.</p>"),
        ("<h2>3.11 Series</h2>", "<h2>3.11 Series, retired</h2>"),
        ("<p>Pay.</p><p>Pay.</p>", "<p>Pay.</p>"),
        ("<p>9.99 Monthly</p>", "<p>19.99 Monthly</p>"),
        ("<p>10,000 page views</p>", "<p>12,500 page views</p>"),
        ("<p>$9</p><p>15 downloads</p>", "<p>$9</p><p>12 downloads</p>"),
        ("<p>Served in 30 minutes</p>", "<p>Served in 45 minutes</p>"),
        (
            "<p>Works marked © are free until 2030.</p>",
            "<p>Works marked © are free until 2031.</p>",
        ),
        (table("SSO", "yes", ""), table("SSO", "", "yes")),
        (table("Fee", "5", "9"), table("Fee", "9", "5")),
    ],
)
@pytest.mark.parametrize("document", ["<p>Fees are due.</p>", prose("fees")])
def test_a_new_version(before, after, document):
    assert not compared(before + document, after + document).same


def test_a_block_that_is_main_in_only_one_text_is_no_change():
    before = Text(blocks=(Block(text="Pay."), Block(text="Ask us. We help.")))
    after = Text(
        blocks=(Block(text="Pay."), Block(text="Ask us.", main=False), Block(text="We help."))
    )
    assert compare(before, after).same


def test_numbers_that_a_new_clause_shifts_are_no_changes_of_their_own():
    before, after = "<p>1. Pay.</p><p>2. Ask.</p>", "<p>1. Join.</p><p>2. Pay.</p><p>3. Ask.</p>"
    assert [change.after for change in compared(before, after).changes] == ["1. Join."]


def test_changes_are_listed_under_their_headings():
    before = "<h1>Fees</h1><p>Pay in 30 days.</p><p>Cash is welcome here.</p><h1>Use</h1><p>Go.</p>"
    after = "<h1>Fees</h1><p>Pay in 14 days.</p><h1>Use</h1><p>Go.</p><p>Do not run.</p>"
    assert compared(before, after).changes == (
        BlockChange(
            kind=ChangeKind.EDITED,
            headings=("Fees",),
            before="Pay in 30 days.",
            after="Pay in 14 days.",
            changes_value=True,
        ),
        BlockChange(
            kind=ChangeKind.REMOVED, headings=("Fees",), before="Cash is welcome here.", after=None
        ),
        BlockChange(
            kind=ChangeKind.ADDED,
            headings=("Use",),
            before=None,
            after="Do not run.",
            changes_negation=True,
        ),
    )


@pytest.mark.parametrize("rest", ["", "<p>Flying</p>"])
def test_a_clause_under_another_heading_has_moved(rest):
    before = f"<h2>Allowed</h2><p>Walking</p><p>Cycling</p><h2>Banned</h2>{rest}"
    after = f"<h2>Allowed</h2><p>Walking</p><h2>Banned</h2><p>Cycling</p>{rest}"
    for old, new, heading in ((before, after, "Banned"), (after, before, "Allowed")):
        (change,) = compared(old, new).changes
        assert (change.kind, change.after) == (ChangeKind.MOVED, "Cycling")
        assert change.headings == (heading,)


@pytest.mark.parametrize(
    ("before", "after", "cosmetic"),
    [
        ("We recieve the fee.", "We receive the fee.", True),
        ("Your licence, and ours.", "Your License and ours.", True),
        ("Send an e-mail.", "Send an email.", True),
        ("You may sell it.", "You must sell it.", False),
        ("It is now allowed.", "It is not allowed.", False),
        ("The employer pays.", "The employee pays.", False),
        ("The fee is 1.50 euros.", "The fee is 150 euros.", False),
        ("The result is typical.", "The result is atypical.", False),
    ],
)
def test_cosmetic_edits_are_marked(before, after, cosmetic):
    (change,) = compared(f"<p>{before}</p>", f"<p>{after}</p>").changes
    assert (change.kind, change.cosmetic) == (ChangeKind.EDITED, cosmetic)


def test_one_edit_is_found_in_a_text_too_long_to_align_at_once(monkeypatch):
    monkeypatch.setattr(alignment, "_MOST_PAIRS", 10_000)
    rows = [Block(text=f"Row {number % 7} is fine.") for number in range(2000)]
    edited = [*rows[:1500], Block(text="A new row."), *rows[1500:]]
    changes = compare(Text(blocks=tuple(rows)), Text(blocks=tuple(edited))).changes
    assert [(change.kind, change.after) for change in changes] == [(ChangeKind.ADDED, "A new row.")]


WORDS = st.lists(st.sampled_from(["pay", "not", "fee", "30", "we"]), min_size=1, max_size=4)
PARAGRAPHS = st.lists(WORDS.map(" ".join), max_size=5)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(PARAGRAPHS, PARAGRAPHS)
def test_main_texts_are_one_version_exactly_when_their_words_are_the_same(before, after):
    old, new = (Text(blocks=tuple(Block(text=t) for t in side)) for side in (before, after))
    expected = " ".join(before) == " ".join(after)
    assert compare(old, new).same == compare(new, old).same == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(["pay", "fee"]), st.booleans(), st.booleans())))
def test_no_way_of_splitting_words_into_blocks_is_a_change(words):
    def split(side):
        joined = "".join(word[0] + ("\n" if word[side] else " ") for word in words)
        return Text(blocks=tuple(Block(text=line.strip()) for line in joined.splitlines()))

    assert compare(split(1), split(2)).same


@pytest.mark.parametrize(
    ("before", "after"), [("$10 per month", "$10 per year"), ("30 days", "30 business days")]
)
def test_another_period_is_another_value(before, after):
    [change] = compared(f"<p>It takes {before}.</p>", f"<p>It takes {after}.</p>").changes
    assert change.changes_value
