import threading

import pytest

from tests.calls.wire import KEY


@pytest.fixture
def silence():
    """A route that does not answer before the test is over."""
    over = threading.Event()
    yield lambda request: over.wait() and []
    over.set()


@pytest.fixture
def providers(server, monkeypatch):
    """The loopback server, standing in for every provider that `search` knows."""
    for name in ("EXA", "VALYU", "PARALLEL", "PERPLEXITY"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
        monkeypatch.setenv(f"{name}_BASE_URL", server.url())
    return server
