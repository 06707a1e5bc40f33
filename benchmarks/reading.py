"""How well pages are read and their versions told apart, beside stock trafilatura and hashing.

EVIDENCE_TEST_DATA=/path/to/data python -m benchmarks.reading
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from operator import eq
from pathlib import Path
from typing import Any, Generic, TypeVar

from benchmarks.common import Share, captures, data_folder, print_table, saved_pages
from evidence_store.language.tokens import fold
from evidence_store.models.captures import Capture, Quality
from evidence_store.models.texts import Text
from evidence_store.reading import compare, extractor, read

Result = TypeVar("Result")


@dataclass(frozen=True)
class Method(Generic[Result]):
    name: str
    read: Callable[[Capture], Result | None]
    """None when the capture is refused."""
    same: Callable[[Result, Result], bool]
    texts: Callable[[Result], tuple[str, str]] | None = None
    """The whole text and the main text."""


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
    for label, capture in captures(data):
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
    for label, capture in saved_pages(data):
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


def main() -> None:
    data = data_folder()
    print(f"Extractor {extractor()}")
    print_table("histories/", {m.name: histories(data, m) for m in (OURS, STOCK, BYTES)})
    print_table("pages/", {m.name: pages(data, m) for m in (OURS, STOCK)})

    print(f"\n{'CPU seconds, with dates':48}{OURS.name:>22}{STOCK.name:>22}")
    for name, source in (("histories", captures), ("pages", saved_pages)):
        held = [capture for _, capture in source(data)]
        print(f"{name + '/':48}{_our_seconds(held):22.1f}{_stock_seconds(held):22.1f}")


if __name__ == "__main__":
    main()
