"""Lines as they were drawn, put back together as paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from evidence_store.models.texts import CELL_SEPARATOR, BlockKind, Text
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.lines import Line, joined, paragraphs
from evidence_store.reading.outline import first_heading, outline
from evidence_store.reading.paging import margin_drafts, running_lines
from evidence_store.reading.pdf.lines import HYPHEN, Drawn, PdfPage, drawn_pages
from evidence_store.reading.pdf.streams import check_expansion
from evidence_store.reading.typography import ends_sentence, has_figures, tidy

_LARGER = 1.12
_PARAGRAPH_GAP = 1.3
_BROKEN_WORD = re.compile(rf"\b(\w+){HYPHEN}(\w+)")
# A stamp or a page number can be the only real text on a scanned page.
_STAMP_CHARACTERS = 40


def read_pdf(body: bytes) -> ParsedBody:
    check_expansion(body)
    pages, metadata = drawn_pages(body)
    running = _running(pages)
    drawn = [line for page in pages for line in page.lines]
    drafts = _paragraphs([line for line in drawn if line not in running])
    drafts += margin_drafts([(line.text, line.page) for line in drawn if line in running])
    _mend_words(drafts)
    blocks = outline(sorted(drafts, key=lambda draft: draft.page or 0))
    title = tidy(metadata.get("Title", "")) or first_heading(blocks)
    return ParsedBody(Text(blocks=blocks, title=title), metadata=metadata, missing=_missing(pages))


def _missing(pages: Sequence[PdfPage]) -> str | None:
    scans = sum(
        page.has_image and sum(len(line.text) for line in page.lines) < _STAMP_CHARACTERS
        for page in pages
    )
    if scans * 2 > len(pages):
        return f"a scan: {scans} of {len(pages)} pages are images without a text layer"
    return None


def _running(pages: Sequence[PdfPage]) -> set[Drawn]:
    # Headers and footers are often drawn last, wherever they stand.
    ordered = [sorted(page.lines, key=lambda line: -line.baseline) for page in pages]
    found = running_lines([[line.text for line in lines] for lines in ordered])
    return {ordered[page][index] for page, index in found}


def _paragraphs(drawn: Sequence[Drawn]) -> list[RawBlock]:
    if not drawn:
        return []
    sizes: Counter[float] = Counter()
    for line in drawn:
        sizes[line.size] += len(line.text)
    usual = sizes.most_common(1)[0][0]
    title_sizes = sorted((size for size in sizes if size > usual * _LARGER), reverse=True)
    steps = [a.baseline - b.baseline for a, b in pairwise(drawn) if a.size == b.size == usual]
    leading = min(median([step for step in steps if step > 0] or [usual]), usual * 2) / usual
    lines = [
        Line(
            line.text,
            full=_is_full(drawn, index),
            spaced=index > 0 and _is_apart(drawn[index - 1], line, leading),
            prominent=line.bold or line.size > usual * _LARGER,
        )
        for index, line in enumerate(drawn)
    ]
    drafts: list[RawBlock] = []
    for span in _spans(drawn, lines):
        first = drawn[span.start]
        draft = RawBlock(joined(lines[span]), page=first.page)
        draft.prominent = all(line.prominent for line in lines[span])
        draft.level = min(title_sizes.index(first.size) + 1, 6) if first.size in title_sizes else 0
        if first.cells > 1 and len(drawn[span]) == 1:
            draft.kind = BlockKind.ROW
            if span.start and _is_next_row(drawn[span.start - 1], first):
                draft.table_header = _header(drafts[-1])
        drafts.append(draft)
    return drafts


def _spans(drawn: Sequence[Drawn], lines: Sequence[Line]) -> Iterator[slice]:
    """The paragraphs, with the rows of a table kept apart."""
    cuts = [index for index, pair in enumerate(pairwise(drawn), 1) if _is_next_row(*pair)]
    for start, end in pairwise([0, *cuts, len(drawn)]):
        for span in paragraphs(lines[start:end]):
            yield slice(start + span.start, start + span.stop)


def _is_next_row(above: Drawn, line: Drawn) -> bool:
    """A cell that starts in lower case may only carry on the one above it."""
    carries_on = any(cell[:1].islower() for cell in line.text.split(CELL_SEPARATOR))
    return above.cells == line.cells > 1 and not carries_on


def _header(above: RawBlock) -> str | None:
    is_header = above.kind is BlockKind.ROW and (above.prominent or not has_figures(above.text))
    return above.table_header or (above.text if is_header else None)


def _is_full(drawn: Sequence[Drawn], index: int) -> bool:
    """Whether the next word would have crossed the right edge of the lines near by."""
    line = drawn[index]
    column = [
        other
        for other in drawn[max(0, index - 8) : index + 9]
        if other.left < line.right and line.left < other.right
    ]
    edge = max((other.right for other in column), default=line.right)
    if index + 1 == len(drawn) or edge - line.left < 12 * line.size:
        return False
    next_word = drawn[index + 1].text.split()[0][:20]
    return line.right + (len(next_word) + 2) * line.size * 0.55 > edge


def _is_apart(above: Drawn, line: Drawn, leading: float) -> bool:
    step = above.baseline - line.baseline
    if above.page != line.page or step < -line.size:
        return ends_sentence(above.text) or above.size != line.size
    smaller, larger = sorted((above.size, line.size))
    return step > leading * larger * _PARAGRAPH_GAP or larger > smaller * _LARGER


def _mend_words(drafts: Sequence[RawBlock]) -> None:
    """Drop a hyphen that only broke a word; keep one that the document uses elsewhere."""
    unbroken = _BROKEN_WORD.sub(" ", " ".join(draft.text for draft in drafts)).lower()
    words = {*re.findall(r"\w+", unbroken), *re.findall(r"\w+(?:-\w+)?", unbroken)}

    def rejoined(match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2].lower()
        if not (match[1].isalpha() and match[2].isalpha()) or f"{head}-{tail}" in words:
            return f"{match[1]}-{match[2]}"
        is_compound = head in ("non", "self") or (head in words and tail in words and len(head) > 3)
        is_compound |= match[2].istitle()
        keeps_hyphen = is_compound and head + tail not in words
        return f"{match[1]}{'-' if keeps_hyphen else ''}{match[2]}"

    for draft in drafts:
        draft.text = _BROKEN_WORD.sub(rejoined, draft.text).replace(HYPHEN, "-")
