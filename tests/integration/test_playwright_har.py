"""The HAR files that Playwright really writes. Needs Chromium on the PATH."""

import json
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from evidence_store.formats.har import read_har
from tests.support.server import Reply

WORKER = """
oninstall = e => e.waitUntil(caches.open("a").then(cache => cache.add("/offline")));
onfetch = e => e.request.url.endsWith("/offline") && e.respondWith(caches.match("/offline"));
"""
LASTING = {"Cache-Control": "max-age=3600"}


@pytest.fixture(params=["full", "minimal"])
def recorded(request, tmp_path):
    """Drives a page, and gives what is read from its HAR."""

    def record(drive):
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        assert path, "These tests need Chromium on the PATH. On Debian: apt-get install chromium"
        har = tmp_path / "page.har"
        with sync_playwright() as playwright:
            loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=path, args=[loopback_only])
            with browser.new_context(record_har_path=har, record_har_mode=request.param) as context:
                drive(context.new_page())
        return list(read_har(json.loads(har.read_bytes())))

    return record


def dated(captures, path):
    return [c.fetched_at is not None for c in captures if urlsplit(c.url).path == path]


def test_only_what_reached_the_server_is_dated(server, recorded):
    def tagged(request):
        headers = {"ETag": '"1"', "Cache-Control": "no-cache"}
        return (
            Reply("", 304, headers)
            if "if-none-match" in request.headers
            else Reply("a", 200, headers)
        )

    script = {"Content-Type": "text/javascript"}
    server.routes |= {
        "/kept": Reply("<script src=/kept.js></script>", headers=LASTING),
        "/kept.js": Reply("1", headers=LASTING | script),
        "/moved": Reply(status=301, headers=LASTING | {"Location": "/tagged"}),
        "/tagged": tagged,
        "/worker.js": Reply(WORKER, headers=script),
        "/offline": Reply("b"),
    }

    def drive(page):
        for path in ["/kept", "/moved"] * 2:
            page.goto(server.url(path), wait_until="networkidle")
        page.evaluate("navigator.serviceWorker.register('/worker.js').then(() => 1)")
        page.evaluate("navigator.serviceWorker.ready.then(() => 1)")
        page.goto(server.url("/offline"), wait_until="networkidle")

    captures = recorded(drive)

    for path in ("/kept", "/kept.js", "/moved", "/offline"):
        assert (dated(captures, path)[-1], server.paths.count(path)) == (False, 1)
        assert dated(captures, path)[0] or path == "/offline"
    assert dated(captures, "/tagged") == [True, True]


def test_a_route_that_answers_is_not_the_site_but_one_that_continues_is(server, recorded):
    def drive(page):
        page.route("**/real", lambda route: route.continue_())
        page.route("**/mock", lambda route: route.fulfill(body="a", content_type="text/html"))
        for path in ("/real", "/other", "/mock"):
            page.goto(server.url(path), wait_until="networkidle")

    server.routes["/real"] = Reply("a")
    *real, mock = recorded(drive)
    assert dated(real, "/real") == dated(real, "/other") == [True]
    assert "not the site's" in str(mock)
