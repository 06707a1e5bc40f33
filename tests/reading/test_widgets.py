"""Tabs, controls and the tables of filings."""

import pytest

from tests.support.reading import blocks, held_back, is_one_version, prose

LIMIT = "Uploads are limited to {} MB."
FREE, TEAM = (f"<h2>Limits</h2><p>{LIMIT.format(size)}</p>" for size in (5, 500))


@pytest.mark.parametrize(
    "markup",
    [
        '<div role="tablist"><button role="tab" id="a">Free</button><button role="tab" id="b">Team'
        f'</button></div><div role="tabpanel" aria-labelledby="a">{FREE}</div>'
        f'<div role="tabpanel" aria-labelledby="b" hidden>{TEAM}</div>',
        '<ul><li><a href="#b">Team</a><li><a href="#a">Free</a></ul><div class="tab-content">'
        f'<div class="tab-pane" id="a">{FREE}</div><div class="tab-pane" id="b">{TEAM}</div></div>',
        '<div class="tabbed-labels"><label>Free</label><label>Team</label></div><div>'
        f'<div class="tabbed-block">{FREE}</div><div class="tabbed-block">{TEAM}</div></div>',
        f'<x-tab role="tabpanel" title="Free">{FREE}</x-tab>'
        f'<x-tab role="tabpanel" title="Team">{TEAM}</x-tab>',
    ],
)
def test_a_panel_stands_under_its_tabs_name(markup):
    page = f"<h1>Uploads</h1>{markup}<p>Ask us for more.</p>"
    headings = {block.text: block.headings for block in blocks(page)}
    assert headings[LIMIT.format(500)] == ("Uploads", "Team", "Limits")
    assert headings["Ask us for more."] == ("Uploads",)
    quote = LIMIT.format(500)
    assert held_back(f"On the Free plan, {quote.lower()}", quote, page) >= {"scope"}
    assert not held_back("On the Team plan, uploads are limited to 500 MB.", quote, page)


def test_the_only_panel_is_the_selected_tabs():
    tabs = '<div><a role="tab">Free</a><a role="tab" aria-selected="true">Team</a></div>'
    assert blocks(f'{tabs}<div role="tabpanel">{TEAM}</div>')[-1].headings == ("Team", "Limits")


@pytest.mark.parametrize(
    "control",
    [
        "<div><textarea></textarea><kbd>{}</kbd></div>",
        '<form><input type="search"><small>{}</small></form>',
        '<div><span>Region</span><button aria-haspopup="listbox">{}</button></div>',
        '<div class="lang-dropdown"><div>{}</div></div>',
        '<div><span>Effective 5 May 2025</span><span role="combobox">{}</span></div>',
    ],
)
def test_what_a_control_shows_is_not_wording(control):
    before, after = (
        f"<main>{prose('a', 2)}{control.format(v)}{prose('b', 2)}" for v in ("Eins", "")
    )
    assert is_one_version(before, after)


@pytest.mark.parametrize(
    "markup",
    [
        '<div><input type="number"><span>${} each</span></div>',
        '<p>We keep <button aria-haspopup="true">{} copies</button> of your data.</p>',
        '<div class="dropdown"><p>Refunds take {} days.</p></div>',
        "<div><input><p>We keep what you type here for {} days.</p></div>",
        '<table><tr><th>Plan<th>Seats<tr><td>Pro<td><span role="combobox">{}</span></table>',
    ],
)
def test_wording_beside_a_control_is(markup):
    assert not is_one_version(f"<main>{markup.format(3)}", f"<main>{markup.format(4)}")


@pytest.mark.parametrize("control", ['<input type="number">', "<select><option>L</select>"])
def test_stock_beside_an_order_is_wording(control):
    before, after = (
        f"{prose('a')}<div>{control}<b>{s}</b></div>" for s in ("In stock", "Sold out")
    )
    assert not is_one_version(f"<main>{before}", f"<main>{after}")


def row(*cells):
    return "<tr>" + "".join(c if c.startswith("<td") else f"<td>{c}" for c in cells)


def test_a_filings_rows_are_as_a_reader_sees_them():
    def wide(text, width):
        return f'<td colspan="{width}">{text}'

    found = blocks(
        "<table>"
        + row(wide("", 2), wide("Year ended December 31,", 7))
        + row(wide("(in millions)", 2), wide("2025", 3), "", wide("2024", 3))
        + row(wide("Sales", 2), "$", "9,100", "", "&nbsp;", "$", "5,700", "")
        + row(wide("Losses", 2), wide("(410", 2), ")", "", wide("—", 2), "")
        + row(wide("Margin", 2), wide("", 2), "", "", wide("(1.5", 2), ")%")
    )
    assert [block.text for block in found[2:]] == [
        "Sales | $9,100 | $5,700",
        "Losses | (410) | —",
        "Margin |  | (1.5)%",
    ]
    years = [f"Year ended December 31, {year}" for year in (2025, 2024)]
    assert found[-1].table_header == " | ".join(["(in millions)", *years])


def test_a_column_of_currency_signs_with_its_own_header_stays():
    table = "<table><tr><th>Country<th>Sign<th>Rate" + row("Japan", "¥", "150")
    assert blocks(table)[-1].text == "Japan | ¥ | 150"


@pytest.mark.parametrize(
    "clause",
    [
        "<p><b>3.2 Research</b><br>a. We may study prompts.</p>",
        "<p>It never listens.<br><b>3.2 Research</b><br>We may study prompts.</p>",
        "<p><b>3.2 Research.</b> We may study prompts.</p>",
        "<p>3.2 Research<br>We may study prompts.</p>",
    ],
)
def test_a_clause_is_not_filed_under_the_one_before(clause):
    found = blocks(f"<h2>3. Data</h2><p><b>3.1 Headset</b></p><p>It records sound.</p>{clause}")
    assert found[-1].headings in [("3. Data",), ("3. Data", "3.2 Research")]


@pytest.mark.parametrize("name", ["chat-widget", "livechat", "intercom-lightweight-app"])
def test_a_chat_windows_greeting_is_no_change(name):
    page = (
        f"<main><h1>Terms</h1>{prose('fees')}</main><div class={name}><p>Hi, I am {{}}.</p></div>"
    )
    assert is_one_version(page.format("Anna"), page.format("Ben"))
