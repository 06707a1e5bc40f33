"""The demo's made-up story, with more made-up pages and calls, so that every view has rows."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from evidence_store.cli.demo import POLICY, record_story

from evidence_store import Store
from evidence_store.db import clock
from evidence_store.times import from_start_of
from tests.calls.wire import put
from tests.providers.made_up import NAMES, exchange, fixture
from tests.support.pages import page, see

FERRY = "https://ferry.example/terms"
ROPE = "https://rope.example/terms"
PRIVATE = "https://people.example/quentin"
FARE = "A crossing costs 12 crowns."
CUT, CHEAP = "Rope is sold by length.", "Rope is sold cheaply."
FREE = "Rope is delivered free."
SECRET = "Quentin Zarkov keeps a yellow submarine behind the old lighthouse."
FERRY_TERMS = [f"A single crossing on the ferry costs {n} crowns." for n in (12, 15)]


class _InMarch(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime(2026, 3, 26, tzinfo=UTC)


def tell(folder):
    store = Store(folder, actor="alice")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "datetime", _InMarch)
        record_story(store)
        # Half an hour before midnight in UTC, which is another day in much of the world.
        see(store, "2026-02-28T23:30:00Z", page(FERRY_TERMS[0]), url=FERRY)
        store.authority("ferry.example", tier="original", issuer="Ferry")
        cited = store.cite(FARE, url=FERRY, quote=FERRY_TERMS[0])
    see(store, "2026-04-01", "Down for repairs.", url=FERRY, status=503)
    Store(store.path, actor="bob").signoff(cited.id)
    see(store, "2026-05-01", page("Rope is sold by the metre, and is never taken back."), url=ROPE)
    store.retract(see(store, "2026-05-02", page("Another shop."), url=ROPE), reason="Wrong page.")
    for claim, stance in [(CUT, "supports"), (CHEAP, "neutral")]:
        judged = Store(store.path, actor="alice", judge=lambda *_, said=stance: said)
        judged.cite(claim, url=ROPE, quote="Rope is sold by the metre")
    store.cite(FREE, url=ROPE, absent=True)
    store.matrix([FREE], by="source", url_prefix=ROPE, save=True)
    store.watch(ROPE)
    store.ignore(ROPE, text="Advertisement", reason="Made-up noise.")
    store.hold(POLICY, reason="A made-up dispute.")
    see(store, "2026-01-05", page(SECRET), url=PRIVATE)
    store.erase(PRIVATE, reason="A made-up request.", yes=True)
    # After all the rest was believed, an older change of fare comes to light.
    see(store, "2026-03-10", page(FERRY_TERMS[1]), url=FERRY)

    late = from_start_of("2026-03-31T23:00Z")
    run = {"id": "run_left_open", "object": "agent_run", "status": "running"}
    started = exchange(run, endpoint="POST https://api.exa.ai/agent/runs", retrieved_at=late)
    put(store, started, *(fixture(name, retrieved_at=late) for name in NAMES))
    with tempfile.TemporaryDirectory() as folder:
        invoice = Path(folder, "march.csv")
        invoice.write_text("provider,period,amount\nbrave,2026-03,0.50\n")
        store.costs(invoice=invoice)
    return store
