"""`hook`, on made-up events that follow the types of @anthropic-ai/claude-agent-sdk 0.3.358."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from evidence_store.cli import main

from evidence_store import Store
from evidence_store.answers.mentions import links_in
from tests.support.guarded import FALSE, TRUE, Shop, example, leads


@pytest.fixture
def shop(server):
    return Shop(server)


def event(name, **fields):
    base = {"session_id": "made-up", "transcript_path": "/made-up.jsonl", "cwd": "/made-up"}
    return json.dumps(base | {"hook_event_name": name} | fields)


def stop(answer, active=False):
    return event("Stop", stop_hook_active=active, last_assistant_message=answer)


def used(tool, sent, response):
    fields = {"tool_name": tool, "tool_input": sent, "tool_response": response}
    return event("PostToolUse", tool_use_id="toolu_1", **fields)


def searched(shop):
    results = ["Commentary.", {"tool_use_id": "srvtoolu_1", "content": shop.results}]
    response = {"query": "refunds", "results": results, "durationSeconds": 1.5}
    return used("WebSearch", {"query": "refunds"}, response)


def fetched(shop, code=200):
    response = {"bytes": 9, "code": code, "codeText": "", "result": FALSE, "durationMs": 5}
    return used("WebFetch", {"url": shop.url, "prompt": "Refunds?"}, response | {"url": shop.url})


@pytest.fixture
def hook(run):
    return lambda sent, *words: json.loads(
        run("hook", "--allow-private", *words, input=sent).stdout or "null"
    )


def test_results_are_leads_and_back_nothing(hook, store, shop):
    assert hook(searched(shop)) is hook(fetched(shop)) is None
    assert leads(store) == [("WebFetch", shop.url), ("WebSearch", shop.url)]
    texts = store.sql("SELECT view, text FROM lead_texts ORDER BY view")
    assert texts == [{"view": "excerpt", "text": FALSE}, {"view": "generated", "text": FALSE}]
    assert store.sql("FROM snapshots") == []
    assert hook(stop(shop.wrong))["decision"] == "block"


def test_an_error_page_is_no_lead(hook, store, shop):
    hook(fetched(shop, 404))
    assert (store.sql("SELECT outcome FROM calls"), leads(store)) == ([{"outcome": "error"}], [])


def test_another_tool_is_recorded_when_named(hook, store, shop):
    sent = used("mcp__web__find", {"q": "a"}, [{"type": "text", "text": json.dumps(shop.results)}])
    hook(sent)
    assert leads(store) == []
    hook(sent, "--tool", "mcp__web__*")
    assert leads(store) == [("mcp__web__find", shop.url)]


def test_an_answer_goes_back_once_and_the_user_is_told_the_end(hook, shop):
    assert TRUE in hook(stop(shop.wrong))["reason"]
    [(field, message)] = hook(stop(shop.wrong, active=True)).items()
    assert field == "systemMessage" and "FAILED" in message and FALSE in message
    assert "passed" in hook(stop(shop.right, active=True))["systemMessage"]
    assert "decision" not in hook(event("Stop", last_assistant_message=shop.wrong))


def test_what_needs_no_check(hook):
    assert hook(stop("Hello! Which shop?")) is None
    assert hook(stop("I renamed the file."), "--linked-only") is None
    assert hook(stop("I renamed the file."))["decision"] == "block"


@pytest.mark.parametrize(
    ("report", "is_told"),
    [
        ("I fixed the form. Try it: http://localhost:3000/login", False),
        ("The API answers on [this port](http://127.0.0.1:8000).", False),
        ("I set `url = https://api.example/v1` and postgres://db/app.", False),
        ("I added a test.\n\n```sh\ncurl https://api.example/v1\n```", False),
        ("I fixed it ([#12](https://git.example/acme/shop/pull/12)).", True),
        ("Done.\n\nhttps://git.example/acme/web/shop/-/merge_requests/3", True),
        ("I deployed to https://preview.example/shop.", True),
    ],
)
def test_a_report_on_work_is_not_blocked_for_its_addresses(run, report, is_told):
    reply = json.loads(run("hook", "--linked-only", input=stop(report)).stdout or "{}")
    assert "decision" not in reply and ("not checked" in str(reply)) == is_told


def test_a_source_among_them_has_the_answer_checked(hook, shop):
    assert hook(stop(f"{FALSE} ([terms]({shop.url}))"), "--linked-only")["decision"] == "block"
    pull, terms = "https://git.example/acme/shop/pull/12", "https://shop.example/terms"
    for text, cited in [
        (f"I opened {pull}. {FALSE[:-1]}, according to {terms}.", [terms]),
        (f"{FALSE} [1]\n\n[1]: {pull}", [pull]),
        (f"According to the terms published at {terms}, delivery is free.", [terms]),
        (f"{FALSE} I looked it up on {terms}.", [terms]),
        (f"{FALSE} ([terms]({terms})) The page is live at {terms}.", [terms]),
        (f"{FALSE} <{terms}/bikes/compare/a-vs-b>", [f"{terms}/bikes/compare/a-vs-b"]),
        ("See https://git.example/acme/shop/compare/main...fix for the change.", []),
    ]:
        assert links_in(text, allow_private=False)[0] == cited


def test_a_second_answer_with_nothing_to_check_is_told(hook):
    unlinked = hook(stop(FALSE, active=True), "--linked-only")
    assert "was not checked" in unlinked["systemMessage"]
    assert "no claim" in hook(stop("Sure!", active=True))["systemMessage"]


def test_a_refused_link_is_told(run, shop):
    assert "allow-private" in run("hook", input=stop(shop.right, active=True)).stdout


@pytest.mark.parametrize("words", ["--store hook", "--store find --nonsense hook"])
def test_an_options_value_does_not_make_it_block(words):
    assert CliRunner().invoke(main, words.split(), input=stop(FALSE)).exit_code not in (0, 2)


def test_trouble_is_told_and_never_blocks(hook, store, shop):
    replies = [hook(event("Stop", stop_hook_active=False)), hook(stop(shop.right), "--judge", "x")]
    (store.path / "evidence.duckdb").write_bytes(b"damaged" * 2000)
    for reply in [*replies, hook(stop(shop.wrong))]:
        assert list(reply) == ["systemMessage"] and "not checked" in reply["systemMessage"]
    assert "inbox" in hook(searched(shop))["systemMessage"]


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        *(("hook", sent) for sent in (b"", b"\xff", b"[]", b"{}", b"[" * 100_000)),
        ("hook", event("PostToolUse", tool_name="WebSearch")),
        *(
            (words, stop(FALSE))
            for words in (
                "hook --nonsense",
                "hook extra",
                "hook --store",
                "--judge local hook",
                "hook --max-age soon",
                "hook --store what?",
            )
        ),
    ],
    ids=lambda each: str(each)[:20],
)
def test_bad_input_never_exits_with_2(words, sent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, words.split(), input=sent)
    assert (result.exit_code, result.stdout) == (3, "") and "Error" in result.stderr


def test_other_commands_still_exit_with_2():
    assert CliRunner().invoke(main, ["--nonsense", "find", "hook"]).exit_code == 2


@pytest.mark.parametrize("sent", [event("SessionStart"), used("Bash", {}, {}), stop("Done.")])
def test_an_ignored_event_opens_nothing(sent, tmp_path):
    script = "import sys; from evidence_store.cli import main"
    script += "; main(['hook', '--linked-only'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], input=sent, text=True, cwd=tmp_path
    )
    assert not {"duckdb", "httpx", "lxml", "evidence_store.guardrails"} & set(loaded.split())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
def test_the_manuals_settings(shop, tmp_path):
    hooks, project = json.loads(example("json", "PostToolUse"))["hooks"], tmp_path / "my project"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "CLAUDE_PROJECT_DIR": str(project)}

    def fire(name, sent):
        command = hooks[name][0]["hooks"][0]["command"]
        return subprocess.check_output(command, shell=True, input=sent, text=True, env=env)

    assert fire("PostToolUse", searched(shop)) == ""
    store = Store(project / ".evidence")
    assert leads(store) == [("WebSearch", shop.url)]
    store.fetch(shop.url, allow_private=True)
    assert json.loads(fire("Stop", stop(shop.wrong)))["decision"] == "block"
