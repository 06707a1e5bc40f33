"""How one wording differs from another."""

import re
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import LCSseq

from evidence_store.anchoring.spellings import changes_case_of_code, spelled_alike
from evidence_store.language.negation import negations, reversed_words
from evidence_store.language.tokens import Token, clean, tokens, unnumbered
from evidence_store.language.values import values
from evidence_store.models.passages import Difference

_WORKING = re.compile("business|working", re.IGNORECASE)


def changes_value(before: str, after: str) -> bool:
    """Whether a number, unit, date, version or identifier came, went, changed or changed places."""
    before, after = clean(before), clean(after)
    if _stated(before) != _stated(after):
        old, new = spelled_alike(before, after)
        if (old, new) == (before, after) or _stated(old) != _stated(new):
            return True
    return changes_case_of_code(before, after)


def changes_negation(before: str, after: str) -> bool:
    return len(negations(before)) != len(negations(after)) or bool(reversed_words(before, after))


def differing_words(ours: str, theirs: str, *, within: bool = False) -> tuple[Difference, ...]:
    """The runs of words that differ. With `within`, `ours` may stand for a part of `theirs`."""
    ours, theirs = clean(ours), clean(theirs)
    left, right = tokens(ours), tokens(theirs)
    differences = []
    for tag, a, b, c, d in _opcodes(left, right):
        if within and tag != "equal":
            # Of the words around a part, only those in its own words' place differ.
            if a == 0:
                c = max(c, d - (b - a))
            elif b == len(left):
                d = min(d, c + (b - a))
        if tag != "equal" and (a < b or c < d):
            differences.append(
                Difference(ours=_written(ours, left[a:b]), page=_written(theirs, right[c:d]))
            )
    return tuple(differences)


def edits(before: str, after: str) -> Iterator[tuple[str, str, str]]:
    """The later wording piece by piece: words that were kept, then old words, then new ones."""
    left, right, kept_from = tokens(before), tokens(after), 0
    for tag, a, b, c, d in _opcodes(left, right):
        if tag != "equal":
            start = right[c].start if c < len(right) else len(after)
            new = _written(after, right[c:d])
            yield after[kept_from:start], _written(before, left[a:b]), new
            kept_from = start + len(new)
    yield after[kept_from:], "", ""


def _opcodes(left: list[Token], right: list[Token]) -> Iterator[tuple[str, int, int, int, int]]:
    """Unlike difflib, this stays quick on long blocks. A deletion joins the insertion beside it."""
    steps = LCSseq.opcodes([token.key for token in left], [token.key for token in right])
    for equal, group in groupby(steps, lambda step: step.tag == "equal"):
        run, tag = list(group), "equal" if equal else "replace"
        yield tag, run[0].src_start, run[-1].src_end, run[0].dest_start, run[-1].dest_end


def _written(text: str, run: list[Token]) -> str:
    return text[run[0].start : run[-1].end] if run else ""


def _stated(text: str) -> list[object]:
    stated: list[object] = []
    spelled = None
    for value in values(unnumbered(text)):
        if value.key == spelled and value.raw[0].isdigit():  # "thirty (30) days" states one value
            stated.pop()
        if not value.weak:
            # Without a unit or a magnitude it may be a version, and 3.10 is not 3.1.
            first = value.readings[0] if value.readings else None
            is_version = not first or (
                not first.unit and value.raw == value.key and "." in value.key
            )
            if is_version or not first:
                stated.append(value.key)
            else:
                is_working = bool(_WORKING.search(value.raw))
                stated.append((round(first.number, 9), first.unit, first.per, is_working))
        spelled = value.key if value.raw[0].isalpha() and not value.weak else None
    return stated
