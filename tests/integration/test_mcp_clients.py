"""Real clients, and the server on each major version of the SDK. Needs `make mcp-clients`."""

import json
import os
import secrets
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.mcp import over_http
from tests.support.pages import URL, page, see
from tests.support.server import Reply

SCRIPTS = Path(__file__).with_name("mcp_clients")
VENV = Path(__file__).parents[2] / ".venv"
PLAIN, ADAPTERS = VENV / "mcp-plain/bin", VENV / "mcp-adapters/bin"

OLD = "You can return goods within 30 days of delivery."
NEW = "You can return goods within 14 days of delivery."
CLAIM = "The refund window is 14 days."
REFUSED = ("cite", {"claim": CLAIM, "url": URL, "quote": NEW.replace("14", "15")})
# Each call, with words that its reply must have.
CALLS = [
    (REFUSED, NEW),
    (("cite", {"claim": CLAIM, "url": URL, "quote": NEW}), '"counts":true'),
    (("govern", {"claim": CLAIM}), '"verdict":"verified"'),
    (("govern", {"claim": CLAIM, "asof": "2020-01-01"}), "no 'asof'"),
    (("check", {"claims": [{"claim": CLAIM, "url": URL}], "save": True}), '"ok":true'),
    (("check", {"text": f"{OLD} <{URL}>"}), '"ok":false'),
    (("find", {"text": "returning goods"}), "within"),
    (("read", {"url": URL}), NEW),
    (("history", {"url": URL}), '"version":2'),
    (("diff", {"url": URL}), OLD),
    (("record", {"response": {"requestId": "made-up", "results": []}}), '"added"'),
    (("sql", {"query": "SELECT 1 AS n, NULL AS nothing"}), '{"n":1,"nothing":null}'),
]
MODES = pytest.mark.parametrize("options", [(), ("--brief",)], ids=["full", "brief"])


@pytest.fixture
def shop(store):
    see(store, "2026-01-10", page(OLD))
    see(store, "2026-03-10", page(NEW))
    store.find("goods")
    return store


def run(words, job, **settings):
    # Nothing of ours is passed on, so no key, proxy or tracing.
    env = {"PATH": os.environ["PATH"], "JOB": json.dumps(job), "LANGSMITH_TRACING": "false"}
    done = subprocess.run(words, env=env, capture_output=True, text=True, timeout=180, **settings)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def typescript(job):
    script = (SCRIPTS / "typescript.mjs").read_text()
    return run(["node", "--input-type=module"], job, input=script, cwd=VENV / "mcp-typescript")


def langchain(job):
    return run([ADAPTERS / "python", SCRIPTS / "with_langchain.py"], job)


def stdio(installed, store, *options):
    words = ["mcp", "--store", str(store.path), *options]
    return {"command": str(installed / "evidence-store"), "args": words}


def make_the_calls(client, server):
    replies = client({"server": server, "calls": [call for call, _ in CALLS]})
    for (call, words), reply in zip(CALLS, replies, strict=True):
        assert words in reply, call


def test_the_two_installs_have_different_sdks():
    script = "from importlib.metadata import version; print(version('mcp')[0])"
    assert [run([each / "python", "-c", script], None) for each in (ADAPTERS, PLAIN)] == [1, 2]


@MODES
@pytest.mark.parametrize(("client", "installed"), [(typescript, PLAIN), (langchain, ADAPTERS)])
def test_on_stdio(shop, client, installed, options):
    make_the_calls(client, stdio(installed, shop, *options))


@pytest.mark.parametrize(("client", "installed"), [(typescript, ADAPTERS), (langchain, PLAIN)])
def test_over_http(shop, tmp_path, client, installed):
    token, tokens = secrets.token_hex(24), tmp_path / "tokens.txt"
    tokens.write_text(f"agent {token}")
    with over_http(shop, tokens, command=[installed / "evidence-store"]) as url:
        signed = {"Authorization": f"Bearer {token}"}
        make_the_calls(client, {"url": url, "headers": signed})
        statuses = [
            httpx.post(url, json=body, headers=headers, trust_env=False).status_code
            for body, headers in [
                ({}, {}),
                ({}, signed | {"Host": "other.example"}),
                ({}, signed | {"Origin": "https://other.example"}),
                ({"a": "x" * 5_000_000}, signed),
            ]
        ]
    assert statuses == [401, 421, 403, 413]


@MODES
def test_google_genai_sends_every_tool_and_passes_on_a_refusal(shop, server, options):
    sent = []

    def model(request):
        sent.append(json.loads(request.body))
        call = {"functionCall": {"name": REFUSED[0], "args": REFUSED[1]}}
        content = {"role": "model", "parts": [call if len(sent) == 1 else {"text": "Done."}]}
        body = json.dumps({"candidates": [{"content": content}]})
        return Reply(body, headers={"Content-Type": "application/json"})

    server.routes["/v1/models/made-up:generateContent"] = model
    powers = [f"--allow={p}" for p in ("add_page", "signoff", "authority", "search", "erase")]
    job = {"server": stdio(ADAPTERS, shop, *powers, *options), "model_url": server.url()}
    assert run([ADAPTERS / "python", SCRIPTS / "with_genai.py"], job) == "Done."
    declared = {each["name"] for tool in sent[0]["tools"] for each in tool["functionDeclarations"]}
    assert {"check", "cite", "erase"} <= declared
    assert NEW in json.dumps(sent[1]["contents"][-1])
