"""What a process remembers of a store never outlives the truth."""

import shutil
import subprocess
import sys

import pytest

from evidence_store.db import _cache
from evidence_store.db.database import Database
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

THIRTY = "You can return goods within 30 days of delivery."
NEVER = "We never take back goods that were on sale."
CLAIM = "Goods can be returned for 30 days."


def verdict(store, claim=CLAIM):
    """Asked often enough for every column to be remembered."""
    [only] = {store.govern(claim).verdict for _ in range(5)}
    return only


def elsewhere(store, call):
    code = f"import sys, evidence_store; evidence_store.Store(sys.argv[1]).{call}"
    subprocess.run([sys.executable, "-c", code, store.path], check=True)


@pytest.fixture
def cited(store):
    see(store, "2026-01-10", page(THIRTY, NEVER))
    store.cite(CLAIM, url=URL, quote=THIRTY)
    return store


def test_what_another_process_records_or_erases_is_seen_at_once(cited):
    assert verdict(cited) == verdict(cited, NEVER) == "verified"
    elsewhere(cited, f"cite({CLAIM!r}, url={URL!r}, quote={NEVER!r}, contradicts=True)")
    assert verdict(cited) == "disputed"
    elsewhere(cited, f"erase({URL!r}, reason='A made-up request', yes=True)")
    assert cited.locate(THIRTY, url=URL).status == "no_snapshot"
    assert verdict(cited, NEVER) == "no_evidence"


def test_another_history_in_the_same_folder_is_read_afresh(cited, tmp_path):
    other = type(cited)(shutil.copytree(cited.path, tmp_path / "other"))
    other.cite(CLAIM, url=URL, quote=NEVER, contradicts=True)
    for n in range(8):
        cited.authority(f"site{n}.example", tier="official")
        other.authority(f"site{n}.example", tier="official")
    assert verdict(cited) == "verified"
    shutil.copy(other.path / "evidence.duckdb", cited.path)
    assert verdict(cited) == "disputed"


def test_a_write_that_is_only_tried_leaves_no_trace(cited):
    database = Database.at(cited.path)
    assert verdict(cited) == "verified"
    with database.trying("alice") as writer:
        rule = {"id": "auth_1", "prefix": "shop.example", "tier": "excluded"}
        writer.append("authority", "auth_1", authorities=rule)
        for _ in range(5):
            assert writer.entries("authorities", "id", ["auth_1"]) == {writer.up_to}
    cited.authority("shop.example", tier="original")
    assert cited.govern(CLAIM).governing.authority == "original"


def test_a_locator_finds_what_a_scan_does_however_it_has_grown(store):
    database, prefixes = Database.at(store.path), {}
    for step in (40, 1, 1, 3, 1, 30, 1, 1):
        with database.writing("alice") as writer:
            for _ in range(step):
                rule = {"id": f"auth_{writer.up_to}", "prefix": f"bücher{writer.up_to % 7}.example"}
                writer.append("authority", rule["id"], authorities=rule | {"tier": "official"})
                prefixes.setdefault(rule["prefix"], set()).add(writer.up_to)
        with database.reading() as reader:
            assert {p: reader.entries("authorities", "prefix", [p]) for p in prefixes} == prefixes
            assert reader.entries("authorities", "prefix", None) == set().union(*prefixes.values())
            assert reader.entries("authorities", "prefix", ["other.example"]) == set()


def test_values_with_one_hash_are_told_apart(store):
    seen, n = {}, 0
    while (hashed := _cache._hashed(url := f"https://shop.example/{n}")) not in seen:
        seen[hashed], n = url, n + 1
    see(store, "2026-01-10", page(THIRTY), url=url)
    see(store, "2026-01-10", page(NEVER), url=seen[hashed])
    assert {store.locate(THIRTY, url=seen[hashed]).status for _ in range(5)} == {"absent"}
