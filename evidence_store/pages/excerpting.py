"""A part of a page's text, by heading or by range, for a reader with little room."""

from datetime import datetime

from evidence_store.anchoring.document import Document, Span
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.language.tokens import fold, unnumbered
from evidence_store.models.sources import Excerpt, Section
from evidence_store.models.texts import BlockKind
from evidence_store.pages.history import shown_at
from evidence_store.pages.texts import document

_LISTED_HEADINGS = 60
_LONGEST_HEADING = 100


def excerpt(
    reader: Reader,
    url: str,
    as_of: datetime | None,
    heading: str | None,
    start: int | None,
    length: int,
    in_force: bool = False,
) -> Excerpt:
    if length < 1 or (start or 0) < 0:
        raise InputError("Give a start from 0, and a length of at least one character.")
    fetch, notes = shown_at(reader, url, as_of, in_force)
    page = document(reader, fetch.text_id)
    sections = _sections(page)
    within = _under(sections, heading) if heading else Span(0, len(page.whole))
    if start is None:
        start = (
            within.start if heading else next((s.start for s in page.sentences if s.block.main), 0)
        )
    start = min(max(start, within.start), within.end)
    end = min(start + length, within.end)
    if end < within.end:
        end = max((s.start for s in page.sentences if start < s.start <= end), default=end)
    return Excerpt(
        url=fetch.source,
        snapshot_id=fetch.id,
        fetched_at=fetch.fetched_at,
        version=fetch.version,
        title=page.text.title,
        text=page.cut(Span(start, end)),
        start=start,
        end=end,
        length=len(page.whole),
        next_start=end if end < within.end else None,
        sections=tuple(_outline([s for s in sections if within.start <= s.start < within.end])),
        **notes,
    )


def _sections(page: Document) -> list[Section]:
    """Each heading of the main text, reaching to the next one that is not under it."""
    heads = [s for s in page.sentences if s.block.kind is BlockKind.HEADING and s.block.main]
    found = []
    for at, head in enumerate(heads):
        depth = len(head.block.headings)
        later = (heads[n] for n in range(at + 1, len(heads)))
        end = next((h.start for h in later if len(h.block.headings) <= depth), len(page.whole))
        found.append(Section(heading=head.text, depth=depth, start=head.start, end=end))
    return found


def _under(sections: list[Section], heading: str) -> Span:
    wanted = fold(unnumbered(heading)).casefold()
    named = [(fold(unnumbered(s.heading)).casefold(), s) for s in sections]
    found = [s for name, s in named if name == wanted] or [s for name, s in named if wanted in name]
    if not found:
        some = "; ".join(section.heading for section in _outline(sections))
        raise InputError(f"The page has no heading like {heading!r}. It has: {some or 'none'}.")
    return Span(found[0].start, found[0].end)


def _outline(sections: list[Section]) -> list[Section]:
    """Of too many, the outermost."""
    kept = sorted(sections, key=lambda section: section.depth)[:_LISTED_HEADINGS]
    return [
        section.model_copy(update={"heading": section.heading[:_LONGEST_HEADING]})
        for section in sorted(kept, key=lambda section: section.start)
    ]
