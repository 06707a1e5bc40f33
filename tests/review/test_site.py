import json
import socket
import subprocess
import sys

import pytest
from evidence_store.cli.demo import LIMIT, NEW, OLD, POLICY

from evidence_store import Store
from evidence_store.review import listings
from tests.support.commands import Runner
from tests.support.pages import URL, page, see
from tests.support.reports import answer_id, each, words

THIRTY = "Refunds are accepted within 30 days."
LISTS = ["/", "/claims", "/answers", "/sources", "/calls", "/search?q=refund", "/integrity"]


def entries(response):
    assert response.status_code == 200, words(response.text)
    return each(response.text, "//*[@class='entries']/li/p[1]")


@pytest.mark.slow
def test_every_link_leads_somewhere_and_nothing_is_written(demo_store, visit):
    client, before = visit(demo_store), (demo_store.path / "evidence.duckdb").read_bytes()
    waiting, seen = list(LISTS), set()
    while waiting:
        if (path := waiting.pop()) not in seen and not path.startswith("/report.html"):
            seen.add(path)
            response = client.get(path)
            assert response.status_code == 200, path
            assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
            waiting += each(response.text, "//a/@href[starts-with(., '/')]")
    assert {"/call", "/text", "/report", "/changes"} < {path.split("?")[0] for path in seen}
    assert (demo_store.path / "evidence.duckdb").read_bytes() == before


def test_an_empty_store(store, visit):
    client = visit(store)
    assert [entries(client.get(path)) for path in LISTS] == [[]] * len(LISTS)
    assert "Nothing is waiting" in client.get("/").text


def test_claims_by_verdict_and_date(demo_store, visit):
    client = visit(demo_store)
    assert entries(client.get("/claims?verdict=superseded")) == [f"{OLD} Superseded (asserted)"]
    assert entries(client.get("/claims?as_of=2026-02-20&q=HARBOUR")) == [
        f"{NEW} Not yet effective (asserted)",
        f"{OLD} Verified (asserted)",
    ]


def test_a_write_shows_at_the_next_request(store, visit):
    see(store, "2026-01-10", page(THIRTY))
    store.cite(THIRTY, url=URL, quote=THIRTY)
    client, paths = visit(store), ["/claims", "/claims?as_of=2026-06-01"]
    assert [entries(client.get(path)) for path in paths] == [[f"{THIRTY} Verified (quoted)"]] * 2
    see(store, "2026-02-10", page("No refunds are given."))
    assert [entries(client.get(path)) for path in paths] == [[f"{THIRTY} Superseded (quoted)"]] * 2


def test_pages_fit_together_and_the_csv_has_them_all(demo_store, visit, monkeypatch):
    client = visit(demo_store)
    whole = {path: entries(client.get(path)) for path in ("/claims", "/sources", "/calls")}
    monkeypatch.setattr(listings, "PAGE_SIZE", 2)
    for path, expected in whole.items():
        first = client.get(path)
        [onward] = each(first.text, "//a[@rel='next']/@href")
        assert [entries(first), entries(client.get(onward))] == [expected[:2], expected[2:]]
    assert entries(client.get("/claims?page=99")) == whole["/claims"][2:]
    assert len(client.get("/claims.csv").text.splitlines()) == 1 + len(whole["/claims"])


def test_the_queue_empties_as_things_are_reviewed(demo_store, visit):
    client = visit(demo_store)
    see(demo_store, "2026-01-10", page(THIRTY))
    see(demo_store, "2026-02-10", "Try later.", status=503)
    agent = Store(demo_store.path, actor="agent")
    agent.cite("Refunds take 60 days.", url=URL, quote=THIRTY)
    agent.cite("Refunds are never given.", url=URL, quote=THIRTY, contradicts=True)
    piles = ["changed", "conflict", "lapsed", "held", "citations", "answers", "failing", "unrated"]
    html = client.get("/").text
    assert each(html, "//section/@id") == piles
    assert "But the claim says 60" in words(html, "//*[@id='held']")
    assert entries(client.get("/?pile=changed"))[0].endswith("1 of 2 changed")
    for row in demo_store.sql("SELECT id, counts FROM citations"):
        demo_store.signoff(row["id"], reject=not row["counts"], reason="Read.")
    demo_store.retract(answer_id(demo_store), reason="Out of date.")
    demo_store.authority("shop.example", tier="official")
    assert each(client.get("/").text, "//section/@id") == ["conflict", "lapsed", "failing"]


def test_an_answer_has_changed_by_its_own_demands(store, visit):
    see(store, "2026-01-10", page(THIRTY))
    for max_age in (None, "2d"):
        claims = [{"claim": THIRTY, "url": URL}]
        store.check(claims, question="When?", as_of="2026-01-11", max_age=max_age, save=True)
    assert entries(visit(store).get("/answers")) == [
        "When? 1 of 1 changed",
        "When? No verdict changed",
    ]


def test_search_calls_and_captured_text(demo_store, visit):
    client = visit(demo_store)
    assert LIMIT in each(client.get("/search?q=requests+per+minute").text, "//mark")
    assert "as the provider reported" in words(client.get("/calls").text)
    [call] = demo_store.sql("SELECT id FROM calls WHERE provider = 'exa'")
    assert "is stale" in words(client.get("/call", params=call).text)
    then = client.get("/text", params={"url": POLICY, "as_of": "2026-02-05"})
    assert "within 30 days" in words(then.text)


def test_only_a_download_or_the_check_says_that_the_record_is_intact(demo_store, visit):
    client = visit(demo_store)
    assert "Not checked" in words(client.get("/report", params={"subject": OLD}).text, "//header")
    saved = client.get("/report.html", params={"subject": OLD})
    assert "No problem found." in words(saved.text) and not each(saved.text, "//nav")
    next((demo_store.path / "objects").rglob("*.zst")).unlink()
    assert "is missing" in words(client.get("/integrity?check=1").text)


@pytest.mark.parametrize("host", ["evil.example", "127.0.0.1.evil.example:8765", "localhost.x", ""])
def test_another_host_gets_nothing(demo_store, visit, host):
    response = visit(demo_store).get("/claims", headers={"Host": host})
    assert response.status_code == 400 and "Harbour" not in response.text


def test_only_reading_is_allowed(store, visit):
    client = visit(store)
    assert client.head("/", headers={"Host": "localhost:8765"}).status_code == 200
    for method in ("POST", "PUT", "PATCH", "DELETE", "OPTIONS"):
        assert {client.request(method, path).status_code for path in LISTS} == {405}


def test_bad_requests_name_the_fix(store, visit):
    client = visit(store)
    for path, status, fix in [
        ("/claims?as_of=soon", 400, "Write it like 2026-03-01"),
        ("/claims?page=0", 400, "Give a number from 1"),
        ("/claims?verdict=true", 400, "Choose one of: verified"),
        ("/?pile=none", 400, "Choose one of: changed"),
        ("/call?id=call_0123456789", 400, "Check the id"),
        ("/text?url=file:///terms.html", 400, "not a web address"),
        ("/report", 400, "Give a sentence"),
        ("/evidence.duckdb", 404, "no such page"),
    ]:
        response = client.get(path)
        assert (response.status_code, fix in words(response.text)) == (status, True), path


def test_the_database_is_free_between_requests(demo_store, visit):
    client = visit(demo_store)
    assert {client.get(path).status_code for path in LISTS} == {200}
    assert client.get("/text?url=a.example").status_code == 400
    # A stock client gets write access only while no one else has the file open at all.
    code = "import duckdb, sys; duckdb.connect(sys.argv[1]).close()"
    subprocess.run([sys.executable, "-c", code, demo_store.path / "evidence.duckdb"], check=True)


def test_serve_names_what_keeps_it_from_starting(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = run("serve", "--port", taken.getsockname()[1], "--json", status=2)
    assert "Name another with --port" in json.loads(refused.stdout)["error"]["message"]
    assert "no store" in Runner(Store(tmp_path / "none"))("serve", status=3).stderr
