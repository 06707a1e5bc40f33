import pytest

from evidence_store.language.marks import MARK
from evidence_store.models.texts import BlockKind
from evidence_store.reading.office import workbook
from tests.support.office import xlsx
from tests.support.reading import blocks, main, reading

BOLD = {"bold": True}
FEES = [["Plan", "Fee"], ["Solo", 5], ["Team", 50]]


def rows(*cells, edit=None):
    found = blocks(xlsx(*cells, edit=edit))
    return [(b.text, b.table_header, b.lead_in) for b in found if b.table_header and b.main]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.125, 9, "13%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00 [$€-407]", "1,234.50 €"),
        (-1234, "#,##0_);(#,##0)", "(1,234)"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (2.675, "0.00", "2.68"),
        (0.1 + 0.2, "General", "0.3"),
        (501, "00000", "00501"),
        (45721, 14, "2025-03-05"),
        (45721, "d mmmm yyyy", "5 March 2025"),
        (45721, "DD.MM.YYYY", "05.03.2025"),
        (45721, '[$-411]ggge"年"m"月"d"日"', "2025-03-05"),
        (1.5, "[$-409]0.0", "1.5"),
        (1.5, "[h]:mm", "36:00"),
        (True, "General", "TRUE"),
    ],
)
def test_a_value_is_read_as_its_format_shows_it(value, code, shown):
    assert main(xlsx(["Fee", (value, {"num_format": code})])) == ["Fees", f"Fee | {shown}"]


def test_a_title_is_a_caption_and_a_note_is_no_row():
    body = xlsx([("Prices", BOLD)], ["(in euros)"], [], *FEES, ["Taxes are extra."])
    assert [(b.text, b.table_header, b.lead_in, b.headings) for b in blocks(body)][-2:] == [
        ("Team | 50", "Plan | Fee", "Prices (in euros)", ("Fees",)),
        ("Taxes are extra.", None, None, ("Fees",)),
    ]


@pytest.mark.parametrize(
    "between", [[[]], [[], []], [["Depots"]], [[], ["Depots"]], [[], ["Depots"], []]], ids=str
)
def test_each_table_on_a_sheet_has_its_own_header(between):
    second = [[("Town", BOLD), ("Staff", BOLD)], ["Leeds", 9]]
    caption = "Depots" if any(between) else None
    assert rows(["Prices"], *FEES, *between, *second)[-2:] == [
        ("Team | 50", "Plan | Fee", "Prices"),
        ("Leeds | 9", "Town | Staff", caption),
    ]


def test_a_table_without_a_header_borrows_none():
    assert len(rows(*FEES, [], ["Staff"], ["Leeds", 9], ["York", 4])) == 2
    assert rows(["Name", "Acme"], ["Seats", 5], ["Town", "Leeds"]) == []


def test_a_row_of_words_among_figures_is_no_new_header():
    shade = {"bg_color": "silver"}
    assert rows(*FEES[:2], [("Firm", shade), ("ask", shade)], FEES[2])[-1][1] == "Plan | Fee"
    assert rows(["Seats", 5], ["Town", "Leeds"], ["Fee", 6]) == []


def test_a_table_of_words_goes_on_after_an_empty_row():
    header = [(name, BOLD) for name in ("Firm", "Task", "Land")]
    firms = [["Acme", "Mail", "Peru"], [], ["Bolt", "Logs", "Chad"], ["Cork", "Tax", "Fiji"]]
    assert [row[1] for row in rows(header, *firms)] == ["Firm | Task | Land"] * 3


def test_months_can_head_columns():
    months = [(day, {"num_format": "mmm-yy"}) for day in (45658, 45689)]
    assert rows(["Plan", *months], ["Solo", 5, 6])[0][1] == "Plan | Jan-25 | Feb-25"


def test_tables_side_by_side():
    beside = [[None, "Town", "Staff"], [None, "Leeds", 9], []]
    assert rows(*(a + b for a, b in zip(FEES, beside, strict=True))) == [
        ("Solo | 5", "Plan | Fee", None),
        ("Team | 50", "Plan | Fee", None),
        ("Leeds | 9", "Town | Staff", None),
    ]


def test_accounts_keep_their_years_over_spacers_and_sections():
    assert rows(
        ["Results"],
        [None, None, 2024, None, 2023],
        [],
        ["Income:"],
        ["Sales", None, 90, None, 80],
        [],
        ["Costs:"],
        ["Wages", None, 50, None, 40],
        [("Total", BOLD), None, (140, BOLD), None, (120, BOLD)],
    ) == [
        ("Sales | 90 | 80", " | 2024 | 2023", "Results Income:"),
        ("Wages | 50 | 40", " | 2024 | 2023", "Results Costs:"),
        ("Total | 140 | 120", " | 2024 | 2023", "Results Costs:"),
    ]


def test_facts_above_a_table_are_not_its_header():
    wide = [["Plan", "Fee", "Seats", "Term"], ["Solo", 5, 1, "month"]]
    assert rows(["Made by", "Ann"], *wide) == [
        ("Solo | 5 | 1 | month", "Plan | Fee | Seats | Term", None)
    ]


def test_merged_cells_count_for_each_row_and_column():
    def merge(book, sheet):
        for area, text in [("A1:A2", "Plan"), ("B1:C1", "Fee"), ("A3:A4", "Solo")]:
            sheet.merge_range(area, text)

    cells = [[], [None, "Month", "Year"], [None, 5, 50], [None, 6, 60]]
    assert rows(*cells, edit=merge)[-1] == ("Solo | 6 | 60", "Plan | Fee Month | Fee Year", None)


def test_a_declared_table_of_words_has_its_header():
    def declare(book, sheet):
        sheet.add_table("A1:B2", {"columns": [{"header": "Plan"}, {"header": "Help"}]})

    assert rows([], ["Solo", "Mail"], edit=declare) == [("Solo | Mail", "Plan | Help", None)]


def test_a_formula_shows_its_stored_result_or_a_mark():
    def calculate(book, sheet):
        sheet.write_formula("B2", "=2+3", None, 5)
        sheet.write_formula("B3", "=20+30")
        sheet.write_formula("B4", "=20+40", None, "")

    found = rows(["Plan", "Fee"], ["Solo"], ["Team"], ["Firm"], edit=calculate)
    assert [MARK.sub("?", text) for text, *_ in found] == ["Solo | 5", "Team | ?", "Firm | ?"]


def test_what_is_hidden_or_struck_out_is_not_main_text():
    def hide(book, sheet):
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("C:C", options={"hidden": True})
        sheet.write_rich_string("B5", book.add_format({"font_strikeout": True}), "9 ", "8")
        sheet.write_comment("A1", "Too low?")
        other = book.add_worksheet("Drafts")
        other.write("A1", "Free for all.")
        other.hide()

    cells = [["Plan", "Fee", "Cost"], ["Solo", 5, 2], ["Team", 50, 20]]
    cells += [
        ["Old", (1, {"font_strikeout": True})],
        ["Firm"],
        ["Mine", (7, {"num_format": ";;;"})],
    ]
    found = blocks(xlsx(*cells, edit=hide))
    assert [b.text for b in found if b.main and b.kind is BlockKind.ROW][:2] == [
        "Plan | Fee",
        "Solo | 5",
    ]
    assert {(b.text, str(b.visibility)) for b in found if not b.main} == {
        *((text, "hidden") for text in ("Cost", "2", "Team | 50 | 20", "7")),
        *((text, "hidden") for text in ("Drafts", "Free for all.")),
        *((text, "struck") for text in ("1", "9")),
        ("Too low?", "visible"),
    }


def test_a_row_whose_only_value_is_gone_does_not_head_the_next():
    cells = [*FEES[:2], ["Old", (1, {"font_strikeout": True})], FEES[2]]
    assert rows(*cells)[-1] == ("Team | 50", "Plan | Fee", None)


def test_a_first_row_without_values_heads_nothing():
    assert rows(FEES[0], ["Trial"], *FEES[1:])[-1] == ("Team | 50", "Plan | Fee", None)


def test_a_value_that_may_not_show_is_uncertain():
    def rule(book, sheet):
        struck = book.add_format({"font_strikeout": True})
        sheet.conditional_format("B4", {"type": "no_blanks", "format": struck})

    white = {"font_color": "white"}
    cells = [["A", (1, white)], ["B", (2, white | {"bg_color": "navy"})], ["C", 3], ["D", 4]]
    found = blocks(xlsx(*cells, edit=rule))
    assert [b.text for b in found if b.visibility == "uncertain"] == ["A | 1", "D | 4"]


def test_raised_digits_and_text_boxes():
    def write(book, sheet):
        sheet.write_rich_string("A1", "10", book.add_format({"font_script": 1}), "6")
        sheet.insert_textbox("C3", "No refunds.")

    assert main(xlsx(edit=write)) == ["Fees", "10⁶", "No refunds."]


def test_only_the_cells_in_use_are_visited():
    def spread(book, sheet):
        sheet.write("XFD1048576", "Far away.")
        sheet.merge.append([10, 0, 1_000_000, 16_000])

    assert main(xlsx(*FEES, edit=spread))[-2:] == ["Team | 50", "Far away."]


def test_merged_areas_are_limited(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CELLS", 5)
    body = xlsx(*FEES, edit=lambda book, sheet: sheet.merge.append([0, 0, 9, 9]))
    assert reading(body).reason == "past the limit of 5 merged or conditionally formatted cells"


def test_a_real_workbook(data):
    last = blocks((data / "documents/titled-table.xlsx").read_bytes())[-1]
    assert (last.text, last.table_header) == ("2024 | 180", "Year | Freshwater Ducks")
    assert last.lead_in == "Number of freshwater ducks per year"
