"""From `fetch --render` to a verdict."""

import pytest

from tests.support.browsing import typed
from tests.support.pages import page
from tests.support.server import Reply

FEE = "The fee for a late payment is 5 crowns."
OFFER = "The first month is free of charge."
SHELL = """<!doctype html><title>Terms</title><link rel=stylesheet href=/app.css><div id=root></div>
<script>fetch("/terms.html").then(r => r.text()).then(text => root.innerHTML = text)</script>"""


@pytest.fixture
def app(server):
    server.routes["/terms"] = Reply(SHELL)
    server.routes["/terms.html"] = Reply(page(FEE, f'<p class="offer">{OFFER}</p>'))
    server.routes["/app.css"] = typed("text/css", ".offer {display: none}")
    return server.url("/terms")


def fetch(store, url, **options):
    [snapshot] = store.fetch(url, allow_private=True, **options).snapshots
    return snapshot


def test_a_script_built_page_is_cited_and_verified(store, run, app, tmp_path):
    plain = fetch(store, app)
    assert plain.quality == "empty" and "--render" in plain.reason
    run("fetch", "--render", "--allow-private", app)
    store.cite("A late payment costs 5 crowns.", url=app, quote=FEE)
    assert store.govern("A late payment costs 5 crowns.").verdict == "verified"
    assert store.govern(OFFER).verdict != "verified"
    assert "data:image/webp;base64," in store.report(FEE).html
    store.bundle(FEE, tmp_path / "fee.zip")
    assert store.verify().ok and store.verify(tmp_path / "fee.zip").ok


@pytest.mark.parametrize("rule", ["display: none", "opacity: 0"])
def test_what_a_sheet_hides_later_stops_verifying(store, server, app, rule):
    server.routes["/app.css"] = typed("text/css", "")
    fetch(store, app, render=True)
    store.cite(OFFER, url=app, quote=OFFER)
    assert store.govern(OFFER).verdict == "verified"
    server.routes["/app.css"] = typed("text/css", f".offer {{{rule}}}")
    fetch(store, app, render=True)
    assert store.govern(OFFER).verdict != "verified"


def test_neither_another_way_nor_half_a_page_is_a_version(store, server):
    server.routes["/terms"] = Reply(page(FEE, "<script src=/app.js></script>"))
    url = server.url("/terms")
    fetch(store, url)
    assert fetch(store, url, render=True).quality == "content"
    server.routes["/app.js"] = Reply(status=503)
    assert fetch(store, url, render=True).quality == "unreachable"
    assert len(store.history(url).versions) == 1
