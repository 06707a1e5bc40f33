import pytest
from evidence_store.cli.site.app import application
from starlette.testclient import TestClient

from tests.support.reviewing import Reviewer


@pytest.fixture
def visit():
    """Makes a client of a store's site, which runs in this process."""
    return lambda store: TestClient(application(store), base_url="http://127.0.0.1:8765")


@pytest.fixture
def dana(store):
    """A reviewer at the `store` fixture's site."""
    return Reviewer(store, "dana")
