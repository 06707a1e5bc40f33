"""What the benchmarks share: the data, scratch stores, and counting."""

import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evidence_store import Store
from evidence_store.db.database import Database
from evidence_store.formats.warc import read_warc
from evidence_store.intake.pipeline import Item, take_in
from evidence_store.models.captures import Capture, Via

Label = dict[str, Any]


@dataclass
class Share:
    count: int = 0
    total: int = 0

    def add(self, counts: bool) -> None:
        self.count += counts
        self.total += 1

    @property
    def rate(self) -> float:
        return self.count / self.total

    def __str__(self) -> str:
        return f"{self.count}/{self.total} ({self.rate:.1%})"


def data_folder() -> Path:
    folder = os.environ.get("EVIDENCE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        print("Skipped. This needs the real-world data: set EVIDENCE_TEST_DATA to its folder.")
        sys.exit()
    return Path(folder)


def lines(path: Path) -> list[Label]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def captures(data: Path) -> Iterator[tuple[Label, Capture]]:
    """Those of histories/, each with its label."""
    labels = lines(data / "histories/labels.jsonl")
    for name in dict.fromkeys(label["file"] for label in labels):
        with (data / "histories" / name).open("rb") as stream:
            found = [item for item in read_warc(stream) if isinstance(item, Capture)]
        yield from zip((label for label in labels if label["file"] == name), found, strict=True)


def saved_pages(data: Path) -> Iterator[tuple[Label, Capture]]:
    for label in lines(data / "pages/labels.jsonl"):
        body = (data / "pages" / label["file"]).read_bytes()
        yield label, Capture(url=label["url"], via=Via.FILE, body=body)


@contextmanager
def scratch_store(items: Iterable[Item] = ()) -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder:
        take_in(Database.at(Path(folder)), "benchmark", items)
        yield Store(folder, actor="benchmark")


def print_table(title: str, columns: Mapping[str, Mapping[str, object]]) -> None:
    print(f"\n{title:48}" + "".join(f"{name:>22}" for name in columns))
    for row in next(iter(columns.values())):
        print(f"{row:48}" + "".join(f"{found.get(row, '')!s:>22}" for found in columns.values()))
