"""Made-up parts of pages, in the styles of real sites. `@` is a number that changes."""

import pytest

from evidence_store.reading import compare
from tests.support.reading import prose, reading, texts

FEES, TAX = prose("fees"), prose("tax")
LAYOUTS = {
    "amid": f"<div><h1>Terms</h1>{FEES}PART{TAX}</div>",
    "last": f"<div><h1>Terms</h1>{FEES}{TAX}PART</div>",
    "in main": f"<main><h1>Terms</h1>{FEES}{TAX}PART</main>",
    "before": f"PART<div><h1>Terms</h1><div>{FEES}{TAX}</div></div>",
    "after": f"<div><h1>Terms</h1><div>{FEES}{TAX}</div></div>PART",
    "alone": "<main><h1>Terms</h1>PART</main>",
}
BANNER = "<div class=x1><p>We and @ partners use cookies.</p><button>Accept all</button></div>"


def is_one_version(layout, part):
    page = f"<nav><a href=/>Home</a></nav>{LAYOUTS[layout]}<footer>© Acme</footer>"
    pages = (page.replace("PART", part.replace("@", number)) for number in ("30", "60"))
    return compare(*(reading(page).text for page in pages)).same


@pytest.mark.parametrize("layout", ["amid", "last", "in main"])
@pytest.mark.parametrize(
    "part",
    [
        "<aside class=note><p>Refunds take @ days.</p></aside>",
        "<div class='alert banner'>Refunds take @ days.</div>",
        "<section><header><h2>Refunds in @ days</h2></header><p>Ask us.</p></section>",
        "<blockquote><p>No refunds.</p><footer>Rule @</footer></blockquote>",
        "<div class=card><div>Pro</div><div class=footer>Billed every @ days</div></div>",
        "<a href=/buy><h3>Pro</h3><div>$@ a month</div></a>",
        "<label><input type=radio>Pro, €@ a month</label>",
        "<button aria-expanded=false>Refunds within @ days</button><div>Yes.</div>",
        "<div class=toggle_content style='display:none'>Refunds take @ days.</div>",
        "<div class=cookie-notice><h2>8. Cookies</h2><p>They last @ days.</p></div>",
        "<section class=related-services><h2>Related services</h2><p>For @ days.</p></section>",
        "<div><h3><a href=/refunds>Refunds</a></h3><p>They take @ days.</p></div>",
        "<ul><li>Alpha, Ireland<li><a href=/beta>Beta @ Ltd</a></ul>",
        "<p><a href='mailto:desk'>desk@.example</a></p>",
        "<h5>Mail</h5><h5>Chat</h5><h5>@ GB</h5><h5>Fax</h5><h5>Post</h5><h5>Help</h5>",
    ],
)
def test_a_change_in_any_part_of_the_document_is_a_version(layout, part):
    assert not is_one_version(layout, part)


@pytest.mark.parametrize(
    ("layout", "part"),
    [
        ("after", "<section><h2>Annex</h2><p>Refunds take @ days.</p></section>"),
        ("after", "<footer><div class=footnotes><p>Refunds take @ days.</p></div></footer>"),
        ("after", "<aside><p>Effective: 1 May 20@</p></aside>"),
        ("before", "<div class=page-banner><p>Effective: 1 May 20@</p></div>"),
        ("alone", f"<div class=cookie-notice>{FEES}<p>They last @ days.</p></div>"),
    ],
)
def test_a_change_in_a_part_that_stands_apart_is_a_version(layout, part):
    assert not is_one_version(layout, part)


@pytest.mark.parametrize(
    ("layout", "part"),
    [
        ("before", BANNER),
        ("after", BANNER),
        ("before", "<div class=strip>Sale: @% off this week! <a href=/s>Shop</a></div>"),
        ("before", "<div><a href=/cart>Cart ($@.00)</a></div>"),
        ("after", "<aside><h2>Latest</h2><p>Story @ is about many things.</p></aside>"),
        ("amid", "<div class=ad-container><p>Buy now, @% off</p></div>"),
        ("amid", "".join(f"<h6>@ May 202{n}</h6>" for n in range(6)) + "<h2>Tax</h2>"),
        ("last", "<p>Was this helpful? 12 out of @ found this helpful</p>"),
    ],
)
def test_a_change_in_the_site_is_no_version(layout, part):
    assert is_one_version(layout, part)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p><span style='display:block'>10</span>5 GB", "10 5 GB"),
        ("<div class=flex><span>10</span><span>5</span></div>", "10 5"),
        ("<p><span>20</span><span>31</span>", "2031"),
        ("<div><template shadowrootmode=open>Pay.</template></div>", "Pay."),
    ],
)
def test_words_are_joined_and_parted_as_they_show(markup, text):
    assert texts(markup) == [text]


def test_a_rule_with_a_context_strikes_only_there():
    sheet = "<style>.price > .old { text-decoration: line-through }</style>"
    page = f"{sheet}<p class=price><i class=old>$9</i> $5<p><i class=old>Old</i> town"
    assert reading(page).text.whole == "$5\nOld town"
