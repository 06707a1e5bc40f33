"""How one wording differs from another."""

from difflib import SequenceMatcher

from evidence_store.models.passages import Difference
from evidence_store.passages.negation import negations, reversed_words
from evidence_store.passages.tokens import Token, clean, tokens, unnumbered
from evidence_store.passages.values import values


def changes_value(before: str, after: str) -> bool:
    """Whether a number, unit, date, version or identifier came, went, changed or changed places."""
    return _stated(before) != _stated(after)


def changes_negation(before: str, after: str) -> bool:
    return len(negations(before)) != len(negations(after)) or bool(reversed_words(before, after))


def differing_words(ours: str, theirs: str, *, within: bool = False) -> tuple[Difference, ...]:
    """The runs of words that differ. With `within`, `ours` may stand for a part of `theirs`."""
    ours, theirs = clean(ours), clean(theirs)
    left, right = tokens(ours), tokens(theirs)
    matcher = SequenceMatcher(None, [t.key for t in left], [t.key for t in right], autojunk=False)
    differences = []
    for tag, a, b, c, d in matcher.get_opcodes():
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


def _written(text: str, run: list[Token]) -> str:
    return text[run[0].start : run[-1].end] if run else ""


def _stated(text: str) -> list[tuple[str, str | None]]:
    stated: list[tuple[str, str | None]] = []
    spelled = None
    for value in values(unnumbered(text)):
        if value.key == spelled and value.raw[0].isdigit():  # "thirty (30) days" states one value
            stated.pop()
        if not value.weak:
            stated.append((value.key, value.unit))
        spelled = value.key if value.raw[0].isalpha() and not value.weak else None
    return stated
