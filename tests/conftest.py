import gc
import os
import shutil
from pathlib import Path

import pytest
from evidence_store.cli.demo import record_story
from hypothesis import settings

from evidence_store import Store
from evidence_store.db import connections
from tests.support.commands import Runner
from tests.support.server import Server

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker("data")
    gc.freeze()  # or each collection walks all the libraries that the tests import


@pytest.fixture(autouse=True, scope="session")
def _no_settings_of_the_user(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ:
            if name in (
                "EVIDENCE_STORE",
                "EVIDENCE_ACTOR",
                "EVIDENCE_JUDGE",
                "EVIDENCE_NOTIFY",
                "EVIDENCE_PROXY",
                "EVIDENCE_ARCHIVES",
            ) or name.endswith("_KEY"):
                patch.delenv(name)
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real pages, responses and claims, which is not part of the project."""
    folder = os.environ.get("EVIDENCE_TEST_DATA")
    if folder and Path(folder).is_dir():
        return Path(folder).resolve()
    reason = "needs the real-world data: set EVIDENCE_TEST_DATA to its folder"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def new_store(tmp_path_factory):
    """Makes empty stores, as copies of one, which is quicker than creating each."""
    empty = tmp_path_factory.mktemp("empty")
    connections.create(empty / "evidence.duckdb", "alice")

    def make(folder=None):
        folder = folder or tmp_path_factory.mktemp("store")
        return Store(shutil.copytree(empty, folder, dirs_exist_ok=True), actor="alice")

    return make


@pytest.fixture
def store(new_store, tmp_path):
    return new_store(tmp_path / "store")


@pytest.fixture(scope="session")
def _demo_folder(new_store):
    store = Store(new_store().path, actor="demo-agent")
    record_story(store)
    return store.path


@pytest.fixture
def demo_store(_demo_folder, tmp_path):
    """A copy of the demo's made-up story."""
    return Store(shutil.copytree(_demo_folder, tmp_path / "demo"), actor="alice")


@pytest.fixture
def run(store):
    """Runs `evidence-store` on the `store` fixture."""
    return Runner(store)


@pytest.fixture
def server():
    with Server() as server:
        yield server
