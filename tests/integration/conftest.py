import pytest

from tests.support.browsing import Web
from tests.support.server import Server


@pytest.fixture(scope="module")
def shared_web():
    """For a page that is rendered once, and looked at by many tests."""
    with Server() as public, Server() as private:
        yield Web(public, private)


@pytest.fixture
def web():
    with Server() as public, Server() as private:
        yield Web(public, private)
