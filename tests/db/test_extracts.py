"""The resolver gives the same answers on an extract as on the whole record."""

from datetime import UTC, datetime

import pytest

from evidence_store import Store
from evidence_store.db import _extracts, queries
from evidence_store.db.database import Database
from evidence_store.models.claims import Tier
from tests.support.extracts import by_extract, on_the_whole_record
from tests.support.judges import Scripted
from tests.support.pages import ingest, page, see, warc

pytestmark = pytest.mark.slow

THIRTY, FOURTEEN = (f"You can return goods within {days} days of delivery." for days in (30, 14))
SHIPPING, WARRANTY = "We ship to Norway for free.", "The warranty lasts for two years."
FREE, ALSO = "Shipping to Norway costs nothing.", "Norway is among the places shipped to."
SHOP, OLD, BLOG, LAW, NEW_LAW = (
    f"https://{name}.example/terms" for name in ("shop", "old", "blog", "law", "newlaw")
)
DATES = [datetime(2026, month, 20, tzinfo=UTC) for month in (1, 2, 4)]


@pytest.fixture(scope="module")
def story(new_store):
    """A made-up store in which every table of the resolver matters, and a time halfway through."""
    store = new_store()
    first = see(store, "2026-01-10", page(THIRTY, SHIPPING), url=SHOP)
    see(store, "2026-02-01", page(THIRTY, SHIPPING, title="Terms of sale "), url=SHOP)
    see(store, "2026-02-05", page(THIRTY, SHIPPING).replace("Home", "Start"), url=SHOP)
    ingest(store, warc((OLD, "2026-02-07", "", 301, {"Location": SHOP})))
    later = see(store, "2026-03-10", page(FOURTEEN, SHIPPING), url=SHOP)
    see(store, "2026-01-12", page(THIRTY, "We never ship to Norway."), url=BLOG)
    see(store, "2026-01-05", page(WARRANTY), url=LAW)
    cited = store.cite("Returns take 30 days.", url=SHOP, quote=THIRTY, as_of="2026-01-11")
    store.cite("Returns take 14 days.", url=OLD, quote=FOURTEEN)
    store.cite(THIRTY, url=BLOG, quote=THIRTY)
    store.cite(WARRANTY, url=LAW, quote=WARRANTY)
    against = store.cite(SHIPPING, url=BLOG, quote="We never ship to Norway.", contradicts=True)
    halfway = store.govern(THIRTY).known_at

    stale = {"requestId": "made-up", "results": [{"id": SHOP, "url": SHOP, "text": THIRTY}]}
    store.record(stale, provider="exa", operation="search", retrieved_at="2026-03-15")
    store.authority("shop.example", tier="original")
    store.effective(later, from_="2026-02-15", reason="A made-up notice")
    store.supersede(LAW, by=NEW_LAW, from_="2026-03-01")
    Store(store.path, actor="bob").signoff(cited.id)
    store.cite(f"**{WARRANTY}**", url=SHOP, quote=SHIPPING, contradicts=True)
    for version, says in enumerate([[(FREE, SHIPPING), (ALSO, SHIPPING)], [(FREE, SHIPPING)]]):
        claims = [{"claim": claim, "url": SHOP} for claim in (FREE, ALSO)]
        Scripted(says, version=str(version + 1)).on(store).check(claims, save=True)
    store.retract(first, reason="A made-up fault")
    store.erase(against.id, reason="A made-up request", yes=True)
    gone = see(store, "2026-02-10", page("There is no warranty."), url=LAW)
    store.erase(gone, reason="A made-up request", yes=True)
    return Database.at(store.path), halfway


@pytest.mark.parametrize("rewound", [False, True])
@pytest.mark.parametrize("as_of", DATES, ids=str)
def test_every_column_is_as_on_the_whole_record(story, as_of, rewound):
    database, halfway = story
    with database.reading() as reader:
        if rewound:
            reader.rewind(halfway)
        assert by_extract(reader, as_of) == on_the_whole_record(reader, as_of)


def test_the_story_needs_every_table(story, monkeypatch):
    """Otherwise the test above could not notice that one of them is taken wrongly."""
    run = _extracts.Extract.rows
    with story[0].reading() as reader:
        right = {as_of: by_extract(reader, as_of) for as_of in reversed(DATES)}
        for table in queries.TABLES:

            def without(extract, name, left_out=table):
                return [] if name == left_out else run(extract, name)

            monkeypatch.setattr(_extracts.Extract, "rows", without)
            assert any(by_extract(reader, day) != rows for day, rows in right.items()), table
    assert len(queries.TABLES) > 15


def test_python_and_sql_order_the_tiers_alike(store):
    query = "SELECT resolver.tier_rank(unnest(?)) AS rank"
    assert [row["rank"] for row in store.sql(query, [list(Tier)])] == [1, 2, 3, 4, None]
