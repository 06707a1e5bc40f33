"""Real pages, fetched plainly and rendered: is their wording one version?

EVIDENCE_TEST_DATA=/path/to/data python -m benchmarks.browser [--list] [--every N] [--keep FOLDER]

Each page is served on loopback, and its own scripts run. No other name resolves, and every other
path is a 404, so it has no linked sheets, scripts or pictures.
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Share, data_folder, print_table
from benchmarks.rendering import html_captures
from evidence_store.models.captures import Capture
from evidence_store.models.texts import Text, Visibility
from evidence_store.reading import compare, read
from tests.support.browsing import SITE, Web, typed
from tests.support.server import Server


def pages(data: Path) -> Iterator[tuple[str, Capture]]:
    """Of a history, only the last."""
    found = {folder + name.split()[0]: capture for folder, name, capture in html_captures(data)}
    return iter(found.items())


def rendered(capture: Capture, encoding: str) -> Capture:
    with Server() as public, Server() as private:
        web = Web(public, private)
        web.routes["/terms"] = typed(f"text/html; charset={encoding}", capture.body)
        made: Capture = web.render(url=f"{SITE}/terms", timeout=30)
        return made


def _verifiable(text: Text) -> set[str]:
    return {b.text for b in text.blocks if b.main and b.visibility is Visibility.VISIBLE}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true", help="print what differs")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--keep", type=Path, help="a folder to keep the renderings in")
    options = parser.parse_args()
    figures: dict[str, Share] = defaultdict(Share)
    seconds, pictures = [], []
    for name, capture in list(pages(data_folder()))[:: options.every]:
        plain = read(capture)
        kept = options.keep and options.keep / name.replace("/", "-")
        if kept and kept.exists():
            made = Capture.model_validate_json(kept.read_bytes())
        else:
            start = time.monotonic()
            made = rendered(capture, plain.encoding or "utf-8")
            seconds.append(time.monotonic() - start)
            if kept:
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_text(made.model_dump_json())
        text = read(made).text
        figures["rendered"].add(bool(text))
        if not (text and plain.text):
            print(name, made.error, sep="\t")
            continue
        pictures.append(len(made.screenshot or b""))
        changes = compare(plain.text, text).changes
        figures["one version with the plain fetch"].add(not changes)
        withheld = _verifiable(plain.text) - _verifiable(text)
        for block in _verifiable(plain.text):
            figures["visible blocks that stay so"].add(block not in withheld)
        if options.list and (changes or withheld):
            print(f"{name}: {len(changes)} changes, {len(withheld)} withheld", flush=True)
            for change in changes[:3]:
                print(f"  {change.kind}: {change.before!r:.110} -> {change.after!r:.110}")
    print_table("Rendered against fetched", {"all": figures})
    print(f"Median screenshot: {statistics.median(pictures) / 1000:.0f} kB")
    if seconds:
        print(f"Median time: {statistics.median(seconds):.1f} s")


if __name__ == "__main__":
    main()
