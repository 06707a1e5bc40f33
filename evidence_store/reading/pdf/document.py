"""The steps of reading a PDF, in order."""

from collections.abc import Iterable, Iterator

from evidence_store.language.marks import MARK
from evidence_store.models.texts import Text
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.outline import first_heading, outline
from evidence_store.reading.paging import margin_drafts
from evidence_store.reading.pdf.hyphens import resolve_hyphens
from evidence_store.reading.pdf.layout import lay_out
from evidence_store.reading.pdf.pages import PdfPage, metadata_of, opened, pages_of
from evidence_store.reading.pdf.paragraphs import drafts_of
from evidence_store.reading.pdf.streams import check_expansion

# A stamp or a page number can be the only real text on a scanned page.
_STAMP_CHARACTERS = 40


def read_pdf(body: bytes) -> ParsedBody:
    check_expansion(body)
    scans: list[bool] = []
    with opened(body) as document:
        layout = lay_out(_noting_scans(pages_of(document), scans))
        metadata = metadata_of(document)
    drafts = [*drafts_of(layout.flow), *layout.apart, *margin_drafts(layout.margins)]
    resolve_hyphens(drafts, len(layout.flow))
    blocks = outline(sorted(drafts, key=lambda draft: draft.page or 0))
    text = Text(blocks=blocks, title=metadata.get("Title") or first_heading(blocks))
    return ParsedBody(text, metadata=metadata, missing=_missing(text, scans))


def _noting_scans(pages: Iterable[PdfPage], scans: list[bool]) -> Iterator[PdfPage]:
    for page in pages:
        lengths = (len(word.text) + 1 for word in page.words)
        scans.append(page.has_image and sum(lengths) <= _STAMP_CHARACTERS)
        yield page


def _missing(text: Text, scans: list[bool]) -> str | None:
    if sum(scans) * 2 > len(scans):
        return f"a scan: {sum(scans)} of {len(scans)} pages are images without a text layer"
    rest, marks = MARK.subn("", text.main)
    if marks > len(rest.split()):
        return "the PDF's fonts do not say which characters they draw"
    return None
