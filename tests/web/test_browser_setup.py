"""What `render_all` says before it starts a browser. The rest is in tests/integration."""

import sys

import pytest

from evidence_store import InputError
from evidence_store.web.browser import render_all
from tests.support.pages import URL


def test_without_playwright_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(InputError, match=r"pip install .\.\[render\]"):
        render_all([URL])


@pytest.mark.parametrize("named", ["", "no-such-browser"])
def test_without_a_browser_it_names_the_variable(monkeypatch, tmp_path, named):
    pytest.importorskip("playwright")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("EVIDENCE_CHROMIUM", named)
    with pytest.raises(InputError, match="EVIDENCE_CHROMIUM"):
        render_all([URL])
