"""What all commands have in common, and the demo."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from evidence_store.cli import main
from evidence_store.cli.demo import OLD, POLICY

from docs.interface import ROOT, commands
from evidence_store import InputError, Store
from evidence_store.times import by_end_of, from_start_of
from tests.support.clients import StockClient
from tests.support.commands import COMMAND, Runner
from tests.support.pages import URL, page, see


@pytest.mark.slow
def test_the_demo_tells_its_story_and_its_next_commands_work(tmp_path):
    shown = CliRunner().invoke(main, ["demo", "--store", tmp_path / "demo"]).stdout
    assert "made up" in shown.splitlines()[0]
    verdicts = [line.split()[0] for line in shown.splitlines() if line.partition(" ")[0].isupper()]
    assert verdicts == ["VERIFIED", "NOT_YET_EFFECTIVE", "SUPERSEDED", "UNVERIFIED"]
    assert "lead_differs" in shown
    run = Runner(Store(tmp_path / "demo"))
    for line in shown.partition("Try next:\n")[2].splitlines()[1:]:
        assert run(*shlex.split(line)[1:]).stdout
    assert "not empty" in run("demo", status=2).stderr


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_in_any_folder(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "tests")
    )
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", installed]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    folders = {"evidence_store": "", "cli": "cli", "schema": "schema", "sample_data": "sample_data"}
    for folder, inside in folders.items():
        for path in (source / folder).rglob("*.*"):
            shipped = installed / "evidence_store" / inside / path.relative_to(source / folder)
            assert shipped.exists() or path.suffix in (".pyc", ".md"), path
    environment = os.environ | {"PYTHONPATH": str(installed), "TMPDIR": str(tmp_path)}
    command = [installed / "bin/evidence-store", "demo", "--json"]
    told = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))
    assert told["rulings"][0]["verdict"] == "verified"


@pytest.mark.parametrize("old", [True, False], ids=["1.4", "current"])
def test_the_command_python_and_a_stock_client_agree(demo_store, old):
    printed = Runner(demo_store).json("govern", OLD, "--as-of", "2026-03-01", status=1)
    ruling = demo_store.govern(OLD, as_of="2026-03-01", known_at=printed["known_at"])
    assert printed == ruling.model_dump(mode="json")
    with StockClient(
        demo_store.path / "evidence.duckdb", old=old, zone="Pacific/Auckland"
    ) as client:
        query = "SELECT verdict, url, version FROM governing(as_of := '{}') LIMIT 1"
        assert client(query.format("2026-03-01")) == [[ruling.verdict, POLICY, 2]]
        assert client(query.format("2026-02-28")) == [["verified", POLICY, 1]]


def test_assertions_and_corrections_from_the_command_line(store, run):
    snapshot = see(store, "2026-01-10", page(quote := "Refunds take 30 days."))
    cited = run.json("cite", "It is 30 days.", "--url", URL, "--quote", quote)
    run("effective", snapshot[:12], "--from", "1 June 2025", "--reason", "Archived")
    run("authority", "add", "shop.example", "--tier", "Official", "--issuer", "Shop")
    assert "Shop" in run("authority", "list").stdout
    run("signoff", cited["id"], "--actor", "bob")
    run("govern", cited["claim_id"], "--as-of", "2025-07-01", "--require-review")
    replaced = run.json("supersede", URL, "--by", "new.example", "--from", "2026-02-01")
    run("govern", cited["id"], status=1)
    run("retract", replaced["id"], "--reason", "Withdrawn")
    run("govern", cited["id"])


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["govern", "A claim.", "--as-of", "03/01/2026"], 2, "2026-01-03"),
        (["govern", "A claim.", "--max-age", "soon"], 2, "30d"),
        (["govern", "A claim.", "--min-authority", "best"], 2, "original, official"),
        (["govern", "claim_abcdef12"], 2, "no claim"),
        (["history", "file:///notes.txt"], 2, "not a web address"),
        (["text", URL], 2, "Fetch it"),
        (["retract", "cite_abcdef12", "--reason", "x"], 2, "Check the id"),
        (["sql", "SELEKT"], 2, "SELEKT"),
        (["history", URL, "--store", "nowhere"], 3, "There is no store"),
    ],
)
def test_an_error_names_its_cause_in_words_and_in_json(run, words, status, message):
    assert message in run(*words, status=status).stderr
    assert message in run.json(*words, status=status)["error"]["message"]


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-01T09:30:00Z",
        "2026-03-01 09:30",
        "2026-03-01T10:30+01:00",
        "1 March 2026 09:30 UTC",
        "March 1, 2026 at 9:30 am",
        "Sun, 01 Mar 2026 09:30:00 GMT",
        "1 March 2026 04:30 -05:00",
    ],
)
def test_times_as_people_type_them(typed):
    assert by_end_of(typed) == from_start_of(typed) == datetime(2026, 3, 1, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "typed", ["03/01/2026", "March 2026", "2026-02-30", "1 March 2026 25:00", ""]
)
def test_what_is_not_one_time_is_refused(typed):
    with pytest.raises(InputError):
        by_end_of(typed)


def test_captured_text_stays_text_in_the_terminal(store, run):
    hostile = "Refunds \x1b[2J\x9b31m\x07 take '); DROP TABLE x; -- 30 days."
    see(store, "2026-01-10", hostile, headers={"Content-Type": "text/plain; charset=utf-8"})
    store.cite(
        claim := "It is\x1b]0;x\x07\nVERIFIED 30 days.", url=URL, quote="30 days", confirm="x"
    )
    for words in (["text", URL], ["govern", claim], ["find", "refunds"], ["sql", "FROM claims"]):
        for form in ([], ["--json"]):
            done = subprocess.run(
                [*COMMAND, "--store", store.path, *words, *form], capture_output=True
            )
            printed = done.stdout.decode()
            assert "30 days" in printed
            assert not set(printed) & set("\x1b\x9b\x07")
            assert "\nVERIFIED 30" not in printed


def test_every_command_has_help_with_an_example_and_the_rest_works():
    runner = CliRunner()
    for name in commands():
        assert (
            f"Example:\n    evidence-store {name}"
            in runner.invoke(main, [*name.split(), "-h"]).stdout
        )
    assert "version" in runner.invoke(main, ["--version"]).stdout
    typing = {"COMP_WORDS": "evidence-store gov", "COMP_CWORD": "1"}
    typing["_EVIDENCE_STORE_COMPLETE"] = "bash_complete"
    assert "govern" in runner.invoke(main, env=typing, prog_name="evidence-store").stdout


def test_asking_loads_nothing_heavy(demo_store):
    script = f"import sys, evidence_store as e; e.Store(sys.argv[1]).govern({OLD!r})"
    script += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, demo_store.path], text=True)
    assert not {"httpx", "lxml", "trafilatura", "tantivy", "jinja2", "mcp"} & set(loaded.split())
