"""Whether a Word paragraph is a heading, an item or plain text, and how deep in lists it lies.

Word has no nested lists, only paragraphs with a level and an indent.
"""

import re
from html import escape
from typing import NamedTuple

from evidence_store.reading.office.package import integer
from evidence_store.reading.office.word_runs import Piece, markup_of
from evidence_store.reading.office.word_styles import Item, Properties, value
from evidence_store.reading.typography import ends_sentence, ends_with_colon
from evidence_store.reading.xml.trees import attribute

_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_BODY_LEVEL = 9
_MOST_WORDS_IN_TITLE = 8
_DEEPEST_LIST = 20


class _Level(NamedTuple):
    series: str | None
    level: int
    indent: int


class Paragraphs:
    def __init__(self, *, in_table: bool) -> None:
        self.pieces: list[Piece] = []
        """Of the paragraph that has not ended yet."""
        self._in_table = in_table
        self._open: list[_Level] = []
        self._is_announced = False

    @property
    def shown(self) -> list[Piece]:
        return [
            piece for piece in self.pieces if piece.visibility.may_show and piece.markup.strip()
        ]

    def rest(self) -> str:
        """What has gathered, as a plain paragraph."""
        return self._taken("p")

    def end(self, style: str, layout: Properties, item: Item | None) -> str:
        if not (shown := self.shown):
            return self.rest()
        words = "".join(piece.markup for piece in self.pieces if piece.visibility.may_show).strip()
        is_long = len(words.split()) > _MOST_WORDS_IN_TITLE
        is_bold = all("b" in piece.tags for piece in shown)
        # Contracts set whole clauses in heading styles, to have them numbered.
        rank = 0 if self._in_table or (is_long and _is_clause(words)) else _rank(style, layout)
        if item and item.label:
            # Only a tab parts a bare number from its words, and "2 30 days" would mislead.
            label = f"{item.label}." if item.label.isalnum() and not rank else item.label
            tags = ("b",) if is_bold else ()
            self.pieces.insert(0, Piece(f"{escape(label)} ", shown[0].visibility, tags))
            if is_bold and not (item.level or is_long or ends_with_colon(words)):
                item, layout = None, {}  # A clause's title, which `outline` makes a heading.
        if rank:
            self._open.clear()
            return self._taken(f"h{min(rank, 6)}")
        indent = layout.get("ind", item.indent if item else None)
        self._enter(item, integer(attribute(indent, "left") or attribute(indent, "start")))
        self._is_announced = ends_with_colon(words)
        return self.within_lists(self._taken("li" if item else "p"))

    def within_lists(self, markup: str) -> str:
        return "<ul>" * len(self._open) + markup + "</ul>" * len(self._open)

    def _taken(self, tag: str) -> str:
        markup, self.pieces = markup_of(self.pieces, in_table=self._in_table), []
        return markup and f"<{tag}>{markup}</{tag}>"

    def _enter(self, item: Item | None, indent: int) -> None:
        """Move on to a list's item, or to a paragraph that may be indented under one."""
        stack = self._open
        if item is None:
            while stack and indent < max(1, stack[-1].indent):
                stack.pop()
            return
        for index, opened in enumerate(stack):
            if opened.series == item.series and opened.level >= item.level:
                del stack[index:]
                break
        else:
            while stack and not self._is_announced and _closes(stack[-1], item, indent):
                stack.pop()
        stack.append(_Level(item.series, item.level, indent))
        del stack[_DEEPEST_LIST:]


def _closes(opened: _Level, item: Item, indent: int) -> bool:
    return opened.series != item.series and opened.indent >= indent


def _is_clause(words: str) -> bool:
    is_statement = ends_sentence(words) and not words.endswith("?")
    return is_statement or words.endswith((":", ";", ",", " and", " or"))


def _rank(style: str, layout: Properties) -> int:
    """1 for the title, more for a heading, and 0 for other text."""
    named = _HEADING_STYLE.fullmatch(style)
    level = integer(value(layout.get("outlineLvl")), int(named[1]) - 1 if named else _BODY_LEVEL)
    return 1 if style == "title" else level + 2 if 0 <= level < _BODY_LEVEL else 0
