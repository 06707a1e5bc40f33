"""What is left after an erasure must never verify what the whole record did not."""

from datetime import UTC, datetime

import pytest

from tests.audit.tampering import copy_of
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

OLD = "You can return goods within 30 days of delivery."
NEW = "You can return goods within 14 days of delivery."
NEVER = "We never take goods back."
CLAIM = "Goods can be returned for 30 days."
BLOG = "https://blog.example/shop"
DAYS = [f"2026-{month:02}-{day}" for month in range(1, 6) for day in ("01T12:00Z", "20")]


def erase(store, target, **options):
    return store.erase(target, reason="A made-up request.", yes=True, **options)


def said(store, claim=CLAIM, **options):
    ruling = store.govern(claim, **options)
    return ruling.verdict, "erased" in [caveat.code for caveat in ruling.caveats]


def verified(store):
    each = (
        f"SELECT claim, '{day}' AS day, verdict FROM governing(as_of := '{day}')" for day in DAYS
    )
    rows = [row for query in each for row in store.sql(query)]
    return {(row["claim"], row["day"]) for row in rows if row["verdict"] == "verified"}


def test_an_erased_newer_version_does_not_bring_the_older_back(store):
    see(store, "2026-01-01", page(OLD))
    newer = see(store, "2026-02-01", page(NEW))
    store.cite(CLAIM, url=URL, quote=OLD, as_of="2026-01-02")
    erase(store, newer)
    assert said(store) == said(store, OLD) == ("undetermined", True)
    assert said(store, as_of="2026-01-01T12:00Z") == ("verified", False)
    see(store, "2026-03-01", page(OLD))
    assert said(store) == ("verified", False)
    assert said(store, as_of="2026-02-10") == ("undetermined", True)


def test_a_text_says_that_a_newer_one_was_erased(store, run):
    see(store, "2026-01-01", page(OLD))
    erase(store, see(store, "2026-02-01", page(NEW)))
    lost = (datetime(2026, 2, 1, 12, tzinfo=UTC),)
    assert store.locate(OLD, url=URL).newer_erased == store.text(URL).newer_erased == lost
    assert store.locate(OLD, url=URL, as_of="2026-01-31").newer_erased == ()
    assert "was erased" in run("locate", OLD, "--url", URL).stderr
    assert "was erased" in run("text", URL).stderr
    see(store, "2026-03-01", page(OLD))
    assert store.text(URL).newer_erased == ()


def test_taking_the_page_in_again_restores_its_verdicts(store):
    see(store, "2026-01-01", page(OLD))
    newer = see(store, "2026-02-01", page(NEW))
    store.cite(OLD, url=URL, quote=OLD, as_of="2026-01-02")
    erase(store, newer)
    assert see(store, "2026-02-01", page(NEW)) == newer
    assert said(store, OLD) == ("superseded", False)
    erase(store, URL)
    see(store, "2026-01-01", page(OLD))
    assert said(store, OLD) == ("undetermined", True)
    assert store.cite(OLD, url=URL, quote=OLD).counts
    assert store.verify().ok


def test_an_erased_contradiction_stands_in_the_way_until_it_is_retracted(store):
    see(store, "2026-01-01", page(OLD))
    see(store, "2026-01-01", page(NEVER), url=BLOG)
    store.cite(CLAIM, url=URL, quote=OLD)
    against = store.cite(CLAIM, url=BLOG, quote=NEVER, contradicts=True)
    then = datetime.now(UTC)
    erase(store, BLOG)
    assert said(store) == said(store, known_at=then) == ("undetermined", True)
    assert said(store, url=URL) == ("verified", False)
    assert f"retract {against.id}" in store.govern(CLAIM).next_step
    rule = store.authority("shop.example", tier="original")
    assert said(store) == ("verified", True)
    store.retract(rule.id, reason="Made up.")
    store.retract(against.id, reason="Made up.")
    assert said(store) == ("verified", False)


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("stepwise", [True, False])
def test_a_stale_copy_does_not_inherit_from_an_erased_authority(store, recorded, stepwise):
    store.authority("shop.example", tier="original")
    see(store, "2026-01-01", page(OLD))
    newer = see(store, "2026-02-01", page(NEW))
    see(store, "2026-03-01", page(OLD, title="A blog"), url=BLOG)
    if recorded:
        store.cite(OLD, url=BLOG, quote=OLD)
    assert said(store, OLD) == ("superseded", False)
    for target in [newer] * stepwise + [URL]:
        erase(store, target)
        assert said(store, OLD) == ("undetermined", True)


def test_an_erased_support_leaves_another_standing(store):
    for url in (URL, BLOG):
        see(store, "2026-01-01", page(OLD, title=url), url=url)
        store.cite(CLAIM, url=url, quote=OLD)
    erase(store, URL)
    assert said(store) == ("verified", True)


def test_a_citation_moves_to_a_snapshot_that_stays(store):
    first = see(store, "2026-01-01", page("Ada owes us money.", OLD))
    see(store, "2026-02-01", page(OLD))
    cited = store.cite(CLAIM, url=URL, quote=OLD, as_of="2026-01-02")
    erase(store, first)
    assert said(store) == ("verified", False)
    assert store.govern(CLAIM).governing.citation_id == cited.id
    assert store.sql("FROM passages WHERE prefix LIKE '%Ada%'") == []


def test_a_twin_keeps_its_body_and_its_citations_unless_copies_go_too(store, tmp_path):
    for url in (URL, BLOG):
        twin = see(store, "2026-01-01", page(OLD), url=url)
        store.cite(CLAIM, url=url, quote=OLD)
    thorough = copy_of(store, tmp_path / "copy")
    done = erase(store, URL)
    assert (done.objects, [each.id for each in done.kept]) == ((), [twin])
    see(store, "2026-02-01", page(OLD, "Something else."), url=BLOG)
    assert (said(store), store.verify().ok) == (("verified", True), True)
    assert len(erase(thorough, URL, copies=True).objects) == 1
    assert said(thorough) == ("unverified", True)


def test_no_snapshot_of_a_tangled_history_takes_a_doubt_with_it(store, tmp_path):
    store.authority("shop.example", tier="official")
    ids = [
        see(store, "2026-01-01", page(OLD)),
        see(store, "2026-02-01", page(OLD)),
        see(store, "2026-03-01", page(NEW, effective="15 January 2026")),
        see(store, "2026-04-01", page("Gone."), status=404),
        see(store, "2026-05-01", page(OLD, NEVER)),
        see(store, "2026-01-01", page(OLD, NEW, title="A blog"), url=BLOG),
    ]
    store.effective(ids[0], from_="2026-01-25", reason="Made up.")
    store.cite(CLAIM, url=URL, quote=OLD, as_of="2026-01-02")
    store.cite(CLAIM, url=URL, quote=NEVER, contradicts=True)
    for claim in (OLD, NEW):
        store.cite(claim, url=BLOG, quote=claim)
    before = verified(store)
    for id in ids[:-1]:
        erase(alone := copy_of(store, tmp_path / id), id)
        assert verified(alone) <= before, id
    for id in ids[2::-1]:
        erase(store, id)
        assert verified(store) <= before, id
