"""Bodies that are stored as differences: none is lost with its base, and none outlives erasure."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from evidence_store import Store, StoreError
from evidence_store.db import objects as objects_module
from evidence_store.db.database import Database
from evidence_store.db.objects import Objects, compressed
from evidence_store.db.records import sha256
from tests.audit.tampering import copy_of, messages, places_of
from tests.audit.test_erase import DYING, WHY
from tests.support.pages import URL, ingest, page, see, warc

MARKER = "zq7quokka41"
MIRROR = "https://mirror.example/terms"


def version(n, filler=0):
    noise = random.Random(filler).randbytes(2000).hex()
    return page(f"The fee is {n} crowns.", f"<!-- {MARKER if n == 1 else ''} {noise} -->").encode()


def capture(n, url=URL):
    return url, f"2026-01-{n:02}", version(n)


NAMES = BASE, SECOND, THIRD, FOURTH = [sha256(version(n)) for n in (1, 2, 3, 4)]


def bases(store):
    objects = Objects(store.path)
    return {name: objects.base_of(name) for name in objects.names()}


def snapshot_of(store, name, url=URL):
    return store.sql("SELECT id FROM snapshots WHERE sha256 = ? AND url = ?", [name, url])[0]["id"]


@pytest.fixture(scope="module")
def _watched(new_store):
    store = new_store()
    ingest(store, warc(capture(1), capture(2), capture(3)))
    ingest(store, warc(capture(4), capture(3, MIRROR)))
    return store


@pytest.fixture
def store(_watched, tmp_path):
    return copy_of(_watched, tmp_path / "store")


def test_later_bodies_are_deltas_and_every_copy_has_them(store, tmp_path):
    assert bases(store) == {BASE: None, SECOND: BASE, THIRD: BASE, FOURTH: BASE}
    assert Objects(store.path).path(FOURTH).stat().st_size < len(compressed(version(4))) / 10
    assert Store(store.backup(tmp_path / "backup").path).verify().ok
    store.export(warc=tmp_path / "all.warc")
    assert all(version(n) in (tmp_path / "all.warc").read_bytes() for n in (1, 2, 3, 4))


def test_a_new_base_follows_a_redesign_or_enough_deltas(tmp_path, monkeypatch):
    monkeypatch.setattr(objects_module, "BODIES_PER_BASE", 3)
    objects, names = Objects(tmp_path), []
    for body in [*map(version, range(5)), version(5, filler=1), version(6, filler=1)]:
        objects.add(sha256(body), body, compressed(body), names)
        names.append(sha256(body))
        assert objects.get(names[-1]) == body
    found = [(base := objects.base_of(name)) and names.index(base) for name in names]
    assert found == [None, 0, 0, None, 3, None, 5]


@pytest.mark.skipif(not shutil.which("zstd"), reason="needs the zstd program")
def test_the_manuals_recipe_gives_each_body_back(store):
    manual = (Path(__file__).parents[2] / "docs/storage.md").read_text()
    [recipe] = re.findall(r"```bash\n(body\(\).*?)```", manual, re.DOTALL)
    for name in NAMES:
        environment = os.environ | {"SHA256": name}
        printed = subprocess.check_output(["bash", "-ec", recipe], cwd=store.path, env=environment)
        assert sha256(printed) == name


@pytest.mark.parametrize("fault", ["is missing", "cannot be decompressed", "is its own base"])
def test_a_lost_base_is_named_and_ingesting_again_fixes_it(store, fault):
    objects = Objects(store.path)
    path = objects.path(BASE)
    path.write_bytes(objects.path(SECOND).read_bytes() if "own" in fault else b"not zstd")
    if fault == "is missing":
        path.unlink()
    assert f"{objects.path(SECOND)} needs its base, and {path} {fault}" in messages(store.verify())
    ingest(store, warc(capture(2), capture(5)))
    assert {problem.id for problem in store.verify().problems} == {
        snapshot_of(store, name) for name in (BASE, THIRD, FOURTH)
    }
    ingest(store, warc(capture(1)))
    assert store.verify().ok


def test_erasing_a_base_leaves_its_deltas_whole_and_none_of_its_bytes(store):
    assert places_of(MARKER, store) == {f"objects/{BASE[:2]}/{BASE}.zst"}
    store.erase(snapshot_of(store, BASE), **WHY, yes=True)
    assert bases(store) == {SECOND: None, THIRD: SECOND, FOURTH: SECOND}
    assert (places_of(MARKER, store), store.verify().ok) == (set(), True)


def test_a_delta_that_only_another_source_has_outlives_its_base(store):
    store.erase(snapshot_of(store, THIRD), **WHY, yes=True)
    store.erase(URL, **WHY, yes=True)
    assert (bases(store), store.verify().ok) == ({THIRD: None}, True)


def test_what_a_killed_write_left_is_never_a_base_and_goes_with_its_own(store):
    objects, (lost, kept, gone) = Objects(store.path), (version(5, 1), version(6, 1), version(7))
    for body, earlier in [(lost, []), (kept, [sha256(lost)]), (gone, [BASE])]:
        objects.add(sha256(body), body, compressed(body), earlier)
    see(store, "2026-02-01", kept, url=MIRROR)
    store.erase(URL, **WHY, yes=True)
    assert bases(store) == {THIRD: None, sha256(lost): None, sha256(kept): None}


def test_a_reader_who_has_the_delta_but_not_yet_its_base_survives_the_erasure(store, monkeypatch):
    read_bytes, objects = Path.read_bytes, Database.at(store.path).objects

    def erasing_first(path):
        if path == objects.path(BASE):
            monkeypatch.undo()
            store.erase(snapshot_of(store, BASE), **WHY, yes=True)
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", erasing_first)
    assert objects.get(FOURTH) == version(4)
    assert not objects.path(BASE).exists()


@pytest.mark.slow
def test_a_kill_at_any_step_of_erasing_a_base_loses_no_delta(store, tmp_path):
    target = snapshot_of(store, BASE)
    for step in range(99):
        copy = copy_of(store, tmp_path / str(step))
        ended = subprocess.run([sys.executable, "-c", DYING, copy.path, target, str(step)])
        assert Store(copy.backup(tmp_path / f"backup{step}").path).verify().ok
        copy.erase(target, **WHY, yes=True)
        assert (bases(copy).keys(), places_of(MARKER, copy)) == ({*NAMES} - {BASE}, set())
        assert copy.verify().ok
        if ended.returncode != -signal.SIGKILL:
            break
    assert (ended.returncode, step > len(NAMES)) == (0, True)


def test_a_lost_base_is_not_erased_while_others_would_need_it_back(store):
    Objects(store.path).path(BASE).unlink()
    with pytest.raises(StoreError, match="Restore it first"):
        store.erase(snapshot_of(store, BASE), **WHY, yes=True)
    ingest(store, warc(capture(1)))
    store.erase(snapshot_of(store, BASE), **WHY, yes=True)
    assert (places_of(MARKER, store), store.verify().ok) == (set(), True)
