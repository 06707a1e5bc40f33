"""Which differences between two formats of a page only come from converting it.

Markdown has no hidden text, menus or controls: a converter writes them out as words, or drops them.
It also leaves marks behind, and cuts blocks in other places. So statements are compared, by their
letters and figures, and labels count only where one became another.
"""

import re
from collections.abc import Iterable, Sequence

from evidence_store.anchoring.differences import changes_negation
from evidence_store.language.negation import negations
from evidence_store.language.tokens import clean
from evidence_store.models.texts import Block, BlockKind, Text
from evidence_store.reading.alignment import differing
from evidence_store.reading.typography import ends_sentence, ends_with_colon

# Pictures, the ends of links, and the numbers of list items.
_LEFT_BEHIND = re.compile(
    r"""⟦[^⟦⟧]*⟧ | !\[[^\[\]]*\]\(\S*\) | \]\(\S*(?:\ "[^"]*")?\) | ^\ *\d{1,3}\\?\.\ """,
    re.MULTILINE | re.VERBOSE,
)
_WORD = re.compile(r"((?:(?<![\w)])[-−])?\d+(?:[.,:/]\d+)*)|([%$€£¥<>≤≥\u3040-\u9fff]|[^\W\d_]+)")
_FIGURE = "#"
"""Stands around one, so that no figure is found inside another."""
_TICKS = re.compile(r"[✓✔✗✘]")
_LONGEST_LABEL = 5
_LONGEST_PRICE = 8


class Conversion:
    def __init__(self, before: Text, after: Text) -> None:
        self._sides = _Side(before), _Side(after)

    def explains(self, before: Sequence[Block], after: Sequence[Block], *, moved: bool) -> bool:
        """Whether these blocks, which stand in each other's place, differ by conversion alone."""
        old, new = _words(before), _words(after)
        ticks = [_TICKS.findall("".join(block.text for block in side)) for side in (before, after)]
        are_labels = not any(map(_is_statement, (*before, *after)))
        if moved or (all(ticks) and ticks[0] != ticks[1]):
            return moved and are_labels
        was, now = self._sides
        if now.keeps(old, was) and was.keeps(new, now):
            return True
        if are_labels:
            shorter, longer = sorted(map("".join, (old, new)), key=len)
            is_other = shorter not in longer and not (now.keeps(old, was) or was.keeps(new, now))
            return not (is_other or (shorter and changes_negation(" ".join(old), " ".join(new))))
        return all(
            "".join(old[left]) == "".join(new[right])
            or (now.hides(old[left]) and was.hides(new[right]))
            for left, right in differing(old, new)
        )


class _Side:
    def __init__(self, text: Text) -> None:
        self._whole = "".join(_words([*text.quotable, Block(text=text.title or " ")]))
        self._hidden = {"".join(_words([b])) for b in text.quotable if not b.visibility.may_show}

    def keeps(self, words: Sequence[str], other: "_Side") -> bool:
        """Whether it has the other's words. A price may stand elsewhere too, so it is counted."""
        joined = "".join(words)
        if _FIGURE in joined and len(words) <= _LONGEST_PRICE:
            return self._whole.count(joined) >= other._whole.count(joined)
        return joined in self._whole

    def hides(self, words: Sequence[str]) -> bool:
        return not words or "".join(words) in self._hidden


def _words(blocks: Iterable[Block]) -> list[str]:
    text = clean(_LEFT_BEHIND.sub(" ", "\n".join(block.text for block in blocks))).casefold()
    return [word or f"{_FIGURE}{figure}{_FIGURE}" for figure, word in _WORD.findall(text)]


def _is_statement(block: Block) -> bool:
    words = _words([block])
    if negations(block.text) and len(words) > 2:
        return True
    if len(words) > _LONGEST_LABEL or any(_FIGURE in word for word in words):
        return True
    is_item = bool(words) and (block.kind is BlockKind.ROW or block.lead_in is not None)
    return is_item or (
        len(words) > 2 and (ends_sentence(block.text) or ends_with_colon(block.text))
    )
