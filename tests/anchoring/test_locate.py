"""Finding a quote on a made-up page."""

from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import passages
from evidence_store import InputError, QuoteRefusedError
from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.following import follow
from evidence_store.anchoring.locating import nearest, places
from evidence_store.judging.rules.contrasts import contrasts
from evidence_store.language.tokens import clean, fold
from evidence_store.models.texts import Block, Text
from tests.support.pages import URL, page, see


def document(*lines):
    return Document(Text(blocks=tuple(Block(text=line) for line in lines)))


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("50 euros", "It costs 150 euros."),
        ("50 euros", "It costs 1.50 euros."),
        ("500 euros", "It costs 1 500 euros."),
        ("costs 1", "It costs 1,500 euros."),
        ("5 degrees", "It is -5 degrees."),
        ("106", "It holds 10⁶ rows."),
        ("holds 10", "It holds 10⁶ rows."),
        ("refundable", "Fees are non-refundable."),
        ("You can", "You can't cancel."),
        ("legal", "That is illegal."),
        ("version 2", "It needs version 2.1 now."),
        ("50元", "费用为150元。"),
        ("五十元", "费用为一百五十元。"),
        ("费用为5", "费用为5万元。"),
        ("we ship", "We ship."),
        ("We do ... sell data", "We do not sell data."),
    ],
)
def test_a_quote_is_not_found_inside_a_word_or_a_number(quote, text):
    assert places(document(text), quote) == []


@pytest.mark.parametrize(
    ("quote", "text", "exact"),
    [
        ('it\'s  "ours" -\nall', "So it’s “ours” – all of it.", "it’s “ours” – all"),
        ("cafe\u0301 ﬁne", "A café fine.", "café fine"),
        ("**30 days** of [delivery](https://a.example)", "In 30 days of delivery.", None),
        ("max_size * 2", "Set max_size * 2 first.", "max_size * 2"),
        ("150元", "费用为150元。", "150元"),
        ("返品は30日以内", "商品の返品は30日以内です。", "返品は30日以内"),
    ],
)
def test_matching_forgives_only_form(quote, text, exact):
    page = document(text)
    [(span,)] = places(page, quote)
    assert page.cut(span) == (exact or "30 days of delivery")


def test_offsets_are_code_points_in_python_and_in_sql(store):
    see(store, "2026-01-10", page("😀 𝒳 e\u0301 <s>old</s> 日本語. You have 30 days. 👍🏽"))
    passage = store.cite("It is 30 days.", url=URL, quote="You have 30 days.").passage
    assert store.text(URL).text[passage.start : passage.end] == "You have 30 days."
    assert store.sql(
        """
        SELECT substring(b.text, p.start - b.start + 1, p."end" - p.start) AS exact, p.start
        FROM passages AS p JOIN blocks AS b USING (text_id)
        WHERE p.start BETWEEN b.start AND b."end"
        """
    ) == [{"exact": "You have 30 days.", "start": passage.start}]
    assert unquote(passage.link) == f"{URL}#:~:text=You have 30 days."


def test_a_repeated_quote_is_ambiguous_until_context_picks_one(store):
    see(store, "2026-01-10", page("<h2>Basic</h2>", "It is free.", "<h2>Pro</h2>", "It is free."))
    found = store.locate("It is free.", url=URL)
    assert (found.status, found.ambiguous, len(found.occurrences)) == ("present", True, 2)
    with pytest.raises(QuoteRefusedError, match="more than once"):
        store.cite("Pro is free.", url=URL, quote="It is free.")
    for hint in (
        {"heading": "Pro"},
        {"prefix": "Pro"},
        {"occurrence": 2},
        {"scope": {"plan": "Pro"}},
    ):
        cited = store.cite("Pro is free.", url=URL, quote="It is free.", **hint)
        assert cited.passage.headings[-1] == "Pro"


def test_a_spliced_quote_stands_or_falls_part_by_part(store):
    parts = ["Refunds take 30 days.", "We ship to Norway.", "Fees are not refunded."]
    see(store, "2026-01-10", page(*parts))
    cited = store.cite(
        "See the terms.", url=URL, quote=f"{parts[0]}\n...\n{parts[2]}", confirm="Yes"
    )
    assert [part.exact for part in (cited.passage, *cited.passage.further)] == parts[::2]
    assert store.locate(f"{parts[2]} … {parts[0]}", url=URL).status != "present"
    see(store, "2026-02-10", page(*parts[:2], "Fees are refunded."))
    assert store.govern("See the terms.").verdict == "superseded"


def test_a_refused_quote_comes_back_with_the_nearest_sentence_and_what_differs(store, run):
    sentence = "You can return goods within 14 days of delivery."
    see(store, "2026-01-10", page(f"We are glad to help. {sentence}"))
    words = ("cite", "It is 30 days.", "--url", URL, "--quote", "return goods within 30 days")
    refused = run.json(*words, status=1)
    assert (refused["nearest"], refused["differences"]) == (
        sentence,
        [{"ours": "30", "page": "14"}],
    )
    assert 'the quote has "30", the page has "14"' in run(*words, status=1).stderr
    assert store.sql("FROM claims") == []


def test_a_quote_from_another_version_names_the_time_to_cite(store):
    see(store, "2026-01-10", page("Refunds take 30 days."))
    see(store, "2026-02-10", page("We ship to Norway."))
    with pytest.raises(QuoteRefusedError, match="--as-of 2026-01-10T12:00:00Z"):
        store.cite("It is 30 days.", url=URL, quote="Refunds take 30 days.")
    assert store.locate("Refunds", url=URL, as_of="2026-01-09").status == "no_snapshot"


@pytest.mark.parametrize("quote", ["", " . ", "word " * 5000])
def test_a_quote_needs_words_and_has_a_limit(store, quote):
    with pytest.raises(InputError, match="Give a sentence"):
        store.locate(quote, url=URL)


texts = st.lists(
    st.sampled_from([*"ab 01.,-|…'’é\u0301日五(*$", " not ", "May ", "over "]), max_size=25
).map("".join)
lines = texts.map(lambda text: " ".join(clean(text).split())).filter(bool)


@settings(max_examples=300)
@given(st.lists(lines, min_size=1, max_size=3), st.lists(lines, min_size=1, max_size=3), texts)
def test_what_is_found_has_the_quotes_words_and_nothing_raises(old, new, quote):
    before, after = document(*old), document(*new)
    for span in before.find(quote):
        assert fold(before.cut(span)) == fold(quote)
        seen = follow(before, (span,), after)
        assert not seen.present or after.by_wording[before.around(span)[0].wording]
    nearest(before, quote)
    contrasts(quote, before, Span(0, len(old[0])), {})


def test_real_passages_edited_by_script(data):
    figures, _ = passages.edits(data, stock=False, every=4)
    assert figures["edited: present"].count == 0
    assert figures["locate the old sentence: present"].count == 0
    assert figures["edited: altered, with the new wording"].rate >= 0.95
    assert figures["untouched: present"].rate == 1
