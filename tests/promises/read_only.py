"""Uses an old store through a read-only mount. It runs in a mount namespace of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from evidence_store import Store, StoreError
from tests.promises.released_story import MARKED, NEW, SHIPS, verdicts
from tests.support.pages import URL


def use(folder, written):
    subprocess.run(["mount", "--bind", "-o", "ro", folder / "old", folder / "media"], check=True)
    store, out, key = Store(folder / "media", actor="alice"), folder / "out", written / "key"
    told = json.loads((written / "told.json").read_text())
    (out / "verdicts").write_text(json.dumps(verdicts(store)))
    status = store.status()
    assert (status.format_version, status.ledger_position) == (1, told["position"])
    assert store.find("liability cap").hits
    assert len(store.history(URL).versions) == 2
    assert store.sql("FROM governing()")
    assert store.sql_bounded("FROM verdicts").rows
    assert store.check(text=f"{NEW} [1]\n\n[1]: {URL}").ok
    assert store.check([{"claim": "It delivers to Norway.", "url": URL, "quote": SHIPS}]).claims
    store.report(told["answer"]["id"], output=out / "report.html")
    store.export(duckdb=out / "export.duckdb")
    store.export(parquet=out / "parquet")
    store.export(warc=out / "export.warc.gz")
    store.backup(out / "backup")
    assert store.checkpoint(key=key).note == (written / "checkpoint").read_text("utf-8")
    store.bundle(MARKED, out / "bundle.zip", key=key)
    assert store.verify(out / "bundle.zip", key=key).problems == ()
    assert store.verify(against=written / "checkpoint", key=key).problems == ()
    with pytest.raises(StoreError, match="is read-only"):
        store.authority("shop.example", tier="official")

    Store(folder / "old", actor="bob").authority("shop.example", tier="official")
    assert (store.status().format_version, len(store.authorities())) == (2, 1)


if __name__ == "__main__":
    use(*map(Path, sys.argv[1:]))
