"""What holds of the rules for any claim and any formatting of it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import rules
from evidence_store.anchoring.document import Document, extent
from evidence_store.judging.rules.contrasts import contrasts
from evidence_store.judging.rules.mismatches import objections, relied_on
from evidence_store.judging.rules.quoting import claim_keys, quotations, sentence_keys
from evidence_store.judging.rules.vetoes import vetoes
from evidence_store.models.texts import Block, BlockKind, Text

pytestmark = pytest.mark.slow

URL = "https://shop.example/terms"
LINES = [
    "Shipping to Norway is free.",
    "We do not sell your data.",
    "The cap is $5M (about 4% of sales).",
    "Set max_size to 2*3*4 before it runs.",
    'Fees are "non-refundable" after 30 days!',
]
ROW = Block(text="Audit log | ✗ | ✓", kind=BlockKind.ROW, table_header="Feature | Basic | Pro")
PAGE = Document(Text(blocks=(*(Block(text=line) for line in LINES), ROW)))
CLAIMS = [*LINES, "Lex may sell your data.", "The cap is $5B.", "Basic has an audit log."]
FORMS = ["**{}**", "*{}*", "***{}***", "_{}_", "__{}__", "`{}`", "[{}](https://a.example/7)"]


@st.composite
def formatted(draw):
    claim, form = draw(st.sampled_from(CLAIMS)), draw(st.sampled_from(FORMS))
    words = list(re.finditer(r"\S+", claim))
    first = draw(st.integers(0, len(words) - 1))
    start, end = words[first].start(), draw(st.sampled_from(words[first:])).end()
    start, end = draw(
        st.sampled_from(
            [(start, end), (start, min(end, len(claim) - 1)), (len(claim) - 1, len(claim))]
        )
    )
    marked = claim[:start] + form.format(claim[start:end]) + claim[end:]
    escaped = re.sub(r"([^\w\s]|_)", r"\\\1", claim)
    return claim, draw(st.sampled_from([marked, marked, f"- {marked}", f"> {marked}", escaped]))


def found(claim):
    places = [(sentence.span,) for sentence in PAGE.sentences]
    return (
        quotations(PAGE, claim),
        relied_on(claim, PAGE.whole),
        [vetoes(claim, PAGE, parts, URL) for parts in places],
        [contrasts(claim, PAGE, span, {}) for (span,) in places],
    )


@settings(max_examples=300, deadline=None)
@given(formatted())
def test_formatting_changes_nothing(claims):
    plain, marked = claims
    assert found(marked) == found(plain)
    if plain in LINES:
        assert set(claim_keys(marked)) & set(sentence_keys(Block(text=plain)))


def test_code_keeps_the_pages_own_marks():
    page = Document(Text(blocks=(Block(text="Call __init__ with *args first."),)))
    assert quotations(page, "**Call** `__init__` with `*args` first.")


PIECES = [
    *"|()$€%-–/.,;0159 ",
    " kg",
    "m",
    " million",
    " a ",
    " to ",
    "over ",
    " May ",
    "2024",
    "Pro",
]
lines = st.lists(st.sampled_from([*PIECES, "✗", " not ", "'s", "é", "五"]), max_size=15).map(
    "".join
)


@settings(max_examples=500, deadline=None)
@given(lines, lines.map(str.strip).filter(bool), lines, st.sampled_from(BlockKind))
def test_any_text_gets_an_answer(claim, text, header, kind):
    page = Document(Text(blocks=(Block(text=text, kind=kind, table_header=header),)))
    parts = (page.sentences[0].span,)
    sure = [each for each in vetoes(claim, page, parts, URL) if "never names" not in each.message]
    assert set(sure) <= set(objections(claim, page, parts))


@pytest.fixture(scope="module", params=["natural", "vitaminc", "contractnli"])
def real(request, data):
    return [each for each in rules.citations(data, request.param) if each.held_out][:400]


def test_a_candidate_with_no_mismatch_counts_when_cited(real):
    for each in real:
        whole = extent(each.page.around(each.parts[0]))
        if not contrasts(each.claim, each.page, each.parts[0], {}):
            assert objections(each.claim, each.page, (whole,), "shop.example") == []


def test_vetoes_spare_true_claims(real):
    assert rules.stopped(real)["vetoes"]["supported"].rate <= 0.04
