"""Our text of every real HTML page, against what Chromium shows of it.

EVIDENCE_TEST_DATA=/path/to/data python -m benchmarks.rendering [--list] [--keep FOLDER]

Chromium runs no script and loads nothing but the page. trafilatura says which of the sentences
that it shows are main text, so neither side of the truth comes from our reader.
"""

import argparse
import json
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, Route, sync_playwright

from benchmarks.common import Share, captures, data_folder, print_table, saved_pages
from evidence_store.anchoring.document import Document
from evidence_store.judging.rules.quoting import quotations
from evidence_store.language.sentences import sentences
from evidence_store.models.captures import Capture, Quality, Via
from evidence_store.reading import read
from evidence_store.reading.html.extract import trafilatura
from evidence_store.reading.typography import ends_sentence, ends_with_colon, tidy

ALONE = "shown sentences that verify alone"
WHOLE = "alone, or with their row or lead-in"
UNSHOWN = "verifying sentences that are not shown"
_FEWEST_WORDS = 4
_ADDRESS = "http://page.invalid/"

# Struck-out text is not what a page says, and capitals that a style makes are not its spelling.
# A link's note for screen readers is hidden by a linked sheet, which is not loaded here.
_SHOWN = """() => {
    const all = [...document.querySelectorAll("body *")];
    const unsaid = all.filter(e => {
        const style = getComputedStyle(e);
        return e.tagName == "NOSCRIPT" || style.textDecorationLine.includes("line-through")
            || e.matches("a .sr-only");
    });
    for (const e of unsaid) e.style.setProperty("display", "none", "important");
    for (const e of [document.body, ...all])
        e.style?.setProperty("text-transform", "none", "important");
    const rows = [...document.querySelectorAll("tr")].map(row => row.innerText);
    return [document.body.innerText, rows];
}"""


class Rendering(NamedTuple):
    shown: str
    rows: list[str]
    main: str


def html_captures(data: Path) -> Iterator[tuple[str, str, Capture]]:
    """Each with its folder and its name."""
    for label, capture in saved_pages(data):
        yield "pages/", label["file"], capture
    for label, capture in captures(data):
        if label["kind"] == "content" and "html" in label["content_type"]:
            yield "histories/", f"{label['file']} {label['captured_at']}", capture
    for path in sorted((data / "documents").glob("*.html")):
        capture = Capture(url="https://documents.example/", via=Via.FILE, body=path.read_bytes())
        yield "documents/", path.name, capture


def render(page: Page, body: bytes, encoding: str) -> Rendering:
    kind = f"text/html; charset={encoding}"
    served: list[bool] = []

    def answer(route: Route) -> None:
        if route.request.url == _ADDRESS and not served:
            served.append(True)
            route.fulfill(body=body, content_type=kind)
        elif route.request.is_navigation_request():
            route.fulfill(status=204)  # a refresh then leaves the page where it is
        else:
            route.abort()

    page.route("**/*", answer)
    page.goto(_ADDRESS, timeout=300_000)
    shown, rows = page.evaluate(_SHOWN)
    page.unroute_all(behavior="ignoreErrors")
    return Rendering(shown, rows, trafilatura.extract(body, include_comments=False) or "")


def renderings(held: Iterable[tuple[Capture, str]], keep: Path | None) -> Iterator[Rendering]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        screen = {"width": 1280, "height": 800}
        page = browser.new_context(
            java_script_enabled=False, offline=True, viewport=screen
        ).new_page()
        for capture, encoding in held:
            kept = keep and keep / sha256(capture.body or b"").hexdigest()
            if kept and kept.exists():
                yield Rendering(*json.loads(kept.read_text()))
                continue
            rendering = render(page, capture.body or b"", encoding)
            if kept:
                kept.write_text(json.dumps(rendering))
            yield rendering


def _bare(text: str) -> str:
    """`innerText` does not tell raised digits from others, nor cells from words."""
    return "".join(
        unicodedata.normalize("NFKC", tidy(text)).replace("|", "").replace("^", "").split()
    )


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each with all from the last colon before it, since a list's item is only half a sentence."""
    led: list[str] = []
    for line in filter(None, map(tidy, re.split(r"[\n\t]", text))):
        *_, last = found = [line[start:end] for start, end in sentences(line)]
        yield from ((sentence, "\n".join([*led, line])) for sentence in found)
        if ends_with_colon(line) and not (led and not ends_sentence(led[-1])):
            led = [last]
        elif led:
            led.append(line)


def _is_statement(text: str) -> bool:
    words = len(text.split()) + sum(character > "\u3000" for character in text) // 2
    return (
        words >= _FEWEST_WORDS
        and ends_sentence(text)
        and not re.search(r"(?:[?？]|\.\.)\W*$", text)
    )


def compare(page: Document, rendering: Rendering) -> Iterator[tuple[str, bool, str]]:
    """For each sentence: the figure that it belongs to, and whether it counts there."""
    main, shown = _bare(rendering.main), _bare(rendering.shown)
    for sentence, led in dict(_sentences(rendering.shown)).items():
        if _is_statement(sentence) and _bare(sentence) in main:
            yield ALONE, (alone := bool(quotations(page, sentence))), sentence
            wholes = chain([led], (row for row in rendering.rows if sentence in tidy(row)))
            yield WHOLE, alone or any(quotations(page, whole) for whole in wholes), sentence
    for sentence in dict.fromkeys(s.text for s in page.sentences if s.block.main):
        if _is_statement(sentence) and quotations(page, sentence):
            yield UNSHOWN, _bare(sentence) not in shown, sentence


def measure(
    pages: Iterable[tuple[str, str, Capture]], keep: Path | None = None, listing: bool = False
) -> dict[str, dict[str, Share]]:
    figures: dict[str, dict[str, Share]] = defaultdict(lambda: defaultdict(Share))
    held = [(folder, name, capture, read(capture)) for folder, name, capture in pages]
    rendered = renderings(((c, reading.encoding or "utf-8") for _, _, c, reading in held), keep)
    for (folder, name, _, reading), rendering in zip(held, rendered, strict=True):
        assert reading.text and reading.quality is Quality.CONTENT, f"{name}: {reading.reason}"
        for figure, counts, sentence in compare(Document(reading.text), rendering):
            figures[folder][figure].add(counts)
            figures["all"][figure].add(counts)
            if listing and (figure, counts) in ((WHOLE, False), (UNSHOWN, True)):
                print("missed" if figure == WHOLE else "unshown", name, sentence, sep="\t")
    return {
        **{name: each for name, each in figures.items() if name != "all"},
        "all": figures["all"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true", help="print each sentence that differs")
    parser.add_argument("--keep", type=Path, help="a folder to keep the renderings in")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    print_table(
        "Against Chromium", measure(html_captures(data_folder()), options.keep, options.list)
    )


if __name__ == "__main__":
    main()
