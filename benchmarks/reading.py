"""How well pages are read and their versions told apart, beside stock trafilatura and hashing.

EVIDENCE_TEST_DATA=/path/to/data python benchmarks/reading.py
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import eq
from pathlib import Path
from typing import Any, Generic, TypeVar

from evidence_store.intake.warc import read_warc
from evidence_store.models.captures import Capture, Quality, Via
from evidence_store.models.texts import Text
from evidence_store.passages.tokens import fold
from evidence_store.reading import compare, extractor, read

Result = TypeVar("Result")
Label = dict[str, Any]


@dataclass(frozen=True)
class Method(Generic[Result]):
    name: str
    read: Callable[[Capture], Result | None]
    """None when the capture is refused."""
    same: Callable[[Result, Result], bool]
    texts: Callable[[Result], tuple[str, str]] | None = None
    """The whole text and the main text."""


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


def _ours(capture: Capture) -> Text | None:
    reading = read(capture)
    return reading.text if reading.quality is Quality.CONTENT else None


def _stock(capture: Capture) -> str | None:
    import trafilatura

    return trafilatura.extract(capture.body or b"") or None


OURS = Method("ours", _ours, lambda a, b: compare(a, b).same, lambda t: (t.whole, t.main))
STOCK = Method("trafilatura", _stock, eq, lambda text: (text, text))
BYTES = Method("byte hash", lambda capture: capture.body, eq)


def histories(data: Path, method: Method[Any]) -> dict[str, Share]:
    """A refused capture is taken to show no text, which differs from any text."""
    missed, false, recognised, refused = Share(), Share(), Share(), Share()
    previous = None
    for label, capture in _captures(data / "histories"):
        result = method.read(capture)
        if label["kind"] != "content":
            recognised.add(result is None)
            continue
        refused.add(result is None)
        if (changed := label["changed_from_previous"]) is not None:
            same = previous is result or (previous and result and method.same(previous, result))
            (missed if changed else false).add(bool(same) == changed)
        previous = result
    return {
        "changes missed": missed,
        "false changes": false,
        "failed captures recognised": recognised,
        "content refused": refused,
    }


def pages(data: Path, method: Method[Any]) -> dict[str, Share]:
    refused, in_text, in_main, unwanted = Share(), Share(), Share(), Share()
    for label, capture in _saved_pages(data / "pages"):
        result = method.read(capture)
        refused.add(result is None)
        whole, main = map(fold, method.texts(result) if result and method.texts else ("", ""))
        for snippet in map(fold, label["must_have"] or ()):
            in_text.add(snippet in whole)
            in_main.add(snippet in main)
        for snippet in map(fold, label["must_not_have"] or ()):
            unwanted.add(snippet in main)
    return {
        "pages refused": refused,
        "must_have in the text": in_text,
        "must_have in the main text": in_main,
        "must_not_have in the main text": unwanted,
    }


def _labels(folder: Path) -> list[Label]:
    with (folder / "labels.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _captures(folder: Path) -> Iterator[tuple[Label, Capture]]:
    labels = _labels(folder)
    for name in dict.fromkeys(label["file"] for label in labels):
        with (folder / name).open("rb") as stream:
            captures = [item for item in read_warc(stream) if isinstance(item, Capture)]
        yield from zip((label for label in labels if label["file"] == name), captures, strict=True)


def _saved_pages(folder: Path) -> Iterator[tuple[Label, Capture]]:
    for label in _labels(folder):
        body = (folder / label["file"]).read_bytes()
        yield label, Capture(url=label["url"], via=Via.FILE, body=body)


def _our_seconds(captures: list[Capture]) -> float:
    """With dates, and with each capture compared to the one before it from the same URL."""
    start = time.process_time()
    latest: dict[str, Text] = {}
    for capture in captures:
        if text := _ours(capture):
            if capture.url in latest:
                compare(latest[capture.url], text)
            latest = {capture.url: text}
    return time.process_time() - start


def _stock_seconds(captures: list[Capture]) -> float:
    import trafilatura

    start = time.process_time()
    for capture in captures:
        trafilatura.extract(capture.body or b"", with_metadata=True)
    return time.process_time() - start


def _print(title: str, columns: dict[str, dict[str, Share]]) -> None:
    print(f"\n{title:32}" + "".join(f"{name:>20}" for name in columns))
    for row in next(iter(columns.values())):
        print(f"{row:32}" + "".join(f"{column[row]!s:>20}" for column in columns.values()))


def main() -> None:
    folder = os.environ.get("EVIDENCE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        sys.exit("This needs the real-world data: set EVIDENCE_TEST_DATA to its folder.")
    data = Path(folder)
    print(f"Extractor {extractor()}")
    _print("histories/", {m.name: histories(data, m) for m in (OURS, STOCK, BYTES)})
    _print("pages/", {m.name: pages(data, m) for m in (OURS, STOCK)})

    print(f"\n{'CPU seconds, with dates':32}{OURS.name:>20}{STOCK.name:>20}")
    for name, source in (("histories", _captures), ("pages", _saved_pages)):
        captures = [capture for _, capture in source(data / name)]
        print(f"{name + '/':32}{_our_seconds(captures):20.1f}{_stock_seconds(captures):20.1f}")


if __name__ == "__main__":
    main()
