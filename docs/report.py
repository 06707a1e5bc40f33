"""Draws report.png: the top of a report on the demo's made-up story. Run by `make picture`."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from evidence_store.cli.demo import OLD, record_story
from PIL import Image
from playwright.sync_api import sync_playwright

from evidence_store import Store

WIDTH = 900


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("This needs Chromium on the PATH.")
    with tempfile.TemporaryDirectory() as folder:
        record_story(store := Store(folder, actor="demo-agent"))
        html = store.report(OLD, as_of="2026-02-20").html
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-lcd-text"])
        tab = browser.new_page(viewport={"width": WIDTH, "height": 900})
        tab.set_content(html.replace("report on a claim", "report on a claim · a made-up story"))
        height = tab.locator(".source table").first.evaluate("e => e.getBoundingClientRect().top")
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": height}
        picture = Image.open(io.BytesIO(tab.screenshot(full_page=True, clip=clip)))
    # A palette makes the file less than half the size.
    small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    small.save(Path(__file__).with_suffix(".png"), optimize=True)


if __name__ == "__main__":
    main()
