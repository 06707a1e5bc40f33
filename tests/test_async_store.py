"""`AsyncStore`."""

import asyncio
import inspect
import pydoc
import subprocess
import sys
import threading

import pytest
import requests

from docs.interface import ROOT, methods
from evidence_store import AsyncStore, Store, StoreMissingError
from tests.providers.made_up import fixture
from tests.support.guarded import TRUE, example
from tests.support.pages import page
from tests.support.server import Reply


@pytest.mark.parametrize("name", sorted(methods().keys() - {"wrap", "arecord"}))
def test_it_has_each_method_of_store(name):
    assert hasattr(AsyncStore, name), f"Add {name} to the list in api/asynchronous.py."
    ours, theirs = getattr(AsyncStore, name), getattr(Store, name)
    assert inspect.iscoroutinefunction(ours)
    assert (inspect.signature(ours), ours.__doc__) == (inspect.signature(theirs), theirs.__doc__)


def test_help_and_the_constructor():
    assert inspect.signature(AsyncStore) == inspect.signature(Store)
    assert "async govern(" in pydoc.plain(pydoc.render_doc(AsyncStore))


def test_errors_are_stores(tmp_path):
    with pytest.raises(StoreMissingError):
        asyncio.run(AsyncStore(tmp_path / "none").govern(TRUE))


def test_the_loop_runs_meanwhile_and_a_cancelled_write_finishes(store, server):
    asked, answer, written = threading.Event(), threading.Event(), threading.Event()
    server.routes["/terms"] = lambda _: asked.set() or (answer.wait() and Reply(page(TRUE)))
    ours = AsyncStore(store.path)

    async def cancel():
        fetch = ours.fetch(
            server.url("/terms"), allow_private=True, progress=lambda *_: written.set()
        )
        task = asyncio.create_task(fetch)
        await asyncio.to_thread(asked.wait)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        answer.set()
        await asyncio.to_thread(written.wait)
        while not await ours.sql("FROM snapshots"):
            pass
        return await ours.govern(TRUE)

    assert asyncio.run(cancel()).verdict == "verified"


def test_it_wraps_a_requests_session(store, server):
    json = {"Content-Type": "application/json"}
    server.routes["/search"] = Reply(fixture("exa-search").payload, headers=json)
    with AsyncStore(store.path).wrap(requests.Session()) as session:
        assert session.post(server.url("/search"), json={"query": "fares"}).json()["results"]
    assert store.sql("SELECT provider, query FROM calls") == [{"provider": "exa", "query": "fares"}]


def test_the_manuals_example(demo_store, monkeypatch):
    monkeypatch.setenv("EVIDENCE_STORE", str(demo_store.path))
    exec(example("python", "AsyncStore"), names := {})
    assert "restocking" in names["hits"][0].model_dump_json()


@pytest.mark.slow
def test_a_type_checker_sees_arguments_and_results():
    pytest.importorskip("mypy")
    code = """
from evidence_store import AsyncStore
async def main() -> None:
    reveal_type(await AsyncStore().govern("a", as_of="2026-03-01"))
    await AsyncStore().sql("a", output="pandas")
    await AsyncStore().find("a", limit="ten")
"""
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file=",
        "--follow-imports=silent",
        "-c",
        code,
    ]
    said = subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout
    assert "claims.Ruling" in said and '"limit"' in said and "Found 1 error" in said
