import pytest

from evidence_store.anchoring.following import follow
from evidence_store.judging.rules.quoting import claim_keys, quotations, sentence_keys
from tests.support.reading import document, is_one_version, verifies

CLAIM = "The bridge is 503 metres long, and opened in 1932."
SENTENCE = "<p>The bridge{0} is 503 metres long,{0} and opened in 1932.{0}</p>"


@pytest.mark.parametrize(
    "mark",
    [
        '<sup><a href="#n{0}">[{0}]</a></sup>',
        '<a href="#n{0}"><sup>{0}</sup></a>',
        ' <a href="#n{0}">[{0}]</a>',
        "<sup>[note {0}]</sup>",
        "<sup>{0}, 14</sup>",
        '<sup><a href="#a">[{0}]</a></sup><sup><a href="#b">[21]</a></sup>',
    ],
)
def test_a_mark_is_not_wording(mark):
    before, after = (SENTENCE.format(mark.format(number)) for number in (4, 5))
    page = document(before)
    [span] = quotations(page, CLAIM)
    assert set(claim_keys(CLAIM)) & set(sentence_keys(page.text.blocks[0]))
    assert verifies(page.whole, before)
    assert is_one_version(before, after)
    assert follow(page, (span,), document(after)).present
    assert not is_one_version(before, before.replace("503", "504"))


def test_marks_in_a_row_a_header_and_a_lead_in():
    page = "<p>Tolls:{0}</p><table><tr><th>Kind<th>Toll{0}<tr><td>Cars{0}<td>4{0}</table>"
    before, after = (page.format(f'<sup><a href="#n">{number}</a></sup>') for number in (2, 3))
    [span] = quotations(document(before), "Cars | 4")
    assert follow(document(before), (span,), document(after)).present


@pytest.mark.parametrize(
    ("markup", "claim"),
    [
        ("Pay within [{}] days.", "Pay within days."),
        ('Set "ports":[{}] first.', 'Set "ports": first.'),
        ("It grows with radius<sup>{}</sup> here.", "It grows with radius here."),
        ("Read items[{}] first.", "Read items first."),
        ("It holds 10<sup>{}</sup> rows.", "It holds 10 rows."),
        ("It covers 9 m<sup>{}</sup> of land.", "It covers 9 m of land."),
        ("It covers 9 metres<sup>{}</sup> of land.", "It covers 9 metres of land."),
        ("It costs $9.<sup>{}5</sup> today.", "It costs $9. today."),
        ('See section <a href="#s">{}</a> first.', "See section first."),
        ('It<sup><a href="#n">2</a></sup> covers 9 m<sup>{}</sup> here.', "It covers 9 m here."),
    ],
)
def test_what_only_looks_like_one_is_wording(markup, claim):
    assert not verifies(claim, f"<p>{markup.format(2)}")
    assert not is_one_version(f"<p>{markup.format(2)}", f"<p>{markup.format(3)}")


def test_a_raised_two_is_a_mark_if_the_page_has_its_note():
    assert verifies("The rule holds.", "<p>The rule<sup>2</sup> holds.<p><sup>2</sup> Mostly.")
