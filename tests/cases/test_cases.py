"""Small inputs that were once misread. All are made up and model-labelled."""

import json
from functools import reduce
from pathlib import Path

import pytest

from tests.support.pages import ingest, warc

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text("utf-8").splitlines()]


def step(value, name):
    return value[int(name)] if isinstance(value, list) else value and value.get(name)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(store, run, case):
    captures = [
        (
            f["url"],
            f["fetched_at"],
            (HERE / f["path"]).read_bytes(),
            200,
            {"Content-Type": f["content_type"]},
        )
        for f in case["files"]
    ]
    for capture in captures:
        ingest(store, warc(capture))
    for words in case["before"]:
        run(*words)
    result = run.json(*case["command"], status=None)
    for path, allowed in case["expect"].items():
        assert reduce(step, path.split("."), result) in allowed, case["why"]
