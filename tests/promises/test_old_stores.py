"""A store that the first release wrote, in the hands of this one."""

import json
import shutil
import signal
import subprocess
import sys

import pytest

from evidence_store import Store, StoreError
from evidence_store.claims import rejudging
from evidence_store.db import migrations, schema
from evidence_store.intake import reextraction
from tests.audit.tampering import copy_of, messages, tamper
from tests.promises import released_story as story
from tests.promises.conftest import PROJECT
from tests.promises.released_story import CAP, FUND, MARKED, NORWAY, PLAIN, TAIL, WAITING, verdicts
from tests.promises.test_promises import holds_all_of
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

FIXED_BY_OPENING = {PLAIN: "disputed", MARKED: "disputed"}


@pytest.fixture(scope="module")
def told(written):
    return json.loads((written / "told.json").read_text())


@pytest.fixture
def old(written, tmp_path):
    return copy_of(Store(written / "store", actor="alice"), tmp_path / "old")


@pytest.fixture(scope="module")
def upgraded(written, tmp_path_factory):
    store = copy_of(Store(written / "store", actor="alice"), tmp_path_factory.mktemp("up") / "s")
    store.authorities()
    return store


def files(store):
    found = (path for path in store.path.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(store.path): path.read_bytes() for path in found}


def without_index(found):
    return {path: content for path, content in found.items() if path.parts[0] != "index"}


def problems(store, written):
    options = {"against": written / "checkpoint", "key": written / "key"}
    bundle = store.verify(written / "bundle.zip", key=written / "key")
    return store.verify(**options).problems + bundle.problems


def due(store, claim):
    return {caveat.code for caveat in store.govern(claim).due}


def test_the_frozen_sql_is_the_releases(release):
    code = "from evidence_store.storage.schema import *; print(ascii(definitions()))"
    assert release("-c", code).stdout.strip() == ascii(schema.definitions(1))


def test_verify_backup_and_checkpoint_take_it_as_it_is(old, written, tmp_path):
    before = files(old)
    assert problems(old, written) == ()
    assert files(Store(old.backup(tmp_path / "backup").path)) == without_index(before)
    assert old.checkpoint(key=written / "key").note == (written / "checkpoint").read_text("utf-8")
    assert files(old) == before


def test_verify_names_what_an_upgrade_would_replace(old):
    tamper(
        old,
        """
        CREATE OR REPLACE VIEW verdicts AS SELECT 'verified' AS verdict;
        CREATE OR REPLACE MACRO resolver.version() AS 7;
        UPDATE record.anchors SET accepted = true;
        """,
    )
    found = messages(old.verify())
    assert "view main.verdicts was redefined" in found
    assert "macro resolver.version was redefined" in found
    assert "(anchor) does not match its digest" in found
    old.authorities()
    assert "(anchor) does not match its digest" in messages(old.verify())


def test_it_opens_whole_and_says_what_is_due(upgraded, written, told):
    assert verdicts(upgraded) == told["verdicts"] | FIXED_BY_OPENING
    assert holds_all_of(upgraded.history(URL).model_dump(mode="json"), told["history"])
    saved = upgraded.answer(told["answer"]["id"]).model_dump(mode="json")
    assert saved["text"] == told["answer"]["text"]
    status = upgraded.status()
    assert (status.format_version, set(status.due)) == (2, {"judge", "reextract"})
    assert (due(upgraded, CAP), due(upgraded, TAIL)) == ({"judge", "reextract"}, {"reextract"})
    assert "judge" in due(upgraded, FUND)
    assert problems(upgraded, written) == ()


def test_its_tables_become_those_of_a_new_store(upgraded, store):
    query = (
        "SELECT schema_name, table_name, column_name, data_type, is_nullable, comment"
        " FROM duckdb_columns() WHERE database_name = 'evidence'"
        " ORDER BY schema_name, table_name, column_index"
    )
    assert upgraded.sql(query) == store.sql(query)


def test_the_release_refuses_it_once_upgraded(upgraded, release):
    before = files(upgraded)
    code = "from evidence_store.cli import main; main()"
    done = release("-c", code, "--store", upgraded.path, "status")
    assert (done.returncode, files(upgraded)) == (3, before)
    assert "Upgrade evidence-store" in " ".join(done.stderr.split())


def interrupt(*_):
    raise KeyboardInterrupt


def changed(receipt):
    return {change.claim: (change.before, change.verdict) for change in receipt.changes}


def test_judge_and_reextract_fix_its_faults_once(old, written, told):
    judged = changed(old.judge())
    assert judged == {
        CAP: ("verified", "unverified"),
        FUND: ("unverified", "verified"),
        NORWAY: ("unverified", "verified"),
    }
    assert set(old.status().due) == {"reextract"}
    assert changed(old.reextract()) == {TAIL: ("verified", "unverified")}
    assert (old.status().due, due(old, CAP), due(old, TAIL)) == ({}, set(), set())
    assert old.govern(WAITING).verdict == "verified"  # its page was in the inbox

    position = old.status().ledger_position
    assert (old.judge().citations, old.reextract().reread) == (0, 0)
    assert old.status().ledger_position == position
    assert verdicts(old, known_at=told["known_at"]) == told["verdicts"]
    assert problems(old, written) == ()


def test_they_can_be_interrupted_and_run_in_the_other_order(old, told, monkeypatch):
    monkeypatch.setattr(rejudging, "_CITATIONS_AT_ONCE", 3)
    monkeypatch.setattr(reextraction, "_BATCH", 1)
    for command in ("reextract", "judge"):
        before = old.status().due[command]
        with pytest.raises(KeyboardInterrupt):
            getattr(old, command)(progress=interrupt)
        assert 0 < old.status().due[command] < before
        getattr(old, command)()
    fixed = dict.fromkeys([CAP, TAIL], "unverified")
    fixed |= dict.fromkeys([FUND, NORWAY, WAITING], "verified")
    assert verdicts(old) == told["verdicts"] | FIXED_BY_OPENING | fixed


def test_an_erasure_can_be_its_first_write(old, written):
    shutil.rmtree(old.path / "inbox")
    old.erase(story.HELP, reason="Made up.", yes=True)
    assert problems(old, written) == ()


def test_an_upgrade_that_fails_leaves_it_as_it_was(old, monkeypatch):
    before = files(old)
    monkeypatch.setattr(migrations, "script", lambda _: "CREATE TABLE record.new (n INT); FROM no")
    with pytest.raises(StoreError, match="cannot be used"):
        old.sql("SELECT 1")
    assert files(old) == before


KILLED = """
import os, signal, sys
from evidence_store import Store
from evidence_store.db import connections, migrations, writer

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

if sys.argv[2] == "before":
    writer.Writer._plan_merge = die
else:
    upgrade = migrations.upgrade
    migrations.upgrade = lambda *given: (upgrade(*given), setattr(connections, "detach", die))
Store(sys.argv[1]).authorities()
"""


@pytest.mark.parametrize("moment", ["before", "after"])
def test_an_upgrade_that_is_killed_around_its_commit_loses_nothing(old, written, told, moment):
    done = subprocess.run([sys.executable, "-c", KILLED, old.path, moment], check=False)
    assert done.returncode == -signal.SIGKILL
    assert problems(old, written) == ()
    assert (old.verify().records == told["position"]) == (moment == "before")
    assert old.govern(MARKED).verdict == "disputed"


def test_on_read_only_media_every_read_works_and_nothing_is_left(old, written, told, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("a read-only mount needs Linux's mount namespaces")
    before = files(old)
    for name in ("media", "temporary", "out"):
        (tmp_path / name).mkdir()
    module = [sys.executable, "-m", "tests.promises.read_only", tmp_path, written]
    subprocess.run(
        [*private, "env", f"TMPDIR={tmp_path / 'temporary'}", *module], cwd=PROJECT, check=True
    )
    assert json.loads((tmp_path / "out" / "verdicts").read_text()) == (
        told["verdicts"] | FIXED_BY_OPENING
    )
    assert files(Store(tmp_path / "out" / "backup")) == without_index(before)
    assert not list((tmp_path / "temporary").iterdir())


def test_a_page_that_was_given_with_a_route_is_still_found_by_it(old, store):
    assert old.history(f"{URL}#/refunds").snapshots == old.history(URL).snapshots != ()
    see(store, "2026-01-10", page("The start page."))
    assert store.history(f"{URL}#/refunds").snapshots == ()
