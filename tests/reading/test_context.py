import pytest

from evidence_store.models.texts import BlockKind, Visibility
from tests.support.reading import blocks, texts


def lead_ins(markup):
    return {block.text: block.lead_in for block in blocks(markup) if block.lead_in}


def rows(markup):
    return [(b.text, b.table_header) for b in blocks(markup) if b.kind is BlockKind.ROW]


def test_nested_lists_give_outer_lead_ins_first():
    page = """<p>Be kind. You may not:</p>
        <ul><li>sell it to:<ol><li>minors</li></ol></li><li>rent it</li></ul><p>Thanks.</p>"""
    assert lead_ins(page) == {
        "sell it to:": "You may not:",
        "minors": "You may not: sell it to:",
        "rent it": "You may not:",
    }


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>The following is banned.</p><ul><li>X</li></ul>", "The following is banned."),
        ("<p>We are a small firm.</p><ul><li>X</li></ul>", None),
        ("<h2>You may not:</h2><ul><li>X</li></ul>", "You may not:"),
        ("<dl><dt>Minors</dt><dd>No.</dd><dt>Adults</dt><dd>X</dd></dl>", "Adults"),
        ("<p>Outside the EU:</p><p>X</p>", "Outside the EU:"),
        ("<p>Outside the EU:</p><p>Tax is due.</p><p>X</p>", None),
        ("<p><b>Outside the EU:</b></p><p>Tax is due.</p><p>X</p>", "Outside the EU:"),
        ("<p>Never:</p><ul><li><p>Sell it.</p><p>X</p></li></ul>", "Never:"),
        ("<p>Never:</p><ul><li>Sell it.</li></ul><ul><li>X</li></ul>", "Never:"),
        ("<p>Never:</p><p hidden>Or:</p><ul><li>X</li></ul>", "Never:"),
    ],
)
def test_lead_in(markup, expected):
    assert lead_ins(markup).get("X") == expected


def test_numbered_paragraphs_are_a_list():
    page = """<p>You may not:</p><p>(a) sell it to:</p><p>(i) minors;</p><p>(ii) firms;</p>
        <p>(b) rent it.</p><p>Lending counts.</p><p>(c) copy it.</p><p>Thanks.</p>"""
    assert lead_ins(page) == {
        "(a) sell it to:": "You may not:",
        "(i) minors;": "You may not: (a) sell it to:",
        "(ii) firms;": "You may not: (a) sell it to:",
        "(b) rent it.": "You may not:",
        "(c) copy it.": "You may not:",
    }


def test_a_list_under_one_numbered_clause_does_not_reach_the_next():
    page = "<p>1.1 You may not:</p><p>(a) sell it.</p><p>1.2 You may:</p><p>(a) lend it.</p>"
    assert lead_ins(page) == {"(a) sell it.": "1.1 You may not:", "(a) lend it.": "1.2 You may:"}


def test_lettered_items_resume_only_their_own_list():
    page = """<p>You may not:</p><p>(a) sell it.</p><p>You may, as before:</p><p>(b) lend it.</p>"""
    assert lead_ins(page)["(b) lend it."] == "You may, as before:"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p><strong>Refunds</strong></p>", ("Terms", "Refunds")),
        ("<p>2. Refunds</p>", ("Terms", "2. Refunds")),
        ("<p><b>2. Money</b></p><p>2.1 <b>Refunds</b></p>", ("Terms", "2. Money", "2.1 Refunds")),
        ("<p><b>We give no refunds.</b></p>", ("Terms",)),
        ("<p><b>Updated: 3 May 2031</b></p>", ("Terms",)),
        ("<p>1. Apples</p><p>2. Pears</p>", ("Terms",)),
        ("<nav><h2>Menu</h2></nav>", ("Terms",)),
        ("<h2 hidden>Old</h2><h2><del>Older</del></h2>", ("Terms",)),
        ("<details><summary>Why?</summary><p>So.</p></details>", ("Terms",)),
        ("<aside><h2>Tip</h2><p>Ask us.</p></aside>", ("Terms",)),
    ],
)
def test_headings_above_a_paragraph(markup, expected):
    assert blocks(f"<main><h1>Terms</h1>{markup}<p>Ask first.</p></main>")[-1].headings == expected


def test_a_row_stands_alone():
    page = """<p>Prices are as follows:</p><table><caption>In euros</caption>
        <tr><th rowspan=2>Plan</th><th colspan=2>Price</th></tr><tr><th>Month</th><th>Year</th></tr>
        <tr><td rowspan=2>Solo</td><td></td><td><p>50</p><p>net</p></td></tr>
        <tr><td colspan=2>on request</td></tr></table>"""
    header = "Plan | Price Month | Price Year"
    assert rows(page)[2:] == [
        ("Solo |  | 50 net", header),
        ("Solo | on request | on request", header),
    ]
    assert blocks(page)[-1].lead_in == "Prices are as follows: In euros"


def test_a_cell_across_the_table_leads_into_the_rows_below():
    page = """<table><tr><th>Item</th><th>Fee</th></tr><tr><td colspan=2>Inland</td></tr>
        <tr><td>Letter</td><td>1</td></tr><tr><td colspan=2>Abroad</td></tr>
        <tr><td>Letter</td><td>3</td></tr></table>"""
    assert lead_ins(page) == {"Letter | 1": "Inland", "Letter | 3": "Abroad"}
    assert rows(page)[-1] == ("Letter | 3", "Item | Fee")


def test_icons_in_cells_are_read_by_their_labels():
    page = """<table><tr><th>SSO</th><td><img alt="No"></td>
        <td><svg aria-label="Yes"></svg></td><td><i aria-label="Soon"></i></td></tr></table>"""
    assert rows(page) == [("SSO | No | Yes | Soon", None)]


def test_struck_and_hidden_parts_of_a_table():
    page = """<table><tr><th>Plan</th><th>Fee</th></tr><tr><td>Solo</td><td><s>9</s> 5</td></tr>
        <tr hidden><td>Staff</td><td>0</td></tr></table>"""
    assert [(b.text, b.visibility) for b in blocks(page)][1:] == [
        ("Solo | 5", Visibility.VISIBLE),
        ("9", Visibility.STRUCK),
        ("Staff | 0", Visibility.HIDDEN),
    ]


@pytest.mark.parametrize(
    ("first", "header"),
    [
        ("<td>Release</td><td>Status</td><td>Ends</td>", "Release | Status | Ends"),
        ("<td>3.1</td><td>old</td><td>2029</td>", None),
        ("<th>Next</th><td>soon</td><td>open</td>", None),
    ],
)
def test_an_unmarked_header(first, header):
    page = f"<table><tr>{first}</tr><tr><td>3.2</td><td>stable</td><td>2031</td></tr></table>"
    assert rows(page)[-1] == ("3.2 | stable | 2031", header)


def test_a_table_made_of_roles():
    page = """<div role=table><div role=row><span role=columnheader>Plan</span>
        <span role=columnheader>Fee</span></div>
        <div role=row><span role=cell>Solo</span><span role=cell>5</span></div></div>"""
    assert rows(page)[-1] == ("Solo | 5", "Plan | Fee")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table role=presentation><tr><td>A</td><td>B</td></tr></table>", ["A", "B"]),
        ("<table><tr><td>A</td><td><table><tr><td>B</td><td>C</table></table>", ["A", "B | C"]),
        ("<table><tr><td>1.</td><td>Pay.</td></tr></table>", ["1. Pay."]),
        ("<table><tr><td>A</td><td>B</td></tr><p>Stray</p></table>", ["A", "B", "Stray"]),
    ],
)
def test_layout_tables_are_plain_flow(markup, expected):
    assert texts(markup) == expected
