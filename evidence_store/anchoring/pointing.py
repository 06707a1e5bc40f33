"""A passage as people see it: the quote in its context, with a link that a browser follows."""

from urllib.parse import quote

from evidence_store.anchoring.document import Document, Span, extent
from evidence_store.anchoring.locating import Parts
from evidence_store.models.passages import Part, Passage

_CONTEXT_LENGTH = 240
# A longer quote is linked by its two ends, which keeps the URL short.
_LINKED_WHOLE = 120
_END_WORDS = 5


def point_at(document: Document, parts: Parts, url: str) -> Passage:
    span, *further = parts
    run = document.around(span)
    block = run[0].block
    previous, following = document.neighbours(run)
    start, end = extent([previous or run[0], following or run[-1]])
    return Passage(
        exact=document.cut(span),
        start=span.start,
        end=span.end,
        link=_link(url, [document.cut(part) for part in parts], block.page),
        headings=block.headings,
        lead_in=block.lead_in,
        before=document.cut(Span(start, span.start))[-_CONTEXT_LENGTH:],
        after=document.cut(Span(span.end, end))[:_CONTEXT_LENGTH],
        sentence=document.cut(extent(run)),
        title=document.text.title,
        table_header=block.table_header,
        page=block.page,
        hidden=any(sentence.hidden for sentence in run),
        uncertain=any(sentence.uncertain for sentence in run),
        further=tuple(Part(exact=document.cut(p), start=p.start, end=p.end) for p in further),
    )


def _link(url: str, quotes: list[str], page: int | None) -> str:
    directives = "&".join(f"text={','.join(map(_escaped, _terms(text)))}" for text in quotes)
    place = "" if "#" in url else f"#page={page}" if page else "#"  # a route is a fragment already
    return f"{url}{place}:~:{directives}"


def _terms(text: str) -> list[str]:
    """One term of a text fragment cannot cross from one block or cell to the next."""
    pieces = [words for piece in text.replace("|", "\n").split("\n") if (words := piece.split())]
    if not pieces:
        return [text]
    if len(pieces) == 1 and (len(text) <= _LINKED_WHOLE or len(pieces[0]) <= 2 * _END_WORDS):
        return [" ".join(pieces[0])]
    return [" ".join(pieces[0][:_END_WORDS]), " ".join(pieces[-1][-_END_WORDS:])]


def _escaped(term: str) -> str:
    return quote(term, safe="").replace("-", "%2D")
