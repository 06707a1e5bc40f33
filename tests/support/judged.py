"""A made-up shop whose claims rest on a judge that is a plain function."""

from evidence_store import Store
from tests.support.pages import URL, page, see

THIRTY, FOURTEEN = (f"Refunds are accepted within {days} days." for days in (30, 14))
PETS, LEAD = "Dogs are welcome in the shop.", "Dogs must stay on a lead."
PARKING = "Parking is free for customers."
MONTH = "Shoppers have 30 days to get refunds."
JOINED = "Dogs may come into the shop on a lead."
DOUBTED = "Parking is plentiful for customers."
ASSERTED = "Customers have free parking."


def shopkeeper(claim, evidence):
    needs = {MONTH: [THIRTY], JOINED: [PETS, LEAD]}.get(claim)
    return "supports" if needs and all(each in str(evidence) for each in needs) else "neutral"


def judged_shop(plain):
    """Gives the store with its judge, and the id of an answer that rests on judgements alone."""
    for when, refunds in [("2026-01-10", THIRTY), ("2026-02-10", THIRTY), ("2026-03-10", FOURTEEN)]:
        see(plain, when, page(refunds, PETS, PARKING, "Gift cards never expire.", LEAD))
    plain.cite(ASSERTED, url=URL, quote=PARKING)
    store = Store(plain.path, actor="agent", judge=shopkeeper)
    store.cite(DOUBTED, url=URL, quote=PARKING)
    store.cite(JOINED, url=URL, quote=f"{PETS} ... {LEAD}")
    claims = [{"claim": MONTH, "url": URL, "as_of": "2026-02-01"}]
    return store, store.check(claims, save=True).answer_id
