import pytest

from tests.support.reading import main, prose, texts

FURNITURE = [
    "<nav><p>Extra words.</p></nav>",
    "<footer><p>Extra words. They go on for much longer than the document does.</p></footer>",
    "<header><p>Extra words.</p></header>",
    "<aside><p>Extra words.</p></aside>",
    "<div class='cookie-banner'>Extra words. <button>OK</button></div>",
    "<div id='cookieConsent'><p>Extra words.</p></div>",
    "<div role='dialog'><p>Extra words.</p></div>",
    "<div class='promo-banner'>Extra words.</div>",
    "<section id='comments'><h2>Comments</h2><p>Extra words.</p></section>",
    "<div class='comment'><p>Extra words.</p></div>",
    "<div class='related-posts'><p>Extra words.</p></div>",
    "<ul><li><a href='/a'>Extra words</a></li><li><a href='/b'>More</a></li></ul>",
    "<ul><li><a href='#a'>Extra words</a></li></ul>",
]


@pytest.mark.parametrize("furniture", FURNITURE)
@pytest.mark.parametrize(
    "document", ["<p>Fees are due.</p>", f"<article>{prose('fees')}</article>"]
)
def test_furniture_is_kept_but_is_not_main(furniture, document):
    page = f"<body>{furniture}{document}{furniture}</body>"
    assert main(page) == texts(document)
    assert any("Extra words" in text for text in texts(page))


@pytest.mark.parametrize(
    "part",
    [
        "<aside><p>Not for minors.</p></aside>",
        "<footer><p>Not for minors.</p></footer>",
        "<div class='banner warning'>Not for minors.</div>",
        "<div class='plan recommended'>Not for minors.</div>",
        "<section id='cookie-consent'><h2>4. Cookie consent</h2><p>Not for minors.</p></section>",
        "<section id='strings'><h2>Strings</h2><p>Quote them.</p></section>"
        "<section id='comments'><h2>Comments</h2><p>Not for minors.</p></section>",
        "<p>Mind:</p><ul><li><a href='/age'>Not for minors.</a></li></ul>",
    ],
)
def test_notes_and_sections_of_the_document_are_main(part):
    assert "Not for minors." in main(f"<main>{prose('fees')}{part}{prose('tax')}</main>")


def test_the_title_and_the_date_line_are_main_wherever_they_stand():
    page = f"""<header><a href="/">Acme</a><h1>Terms</h1></header><div>{prose("fees")}</div>
        <footer><p>Last updated 3 May 2031</p><p>© 2031 Acme</p></footer>"""
    assert main(page) == ["Terms", *texts(prose("fees")), "Last updated 3 May 2031"]


@pytest.mark.parametrize("wrapper", ["<header>", "<div class='sidebar-layout'>", "<nav>"])
def test_furniture_that_wraps_the_whole_document_is_none(wrapper):
    assert main(wrapper + prose("fees")) == texts(prose("fees"))


def test_many_comments_do_not_outweigh_a_short_document():
    page = f"<p>Fees are due.</p><div id='comments'>{prose('my parcel', 20)}</div>"
    assert main(page) == ["Fees are due."]


def test_price_cards_are_main():
    cards = "".join(f"<div><h3>Plan {n}</h3><div>${n}9</div></div>" for n in range(1, 4))
    page = f"<div><h1>Prices</h1></div><div>{cards}</div><div><div>{prose('fees')}</div></div>"
    assert main(page) == texts(page)


def test_a_question_on_a_button_heads_its_answer():
    page = "<button>Can I cancel?</button><div>Yes, at any time.</div><button>Buy now</button>"
    assert main(page) == ["Can I cancel?", "Yes, at any time."]
