import pytest

from evidence_store.intake import fetching
from evidence_store.web.archives import session
from tests.support.archive import Archive


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that were to be waited for an archive."""
    asked = []
    monkeypatch.setattr(fetching, "PLAYBACK_DELAY_SECONDS", 0)
    monkeypatch.setattr(session, "sleep", asked.append)
    monkeypatch.setattr(session, "_listed_at", {})
    return asked


@pytest.fixture
def archive(server):
    return Archive(server)
