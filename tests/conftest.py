import os
from pathlib import Path

import pytest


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
