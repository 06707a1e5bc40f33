"""Finding a quote in a text, or else the page's nearest wording."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from evidence_store.anchoring.document import Document, Span, extent
from evidence_store.errors import InputError
from evidence_store.language.markdown import spellings
from evidence_store.language.negation import negations
from evidence_store.language.scope import in_scope
from evidence_store.language.sentences import sentences
from evidence_store.language.tokens import clean, fold
from evidence_store.models.passages import Hints
from evidence_store.models.texts import BlockKind

Parts = tuple[Span, ...]
"""One place of a quote: a single span, or several when the quote was spliced."""

MOST_OCCURRENCES = 200
# The share of a quote's words that a sentence needs to be its altered form. Lower finds looser
# rewrites, but starts to offer unrelated boilerplate.
_ALTERED = 0.65
_NEAR = 0.3
_SHORTLIST = 12
_SPLICE = re.compile(r"\[\s*(?:\.\.\.|…)\s*\]|\(\s*(?:\.\.\.|…)\s*\)|\.\.\.(?!\.)|…")


@dataclass(frozen=True)
class Nearest:
    span: Span
    altered: bool


def places(document: Document, quote: str) -> list[Parts]:
    """Every place where the quote stands word for word."""
    if whole := _spans(document, quote):
        return [(span,) for span in whole]
    pieces = [piece.strip() for piece in _SPLICE.split(quote) if fold(piece)]
    if not pieces or pieces == [quote.strip()]:
        return []
    first, *rest = (_spans(document, piece) for piece in pieces)
    # Of two starts that reach the same end, the later is the one that was spliced.
    found = {parts[-1].end: parts for span in first if (parts := _spliced(document, span, rest))}
    return list(found.values())


def narrow(
    document: Document, found: list[Parts], hints: Hints, scope: Mapping[str, str] | None = None
) -> list[Parts]:
    """The places that context leaves. More than one means that the quote is ambiguous."""
    found = [parts for parts in found if _fits(document, parts, hints)]
    if hints.occurrence is not None:
        if hints.occurrence < 1:
            raise InputError("--occurrence counts from 1.")
        return found[hints.occurrence - 1 : hints.occurrence]
    found = [p for p in found if scope and in_scope(document.context(p[0]), scope)] or found
    # A menu, a table of contents or a hidden copy that repeats the main text is not a rival to it.
    found = [p for p in found if document.around(p[0])[0].block.main] or found
    return [p for p in found if not document.around(p[0])[0].hidden] or found


def joined(quotes: Iterable[Parts]) -> Parts:
    """Several places as one, in the page's order."""
    parts: list[Span] = []
    for span in sorted(span for place in quotes for span in place):
        if parts and span.start < parts[-1].end:
            parts[-1] = Span(parts[-1].start, max(parts[-1].end, span.end))
        else:
            parts.append(span)
    return tuple(parts)


def occurrence_of(document: Document, span: Span) -> int | None:
    """Which place of its own words a span is, from 1. None when they stand only there."""
    starts = [found.start for found in _spans(document, document.cut(span))]
    return starts.index(span.start) + 1 if len(starts) > 1 and span.start in starts else None


def nearest(document: Document, quote: str) -> Nearest | None:
    """The run of whole sentences that has most of the quote's words, in their order."""
    quote = clean(spellings(quote)[-1])
    needle = fold(quote).lower()
    words, length = needle.split(), len(sentences(quote))
    if not words:
        return None
    all_ = document.sentences
    runs = [all_[at : at + length] for at in range(len(all_))]
    wordings = [" ".join(s.wording for s in run).lower().replace(" | ", " ") for run in runs]
    shortlist = process.extract(needle, wordings, scorer=fuzz.ratio, limit=_SHORTLIST)
    longer = {at: w for at, w in enumerate(wordings) if len(w) > len(needle) and length == 1}
    shortlist += process.extract(needle, longer, scorer=fuzz.partial_ratio, limit=_SHORTLIST)
    if not shortlist:
        return None

    def merit(at: int) -> tuple[float, bool, float, int]:
        block = runs[at][0].block
        prose = block.main and block.kind is not BlockKind.HEADING
        return _share(words, needle, wordings[at]), prose, fuzz.ratio(needle, wordings[at]), -at

    best = max((at for _, _, at in shortlist), key=merit)
    share = merit(best)[0]
    close = share >= _ALTERED or (len(words) <= 3 and share >= 0.5)
    return Nearest(extent(runs[best]), close) if share >= _NEAR else None


def _share(words: list[str], needle: str, wording: str) -> float:
    """How many of the words stand in the best stretch of the wording, not scattered over it."""
    if len(wording) > 2 * len(needle) and (window := fuzz.partial_ratio_alignment(needle, wording)):
        slack = len(needle) // 2
        wording = wording[max(0, window.dest_start - slack) : window.dest_end + slack]
    return LCSseq.similarity(words, wording.split()) / len(words)


def _spans(document: Document, quote: str) -> list[Span]:
    for spelling in spellings(quote):
        if found := list(islice(document.find(spelling), MOST_OCCURRENCES)):
            return found
    return []


def _spliced(document: Document, first: Span, rest: list[list[Span]]) -> Parts | None:
    parts = [first]
    for spans in rest:
        last = parts[-1]
        span = next((span for span in spans if span.start >= last.end), None)
        if span is None:
            return None
        if document.around(last)[-1] is not document.around(span)[0]:
            parts.append(span)
        elif negations(document.cut(Span(last.end, span.start))):
            return None  # "We do ... sell" is not on a page that says "We do not sell"
        else:
            # Inside one sentence the omitted words are part of the evidence.
            parts[-1] = Span(last.start, span.end)
    return tuple(parts)


def _fits(document: Document, parts: Parts, hints: Hints) -> bool:
    start, end = parts[0].start, parts[-1].end
    prefix, suffix = hints.prefix or "", hints.suffix or ""
    before = document.whole[max(0, start - 2 * len(prefix) - 20) : start]
    after = document.whole[end : end + 2 * len(suffix) + 20]
    headings = "\n".join(document.around(parts[0])[0].block.headings)
    return (
        fold(before).endswith(fold(prefix))
        and fold(after).startswith(fold(suffix))
        and (hints.heading is None or in_scope(headings, {"heading": hints.heading}))
    )
