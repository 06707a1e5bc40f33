import re

import pytest

from evidence_store.anchoring.locating import places
from evidence_store.judging.rules.mismatches import objections
from tests.support.reading import document, held_back, is_one_version, texts, verifies


def svg(path, more=""):
    return f'<svg width="16" height="16" {more}><path d="{path}"/></svg>'


NAMED = [
    ('<i class="fa-solid fa-check"></i>', '<i class="fa-solid fa-xmark"></i>'),
    ('<i class="bi bi-check-circle-fill"></i>', '<i class="bi bi-x-circle-fill"></i>'),
    ('<span class="material-icons">done</span>', '<span class="material-icons">close</span>'),
    ('<img src="/i/green-tick.3fa9c2d1.png">', '<img src="/i/icon_cross.svg?v=2">'),
    ('<img alt="icon" src="yes.gif">', '<img alt="icon" src="no.gif">'),
    ('<svg><use href="/s.svg#icon-check"/></svg>', '<svg><use href="/s.svg#icon-times"/></svg>'),
    (svg("M1", 'data-testid="CheckIcon"'), svg("M2", 'data-testid="CloseIcon"')),
    ('<span class="yes"></span>', '<span class="no"></span>'),
    ('<ion-icon name="checkmark"></ion-icon>', '<ion-icon name="close"></ion-icon>'),
]
UNNAMED = [
    (svg("M4 12l5 5L20 6"), svg("M6 6l12 12M18 6L6 18")),
    ('<img src="/a/17.png" width="20">', '<img src="/a/18.png" width="20">'),
    ('<span class="glyph">\ue013</span>', '<span class="glyph">\ue014</span>'),
    ('<i class="fa fa-check text-green-500"></i>', '<i class="fa fa-check text-gray-300"></i>'),
    ('<i class="fa fa-check"></i>', '<i class="fa fa-minus"></i>'),
    ('<i class="icon-12"></i>', '<i class="icon-13"></i>'),
]
BOXES = [('<input type="checkbox" checked disabled>', '<input type="checkbox" disabled>')]


def table(*cells):
    row = "".join(f"<td>{cell}</td>" for cell in cells)
    return f"<table><tr><th>Feature<th>Basic<th>Pro<tr><td>Audit log</td>{row}</table>"


@pytest.mark.parametrize(("yes", "no"), NAMED)
def test_a_named_icon_in_a_cell_is_a_tick_or_a_cross(yes, no):
    assert texts(table(no, yes))[1] == "Audit log | ✗ | ✓"
    assert held_back("Basic has the audit log.", "Audit log", table(no, yes)) == {"value"}
    assert not held_back("Pro has the audit log.", "Audit log", table(no, yes))


@pytest.mark.parametrize(("yes", "no"), UNNAMED)
def test_another_icon_leaves_a_mark_that_a_person_must_look_at(yes, no):
    assert "⟦icon " in texts(table(no, yes))[1]
    assert "uncertain" in held_back("Basic has the audit log.", "Audit log", table(no, yes))
    assert not verifies(texts(table(no, yes))[1], table(no, yes))


@pytest.mark.parametrize(("yes", "no"), NAMED + UNNAMED + BOXES)
def test_a_changed_icon_is_a_change(yes, no):
    assert not is_one_version(table(yes, yes), table(no, yes))
    assert not is_one_version(table(yes, no), table(no, yes))


def test_the_same_icon_in_other_markup_is_no_change():
    before = svg("M4 12l5 5L20 6", 'class="css-1x9f2 h-4"')
    after = svg("M4,12 l5,5 L20,6", 'class="css-77ab1 h-5"').replace("16", "20")
    assert is_one_version(table(before, before), table(after, after))
    pictures = [f'<img src="https://{host}/done-mark7.png?v={host}">' for host in "ab"]
    assert is_one_version(table(pictures[0], "3"), table(pictures[1], "3"))


@pytest.mark.parametrize(
    "item",
    [
        "<li>{icon} {words}</li>",
        "<li><span>{words}</span>{icon}</li>",
        "<li><div>{icon}</div><div><p>{words}</p></div></li>",
        "<div class='row'><span class='box'>{icon}</span><span>{words}</span></div>",
        "<div class='row'><div>{words}</div><div>{icon}</div></div>",
        "{icon} {words}<br>",
    ],
)
@pytest.mark.parametrize(("yes", "no"), [*NAMED[:4], *BOXES, *UNNAMED])
def test_an_item_that_is_crossed_out_does_not_count(item, yes, no):
    def page(phone):
        rows = [(yes, "Daily backups"), (yes, "Ten seats"), (phone, "Phone support")]
        return "<div>" + "".join(item.format(icon=i, words=w) for i, w in rows) + "</div>"

    assert not verifies("Phone support", page(no))
    assert held_back("It has phone support.", "Phone support", page(no))
    assert verifies("Phone support", page(yes))
    assert not is_one_version(page(yes), page(no))


@pytest.mark.parametrize(
    "markup",
    [
        '<li><svg aria-label="Not included"></svg> Phone support</li>',
        '<li><img alt="Nicht enthalten" src="a.png" width="12"> Phone support</li>',
        '<li class="feature--excluded">Phone support</li>',
        '<style>.off::before { content: "\\2717" }</style><li class="off">Phone support</li>',
        "<li>❌ Phone support</li>",
        "<li>× Phone support</li>",
        "<li>❌ Extras. Phone support</li>",
        "<li>Phone support ✗</li>",
        "<li>❌ Extras<ul><li>Phone support</li></ul></li>",
        '<li><button><i class="fa fa-times"></i></button> Phone support</li>',
        "<li>[ ] Phone support</li>",
    ],
)
def test_other_ways_to_cross_an_item_out(markup):
    assert not verifies("Phone support", markup)
    assert held_back("It has phone support.", "Phone support", markup) == {"negation"}
    assert not held_back("It has no phone support.", "Phone support", markup)


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>Fees are {svg('M1', 'aria-hidden=true')} due monthly.</p>",
        f"<p>Fees are <a href='/f'>due{svg('M1')}</a> monthly.</p>",
        "<p><img src='photo.jpg' alt='Our office'>Fees are due monthly.</p>",
        "<p>Fees are <img class='alignleft' src='photo.jpg' alt='Our office'>due monthly.</p>",
        "<li class='no-icon'>Fees are due monthly.</li>",
        "<li><img src='a.jpg' alt='No-code builder'>Fees are due monthly.</li>",
        "<p>Fees are due monthly.<i class='fa fa-times'></i></p>",
        "<p><i class='translate-x-1 bg-no-repeat icon'></i>Fees are due monthly.</p>",
        "<p><i class='fa fa-times' hidden></i>Fees are due monthly.</p>",
        "<ul>" + "".join(f"<li>{svg(f'M{n}')}Fees are due monthly.</li>" for n in range(4)),
        "<ul>" + f"<li>{svg('M1')}Fees are due monthly.</li>" * 3,
    ],
)
def test_an_ornament_leaves_nothing(markup):
    assert set(texts(markup)) == {"Fees are due monthly."}


def test_a_picture_in_mid_sentence_leaves_a_mark():
    page = '<p>The fee is <img src="/p/{}.png"> a month.</p>'
    assert re.fullmatch(r"The fee is ⟦picture \w+⟧ a month.", texts(page.format(5))[0])
    assert not is_one_version(page.format(5), page.format(9))


def test_a_label_that_names_the_row_does_not_hide_the_shape():
    yes, no = (f'<img src="{name}.svg" alt="Audit log">' for name in ("check", "cross"))
    assert texts(table(no, yes))[1] == "Audit log | ✗ Audit log | ✓ Audit log"
    assert held_back("Basic has the audit log.", "Audit log", table(no, yes)) == {"value"}


def test_a_labelled_figure_stays():
    assert texts('<p>It has <span aria-label="five">5</span> seats.') == ["It has 5 seats."]


@pytest.mark.parametrize(
    ("style", "item"),
    [
        ("li{background:url(ok.svg)} .b{background-image:url('cross.svg')}", "<li class={}>{}"),
        ("li{list-style:url(1.png)} .b{list-style-image:url(data:a;base64,b)}", "<li class={}>{}"),
        ('.b::marker{content:"✗ "}', "<li class={}>{}"),
        ('.b{list-style-type:"✗ "}', "<li class={}>{}"),
        ('.b::before{content:"";mask:url(xmark.svg)}', "<li class={}>{}"),
        (".a{background:url(1.svg)} .b{background:url(2.svg)}", "<li><span class={}></span>{}"),
        ("", "<li><img src={}.png>{}"),
        ("", "<li>{1} <svg><path d='{0}'/></svg>"),
        ("", "<li><svg><path d='{}'/></svg><div><h4>Help</h4><p>{}</p></div>"),
    ],
)
def test_items_that_a_picture_or_a_style_tells_apart(style, item):
    def page(phone):
        rows = [("a", "Backups run daily."), ("a", "It has ten seats."), (phone, "We take calls.")]
        return f"<style>{style}</style><ul>{''.join(item.format(*row) for row in rows)}</ul>"

    assert not verifies("We take calls.", page("b"))
    assert verifies("We take calls.", page("a"))
    assert not is_one_version(page("a"), page("b"))


def test_a_background_in_a_cell_is_an_icon():
    style = "<style>.a{background:url(check.svg)} .b{background:url(cross.svg)}</style>"
    cells = table("<span class=b></span>", "<span class=a></span>")
    assert texts(style + cells)[1] == "Audit log | ✗ | ✓"


@pytest.mark.parametrize("heading", ["Not included", "What isn’t included", "Nicht enthalten"])
def test_a_heading_that_denies_reverses_its_list(heading):
    page = "<h1>Tour</h1><h3>{}</h3><ul><li>Lunch is served.<li>Transfers</ul>".format
    assert not verifies("Lunch is served.", page(heading))
    assert objections("The tour has transfers.", *cited(page(heading), "Transfers"))
    assert verifies("Lunch is served.", page("No surprises"))
    assert not objections("The tour has transfers.", *cited(page("Included"), "Transfers"))


def cited(markup, quote):
    return (page := document(markup)), places(page, quote)[0]
