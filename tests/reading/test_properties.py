"""What holds for any made-up input: no reader loses a word, or makes one up."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.models.texts import Visibility
from evidence_store.reading import compare
from evidence_store.reading.decoding import decode
from tests.support.reading import blocks, lines, pdf, prose, reading

quick = settings(derandomize=True, deadline=None, max_examples=150)


def numbered(pieces):
    """Joins the pieces, with a word of its own, such as `w3x`, in the place of each `@`."""
    parts = "".join(pieces).split("@")
    return parts[0] + "".join(f" w{number}x {part}" for number, part in enumerate(parts[1:]))


def words(text):
    return set(re.findall(r"w\d+x", text))


def said(found):
    return words(" ".join(block.text for block in found))


def documents(*pieces):
    return st.lists(st.sampled_from(["@", "@", "@.", *pieces]), max_size=30).map(numbered)


TAGS = "p div ul li dl dt dd h1 h2 pre b s sup a nav aside footer table tr td th caption summary"
HTML = documents(
    *(f"<{slash}{tag}>" for slash in ("", "/") for tag in TAGS.split()),
    *("<br>", "<div hidden>", "<span hidden>", "<td rowspan=2 colspan=2>", "<a href=/x>"),
    *("<div role=table>", "<div role=row>", "<div role=cell>", "<div role=listitem>", "1.", ":"),
)
LINES = documents("\n", "\n\n", "\f", "- ", "1. ", "(a) ", ":", "===", "# ", "\t", "> ")
JSON = st.recursive(
    st.sampled_from(["@", "@ is a whole sentence.", "", None, True, 1.5]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["name", "a", ""]), inner),
    max_leaves=12,
)
CSS = st.lists(
    st.sampled_from(
        [
            *(
                ".a",
                ".b",
                "p",
                "{",
                "}",
                ";",
                ",",
                ">",
                "/*",
                "*/",
                "@media",
                "@layer",
                ":hover",
                "\\",
            ),
            *("#", "display:none", "display:block", "text-decoration:line-through"),
        ]
    ),
    max_size=16,
).map("".join)


@quick
@given(HTML)
def test_html_loses_no_word(markup):
    assert said(blocks(f"<html>{markup}")) == words(markup)


@quick
@given(HTML)
def test_struck_words_are_never_quotable(markup):
    page = "<html><div style='text-decoration:line-through'>" + markup.replace("</div>", "")
    assert not words(reading(page).text.whole)


@quick
@given(CSS)
def test_no_style_sheet_hides_what_it_does_not_name(sheet):
    found = blocks(f"<html><style>{sheet}</style><p class=a><i class=b>One</i><h2>Two</h2>")
    assert [(b.text, b.visibility) for b in found][1] == ("Two", Visibility.VISIBLE)


@quick
@given(LINES, st.sampled_from(["text/plain", "text/markdown"]))
def test_lines_lose_no_word(source, content_type):
    assert said(blocks(f"Terms\n\n{source}", content_type)) == words(source)


@quick
@given(JSON)
def test_json_loses_no_value(value):
    source = numbered(json.dumps([value]))
    assert said(blocks(source, "application/json")) == words(source)


@quick
@given(documents("\n", "\n", "\f", "1. ", ":"))
def test_a_pdf_loses_no_word(source):
    pages = [lines(700, *page.split("\n"), size=4) for page in source.split("\f")]
    assert said(blocks(pdf(*pages), "application/pdf")) == words(source)


@quick
@given(st.binary(max_size=40), st.sampled_from(["", "utf-16", "gbk", "iso-2022-kr", "x", "big5"]))
def test_any_bytes_decode_under_any_label(body, label):
    declared = f"<meta charset={label}>".encode() + body
    assert decode(body, f"text/html; charset={label}", html=True).encoding
    assert decode(declared, "", html=True).encoding


@quick
@given(HTML, HTML)
def test_a_changed_number_in_the_prose_is_a_change_whatever_surrounds_it(above, below):
    page = f"<html>{above}</div><main><h1>Terms</h1>{prose('fees')}</main>{below}"
    before, after = reading(page).text, reading(page.replace("route 3", "route 33")).text
    if "route 3" in before.main:
        assert not compare(before, after).same
    assert compare(before, before).same
