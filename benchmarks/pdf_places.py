"""Seeded places on the rendered pages of the real PDFs, chosen without our reader.

`python -m benchmarks.pdf_places FOLDER` draws each place on a picture of its page.
"""

import random
import sys
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import ImageDraw

from benchmarks.common import data_folder

COUNTS = {
    "federal-register.pdf": 30,
    "two-column-paper.pdf": 16,
    "right-to-left.pdf": 5,
    "layoff-notices.pdf": 16,
    "wrapped-cells.pdf": 13,
}
SCALE = 2


def places(path: Path, count: int) -> list[tuple[int, int, int]]:
    """The page and point of dark pixels, on pages drawn with nothing but their text."""
    ink = []
    for number, page in enumerate(pdfium.PdfDocument(path), 1):
        for thing in page.get_objects():
            raw.FPDFPageObj_SetIsActive(thing, thing.type == raw.FPDF_PAGEOBJ_TEXT)
        picture = page.render(grayscale=True).to_pil()
        ink += [
            (number, index % picture.width, index // picture.width)
            for index, shade in enumerate(picture.tobytes())
            if shade < 128
        ]
    return sorted(random.Random(path.name).sample(ink, count))


def main() -> None:
    for name, count in COUNTS.items():
        path = data_folder() / "documents" / name
        chosen = places(path, count)
        print(name, chosen)
        for number in {page for page, _, _ in chosen}:
            picture = pdfium.PdfDocument(path)[number - 1].render(SCALE).to_pil()
            for x, y in ((x * SCALE, y * SCALE) for page, x, y in chosen if page == number):
                ImageDraw.Draw(picture).circle((x, y), 9, outline="red", width=2)
            picture.save(Path(sys.argv[1]) / f"{path.stem}-{number}.png")


if __name__ == "__main__":
    main()
