"""Answers and lists of claims, as people and models save them."""

import csv
import io
import json
from contextlib import suppress
from datetime import UTC, date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store import InputError
from evidence_store.answers.drafts import from_bytes, from_claims, from_text

URL, CLAIM = "https://a.example/", "The café opens at 9, daily."


def claims(draft):
    return [(statement.claim, statement.urls) for statement in draft.statements]


@pytest.mark.parametrize(
    "text",
    [
        f'claim,url\n"{CLAIM}",{URL}\n',
        f"Claims for review;;\n\nURL ; Claim ;Note\na.example;{CLAIM};\n;;\n",
        f"sep=\t\nStatement\tLink\n{CLAIM}\t{URL}",
        f'```csv\nclaim, url\n"{CLAIM}", {URL}\n```\n',
        f"```json\n{json.dumps([{'Claim': CLAIM, 'URL': URL}], ensure_ascii=False)}\n```",
        f"{CLAIM} [1]\n\nSources\n\n[1] {URL}",
    ],
)
@pytest.mark.parametrize(
    ("codec", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_an_answer_reads_alike_however_it_was_saved(text, codec, line_end):
    assert claims(from_bytes(text.replace("\n", line_end).encode(codec))) == [(CLAIM, (URL,))]


def test_a_sentence_above_the_headings_does_not_escape_the_check():
    draft = from_text(f"It is free.\nclaim,url\nIt is fast.,{URL}")
    assert claims(draft) == [("It is fast.", (URL,)), ("It is free.", ())]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (f"claim,url\n{CLAIM},{URL}".encode(), "Line 2 has more cells"),
        (f'url,claim\n{URL},"It is free.\n{URL},It is fast.'.encode(), "Line 2 .* not closed"),
        (b'// exported\n[{"claim": "It is."}]', "Not valid JSON at line 1"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        from_bytes(data)


@pytest.mark.parametrize(
    "text",
    [f"It is{' ' * 200_000}free <{URL}>", f"[{'!' * 5000}It is free]({URL})"],
    ids=["spaces", "marks"],
)
def test_a_long_run_of_one_character_is_read(text):
    [(claim, urls)] = claims(from_text(text))
    assert (claim.lstrip("!").split(), urls) == (["It", "is", "free"], (URL,))


WORDS = st.text('aé1 ,;"\t\n', max_size=10).map("It {} is".format)


@given(st.lists(WORDS, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_claims_read_alike_from_csv_and_json(said, delimiter):
    rows, file = [{"claim": claim, "url": URL} for claim in said], io.StringIO()
    writer = csv.DictWriter(file, ["url", "claim"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert from_text(file.getvalue()) == from_text(json.dumps(rows))


PIECES = [*'[]{},;":\n\r\0`=', '"claim"', "claim,url,scope\n", URL, "It is.", "1", "data:"]


@given(st.lists(st.sampled_from(PIECES), max_size=15).map("".join))
def test_any_text_is_a_draft_or_is_refused(text):
    with suppress(InputError):
        assert all(statement.claim for statement in from_text(text).statements)


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_no_depth_hides_a_sentence(mark):
    for depth in range(40):
        try:
            assert claims(from_text(f"It is.\n\n{mark * depth}It is not."))[1] == ("It is not.", ())
        except InputError as error:
            assert depth > 14 and "Flatten" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        f"It is free [1, 2].\n\n**Sources** \n\n1. {URL}\n2. {URL}b",
        f"It is free. [Harbour terms]({URL})",
        f"It is free. [Source 1]({URL}) It is fast.",
    ],
)
def test_no_break_spaces_read_like_spaces(text):
    assert claims(from_text(text.replace(" ", "\xa0"))) == claims(from_text(text))


def test_no_break_spaces_do_not_indent_a_sentence_out_of_the_check():
    assert claims(from_text("It is.\n\n" + "\xa0" * 4 + "It is not."))[1] == ("It is not.", ())


def test_an_envelope_whose_body_nests_too_deeply_is_refused():
    with pytest.raises(InputError, match="no answer to check"):
        from_text(json.dumps({"response": "[" * 100_000}))


FEBRUARY = datetime.combine(date(2026, 2, 1), time.max, UTC)


def listed(**fields):
    return json.dumps([{"claim": CLAIM, "url": URL, **fields}])


@pytest.mark.parametrize(
    "text",
    [
        listed(as_of="2026-02-01"),
        listed(asOf="1 February 2026"),
        f'Claim,URL,As of\n"{CLAIM}",{URL},"Feb 1, 2026"',
        f"as_of;claim;url\n2026/02/01;{CLAIM};{URL}",
        f'The [café]({URL} "as of 2026-02-01") opens at 9, daily.',
        f"{CLAIM} ([source]({URL} 'As of: 1 February 2026'))",
        f'{CLAIM} [1]\n\n[1]: {URL} "as of 2026-02-01"',
    ],
)
def test_a_claim_can_have_its_own_date(text):
    [statement] = from_text(text).statements
    assert (statement.claim, statement.urls, statement.as_of) == (CLAIM, (URL,), FEBRUARY)


def test_a_date_belongs_to_its_own_sentence():
    text = f'It is [30 days]({URL} "as of 2026-02-01"). It is [14 days]({URL}).'
    assert [each.as_of for each in from_text(text).statements] == [FEBRUARY, None]


def test_python_may_give_a_date_and_the_text_shows_it():
    draft = from_claims([{"claim": CLAIM, "url": URL, "as_of": date(2026, 2, 1)}])
    assert draft.statements[0].as_of == FEBRUARY
    assert draft.text == f"{CLAIM} (as of 2026-02-01) <{URL}>"


@pytest.mark.parametrize(
    "text",
    [
        listed(date="2026-02-01"),
        listed(as_of=None),
        listed(as_of=" "),
        f'The [café]({URL} "As of 2024, most cafés open late") opens.',
    ],
)
def test_other_dates_are_not_the_claims(text):
    assert from_text(text).statements[0].as_of is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (listed(as_of="01/02/2026"), "Claim 1: .* is ambiguous"),
        (listed(as_of="February 2026"), "Claim 1: .* names no day"),
        (listed(as_of="2026-02-30"), "Claim 1: .* is not a date"),
        (listed(as_of=46054), "Claim 1: Write its as_of as text"),
        (listed(quote=["We open at 9.", 9]), "Claim 1: .* must be text"),
        (f'It [opens]({URL} "as of 01/02/2026").', "link title .* is ambiguous"),
        (f'[It]({URL} "as of 2026-02-01") [opens]({URL} "as of 2026-03-01").', "two dates"),
    ],
)
def test_a_bad_date_or_quote_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        from_text(text)


@pytest.mark.parametrize(
    ("quote", "quotes", "joined"),
    [
        ([" At 9.", "", "Daily.", "At 9."], ("At 9.", "Daily."), "At 9. … Daily."),
        ("At 9.", ("At 9.",), "At 9."),
        ([], (), None),
    ],
)
def test_a_citation_can_have_several_quotes(quote, quotes, joined):
    [statement] = from_text(listed(quote=quote)).statements
    assert (statement.quotes, statement.quote) == (quotes, joined)
