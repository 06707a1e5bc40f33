"""Small inputs that were once misread. All are made up and model-labelled."""

import json
from functools import reduce
from pathlib import Path

import pytest

from tests.support.pages import ingest, warc

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(store, run, case):
    for file in case["files"]:
        html = (HERE / file["path"]).read_text("utf-8")
        headers = {"Content-Type": file["content_type"]}
        ingest(store, warc((file["url"], file["fetched_at"], html, 200, headers)))
    for words in case["before"]:
        run(*words)
    result = run.json(*case["command"], status=None)
    for path, allowed in case["expect"].items():
        assert reduce(dict.get, path.split("."), result) in allowed, case["why"]
