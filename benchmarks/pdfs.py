"""The real PDFs against their rendered pages, and our tables against pdfplumber's.

pdf_labels.jsonl says what stands at each place that `pdf_places` chose. It holds only hashes of the
wording, so a sentence is first looked for by its hash, and then put to `quotations`.
"""

import io
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import product
from pathlib import Path

import pdfplumber

from benchmarks.common import Label, Share, data_folder, lines, print_table
from evidence_store.anchoring.document import Document
from evidence_store.judging.rules.quoting import quotations
from evidence_store.language.tokens import fold, tokens
from evidence_store.models.captures import Capture, Via
from evidence_store.models.texts import Block, BlockKind, Text, Visibility
from evidence_store.reading import read
from tests.support import pdfs

Cells = tuple[str, ...]


def digest(wording: str) -> str:
    return sha256(" | ".join(map(fold, wording.split("|"))).encode()).hexdigest()[:16]


def text_of(body: bytes) -> Text:
    text = read(Capture(url="https://example.org/a.pdf", via=Via.FILE, body=body)).text
    assert text
    return text


def rows_of(text: Text) -> list[Block]:
    """Those that may verify."""
    rows = (block for block in text.blocks if block.kind is BlockKind.ROW)
    return [row for row in rows if row.main and row.visibility is Visibility.VISIBLE]


def wordings(text: Text, label: Label) -> Iterator[str]:
    """What might be the labelled row or sentence."""
    if label["kind"] == "row":
        for row in rows_of(text):
            if row.page == label["page"] and digest(row.table_header or "") == label["header"]:
                yield row.text
        return
    for block in text.blocks:
        if block.page and block.page <= label["page"]:
            found = tokens(block.text)
            for first, last in zip(found, found[label["tokens"] - 1 :], strict=False):
                yield block.text[first.start : last.end]


def verifies(text: Text, label: Label) -> bool:
    claims = (wording for wording in wordings(text, label) if digest(wording) == label["hash"])
    return any(quotations(Document(text), claim) for claim in claims)


def squeezed(cells: Iterable[str | None]) -> Cells:
    return tuple("".join((cell or "").split()).rstrip(".") for cell in cells)


def our_rows(body: bytes) -> Counter[Cells]:
    return Counter(squeezed(row.text.split("|")) for row in rows_of(text_of(body)))


def plumber_rows(body: bytes, across: str = "lines", down: str = "lines") -> Counter[Cells]:
    settings = {"horizontal_strategy": across, "vertical_strategy": down}
    with pdfplumber.open(io.BytesIO(body)) as pdf:
        tables = [table for page in pdf.pages for table in page.extract_tables(settings)]
    return Counter(squeezed(row) for table in tables for row in table if any(row))


def real_file(body: bytes, labels: list[Label]) -> dict[str, object]:
    text = text_of(body)
    shares = {"sentence": Share(), "row": Share()}
    for label in labels:
        if label["kind"] in shares:
            shares[label["kind"]].add(verifies(text, label))
    start = time.process_time()
    ours = our_rows(body)
    middle = time.process_time()
    theirs = plumber_rows(body)
    return {
        "Sampled sentences that verify": shares["sentence"] if shares["sentence"].total else "",
        "Sampled rows that verify, under their header": shares["row"]
        if shares["row"].total
        else "",
        "Our rows": ours.total(),
        "Of those, the same cells as in pdfplumber": (ours & theirs).total(),
        "CPU seconds, all of our reading": f"{middle - start:.2f}",
        "CPU seconds, pdfplumber's tables": f"{time.process_time() - middle:.2f}",
    }


def made_up_tables(lines: str) -> dict[str, object]:
    """pdfplumber gets whichever of its settings is best for each table."""
    ours, theirs, wrong = Share(), Share(), 0
    shapes = product((pdfs.PLAIN, pdfs.WRAPPED), ("cells", "lines", "columns"), (0, 0.5, 1))
    for rows, order, align in shapes:
        body = pdfs.document(pdfs.table(rows, order=order, align=align, lines=lines))
        truth, found = Counter(map(squeezed, rows)), our_rows(body)
        tries = (plumber_rows(body, *how) for how in product(("lines", "text"), repeat=2))
        best = max(tries, key=lambda rows: (rows & truth).total())
        wrong += (found - truth).total()
        for row in truth:
            ours.add(row in found)
            theirs.add(row in best)
    return {"Rows right": ours, "Rows wrong": wrong, "Rows right in pdfplumber": theirs}


def main() -> None:
    folder = data_folder() / "documents"
    labels = lines(Path(__file__).with_name("pdf_labels.jsonl"))
    print_table(
        "Real PDFs",
        {
            name.removesuffix(".pdf"): real_file(
                (folder / name).read_bytes(), [label for label in labels if label["file"] == name]
            )
            for name in dict.fromkeys(label["file"] for label in labels)
        },
    )
    kinds = {"grid": "|-", "lines across": "-", "lines down": "|^", "shaded": "#", "bare": ""}
    print_table("Made-up tables", {name: made_up_tables(lines) for name, lines in kinds.items()})


if __name__ == "__main__":
    main()
