"""`reextract` on what the first release misread."""

from functools import reduce
from pathlib import Path

import pytest

from evidence_store import Store
from tests.cases.test_cases import HERE, step
from tests.promises.released_cases import FALSE, cases, url_of

pytestmark = pytest.mark.slow


def test_false_versions_and_false_quotations_go(release, tmp_path):
    done = release(Path(__file__).with_name("released_cases.py"), tmp_path, HERE)
    assert done.returncode == 0, done.stderr
    store = Store(tmp_path, actor="alice")
    claims = {claim for claim, _ in FALSE.values()}
    verified = "SELECT claim FROM verdicts WHERE verdict = 'verified'"
    assert {row["claim"] for row in store.sql(verified)} >= claims - {FALSE["icon-cells"][0]}

    assert {change.claim for change in store.reextract().changes} >= claims - {
        FALSE["icon-cells"][0]
    }

    assert store.sql(verified) == []
    for case in cases(HERE):
        if case["command"][0] == "history":
            history = store.history(url_of(case)).model_dump(mode="json")
            for path, allowed in case["expect"].items():
                assert reduce(step, path.split("."), history) in allowed, case["kind"]
    assert store.verify().ok
