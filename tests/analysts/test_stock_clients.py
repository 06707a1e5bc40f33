"""Every view and macro of the `main` schema, from read-only clients with none of our code.

`Store.sql` runs in UTC, and the clients in zones on either side of it.
"""

import re

import pytest

from evidence_store import InputError
from evidence_store.times import by_end_of
from tests.analysts.datasets import VIEWS
from tests.analysts.stock import same_rows
from tests.analysts.story import FARE
from tests.support.clients import StockClient
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

PROMISED = {
    "calls": "id provider operation account request_id http_status outcome retrieved_at cost_usd "
    "cost_basis request payload payload_sha256",
    "leads": "call_id rank url title author source_type published score view text truncated",
    "proofs": "call_id layer name result detail",
    "snapshots": "id url fetched_at http_status sha256 quality",
    "versions": "url version first_seen last_seen governs_from date_basis",
    "claims": "id claim scope",
    "citations": "id claim_id passage_id stance actor",
    "passages": "id start end exact prefix suffix",
    "blocks": "text headings table_header page main",
    "ledger": "seq recorded_at actor digest",
    "governing()": "claim_id claim verdict url version governs_from date_basis last_seen age_days "
    "quote caveats",
    "blocks_at()": "url version fetched_at headings text",
    "changes": "url version after_time by_time headings before after changes_value "
    "changes_negation cosmetic",
    "verdict_intervals()": "claim_id claim scope valid_from valid_to verdict url version "
    "governs_from date_basis quote",
}
# The ferry's page was first seen on 28 February at 23:30 UTC.
CALLS = [
    "FROM governing(as_of := '2026-02-28', known_at := '2026-03-26')",
    "FROM governing(as_of := DATE '2026-02-28', known_at := '2026-03-26')",
    "FROM governing(as_of := '2026-02-28 23:29', known_at := '2026-03-26',"
    " max_age := INTERVAL 7 DAY)",
    "FROM governing(as_of := '2026-03-01T05:15+05:45', min_authority := 'original',"
    " require_review := true)",
    "FROM governing(as_of := '28 February 2026', known_at := '2026/03/26')",
    "FROM blocks_at()",
    "FROM blocks_at(as_of := '2026-02-28', known_at := '2026-03-26')",
    "FROM blocks_at(as_of := '2026-02-28T23:29:59')",
    "FROM blocks_in_force(as_of := '2026-02-28', known_at := '2026-03-26')",
    "FROM cells()",
    "FROM verdict_intervals()",
    "FROM verdict_intervals(known_at := '2026-03-26')",
]


def test_the_promised_columns_are_there(store):
    for source, promised in PROMISED.items():
        found = {column["column_name"] for column in store.sql(f"DESCRIBE FROM {source}")}
        assert found >= set(promised.split()), source


def test_a_date_means_in_sql_what_it_means_in_python(store):
    query = "SELECT resolver.instant(?) AS instant"
    for typed in ("2026-3-1", "2026/03/01", "1 March 2026", "Mar 1, 2026", "2026-03-01 09:30"):
        assert store.sql(query, [typed]) == [{"instant": by_end_of(typed)}]
    for typed in ("03/01/2026", "12/11/24", "10-11-12", "03/01/2026 09:30", "soon"):
        with pytest.raises(InputError, match="like 2026-03-01"):
            store.sql(query, [typed])


def test_a_source_that_was_never_captured_is_a_row(store):
    see(store, "2026-01-10", page("It is old."))
    see(store, "2026-02-10", page("It is new."))
    see(store, "2026-03-10", "Busy.", status=503)
    store.cite("It is free.", url=f"{URL}/prices", quote="It is free.")
    rows = store.sql("SELECT url, snapshots, versions, last_quality FROM sources ORDER BY url")
    assert [[*row.values()] for row in rows] == [
        [URL, 3, 2, "error"],
        [f"{URL}/prices", 0, 0, None],
    ]


def test_no_macro_is_left_out(store):
    macros = store.sql("FROM duckdb_functions() WHERE schema_name = 'main' AND NOT internal")
    assert {m["function_name"] for m in macros} == {re.split(r"\W", call)[1] for call in CALLS}


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/St_Johns"])
@pytest.mark.parametrize("old", [True, False], ids=["1.4", "current"])
def test_every_view_and_macro_gives_the_same_rows(story, old, zone):
    views = {row["view_name"]: f"FROM {row['view_name']}" for row in story.sql(VIEWS)}
    views["verdicts"] = "SELECT * EXCLUDE (age_days) FROM verdicts"  # which moves with the clock
    with StockClient(story.path / "evidence.duckdb", old=old, zone=zone) as client:
        assert client("SELECT current_setting('TimeZone')") == [[zone]]
        for query in (*views.values(), *CALLS):
            assert same_rows(client, story, query), query
        fare = [client(f"SELECT verdict {call} WHERE claim = '{FARE}'") for call in CALLS[:4]]
        assert fare == [[["verified"]], [["verified"]], [["undetermined"]], [["verified"]]]


@pytest.mark.parametrize("old", [True, False], ids=["1.4", "current"])
def test_under_an_alias_the_views_work_and_the_macros_after_use(story, tmp_path, old):
    with StockClient(tmp_path / "own.duckdb", old=old, read_only=False) as client:
        client(f"ATTACH '{story.path / 'evidence.duckdb'}' AS theirs (READ_ONLY)")
        for view in story.sql(VIEWS):
            assert client(f"SELECT count(*) > 0 FROM theirs.{view['view_name']}") == [[True]]
        client("USE theirs")
        same_rows(client, story, CALLS[0])
