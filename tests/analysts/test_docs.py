"""The schema reference is current, and the cookbook's and the guide's examples work."""

import re
import runpy
import shlex
from pathlib import Path

import duckdb
import pytest
from evidence_store.cli.demo import BLOG, NEW, OLD, POLICY

from evidence_store.query.results import jsonable
from tests.analysts.stock import same_rows
from tests.analysts.story import CHEAP, CUT, FARE, FERRY, FREE, ROPE
from tests.providers.made_up import FARES, NEWS
from tests.support.clients import StockClient
from tests.support.commands import Runner

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
CARD = "Refunds go to the card that you paid with."
RECIPES = dict(
    re.findall(r"(?ms)^## (.*?)\n.*?```sql\n(.*?)```", (DOCS / "cookbook.md").read_text("utf-8"))
)
# By heading: some of a recipe's columns, in order.
EXPECTED = {
    "What each vendor's terms said on a date": {
        "vendor": ["Harbour", "Rope", "Tar"],
        "coverage": ["captured", "captured only later", "never captured"],
        "wording": [
            "We want you to like what you bought. You can return an order for a full refund within "
            "30 days of delivery. The goods must be unused and in their original packaging.",
            None,
            None,
        ],
    },
    "Changes that touch cited passages": {
        "claim": [FARE, OLD],
        "version": [2, 2],
        "changes_value": [True, True],
    },
    "What we believed in March against now": {
        "claim": [FARE],
        "believed": ["verified"],
        "known_now": ["superseded"],
    },
    "Which provider served stale text": {"provider": ["exa"], "url": [POLICY], "owner": ["vendor"]},
    "Runs left open": {
        "job_id": ["mon_1", "run_left_open", "monitor_1"],
        "state": ["open", "open", "stop_accepted"],
    },
    "The source, version and date that govern each claim": {
        "claim": [FARE, NEW, OLD, CARD, FREE, FREE, CUT, CHEAP],
        "verdict": [
            "undetermined",
            "not_yet_effective",
            "verified",
            "verified",
            "unverified",
            "unverified",
            "undetermined",
            "unverified",
        ],
    },
    "When a claim was true": {
        "verdict": ["undetermined", "not_yet_effective", "verified"],
        "valid_from": ["0001-01-01T00:00:00Z", "2026-01-10T09:00:00Z", "2026-03-01T00:00:00Z"],
    },
    "Verified claims whose page is due another look": {
        "claim": [NEW, CARD, CUT],
        "age_days": [73, 73, 31],
    },
    "Saved answers that no longer hold": {"claim": [OLD], "today": ["superseded"]},
    "Changes that were announced before they took effect": {
        "url": [POLICY],
        "days_of_notice": [18],
    },
    "Sources whose latest fetch failed": {"url": [FERRY], "http_status": [503]},
    "Leads that were never fetched": {"url": [FARES, NEWS, f"{FARES}/bikes"]},
    "Citations that wait for a reviewer": {
        "claim": [OLD, OLD, NEW, CUT],
        "url": [POLICY, BLOG, POLICY, ROPE],
    },
    "Verdicts by assurance": {
        "verdict": ["superseded", "superseded", "unverified", "verified", "verified", "verified"],
        "assurance": ["asserted", "reviewed", None, "asserted", "judged", "quoted"],
    },
    "Verified on more than the citer's word": {
        "claim": [CARD, CUT],
        "assurance": ["quoted", "judged"],
    },
    "Citations that a judge disagreed with": {"claim": [CHEAP], "judged_as": ["neutral"]},
    "Invoices that differ from what was recorded": {
        "invoiced_usd": [0.5],
        "recorded_usd": [0.005],
    },
    "A field of the raw response": {
        "first_url": [f"{url}?utm_source=valyu.ai" for url in (POLICY, FARES)]
    },
}


def examples(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / "analysts.md").read_text("utf-8"))


def test_the_schema_reference_is_current_and_its_diagram_names_real_columns(store):
    script = runpy.run_path(str(DOCS / "schema.py"))
    assert (DOCS / "sql.md").read_text("utf-8") == script["reference"](store), "Run `make docs`."
    for view, columns in (end.split(".") for join in script["JOINS"] for end in join):
        store.sql(f"DESCRIBE SELECT {columns} FROM {view}")


def test_every_recipe_has_a_test():
    assert RECIPES.keys() == {*EXPECTED, "Spend by basis"}


@pytest.mark.parametrize("heading", EXPECTED)
def test_a_recipe_gives_its_rows(story, heading):
    rows = jsonable(story.sql(RECIPES[heading]))
    assert {name: [row[name] for row in rows] for name in EXPECTED[heading]} == EXPECTED[heading]


def test_spend_by_basis_keeps_the_unknown_unknown(story):
    rows = [tuple(row.values()) for row in jsonable(story.sql(RECIPES["Spend by basis"]))]
    assert ("brave", "list_price_estimate", 1, 0.005) in rows
    assert ("exa", "provider_reported", 6, 0.52) in rows
    assert {usd for _, basis, _, usd in rows if basis == "unknown"} == {None}


@pytest.mark.parametrize(("old", "zone"), [(True, "Pacific/Kiritimati"), (False, "America/Adak")])
def test_stock_clients_give_the_same_rows_for_every_recipe(story, old, zone):
    with StockClient(story.path / "evidence.duckdb", old=old, zone=zone) as client:
        for query in RECIPES.values():
            same_rows(client, story, query)


def test_the_guides_examples_run(demo_store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".evidence").symlink_to(demo_store.path)
    for line in "".join(examples("sh")).splitlines():
        if line.startswith("evidence-store") and "s3://" not in line:
            Runner(demo_store)(*shlex.split(line)[1:], input="")
    exec(examples("python")[0], names := {})
    with duckdb.connect() as client:
        attached = client.execute(examples("sql")[0]).fetchall()
    assert [row[2] for row in attached] == list(names["frame"].verdict) != []
