"""A made-up story with the first release's faults. That release runs this, to write the store."""

import json
import sys
from pathlib import Path

from evidence_store import Store
from tests.support.pages import URL, page, see

CAP, FUND = "The liability cap is $5B.", "The fund raised $83B in its last round."
TAIL = "Brown approved the refund."
PLAIN, MARKED = "Gift cards never expire.", "Gift cards **never** expire."
NORWAY, SHIPS = "It ships to Norway.", "We ship to Norway."
OLD, NEW = (f"You can return goods within {n} days of delivery." for n in (30, 14))
WAITING, GOSSIP = "Support answers on working days.", "Ada owes us money."
CLAIMS = [CAP, FUND, TAIL, PLAIN, MARKED, NORWAY, OLD, NEW, WAITING, GOSSIP]
HELP, LATE, GONE = (f"https://{host}.example/" for host in ("help", "late", "gossip"))
CLAUSES = [
    "The liability cap is $5M.",
    "The fund raised $83 billion in its last round.",
    f"There is no evidence that Capt. {TAIL}",
    PLAIN,
    SHIPS,
]


def verdicts(store, **options):
    return {claim: store.govern(claim, **options).verdict for claim in CLAIMS}


def write(folder):
    store, bob, carol = (Store(folder / "store", actor=name) for name in ("alice", "bob", "carol"))
    see(store, "2026-01-10", page(*CLAUSES, OLD))
    see(store, "2026-02-10", page(*CLAUSES, NEW))
    see(store, "2026-02-10", page("Gift cards expire after a year."), url=HELP)
    see(store, "2026-02-10", page(GOSSIP), url=GONE)
    assert store.cite(CAP, url=URL, quote=CLAUSES[0]).counts
    assert not store.cite(FUND, url=URL, quote=CLAUSES[1]).counts
    store.cite(MARKED, url=HELP, quote="Gift cards expire after a year.", contradicts=True)
    rejection = bob.signoff(
        (first := store.cite(NORWAY, url=URL, quote=SHIPS)).id, reject=True, reason="Made up."
    )
    assert not carol.cite(NORWAY, url=URL, quote=SHIPS).counts
    bob.retract(rejection.id, reason="A mistake.")
    store.retract(first.id, reason="Cited twice.")
    bob.signoff(store.cite(OLD, url=URL, quote=OLD, as_of="2026-01-11").id)
    store.cite(WAITING, url=LATE, quote=WAITING)
    store.cite(GOSSIP, url=GONE, quote=GOSSIP)
    store.erase(GONE, reason="A made-up request.", yes=True)
    saved = store.check(text=f"{TAIL} [1] {NEW} [1]\n\n[1]: {URL}", save=True)
    store.checkpoint(folder / "checkpoint", key=folder / "key")
    store.bundle(saved.answer_id, folder / "bundle.zip", key=folder / "key")
    told = {
        "verdicts": verdicts(store),
        "known_at": store.govern(CAP).known_at.isoformat(),
        "answer": store.answer(saved.answer_id).model_dump(mode="json"),
        "history": store.history(URL).model_dump(mode="json"),
        "position": store.status().ledger_position,
    }
    (folder / "told.json").write_text(json.dumps(told))
    leave_in_inbox(store)


def leave_in_inbox(store):
    from evidence_store.storage.inbox import Inbox, Parcel

    from evidence_store.models.captures import Capture

    capture = Capture(
        url=LATE,
        via="fetch",
        fetched_at="2026-03-01T00:00:00Z",
        http_status=200,
        headers={"content-type": "text/html"},
        body=page(WAITING).encode(),
    )
    Inbox(store.path).put(Parcel(actor="alice", item=capture))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
