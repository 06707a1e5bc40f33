"""An archive's copy that arrives in another way than by `backfill`."""

import pytest

from evidence_store import InputError
from tests.support.pages import URL, ingest, page, see, warc
from tests.support.server import Reply, Server, redirect

OLD, NEW = "Refunds take 30 days.", "Refunds take 90 days."
MEMENTO = f"https://web.archive.org/web/20190304101500/{URL}"
CAPTURED = {"Memento-Datetime": "Mon, 04 Mar 2019 10:15:00 GMT", "Link": f'<{URL}>; rel="original"'}
TOOLBAR = (
    '<body><div id="wm-ipp-base" style="display: block"><template shadowrootmode="closed"><div>'
    "<p>This crawl was made by volunteers, who collected 598 captures of this page.</p></div>"
    f'</template></div><div id="wm-ipp-print">The Wayback Machine - {MEMENTO}</div>'
)
SAVED = page(OLD).replace("<body>", TOOLBAR)


def only(store):
    [row] = store.sql("SELECT url, fetched_at::DATE::VARCHAR, via FROM snapshots")
    return tuple(row.values())


@pytest.mark.parametrize(
    "arrive",
    [
        lambda store: ingest(store, warc((MEMENTO, "2026-01-10", page(OLD), 200, CAPTURED))),
        lambda store: ingest(store, warc((MEMENTO, "2026-01-10", SAVED))),
        lambda store: ingest(store, page(OLD), url=MEMENTO, fetched_at="2026-01-10"),
        lambda store: ingest(store, SAVED, url=f"web.archive.org/web/2020/{URL}"),
        lambda store: ingest(store, f"<!-- saved from url=(0070){MEMENTO} -->{SAVED}"),
        lambda store: ingest(store, SAVED),
    ],
)
def test_it_is_dated_by_its_capture_and_known_by_its_own_url(store, arrive):
    arrive(store)
    assert only(store) == (URL, "2019-03-04", "archive")
    assert store.govern(OLD, max_age="7d").verdict == "unverified"
    assert store.govern(OLD, as_of="2019-03-05").governing.memento_url == MEMENTO
    see(store, "2026-01-10", page(OLD))
    assert len(store.history(URL).versions) == 1


def test_its_address_at_the_archive_names_that_capture(store):
    waiting = store.cite("Thirty days is the time for refunds.", url=MEMENTO, quote=OLD)
    assert waiting.next_step.endswith(f"fetch {MEMENTO}")
    see(store, "2026-01-10", page(NEW))
    ingest(store, SAVED, url=MEMENTO)
    assert OLD in store.text(MEMENTO).text
    assert len(store.history(MEMENTO).versions) == 2
    assert store.govern(waiting.id, as_of="2019-03-04T10:15:00Z").verdict == "verified"
    checked = store.check(text=f"[{OLD}]({MEMENTO})")
    assert (checked.claims[0].verdict, checked.unretrieved) == ("superseded", ())


def test_the_archives_own_page_is_no_capture(store):
    ingest(store, warc((MEMENTO, "2026-01-10", page("This URL has been excluded."))))
    assert only(store) == (MEMENTO, "2026-01-10", "warc")


@pytest.mark.parametrize(
    "host", ["mirror.example", "web.archive.org.mirror.example", "web.archive.org:8443"]
)
def test_any_other_server_speaks_only_for_itself_and_for_today(store, host):
    claimed = MEMENTO.replace("web.archive.org", host)
    ingest(store, warc((claimed, "2026-01-10", SAVED, 200, CAPTURED)))
    assert only(store) == (claimed, "2026-01-10", "warc")
    assert "untrusted_archive" in [caveat.code for caveat in store.govern(OLD).caveats]


def test_a_toolbar_under_the_pages_own_url_must_agree_with_its_date(store, run, tmp_path):
    (file := tmp_path / "terms.html").write_text(SAVED)
    refused = run("ingest", file, "--url", URL, "--fetched-at", "2026-01-10", status=2)
    assert MEMENTO in refused.stderr
    run("ingest", file, "--url", URL, "--fetched-at", "2019-03-04")


def test_a_supplied_copy_stays_its_suppliers_word(store):
    store.add_page(MEMENTO, page(OLD))
    assert only(store) == (URL, "2019-03-04", "supplied")


def test_fetch_takes_the_captured_bytes_and_follows_archived_redirects(store, archive, monkeypatch):
    archive.keep("2019-03-04", "", 301, url="https://shop.example/old", location=URL)
    archive.keep("2019-03-05", page(OLD))
    monkeypatch.setenv("EVIDENCE_ARCHIVES", f"other.example/wayback, {archive.base}")
    asked = f"{archive.base}2019/https://shop.example/old"
    taken = store.fetch(asked, allow_private=True)
    assert [(s.url, s.fetched_at.day) for s in taken.snapshots] == [
        ("https://shop.example/old", 4),
        (URL, 5),
    ]
    assert OLD in store.text(asked).text
    missing = store.fetch(f"{archive.base}2019/https://other.example/", allow_private=True)
    assert (missing.snapshots, len(missing.failures)) == ((), 1)


def test_a_link_that_now_leads_into_an_archive(store, server):
    with Server() as archive:
        archive.routes[f"/web/20190304101500/{URL}"] = Reply(SAVED, headers=CAPTURED)
        server.routes["/dead"] = redirect(archive.url(f"/web/20190304101500/{URL}"))
        store.fetch(server.url("/dead"), allow_private=True, archive=archive.url("/web"))
    assert store.govern(OLD, max_age="7d").verdict == "unverified"
    assert store.text(server.url("/dead")).fetched_at.year == 2019


@pytest.mark.parametrize(
    ("address", "why"),
    [
        (MEMENTO.replace("shop.example", "blog.example"), "another capture"),
        (MEMENTO.replace("2019", "2025"), "another capture"),
        (MEMENTO.replace("2019", "2099"), "after it was saved"),
    ],
)
def test_a_page_cannot_overrule_its_address_or_lie_in_the_future(store, address, why):
    with pytest.raises(InputError, match=why):
        store.add_page(address, page(OLD) if "2099" in address else SAVED)


def test_its_address_is_held_and_erased_as_that_one_capture(store):
    ingest(store, SAVED)
    hold = store.hold(MEMENTO, reason="A made-up matter")
    with pytest.raises(InputError, match="hold"):
        store.erase(URL, reason="A made-up request", yes=True)
    store.release(hold.id, reason="It is over")
    with pytest.raises(InputError, match="copy of"):
        store.erase(MEMENTO.replace("2019", "2020"), reason="A made-up request", yes=True)
    assert store.erase(MEMENTO, reason="A made-up request", yes=True).records["snapshot"] == 1
