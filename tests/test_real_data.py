"""The main job, on real responses and real page histories."""

import json

import pytest

pytestmark = pytest.mark.xdist_group("histories")


@pytest.fixture(scope="module")
def archives(data):
    return sorted((data / "histories").glob("*.warc.gz"))


@pytest.fixture(scope="module")
def histories(new_store, archives):
    store = new_store()
    assert not store.ingest(archives, jobs=2).failures
    return store


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_everything_goes_in_once(histories, data, archives):
    searches = [p for p in (data / "providers").iterdir() if "-search-" in p.name]
    searches = [path for path in searches if path.name.startswith(("exa", "valyu"))]
    taken = histories.ingest(searches)
    assert len(taken.calls) == len(searches) > 0
    assert {(call.fate, call.operation) for call in taken.calls} == {("added", "search")}
    labels = lines(data / "histories/labels.jsonl")
    stored = histories.sql("SELECT sha256 FROM snapshots")
    assert sorted(row["sha256"] for row in stored) == sorted(row["sha256"] for row in labels)

    ledger = histories.sql("FROM ledger")
    assert histories.ingest([*archives, *searches]).counts["added"] == 0
    assert histories.sql("FROM ledger") == ledger
    assert histories.verify().ok


def test_every_question_is_answered_and_no_near_miss_is_present(histories, data):
    for question in lines(data / "histories/questions.jsonl"):
        where = {"url": question["url"], "as_of": question["as_of"]}
        found = histories.locate(question["quote"], **where)
        named = {"altered": "absent", "no_snapshot": "no_capture"}.get(found.status, found.status)
        assert named == question["expect"], question
        if named != "no_capture":
            assert f"{found.fetched_at:%Y-%m-%dT%H:%M:%SZ}" == question["governing_captured_at"]
        if question["expect"] == "present" and question.get("near_miss"):
            assert histories.locate(question["near_miss"], **where).status != "present", question


def test_rfc_9110_takes_over_from_rfc_7231(store, data):
    claim = "GET, HEAD, OPTIONS and TRACE are safe methods."
    quote = "the GET, HEAD, OPTIONS, and TRACE methods are defined to be safe"
    urls = {}
    for number, published in (("7231", "2014-06-06"), ("9110", "2022-06-06")):
        url = urls[number] = f"https://httpwg.org/specs/rfc{number}.html"
        file = data / f"conformance/rfc/rfc{number}.html"
        [snapshot] = store.ingest(file, url=url, fetched_at="2026-01-10").snapshots
        store.effective(snapshot.id, from_=published, reason="Its date of publication")
        assert store.cite(claim, url=url, quote=quote).counts
    store.supersede(urls["7231"], by=urls["9110"], from_="2022-06-06")
    for as_of, number in (("2020-01-01", "7231"), ("2023-01-01", "9110")):
        ruling = store.govern(claim, as_of=as_of)
        assert (ruling.verdict, ruling.governing.url) == ("verified", urls[number])
        [row] = store.sql("SELECT verdict, url FROM governing(as_of := ?)", [as_of])
        assert row == {"verdict": "verified", "url": urls[number]}
