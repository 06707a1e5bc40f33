"""`render_all`: what it waits for, what it records, and how it fails."""

import asyncio
import base64
import socket
import threading

import psutil
import pytest

from evidence_store import InputError
from evidence_store.models.captures import Quality, Refusal, Via
from evidence_store.reading import read
from evidence_store.web.browser import limits
from tests.support.browsing import SITE, seen, typed
from tests.support.pages import page
from tests.support.reading import pdf
from tests.support.server import Reply, redirect

FEE = "The fee is 5 crowns."
SAY = "const say = (text) => document.querySelector('main').innerHTML += `<p>${text}</p>`;"


def scripted(script, *parts):
    return page(*parts, f"<script>{SAY}{script}</script>")


def browsers():
    return [p for p in psutil.Process().children(recursive=True) if "python" not in p.name()]


def test_a_capture_has_the_servers_bytes_the_page_and_its_picture(web):
    html = scripted(f"alert('Hello'); confirm('Sure?'); open('/other'); say('{FEE}')")
    web.routes |= {"/old": redirect("/terms", 301)}
    web.routes["/terms"] = Reply(html, headers={"ETag": '"a"', "Set-Cookie": "id=1"})

    async def within_a_loop():
        return web.render(url=f"{SITE}/old")

    capture = asyncio.run(within_a_loop())
    assert FEE in seen(capture) and b"<script" not in capture.body
    assert (capture.via, capture.http_status, capture.raw) == (Via.RENDER, 200, html.encode())
    assert capture.headers == {"content-type": "text/html; charset=utf-8", "etag": '"a"'}
    assert [(hop.status, hop.location) for hop in capture.redirects] == [(301, f"{SITE}/terms")]
    assert capture.tool.startswith("Chromium ") and capture.screenshot[8:12] == b"WEBP"
    assert "evidence-store/" in web.public.requests[0].headers["user-agent"]
    assert not browsers()


@pytest.mark.parametrize(
    "script",
    [
        "setTimeout(() => fetch('/fee').then(r => r.text()).then(say), 1500)",
        """const end = document.body.appendChild(document.createElement('hr'));
        end.style.marginTop = '5000px';
        const watcher = new IntersectionObserver(([seen]) => seen.isIntersecting
            && fetch('/fee').then(r => r.text()).then(say).then(() => watcher.disconnect()));
        watcher.observe(end)""",
        f"say('{FEE}'); setInterval(() => fetch('/fee?' + Math.random()), 300)",
        f"say('{FEE}'); location = '/setup'",
        f"say('{FEE}'); say('<img src=/a onerror=src=src>')",
        f"say('{FEE}'); fetch('http://gone.example/count'); fetch('/missing')",
    ],
    ids=["late", "lazy", "polling", "download", "endless picture", "lost for good"],
)
def test_it_waits_for_the_text_and_no_longer(web, script):
    web.routes["/fee"] = typed("text/plain", FEE)
    web.routes["/setup"] = Reply(b"MZ", headers={"Content-Disposition": "attachment"})
    capture = web.render(scripted(script))
    assert FEE in seen(capture) and not capture.redirects


@pytest.mark.parametrize(
    ("markup", "reply", "error"),
    [
        ("<script src=/part></script>", Reply(status=503), "a script from shop.example failed"),
        ("<link rel=stylesheet href=//cdn.example/part>", [], "a style sheet from cdn.example"),
        ("<script>fetch('/part')</script>", Reply(status=429), "data from shop.example failed"),
        ("<iframe src=/part></iframe>", Reply("a", 500), "a frame from shop.example failed"),
        (
            "<script>fetch('/part').then(r => r.text())</script>",
            Reply("a", headers={"Content-Length": "99"}),
            "CONTENT_LENGTH_MISMATCH",
        ),
    ],
)
def test_a_half_loaded_page_has_no_body(web, markup, reply, error):
    web.routes["/part"] = reply
    capture = web.render(page(FEE, markup))
    assert (capture.body, capture.raw, capture.screenshot) == (None, None, None)
    assert "only in part" in capture.error and error in capture.error


def test_data_that_never_comes_is_named(web):
    done = threading.Event()
    web.routes["/part"] = lambda _: [b""] * done.wait(60)
    capture = web.render(scripted("fetch('/part')"), timeout=8)
    done.set()
    assert "still waiting for data from shop.example" in capture.error


def test_an_endless_script_fails_alone_and_leaves_no_process(web):
    web.routes |= {"/endless": Reply(scripted("for (;;);")), "/terms": Reply(page(FEE))}
    endless, sound = web.render_all([f"{SITE}/endless", f"{SITE}/terms"], timeout=10)
    assert endless.body is None and "Timed out" in endless.error
    assert FEE in seen(sound)
    assert not browsers()


@pytest.mark.parametrize(
    ("limit", "value", "script", "error"),
    [
        ("MAX_REQUESTS", 20, "for (let n = 0; n < 30; n++) fetch('/a' + n)", "20 requests"),
        ("MAX_LOADED_BYTES", 1 << 20, "fetch('/big').then(r => r.text())", "1 MiB loaded"),
        ("MAX_NODES", 999, "say('<i></i>'.repeat(1000))", "999 nodes"),
        (
            "MAX_MEMORY_BYTES",
            500 << 20,
            "kept = new Uint8Array(600 << 20).fill(1); for (;;);",
            "500 MiB of memory",
        ),
        (
            "MAX_SCROLLS",
            1,
            "document.body.style.height = '2000px'; onscroll = () => say('More.')",
            "scrolling brings more",
        ),
    ],
)
def test_past_a_limit_the_capture_fails(web, monkeypatch, limit, value, script, error):
    monkeypatch.setattr(limits, limit, value)
    web.routes["/big"] = typed("text/plain", b"a" * (2 << 20))
    capture = web.render(scripted(script))
    assert capture.body is None and error in capture.error


@pytest.mark.parametrize(
    ("reply", "quality"),
    [
        (typed("application/pdf", pdf(f"BT /F1 12 Tf 72 700 Td ({FEE}) Tj ET")), Quality.CONTENT),
        (Reply(FEE, headers={"Content-Disposition": "attachment"}), Quality.CONTENT),
        (Reply(status=404), Quality.GONE),
        (Reply(status=204), Quality.EMPTY),
    ],
    ids=["pdf", "download", "404", "204"],
)
def test_what_is_no_page_is_kept_as_it_came(web, reply, quality):
    web.routes["/terms"] = reply
    capture = web.render()
    assert capture.body == (reply.body.encode() if isinstance(reply.body, str) else reply.body)
    assert (read(capture).quality, capture.raw, capture.screenshot) == (quality, None, None)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(page(FEE), headers={"Content-Length": "9999"}), "cut off"),
        ([], "ERR_EMPTY_RESPONSE"),
        (redirect("/terms"), "more than 10 times"),
        (redirect("ftp://shop.example/"), "not a web address"),
        (Reply(scripted("location = 'about:blank'")), "not a web address"),
    ],
)
def test_a_failure_is_a_capture(web, reply, error):
    web.routes["/terms"] = reply
    capture = web.render()
    assert capture.body is None and error in capture.error


def test_a_wall_and_a_shell_are_not_told_to_render(web):
    web.routes["/wall"] = Reply("<p>No.</p>", 401, {"WWW-Authenticate": "Basic"})
    web.routes["/shell"] = Reply("<div id=root></div><script></script>")
    wall, shell = map(read, web.render_all([f"{SITE}/wall", f"{SITE}/shell"]))
    assert (wall.quality, shell.quality, shell.reason) == ("blocked", "empty", "no text")


@pytest.mark.parametrize("script", ["location = '/login'", "history.pushState(0, '', '/login')"])
def test_where_a_script_leads_is_a_redirect(web, script):
    web.routes["/login"] = Reply(page("Welcome."))
    capture = web.render(scripted(script))
    assert capture.final_url == f"{SITE}/login" and read(capture).quality is Quality.BLOCKED


def test_a_route_reaches_the_app(web):
    capture = web.render(scripted("say(location.hash)"), url=f"{SITE}/terms#/privacy")
    assert "#/privacy" in seen(capture) and not capture.redirects


def test_robots_txt_holds_for_every_hop(web):
    web.routes["/robots.txt"] = typed("text/plain", "User-agent: *\nDisallow: /closed")
    capture = web.render(scripted("location = '/closed'"), robots=True)
    assert "disallows this page" in capture.error and "/closed" not in web.public.paths


def test_a_busy_host_is_asked_again(web):
    replies = iter([Reply("Wait.", 429, {"Retry-After": "0"}), Reply(page(FEE))])
    web.routes["/terms"] = lambda _: next(replies)
    capture = web.render()
    assert FEE in seen(capture) and (capture.http_status, capture.redirects) == (200, ())


def test_credentials_go_to_their_own_origin_and_are_not_kept(web):
    web.routes["/echo"] = Reply(scripted("say(location.search)"))
    web.routes["/away"] = lambda asked: redirect(f"//cdn.example/echo?{asked.target[6:]}")
    urls = [f"http://ann:hunter2222@shop.example/{p}?token=s3cr3t-t0k3n" for p in ("echo", "away")]
    for capture in web.render_all(urls):
        assert capture.masked and seen(capture)
        assert not any(secret in repr(capture) for secret in ("hunter2222", "s3cr3t"))
    own, *_ = web.public.requests
    assert own.headers["authorization"] == f"Basic {base64.b64encode(b'ann:hunter2222').decode()}"
    other = [repr(each) for each in web.public.requests if each.headers["host"] == "cdn.example"]
    assert other and not any("s3cr3t" in each or "authorization" in each for each in other)


def reaching_for(origin):
    ws = origin.replace("http", "ws")
    return scripted(
        f"""fetch('{origin}/fetch'); fetch('/hop'); navigator.sendBeacon('{origin}/beacon');
        new WebSocket('{ws}/socket');
        const code = (text) => URL.createObjectURL(new Blob([text]));
        new Worker(code("new WebSocket('{ws}/worker')"));
        new SharedWorker(code("fetch('{origin}/shared')"));""",
        f'<img src="{origin}/picture"><iframe src="{origin}/frame"></iframe>',
        f'<link rel="prefetch" href="{origin}/prefetch">',
        f'<script type="speculationrules">{{"prefetch": [{{"urls": ["{origin}/rule"]}}]}}</script>',
    )


@pytest.mark.parametrize("by_name", [True, False])
def test_nothing_reaches_a_private_address_unless_allowed(web, by_name):
    origin = "http://intranet.example" if by_name else web.private.url("")
    web.routes["/hop"] = redirect(f"{origin}/hop")
    web.render(reaching_for(origin))
    assert not web.private.requests
    web.render(allow_private=True)
    assert {"/picture", "/frame", "/socket", "/worker"} <= set(web.private.paths)


def test_webrtc_sends_nothing(web):
    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        stun.setblocking(False)
        script = f"""const peer = new RTCPeerConnection(
            {{iceServers: [{{urls: 'stun:127.0.0.1:{stun.getsockname()[1]}'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription().then(() => say('Tried.'))"""
        assert "Tried." in seen(web.render(scripted(script)))
        with pytest.raises(BlockingIOError):
            stun.recv(1)


def test_a_private_page_is_refused_and_so_is_a_redirect_to_one(web):
    web.routes["/terms"] = redirect("http://intranet.example/")
    refused, led = web.render_all([web.private.url(), f"{SITE}/terms"])
    assert isinstance(refused, Refusal) and "--allow-private" in refused.reason
    assert led.body is None and "A redirect was not followed" in led.error
    assert not web.private.requests


def test_the_browser_itself_calls_no_one(web):
    form = "<form><input name=email><input name=address><input type=password></form>"
    assert FEE in seen(web.render(scripted(f"setTimeout(() => say('{FEE}'), 3000)", form)))
    assert set(web.lookups) == {"shop.example"}


def test_a_program_that_is_no_browser_is_an_input_error(web, monkeypatch):
    monkeypatch.setenv("EVIDENCE_CHROMIUM", "false")
    with pytest.raises(InputError, match="could not be started"):
        web.render(page())
    assert not web.public.requests
