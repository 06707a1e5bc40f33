"""Searches are answered while the index is built, and say when they saw only a part."""

import threading

import pytest

from evidence_store.db.database import Database
from evidence_store.index import building, entries
from evidence_store.index.fulltext import Index
from tests.support.pages import ingest, page, see, warc

FRUITS = ["apples", "pears", "plums", "quinces"]


@pytest.fixture
def store(store, monkeypatch):
    monkeypatch.setattr(entries, "_RANGE_ENTRIES", 4)
    monkeypatch.setattr(building, "_NEARLY_DONE", 0)
    pages = ((f"https://{f}.example/", "2026-01-01", page(f"We sell {f} daily.")) for f in FRUITS)
    ingest(store, warc(*pages))
    return store


def codes(result):
    return [caveat.code for caveat in result.caveats]


def test_others_search_what_there_is_and_write_meanwhile(store):
    answers = []

    def meanwhile(count, _):
        if not answers:
            answers.extend([store.find("quinces"), store.govern("Quinces are sold daily.")])
            see(store, "2026-01-02", page("We sell figs daily."))

    whole = store.find("quinces", progress=meanwhile)
    assert (len(whole.hits), codes(whole)) == (1, [])
    found, ruling = answers
    assert (found.hits, codes(found)) == ((), ["index_behind"])
    assert (ruling.verdict, codes(ruling)) == ("unverified", ["index_behind"])
    assert store.find("figs").hits


def test_an_interrupted_build_goes_on_where_it_stopped(store):
    def stop(count, _):
        if count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.find("daily", progress=stop)
    reached, counts = Index(store.path / "index").size, []
    found = store.find("daily", progress=lambda count, _: counts.append(count))
    assert 0 < reached <= min(counts)
    assert len(found.hits) == len(FRUITS)


def test_a_server_does_not_wait_for_its_own_build(store):
    store.index_in_background()
    with building.without_index(Database.at(store.path)):
        assert codes(store.find("plums")) == ["index_behind"]
    while codes(found := store.find("plums")):
        for thread in threading.enumerate():
            if thread.name == "index":
                thread.join()
    assert len(found.hits) == 1
