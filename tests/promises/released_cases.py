"""The first release runs this: it takes in the small cases, and records their claims."""

import json
import sys
from pathlib import Path

from evidence_store import Store
from tests.support.pages import ingest

FALSE = {
    "crossed-item": ("It includes phone support on working days.", "Phone support on working days"),
    "math-twice": ("A client may retry 55 times an hour.",) * 2,
    "pdf-unseen-text": ("The slip fee is 80 euros.",) * 2,
    "shadow-dom": ("The limit is 10 seats.",) * 2,
    "css-string": ("Every order gets a lifetime warranty.",) * 2,
    "icon-cells": ("Basic has the audit log.", "Audit log"),
}


def cases(folder):
    found = map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())
    return [case for case in found if case["area"] == "reading"]


def url_of(case):
    return f"https://shop.example/{case['kind']}"


if __name__ == "__main__":
    store, folder = Store(sys.argv[1], actor="alice"), Path(sys.argv[2])
    for case in cases(folder):
        for file in case["files"]:
            body = (folder / file["path"]).read_bytes()
            ingest(store, body, url=url_of(case), fetched_at=file["fetched_at"])
        if case["kind"] in FALSE:
            claim, quote = FALSE[case["kind"]]
            store.cite(claim, url=url_of(case), quote=quote, as_of=case["files"][0]["fetched_at"])
