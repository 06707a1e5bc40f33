"""Text in a PDF counts only if a reader sees it."""

import pytest

from evidence_store.language.marks import MARK
from tests.support.pdfs import (
    PICTURE,
    at,
    blocks,
    box,
    document,
    having,
    line,
    read,
    shown,
    stream,
    verifies,
)

SEEN = at(72, 720, "Berths are let by the year.")
CLAIM = "The fee is 80 euros."
FEE = at(72, 600, CLAIM)
FONT = "/Resources<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"


def page(content, **entries):
    return document(
        SEEN + content,
        objects=[
            "<</Type/OCG/Name(Off)>>",
            "<</Type/OCG/Name(On)>>",
            stream(FEE, f"/Subtype/Form/BBox[0 0 612 792]/OC 3 0 R{FONT}"),
            stream(FEE, f"/Subtype/Form/BBox[0 0 612 792]{FONT}"),
        ],
        catalog="/OCProperties<</OCGs[3 0 R 4 0 R]/D<</OFF[3 0 R]>>>>",
        resources="/Properties<</Off 3 0 R/On 4 0 R>>/XObject<</Off 5 0 R/Group 6 0 R>>"
        "/ExtGState<</Clear<</ca 0>>/Half<</ca 0.5>>/Mix<</BM/Multiply>>>>",
        **entries,
    )


UNSEEN = {
    "drawn with nothing": f"3 Tr {FEE}",
    "white": f"1 g {FEE}",
    "nearly white": f"0.98 g {FEE}",
    "in the colour of its ground": f"0.8 0.2 0.2 rg 60 590 200 30 re f {FEE}",
    "black on black": box(60, 560, 200, 80, 0) + FEE,
    "transparent": f"/Clear gs {FEE}",
    "in a transparent group": "/Clear gs /Group Do",
    "under a box": FEE + box(60, 590, 200, 30),
    "under a box but for its tips": FEE + box(60, 600.5, 100, 30) + box(156, 590, 30, 30),
    "under a thick line": f"{FEE} 1 G 20 w {line(60, 603, 300, 603)}",
    "clipped": f"0 0 50 50 re W n {FEE}",
    "clipped by a triangle": f"0 0 m 612 0 l 612 792 l h W n {FEE}",
    "off the page": at(700, 600, CLAIM),
    "left of the page": at(-300, 600, CLAIM),
    "tiny": at(72, 600, CLAIM, size=0.8),
    "squeezed": f"1 Tz {FEE}",
    "in a layer that is off": f"/OC /Off BDC {FEE} EMC",
    "in a group that is off": "/Off Do",
}
VISIBLE = {
    "white on a dark box": f"{box(60, 590, 200, 30, 0.1)} 1 g {FEE}",
    "white on a picture": f"q 200 0 0 30 60 590 cm {PICTURE} Q 1 g {FEE}",
    "red on green of one brightness": f"0 0.5 0 rg 60 590 200 30 re f 1 0 0 rg {FEE}",
    "grey": f"0.7 g {FEE}",
    "half transparent": f"/Half gs {FEE}",
    "highlighted": f"{FEE} /Mix gs 1 1 0 rg 60 590 200 30 re f",
    "in outline": f"1 Tr {FEE}",
    "underlined": FEE + line(72, 598, 170, 598),
    "in a layer that is on": f"/OC /On BDC {FEE} EMC",
    "in a group": "/Group Do",
    "drawn twice": f"/Group Do {at(72.3, 600, CLAIM)}",
    "painted over and drawn again": FEE + box(60, 590, 200, 30) + FEE,
}


@pytest.mark.parametrize("how", UNSEEN)
def test_unseen_text_is_hidden(how):
    body = page(UNSEEN[how])
    assert shown(body) == ["Berths are let by the year."]
    assert "euros" in " ".join(having("hidden", body)).replace(" ", "")


@pytest.mark.parametrize("how", VISIBLE)
def test_seen_text_verifies(how):
    assert shown(page(VISIBLE[how]))[1:] == [CLAIM]


def test_text_outside_the_crop_box_is_hidden():
    assert having("hidden", page(FEE, page="/CropBox[0 650 612 792]")) == [CLAIM]


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (box(118, 597, 13, 12) + at(118.7, 600, "95"), "The fee is 95 euros."),
        (box(118, 597, 13, 12) + at(118.7, 600, "85"), "The fee is 85 euros."),
        (box(124.3, 597, 6, 12) + at(124.3, 600, "5"), "The fee is 85 euros."),
        (box(60, 590, 200, 30) + at(72, 600, "The fee is 95 euros."), "The fee is 95 euros."),
    ],
)
def test_a_correction_takes_the_place_of_what_it_covers(correction, expected):
    assert shown(page(FEE + correction))[1:] == [expected]


@pytest.mark.parametrize("blot", [box(113, 597, 16, 12, 0), f"q 16 0 0 12 113 597 cm {PICTURE} Q"])
def test_a_blot_leaves_a_mark(blot):
    body = page(at(72, 600, "You may not cancel.") + blot)
    assert MARK.sub("#", shown(body)[1]) == "You may # cancel."
    assert not verifies(body, "You may cancel.")


@pytest.mark.parametrize("cut", [FEE + box(118, 597, 10, 12), f"0 0 127 792 re W n {FEE}"])
def test_a_figure_that_is_half_gone_is_uncertain(cut):
    assert shown(page(cut))[1:] == []


def test_a_page_too_heavy_to_render_keeps_its_doubts():
    assert having("uncertain", document(box(0, 0, 612, 792, 0.6) * 301 + FEE)) == [CLAIM]


def test_figures_printed_over_each_other_are_uncertain():
    assert shown(page(FEE + at(118.7, 600, "95")))[1:] == []


@pytest.mark.parametrize("layers", ["{scan} 3 Tr {text}", "{text} {scan}"])
def test_the_text_layer_of_a_scan_is_uncertain(layers):
    words = "Berths are let by the year, and the fee is due in the first week of May."
    scan = f"q 612 0 0 792 0 0 cm {PICTURE} Q"
    body = document(layers.format(scan=scan, text=at(72, 600, words)))
    assert read(body).quality == "content"
    assert [(b.text, b.visibility) for b in blocks(body) if b.main] == [(words, "uncertain")]


@pytest.mark.parametrize(
    ("drawn", "annotation"),
    [
        (line(118.5, 603, 130, 603), ""),
        (box(118.5, 602.5, 12, 0.6, 0), ""),
        (line(118.5, 599, 130, 608), ""),
        ("", "/Annots[<</Subtype/StrikeOut/Rect[118.5 597 130 609]>>]"),
    ],
)
def test_struck_words_are_taken_out(drawn, annotation):
    body = page(at(72, 600, "The fee is 80 95 euros.") + drawn, page=annotation)
    assert (shown(body)[1:], having("struck", body)) == (["The fee is 95 euros."], ["80"])


@pytest.mark.parametrize("look", ["/AP<</N 3 0 R>>", "/IC[0 0 0]"])
def test_a_box_added_as_an_annotation_covers_text(look):
    body = document(
        SEEN + FEE,
        objects=[stream(box(0, 0, 200, 30), "/Subtype/Form/BBox[0 0 200 30]")],
        page=f"/Annots[<</Subtype/Square/Rect[60 590 260 620]{look}>>]",
    )
    assert having("hidden", body) == [CLAIM]


def test_characters_without_a_meaning_are_marked():
    font = (
        "/Subtype/Type0/BaseFont/Odd/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2"
        "/BaseFont/Odd/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]"
    )

    def fee(codes):
        words = (
            f"BT /R 10 Tf 72 600 Td (The fee is ) Tj /O 10 Tf <{codes}> Tj /R 10 Tf ( a day.) Tj ET"
        )
        return shown(document(words, fonts={"O": font}))[0]

    assert MARK.sub("#", fee("00370038")) == "The fee is # a day."
    assert fee("00370038") != fee("00370039")
    garbled = read(document("BT /O 10 Tf 72 600 Td <00370038> Tj ET", fonts={"O": font}))
    assert garbled.reason == "the PDF's fonts do not say which characters they draw"
