"""The words that a list, a table or a paragraph stands under, such as "You may not:"."""

import re
from dataclasses import dataclass

from evidence_store.language.negation import negations
from evidence_store.language.sentences import sentences
from evidence_store.models.texts import BlockKind
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.typography import ends_sentence, ends_with_colon, marker

_POINTS_AHEAD = re.compile(
    r"\b(?:follow(?:ing|s)|below|these|(?:nach)?folgend|nachstehend|suivant|ci-(?:dessous|après)"
    r"|siguiente|a continuación|seguent|seguinte|volgende)|以下|下列|如下|下表|次の",
    re.IGNORECASE,
)
_FIRST_NUMBER = re.compile(r"(?:\b[1aAiI]|一)\W*$")
_MARKUP = ""


def numbering_style(number: str, after: str = "") -> str:
    """What the numbers of one list share: `(a)` for `(c)`, and `1.1` for `4.12.`.

    `after` is the latest lettered item, which tells the letter (i) from the numeral.
    """
    name = number.strip("().")
    is_next_letter = len(name) == 1 and after.strip("().") == chr(ord(name) - 1)
    if re.fullmatch("[ivx]+|[IVX]+", name) and not is_next_letter:
        return number.replace(name, "i" if name.islower() else "I")
    style = re.sub(r"\d+", "1", re.sub("[一二三四五六七八九十]+", "一", number))
    style = re.sub("[a-z]", "a", re.sub("[A-Z]", "A", style))
    return style.rstrip(".") if ".1" in style else style


@dataclass(frozen=True, slots=True)
class _List:
    depth: int
    style: str
    """How its items are numbered in the text, when the markup does not show it to be a list."""
    lead_in: str | None


class LeadIns:
    """Follows the lists that are open at the current place."""

    def __init__(self) -> None:
        self._open: list[_List] = []
        self._interrupted: dict[tuple[int, str], list[_List]] = {}
        self._previous: RawBlock | None = None
        self._announcement: str | None = None
        self._announced_in_bold = False
        self._letter = ""

    def advance(self, draft: RawBlock) -> str | None:
        """Move on to `draft`, and return its lead-in."""
        self._follow_markup(draft)
        number = marker(draft.text) if draft.kind is BlockKind.PARAGRAPH else ""
        if number:
            self._enter_item(draft, number)
            self._announcement = None
        else:
            self._announcement = self._announced(draft)
            if not self._announcement:
                self._leave_items(draft)
        if draft.kind is BlockKind.HEADING:
            self._interrupted.clear()
        self._previous = draft
        parts = [*(opened.lead_in for opened in self._open), self._announcement]
        return " ".join(filter(None, parts)) or None

    def _follow_markup(self, draft: RawBlock) -> None:
        while self._open and self._open[-1].depth > draft.depth:
            self._open.pop()
        reached = self._open[-1].depth if self._open else 0
        for depth in range(reached + 1, draft.depth + 1):
            lead_in = self._introduction() if depth == reached + 1 else None
            self._open.append(_List(depth, _MARKUP, lead_in))

    def _enter_item(self, draft: RawBlock, number: str) -> None:
        style = numbering_style(number, self._letter)
        if "a" in style.lower():
            self._letter = number
        if not any(map(str.isalnum, number)):
            style = " " * draft.indent + style
        key = (draft.depth, style)
        for index, opened in enumerate(self._open):
            if (opened.depth, opened.style) == key:
                del self._open[index + 1 :]
                return
        is_announced = self._previous is not None and ends_with_colon(self._previous.text)
        is_later = number[-1] in ".)）" and not _FIRST_NUMBER.search(number)
        if key in self._interrupted and is_later and not is_announced:
            self._open = list(self._interrupted[key])
            return
        is_sibling = self._previous is not None and self._previous.depth == draft.depth
        self._open.append(_List(*key, self._introduction() if is_sibling else None))
        self._interrupted[key] = list(self._open)

    def _leave_items(self, draft: RawBlock) -> None:
        while self._open and self._open[-1].style and self._open[-1].depth == draft.depth:
            self._open.pop()

    def _introduction(self) -> str | None:
        """What the previous block says about a list that starts here."""
        previous = self._previous
        if previous is None or previous.kind in (BlockKind.ROW, BlockKind.CODE):
            return None
        if previous.kind is BlockKind.HEADING:
            # "Not included" reverses its list. "No waiver" only names a clause.
            denies = set(negations(previous.text)) - {"no", "non"}
            return previous.text if denies or ends_with_colon(previous.text) else None
        if previous.introduces:
            return previous.text
        last = _last_sentence(previous.text)
        leads = not ends_sentence(last) or _POINTS_AHEAD.search(last)
        if not leads and previous.kind is not BlockKind.LIST_ITEM:
            return self._announcement
        return f"{self._announcement} {last}" if self._announcement else last

    def _announced(self, draft: RawBlock) -> str | None:
        """A colon reaches the next paragraph, and those after it that carry the sentence on.

        After a line in bold, it reaches all the paragraphs up to the next one.
        """
        previous = self._previous
        if previous is None or previous.depth != draft.depth:
            return None
        if draft.kind not in (BlockKind.PARAGRAPH, BlockKind.CODE):
            return None
        if previous.kind not in (BlockKind.PARAGRAPH, BlockKind.LIST_ITEM):
            return None
        if ends_with_colon(previous.text):
            self._announced_in_bold = previous.prominent
            return None if previous.introduces else _last_sentence(previous.text)
        carries_on = not ends_sentence(previous.text) or draft.text[0].islower()
        carries_on |= self._announced_in_bold and not draft.prominent
        return self._announcement if carries_on and not ends_with_colon(draft.text) else None


def _last_sentence(text: str) -> str:
    start, end = sentences(text)[-1]
    return text[start:end]
