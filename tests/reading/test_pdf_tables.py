"""Each row of a PDF's table is one block, with each value in its own column."""

import pytest

from tests.support.pdfs import (
    HEADER,
    PLAIN,
    WRAPPED,
    at,
    blocks,
    document,
    having,
    line,
    shown,
    table,
    verifies,
)


def rows_of(body):
    return [(b.text, b.table_header) for b in blocks(body) if b.kind == "row" and b.main]


def expected(rows):
    texts = [" | ".join(row).replace("\n", " ") for row in rows]
    return [(text, None if text == texts[0] else texts[0]) for text in texts]


@pytest.mark.parametrize("rows", [PLAIN, WRAPPED], ids=["plain", "wrapped"])
@pytest.mark.parametrize("order", ["cells", "lines", "columns"])
@pytest.mark.parametrize("lines", ["", "-", "|-", "|^", "#"])
@pytest.mark.parametrize("align", [0, 0.5, 1])
def test_rows_keep_their_cells(rows, order, lines, align):
    body = document(table(rows, order=order, lines=lines, align=align))
    assert rows_of(body) == expected(rows)
    assert having("uncertain", body) == []


def test_a_line_that_could_belong_to_either_row_is_withheld():
    body = document(table(WRAPPED, order="lines", padding=0))
    assert set(shown(body)) <= {text for text, _ in expected(WRAPPED)}
    assert not verifies(body, "Alder Mills and Partners | Northby | 140 | Final")
    assert verifies(body, "iTools |  | 71 | pending")


@pytest.mark.parametrize("lines", ["", "|-"])
@pytest.mark.parametrize("repeated", [[], [HEADER]])
def test_a_table_goes_on_over_pages(lines, repeated):
    more = [["Elm Boats", "", "9", "Final"], ["Fir Sails", "", "4", ""]]
    body = document(table(PLAIN, lines=lines), table(repeated + more, lines=lines))
    assert rows_of(body) == expected(PLAIN + repeated + more)


def test_a_row_that_a_page_cuts_is_withheld():
    first = [*PLAIN, ["Elm Boats", "Westby", "9", "closed until"]]
    rest = [["", "", "", "further notice"], ["Fir Sails", "Westby", "4", "Final"]]
    body = document(table(first, lines="|-"), table(rest, lines="|-"))
    assert having("uncertain", body) == [" | ".join(first[-1]), " | ".join(rest[0])]


def test_titles_over_several_columns_and_figures_set_to_the_right():
    page = at(228, 700, "Fee for each night", font="B")
    for y, (label, low, high) in zip(
        (686, 672, 658),
        [("Berth", "2030", "2031"), ("Small", "9", "11"), ("Large", "120", "135")],
        strict=True,
    ):
        page += at(72, y, label) + at(250 - 5.56 * len(low), y, low)
        page += at(312 - 5.56 * len(high), y, high)
    header = "Berth | Fee for each night 2030 | Fee for each night 2031"
    assert rows_of(document(page))[2:] == [
        ("Small | 9 | 11", header),
        ("Large | 120 | 135", header),
    ]


def test_a_cell_that_spans_rows_stands_in_each():
    page = "".join(line(x, 712, x, 652) for x in (68, 196, 286))
    page += "".join(line(196 if y == 672 else 68, y, 286, y) for y in (712, 692, 672, 652))
    page += at(72, 698, "Quay", font="B") + at(200, 698, "Depth", font="B") + at(72, 668, "North")
    assert shown(document(page + at(200, 678, "4 m", "6 m", step=20)))[1:] == [
        "North | 4 m",
        "North | 6 m",
    ]


def test_dots_lead_from_a_label_to_its_value():
    dots = "." * 60
    body = document(at(72, 700, f"Day berth {dots} 12", f"night berth {dots} 30"))
    assert shown(body) == ["Day berth | 12", "night berth | 30"]


def test_numbered_clauses_are_no_table():
    page = at(72, 700, "1.1") + at(110, 700, "Dogs must be kept on a lead, and", "are not to swim.")
    page += at(72, 670, "1.2") + at(110, 670, "Fires are forbidden.")
    assert shown(document(page)) == [
        "1.1 Dogs must be kept on a lead, and are not to swim.",
        "1.2 Fires are forbidden.",
    ]


def test_a_justified_cell_is_one_cell():
    page = table([HEADER]) + at(72, 682, "Alder") + at(118, 682, "Mills") + at(170, 682, "and")
    page += at(72, 670, "Partners") + table([["", "Northby", "140", "Final"]], top=682)
    page += table(PLAIN[2:], top=652)
    assert shown(document(page))[1] == "Alder Mills and Partners | Northby | 140 | Final"


def test_the_next_table_does_not_take_the_header_of_the_last():
    other = [["Plan", "Support"], ["Basic", "By post"]]
    assert rows_of(document(table(PLAIN) + table(other, top=500)))[-1] == ("Basic | By post", None)
