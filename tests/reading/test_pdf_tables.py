"""Each row of a PDF's table is one block, with each value in its own column."""

import pytest

from tests.support.pdfs import at, blocks, box, document, having, line, shown, verifies

XS = (72, 200, 290, 350, 470)
HEADER = ["Company", "Town", "Staff", "Note"]
PLAIN = [
    HEADER,
    ["Alder Mills", "Northby", "140", "Final"],
    ["Birch Foods", "Eastby", "35", ""],
    ["iTools", "", "71", "pending"],
    ["Dale Glass", "n/a", "", "Final"],
]
WRAPPED = [
    HEADER,
    ["Alder Mills and Partners\nHoldings", "Northby", "140", "Final"],
    ["Birch Foods", "Eastby", "35", "closed until the spring\nseason begins\nagain"],
    ["iTools", "", "71", "pending"],
    ["Dale Glass", "Southby", "12", ""],
]


def table(rows, *, order="cells", align=0.0, lines="", padding=6, top=700):
    """`align` is 0 for cells set to the top of their row, and 1 for the bottom."""
    drawn, rules, y = [], "", top
    for number, row in enumerate(rows):
        cells = [cell.split("\n") for cell in row]
        height = max(map(len, cells))
        for x, cell in zip(XS, cells, strict=False):
            first = y - 12 * align * (height - len(cell))
            font = "B" if row is HEADER else "R"
            drawn += [(x, first - 12 * n, text, font) for n, text in enumerate(cell)]
        upper, y = y + 9 + padding / 2, y - 12 * height - padding
        lower = y + 9 + padding / 2
        if "-" in lines or ("^" in lines and number == 0):
            rules += line(68, upper, 466, upper) + line(68, lower, 466, lower)
        if "|" in lines:
            rules += "".join(line(x - 4, upper, x - 4, lower) for x in XS)
        if "#" in lines and number % 2:
            rules += box(68, lower, 398, upper - lower, 0.9)
    keys = {"cells": lambda _: 0, "lines": lambda d: (-d[1], d[0]), "columns": lambda d: d[0]}
    return rules + "".join(at(x, y, t, font=f) for x, y, t, f in sorted(drawn, key=keys[order]))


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
