import base64
import socket
import ssl

import httpcore
import pytest
import trustme

from evidence_store.errors import InputError
from evidence_store.models.captures import Refusal
from evidence_store.web.client import Client
from evidence_store.web.connections import Budget, system_connect
from evidence_store.web.errors import FetchError, ProxyError, RefusedError
from tests.support.proxy import Proxy
from tests.support.server import Reply, Server, redirect

PAGE = "http://shop.example/terms"
LOGIN = "ann:p%40ss-word@"
BASIC = f"Basic {base64.b64encode(b'ann:p@ss-word').decode()}"


@pytest.fixture(scope="module")
def tls():
    authority = trustme.CA()
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("shop.example", "127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)
    return serving, trusting


@pytest.fixture
def proxy(server):
    with Proxy(server) as proxy:
        yield proxy


def through(internet, proxy, url, **options):
    def connect(address, port, timeout):
        assert (address, port) == ("127.0.0.1", proxy.port)
        return system_connect(address, port, timeout)

    named = proxy.url.replace("//", f"//{LOGIN}")
    return internet.fetch(url, proxy=named, connect=connect, **options)


@pytest.mark.parametrize("secure_proxy", [False, True])
@pytest.mark.parametrize(
    ("scheme", "asked"),
    [
        ("http", ("GET", "http://shop.example/terms?a=1")),
        ("https", ("CONNECT", "shop.example:443")),
    ],
)
def test_a_page_comes_through_the_proxy_which_alone_gets_the_login(
    internet, tls, secure_proxy, scheme, asked
):
    serving, trusting = tls
    with (
        Server(serving if scheme == "https" else None) as server,
        Proxy(server, serving if secure_proxy else None) as proxy,
    ):
        server.routes["/terms"] = Reply("30 days" * 50_000)
        url = f"{scheme}://shop.example/terms?a=1#/refunds"
        capture = through(internet, proxy, url, tls=trusting, robots=True)

    assert (capture.http_status, capture.body) == (200, b"30 days" * 50_000)
    assert (proxy.requests[1].method, proxy.requests[1].target) == asked
    assert [r.headers["proxy-authorization"] for r in proxy.requests] == [BASIC, BASIC]
    assert not any("proxy-authorization" in r.headers for r in server.requests)
    assert (server.requests[1].headers.get("cache-control") == "no-cache") == (scheme == "http")
    assert "ss-word" not in repr(capture)


def test_certificates_are_checked_at_the_proxy_and_behind_it(internet, tls):
    serving, trusting = tls
    with Server(serving) as server, Proxy(server, serving) as proxy:
        assert "of the proxy is not valid" in through(internet, proxy, PAGE).error
        assert proxy.requests == []
        other = through(internet, proxy, "https://other.example/", tls=trusting)
        assert "of other.example is not valid" in other.error


@pytest.mark.parametrize("robots", [False, True])
@pytest.mark.parametrize(
    ("scheme", "answer"),
    [
        *[("https", Reply("No", status)) for status in (302, 403, 404, 407, 429, 502)],
        *[("http", Reply("No", status)) for status in (407, 500, 502, 503, 504, 511)],
        ("http", Reply("No", 403, {"X-Squid-Error": "ERR_ACCESS_DENIED 0"})),
        ("http", Reply("No", 404, {"Proxy-Status": "gate; error=destination_not_found"})),
        ("http", Reply("No", 401, {"Server": "tinyproxy/1.11.1"})),
        ("http", []),
        ("https", []),
    ],
)
def test_the_proxys_failure_is_not_the_pages_answer(internet, proxy, scheme, answer, robots):
    proxy.answer = answer
    capture = through(internet, proxy, f"{scheme}://shop.example/", robots=robots)
    assert (capture.http_status, capture.body, capture.headers) == (None, None, {})
    assert capture.error.startswith("The proxy")
    assert "ss-word" not in capture.error


def test_the_sites_own_error_passes(internet, proxy):
    assert through(internet, proxy, PAGE).http_status == 404


def test_a_proxy_that_cannot_be_reached_is_named_as_the_cause(internet):
    def refuse(address, port, timeout):
        raise httpcore.ConnectError(ConnectionRefusedError(111, "Connection refused"))

    refused = internet.fetch(PAGE, proxy="gate.example:3128", connect=refuse, robots=True)
    assert refused.error == "The connection to the proxy failed: Connection refused."
    internet.names["gate.example"] = []
    assert "proxy's name" in internet.fetch(PAGE, proxy="gate.example:3128").error


@pytest.mark.parametrize(
    "host", ["10.1.2.3", "0x7f.1", "inner.example.com", "wiki", "wiki.corp", "nas.home.arpa", "ai."]
)
def test_the_guard_holds_behind_a_proxy(internet, server, proxy, host):
    internet.names |= {host: [], "inner.example.com": ["10.1.2.3"]}
    server.routes["/terms"] = redirect(f"http://{host}/")

    assert isinstance(through(internet, proxy, f"http://{host}/"), Refusal)
    assert "--allow-private" in through(internet, proxy, PAGE).error
    assert [request.target for request in proxy.requests] == [PAGE]
    assert through(internet, proxy, f"http://{host}/", allow_private=True).http_status == 404


def test_a_public_name_that_only_the_proxy_resolves_is_fetched(internet, proxy):
    internet.names["www.example.com"] = []
    assert through(internet, proxy, "http://www.example.com/", robots=True).http_status == 404
    assert internet.lookups == ["www.example.com"]


@pytest.mark.parametrize(
    "typed", ["", "socks5://ann:hunter2@gate", "http://ann:hunter2/x@gate", "ann:12#hunter2@gate"]
)
def test_a_bad_proxy_is_refused_without_being_quoted(internet, typed):
    with pytest.raises(InputError, match="not an http or https URL") as refusal:
        internet.fetch(PAGE, proxy=typed)
    assert "hunter2" not in str(refusal.value)


def test_a_client_does_not_print_the_login():
    assert BASIC not in repr(Client.of(allow_private=False, proxy=f"http://{LOGIN}gate"))


def test_a_failure_points_to_the_flag_when_a_proxy_variable_is_set(internet, monkeypatch):
    def silent(address, port, timeout):
        raise httpcore.ConnectTimeout

    monkeypatch.setenv("https_proxy", f"http://{LOGIN}gate.example:3128")
    internet.names["gone.example"] = []
    for capture in internet.fetch_all([PAGE, "http://gone.example/"], connect=silent):
        assert capture.error.endswith("name it with --proxy.")


@pytest.mark.parametrize("way", ["direct", "http", "https"])
def test_a_tunnel_is_a_plain_socket_that_can_carry_tls(tls, way):
    serving, trusting = tls
    with Server(serving) as server, Proxy(server, serving if way == "https" else None) as proxy:
        server.routes["/"] = Reply("x" * 500_000)
        named = None if way == "direct" else proxy.url
        client = Client.of(allow_private=True, proxy=named, tls=trusting)
        raw = client.tunnel("127.0.0.1", server.port, Budget(30))
        assert type(raw) is socket.socket
        with trusting.wrap_socket(raw, server_hostname="shop.example") as secured:
            secured.sendall(b"GET / HTTP/1.0\r\n\r\n")
            assert b"".join(iter(lambda: secured.recv(2**16), b"")).endswith(b"x" * 500_000)
    assert len(proxy.requests) == (way != "direct")


@pytest.mark.parametrize("proxy", [None, "gate.example"])
@pytest.mark.parametrize(
    ("host", "error"),
    [
        *[(host, RefusedError) for host in ("127.0.0.1", "0x7f.1", "::1", "[::1]")],
        *[(host, FetchError) for host in ("", "a@shop.example", "shop.example/x", "a b")],
    ],
)
def test_a_tunnel_passes_the_guard(internet, proxy, host, error):
    client = Client.of(
        allow_private=False, proxy=proxy, resolver=internet.resolve, connect=internet.connect
    )
    with pytest.raises(error):
        client.tunnel(host, 443, Budget(30))
    assert internet.dialled == []


def test_a_tunnel_that_the_proxy_refuses_is_an_error(server, proxy):
    proxy.answer = Reply(status=403)
    with pytest.raises(ProxyError, match="HTTP 403"):
        Client.of(allow_private=True, proxy=proxy.url).tunnel("127.0.0.1", server.port, Budget(30))
