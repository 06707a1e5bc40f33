"""Made-up PDFs with more in them than text, and what can be asked of their reading."""

from evidence_store.anchoring.document import Document
from evidence_store.judging.rules.quoting import quotations
from tests.support.reading import reading

FONTS = {
    "R": "/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding",
    "B": "/Subtype/Type1/BaseFont/Helvetica-Bold",
}
PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def document(*pages, objects=(), catalog="", page="", resources="", fonts=None, trailer=""):
    """`objects` are numbered from 3. `page` and `resources` are entries that every page gets."""
    named = "".join(f"/{k}<</Type/Font{font}>>" for k, font in (FONTS | (fonts or {})).items())
    first = 3 + len(objects)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(pages)))
    sources = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        *objects,
    ]
    for content in pages:
        sources += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(sources) + 2} 0 R"
            f"/Resources<</Font<<{named}>>{resources}>>{page}>>",
            stream(content),
        ]
    body, offsets = "%PDF-1.7\n", ""
    for number, source in enumerate(sources, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{source}\nendobj\n"
    size = len(sources) + 1
    end = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}{end}".encode("latin-1")


def at(x, y, *rows, font="R", size=10, step=12):
    """Operators that draw rows of text, one below the other."""
    return "".join(
        f"BT /{font} {size} Tf {x} {y - step * index} Td ({row}) Tj ET\n"
        for index, row in enumerate(rows)
        if row
    )


def box(x, y, width, height, grey=1):
    return f"q {grey} g {x} {y} {width} {height} re f Q\n"


def line(x0, y0, x1, y1):
    return f"{x0} {y0} m {x1} {y1} l S\n"


def read(body):
    return reading(body, "application/pdf")


def blocks(body):
    result = read(body)
    assert result.text, result.reason
    return result.text.blocks


def shown(body):
    """The main text that may verify."""
    return [b.text for b in blocks(body) if b.main and b.visibility == "visible"]


def having(visibility, body):
    return [block.text for block in blocks(body) if block.visibility == visibility]


def verifies(body, claim):
    return bool(quotations(Document(read(body).text), claim))


XS = (72, 200, 290, 350, 470)
HEADER = ["Company", "Town", "Staff", "Note"]
PLAIN = [
    HEADER,
    ["Alder Mills", "Northby", "140", "Final"],
    ["Birch Foods", "Eastby", "35", ""],
    ["iTools", "", "71", "pending"],
    ["Dale Glass", "n/a", "", "Final"],
]
WRAPPED = [
    HEADER,
    ["Alder Mills and Partners\nHoldings", "Northby", "140", "Final"],
    ["Birch Foods", "Eastby", "35", "closed until the spring\nseason begins\nagain"],
    ["iTools", "", "71", "pending"],
    ["Dale Glass", "Southby", "12", ""],
]


def table(rows, *, order="cells", align=0.0, lines="", padding=6, top=700):
    """`align` is 0 for cells set to the top of their row, and 1 for the bottom."""
    drawn, rules, y = [], "", top
    for number, row in enumerate(rows):
        cells = [cell.split("\n") for cell in row]
        height = max(map(len, cells))
        for x, cell in zip(XS, cells, strict=False):
            first = y - 12 * align * (height - len(cell))
            font = "B" if row is HEADER else "R"
            drawn += [(x, first - 12 * n, text, font) for n, text in enumerate(cell)]
        upper, y = y + 9 + padding / 2, y - 12 * height - padding
        lower = y + 9 + padding / 2
        if "-" in lines or ("^" in lines and number == 0):
            rules += line(68, upper, 466, upper) + line(68, lower, 466, lower)
        if "|" in lines:
            rules += "".join(line(x - 4, upper, x - 4, lower) for x in XS)
        if "#" in lines and number % 2:
            rules += box(68, lower, 398, upper - lower, 0.9)
    keys = {"cells": lambda _: 0, "lines": lambda d: (-d[1], d[0]), "columns": lambda d: d[0]}
    return rules + "".join(at(x, y, t, font=f) for x, y, t, f in sorted(drawn, key=keys[order]))
