"""What holds of the text parsers for any text, and the texts that once broke them."""

from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.anchoring.differences import changes_value
from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.excerpts import as_document
from evidence_store.anchoring.locating import places
from evidence_store.language.markdown import spellings
from evidence_store.language.sentences import sentences
from evidence_store.language.tokens import clean, fold, key_words, skeleton, tokens, unnumbered
from evidence_store.language.values import terms, values
from evidence_store.models.texts import Block, BlockKind, Text

PIECES = [
    *' \n\t\u00a0\u00ad\u0301\u200b.,;!?()[]|-–−^*_`#$%"’…。²⁵₂½①٣１ﬁﷺİßé한ガｶﾞ十万亿',
    *("a", "A", "The ", "0", "1", "000", "12", "--", "...", ". ", "[1]", "e.g. ", "§ ", "v2"),
    *("one ", "twenty", " hundred ", " million", " and ", " days", " May ", "2026", "年", "月"),
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=20).map("".join)
lines = texts.map(lambda text: " ".join(clean(text).split())).filter(bool)
blocks = st.builds(Block, text=lines, kind=st.sampled_from(BlockKind))
pages = st.lists(blocks, min_size=1, max_size=4).map(lambda found: Text(blocks=tuple(found)))


@given(texts.map(clean))
def test_tokens_are_in_order_and_fold_is_their_keys(text):
    found = tokens(text)
    assert all(one.end <= other.start for one, other in pairwise(found))
    assert fold(text) == " ".join(token.key for token in found)


@given(texts)
def test_a_skeleton_never_rules_out_its_own_text(text):
    for folded in (fold(text), fold(unnumbered(text))):
        assert all(word in skeleton(text) for word in key_words(folded))


@given(texts.map(str.strip).filter(bool))
def test_sentences_leave_out_nothing_but_space(text):
    spans = sentences(text)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    assert all(start < end for start, end in spans)
    assert all(a <= b and not text[a:b].strip() for (_, a), (b, _) in pairwise(spans))


@given(pages)
def test_a_few_blocks_give_the_answer_that_the_whole_page_does(text):
    whole = Document(text).sentences
    padded = [None, *whole, None]
    for at, sentence in enumerate(whole):
        page, (start, end) = Document(text), sentence.span
        assert page.by_wording[sentence.wording] == [
            other for other in whole if other.wording == sentence.wording
        ]
        assert page.around(Span(start, whole[-1].end)) == page.run(sentence, 99) == whole[at:]
        assert page.neighbours([sentence]) == (padded[at], padded[at + 2])
        inside = [s for s in page.find(sentence.text) if start <= s.start and s.end <= end]
        assert list(page.find(sentence.text, within=sentence.span)) == inside


@given(texts)
def test_values_are_in_order_and_a_text_answers_for_its_own(text):
    found = values(text)
    assert [value.start for value in found] == sorted(value.start for value in found)
    assert all(0 <= value.start <= len(clean(text)) - len(value.raw) for value in found)
    assert {value.key for value in found} <= terms(text)


@given(st.integers(0, 10**14), st.sampled_from(["", ",", "."]))
def test_a_number_is_itself_however_it_is_grouped(number, mark):
    [value] = values(f"It is {f'{number:,}'.replace(',', mark)} days.")
    assert (value.key, value.unit) == (str(number), "day")


@given(st.integers(0, 999), st.integers(0, 999), st.sampled_from(["{}", "$1.{:03}5", "10^{}"]))
def test_another_number_is_another_value(one, other, form):
    before, after = (f"It is {form.format(number)} now." for number in (one, other))
    assert changes_value(before, after) == (one != other)


@given(st.dates(date(1600, 1, 1), date(2100, 1, 1)))
def test_a_date_is_one_value_in_any_spelling(day):
    for written in (f"{day}", f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}"):
        assert [value.key for value in values(f"It ends on {written}.")] == [day.isoformat()]


@given(texts)
def test_the_quote_as_given_is_always_tried_first(quote):
    first, *others = spellings(quote)
    assert first == quote
    assert all(other.strip() and other != quote for other in others)


@given(st.lists(st.sampled_from(["{}", "*{}*", "**{}**", "`{}`", "[{}](x)"]), min_size=1))
def test_markdown_marks_come_off_and_the_words_stay(forms):
    marked = " ".join(form.format(f"w{n}") for n, form in enumerate(forms))
    assert spellings(marked)[-1].split() == [f"w{n}" for n in range(len(forms))]


def test_the_last_digit_of_an_exponent_is_no_footnote():
    assert changes_value("It holds 10¹⁵ bytes.", "It holds 10¹⁸ bytes.")
    assert not changes_value("It holds ten bytes.¹⁵", "It holds ten bytes.¹⁸")


@pytest.mark.parametrize(("unit", "ending"), [("¹", "x"), ("\n ", "")], ids=["marks", "lines"])
def test_a_long_run_after_a_full_stop_starts_no_sentence(unit, ending):
    assert len(sentences(f"It ends.{unit * 300_000}{ending}")) == 1


def _read_excerpt(excerpt):
    return as_document(excerpt).sentences


def _placed(quote):
    return places(as_document("Some words."), quote)


@pytest.mark.parametrize(
    ("read", "unit"),
    [
        (spellings, "-"),
        (spellings, "\n"),
        (values, "²"),
        (sentences, "."),
        (_read_excerpt, " "),
        (_placed, "\t"),
    ],
)
def test_a_long_run_of_one_mark_is_read_like_a_short_one(read, unit):
    """Each of these would run for many minutes, if its pattern went back over the run."""
    ending = "x *y*" if "-" in unit else "x"
    assert len(read(f"{unit * 300_000}{ending}")) == len(read(f"{unit * 300}{ending}"))


def test_an_entity_too_long_for_a_number_stays_as_written():
    entity = f"&#{'9' * 5000};"
    assert as_document(f"<p>Fish &amp; {entity}</p>").whole == f"Fish & {entity}"
