"""What is marked as seen leaves the queue until it changes again."""

import pytest

from evidence_store import InputError
from tests.support.pages import URL, page, see
from tests.support.reports import words

THIRTY, FOURTEEN, SEVEN = (f"Refunds are accepted within {n} days." for n in (30, 14, 7))
TROUBLE = {"changed", "conflict", "lapsed", "held", "failing"}


@pytest.fixture
def lapsed(store):
    """The ids of an answer, and of its claim, whose passage has changed."""
    see(store, "2026-01-10", page(THIRTY))
    checked = store.check([{"claim": THIRTY, "url": URL}], as_of="2026-01-10", save=True)
    see(store, "2026-02-10", page(FOURTEEN))
    return checked.answer_id, checked.claims[0].claim_id


def troubles(reviewer):
    return TROUBLE.intersection(reviewer.piles())


def test_until_the_passage_changes_again(store, lapsed, dana):
    assert troubles(dana) == {"changed", "lapsed"}
    for _ in lapsed:
        dana.press("Mark as seen", reason="Customers were told.")
    see(store, "2026-03-10", page(FOURTEEN, "We now ship to Norway."))
    assert troubles(dana) == set()
    assert store.govern(THIRTY).verdict == "superseded"
    assert "dana marked the answer" in words(store.report(lapsed[0]).html)
    see(store, "2026-04-10", page(SEVEN))
    assert troubles(dana) == {"changed", "lapsed"}


def test_a_passage_that_came_back_and_went_again_is_new(store, lapsed, dana):
    store.mark_seen(lapsed[1])
    see(store, "2026-03-10", page(THIRTY))
    see(store, "2026-04-10", page(FOURTEEN))
    assert "lapsed" in troubles(dana)


def test_a_change_after_the_page_was_shown_has_not_been_seen(store, lapsed, dana):
    dana.open(pile="lapsed")
    see(store, "2026-03-10", page(SEVEN))
    dana.press("Mark as seen")
    assert "lapsed" in troubles(dana)


def test_it_is_recorded_once_and_can_be_retracted(store, lapsed, dana):
    note = store.mark_seen(lapsed[1])
    assert (note.added, store.mark_seen(lapsed[1]).added) == (True, False)
    store.retract(note.id, reason="Too hasty.")
    assert "lapsed" in troubles(dana)
    assert store.mark_seen(lapsed[1]).added and store.verify().ok
    with pytest.raises(InputError, match="Give the id of a"):
        store.mark_seen(note.id)


def test_a_failure_is_seen_until_it_is_another(store, dana):
    see(store, "2026-01-10", page(THIRTY))
    store.cite(THIRTY, url=URL, quote=THIRTY)
    see(store, "2026-01-11", "Try later.", status=503)
    dana.open(pile="failing")
    dana.press("Mark as seen")
    see(store, "2026-01-12", "Try later.", status=503)
    assert troubles(dana) == set()
    see(store, "2026-01-13", page(THIRTY))
    see(store, "2026-01-14", "Try later.", status=503)
    assert troubles(dana) == {"failing"}


def test_an_absence_that_lapsed_is_queued_for_each_new_version(store, dana):
    see(store, "2026-01-10", page(THIRTY))
    store.cite("Pets may come.", url=URL, absent=True)
    assert troubles(dana) == set()
    for month, days in [(2, FOURTEEN), (3, SEVEN)]:
        see(store, f"2026-0{month}-10", page(days))
        assert troubles(dana) == {"lapsed"}
        dana.press("Mark as seen")
        assert troubles(dana) == set()
    see(store, "2026-04-10", page("No refunds are given."))
    store.cite("Pets may come.", url=URL, absent=True)
    assert troubles(dana) == set()


def test_a_waiting_citation_comes_back_with_its_page(store, dana):
    store.mark_seen(store.cite(FOURTEEN, url=URL, quote=THIRTY).id)
    assert troubles(dana) == set()
    see(store, "2026-01-10", page(THIRTY))
    assert troubles(dana) == {"held"}


@pytest.mark.slow
def test_a_note_is_erased_with_its_target_and_an_erased_answer_can_be_seen(store, lapsed, dana):
    for id in lapsed:
        store.mark_seen(id, reason="Quillfeather was told.")
    store.erase(URL, reason="Personal data.", yes=True)
    assert not store.sql("FROM record.seen") and troubles(dana) == {"changed"}
    assert "Give no reason" in dana.press("Mark as seen", reason="Quillfeather again.")
    dana.press("Mark as seen", reason="")
    assert troubles(dana) == set() and store.verify().ok
