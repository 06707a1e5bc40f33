"""When a claim is itself a quote: one or more whole sentences, or a whole row, of a main text."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import regex

from evidence_store.anchoring.disowning import cross, disowning
from evidence_store.anchoring.document import Document, Sentence, Span, extent, sentence_spans
from evidence_store.language.markdown import spellings
from evidence_store.language.negation import negations
from evidence_store.language.patterns import deferred
from evidence_store.language.references import without
from evidence_store.language.sentences import FOOTNOTE_MARK, possible_sentences
from evidence_store.language.tokens import clean, fold, unnumbered
from evidence_store.models.texts import Block, BlockKind

# A claim may leave out the last full stop and footnote marks, but not a question mark.
_CLOSING = deferred(rf"[.。]?(?:\s?(?<![\d\p{{L}}]){FOOTNOTE_MARK})*\s*$", regex.REVERSE)
_CONTINUES = deferred(r"(?:[,;:，；：、]|\b(?:and|or|unless|except|if|but))$")


def sentence_keys(block: Block) -> list[int]:
    """Short hashes of a main block's sentences. They narrow a search; they never decide one."""
    return list(_keys(block.text, block.kind, block.reference_marks)) if block.main else []


@lru_cache(maxsize=1 << 12)  # the next version of a page has most of its blocks
def _keys(text: str, kind: BlockKind, marks: tuple[str, ...]) -> tuple[int, ...]:
    spans = sentence_spans(Block(text=text, kind=kind), possible_sentences)
    texts = [text[start:end] for start, end in spans]
    bare = (without(marks, each) for each in texts)
    return tuple(map(_key, (*texts, *(each for each in bare if each not in texts))))


def claim_keys(claim: str) -> list[int]:
    """The hashes of which a block must have one, to be where a quote of the claim begins."""
    keys = set()
    for spelling in map(clean, spellings(claim.strip())):
        start, end = possible_sentences(spelling)[0]
        keys |= {_key(spelling), _key(spelling[start:end]), _key(spelling.partition("\n")[0])}
    return sorted(keys)


def quotations(document: Document, claim: str) -> list[Span]:
    """Each place where the claim stands word for word, whole, in the main text."""
    for spelling in spellings(claim.strip()):
        if found := list(_whole(document, spelling)):
            return found
    return []


def _key(sentence: str) -> int:
    return zlib.crc32(fold(_CLOSING.sub("", unnumbered(sentence), count=1)).encode())


def _whole(document: Document, claim: str) -> Iterator[Span]:
    for span in document.find(claim.removesuffix(".").removesuffix("。")):
        run = document.around(span)
        whole = extent(run)
        before = document.cut(Span(whole.start, span.start))
        after = document.cut(Span(span.end, whole.end))
        unmarked = without(run[-1].block.reference_marks, f"…{after}")[1:]
        if (
            (not fold(before) or unnumbered(run[0].text) == run[0].text[len(before) :])
            and (
                fold(unmarked) in ("", ".", "。")
                or _CLOSING.fullmatch(document.whole, span.end, whole.end)
            )
            and all(sentence.block.main and not sentence.uncertain for sentence in run)
            and all((cross(sentence.block) or "") in claim for sentence in run)
            and _stands_alone(run)
            and _same_cells(claim, run)
        ):
            stopped = after.startswith((".", "。"))
            yield Span(span.start, span.end + stopped)


def _stands_alone(run: list[Sentence]) -> bool:
    """False for words that something outside them finishes or reverses."""
    first, last = run[0], run[-1]
    if last.block.kind is BlockKind.HEADING and not last.text.endswith((".", "。")):
        return False
    lead_in = first.block.lead_in or ""
    finishes_lead_in = bool(lead_in) and unnumbered(first.text)[0].islower()
    return not (
        (finishes_lead_in and first.block.kind is not BlockKind.ROW)
        or negations(lead_in)
        or disowning(run)
        or (_CONTINUES.search(last.text) and last.block.kind is not BlockKind.ROW)
    )


def _same_cells(claim: str, run: list[Sentence]) -> bool:
    """A claim that draws a row's columns must put each value in the right one."""
    if len(run) > 1 or run[0].block.kind is not BlockKind.ROW or "|" not in claim:
        return True
    cells = [fold(cell) for cell in without(run[0].block.reference_marks, claim.strip()).split("|")]
    return run[0].wording in (" | ".join(cells), " | ".join(cells[1:-1]))
