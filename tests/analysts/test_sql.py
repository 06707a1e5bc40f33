"""`sql`, `Store.sql` and `status`."""

import csv
import io
import json
import os
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow.parquet
import pytest
from evidence_store.cli.demo import NEW, OLD

from evidence_store import InputError, Store, StoreMissingError
from evidence_store.query import results
from tests.analysts.datasets import VIEWS
from tests.support.commands import Runner

KINDS = """
    SELECT 'é "a",
b' AS text, -1 AS number, 0.50::DECIMAL(18, 9) AS usd, NULL AS nothing, true AS flag,
        TIMESTAMPTZ '2026-03-01 00:30:00+01' AS time, DATE '2026-03-01' AS day, ['a'] AS list,
        'a\\xFF'::BLOB AS bytes, 'nan'::DOUBLE AS odd
"""
AS_JSON = {
    "text": 'é "a",\nb',
    "number": -1,
    "usd": 0.5,
    "nothing": None,
    "flag": True,
    "time": "2026-02-28T23:30:00Z",
    "day": "2026-03-01",
    "list": ["a"],
    "bytes": "a\\xff",
    "odd": None,
}
AS_CSV = [
    list(AS_JSON),
    ['é "a",\nb', "-1", "0.5", "", "true", AS_JSON["time"], "2026-03-01", '["a"]', "a\\xff", ""],
]


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_a_table_is_the_default(run):
    printed = run("sql", "FROM (VALUES (1, '漢字', 2), (20, NULL, 3)) AS t (n, word, m);").stdout
    assert printed.splitlines() == ["n   word  m", "1   漢字  2", "20  NULL  3", "2 rows"]


def test_every_kind_of_value_in_every_text_format(run, tmp_path):
    assert run.json("sql", KINDS) == [AS_JSON]
    for form, parse, expected in (
        ("json", json.loads, [AS_JSON]),
        ("jsonl", json.loads, AS_JSON),
        ("csv", cells, AS_CSV),
    ):
        assert parse(run("sql", "-", "--format", form, input=KINDS).stdout) == expected
        assert run.json("sql", KINDS, "-o", path := tmp_path / f"out.{form.upper()}")["rows"] == 1
        assert parse(path.read_text("utf-8")) == expected


def test_no_rows_is_still_a_document(run):
    query = "SELECT id FROM claims"
    assert run.json("sql", query) == []
    printed = [run("sql", query, "--format", form).stdout for form in ("table", "csv", "jsonl")]
    assert printed == ["0 rows\n", "id\n", ""]


def test_parquet_keeps_the_types_and_takes_parameters(run, tmp_path):
    query = f"{KINDS}, $word AS word"
    assert "1 row" in run("sql", query, "--param", "word=a=b", "-o", tmp_path / "a.parquet").stdout
    [row] = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert (row["usd"], row["bytes"], row["word"]) == (Decimal("0.5"), b"a\xff", "a=b")
    assert row["time"] == datetime(2026, 2, 28, 23, 30, tzinfo=UTC)


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+A1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_csv_defuses_formulas(store, formula):
    store.sql_to(file := io.StringIO(), 'SELECT $1 AS "=a", encode($1) AS b, -2 AS c', [formula])
    assert cells(file.getvalue()) == [["'=a", "b", "c"], [f"'{formula}", f"'{formula}", "-2"]]


def test_columns_of_one_name_are_both_kept(store):
    assert [list(row.values()) for row in store.sql("SELECT 1 AS a, 2 AS a")] == [[1, 2]]


def test_parameters_are_values_and_never_sql(demo_store):
    query = "SELECT claim FROM governing(as_of := {}) WHERE verdict = {} AND claim LIKE 'Harbour%'"
    assert demo_store.sql(query.format("?", "?"), ["2026-02-28", "verified"]) == [{"claim": OLD}]
    for day in ("2026-03-01", date(2026, 3, 1), datetime(2026, 3, 1, tzinfo=UTC)):
        named = {"day": day, "verdict": "verified"}
        assert demo_store.sql(query.format("$day", "$verdict"), named) == [{"claim": NEW}]
    assert demo_store.sql("FROM claims WHERE claim = ?", ["' OR true --"]) == []


@pytest.mark.slow
@pytest.mark.parametrize("output", ["arrow", "pandas", "polars"])
def test_every_view_makes_a_frame_that_outlives_the_turn(story, output):
    for source in (*(view["view_name"] for view in story.sql(VIEWS)), "verdict_intervals()"):
        frame = story.sql(f"FROM {source} LIMIT ?", [1], output=output)
        assert type(frame).__module__.startswith({"arrow": "pyarrow"}.get(output, output))
        assert len(frame) == 1
    assert "0001-01-01" in str(frame["valid_from"]).replace(" 1-01-01", "0001-01-01")


def test_a_missing_library_or_an_unknown_output_names_the_fix(store, monkeypatch):
    with pytest.raises(InputError, match="rows, arrow, pandas, polars"):
        store.sql("SELECT 1", output="excel")
    monkeypatch.setattr(results, "find_spec", lambda name: name == "pyarrow")
    with pytest.raises(InputError, match=r"pip install polars$"):
        store.sql("SELECT 1", output="polars")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["FROM snapshot"], "snapshots"),
        (["SELEC 1"], "syntax error"),
        ([""], "one SELECT"),
        (["SELECT 1; SELECT 2"], "one SELECT"),
        (["DELETE FROM record.ledger"], "one SELECT"),
        (["FROM read_text('{tmp}/kept.csv')"], "cannot read or write files"),
        (["SELECT $day"], "day"),
        (["SELECT 1", "--format", "parquet"], "with -o"),
        (["SELECT 1", "-o", "{tmp}/out.xlsx"], "--format"),
        (["SELECT 1", "-o", "{tmp}/out.csv", "--format", "table"], "--format"),
        (["SELECT 1", "-o", "{store}/evidence.duckdb", "--format", "csv"], "inside the store"),
        (["SELECT error('no') FROM range(9)", "-o", "{tmp}/kept.csv"], "The query failed"),
    ],
)
def test_bad_input_names_the_cause_and_changes_no_file(run, store, tmp_path, words, message):
    (kept := tmp_path / "kept.csv").write_text("kept")
    typed = [word.format(store=store.path, tmp=tmp_path) for word in words]
    assert message in run("sql", *typed, status=2).stderr
    assert (sorted(tmp_path.iterdir()), kept.read_text()) == ([kept, store.path], "kept")


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_what_is_not_an_ordinary_file_is_not_replaced(run, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    assert "not an ordinary file" in run("sql", "SELECT 1", "-o", pipe, status=2).stderr
    assert pipe.is_fifo()


def test_status_gives_the_store_at_a_glance(story):
    told = (run := Runner(story)).json("status")
    assert told["ledger_position"] == len(story.sql("FROM ledger"))
    assert (told["sources"], told["snapshots"]) == (5, {"content": 9, "error": 1})
    assert told["claims"] == {"superseded": 2, "verified": 3, "unverified": 3}
    assert (told["unreviewed_citations"], told["answers"], told["inbox"]) == (4, 2, 0)
    assert sum(told["calls"].values()) == len(story.sql("FROM calls"))
    costs = story.sql("FROM costs")
    assert Decimal(told["spend_usd"]) == sum(cost["usd"] or 0 for cost in costs)
    assert told["calls_of_unknown_cost"] == sum(cost["usd"] is None for cost in costs)
    assert told["bytes"]["database"] == (story.path / "evidence.duckdb").stat().st_size
    assert "Snapshots  10: 9 content, 1 error\n" in run("status").stdout


def test_status_of_an_empty_store_and_of_none(run, tmp_path):
    assert "Ledger     1 entry" in run("status").stdout
    assert run.json("status")["spend_usd"] is None
    with pytest.raises(StoreMissingError):
        Store(tmp_path / "none").status()
    assert not (tmp_path / "none").exists()
