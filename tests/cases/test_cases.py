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
    for file in case["files"]:
        content = (HERE / file["path"]).read_bytes()
        if file["url"]:
            headers = {"Content-Type": file["content_type"]}
            content = warc((file["url"], file["fetched_at"], content, 200, headers))
        ingest(store, content)
    for words in case["before"]:
        run(*words)
    result = run.json(*case["command"], status=None)
    for path, allowed in case["expect"].items():
        assert reduce(step, path.split("."), result) in allowed, case["why"]
