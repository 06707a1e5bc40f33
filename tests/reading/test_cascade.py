import pytest

from tests.support import added
from tests.support.reading import blocks, held_back, is_one_version, texts, verifies

OFFER = "Every order gets a lifetime warranty."


def page(sheet, offer=OFFER):
    box = f'<div id="box" data-state="old"><b>Note</b><p class="old x">{offer}</p></div>'
    return f"<style>{sheet}</style><p>Orders ship on Mondays.</p>{box}"


@pytest.mark.parametrize(
    ("sheet", "visibility"),
    [
        ('a::before { content: "{" } .old { display: none }', "hidden"),
        ("a::before { content: '}' } .old { display: none }", "hidden"),
        ('a { content: "/*" } .old { display: none } b { content: "*/" }', "hidden"),
        ("a { background: url(data:image/svg,.a{fill:red}) } .old { display: none }", "hidden"),
        ("/* a { */ b { color: red } .old.x { DISPLAY: /* ! */ NONE }", "hidden"),
        ('@import "a{b"; @layer base { .old { visibility: hidden } }', "hidden"),
        ("@media screen and (min-width: 48em) { .old { display: none } }", "hidden"),
        ("#box .old { display: none }", "uncertain"),
        ("[data-state=old] > b + p { display: none }", "uncertain"),
        ("#box { .old { display: none } }", "uncertain"),
        (".old { display: none } .open .old { display: block }", "uncertain"),
        (
            ".old { display: none } @media (max-width: 600px) { .old { display: block } }",
            "uncertain",
        ),
        (".old { display: none !important } #box .old { display: block }", "uncertain"),
        ("@supports (display: grid) { .old { display: none } }", "uncertain"),
        ("p.old:not(.a, .b) { display: none }", "uncertain"),
        (".old:-moz-unknown { display: none }", "uncertain"),
        (".\\6f ld { display: none }", "hidden"),
        (":root { --shown: none } .old { display: var(--shown) }", "uncertain"),
        (".old { display: var(--shown) }", "visible"),
        (".old { max-height: 0; overflow: hidden } .old.x { max-height: 900px }", "visible"),
        (".old { opacity: 0 } #box .old { opacity: .9 }", "visible"),
        (".old { color: transparent } .x { background-clip: text }", "visible"),
        (".old { opacity: 0 }", "uncertain"),
        (".old { font-size: 0 }", "uncertain"),
        (".old { height: 0; overflow: hidden }", "uncertain"),
        ("#box > .old { text-decoration: red line-through }", "struck"),
        (".old { display: none } #box .old { display: block }", "visible"),
        ("@media print { .old { display: none } }", "visible"),
        ("@media (max-width: 600px) { .old { display: none } }", "visible"),
        (".old:hover, .other .old, .old::after { display: none }", "visible"),
        ('a { content: ".old { display: none }" }', "visible"),
        (".old { opacity: 0; transition: opacity 1s }", "visible"),
    ],
)
def test_the_rule_that_wins(sheet, visibility):
    assert [b.visibility for b in blocks(page(sheet)) if b.text == OFFER] == [visibility]
    assert verifies(OFFER, page(sheet)) == (visibility == "visible")


def test_uncertain_text_is_held_back_and_a_change_in_it_is_a_change():
    sheet = "#box .old { display: none }"
    assert held_back(OFFER, OFFER, page(sheet)) == {"uncertain"}
    assert not is_one_version(page(sheet), page(sheet, "No order gets a warranty."))


@pytest.mark.parametrize(
    "sheet",
    [
        ".w { color: transparent }",
        ".w { opacity: 0 }",
        "@media (orientation: portrait) { .w { display: none } }",
        ".w { display: none } @media (orientation: landscape) { .w { display: inline } }",
    ],
)
def test_a_word_that_may_be_seen_stays_in_its_sentence(sheet):
    [block] = blocks(f'<style>{sheet}</style><p>We do <span class="w">not</span> sell data.</p>')
    assert (block.text, block.visibility) == ("We do not sell data.", "uncertain")


def test_a_closed_tooltip_is_not_in_its_sentence():
    sheet = "<style>.tip { display: none } p:hover .tip { display: block }</style>"
    assert verifies("Ten seats are free.", f"{sheet}<p>Ten seats <i class=tip>Users</i> are free.")


def test_a_shadow_root_can_hide_its_host():
    inner = (
        '<template shadowrootmode="open"><style>:host{display:none}</style><p>In.</p></template>'
    )
    assert not verifies("In.", f"<p>Out.</p><x-card>{inner}</x-card>")


def test_words_that_a_sheet_adds():
    assert not verifies(
        "Free delivery", page('.old::after { content: "(expired)" }', "Free delivery")
    )


@pytest.mark.parametrize("n", range(len(added.CASES)), ids=added.NAMES)
def test_digits_and_signs_that_a_sheet_adds(n):
    html = f"<style>{added.SHEET}</style>{''.join(added.BOXES)}"
    assert added.verifiable(html)[n] == added.CASES[n].unrendered


@pytest.mark.parametrize(
    "style",
    [
        "--a:'' var(--a) var(--a);content:var(--a)",
        r"content:'\1 a\b b';font:'\1'",
        "content:attr() var() attr(\\7b) );margin:;padding:1 2 3 4 5",
        "content:'a\n;content:url(a b)",
    ],
)
def test_odd_content_is_no_fault(style):
    assert OFFER in texts(page(f".old::after{{{style}}}"))[-1]


@pytest.mark.parametrize("host", ["<p class=v>{}</p>", "<p><b class=v>{}</b></p>"])
@pytest.mark.parametrize("style", ['"-"', '"- "', '"−"', '"-"; position: absolute'])
def test_a_figure_does_not_verify_without_its_sign(host, style):
    claim = "5% was the return last year."
    assert verifies(claim, host.format(claim))
    assert not verifies(claim, f"<style>.v::before{{content:{style}}}</style>{host.format(claim)}")


@pytest.mark.parametrize("style", ["height:0;overflow:hidden", "scale:0"])
def test_added_words_that_are_out_of_sight_do_not_verify(style):
    sheet = "b::before{content:attr(title);display:inline-block;position:absolute;%s}"
    html = f"<style>{sheet}</style><p>Delivery is <b title=not>free</b> today.</p>"
    assert verifies("Delivery is not free today.", html % "")
    assert not verifies("Delivery is not free today.", html % style)


def test_what_only_a_tablet_adds_leaves_the_words_alone():
    tablet = "(min-device-width: 768px) and (max-device-width: 1024px)"
    assert verifies(OFFER, page(f"@media {tablet} {{ .old::before {{ content: 'Offer' }} }}"))


def test_a_variable_that_names_another_overrides_the_inherited_one():
    sheet = ":root{--sign:'$';--euro:'€'}p{--sign:var(--euro)}b::before{content:var(--sign)}"
    assert texts(f"<style>{sheet}</style><p>It costs <b>5</b> now.") == ["It costs €5 now."]


def test_what_a_link_tells_only_screen_readers_is_not_in_its_sentence():
    link = '<a href="/h">the form<span class="sr-only">(opens a new window)</span></a>'
    assert verifies("Use the form to cancel.", f"<p>Use {link} to cancel.</p>")


@pytest.mark.parametrize("attribute", ["shadowrootmode", "shadowmode"])
@pytest.mark.parametrize(
    ("light", "shown"),
    [
        ('<b slot="n">25</b>', "The limit is 25 seats."),
        ('<b slot="n">25</b> desks', "The limit is 25 desks."),
        ('<b slot="other">25</b>', "The limit is 10 seats."),
        ("\n", "The limit is 10 seats."),
    ],
)
def test_a_shadow_root_shows_what_its_slots_are_given(attribute, light, shown):
    shadow = '<p>The limit is <slot name="n">10</slot> <slot>seats</slot>.</p>'
    markup = f'<x-card><template {attribute}="open">{shadow}</template>{light}</x-card>'
    assert [block.text for block in blocks(markup) if block.main] == [shown]


def test_a_shadow_roots_sheet_stays_inside_it():
    inner = '<template shadowrootmode="open"><style>p{display:none}</style><p>In.</p></template>'
    found = blocks(f"<p>Out.</p><x-card>{inner}</x-card>")
    assert [(block.text, block.main) for block in found] == [("Out.", True), ("In.", False)]


def test_an_address_that_a_cdn_encodes():
    stand_in = '<a href="/cdn-cgi/l/email-protection" data-cfemail="{}">[email protected]</a>'
    assert texts(f"<p>Write to {stand_in.format('016041632f62')}.") == ["Write to a@b.c."]
    assert texts(f"<p>Write to {stand_in.format('zz')}.") == ["Write to [email protected]."]
    words = stand_in.format((b"\0It is free").hex())
    assert texts(f"<p>Write to {words}.") == ["Write to [email protected]."]


REFUNDS = "Refunds are available for 90 days."
IN_SHADOW = "<x-a><template shadowrootmode=open>{}</template>{}</x-a>"


@pytest.mark.parametrize(
    "markup",
    [
        *(
            f"<style>.x{{{style}}}</style><p class=x>@</p>"
            for style in (
                "color:#fff",
                "background:white;color:#ffffff",
                "transform:rotate(1deg) scale(0)",
                "scale:0",
                "font:0/0 a",
                "font-size:1px",
                "content-visibility:hidden",
                "filter:opacity(0)",
                "position:absolute;left:-9999px",
            )
        ),
        "<div popover>@</div>",
        "<style>.a [data-old]{display:none}</style><div class=a><p data-old>@</p></div>",
        "<s><p>@</p></s>",
        IN_SHADOW.format(
            "<style>::slotted(.x){display:none}</style><slot></slot>", "<p class=x>@</p>"
        ),
        "<style>x-a::part(old){display:none}</style>" + IN_SHADOW.format("<p part=old>@</p>", ""),
    ],
)
def test_a_sentence_that_no_one_can_read_does_not_verify(markup):
    assert not verifies(
        REFUNDS, f"<h1>Plans</h1><p>We sell plans.</p>{markup.replace('@', REFUNDS)}"
    )


@pytest.mark.parametrize(
    "head",
    [
        "<style>.x{color:#fff} body{background:#123}</style>",
        "<style>.x{color:#fff;background:navy}</style>",
        "<link rel=stylesheet href=a.css><style>.x{color:white}</style>",
        "<style>.x{transform:scale(0.9);font-size:12px;scale:0.5;filter:opacity(0.8)}</style>",
    ],
)
def test_one_that_only_looks_like_it_does(head):
    assert verifies(REFUNDS, f"{head}<h1>Plans</h1><p class=x>{REFUNDS}</p>")
