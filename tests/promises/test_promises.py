"""Programs and stores from an earlier release go on working."""

import json
import zipfile

import pytest

from evidence_store import Store
from evidence_store.db import schema
from tests.promises.pin import HERE, answers, interface


@pytest.fixture(autouse=True)
def _no_default_key(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


def unpacked(version, folder):
    with zipfile.ZipFile(HERE / f"format-{version}.zip") as archive:
        archive.extractall(folder)
    return Store(folder / "store", actor="alice")


def holds_all_of(now, then):
    """A later release may add fields."""
    if isinstance(then, dict):
        return all(holds_all_of(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds_all_of, now, then))
    return now == then


def test_the_public_interface_is_pinned(store):
    pinned, found = set((HERE / "interface.txt").read_text().splitlines()), interface(store)
    # A call that gave a required argument still works once that argument has a default.
    kept = found | {line.partition(" = ")[0] + ")" for line in found if " = " in line}
    assert not pinned - kept, "These are promised, and must stay."
    assert not found - pinned, "Pin these with `python -m tests.promises.pin`."


@pytest.mark.parametrize("version", range(1, schema.FORMAT_VERSION + 1))
def test_a_store_of_each_format_opens_verifies_and_answers_alike(tmp_path, version):
    store = unpacked(version, tmp_path)
    assert holds_all_of(answers(store), json.loads((tmp_path / "answers.json").read_text()))
    assert store.authority("new.example", tier="official").added
    assert store.verify(against=tmp_path / "checkpoint").problems == ()
