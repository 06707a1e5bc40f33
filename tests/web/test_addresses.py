import pytest

from evidence_store.models.captures import Refusal
from tests.support.server import Reply, redirect

NOT_PUBLIC = [
    "127.0.0.1",
    "0.0.0.0",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.1.1",
    "169.254.1.1",
    "100.64.0.1",
    "192.0.0.9",
    "198.18.0.1",
    "224.0.0.1",
    "255.255.255.255",
    "::",
    "::1",
    "fe80::1",
    "fec0::1",
    "fd00::1",
    "ff0e::1",
    "::ffff:10.0.0.1",
    "::10.0.0.1",
    "64:ff9b::10.0.0.1",
    "64:ff9b:1::1",
    "2002:a00:1::",
    "2001::1",
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_is_refused_when_written_and_when_resolved(internet, address):
    internet.names["inner.example"] = [internet.PUBLIC, address]
    written = f"http://[{address}]/" if ":" in address else f"http://{address}/"

    results = internet.fetch_all([written, "http://inner.example/"], robots=True)

    assert [type(result) for result in results] == [Refusal, Refusal]
    assert all("--allow-private" in result.reason for result in results)
    assert internet.dialled == []


@pytest.mark.parametrize("host", ["0x7f.1", "2130706433", "0177.0.0.1", "127.1", "①②⑦.0.0.1."])
def test_odd_spellings_of_loopback_are_refused(internet, host):
    result = internet.fetch(f"http://{host}/")
    assert (type(result), result.url, internet.dialled) == (Refusal, "http://127.0.0.1/", [])


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_a_public_address_is_dialled(internet, address):
    internet.names["shop.example"] = [address]
    internet.fetch("http://shop.example/")
    assert internet.dialled == [address]


def test_allow_private_lifts_the_guard(internet):
    assert internet.fetch("http://10.1.2.3/", allow_private=True).http_status == 404


@pytest.mark.parametrize("target", ["http://10.1.2.3/", "http://inner.example/"])
def test_a_redirect_inwards_is_recorded_and_not_followed(internet, server, target):
    internet.names["inner.example"] = ["10.1.2.3"]
    server.routes["/"] = redirect(target)

    capture = internet.fetch("http://shop.example/")

    assert (capture.final_url, capture.body) == (target, None)
    assert "--allow-private" in capture.error
    assert internet.dialled == [internet.PUBLIC]


def test_robots_txt_cannot_redirect_inwards(internet, server):
    server.routes["/robots.txt"] = redirect("http://10.1.2.3/")
    assert internet.fetch("http://shop.example/", robots=True).error
    assert internet.dialled == [internet.PUBLIC]


def test_a_name_cannot_change_its_address_after_the_check(internet, server):
    answers = iter([[internet.PUBLIC], ["10.1.2.3"]])
    internet.names["shop.example"] = lambda: next(answers)
    server.routes["/"] = redirect("/next")

    internet.fetch("http://shop.example/", robots=True)

    assert (internet.lookups, internet.dialled) == (["shop.example"], [internet.PUBLIC] * 3)


def test_proxy_variables_are_ignored(internet, server, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.example:3128")
    server.routes["/"] = Reply("direct")
    assert internet.fetch("http://shop.example/").body == b"direct"
    assert (internet.lookups, server.requests[0].target) == (["shop.example"], "/")
