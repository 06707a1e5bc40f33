import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

RELEASE = "ba7405983ce5"
PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """Runs Python with the first release in place of this one."""
    folder = tmp_path_factory.mktemp("release")
    inside = ["cli", "schema", "sample_data"]
    archive = ["git", "archive", RELEASE, "evidence_store", "tests/support", *inside]
    try:
        packed = subprocess.run(archive, cwd=PROJECT, capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs git and commit {RELEASE}")
    subprocess.run(["tar", "-x"], input=packed, cwd=folder, check=True)
    for name in inside:
        shutil.move(folder / name, folder / "evidence_store")
    paths = [str(folder), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]

    def run(*arguments):
        # Without `site`, an editable install cannot put today's modules in the release's place.
        return subprocess.run(
            [sys.executable, "-S", "-P", *arguments],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def written(release, tmp_path_factory):
    """The folder in which the release wrote its story. Use a copy of the store."""
    folder = tmp_path_factory.mktemp("written")
    done = release(Path(__file__).with_name("released_story.py"), folder)
    assert done.returncode == 0, done.stderr
    return folder
