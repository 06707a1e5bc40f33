import pytest

from evidence_store.export import tables
from tests.analysts.story import tell


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    """Shared, so only for reading."""
    return tell(tmp_path_factory.mktemp("story"))


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(tables, "ENTRIES_IN_A_PART", 40)
