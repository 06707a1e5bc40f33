import pytest

from evidence_store.models.texts import BlockKind, Visibility
from tests.support.reading import blocks, main, prose, reading, texts


def seen(markup):
    return [(block.text, block.visibility) for block in blocks(markup)]


def test_each_block_has_its_kind_and_headings():
    page = """<h1>Terms</h1><h2>Fees</h2><p>Fees are <b>due</b>
        monthly.</p><ul><li>By card</li></ul><h2>API</h2><pre>GET /a\n  -v</pre>"""
    assert [(b.kind, b.text, b.headings) for b in blocks(page)] == [
        (BlockKind.HEADING, "Terms", ()),
        (BlockKind.HEADING, "Fees", ("Terms",)),
        (BlockKind.PARAGRAPH, "Fees are due monthly.", ("Terms", "Fees")),
        (BlockKind.LIST_ITEM, "By card", ("Terms", "Fees")),
        (BlockKind.HEADING, "API", ("Terms",)),
        (BlockKind.CODE, "GET /a\n  -v", ("Terms", "API")),
    ]


def test_title_and_language():
    text = reading('<html lang="de"><svg><title>Logo</title></svg><title> A\nB </title><p>C').text
    assert (text.title, text.language) == ("A B", "de")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Cafe\u0301 re\u00adfund\u200bs\0 and&nbsp;more</p>", ["Café refunds and more"]),
        ("<p>A<script>b</script><style>c</style><svg><text>d</text></svg> e</p>", ["A e"]),
        ("<template><p>Later.</p></template><p>Now<!-- not -->.</p>", ["Now."]),
        ("<html><body><p>One.</p></body></html><p>Two.</p>", ["One.", "Two."]),
        ("<title>T</title><main>No body tag.</main>", ["No body tag."]),
        ('<h2>Fees<a href="#fees">¶</a></h2>', ["Fees"]),
        ("<h2><div>4</div><div>Fees</div></h2>", ["4 Fees"]),
        ("<div>4.</div><div>Fees are due.</div>", ["4. Fees are due."]),
        ('<div>You may <div style="display:inline">not</div> sell.</div>', ["You may not sell."]),
        ("<p><ruby>漢<rt>kan</rt></ruby>字</p>", ["漢字"]),
        ("<pre><div>a = 1</div><div>b = 2</div></pre>", ["a = 1\nb = 2"]),
    ],
)
def test_only_what_a_reader_sees_is_text(markup, expected):
    assert texts(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("10<sup>6</sup> and 10<sup>-3</sup>", "10⁶ and 10⁻³"),
        ("2<sup>n</sup> and 10<sup>1.5</sup>", "2^n and 10^1.5"),
        ("1<sup>st</sup>, 5<sup><a href='#n'>[1]</a></sup>, Acme<sup>®</sup>", "1st, 5[1], Acme®"),
        ("CO<sub>2</sub>", "CO₂"),
        ("10<span style='vertical-align:super'>6</span>", "10⁶"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", "10⁶"),
    ],
)
def test_raised_and_lowered_figures_stay_apart(markup, expected):
    assert texts(f"<p>{markup}</p>") == [expected]


@pytest.mark.parametrize(
    "markup",
    [
        "Refunds are given<br>only within 30 days.",
        "Refunds are given.<br>unless you have used the ticket.",
        "Refunds are given to<br>EU customers only.",
        "Wir erstatten keine<br>Gebühren für<br>Rücksendungen.",
        "Refunds cover postage<br>Except in Norway.",
        "Note: refunds are given<br>EU-wide only.",
        "Refunds are given<br><br>only within 30 days.",
        "Sold to the U.S.<br>Government only.",
        "Refunds are set out in<br>(b) below.",
    ],
)
def test_a_line_break_does_not_cut_a_sentence(markup):
    assert texts(f"<p>{markup}</p>") == [" ".join(markup.replace("<br>", " ").split())]


@pytest.mark.parametrize(
    "markup",
    [
        "Fees are due.<br>Refunds are rare.",
        "Fees<br><br>Refunds are rare.",
        "<b>Fees</b><br>Refunds are rare.",
        "Acme Ltd<br>12 Quay Street<br>Leeds",
        "Last updated: 3 May 2031<br>These terms bind you.",
        "You may not:<br>- sell it<br>- rent it",
    ],
)
def test_line_breaks_separate_paragraphs_and_lines(markup):
    parts = markup.replace("<b>", "").replace("</b>", "").split("<br>")
    assert texts(f"<p>{markup}</p>") == [part for part in parts if part]


@pytest.mark.parametrize(
    "struck",
    [
        "<s>$9</s>",
        "<del><b>$9</b></del>",
        "<strike>$9</strike>",
        '<span style="text-decoration: line-through">$9</span>',
        '<span class="was">$9</span>',
    ],
)
def test_struck_words_leave_their_sentence(struck):
    page = f"<style>.was{{text-decoration:line-through}}</style><p>It costs {struck} $5 now.</p>"
    assert seen(page) == [("It costs $5 now.", Visibility.VISIBLE), ("$9", Visibility.STRUCK)]
    assert main(page) == ["It costs $5 now."]


@pytest.mark.parametrize(
    ("style", "attributes"),
    [
        ("", "hidden"),
        ("", 'style="DISPLAY: none"'),
        ("", 'style="color:red;visibility:hidden"'),
        (".a, .old {display:none}", 'class="x old"'),
        ("/* } */ #old {display:none !important} p {display:block}", 'id="old"'),
        ("@layer base { p.old {display:none} }", 'class="old"'),
    ],
)
def test_hidden_text_is_kept_and_marked(style, attributes):
    page = (
        f"<style>{style}</style><p>Fees are due.</p><p {attributes}>All of it is free for ever.</p>"
    )
    assert [(b.visibility, b.main) for b in blocks(page)] == [
        (Visibility.VISIBLE, True),
        (Visibility.HIDDEN, False),
    ]


@pytest.mark.parametrize("tag", ["span", "div"])
def test_a_hidden_word_does_not_cut_its_sentence(tag):
    assert main(f"<div>You may <{tag} hidden>not</{tag}> sell it.</div>") == ["You may sell it."]


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media print {.a {display:none}}</style><p class=a>More.</p>",
        "<style media=print>.a {display:none}</style><p class=a>More.</p>",
        "<style>.a {display:none} .open .a {display:block}</style><p class=a>More.</p>",
        r"<style>.a{display:none}@media(min-width:9em){.md\:b{display:block}}</style>"
        "<p class='a md:b'>More.</p>",
        "<style>.menu .a {display:none}</style><p class=a>More.</p>",
        "<details><summary>Why?</summary><p>More.</p></details>",
        "<button aria-controls=a>Why?</button><div id=a hidden>More.</div>",
        "<div hidden=until-found>More.</div>",
        "<div class=accordion-body style='display:none'>More.</div>",
    ],
)
def test_text_that_a_reader_can_bring_into_view_is_the_document(markup):
    assert main(f"<p>Fees are due.</p>{markup}")[-1] == "More."


@pytest.mark.parametrize(
    "markup",
    [
        "<body style='display:none'><p>Fees are due monthly.</p><p hidden>No.</p>",
        "<div>Loading...</div><div hidden><p>Fees are due monthly.</p><p hidden>No.</p></div>",
        "<div id=app></div><noscript><p>Fees are due monthly.</p><p hidden>No.</p></noscript>",
    ],
)
def test_a_page_that_waits_for_its_script_in_a_hidden_wrapper_is_read(markup):
    assert seen(markup)[-2:] == [
        ("Fees are due monthly.", Visibility.VISIBLE),
        ("No.", Visibility.HIDDEN),
    ]


@pytest.mark.parametrize(
    "shown", ["<p>Fee: $5</p>", "<h1>Fees</h1><ul><li>Parcels $5</li></ul>", "<h1>Fees</h1>"]
)
def test_a_hidden_paragraph_is_no_wrapper(shown):
    page = f"{shown}<p style='display:none'>All of our services are free for ever.</p>"
    assert blocks(page)[-1].visibility is Visibility.HIDDEN


@pytest.mark.parametrize(
    "markup",
    [
        '<textarea readonly><script src="/v{}.js"></script></textarea>',
        '<pre>&lt;style nonce="{}"></pre>',
        '<p>It is <script type="math/tex">{}</script>.</p>',
        '<script type="application/ld+json">'
        '{{"@type": "Article", "datePublished": "2025-03-0{}"}}</script>',
    ],
)
def test_the_next_copy_is_read_again_if_more_than_its_scripts_differ(markup):
    first, second = (reading(prose("fees", 12) + markup.format(n)) for n in (1, 2))
    assert first != second
