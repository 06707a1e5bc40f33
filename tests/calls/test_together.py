"""Calls that are recorded at one moment share a write. Each keeps its own actor and answer."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from evidence_store import Store
from evidence_store.db.database import Database


def response(name):
    return {"requestId": f"made-up-{name}", "results": [{"id": "1", "url": "https://a.example/"}]}


def offers(store):
    return list(store.path.glob("inbox/.*.offer.tmp"))


@contextmanager
def waiting(store, names):
    """Each name's actor records its response, and none gets a turn before the block ends."""
    with ThreadPoolExecutor(len(names)) as pool, Database.at(store.path).writing("bob"):
        taken = {
            actor: pool.submit(Store(store.path, actor=actor).record, response(name))
            for actor, name in names.items()
        }
        deadline = time.monotonic() + 8
        while sum(path.stat().st_size > 0 for path in offers(store)) < len(names) - 1:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        yield taken


def recorded(store):
    return store.sql("SELECT id, actor, write_end FROM record.ledger WHERE kind = 'call'")


def test_waiting_calls_go_in_as_one_write(store):
    store.record(response("old"))
    names = {"ann": "a", "ben": "b", "cat": "twice", "dan": "twice", "eve": "old"}
    with waiting(store, names) as taken:
        pass
    calls = {actor: future.result().calls[0] for actor, future in taken.items()}
    added = {call.id: actor for actor, call in calls.items() if call.fate == "added"}
    assert sorted(names[actor] for actor in added.values()) == ["a", "b", "twice"]
    assert sorted(call.fate for call in calls.values()) == ["added"] * 3 + ["known"] * 2
    rows = [row for row in recorded(store) if row["actor"] != "alice"]
    assert {row["id"]: row["actor"] for row in rows} == added
    assert len({row["write_end"] for row in rows}) == 1
    assert list((store.path / "inbox").iterdir()) == []
    assert store.verify().ok


def test_a_lost_or_damaged_offer_loses_no_call(store):
    with waiting(store, {"ann": "a", "ben": "b", "cat": "c"}) as taken:
        lost, damaged = offers(store)
        lost.unlink()
        damaged.write_text("{")
    assert [future.result().calls[0].fate for future in taken.values()] == ["added"] * 3
    assert sorted(row["actor"] for row in recorded(store)) == ["ann", "ben", "cat"]
    assert list((store.path / "inbox").iterdir()) == []
