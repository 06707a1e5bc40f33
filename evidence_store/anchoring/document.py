"""A text prepared for matching: its sentences, and where a run of tokens stands in it.

Most questions are about a few blocks of a long page, so a block is split and folded on first use.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from heapq import merge
from itertools import accumulate, chain, groupby, islice
from typing import NamedTuple, TypeVar

import regex

from evidence_store.anchoring.records import named_cells
from evidence_store.language import references
from evidence_store.language.marks import MARK
from evidence_store.language.patterns import deferred
from evidence_store.language.sentences import sentences
from evidence_store.language.tokens import (
    UNSPACED,
    Token,
    fold,
    key_words,
    skeleton,
    tokens,
    unnumbered,
)
from evidence_store.models.texts import Block, BlockKind, Text, Visibility

Key = TypeVar("Key")

_LETTER = rf"[[\p{{L}}\p{{N}}_]--[{UNSPACED}]]"
# Matches at a place where tokens meet but a word or number goes on.
_INSIDE_WORD = deferred(
    rf"""
      (?<=[{_LETTER}--\p{{No}}]) (?=[{_LETTER}--[\p{{No}}\p{{Hangul}}]])  # v|2, max_|size
    | (?<=\d) (?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻^])                                         # 10|⁶
    | (?<={_LETTER}[-‐‑]) (?={_LETTER}) | (?<={_LETTER}) (?=[-‐‑]{_LETTER})  # non-|refundable
    | (?<=n) (?=['’]t\b)                                                  # can|'t
    | (?<=\d[:/–]) (?=\d) | (?<=\d) (?=[:/–]\d)                           # 10:|30
    | (?<=(?:^|[\s(])[-−.]) (?=\d)                                        # -|5, .|5
    | (?<=\b\d{{1,3}}\ ) (?=\d{{3}}\b) | (?<=\b\d{{1,3}}) (?=\ \d{{3}}\b)  # 1 |500
    | (?<=\d) (?=[万萬亿億千百])
    """,
    regex.VERBOSE | regex.VERSION1,
)


class Span(NamedTuple):
    start: int
    end: int


class Setting(NamedTuple):
    """What a block stands under, folded."""

    path: tuple[str, ...]
    frame: tuple[str, str, str]
    """What its meaning hangs on: nearest heading, lead-in and table header."""


@dataclass(frozen=True)
class Sentence:
    """A whole sentence, heading or table row: the least that can mean something by itself."""

    document: "Document" = field(compare=False, repr=False)
    start: int
    end: int
    text: str
    block: Block
    path: tuple[str, ...]
    frame: tuple[str, str, str]

    @property
    def index(self) -> int:
        """Its place in `Document.sentences`, which splits the whole text."""
        return _place(self.document.sentences, self.start)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def hidden(self) -> bool:
        return self.block.visibility is Visibility.HIDDEN

    @property
    def uncertain(self) -> bool:
        """Whether a reader may see something else here than these words."""
        over = f"{self.block.lead_in} {self.block.table_header} {self.text}"
        return self.block.visibility is Visibility.UNCERTAIN or MARK.search(over) is not None

    @cached_property
    def wording(self) -> str:
        """Equal for sentences with the same words, numbers of clauses and notes aside."""
        text = references.without(self.block.reference_marks, self.text)
        if self.block.kind is BlockKind.ROW:
            return " | ".join(map(fold, text.split("|")))
        return fold(unnumbered(text))


class _OnDemand(dict[Key, list[Sentence]]):
    def __init__(self, make: Callable[[Key], list[Sentence]]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> list[Sentence]:
        return self.setdefault(key, self._make(key))


class _Folded(NamedTuple):
    numbers: range
    keys: str
    """The tokens of the blocks with those numbers, between single spaces."""
    starts: list[int]
    """Where each block starts among them."""
    has_references: bool
    """False if their reference marks are left out."""


class Document:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.whole = text.whole
        self._blocks = text.quotable
        self._starts = list(accumulate((len(b.text) + 1 for b in self._blocks), initial=0))[:-1]
        self._in_block = _OnDemand(self._split)
        self.by_wording = _OnDemand(self._worded)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(self.sentences_in(range(len(self._blocks))))

    @cached_property
    def paths(self) -> set[tuple[str, ...]]:
        return {_setting(block).path for block in self._blocks}

    @cached_property
    def sections(self) -> dict[object, dict[int, Block]]:
        """Blocks by their numbers, grouped by headings, frame and visibility, the title aside."""
        sections: dict[object, dict[int, Block]] = {}
        for number, block in enumerate(self._blocks):
            path, frame = _setting(block)
            sections.setdefault((frame, path[1:], block.visibility), {})[number] = block
        return sections

    def worded_like(self, sentence: Sentence) -> list[Sentence]:
        """The sentences with its wording, or the rows with its named cells in any order."""
        cells = named_cells(sentence.block)
        reordered = self.sentences_in(self._records.get(cells, ())) if cells else ()
        return self.by_wording[sentence.wording] or list(reordered)

    @cached_property
    def _records(self) -> dict[tuple[str, ...], list[int]]:
        records: dict[tuple[str, ...], list[int]] = {}
        for number, block in enumerate(self._blocks):
            records.setdefault(named_cells(block), []).append(number)
        return records

    def sentences_in(self, numbers: Iterable[int]) -> Iterator[Sentence]:
        """Those of the blocks with these numbers."""
        return chain.from_iterable(self._in_block[number] for number in numbers)

    def around(self, span: Span) -> list[Sentence]:
        """The whole sentences that a span lies in."""
        near = list(self.sentences_in(self._blocks_over(span)))
        return near[_place(near, span.start) : _place(near, span.end - 1) + 1]

    def run(self, first: Sentence, length: int) -> list[Sentence]:
        """So many sentences from this one on, or as many as there are."""
        number = self._block_at(first.start)
        skipped = _place(self._in_block[number], first.start)
        onward = self.sentences_in(range(number, len(self._blocks)))
        return list(islice(onward, skipped, skipped + length))

    def neighbours(self, run: Sequence[Sentence]) -> tuple[Sentence | None, Sentence | None]:
        start, after = run[0].start, self.run(run[-1], 2)[1:]
        before = self.around(Span(start - 1, start))[-1] if start else None
        return before, after[0] if after else None

    def cut(self, span: Span) -> str:
        return self.whole[span.start : span.end]

    def context(self, span: Span) -> str:
        """The sentences of a span, with the title, headings, lead-in and table header over it."""
        run = self.around(span)
        lines = [self.text.title]
        for sentence in run:
            lines += [*sentence.block.headings, sentence.block.lead_in, sentence.block.table_header]
        return "\n".join([*filter(None, dict.fromkeys(lines)), self.cut(extent(run))])

    def find(self, quote: str, within: Span | None = None) -> Iterator[Span]:
        """Each place where the quote stands, from the start of a word to the end of one.

        It may leave out the reference marks.
        """
        needle = fold(quote)
        foldings = self._fold(self._blocks_over(within)) if within else self._folded
        for span, _ in groupby(merge(*(self._spans(needle, folded) for folded in foldings))):
            if not within or (within.start <= span.start and span.end <= within.end):
                yield span

    def _spans(self, needle: str, folded: _Folded) -> Iterator[Span]:
        at = -1
        while needle and (at := folded.keys.find(f" {needle} ", at + 1)) >= 0:
            first, last = self._token_at(folded, at + 1), self._token_at(folded, at + len(needle))
            span = Span(first.start, last.end)
            if not any(self._is_inside_word(edge) for edge in span):
                yield span

    def _is_inside_word(self, edge: int) -> bool:
        block = self._blocks[self._block_at(edge)]
        is_before_mark = self.whole.startswith(block.reference_marks, edge)
        return not is_before_mark and _INSIDE_WORD.match(self.whole, edge) is not None

    def _block_at(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _blocks_over(self, span: Span) -> range:
        return range(max(0, self._block_at(span.start)), self._block_at(span.end - 1) + 1)

    def _split(self, number: int) -> list[Sentence]:
        block, offset = self._blocks[number], self._starts[number]
        setting = _setting(block)
        return [
            Sentence(self, offset + start, offset + end, block.text[start:end], block, *setting)
            for start, end in sentence_spans(block)
        ]

    def _worded(self, wording: str) -> list[Sentence]:
        numbers: Sequence[int] = range(len(self._blocks))
        for word in key_words(wording):
            numbers = [number for number in numbers if word in self._skeletons[number]]
        return [sentence for sentence in self.sentences_in(numbers) if sentence.wording == wording]

    @cached_property
    def _skeletons(self) -> list[str]:
        return [skeleton(block.text) for block in self._blocks]

    @cached_property
    def _folded(self) -> list[_Folded]:
        return self._fold(range(len(self._blocks)))

    def _fold(self, numbers: range) -> list[_Folded]:
        """As the text stands, and without its reference marks if it has any."""
        blocks = [self._blocks[number] for number in numbers]
        foldings = {True: [fold(block.text) for block in blocks]}
        if any(block.reference_marks for block in blocks):
            foldings[False] = [
                " ".join(t.key for t in _tokens(b.text, b.reference_marks))
                if b.reference_marks
                else keys
                for b, keys in zip(blocks, foldings[True], strict=True)
            ]
        return [_joined(numbers, keys, has_references) for has_references, keys in foldings.items()]

    def _token_at(self, folded: _Folded, position: int) -> Span:
        at = bisect_right(folded.starts, position) - 1
        number, earlier = folded.numbers[at], folded.keys.count(" ", folded.starts[at], position)
        block, offset = self._blocks[number], self._starts[number]
        token = _tokens(block.text, () if folded.has_references else block.reference_marks)[earlier]
        return Span(offset + token.start, offset + token.end)


def sentence_spans(
    block: Block, split: Callable[[str], list[tuple[int, int]]] = sentences
) -> list[tuple[int, int]]:
    if block.kind in (BlockKind.ROW, BlockKind.HEADING):
        return [(0, len(block.text))]
    return split(block.text)


def extent(run: Sequence[Sentence]) -> Span:
    return Span(run[0].start, run[-1].end)


def _joined(numbers: range, keys: Sequence[str], has_references: bool) -> _Folded:
    parts = [f"{each} " if each else "" for each in keys]
    starts = list(accumulate(map(len, parts), initial=1))
    return _Folded(numbers, " " + "".join(parts), starts, has_references)


@lru_cache(maxsize=8)
def _tokens(text: str, left_out: tuple[str, ...]) -> list[Token]:
    for start, end in references.spans(left_out, text):
        text = text[:start] + " " * (end - start) + text[end:]
    return tokens(text)


def _place(run: Sequence[Sentence], position: int) -> int:
    """Of the last sentence that starts at or before a position."""
    return bisect_right(run, position, key=lambda sentence: sentence.start) - 1


def _setting(block: Block) -> Setting:
    return _folded_setting(block.headings, block.lead_in or "", block.table_header or "")


@lru_cache(maxsize=4096)
def _folded_setting(headings: tuple[str, ...], lead_in: str, table_header: str) -> Setting:
    path = tuple(map(_label, headings))
    return Setting(path, (path[-1] if path else "", _label(lead_in), fold(table_header)))


def _label(text: str) -> str:
    return fold(unnumbered(text.rstrip("¶#§ ")))
