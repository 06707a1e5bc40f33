"""Spark reads two stores' exports as one dataset, and answers as `governing()` does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.analysts.datasets import read
from tests.analysts.story import tell
from tests.support.pages import URL, page, see

GUIDE = Path(__file__).parents[2] / "docs" / "analysts.md"
MOMENTS = [
    *("0001-01-01T00:00:00Z", "2026-01-10T08:59:59.999999Z", "2026-01-10T09:00:00Z"),
    *("2026-02-20T00:00:00Z", "2026-02-28T23:59:59.999999Z", "2026-03-01T00:00:00Z"),
    *("2026-03-05T00:00:00Z", "2026-03-25T00:00:00Z", "9999-12-31T23:59:59.999999Z"),
]
ANSWER = "claim_id, verdict, url, version, {}(governs_from) AS since, date_basis, quote"
# A process of its own, with none of our code. It starts with the guide's own example.
SPARK = """
import json, os, sys
from pyspark.sql import SparkSession
example, answer, moments = json.loads(sys.argv[1])
spark = SparkSession.builder.master("local[1]").config(map={
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.session.timeZone": "Asia/Kathmandu",
}).getOrCreate()
exec(example)
found = {"example": answers.count()}
found["verdicts"] = [
    spark.sql(
        f"SELECT store_id, {answer} FROM intervals"
        f" WHERE TIMESTAMP '{moment}' BETWEEN valid_from AND valid_to"
    ).collect()
    for moment in moments
]
# As JSON, so that every value of every column is decoded.
found["rows"] = {
    table: len(spark.read.parquet(f"evidence/{table}").selectExpr("to_json(struct(*))").collect())
    for table in os.listdir("evidence") if not table.startswith("_")
}
spark.stop()
with open("found.json", "w") as file:
    json.dump(found, file)
"""


def test_spark_agrees_with_governing_and_reads_every_table(tmp_path, store):
    if not shutil.which("java"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Java 17 or later")
    dataset = tmp_path / "evidence"
    see(store, "2026-01-01", page("Rope is sold by the metre."))
    store.cite("We sell rope by length.", url=URL, quote="Rope is sold by the metre.")
    store.export(parquet=dataset)
    see(store, "2026-03-01", "Not found.", status=404)
    stores = {each.export(parquet=dataset).store_id: each for each in (store, tell(tmp_path / "b"))}

    [example] = [part for part in GUIDE.read_text().split("```") if "spark.read" in part]
    given = json.dumps([example.removeprefix("python"), ANSWER.format("unix_micros"), MOMENTS])
    local = {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost"}
    environment = os.environ | local | {"PYSPARK_PYTHON": sys.executable}
    subprocess.run([sys.executable, "-c", SPARK, given], cwd=tmp_path, env=environment, check=True)
    found = json.loads((tmp_path / "found.json").read_text())

    query = f"SELECT {ANSWER.format('epoch_us')} FROM governing(as_of := ?)"
    for moment, rows in zip(MOMENTS, found["verdicts"], strict=True):
        expected = [
            [id, *row.values()] for id, s in stores.items() for row in s.sql(query, [moment])
        ]
        assert sorted(rows) == sorted(expected), moment
    verdicts = {row[2] for rows in found["verdicts"] for row in rows}
    assert verdicts >= {"verified", "superseded", "not_yet_effective", "undetermined"}
    assert found["example"] == len(expected)
    assert found["rows"] == {table: len(read(dataset, table)) for table in found["rows"]}
    assert all(found["rows"].values())
