"""What an answer's sentences stand under, and the whole claim that a fragment makes there.

"2 TB of storage" says nothing until "The Starter plan includes:" is put before it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from markdown_it.token import Token

from evidence_store.answers import clauses
from evidence_store.models.answers import Place, Statement

_PRONOUN = re.compile(r"(?:It|They|(Its|Their))(?= )(?! (?:is|was) (?:not )?\w+ (?:to|that)\b)")
_BEFORE_A_VERB = r"(?= (?:also|is|are|was|were|has|have|can|will|does|[a-z]+[^su]s)\b)"
_COMPARES = re.compile(r" (?:vs\.?|versus) ")
_LONGEST_FRAGMENT = 12
# A shorter lead-in, such as "Includes:", leaves its subject to the heading.
_SELF_SUFFICIENT = 3


class Line(NamedTuple):
    tokens: list[Token]
    kind: Literal["heading", "header", "row", "item", "paragraph"]
    level: int
    """A heading's, or else how deeply it is nested."""
    columns: tuple[int, ...] = ()
    """Those of its cells."""
    worded: tuple[int, ...] = ()
    """Those of its cells that have more than a link or a dash."""


class Outline:
    """Takes the lines in their order."""

    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._lead_ins: dict[int, Statement] = {}
        self._open: dict[int, str] = {}
        """The lead-ins that reach a paragraph: an item's all of its own, any other the next."""
        self._header: dict[int, str] = {}
        self._subject: str | None = None

    def placed(self, line: Line, said: Sequence[Statement]) -> list[Statement]:
        words = " ".join(each.claim for each in said)
        if line.kind == "header":
            self._header[line.columns[0]] = words
            return list(said)
        if line.kind == "heading":
            self._headings = {n: each for n, each in self._headings.items() if n < line.level}
            self._headings[line.level], self._lead_ins, self._subject = words, {}, None
            return list(said)
        goes_on = line.kind == "paragraph" and line.level in self._open
        self._lead_ins = {n: each for n, each in self._lead_ins.items() if n < line.level + goes_on}
        self._open = {
            n: kind for n, kind in self._open.items() if kind == "item" and n <= line.level
        }
        found = list(self._placed(line, said))
        if found and (line.kind == "item" or words.endswith(":")):
            self._lead_ins[line.level], self._open[line.level] = found[-1], line.kind
        return found

    def _placed(self, line: Line, said: Sequence[Statement]) -> Iterator[Statement]:
        lead_ins = (s.claim if s.place.is_fragment else in_full(s) for s in self._lead_ins.values())
        under = (*self._headings.values(), *lead_ins)
        is_prose = line.kind == "paragraph"
        subject = self._subject if is_prose else None
        for at, each in enumerate(said):
            place, pronoun = Place(under=under), _pointing_back(each.claim, subject)
            if pronoun and subject:
                whole = subject + "'s" * bool(pronoun[1]) + each.claim[pronoun.end() :]
                place = Place(under=(*under, subject), whole=whole)
            elif line.kind == "row":
                place = self._in_row(each.claim, under, line, said[0].claim if at else None)
            elif line.kind == "item" and not at and _is_fragment(each.claim, under):
                place = self._in_list(each.claim, under)
                each = self._with_links(each) if place.whole else each
            subject = subject if pronoun else clauses.subject(each.claim)
            self._subject = subject if is_prose else None
            yield each.model_copy(update={"place": place})

    def _in_row(self, text: str, under: tuple[str, ...], row: Line, start: str | None) -> Place:
        """`start` is the row's first sentence, if this is a later one."""
        header = tuple(self._header[column] for column in row.columns)
        # With one cell beside any label, it is clear which column the words are in.
        if 0 < len(row.worded) <= 2:
            column = row.worded[-1 if start or "|" in text else 0]
            under = (*under, *filter(None, [self._header[column]]))
        if start:
            return Place(under=(*under, start.partition(" | ")[0]))
        return Place(under=under, header=header, whole=_named(header, text))

    def _in_list(self, item: str, under: tuple[str, ...]) -> Place:
        lead_ins = [each for each in self._lead_ins.values() if _tells(each.claim)]
        has_subject = lead_ins and len(in_full(lead_ins[0]).split()) >= _SELF_SUFFICIENT
        before = [] if has_subject else [*filter(_tells, [*self._headings.values()][-1:])]
        for each in lead_ins:
            # A fragment's whole already has all that stands before it.
            before = [in_full(each)] if each.place.is_fragment else [*before, in_full(each)]
        whole = ": ".join([*(each.rstrip(":. ") for each in before), item]) if before else None
        unfinished = (s for s in lead_ins if s.place.is_fragment or s.claim.endswith(":"))
        return Place(
            under=under, whole=whole, lead_ins=tuple(map(in_full, unfinished)), is_fragment=True
        )

    def _with_links(self, item: Statement) -> Statement:
        """An item with none has those of the lead-in that it finishes."""
        linked = [each for each in self._lead_ins.values() if each.urls and _tells(each.claim)]
        if item.urls or not linked:
            return item
        return item.model_copy(update={"urls": linked[-1].urls, "as_of": linked[-1].as_of})


def in_full(said: Statement) -> str:
    return said.place.whole or said.claim


def _pointing_back(sentence: str, subject: str | None) -> re.Match[str] | None:
    """A pronoun, or "That plan" after "The Starter plan". Its group is set for a possessive."""
    *names, noun = (subject or "").split() or [""]
    is_named = any(name.lower() != "the" for name in names)
    same = rf"(?:This|That|These|Those|The(?: same)?) {re.escape(noun)}(?:(['’]s)|{_BEFORE_A_VERB})"
    return _PRONOUN.match(sentence) or (re.match(same, sentence) if is_named else None)


def _named(header: Sequence[str], row: str) -> str:
    cells = [cell.strip() for cell in row.split("|")]
    if len(cells) > len(header):  # a cell with a bar of its own would shift the names
        return f"{', '.join(header)}: {row}"
    if len(cells) == len(header) == 2 and header[1] and not header[0]:
        return f"{cells[0]} ({header[1]}): {cells[1]}"
    pairs = zip(header, cells, strict=False)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


def _is_fragment(item: str, under: Sequence[str]) -> bool:
    first, title = item.partition(" ")[0], "".join(under[-1:])
    # Under "Larkspur vs Nettle", an item that begins with "Nettle" has its subject.
    if _COMPARES.search(title) and first in _COMPARES.split(title) and clauses.may_state(item):
        return False
    is_short = len(item.split()) <= _LONGEST_FRAGMENT
    return first.islower() or (is_short and not clauses.states(item))


def _tells(title: str) -> bool:
    """Anything of its items, which "Here are the key points:" and a question do not."""
    return any(clauses.stating(f"{title.rstrip(':')}:")) and not title.endswith("?")
