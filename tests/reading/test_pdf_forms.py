"""What a viewer shows on top of a PDF's page."""

import pytest

from tests.support.pdfs import at, document, having, shown, stream, verifies

FONT = "/Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"


def form(content, *fields, drawn=""):
    """The fields may draw object 3, which shows `drawn`."""
    names = " ".join(f"{4 + index} 0 R" for index in range(len(fields)))
    return document(
        content,
        objects=[
            stream(at(2, 4, drawn), f"/Subtype/Form/BBox[0 0 100 16]/Resources<<{FONT}>>"),
            *(f"<</Subtype/Widget/T(f{n}){entries}>>" for n, entries in enumerate(fields)),
        ],
        catalog=f"/AcroForm<</Fields[{names}]/DA(/R 10 Tf 0 g)/DR<<{FONT}>>>>",
        page=f"/Annots[{names}]",
    )


LABELS = at(72, 700, "Annual fee:") + at(72, 660, "Payment is due in May.")
RECT = "/Rect[126 695 226 711]"


@pytest.mark.parametrize(
    ("field", "drawn"),
    [
        ("/FT/Tx/V(450 euros)", ""),
        ("/FT/Tx/V(450 euros)/AP<</N 3 0 R>>", "450 euros"),
        ("/FT/Tx/V(450 euros)/AP<</N 3 0 R>>", ""),
        ("/FT/Tx/V(450 euros)/Ff 16777216/MaxLen 9", ""),
        ("/FT/Ch/Ff 131072/V(b)/Opt[[(a)(90 euros)][(b)(450 euros)]]", ""),
        ("/FT/Ch/V(450 euros)/Opt[(90 euros)(450 euros)]", ""),
    ],
)
def test_a_value_stands_beside_its_label(field, drawn):
    body = form(LABELS, field + RECT, drawn=drawn)
    assert shown(body) == ["Annual fee: 450 euros", "Payment is due in May."]


def test_a_value_fills_the_blank_in_a_sentence():
    body = form(
        at(72, 700, "The fee is ________ euros a year."), "/FT/Tx/V(450)/Rect[118 696 160 710]"
    )
    assert shown(body) == ["The fee is 450 euros a year."]


@pytest.mark.parametrize("flags", ["/F 2", "/F 32", "/Ff 8192"])
def test_a_hidden_field_or_a_password_is_not_read(flags):
    assert shown(form(LABELS, f"/FT/Tx/V(450){flags}{RECT}"))[0] == "Annual fee:"


def test_a_field_that_shows_another_value_than_it_holds_is_uncertain():
    body = form(LABELS, f"/FT/Tx/V(4.50)/AP<</N 3 0 R>>{RECT}", drawn="450")
    assert having("uncertain", body) == ["Annual fee: 450"]


def test_boxes_say_whether_they_are_ticked():
    body = form(
        at(90, 700, "Insurance is included.", "Power is included.", step=16),
        "/FT/Btn/V/Yes/AS/Yes/Rect[72 698 84 710]",
        "/FT/Btn/V/Off/AS/Off/Rect[72 682 84 694]",
    )
    assert shown(body) == ["☑ Insurance is included.", "☐ Power is included."]
    assert not verifies(body, "Power is included.")


def test_an_unticked_box_bears_on_all_of_its_text():
    body = form(
        at(90, 700, "We take the boat. Power is included."), "/FT/Btn/AS/Off/Rect[72 698 84 710]"
    )
    assert not verifies(body, "Power is included.")


@pytest.mark.parametrize("appearance", ["", "/AP<</N 3 0 R>>"])
def test_typed_notes_are_read_and_closed_ones_are_not(appearance):
    body = document(
        at(72, 700, "Payment is due in May."),
        objects=[stream(at(2, 4, "Now due in June."), f"/BBox[0 0 100 16]/Resources<<{FONT}>>")],
        page=f"/Annots[<</Subtype/FreeText/Contents(Now due in June.)/Rect[72 600 172 616]"
        f"{appearance}>><</Subtype/Text/Contents(Ask Ann.)/Rect[72 500 92 520]>>]",
    )
    assert shown(body) == ["Payment is due in May.", "Now due in June."]
