"""What a reviewer's rejection takes away, and what it must not give."""

from evidence_store import Store
from tests.support.pages import URL, page, see

THIRTY, FOURTEEN = (f"You can return goods within {days} days of delivery." for days in (30, 14))
CLAIM, BLOG = "The refund window is 30 days.", "https://blog.example/review"


def reject(store, id):
    return Store(store.path, actor="bob").signoff(id, reject=True, reason="A made-up doubt")


def test_an_inherited_rejection_ends_with_the_rejection(store):
    see(store, "2026-01-10", page(THIRTY))
    first = store.cite(CLAIM, url=URL, quote=THIRTY)
    rejection = reject(store, first.id)
    assert not store.cite(CLAIM, url=URL, quote="within 30 days").counts
    Store(store.path, actor="bob").retract(rejection.id, reason="It was right")
    store.retract(first.id, reason="The other is enough")
    again = store.cite(CLAIM, url=URL, quote="within 30 days")
    assert (again.counts, again.mismatches, again.added) == (True, (), False)
    assert store.govern(CLAIM).governing.citation_id == again.id


def test_rejecting_an_outdated_citation_does_not_hand_the_claim_to_a_blog(store):
    store.authority("shop.example", tier="original")
    see(store, "2026-01-10", page(THIRTY))
    outdated = store.cite(CLAIM, url=URL, quote=THIRTY)
    see(store, "2026-03-10", page(FOURTEEN))
    reject(store, outdated.id)
    assert store.govern(CLAIM).verdict == "unverified"

    see(store, "2026-01-05", page(THIRTY), url=BLOG)
    store.cite(CLAIM, url=BLOG, quote=THIRTY)
    ruling = store.govern(CLAIM)
    assert (ruling.verdict, ruling.governing.current_wording) == ("superseded", FOURTEEN)
    assert "rejected" in [caveat.code for caveat in ruling.caveats]
    assert store.govern(CLAIM, as_of="2026-01-10T12:00Z").governing.url == BLOG
    store.retract(outdated.id, reason="It was about something else")
    assert store.govern(CLAIM).verdict == "verified"


def test_announced_terms_that_drop_a_sentence_before_their_start_say_so(store):
    see(store, "2026-01-10", page(THIRTY, effective="1 March 2026"))
    see(store, "2026-01-12", page("There are no returns.", effective="1 March 2026"))
    ruling = store.govern(THIRTY, as_of="2026-02-01")
    assert (ruling.verdict, "replaced before its start" in ruling.reason) == ("superseded", True)
