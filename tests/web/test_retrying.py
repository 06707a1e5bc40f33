import pytest
from ada_url import URL

from evidence_store.models.captures import Refusal
from evidence_store.web.client import Client
from evidence_store.web.connections import Budget
from evidence_store.web.errors import RefusedError
from evidence_store.web.retrying import MAX_TRIES
from evidence_store.web.throttle import Throttle, retry_after
from tests.support.server import Reply

PAGE = "http://shop.example/terms"
NOON = "Sun, 01 Mar 2026 12:00:00 GMT"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": " 120"}, 120),
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after": "9" * 400}, 365 * 86400),
        ({"retry-after": "Sun, 01 Mar 2026 12:00:30 GMT", "date": NOON}, 30),
        ({"retry-after": "Sunday, 01-Mar-26 12:00:30 GMT", "date": NOON}, 30),
        ({"retry-after": "Sun Mar  1 12:00:30 2026", "date": NOON}, 30),
        ({"retry-after": "Sun, 06 Nov 1994 08:49:37 GMT"}, 0),
        *[({"retry-after": junk}, None) for junk in ("", "-1", "nan", "soon", "٣")],
        ({}, None),
    ],
)
def test_retry_after_is_seconds_or_a_date(headers, seconds):
    assert retry_after(headers) == seconds


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(Throttle, "back_off", lambda self, host, seconds: asked.append(seconds))
    return asked


def in_turn(*replies):
    remaining = iter(replies)
    return lambda request: next(remaining)


@pytest.mark.parametrize("path", ["/terms", "/robots.txt"])
@pytest.mark.parametrize(
    ("busy", "expected"),
    [
        (Reply(status=429, headers={"Retry-After": "45"}), [45, 45]),
        (Reply(status=503, headers={"Retry-After": "7"}), [7, 7]),
        (Reply(status=429), [2, 4]),
    ],
)
def test_a_busy_host_is_asked_again_after_a_wait(internet, server, waits, path, busy, expected):
    server.routes["/terms"] = Reply("30 days")
    server.routes[path] = in_turn(busy, busy, Reply("30 days"))
    assert internet.fetch(PAGE, robots=True).body == b"30 days"
    assert waits == expected


def test_a_503_that_names_no_time_is_the_answer(internet, server):
    server.routes["/terms"] = Reply(status=503)
    captures = internet.fetch_all([PAGE, f"{PAGE}?2"])
    assert ([c.http_status for c in captures], len(server.requests)) == ([503, 503], 2)


@pytest.mark.parametrize("path", ["/terms", "/robots.txt"])
@pytest.mark.parametrize(("wait", "tries"), [("3600", 1), ("5", MAX_TRIES)])
def test_a_host_that_stays_busy_is_left_alone(internet, server, path, wait, tries):
    busy = Reply(status=429, headers={"Retry-After": wait})
    server.routes[path] = lambda r: busy if r.headers["host"] == "shop.example" else Reply()

    found = internet.fetch_all([PAGE, f"{PAGE}?2", "http://blog.example/terms"], robots=True)

    other, first, second = sorted(found, key=lambda result: result.url)
    assert first.http_status == 429 if path == "/terms" else "HTTP 429" in first.error
    assert isinstance(second, Refusal)
    assert "fewer requests" in second.reason
    assert other.error is None
    asked = [r.path for r in server.requests if r.headers["host"] == "shop.example"]
    assert asked[asked.index(path) :] == [path] * tries


def test_the_throttle_waits_then_stays_slower_and_a_closed_host_opens_again():
    now, slept = [0.0], []

    def sleep(seconds):
        slept.append(seconds)
        now[0] += seconds

    def request():
        with throttle.slot("a"):
            pass

    throttle = Throttle(0.25, clock=lambda: now[0], sleep=sleep)
    throttle.back_off("a", 30)
    request()
    request()
    throttle.stay_away("a", 600)
    with pytest.raises(RefusedError, match="in 10 min"):
        request()
    now[0] += 600
    request()
    assert slept == [30, 0.5]


def test_the_client_itself_does_not_try_again(server):
    server.routes["/"] = Reply(status=429, headers={"Retry-After": "3600"})
    client = Client.of(allow_private=True, delay=0)
    for _ in range(2):
        with client.get(URL(server.url()), {}, Budget(30)) as response:
            assert (response.status, retry_after(response.headers)) == (429, 3600)
    assert len(server.requests) == 2
