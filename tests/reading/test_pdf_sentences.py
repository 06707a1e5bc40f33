"""A sentence in a PDF stays whole, whatever the page puts in its way."""

import pytest

from tests.support.pdfs import at, blocks, box, document, having, shown, stream, verifies

HEAD = (
    "Boats are lifted in the order of their booking. Each",
    "owner who keeps a boat above the weir must show",
)
TAIL = (
    "the warden a valid certificate of insurance when",
    "asked. The warden keeps a list of all such boats.",
)
WHOLE = (
    "Each owner who keeps a boat above the weir must show the warden a valid certificate of "
    "insurance when asked."
)
TURNED = "q 0 1 -1 0 30 200 cm {} Q "
NOTE = "BT /R 6 Tf 72 83 Td (1) Tj /R {0} Tf 5 -3 Td (The weir is at the old mill.) Tj ET "


@pytest.mark.parametrize(
    ("after", "before"),
    [
        (NOTE.format(8), ""),
        (NOTE.format(10), ""),
        (at(72, 80, "* Prices include tax.", size=8), ""),
        (TURNED.format(at(0, 0, "Downloaded on 3 May 2031")), ""),
        ("q 0.7 0.7 -0.7 0.7 100 100 cm 0.8 g " + at(0, 0, "DRAFT", size=70) + " Q", ""),
        ("", "q 0.8 g " + at(80, 585, "SAMPLE", size=50) + " Q "),
        ("", at(72, 700, "Figure 2: The weir from the south.")),
        ("", at(72, 700, "Small", "Large") + at(200, 700, "12", "30")),
    ],
)
def test_a_sentence_goes_on_over_the_page(after, before):
    assert verifies(document(at(72, 140, *HEAD) + after, before + at(72, 600, *TAIL)), WHOLE)


@pytest.mark.parametrize(
    "headers",
    [
        ("104700 River Gazette", "River Gazette 104701"),
        ("Case 7 Page 1 of 2 Entry 5531", "Case 7 Page 2 of 2 Entry 5532"),
        ("ABC0001299", "ABC0001300"),
        ("iv", "v"),
    ],
)
def test_running_headers_count_in_many_ways(headers):
    pages = (
        at(72, 760, headers[0]) + at(72, 140, *HEAD),
        at(72, 760, headers[1]) + at(72, 700, *TAIL),
    )
    assert shown(document(*pages)) == [" ".join(HEAD + TAIL)]


def test_a_note_in_the_margin_stands_apart():
    page = at(150, 700, *HEAD) + at(72, 688, "Insurance", size=9) + at(150, 676, *TAIL)
    assert sorted(shown(document(page))) == [" ".join(HEAD + TAIL), "Insurance"]


def test_an_accent_drawn_by_itself_joins_its_letter():
    page = r"BT /R 10 Tf 72 600 Td [(The caf) -100 (\264) 433 (e is shut.)] TJ ET"
    assert shown(document(page)) == ["The café is shut."]


def test_drawn_dots_are_bullets():
    page = at(72, 700, "You may not:") + at(90, 686, "Smoke on board", "Swim.")
    items = blocks(document(page + box(80, 687.5, 3, 3, 0) + box(80, 675.5, 3, 3, 0)))[1:]
    assert [(item.text, item.lead_in) for item in items] == [
        ("• Smoke on board", "You may not:"),
        ("• Swim.", "You may not:"),
    ]


def test_a_drawn_box_leaves_a_mark_that_a_tick_changes():
    empty = at(90, 700, "Power is included.") + "72 698 10 10 re S "
    ticked = empty + "74 703 m 76 700 l 81 707 l S"
    assert not verifies(document(empty), "Power is included.")
    assert shown(document(empty)) != shown(document(ticked))


def test_a_drop_capital_joins_its_word():
    page = at(72, 688, "N", size=28) + at(94, 700, "o boat may stay on the slip", "overnight.")
    assert shown(document(page)) == ["No boat may stay on the slip overnight."]


def test_cents_raised_beside_a_large_price():
    page = at(72, 600, "The price is") + at(128, 600, "$19", size=30) + at(178, 611, "99", size=14)
    assert shown(document(page + at(197, 600, "a month."))) == ["The price is $19⁹⁹ a month."]


def test_a_header_may_name_the_chapter():
    first = at(72, 760, "Lifting") + at(520, 760, "41") + at(72, 140, *HEAD)
    second = at(72, 760, "Insurance") + at(520, 760, "42") + at(72, 700, *TAIL)
    assert shown(document(first, second)) == [" ".join(HEAD + TAIL)]


def test_a_footnote_verifies_without_its_mark():
    assert verifies(
        document(at(72, 140, *HEAD, *TAIL) + NOTE.format(8)), "The weir is at the old mill."
    )


@pytest.mark.parametrize(
    "page",
    [
        at(72, 700, *HEAD) + at(320, 700, *TAIL),
        at(72, 700, HEAD[0]) + at(320, 700, TAIL[0]) + at(72, 688, HEAD[1]) + at(320, 688, TAIL[1]),
        at(40, 700, "1", "2", "3", "4") + at(72, 700, *HEAD, *TAIL),
        "".join(
            at(40, 700 - 24 * n, str(n + 8)) + at(72, 700 - 24 * n, row)
            for n, row in enumerate(HEAD + TAIL)
        ),
        at(72, 700, *HEAD, *TAIL) + at(330, 700, "11", "12", "13", "14"),
        at(72, 676, *TAIL) + at(72, 700, *HEAD),
    ],
    ids=["columns", "drawn across", "line numbers", "drawn with each line", "on the right", "late"],
)
def test_the_order_of_reading(page):
    assert shown(document(page)) == [" ".join(HEAD + TAIL)]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "turn", ["1 0 0 1 0 0", "0 1 -1 0 612 0", "-1 0 0 -1 612 792", "0 -1 1 0 0 792"]
)
def test_turned_pages(rotate, turn):
    page = f"{turn} cm {at(72, 500, *HEAD, *TAIL)}"
    page += f"0.7 g {at(72, 400, 'Seen.')} 0.99 g {at(72, 380, 'Not.')}"
    assert shown(document(page, page=f"/Rotate {rotate}")) == [" ".join(HEAD + TAIL), "Seen."]


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "word"),
    [
        ("regis-", "tered", "", "registered"),
        ("non-", "exclusive", "", "non-exclusive"),
        ("re-", "signed", "It is re-signed yearly.", "re-signed"),
        ("third-", "party", "A third of the party left.", "third-party"),
        ("royalty-", "free", "It is duty-free.", "royalty-free"),
        ("with-", "held", "It is withheld with what is held.", "withheld"),
        ("Anglo-", "Dutch", "", "Anglo-Dutch"),
        ("30-", "day", "", "30-day"),
        ("state-of-", "the-art", "", "state-of-the-art"),
        ("short-", "and long-term", "", "short- and long-term"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(end, start, elsewhere, word):
    page = at(72, 700, f"The licence that we grant is {end}", f"{start} in all.") + at(
        72, 600, elsewhere
    )
    assert shown(document(page))[0] == f"The licence that we grant is {word} in all."


def test_a_document_that_breaks_no_words_keeps_its_hyphens():
    page = at(
        72, 700, *(HEAD + TAIL) * 8, "The licence that we grant to the owner is royalty-", "free."
    )
    assert shown(document(page))[0].endswith("is royalty-free.")


def test_raised_and_lowered_figures():
    page = (
        "BT /R 10 Tf 72 600 Td (The rule) Tj /R 6 Tf 4 Ts (12) Tj /R 10 Tf 0 Ts ( allows 10) Tj "
        "/R 6 Tf 4 Ts (-6) Tj /R 10 Tf 0 Ts ( g of CO) Tj /R 6 Tf -2 Ts (2) Tj "
        "/R 10 Tf 0 Ts (.) Tj ET"
    )
    assert shown(document(page)) == ["The rule¹² allows 10⁻⁶ g of CO₂."]


def test_starred_items_keep_their_lead_in():
    items = blocks(document(at(72, 700, "You may not:", "* Smoke on board.", "* Swim.")))[1:]
    assert [item.lead_in for item in items] == ["You may not:"] * 2


def from_the_right(*glyphs):
    """A page that draws these glyphs from left to right, each with its meaning."""
    codes = {glyph: 32 if glyph == " " else 65 + n for n, glyph in enumerate(dict.fromkeys(glyphs))}
    pairs = " ".join(f"<{code:x}> <{g.encode('utf-16-be').hex()}>" for g, code in codes.items())
    meanings = "1 begincodespacerange <00> <ff> endcodespacerange "
    meanings += f"{len(codes)} beginbfchar {pairs} endbfchar"
    return document(
        f"BT /U 10 Tf 72 600 Td <{bytes(codes[glyph] for glyph in glyphs).hex()}> Tj ET",
        objects=[stream(meanings)],
        fonts={"U": "/Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R"},
    )


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        ([*".םימי 30 ךות םלשל שי"], "יש לשלם תוך 30 ימים."),
        ([*"דבלב Acme Ltd לא (םולשת) 1,250.5 חלש"], "שלח 1,250.5 (תשלום) אל Acme Ltd בלבד"),
        ([*"Say םלוע םולש to all of them."], "Say שלום עולם to all of them."),
        ([*"\ufee1\ufefc\ufeb3 %15 \ufee2\ufebc\ufea7"], "خصم 15% سلام"),
        (["ج", "ا", "ت", "ن", "لإ", "ا", " ", "ه", "ل", "ك"], "كله الإنتاج"),
    ],
)
def test_arabic_and_hebrew_are_in_the_order_of_reading(glyphs, text):
    assert shown(from_the_right(*glyphs)) == [text]


def test_a_range_among_arabic_words_is_uncertain():
    assert len(having("uncertain", from_the_right(*"موي 10-20 ةدملا"))) == 1
