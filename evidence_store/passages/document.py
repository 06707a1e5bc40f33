"""A text prepared for matching: its sentences, and where a run of tokens stands in it."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from evidence_store.models.texts import Block, BlockKind, Text, Visibility
from evidence_store.passages.patterns import deferred
from evidence_store.passages.sentences import sentences
from evidence_store.passages.tokens import UNSPACED, fold, tokens, unnumbered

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


@dataclass(frozen=True)
class Sentence:
    """A whole sentence, heading or table row: the least that can mean something by itself."""

    index: int
    start: int
    end: int
    text: str
    block: Block
    path: tuple[str, ...]
    frame: tuple[str, str, str]
    """What the sentence's meaning hangs on: nearest heading, lead-in and table header."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def hidden(self) -> bool:
        return self.block.visibility is Visibility.HIDDEN

    @cached_property
    def wording(self) -> str:
        """Equal for sentences with the same words, numbering aside. A row keeps its columns."""
        if self.block.kind is BlockKind.ROW:
            return " | ".join(map(fold, self.text.split("|")))
        return fold(unnumbered(self.text))


class Document:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.whole = text.whole
        self._blocks = text.quotable
        self._starts = list(accumulate((len(b.text) + 1 for b in self._blocks), initial=0))

    @cached_property
    def sentences(self) -> list[Sentence]:
        found: list[Sentence] = []
        for block, offset in zip(self._blocks, self._starts, strict=False):
            path = tuple(map(_label, block.headings))
            header = fold(block.table_header) if block.table_header else ""
            setting = block, path, (path[-1] if path else "", _label(block.lead_in or ""), header)
            for start, end in sentence_spans(block):
                text = block.text[start:end]
                found.append(Sentence(len(found), offset + start, offset + end, text, *setting))
        return found

    @cached_property
    def by_wording(self) -> dict[str, list[Sentence]]:
        index: dict[str, list[Sentence]] = {}
        for sentence in self.sentences:
            index.setdefault(sentence.wording, []).append(sentence)
        return index

    @cached_property
    def by_setting(self) -> dict[Hashable, list[Sentence]]:
        """Sentences that stand under the same headings, frame and visibility, the title aside."""
        index: dict[Hashable, list[Sentence]] = {}
        for sentence in self.sentences:
            key = sentence.frame, sentence.path[1:], sentence.hidden
            index.setdefault(key, []).append(sentence)
        return index

    def around(self, span: Span) -> list[Sentence]:
        """The whole sentences that a span lies in."""
        first = bisect_right(self.sentences, span.start, key=lambda s: s.start) - 1
        last = bisect_right(self.sentences, span.end - 1, key=lambda s: s.start)
        return self.sentences[first:last]

    def neighbours(self, run: Sequence[Sentence]) -> tuple[Sentence | None, Sentence | None]:
        before, after = run[0].index - 1, run[-1].index + 1
        return (
            self.sentences[before] if before >= 0 else None,
            self.sentences[after] if after < len(self.sentences) else None,
        )

    def cut(self, span: Span) -> str:
        return self.whole[span.start : span.end]

    def context(self, span: Span) -> str:
        """The sentences of a span, with the title, headings, lead-in and table header over it."""
        run = self.around(span)
        lines = [self.text.title]
        for sentence in run:
            lines += [*sentence.block.headings, sentence.block.lead_in, sentence.block.table_header]
        return "\n".join([*filter(None, dict.fromkeys(lines)), self.cut(extent(run))])

    def find(self, quote: str) -> Iterator[Span]:
        """Each place where the quote stands, from the start of a word to the end of one."""
        needle = fold(quote)
        folded, at = self._folded[0], -1
        while needle and (at := folded.find(f" {needle} ", at + 1)) >= 0:
            span = Span(self._token_at(at + 1).start, self._token_at(at + len(needle)).end)
            if not any(_INSIDE_WORD.match(self.whole, edge) for edge in span):
                yield span

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        """All tokens between single spaces, and where each block starts among them."""
        parts = [f"{key} " if (key := fold(block.text)) else "" for block in self._blocks]
        return " " + "".join(parts), list(accumulate(map(len, parts), initial=1))

    def _token_at(self, position: int) -> Span:
        folded, starts = self._folded
        block = bisect_right(starts, position) - 1
        token = _tokens(self._blocks[block].text)[folded.count(" ", starts[block], position)]
        return Span(self._starts[block] + token.start, self._starts[block] + token.end)


def sentence_spans(block: Block) -> list[tuple[int, int]]:
    if block.kind in (BlockKind.ROW, BlockKind.HEADING):
        return [(0, len(block.text))]
    return sentences(block.text)


def extent(run: Sequence[Sentence]) -> Span:
    return Span(run[0].start, run[-1].end)


_tokens = lru_cache(maxsize=8)(tokens)


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    return fold(unnumbered(text.rstrip("¶#§ ")))
