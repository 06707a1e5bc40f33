"""The evidence layer: a lead's text against our snapshots of its page."""

from itertools import permutations

import pytest

from tests.calls.wire import rows
from tests.support.pages import URL, ingest, page, see

OLD, NEW = (f"We refund any order within {days} days of delivery." for days in (30, 14))
OTHERS = [f"We ship {what} to every harbour." for what in ("rope", "tar", "oars", "nets", "salt")]
FINDING = "SELECT name, result, owner FROM proofs WHERE layer = 'evidence'"
AGREES, NOT_FETCHED = [("agrees", "pass", None)], [("not_fetched", "unknown", None)]


def lead(store, text, when="2026-03-10", url=URL, view="text"):
    response = {"requestId": "r1", "results": [{"id": url, "url": url, view: text}]}
    return store.record(response, retrieved_at=when).calls[0].id


@pytest.mark.slow
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_stale_text_is_found_in_any_order(store, order):
    steps = [
        lambda: see(store, "2026-01-01", page(OLD)),
        lambda: see(store, "2026-02-01", page(NEW)),
        lambda: lead(store, OLD),
    ]
    for step in order:
        steps[step]()
    assert rows(store, FINDING) == [("stale", "fail", "vendor")]
    assert rows(store, "SELECT version, stale_version FROM lead_evidence") == [(2, 1)]


def test_the_finding_follows_what_is_learnt(run, store):
    call = lead(store, OLD)
    assert rows(store, FINDING) == NOT_FETCHED
    see(store, "2026-03-09", "Down.", status=503)
    assert rows(store, FINDING) == NOT_FETCHED
    newer = see(store, "2026-03-10", page(NEW))
    assert rows(store, FINDING) == [("not_on_page", "fail", "vendor")]
    see(store, "2026-01-01", page(OLD))
    assert "is stale: it matches version 1, last seen 2026-01-01" in run("proofs", call).stdout
    store.retract(newer, reason="It was another shop's page.")
    assert rows(store, FINDING) == AGREES


@pytest.mark.parametrize(
    ("when", "text", "expected"),
    [
        ("2026-01-02", OLD, AGREES),
        ("2026-01-02", NEW, AGREES),
        ("2026-05-20", OLD, [("stale", "fail", "evidence")]),
        ("2026-09-02", OLD, AGREES),
        ("2026-09-02", NEW, [("stale", "fail", "vendor")]),
        ("2027-09-02", "We never refund any order at all.", [("not_on_page", "fail", "evidence")]),
        (None, NEW, [("stale", "fail", "evidence")]),
    ],
)
def test_a_lead_is_held_against_the_page_of_its_time(store, when, text, expected):
    lead(store, text, when)
    for day, wording in (("2026-09-01", OLD), ("2026-01-01", OLD), ("2026-06-01", NEW)):
        see(store, day, page(wording))
    assert rows(store, FINDING) == expected


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (f"# Terms of sale\n\nMenu\n\n- **{NEW}**", "agrees"),
        (f"{OTHERS[0]} [...] any order within 14 days", "agrees"),
        (f"{OTHERS[0]} We refund any order within 14 days of deliv", "agrees"),
        ("We refund any order within 1", "not_on_page"),
        (" ".join([*OTHERS, "Sign up for our weekly letter."]), "mostly_agrees"),
        (" ".join([*OTHERS, OLD]), "not_on_page"),
        ("* * *", "no_text"),
    ],
)
def test_marks_and_cuts_are_forgiven_and_other_values_are_not(store, text, finding):
    see(store, "2026-03-10", page(NEW, *OTHERS))
    lead(store, text)
    assert rows(store, "SELECT finding FROM lead_evidence") == [(finding,)]


def test_generated_text_is_not_held_against_the_page(store):
    see(store, "2026-03-10", page(NEW))
    lead(store, OLD, view="summary")
    assert rows(store, FINDING) == [("no_text", "not_run", None)]


def test_a_saved_page_with_no_time_serves_until_a_dated_one_comes(store):
    lead(store, OLD)
    ingest(store, page(OLD), url=URL)
    assert rows(store, FINDING) == AGREES
    see(store, "2026-03-10", page(NEW))
    assert rows(store, FINDING) == [("not_on_page", "fail", "vendor")]


def test_a_lead_follows_a_redirect_that_is_seen_later(store):
    moved = "https://shop.example/old-terms"
    see(store, "2026-03-10", page(NEW))
    lead(store, NEW, url=moved)
    see(store, "2026-03-09", "", url=moved, status=301, headers={"Location": URL})
    assert rows(store, FINDING) == AGREES


def test_a_restored_call_catches_up(store):
    retraction = store.retract(lead(store, NEW), reason="A trial.")
    see(store, "2026-03-10", page(NEW))
    store.retract(retraction.id, reason="It was real.")
    assert rows(store, FINDING) == AGREES
