"""From a flat run of drafts to blocks that know their headings and lead-ins, for every format."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from evidence_store.language.references import reference_marks, shows_notes, without
from evidence_store.models.texts import Block, BlockKind
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.lead_ins import LeadIns, numbering_style
from evidence_store.reading.limits import MAX_BLOCKS, MAX_CHARACTERS, enforce
from evidence_store.reading.typography import ends_sentence, ends_with_colon, marker

# Titles that only look like headings rank below <h6> and <summary>.
_IMPLIED_LEVEL = 10
_LONGEST_TITLE = 120
_MOST_WORDS_IN_PLAIN_TITLE = 9
_CLAUSE_NUMBER = re.compile(r"((?:\d{1,3}\.)+)(\d{1,2})\b")
_FIELD_OR_CLAUSE = re.compile(r"[:：].*\d|\b(?:19|20)\d\d$|[,;，；]$|\b(?:and|or)$")


def outline(drafts: Sequence[RawBlock]) -> tuple[Block, ...]:
    enforce(MAX_BLOCKS, len(drafts), "blocks")
    _promote_titles([draft for draft in drafts if draft.visibility.may_show])
    # Boilerplate has its own context, so that a menu's heading never stands above the document.
    contexts = {main: (_Headings(), LeadIns()) for main in (True, False)}
    has_notes = any(shows_notes(draft.text) for draft in drafts)
    blocks, size = [], 0
    for draft in drafts:
        visible = draft.visibility.may_show
        headings, lead_ins = contexts[draft.main or not visible]
        marks = (
            ()
            if draft.kind is BlockKind.CODE
            else reference_marks(draft.text, draft.reference_marks, has_notes=has_notes)
        )
        if visible:
            worded = replace(draft, text=without(marks, draft.text)) if marks else draft
            above, lead_in = headings.advance(worded), lead_ins.advance(worded)
        else:
            above, lead_in = headings.path, None
        is_item = draft.kind is BlockKind.PARAGRAPH and lead_in and marker(draft.text)
        size += sum(map(len, (draft.text, lead_in or "", draft.table_header or "", *above)))
        enforce(MAX_CHARACTERS, size, "characters of text")
        blocks.append(
            Block(
                text=draft.text,
                kind=BlockKind.LIST_ITEM if is_item else draft.kind,
                headings=above,
                lead_in=lead_in,
                table_header=draft.table_header,
                page=draft.page,
                main=draft.main and visible,
                visibility=draft.visibility,
                reference_marks=marks,
            )
        )
    return tuple(blocks)


def first_heading(blocks: Sequence[Block]) -> str | None:
    return next((b.text for b in blocks if b.main and b.kind is BlockKind.HEADING), None)


@dataclass(frozen=True, slots=True)
class _Heading:
    text: str
    level: int
    scope: tuple[Hashable, ...]


class _Headings:
    """The headings that are open at the current place."""

    def __init__(self) -> None:
        self._open: list[_Heading] = []
        self.path: tuple[str, ...] = ()

    def advance(self, draft: RawBlock) -> tuple[str, ...]:
        """Move on to `draft`, and return the headings above it."""
        stack = self._open
        while stack and draft.scope[: len(stack[-1].scope)] != stack[-1].scope:
            stack.pop()
        if draft.kind is not BlockKind.HEADING:
            while stack and _is_later_clause(draft.text, stack[-1].text):
                stack.pop()
            self.path = self.path[: len(stack)]
            return self.path
        while stack and stack[-1].scope == draft.scope and stack[-1].level >= draft.level:
            stack.pop()
        above = self.path[: len(stack)]
        stack.append(_Heading(draft.text, draft.level, draft.scope))
        self.path = (*above, draft.text)
        return above


def _is_later_clause(text: str, heading: str) -> bool:
    """Clause 3.2 does not stand under the heading of 3.1, even if it has none of its own."""
    ours, theirs = _CLAUSE_NUMBER.match(text), _CLAUSE_NUMBER.match(heading)
    if not (ours and theirs and marker(text)):
        return False
    return ours[1] == theirs[1] and 0 < int(ours[2]) - int(theirs[2]) <= 2


def _promote_titles(drafts: Sequence[RawBlock]) -> None:
    for above, draft, below in zip([None, *drafts], drafts, drafts[1:], strict=False):
        if draft.kind is BlockKind.PARAGRAPH and _acts_as_heading(above, draft, below):
            number = marker(draft.text)
            draft.kind = BlockKind.HEADING
            draft.level = draft.level or _IMPLIED_LEVEL + _rank(number)


def _acts_as_heading(above: RawBlock | None, draft: RawBlock, below: RawBlock) -> bool:
    number = marker(draft.text)
    if not number and not draft.prominent:
        return False
    title = draft.text[len(number) :].strip()
    if not 1 < len(title) <= _LONGEST_TITLE or title[0].islower() or not title[0].isalnum():
        return False
    if draft.introduces or ends_with_colon(title) or _FIELD_OR_CLAUSE.search(title):
        return False
    if number and not any(map(str.isalnum, number)):
        return False
    is_short = len(title.split()) <= _MOST_WORDS_IN_PLAIN_TITLE
    if draft.prominent:
        is_numbered_name = bool(number) and is_short and (title.istitle() or title.isupper())
        is_name = not ends_sentence(title) or title.endswith(("?", "？")) or is_numbered_name
        return is_name and any(map(str.isalpha, title[:3]))
    # Without emphasis, "2. Fees" is a title only if it cannot be an item of a numbered list.
    if not is_short or ends_sentence(title) or draft.depth:
        return False
    style = numbering_style(number)
    if numbering_style(marker(below.text)) == style:
        return False
    return above is None or not (
        ends_with_colon(above.text)
        or (above.kind is not BlockKind.HEADING and numbering_style(marker(above.text)) == style)
    )


def _rank(number: str) -> int:
    """`2.` stands above `2.1`, and both above `(a)` and unnumbered titles."""
    if number[:1].isupper() or number.endswith("、"):
        return 0
    return len(re.findall(r"\d+", number)) or 9
