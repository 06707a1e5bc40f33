import shutil

import pytest
from playwright.sync_api import sync_playwright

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


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.fail("These tests need Chromium on the PATH. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
