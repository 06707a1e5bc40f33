"""Lists of URLs, as people keep them."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store import InputError
from evidence_store.formats.url_lists import urls_in


@pytest.mark.parametrize(
    "listing",
    [
        "https://a.example/x,1\nhttps://b.example/\n",
        "# My list\n\nhttps://a.example/x,1  # the first\r\nb.example/\n",
        "URL\nhttps://a.example/x,1\nb.example/",
        'Name,Link\nA,"https://a.example/x,1"\nB Ltd,https://b.example/\n,,',
        "Vendors\nName;Link\nA;https://a.example/x,1\nB;b.example/",
        'Name,Price,URL\n"A\tLtd",1,"a.example/x,1"\nB.com,9.99,b.example/\nC,1,\n# D,2,d.example',
        "Vendors on 1.3.2026\nhttps://a.example/x,1\rb.example/",
        "```\n- [A](https://a.example/x,1)\n- <https://b.example/>\n```",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_reads_alike_however_it_was_kept(listing, encoding):
    found = [url.removeprefix("https://") for url in urls_in(listing.encode(encoding))]
    assert found == ["a.example/x,1", "b.example/"]


def test_a_mistyped_first_url_is_no_header():
    assert urls_in(b"htps://a.example\nb.example") == ["htps://a.example", "b.example"]


URLS = st.text("az,;é?=&%()", max_size=6).map("https://a.example/{}".format)
NAMES = st.text('aB.,;"\t\n 1', max_size=8)


@given(st.lists(st.tuples(NAMES, URLS), min_size=1), st.sampled_from(",;\t"))
def test_any_spreadsheet_gives_its_column_of_urls(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("Name", "URL"), *rows])
    assert urls_in(file.getvalue().encode()) == [url for _, url in rows]


@given(st.lists(st.sampled_from([*',;"\t\n\r #\0<]', "url", "a.example", "https://"])).map("".join))
def test_any_text_gives_entries_or_is_refused(text):
    with suppress(InputError):
        assert all(entry.strip() for entry in urls_in(text.encode()))
