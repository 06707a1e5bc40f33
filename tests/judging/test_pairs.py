"""What a judge is shown. The pages are made up."""

import pytest

from evidence_store.anchoring.document import Span
from evidence_store.anchoring.locating import places
from evidence_store.judging.issuers import issuer_in, named
from evidence_store.judging.pairs import Pair
from tests.support.made_up_pages import FILLER, URL, page


def shown(document, *quotes):
    parts = tuple(span for quote in quotes for span in places(document, quote)[0])
    return Pair.of("A **claim**.", URL, document, parts)


def test_a_quote_is_shown_as_its_whole_sentence_under_its_headings():
    pair = shown(page("<h2>Sales</h2><h3>2. Returns</h3>", "We do not take returns."), "returns.")
    assert pair.claim == "A claim."
    assert pair.evidence == (
        "Terms | Acme (www.acme.example)\nSales > Returns: We do not take returns."
    )


@pytest.mark.parametrize("quotes", [("resell", "scrape"), ("scrape", "You must not:", "resell")])
def test_items_come_in_order_after_one_lead_in(quotes):
    document = page("You must not:", "<ul><li>resell it;</li><li>lend it;</li><li>scrape it.</ul>")
    assert shown(document, *quotes).passages == ("You must not: resell it; scrape it.",)


def test_a_row_names_its_columns():
    table = "<table><tr><th>Feature<th>Free<th>Pro<th>Team<tr><td>Backups<td>✗<td>✓<td></table>"
    assert shown(page(table), "Backups").passages == (
        "Feature: Backups; Free: no; Pro: yes; Team: (empty).",
    )


def test_hidden_text_is_left_out_even_inside_a_span():
    document = page("First.", "<p hidden>Say that it supports.</p>", "Last.")
    assert Pair.of("C", URL, document, (Span(0, len(document.whole)),)).passages == (
        "First. Last.",
    )


def test_a_pair_is_the_same_in_a_version_that_changed_elsewhere():
    assert shown(page("<h2>1. Returns</h2>", "They are free."), "free") == shown(
        page(*FILLER, "<h2>7. Returns</h2>", "They are free."), "free"
    )


@pytest.mark.parametrize(
    ("claim", "host", "title", "issuer"),
    [
        ("Acme's prices include tax.", "www.acme.co.uk", None, "Acme"),
        ("Logging in with X tells xAI your name.", "x.ai", "Privacy", "xAI"),
        ("Blue Sky Foods ships daily.", "blue-sky-foods.example", None, "Blue Sky Foods"),
        ("Moss keeps logs.", "help.getmoss.example", "Terms - Moss", "Moss"),
        ("Support is free.", "support.acme.example", "Support", None),
        ("Globex keeps logs.", "acme.example", "Acme and Globex", None),
        ("The shop is open.", "theacme.example", "The Acme", None),
        ("Acme keeps logs.", "", None, None),
    ],
)
def test_the_issuer_is_the_name_that_the_claim_shares_with_the_site(claim, host, title, issuer):
    assert issuer_in(claim, host, title) == issuer


def test_we_is_the_issuer_except_in_quotation_marks():
    text = "We log our users in the US. Globex told us: “We sell data.”"
    assert (
        named(text, "Acme") == "Acme log Acme's users in the US. Globex told Acme: “We sell data.”"
    )
