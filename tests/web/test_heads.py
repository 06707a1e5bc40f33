import gzip

import pytest

from evidence_store.web.heads import MAX_HEAD_BYTES, read_head

PAGE = "http://shop.example/terms"
BODY = b"<p>30 days</p>"
CHUNKED = b"e\r\n" + BODY + b"\r\n0\r\n\r\n"
ZIPPED = gzip.compress(BODY, mtime=0)
OK = b"HTTP/1.1 200 OK\r\n"

STARTS = [
    b"HTTP/1.1 200\r\n",
    b"HTTP/1.1  200  OK\r\n",
    b"HTTP/1.1 200OK\r\n",
    b"http/1.1 200 ok\n",
    b"HTTP/2 200\r\n",
    b"HTTP/1.0 200 Tr\xe8s bien\x01\r\n",
    b"\r\n\r\n" + OK,
    b"\xef\xbb\xbf" + OK,
    b"HTTP/1.1 103 Early Hints\r\nLink : </a>\r\n\r\n" + OK,
    OK + b"X-Frame-Options : DENY\r\n",
    OK + b"no colon here\r\n",
    OK + b"Bad Name: 1\r\n: empty\r\nN\xe4me: 1\r\nA(b): 1\r\n",
    OK + b" Indented: first\r\n",
    OK + b"X-Folded: a\r\n\tb\r\n",
    OK + b"X-Control: a\x0bb\x0c\x00\x7f\r\n",
    OK + b"X-Bare: a\rX-Other: b\r\n",
    OK + OK,
    pytest.param(OK + b"Content-Security-Policy: " + b"a" * 200_000 + b"\r\n", id="long"),
    OK + b"Transfer-Encoding: identity\r\n",
    OK + b"Transfer-Encoding: binary\r\n",
    OK + b"Transfer-Encoding:\r\n",
    OK + b"Content-Length: 014, 14\r\n",
    OK + b"Content-Length: -1\r\n",
]


@pytest.mark.parametrize("start", STARTS)
def test_an_odd_head_gives_the_page_but_never_a_part_of_it(internet, server, start):
    whole = start + b'ETag : "v1"\r\nContent-Length : 14\r\n\r\n' + BODY
    server.routes |= {"/terms": [whole], "/cut": [whole[:-1]]}

    capture, cut = internet.fetch_all([PAGE, "http://shop.example/cut"])

    assert (capture.http_status, capture.headers, capture.body) == (200, {"etag": '"v1"'}, BODY)
    assert (cut.body, cut.error) == (None, "The body was cut off before its end.")


@pytest.mark.parametrize(
    ("fields", "payload"),
    [
        (b"Transfer-Encoding : Chunked", CHUNKED),
        (b"Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked", CHUNKED),
        (b"Transfer-Encoding: identity, chunked\r\nContent-Length: 3, 4", CHUNKED),
        (b"Transfer-Encoding: gzip, chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(ZIPPED), ZIPPED)),
        (b"Transfer-Encoding: gzip", ZIPPED),
    ],
)
def test_transfer_codings_are_undone_and_show_a_cut(internet, server, fields, payload):
    whole = OK + fields + b"\r\n\r\n" + payload
    server.routes |= {"/terms": [whole], "/cut": [whole[:-5]]}
    capture, cut = internet.fetch_all([PAGE, "http://shop.example/cut"])
    assert (capture.body, cut.body) == (BODY, None)


@pytest.mark.parametrize(
    "fields",
    [
        b"Content-Length: 14\r\nContent-Length: 6",
        b"Content-Length: 6\r\nContent-Length : 14",
        b"Content-Length: 14 KB",
        b"Content-Length: 6",
        b"Content-Length: 6\r\nTransfer-Encoding: identity",
        b"Transfer-Encoding: chunked, gzip",
    ],
)
def test_a_body_whose_end_is_unclear_is_not_kept(internet, server, fields):
    server.routes["/terms"] = [OK + fields + b"\r\n\r\n" + BODY]
    capture = internet.fetch(PAGE)
    assert (capture.http_status, capture.body) == (200, None)
    assert "end is unclear" in capture.error


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        (OK + b"Content-Type: text/html\r\n", "valid HTTP"),
        (b"HTTP/1.1 OK\r\n\r\n", "valid HTTP"),
        (b"HTTP/1.1 2000 OK\r\n\r\n", "valid HTTP"),
        (b"HTTP/1.1 101 Switching\r\n\r\n" + OK + b"\r\n", "valid HTTP"),
        pytest.param(OK + b"X: " + b"a" * MAX_HEAD_BYTES + b"\r\n\r\n", "256 KiB", id="long"),
        pytest.param(b"HTTP/1.1 100 Go\r\n\r\n" * 20_000, "256 KiB", id="interim"),
    ],
)
def test_what_is_no_head_is_an_error(internet, server, sent, error):
    server.routes["/terms"] = [sent]
    assert error in internet.fetch(PAGE).error


def test_a_head_may_arrive_in_any_pieces():
    sent = b"HTTP/1.1 100 Go\n\n" + OK + b"A: 1\r\n 2\r\n\r\n" + BODY
    for size in range(1, len(sent)):
        pieces = iter([sent[at : at + size] for at in range(0, len(sent), size)])
        head, begun = read_head(pieces.__next__, "It")
        assert (head.status, head.headers, begun + b"".join(pieces)) == (200, {"a": "1 2"}, BODY)
