import base64
import gzip
import itertools
import ssl
import threading
from datetime import UTC, datetime

import httpcore
import pytest
import trustme

from evidence_store.errors import InputError
from evidence_store.models.captures import Previous, Redirect, Revisit, Via
from evidence_store.models.urls import normalise
from evidence_store.web import bodies
from evidence_store.web.fetching import fetch_all
from evidence_store.web.headers import redirected
from evidence_store.web.visit import MAX_REDIRECTS
from tests.support.server import Reply, Server, redirect

PAGE = "http://shop.example/terms"
SECRET = "s3cr3t-value"
PREVIOUS = Previous(
    final_url=PAGE,
    etag='"v1"',
    last_modified="Sun, 01 Mar 2026 09:00:00 GMT",
    sha256="ab" * 32,
    fetched_at=datetime(2026, 3, 2, tzinfo=UTC),
)


def test_a_page_is_fetched_over_a_real_socket(server):
    headers = {"ETag": '"v1"', "Set-Cookie": "id=1", "X-Api-Key": "k", "Content-Encoding": "gzip"}
    server.routes["/terms"] = Reply(gzip.compress(b"<p>Hello</p>"), headers=headers)

    (capture,) = fetch_all([server.url("/terms#top")], allow_private=True, delay=0)

    assert (capture.url, capture.via, capture.http_status) == (server.url("/terms"), Via.FETCH, 200)
    assert (capture.body, capture.error) == (b"<p>Hello</p>", None)
    assert capture.headers == {"content-type": "text/html; charset=utf-8", "etag": '"v1"'}
    assert server.paths == ["/robots.txt", "/terms"]
    assert server.requests[1].headers["user-agent"].startswith("evidence-store/")


def test_an_error_page_is_a_complete_capture(internet):
    capture = internet.fetch(PAGE)
    assert (capture.http_status, capture.body, capture.error) == (404, b"Not found", None)


def test_every_hop_is_kept_and_no_cookie_is_sent(internet, server):
    server.routes["/a"] = Reply(status=301, headers={"Location": "/b", "Set-Cookie": "id=1"})
    server.routes["/b"] = redirect("http://other.example/café?utm_source=x", 307)

    capture = internet.fetch("http://shop.example/a")

    assert capture.redirects == (
        Redirect(url="http://shop.example/a", status=301, location="http://shop.example/b"),
        Redirect(
            url="http://shop.example/b", status=307, location="http://other.example/caf%C3%A9"
        ),
    )
    assert server.requests[-1].headers["host"] == "other.example"
    assert not any("cookie" in request.headers for request in server.requests)


@pytest.mark.parametrize(
    ("route", "error"),
    [
        (redirect("/terms"), "in a loop"),
        (lambda request: redirect(request.target + "?x"), f"more than {MAX_REDIRECTS} times"),
        (redirect("file:///etc/hosts"), "not a web address"),
        (Reply("half", headers={"Content-Length": "100"}), "cut off"),
        ([b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"], "cut off"),
        (Reply(gzip.compress(b"x" * 99)[:-9], headers={"Content-Encoding": "gzip"}), "cut off"),
        (Reply("half", 206, {"Content-Range": "bytes 0-3/8"}), "only a part"),
        (Reply(status=304), "was not asked"),
        ([b"SSH-2.0-Test\r\n\r\n"], "valid HTTP"),
        ([], "valid HTTP"),
    ],
)
def test_a_failure_is_a_capture_without_a_body(internet, server, route, error):
    server.routes["/terms"] = route
    capture = internet.fetch(PAGE)
    assert (capture.body, capture.revisit) == (None, None)
    assert error in capture.error


def test_an_unknown_name_and_a_refused_connection_are_captures(internet):
    def refuse(address, port, timeout):
        raise httpcore.ConnectError(ConnectionRefusedError(111, "Connection refused"))

    internet.names["gone.example"] = []
    assert "could not be resolved" in internet.fetch("http://gone.example/").error
    assert "Connection refused" in internet.fetch(PAGE, connect=refuse).error


def test_an_endless_body_stops_at_the_limit(internet, server, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_BODY_BYTES", 2**20)
    head = [b"HTTP/1.1 200 OK\r\n\r\n"]
    server.routes["/terms"] = itertools.chain(head, itertools.repeat(b"x" * 2**16))
    assert "larger than the limit" in internet.fetch(PAGE).error


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_drip_that_never_ends_times_out(internet, server, start):
    def drip(request):
        yield start
        while not threading.Event().wait(0.01):
            yield b"x"

    server.routes["/terms"] = drip
    assert "Timed out" in internet.fetch(PAGE, timeout=0.2).error


def test_a_lookup_that_never_ends_times_out(internet):
    done = threading.Event()
    internet.names["shop.example"] = done.wait
    assert "timed out" in internet.fetch(PAGE, timeout=0.2).error.lower()
    done.set()


def test_the_next_address_is_tried_when_one_is_dead(internet):
    def connect(address, port, timeout):
        if ":" in address:
            raise httpcore.ConnectTimeout
        return internet.connect(address, port, timeout)

    internet.names["shop.example"] = ["2606:2800::1", internet.PUBLIC]
    assert internet.fetch(PAGE, connect=connect).http_status == 404


def test_tls_verifies_the_name_and_not_the_address(internet):
    authority = trustme.CA()
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("shop.example").configure_cert(serving)
    authority.configure_trust(trusting)

    with Server(tls=serving) as internet.server:
        internet.server.routes["/"] = Reply("safe")
        assert internet.fetch("https://shop.example/", tls=trusting).body == b"safe"
        assert "not valid" in internet.fetch("https://other.example/", tls=trusting).error
        assert "not valid" in internet.fetch("https://shop.example/").error


def test_a_304_names_the_snapshot_that_it_confirms(internet, server):
    server.routes["/terms"] = Reply(status=304)

    capture = internet.fetch(PAGE, previous={PAGE: PREVIOUS})

    assert (capture.http_status, capture.body, capture.error) == (304, None, None)
    assert capture.revisit == Revisit(url=PAGE, fetched_at=PREVIOUS.fetched_at, sha256="ab" * 32)
    sent = server.requests[0].headers
    assert (sent["if-none-match"], sent["if-modified-since"]) == ('"v1"', PREVIOUS.last_modified)


def test_validators_go_only_to_the_url_that_gave_them(internet, server):
    server.routes |= {"/old": redirect("/moved"), "/moved": redirect("/terms")}
    internet.fetch("http://shop.example/old", previous={"http://shop.example/old": PREVIOUS})
    assert ["if-none-match" in r.headers for r in server.requests] == [False, False, True]


def test_credentials_are_sent_but_not_kept(internet, server):
    server.routes["/a"] = redirect(f"http://shop.example/login/{SECRET}?was={SECRET}")

    capture = internet.fetch(f"http://ann:p%40ss@shop.example/a?token={SECRET}&utm_source=x")

    basic = f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    assert [request.headers["authorization"] for request in server.requests] == [basic, basic]
    assert server.requests[0].target == f"/a?token={SECRET}&utm_source=x"
    assert (capture.url, capture.masked) == ("http://shop.example/a?token=REDACTED", True)
    assert capture.final_url == "http://shop.example/login/REDACTED?was=REDACTED"


@pytest.mark.parametrize("origin", ["//other.example", "//shop.example:8080"])
def test_credentials_do_not_follow_a_redirect_to_another_origin(internet, server, origin):
    server.routes["/a"] = redirect(f"{origin}/b?sig=1&page=2&from={SECRET}&signature=theirs")

    internet.fetch(f"http://ann:pass@shop.example/a?token={SECRET}&sig=1")

    onward = server.requests[1]
    assert onward.target == "/b?page=2&from=REDACTED&signature=theirs"
    assert "authorization" not in onward.headers


def test_hosts_are_fetched_at_the_same_time(internet, server):
    all_asked = threading.Barrier(3, timeout=20)
    server.routes["/"] = lambda request: Reply(str(all_asked.wait()))
    captures = internet.fetch_all([f"http://{name}.example/" for name in "abc"])
    assert sorted(capture.body for capture in captures) == [b"0", b"1", b"2"]


def test_a_hosts_pages_are_fetched_once_each_in_order(internet, server):
    internet.fetch_all([f"http://shop.example/{n}" for n in (1, 2, 1, 3)])
    assert server.paths == ["/1", "/2", "/3"]


def test_a_bad_url_is_refused_before_any_request(internet, server):
    with pytest.raises(InputError, match="not a web address") as refusal:
        internet.fetch_all([PAGE, f"ftp://ann:{SECRET}@shop.example/"])
    assert SECRET not in str(refusal.value)
    assert server.requests == []


@pytest.mark.parametrize(
    ("location", "reached"),
    [("/new", "/new#/terms"), ("/new#/privacy", "/new#/privacy"), ("/new#", "/new#")],
)
def test_a_fragment_is_never_sent_and_survives_a_redirect(internet, server, location, reached):
    server.routes["/old"] = redirect(location)

    capture = internet.fetch("http://shop.example/old#/terms", robots=True)

    assert [request.target for request in server.requests] == ["/robots.txt", "/old", "/new"]
    target = redirected("http://shop.example/old#/terms", location).href
    assert (target, capture.final_url) == (f"http://shop.example{reached}", normalise(target))
