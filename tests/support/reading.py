"""Made-up bodies, and short ways to read them."""

from evidence_store.anchoring.document import Document
from evidence_store.anchoring.locating import places
from evidence_store.judging.rules.quoting import quotations
from evidence_store.judging.rules.vetoes import vetoes
from evidence_store.models.captures import Capture, Via
from evidence_store.reading import compare, read

URL = "https://example.org/legal/terms"


def reading(body, content_type="text/html", **fields):
    if isinstance(body, str):
        body = body.encode()
    headers = {"content-type": content_type} if content_type else {}
    return read(Capture(**{"url": URL, "via": Via.FETCH, **fields}, body=body, headers=headers))


def blocks(body, content_type="text/html"):
    return reading(body, content_type).text.blocks


def texts(body, content_type="text/html"):
    return [block.text for block in blocks(body, content_type)]


def main(body, content_type="text/html"):
    return [block.text for block in blocks(body, content_type) if block.main]


def prose(topic, count=6):
    """Enough paragraphs that a page no longer counts as small."""
    return "".join(
        f"<p>Rule {number} on {topic} applies to every parcel that a member hands in at one of our "
        f"depots, and it stays in force until the parcel has been signed for at the other end of "
        f"route {number}, however long the journey takes.</p>"
        for number in range(1, count + 1)
    )


def pdf(*pages, info=""):
    """A PDF from pages of content-stream operators. The fonts are /R, regular, and /B, bold."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
    )
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<<{info}>>",
    ]
    for index, content in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {5 + 2 * index} 0 R"
            f"/Resources<</Font<<{fonts}>>>>>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body, offsets = "%PDF-1.4\n", ""
    for number, source in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{source}\nendobj\n"
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{offsets}"
    trailer = f"trailer\n<</Size {size}/Root 1 0 R/Info 3 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode("latin-1")


def lines(top, *rows, font="R", size=10):
    """Operators that draw rows of text, one below the other."""
    drawn = " T* ".join(f"({row}) Tj" for row in rows)
    return f"BT /{font} {size} Tf {size * 1.2} TL 72 {top} Td {drawn} ET\n"


def document(body, content_type="text/html"):
    return Document(reading(body, content_type).text)


def verifies(claim, body):
    return bool(quotations(document(body), claim))


def is_one_version(before, after):
    return compare(reading(before).text, reading(after).text).same


def held_back(claim, quote, body):
    """The kinds of veto on a citation."""
    page = document(body)
    return {found.kind for found in vetoes(claim, page, places(page, quote)[0], URL)}
