import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.models.captures import Quality
from evidence_store.reading import limits
from tests.support.reading import lines, pdf, reading

TYPES = ["text/html", "text/plain", "text/markdown", "application/json", "application/pdf", None]
PIECES = [
    *(
        f"<{slash}{tag}>"
        for slash in ("", "/")
        for tag in ("p", "ul", "li", "dd", "h2", "pre", "b")
    ),
    *(f"<{slash}{tag}>" for slash in ("", "/") for tag in ("table", "tr", "td", "th", "caption")),
    *(f"<{slash}{tag}>" for slash in ("", "/") for tag in ("s", "sup", "nav", "div", "summary")),
    *("<br>", "<div hidden>", "<td rowspan=0 colspan=3>", "<a href=#>", "<style>", "<img alt=x>"),
    *("Pay", "not.", "(a) ", "1. ", "- ", ":", " ", "\n", "\n\n", "\f", "10", "e", "\u0301", "|"),
    *("\u200b", "\0", "&#xD800;", "# ", "~~", "===", "[", "]", "{", "}", '"', ",", "> "),
]
quick = settings(derandomize=True, deadline=None, max_examples=400)


def assert_sound(result):
    assert not (result.reason or "").startswith("reading failed")
    assert result.model_dump_json()
    for block in result.text.blocks if result.text else ():
        assert block.text.strip()
        assert unicodedata.is_normalized("NFC", block.text)
        assert not set(block.text) & set("\0\u200b\xad")


@quick
@given(st.binary(max_size=200), st.sampled_from(TYPES))
def test_any_bytes_can_be_read(body, content_type):
    assert_sound(reading(body, content_type))


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(TYPES[:4]))
def test_any_markup_can_be_read(body, content_type):
    assert_sound(reading(body, content_type))


@quick
@given(st.integers(0, 600), st.binary(min_size=1, max_size=4))
def test_any_damage_to_a_pdf_can_be_read(at, damage):
    body = pdf(lines(700, "Fees of 100 are due", "monthly."), info="/Title(Fees)")
    assert_sound(reading(body[:at] + damage + body[at + len(damage) :], "application/pdf"))


@pytest.mark.parametrize(
    ("body", "content_type", "unit"),
    [
        (lambda: b" " * (limits.MAX_BODY_BYTES + 1), "text/html", "bytes in a body"),
        (lambda: "<p>Pay.</p>" + "<div>" * 600 + "Not.", "text/html", "nested elements"),
        (lambda: "<p>Pay.</p>" + "<div>" * 9000 + "Not.", "text/html", "nested elements"),
        (lambda: "[" * 600 + "1" + "]" * 600, "application/json", "nested values"),
        (lambda: "[" * 90_000, "application/json", "nested values"),
        (lambda: "> " * 200 + "Not.", "text/markdown", "nested blocks"),
        (lambda: pdf(*[""] * (limits.MAX_PDF_PAGES + 1)), "application/pdf", "PDF pages"),
        (lambda: "<table><tr>" + "<th colspan=900>a" * 2, "text/html", "table columns"),
        (
            lambda: "<table><tr><th rowspan=0 colspan=900>" + "a" * 9000 + "<tr><td>b" * 99,
            "text/html",
            "characters of text",
        ),
    ],
)
def test_past_a_limit_nothing_is_read_in_part(body, content_type, unit):
    result = reading(body(), content_type)
    assert (result.quality, result.text) == (Quality.ERROR, None)
    assert result.reason.startswith("past the limit of") and result.reason.endswith(unit)


def test_deep_nesting_within_the_limit_is_read():
    words = "Fees are due monthly. " * 60
    assert reading("<div>" * 480 + words).text.main == words.strip()


@pytest.mark.parametrize(
    "start",
    [
        "<p style='" + "text-decoration:" * 20_000 + "'>",
        "<table>" + "<tr><th>a" * 5000 + "</table>",
        "<div class=sidebar>" * 400 + "<p>word" * 3000 + "<p>",
    ],
    ids=["declarations", "header rows", "nested furniture"],
)
def test_what_repeats_without_end_is_read(start):
    assert reading(f"<html>{start}Fees are due.").text.whole.endswith("Fees are due.")


def test_importing_loads_no_parser():
    script = "import sys, evidence_store.reading; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "evidence_store.reading" in loaded.split()
    assert not {"lxml", "pydantic", "regex", "rapidfuzz", "importlib.metadata"} & set(
        loaded.split()
    )


def test_deep_markup_between_cells_is_read_or_meets_the_limit():
    within, past = (reading(f"<table><tr>{'<b>' * depth}Fees apply.") for depth in (490, 1500))
    assert within.text.whole == "Fees apply."
    assert past.reason == "past the limit of 500 nested elements"
