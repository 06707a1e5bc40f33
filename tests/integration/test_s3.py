"""`export --parquet s3://...` against rclone's S3 server, on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from evidence_store import Store
from evidence_store.export import tables
from tests.analysts.datasets import assert_mirrors, everything, read
from tests.analysts.story import PRIVATE, SECRET
from tests.support.commands import Runner
from tests.support.pages import page, see

ACCESS, PASSWORD = "made-up-access-key", "made-up-secret-key"


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    """The folder that holds the bucket `made-up`. Only this server is known to the client."""
    search = os.pathsep.join([str(Path(sys.prefix, "rclone", "bin")), os.environ["PATH"]])
    if not (rclone := shutil.which("rclone", path=search)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs rclone 1.65 or later")
    (folder := tmp_path / "served" / "made-up").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    for name in list(os.environ):
        if name.startswith(("AWS_", "BOTO_", "RCLONE_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{address[1]}",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": ACCESS,
        "AWS_SECRET_ACCESS_KEY": PASSWORD,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_MAX_ATTEMPTS": "1",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
    }.items():
        monkeypatch.setenv(name, value)
    options = [f"--addr=127.0.0.1:{address[1]}", f"--auth-key={ACCESS},{PASSWORD}", "--config="]
    with subprocess.Popen([rclone, "serve", "s3", *options, folder.parent]) as server:
        try:
            while not _listens(address):
                assert server.poll() is None, "rclone did not start"
                time.sleep(0.05)
            yield folder
        finally:
            server.terminate()


def _listens(address):
    with suppress(ConnectionRefusedError), socket.create_connection(address):
        return True
    return False


def test_two_stores_share_a_prefix_and_an_erasure_reaches_it(
    bucket, demo_store, tmp_path, monkeypatch
):
    monkeypatch.setattr(tables, "ENTRIES_IN_A_PART", 4)
    dataset, url = bucket / "team" / "evidence", "s3://made-up/team/evidence/"
    store = Store(tmp_path / "other")
    see(store, "2026-01-04", page("We sell rope."))
    see(store, "2026-01-05", page(SECRET), url=PRIVATE)
    for each in (demo_store, store):
        assert Runner(each).json("export", "--parquet", url)["parquet"]["files_written"]
    assert read(dataset, "exports", columns="complete") == [{"complete": True}] * 2
    assert "Zarkov" in everything(dataset)
    assert store.export(parquet=url).parquet.files_written == 0

    store.erase(PRIVATE, reason="Asked to.", yes=True)
    told = store.export(parquet=url).parquet
    assert told.files_removed
    assert told.files_kept > told.files_written
    assert "Zarkov" not in everything(dataset)
    for each in (demo_store, store):
        assert_mirrors(dataset, each)


def test_a_missing_bucket_and_a_wrong_key_name_the_fix(bucket, run, monkeypatch):
    assert "bucket exists" in run("export", "--parquet", "s3://no-such-bucket", status=3).stderr
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "another-made-up-key")
    told = run("export", "--parquet", "s3://made-up", status=3).stderr
    assert "credentials" in told
    assert "another-made-up-key" not in told
    assert list(bucket.parent.rglob("*")) == [bucket]
