import threading

import pytest

from evidence_store.web.throttle import MAX_DELAY_SECONDS, Throttle
from tests.support.server import Reply, redirect

PAGE = "http://shop.example/private/terms"


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        (Reply("User-agent: *\nDisallow: /private"), False),
        (Reply("\ufeffUser-agent: Evidence-Store\nDisallow: /*terms$"), False),
        (Reply("User-agent: *\nDisallow: /\n\nUser-agent: evidence-store\nAllow: /"), True),
        (Reply("User-agent: *\nDisallow: /\nAllow: /private/"), True),
        (Reply("User-agent: another\nDisallow: /"), True),
        (Reply(b"\xff\x00<html>"), True),
        (Reply("User-agent: *\nDisallow: /", 403), True),
        (redirect("/robots.txt"), True),
        (Reply(status=503), False),
        ([], False),
    ],
)
def test_robots_txt_is_read_as_rfc_9309_says(internet, server, robots, allowed):
    server.routes["/robots.txt"] = robots
    capture = internet.fetch(PAGE, robots=True)
    assert ("/private/terms" in server.paths) == allowed
    assert capture.error is None if allowed else "--ignore-robots" in capture.error


def test_each_origin_is_asked_once_and_a_redirects_target_too(internet, server):
    def rules(request):
        strict = request.headers["host"] == "shop.example"
        return Reply("User-agent: *\nDisallow: /private" if strict else "")

    server.routes |= {"/robots.txt": rules, "/a": redirect(PAGE), "/b": redirect(PAGE)}

    captures = internet.fetch_all(["http://blog.example/a", "http://blog.example/b"], robots=True)

    assert server.paths == ["/robots.txt", "/a", "/robots.txt", "/b"]
    assert all("disallows" in capture.error for capture in captures)


def test_crawl_delay_slows_the_host(internet, server, monkeypatch):
    asked = []
    monkeypatch.setattr(Throttle, "slow_down", lambda self, *args: asked.append(args))
    server.routes["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 3")
    internet.fetch(PAGE, robots=True)
    assert asked == [("shop.example", 3)]


def test_a_host_rests_between_requests_but_not_beyond_the_cap():
    slept = []
    throttle = Throttle(0.5, clock=lambda: 100.0, sleep=slept.append)
    for host, crawl_delay in [("a", 0), ("b", 0), ("a", 0), ("a", 3), ("a", 3600), ("b", 0)]:
        throttle.slow_down(host, crawl_delay)
        with throttle.slot(host):
            pass
    assert slept == [0.5, 3, MAX_DELAY_SECONDS, 0.5]


def test_redirects_from_many_hosts_reach_one_host_one_at_a_time(internet, server):
    busy = threading.Lock()

    def page(request):
        if not busy.acquire(blocking=False):
            return Reply(status=429)
        threading.Event().wait(0.02)
        busy.release()
        return Reply()

    server.routes |= {"/": redirect(PAGE), "/private/terms": page}
    captures = internet.fetch_all([f"http://{name}.example/" for name in "abcde"])
    assert [capture.http_status for capture in captures] == [200] * 5
