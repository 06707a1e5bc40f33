"""The page in a scraper's reply. The samples are made up, unless they come from `data`."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from evidence_store import InputError
from evidence_store.providers.scraped import ScrapedPage, page_in
from tests.providers.made_up import FARES, NAMES, SENTENCE, body, fixture

HEAD = f"Title: Fares\n\nURL Source: {FARES}\n\n"
READ = ScrapedPage("jina", FARES, FARES, SENTENCE.encode(), "text/markdown", "Fares", None, None)


def scraped(about=None, **formats):
    reply = body("firecrawl-scrape")
    reply["data"] |= formats
    reply["data"]["metadata"] |= about or {}
    return page_in(json.dumps(reply).encode())


def test_a_scrape_gives_both_urls_and_the_time_of_its_cache():
    assert scraped() == replace(
        READ,
        provider="firecrawl",
        url="https://ferry.example/fares",
        http_status=200,
        fetched_at=datetime(2026, 3, 1, 9, 30, tzinfo=UTC),
    )
    assert scraped({"cacheState": "miss"}).fetched_at is None
    assert scraped({"statusCode": 404}).http_status == 404


def test_raw_html_comes_first_unless_the_page_was_no_html():
    page = scraped(rawHtml="<p>Raw é</p>", html="<p>Cleaned</p>")
    assert (page.content_type, page.body.decode()) == ("text/html", "<p>Raw é</p>")
    assert scraped({"contentType": "application/pdf"}, rawHtml="<p>x</p>").body == READ.body


def test_html_that_names_its_old_charset_is_marked_as_utf8():
    html = '<meta charset="iso-8859-1"><p>Café</p>'
    assert scraped(rawHtml=html).body == html.encode("utf-8-sig")


@pytest.mark.filterwarnings("ignore")
def test_a_real_scrape_and_the_sdks_object_give_the_same_page(data):
    from firecrawl.v2.types import Document
    from firecrawl.v2.utils.normalize import normalize_document_input

    payload = (data / "capture/firecrawl-scrape.json").read_bytes()
    page, wire = page_in(payload), json.loads(payload)["data"]
    assert (page.url, page.final_url) == ("https://firecrawl.dev", "https://www.firecrawl.dev/")
    assert (page.body.decode(), page.fetched_at.day) == (wire["markdown"], 29)
    assert page_in(Document(**normalize_document_input(wire)).model_dump_json().encode()) == page
    assert page_in((data / "capture/firecrawl-search.json").read_bytes()) is None


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_jinas_labels_and_lists_are_not_the_page(codec, newline):
    text = (
        f"{HEAD}Published Time: 2020-01-01\n\nMarkdown Content:\n{SENTENCE}\n\n"
        f"Images:\n- ![Image 1]({FARES}.png)\n\nLinks/Buttons:\n- [Home]({FARES})\n"
    )
    assert page_in(text.replace("\n", newline).encode(codec)) == READ
    assert page_in(fixture("jina-read").payload) == READ


def test_only_a_warning_above_the_content_gives_the_status():
    warning = "Warning: Target URL returned error 404: Not Found\n\n"
    assert page_in(f"{HEAD}{warning}Markdown Content:\nGone".encode()).http_status == 404
    quoting = page_in(f"{HEAD}Markdown Content:\n{warning}Markdown Content:\nText".encode())
    assert (quoting.http_status, quoting.body.startswith(b"Warning")) == (None, True)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"success": False, "error": "Insufficient credits."}, "Firecrawl.*Insufficient credits"),
        ({"code": 451, "status": 45102, "name": "Blocked", "message": "No."}, r"Jina.*\(No\)"),
        ({"summary": "x", "metadata": {"sourceURL": FARES, "statusCode": 200}}, "rawHtml"),
        ({"markdown": "", "metadata": {"sourceURL": FARES, "statusCode": 403}}, "HTTP 403"),
        (f"{HEAD}Warning: It needs a CAPTCHA.\n\nMarkdown Content:\n\n", "CAPTCHA"),
    ],
)
def test_a_reply_with_no_page_is_refused_with_its_cause(reply, cause):
    with pytest.raises(InputError, match=cause):
        page_in((reply if isinstance(reply, str) else json.dumps(reply)).encode())


def test_nothing_else_is_a_scraped_page():
    others = [fixture(name).payload for name in {*NAMES} - {"firecrawl-scrape", "jina-read"}]
    pages = [b"", b"\xff\x00", b"%PDF-1.7", b"[]", b"<p>Fares</p>", b"Title: Fares\n\nText"]
    quoted = f"# How Jina answers\n\n{HEAD}Markdown Content:\nText".encode()
    article = json.dumps({"url": FARES, "content": SENTENCE, "metadata": {"title": "x"}}).encode()
    assert [each for each in [*others, *pages, quoted, article] if page_in(each)] == []
