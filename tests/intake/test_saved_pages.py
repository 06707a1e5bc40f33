"""Pages as browsers and curl save them. The files are made up, after the formats' descriptions."""

import gzip
import plistlib
import quopri
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store import InputError
from evidence_store.formats.saved_pages import saved_page
from tests.support.pages import URL, ingest, page

SENTENCE = "Refunds at the café take 30 days, and they go to the card that you paid with."
BODY = page(SENTENCE).encode()
DATE, TIME = "Sun, 1 Mar 2026 10:30:00 +0100", datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
MHTML = (
    f"From: <Saved by Blink>\nSnapshot-Content-Location: {URL}\nSubject: Terms\nDate: {DATE}\n"
    'MIME-Version: 1.0\nContent-Type: multipart/related;\n\ttype="text/html";\n\tboundary="b"\n\n'
    "\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n"
    f"Content-Location: {URL}\n\n{quopri.encodestring(BODY).decode()}\n"
    "--b\nContent-Type: text/html\nContent-Location: https://ads.example/\n\n<p>Buy.\n--b--\n"
).encode()
RESOURCE = {"Data": BODY, "URL": URL, "MIMEType": "text/html", "TextEncodingName": "UTF-8"}
WEB_ARCHIVE = plistlib.dumps(
    {"WebMainResource": {f"WebResource{name}": value for name, value in RESOURCE.items()}},
    fmt=plistlib.FMT_BINARY,
)
CURL = f"HTTP/2 200\r\ndate: {DATE}\r\nset-cookie: a=secret\r\n\r\n".encode() + BODY


def read(data, url=None, fetched_at=None):
    return saved_page(data, data[:4096].decode(errors="replace"), "terms", url, fetched_at)


@pytest.mark.parametrize(
    ("data", "url", "fetched_at"),
    [
        (MHTML, None, TIME),
        (MHTML.replace(b"\n", b"\r\n"), None, TIME),
        (WEB_ARCHIVE, None, None),
        (CURL, URL, TIME),
    ],
    ids=["mhtml", "mhtml crlf", "safari", "curl"],
)
def test_the_page_comes_out_of_its_wrapping(store, data, url, fetched_at):
    [snapshot] = ingest(store, data, url=url).snapshots
    assert (snapshot.url, snapshot.fetched_at) == (URL, fetched_at)
    assert store.locate(SENTENCE, url=URL).status == "present"
    assert read(data, url).body == BODY
    assert "set-cookie" not in read(data, url).headers


def test_the_options_overrule_the_file():
    capture = read(MHTML, "other.example", moment := datetime(2026, 1, 1, tzinfo=UTC))
    assert (capture.url, capture.fetched_at) == ("https://other.example/", moment)


@pytest.mark.parametrize("before", [b"", b"\r\n"])
def test_an_error_page_from_curl_is_not_content(store, before):
    [snapshot] = ingest(store, before + CURL.replace(b"200", b"404"), url=URL).snapshots
    assert snapshot.quality == "gone"


def test_a_page_that_curl_was_redirected_to_goes_by_its_own_url(store, tmp_path):
    (path := tmp_path / "saved").write_bytes(b"HTTP/2 302\r\nlocation: /login\r\n\r\n" + CURL)
    [failure] = store.ingest(path, url=URL).failures
    assert "redirected to https://shop.example/login" in failure.message
    assert store.ingest(path, url="shop.example/login").snapshots


def curl(body, *headers):
    return "\r\n".join(["HTTP/2 200", *headers, "", ""]).encode() + body


@pytest.mark.parametrize(
    "output",
    [
        curl(BODY, f"content-length: {len(BODY)}"),
        curl(gzip.compress(BODY, mtime=0), "content-encoding: gzip"),
        curl(BODY, "content-encoding: br", "content-length: 9999"),
        curl(BODY, "content-type: text/html; charset=latin1").decode().encode("utf-16"),
    ],
    ids=["whole", "encoded", "decoded", "powershell"],
)
def test_a_page_from_curl_reads_alike_however_it_came(store, output):
    ingest(store, output, url=URL)
    assert store.locate(SENTENCE, url=URL).status == "present"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_download_that_broke_off_is_not_the_page(store, tmp_path, encoding):
    output = curl(BODY[: BODY.index(b", and they")], f"content-length: {len(BODY)}")
    (path := tmp_path / "terms").write_bytes(output.decode().encode(encoding))
    taken = store.ingest(path, url=URL)
    assert (taken.snapshots, "cut off" in taken.failures[0].message) == ((), True)


def test_a_response_that_quotes_a_saved_page_is_no_page():
    assert read(f'{{"text": "<!-- saved from url=(0026){URL} -->"}}'.encode()) is None


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (MHTML[:500], "cut short"),
        (WEB_ARCHIVE[:200], "damaged"),
        (MHTML.replace(b"https://shop.example", b"file://"), "--url"),
    ],
    ids=["mhtml", "safari", "local"],
)
def test_what_is_not_a_whole_web_page_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@given(st.sampled_from([MHTML, WEB_ARCHIVE, CURL]), st.integers(0, 700), st.binary(max_size=4))
def test_any_damage_gives_a_capture_or_a_refusal(data, at, noise):
    with suppress(InputError):
        capture = read(data[:at] + noise + data[at + len(noise) :], URL)
        assert capture.url == URL and capture.model_dump_json()


def test_only_a_folder_beside_its_page_is_passed_over(store, tmp_path):
    for name in ("Terms_files", "response_files"):
        (folder := tmp_path / "saved" / name).mkdir(parents=True)
        (folder / "a.json").write_text(f'{{"from": "{name}"}}')
        (folder / "Thumbs.db").write_bytes(b"\xd0\xcf")
    (folder.parent / "Terms.html").write_text(f"<!-- saved from url=(0026){URL} -->\n{page()}")
    taken = store.ingest(folder.parent)
    assert (taken.failures, taken.snapshots[0].url, taken.snapshots[0].fetched_at) == (
        (),
        URL,
        None,
    )
    assert store.sql("SELECT payload FROM calls") == [{"payload": b'{"from": "response_files"}'}]


def test_the_style_sheets_in_mhtml_say_what_is_hidden(store):
    markup = page("<p class=é>Refunds take 90 days.</p>", SENTENCE).replace(
        "</head>", '<link rel="stylesheet" href="cid:a&amp;b"></head>'
    )
    sheet = '.é { display: none } a::after { content: "</style><p>Shipping is free." }'
    saved = MHTML.replace(quopri.encodestring(BODY), quopri.encodestring(markup.encode())).replace(
        b"--b--",
        f"--b\nContent-Type: text/css\nContent-Location: cid:a&b\n\n{sheet}\n--b--".encode(),
    )
    ingest(store, saved)
    assert store.govern(SENTENCE).verdict == "verified"
    assert store.govern("Refunds take 90 days.").verdict != "verified"
    assert read(saved).body.count(b"</style>") == 1
