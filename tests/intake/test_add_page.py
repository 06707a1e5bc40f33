"""A page that the caller already holds."""

import json
from itertools import permutations

import pytest

from evidence_store import InputError, QuoteRefusedError
from tests.support.pages import URL, page, see
from tests.support.server import Reply

OLD, NEW = "Refunds take 30 days.", "Refunds take 90 days."
INTRO = "These terms apply to everything that you buy from this made-up shop."


def markdown(words):
    return f"[Home](/)\n\n# Terms of sale\n\n{INTRO}\n\n{words}\n"


def codes(ruling):
    return {caveat.code for caveat in ruling.caveats}


@pytest.mark.parametrize(
    "content",
    [
        page(OLD),
        page(OLD).encode(),
        page(OLD).encode("utf-16"),
        markdown("Refunds take **30 days**."),
        markdown(OLD).encode(),
        f"| a<br>b |\n|---|\n\n{OLD}",
        f"Terms of sale\n\n{OLD}",
    ],
)
def test_it_backs_a_claim_as_its_suppliers_word(store, run, content):
    [taken] = store.add_page(URL, content, tool="my browser").snapshots
    assert taken.quality == "content"
    ruling = store.govern(OLD)
    assert (ruling.verdict, ruling.governing.via) == ("verified", "supplied")
    assert "supplied" in codes(ruling) and "supplied copy" in ruling.reason
    assert "supplied, from my browser" in run("govern", OLD).stdout


def test_sql_says_so_too(store):
    store.add_page(URL, page(OLD))
    store.cite(OLD, url=URL, quote=OLD)
    [row] = store.sql("SELECT via, caveats FROM governing()")
    assert row["via"] == "supplied" and "supplied" in row["caveats"]


def test_text_is_not_decoded_again_by_the_charset_that_it_names(store):
    store.add_page(URL, page("Es kostet 5 €.").replace("utf-8", "iso-8859-1"))
    assert "5 €" in store.text(URL).text


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_it_never_displaces_the_stores_own_copy(store, order):
    steps = [
        lambda: see(store, "2026-01-10", page(OLD)),
        lambda: store.add_page(URL, markdown(OLD), fetched_at="2026-02-01"),
        lambda: store.add_page(URL, markdown(NEW), fetched_at="2026-03-01"),
    ]
    for step in order:
        steps[step]()
    found = [(s.quality, s.version) for s in store.history(URL).snapshots]
    assert found == [("content", 1), ("content", 1), ("doubtful", None)]
    assert [
        tuple(row.values())
        for row in store.sql("SELECT quality, version FROM snapshots ORDER BY fetched_at")
    ] == found
    ruling = store.govern(OLD)
    assert (ruling.verdict, ruling.governing.via) == ("verified", "warc")
    assert codes(ruling) == {"authority_unrated", "supplied_differs"}
    assert (store.govern(NEW).verdict, codes(store.govern(NEW))) == (
        "unverified",
        {"supplied_differs"},
    )
    with pytest.raises(QuoteRefusedError, match="overrule snap_"):
        store.cite(NEW, url=URL, quote=NEW)
    assert store.govern(OLD, as_of="2026-02-02", max_age="7d").verdict == "unverified"
    assert OLD in store.text(URL).text


def test_a_person_can_let_it_count(store):
    see(store, "2026-01-10", page(OLD))
    [taken] = store.add_page(URL, markdown(NEW), fetched_at="2026-03-01").snapshots
    assert taken.quality == "doubtful" and "supplied" in taken.reason
    store.overrule(taken.id, quality="content", reason="I saw it myself")
    assert (store.govern(NEW).verdict, store.govern(OLD).verdict) == ("verified", "superseded")


def test_it_casts_no_doubt_on_a_later_fetch(store):
    long = " ".join(f"Clause {n} says that parcels of class {n} are insured." for n in range(60))
    store.add_page(URL, f"# Insurance\n\n{OLD}\n\n{long}", fetched_at="2026-01-01")
    see(store, "2026-01-10", page("Welcome!", title="Our new shop"))
    assert store.govern(OLD).verdict == "superseded"


def test_under_another_url_it_does_not_outvote_the_page(store):
    see(store, "2026-01-10", page(OLD))
    see(store, "2026-02-10", page(NEW))
    store.add_page(f"{URL}?print=1", page(OLD))
    assert store.govern(OLD).verdict == "superseded"


def test_a_page_behind_a_login(store, server):
    url = server.url("/contract")
    store.fetch(url, allow_private=True)  # a 404, as some sites answer to strangers
    assert "add_page" in store.cite(OLD, url=url, quote=OLD).next_step
    store.add_page(url, page(OLD))
    assert store.govern(OLD).verdict == "verified"
    checked = store.recheck(allow_private=True)
    assert (checked.unchecked, checked.changes) == ((url,), ())


def test_recheck_gets_a_public_page_for_itself(store, server):
    server.routes["/terms"] = Reply(page(NEW))
    store.add_page(url := server.url("/terms"), page(OLD), fetched_at="2026-01-10")
    store.cite(OLD, url=url, quote=OLD)
    assert [change.verdict for change in store.recheck(allow_private=True).changes] == [
        "superseded"
    ]


def scraped(**metadata):
    about = {"sourceURL": URL, "url": URL, "statusCode": 200, "scrapeId": "made-up"} | metadata
    return json.dumps({"success": True, "data": {"markdown": markdown(OLD), "metadata": about}})


def test_a_replys_secrets_are_not_kept(store):
    url = f"{URL}?access_token=made-up-secret"
    store.add_page(url, scraped(url=url, sourceURL=url))
    [row] = store.sql("SELECT raw_sha256 FROM snapshots")
    assert b"made-up-secret" not in store._database.objects.get(row["raw_sha256"])


def test_a_scrapers_whole_reply(store):
    reply = json.loads(scraped(cacheState="hit", cachedAt="2026-01-10T08:00:00Z"))
    store.add_page(URL, reply, fetched_at="2026-03-01")
    governing = store.govern(OLD).governing
    assert (governing.tool, governing.fetched_at.day) == ("firecrawl", 10)
    assert store.sql("SELECT count(raw_sha256) AS kept FROM snapshots") == [{"kept": 1}]
    assert store.add_page(URL, scraped(statusCode=403)).snapshots[0].quality == "blocked"
    with pytest.raises(InputError, match="the page at https://other"):
        store.add_page(URL, scraped(url="https://other.example/"))


@pytest.mark.parametrize(
    ("content", "options", "why"),
    [
        (" ", {}, "empty"),
        ({"markdown": OLD}, {}, "text or bytes"),
        (OLD, {"content_type": "markdown"}, "text/markdown"),
        (OLD, {"fetched_at": "2999-01-01"}, "yet to come"),
    ],
)
def test_bad_input(store, content, options, why):
    with pytest.raises(InputError, match=why):
        store.add_page(URL, content, **options)


def test_ingest_of_bytes_names_the_way(store):
    with pytest.raises(InputError, match="add_page"):
        store.ingest(page(OLD).encode(), url=URL)
