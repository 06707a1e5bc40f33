"""The manual's examples run, on the demo's store, and its references are current."""

import re
import shlex

import click
import pytest
from click.testing import CliRunner
from evidence_store.cli import main

from docs.interface import ROOT, commands, files

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These pages' examples need a server or a story of their own, and their own tests run them.
RUN_ELSEWHERE = {
    "guardrails.md",
    "providers.md",
    "cookbook.md",
    "analysts.md",
    "bundles.md",
    "sql.md",
}


def blocks(*languages, skip=()):
    return [
        pytest.param(code, id=f"{page.name}-{n}")
        for page in PAGES
        for n, (language, code) in enumerate(
            re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        )
        if language in languages and page.name not in skip
    ]


@pytest.fixture(autouse=True)
def _in_the_demo(demo_store, monkeypatch, tmp_path):
    monkeypatch.setenv("EVIDENCE_STORE", str(demo_store.path))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", blocks("console", skip=RUN_ELSEWHERE))
def test_a_command_prints_what_is_shown(code):
    typed, *shown = code.splitlines()
    printed = CliRunner().invoke(main, shlex.split(typed)[2:]).stdout
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown)
    assert re.fullmatch(pattern, printed), printed


@pytest.mark.parametrize("code", blocks("python", skip=RUN_ELSEWHERE))
def test_python_runs(code):
    exec(code, names := {})
    assert "Store" in names


@pytest.mark.parametrize("code", blocks("sql", skip=RUN_ELSEWHERE))
def test_sql_gives_rows(demo_store, code):
    assert demo_store.sql(code)


def test_every_command_line_names_real_options():
    code = "".join(block.values[0] for block in blocks("sh", "console", "")).replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ )?evidence-store (\w.*)", code, re.M)
    assert len(lines) > len(commands())
    for line in lines:
        words = shlex.split(line, comments=True)
        command = commands().get(words[0]) or commands()[" ".join(words[:2])]
        known = {flag for p in command.params if isinstance(p, click.Option) for flag in p.opts}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, line


def test_the_references_are_current():
    stale = [
        p.name for p, text in files().items() if not p.exists() or p.read_text("utf-8") != text
    ]
    assert not stale, "Run `make docs`."


def test_every_caveat_is_explained():
    resolver = (ROOT / "schema/resolver/80_verdicts.sql").read_text(encoding="utf-8")
    concepts = (ROOT / "docs/concepts.md").read_text(encoding="utf-8")
    codes = re.findall(r"THEN '(\w+)'\s+END", resolver)
    assert len(codes) > 10
    assert [code for code in codes if f"`{code}`" not in concepts] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
