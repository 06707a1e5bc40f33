"""Times and lengths of time, as people type them."""

from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store import InputError
from evidence_store.times import by_end_of, duration, from_start_of


@pytest.mark.parametrize(
    "typed",
    [
        "1 March 2026 9am",
        "1 March 2026, 9:00 a.m.",
        "March 1st 2026 at 10:00\u202fAM GMT+1",
        "2026-03-01 10:00 Europe/Berlin",
        "2026-03-01 06:00 America/Argentina/Salta",
        "2026-03-01 09:00:00.000 UTC",
        "2026-03-01 14:30 UTC+5:30",
        "Sun Mar  1 09:00:00 UTC 2026",
        "Sun Mar 1 10:00:00 2026 +0100",
        "Sun Mar 01 2026 10:00:00 GMT+0100 (Central European Standard Time)",
        "20260301090000",
        "20260301T090000Z",
        "'２０２６\u2011０３\u2011０１ 09:00'",
    ],
)
def test_one_instant_in_many_spellings(typed):
    assert by_end_of(typed) == from_start_of(typed) == datetime(2026, 3, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize("typed", ["2026-03-01+01:00", "1 March 2026 Europe/Berlin"])
def test_a_day_with_a_zone_is_that_zones_day(typed):
    assert from_start_of(typed) == datetime(2026, 2, 28, 23, tzinfo=UTC)
    assert by_end_of(typed) == datetime(2026, 3, 1, 22, 59, 59, 999999, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("03/01/2026 09:00", "2026-01-03 or 2026-03-01"),
        ("March 2026", "names no day"),
        ("2026-03-01 09:00 CST", "does not name one time zone"),
        ("2026-03-01 09:00 Mars/Olympus", "does not name one time zone"),
        pytest.param("2026-03-01 09:00 Europe" + "/x" * 600, "one time zone", id="deep zone"),
        ("2026-10-25 02:30 Europe/Berlin", "clocks change"),
        ("1 March 2026 25:30pm", "not a date"),
        ("2026-03-01/15", "not a date"),
        ("2026-03-01-15", "not a date"),
        ("1701121212", "not a date"),
        ("0001-01-01T00:00+05:00", "outside the years"),
    ],
)
def test_a_time_that_could_be_misread_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        by_end_of(typed)


BOTH_READ = [
    *("2026-03-01", " 2026-3-1 ", "2026/03/01", "1 March 2026", "1 mar 2026", "Mar 1, 2026"),
    *("2026-03-01 9:00", "2026/03/01 09:00", "2026-03-01T09:00:00.1234567", "2026-03-01T09:00Z"),
    *("2026-03-01 09:00 UTC", "2026-03-01 09:00:00 GMT", "2026-03-01 09:00:00-06"),
    *("2026-03-01T05:15+05:45", "2026-03-01 9:00 +0100", "2026-03-01 09:00:00.5 -03:30"),
    *("2026-03-01 09:00:00 utc", "2026-03-01  09:00", "2026-03-01  09:00  +01:00"),
    *("2026-03-01 09:00 Europe/Berlin", "2026-07-01T09:00:30 America/Argentina/Buenos_Aires"),
]
ONLY_PYTHON_READS = [
    *("today", "20260301", "1 March 2026 9am", "2026-03-01 09:00 pm", "2026-03-01+01:00"),
    *("2026-03-01 09:00:00 UTC+3", "2026-03-01 09:00 GMT-5"),
]
NEITHER_READS = [
    *("03/01/2026", "03/01/2026 09:00", "10-11-12", "March 2026", "2026", "soon", "infinity"),
    *("2026-03-01 09:00 CST", "2026-03-01 09:00:00 EST", "2026-10-25 02:30:00 Europe/Berlin"),
    *("2026-03-01 09:00+25:00", "2026-03-01 25:00", "2026-03-01-15", "2026-02-30"),
]


@pytest.fixture(scope="module")
def in_sql():
    rules = (Path(__file__).parents[1] / "schema/resolver/10_time.sql").read_text()
    with duckdb.connect() as db:
        db.execute("CREATE SCHEMA resolver; SET TimeZone = 'Asia/Tokyo'")
        for macro in ("in_zone(given,", "instant(given)"):
            db.execute(next(s for s in db.extract_statements(rules) if macro in s.query))

        def read(typed):
            [micros] = db.execute("SELECT epoch_us(resolver.instant(?))", [typed]).fetchone()
            return datetime.fromtimestamp(0, UTC) + timedelta(microseconds=micros)

        yield read


@pytest.mark.parametrize("typed", BOTH_READ)
def test_sql_reads_a_time_as_python_does(in_sql, typed):
    assert in_sql(typed) == by_end_of(typed)


@pytest.mark.parametrize("typed", ONLY_PYTHON_READS + NEITHER_READS)
def test_sql_refuses_what_it_could_misread(in_sql, typed):
    with pytest.raises(duckdb.Error, match="like 2026-03-01"):
        in_sql(typed)
    with nullcontext() if typed in ONLY_PYTHON_READS else pytest.raises(InputError):
        by_end_of(typed)


ZONES = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
FORMS = ["%Y-%m-%dT%H:%M:%S%z", "%a, %d %b %Y %H:%M:%S %z", "%B %d, %Y %I:%M:%S %p UTC%z"]


@given(st.integers(0, 2**32), ZONES, st.sampled_from(FORMS))
def test_any_instant_reads_back(seconds, zone, form):
    instant = datetime.fromtimestamp(seconds, zone)
    assert by_end_of(instant.strftime(form)) == by_end_of(str(instant)) == instant


PIECES = [*" -/:.,+TZ0²\0", "2026-03-01", "1 March 2026", "9", "30", "pm", "UTC", "Europe", "d"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_anything_typed_is_read_or_refused(typed):
    with suppress(InputError):
        assert timedelta() <= by_end_of(typed) - from_start_of(typed) <= timedelta(hours=25)
    with suppress(InputError):
        assert duration(typed) >= timedelta()


@pytest.mark.parametrize("typed", ["30d", " 30 Days", "720 hrs", "43200m", "1 month", "1mo"])
def test_one_length_in_many_spellings(typed):
    assert duration(typed) == timedelta(days=30)


@pytest.mark.parametrize("typed", ["30", "6M", "-1d", "1,5h"])
def test_a_length_that_could_be_misread_is_refused(typed):
    with pytest.raises(InputError, match="Write"):
        duration(typed)
