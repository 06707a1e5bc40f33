"""`reextract` after the reader has changed. The pages and the next reader are made up."""

import pytest

from evidence_store.derive import comparisons, rereading
from evidence_store.intake import reextraction
from evidence_store.intake.worker_process import Worker
from evidence_store.models.captures import Quality
from evidence_store.models.texts import Block, Visibility
from tests.audit.tampering import copy_of, places_of
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

THIRTY, FOURTEEN = (f"You can return goods within {n} days of delivery." for n in (30, 14))
CITED, QUOTED = "Wrapping is free for members.", "Engraving is free for members."
FEE, NO_FEE = "A zebra fee applies to returns.", "No zebra fee applies to returns."
MISSED, WALL, RULED = (f"https://{host}.example/" for host in ("missed", "wall", "ruled"))
CLAIMS = ["It is 30 days.", "Members get free wrapping.", QUOTED, FEE, NO_FEE]


def next_reader(capture, read=rereading.read):
    """It drops counters, hides members' offers, reads comments, and knows one more wall."""
    reading = read(capture)
    hidden = {"visibility": Visibility.HIDDEN, "main": False}
    blocks = [
        block.model_copy(update=hidden if "members" in block.text else {})
        for block in reading.text.blocks
        if not block.text.startswith("Parcels sent")
    ]
    blocks += [Block(text=line) for line in (FEE, NO_FEE) if f"<!--{line}".encode() in capture.body]
    changed = {"extractor": "next", "text": reading.text.model_copy(update={"blocks": (*blocks,)})}
    wall = {"quality": Quality.BLOCKED, "reason": "A wall."} if b"turnstile" in capture.body else {}
    return reading.model_copy(update=changed | wall)


def reextract(store, batch=48):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Worker, "is_possible", lambda: False)  # so that this process reads
        patch.setattr(rereading, "read", next_reader)
        patch.setattr(reextraction, "_BATCH", batch)
        for module in (rereading, comparisons, reextraction):
            patch.setattr(module, "extractor", lambda: "next")
        done = store.reextract(jobs=1)
        assert store.reextract(jobs=1).reread == 0
    return done


def versions(store, url):
    return [snapshot.version for snapshot in store.history(url).snapshots]


def state(store, **options):
    days = [f"2026-0{month}-10T12:00:00Z" for month in (1, 2, 3)]
    return {c: [store.govern(c, as_of=day, **options).verdict for day in days] for c in CLAIMS}


@pytest.fixture(scope="module")
def before(new_store):
    store = new_store()
    for month, terms in enumerate([THIRTY, THIRTY, FOURTEEN], 1):
        counter = f"Parcels sent by this shop: {month}."
        see(store, f"2026-0{month}-10", page(counter, terms, CITED, QUOTED))
    see(store, "2026-01-10", page(f"<!--{NO_FEE}-->"), url=MISSED)
    see(store, "2026-02-10", page(f"<!--{FEE}-->"), url=MISSED)
    see(store, "2026-01-10", page("Go through the turnstile."), url=WALL)
    ruled = see(store, "2026-01-10", page("We sell a turnstile."), url=RULED)
    store.overrule(ruled, quality="empty", reason="Made up.")
    store.overrule(ruled, quality="content", reason="Made up.")
    assert store.cite(CLAIMS[0], url=URL, quote=THIRTY, as_of="2026-01-11").counts
    assert store.cite(CLAIMS[1], url=URL, quote=CITED).counts
    store.check(text=f"{QUOTED} [1] {NO_FEE} [2]\n\n[1]: {URL}\n[2]: {MISSED}", save=True)
    assert not store.find("zebra", kind="passage").hits
    return store


@pytest.fixture(scope="module")
def done(before, tmp_path_factory):
    store = copy_of(before, tmp_path_factory.mktemp("after") / "store")
    return store, reextract(store)


def test_a_false_version_goes_and_a_missed_one_appears(before, done):
    assert (versions(before, URL), versions(before, MISSED)) == ([1, 2, 3], [1, 1])
    assert (versions(done[0], URL), versions(done[0], MISSED)) == ([1, 1, 2], [1, 2])


def test_a_quality_changes_unless_a_person_has_ruled(done):
    assert (versions(done[0], WALL), versions(done[0], RULED)) == ([None], [1])


def test_verdicts_follow_the_new_texts(done):
    store, receipt = done
    found = state(store)
    assert found[CLAIMS[0]] == ["verified", "verified", "superseded"]
    assert found[CLAIMS[1]] == found[QUOTED] == ["unverified"] * 3
    assert found[NO_FEE] == ["verified", "superseded", "superseded"]
    assert {change.claim for change in receipt.changes} == {CLAIMS[1], QUOTED, NO_FEE}


def test_an_earlier_known_at_gives_the_earlier_answers(before, done):
    assert state(done[0], known_at=before.status().last_recorded_at) == state(before)


def test_find_has_the_new_texts(done):
    assert any(FEE in hit.text for hit in done[0].find("zebra", kind="passage").hits)
    assert not done[0].find("Parcels sent", kind="passage", as_of="2026-03-11").hits


def test_batches_give_what_one_run_gives(before, done, tmp_path):
    reextract(store := copy_of(before, tmp_path / "store"), batch=1)
    assert state(store) == state(done[0])
    for url in (URL, MISSED, WALL, RULED):
        assert versions(store, url) == versions(done[0], url)


def test_bundles_and_erasure_work_afterwards(done, tmp_path):
    store = copy_of(done[0], tmp_path / "store")
    for n, claim in enumerate([CLAIMS[0], QUOTED]):
        store.bundle(claim, bundle := tmp_path / f"{n}.zip", as_of="2026-02-11")
        assert store.verify(bundle).problems == ()
    for url, marker in ((URL, "Parcels sent"), (MISSED, "A zebra fee")):
        store.erase(url, reason="Made up.", yes=True)
        assert not places_of(marker, store)
    assert store.verify().problems == ()
