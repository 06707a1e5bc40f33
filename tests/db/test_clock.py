"""A clock that was wrong for a while."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from evidence_store.db import clock
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

OLD, NEW = (f"You can return goods within {days} days." for days in (30, 14))


@contextmanager
def off_by(**shift):
    class Wrong(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(**shift)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "datetime", Wrong)
        yield


def recorded_at(store):
    return [row["recorded_at"] for row in store.sql("FROM record.ledger ORDER BY seq")]


def test_one_write_a_year_ahead_moves_no_later_answer(store, run):
    today = datetime.now(UTC)
    see(store, f"{today - timedelta(days=9):%F}", page(OLD))
    announced = page(NEW, effective=f"{today + timedelta(days=90):%d %B %Y}")
    see(store, f"{today - timedelta(days=2):%F}", announced)
    with off_by(days=366):
        store.cite(OLD, url=URL, quote=OLD, as_of=today - timedelta(days=5))
    for _ in range(2):
        ruling = store.govern(OLD, max_age="30d")
        assert [ruling.verdict] == [row["verdict"] for row in store.sql("FROM verdicts")]
        assert ruling.verdict == "verified"
        [warning] = store.status().warnings
        assert "clock jumped" in warning and "clock jumped" in run("status").stdout
        assert (store.verify().ok, store.verify().warnings) == (True, (warning,))
        store.authority("shop.example", tier="official")
    assert recorded_at(store)[-1] <= datetime.now(UTC)


def test_an_answer_says_when_the_clock_may_be_behind(store):
    with off_by(days=-9000):
        store.authority("reset.example", tier="official")
    assert recorded_at(store) == sorted(recorded_at(store))
    with off_by(days=-3):
        assert [caveat.code for caveat in store.govern(OLD).caveats] == ["clock_in_doubt"]
    assert not store.govern(OLD).caveats


def test_a_clock_that_is_behind_dates_nothing_in_the_past(store):
    for days in (1, 30, 60):
        with off_by(days=days):
            store.authority(f"{days}.example", tier="official")
    with off_by(days=5):
        store.authority("behind.example", tier="official")
    with off_by(days=60, hours=-3):
        store.authority("drift.example", tier="official")
    assert recorded_at(store) == sorted(set(recorded_at(store)))
