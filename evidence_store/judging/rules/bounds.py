"""Claims that bound a value, such as "more than 500" or "before 2020", set against the page."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.passages.tokens import clean
from evidence_store.passages.values import Kind, Value, values

Test = Callable[[float, float], bool]


def _about(actual: float, named: float) -> bool:
    return math.isclose(actual, named, rel_tol=0.1)


# The longer phrases come first, since "no more than" ends like "more than".
_BOUNDS: dict[Test, str] = {
    operator.le: "not? (?:more|greater|later) than|at most|up to|a maximum of",
    operator.ge: "not? (?:less|fewer|earlier) than|at least|a minimum of",
    operator.gt: "(?:more|greater|higher|larger|longer|later|older) than|over|above|after"
    "|exceed(?:s|ed|ing)?|in excess of|upwards of",
    operator.lt: "(?:less|fewer|lower|smaller|shorter|earlier|younger) than|under|below|before"
    "|prior to",
    _about: "about|around|approximately|roughly|nearly|almost|close to|some|an estimated",
}
# A product's name may stand there too, as in "at least iOS 17".
_BETWEEN = r"(?i:the\s+year|an?|version)\s+|US|[$€£]\s*|[a-z]*[A-Z][A-Za-z]*\s+"
_BEFORE_VALUE = {
    test: re.compile(rf"\b(?i:{words})\s+(?:{_BETWEEN})?$") for test, words in _BOUNDS.items()
}
_AFTER_VALUE: dict[Test, re.Pattern[str]] = {
    operator.ge: re.compile(r"\+|(?: \w+)? (?:or|and) (?:more|higher|later|newer|above|over)\b"),
    operator.le: re.compile(
        r"(?: \w+)? (?:or|and) (?:less|fewer|lower|earlier|younger|below|under)\b"
    ),
}
_OF_TIME = re.compile(r"before|after|prior|earlier|later", re.IGNORECASE)
_OPPOSED = [{a, b} for a in (operator.gt, operator.ge) for b in (operator.lt, operator.le)]
_DAYS = (372, 31, 1)
_NEARBY = 24


@dataclass(frozen=True)
class Amount:
    value: Value
    test: Test | None
    raw: str
    """With the words that bound it."""
    near: frozenset[str]
    """The beginnings of the words around it, which say what it counts."""

    @property
    def parts(self) -> dict[int, float]:
        """A number, or those of a date's year, month and day that it states, by their place."""
        key = self.value.key
        if self.value.kind is Kind.DATE:
            stated = re.sub("^-", "", key[:10]).split("-")
            return {place: float(part) for place, part in enumerate(stated) if part.isdecimal()}
        return {0: float(key)} if re.fullmatch(r"-?\d{1,15}(?:\.\d+)?", key) else {}


def amounts(text: str) -> list[Amount]:
    text, found = clean(text), []
    for value in values(text):
        before, end = text[max(0, value.start - 40) : value.start], value.start + len(value.raw)
        bounds = ((test, m) for test, p in _BEFORE_VALUE.items() if (m := p.search(before)))
        test, words = next(((test, match[0]) for test, match in bounds), (None, ""))
        trailing = ((test, m[0]) for test, p in _AFTER_VALUE.items() if (m := p.match(text, end)))
        test, after = (test, "") if test else next(trailing, (None, ""))
        around = f"{before.removesuffix(words)[-_NEARBY:]} {text[end : end + _NEARBY]}"
        near = frozenset(word[:4] for word in re.findall(r"[^\W\d]{4,}", around.lower()))
        found.append(Amount(value, test, words + value.raw + after, near))
    return found


def opposed_bounds(claim: str, said: str) -> Iterator[Mismatch]:
    """Where both name one value, and bound it from opposite sides."""
    theirs = amounts(said)
    for ours in amounts(claim):
        same = [other for other in theirs if other.value.key == ours.value.key]
        if same and all({ours.test, other.test} in _OPPOSED for other in same):
            yield _mismatch(ours, same[0])


def broken_bounds(claimed: Sequence[Amount], said: str) -> Iterator[Mismatch]:
    """Each bound against the page's value that is most likely the one meant."""
    theirs = [amount for amount in amounts(said) if not amount.value.weak]
    for ours in claimed:
        # "After 30 days" is no bound on the 30.
        if ours.test and (ours.value.dated or not (_OF_TIME.match(ours.raw) and ours.value.unit)):
            rivals = [other for other in theirs if _comparable(ours, other)]
            # The same number in another unit, or else the nearest in the same one.
            rivals = rivals or [other for other in theirs if _in_another_unit(ours, other)]
            other = min(rivals, key=partial(_distance, ours), default=None)
            if other and not _holds(ours, other):
                yield _mismatch(ours, other)


def _shared(ours: Amount, other: Amount) -> dict[int, tuple[float, float]]:
    theirs = other.parts
    return {at: (theirs[at], named) for at, named in ours.parts.items() if at in theirs}


def _comparable(ours: Amount, other: Amount) -> bool:
    units = {ours.value.unit, other.value.unit}
    same_unit = len(units) == 1 or (None in units and "%" not in units)
    return same_unit and ours.value.dated == other.value.dated and bool(_shared(ours, other))


def _in_another_unit(ours: Amount, other: Amount) -> bool:
    units = {ours.value.unit, other.value.unit}
    return ours.value.key == other.value.key and len(units - {None}) == 2 and bool(ours.parts)


def _distance(ours: Amount, other: Amount) -> float:
    """A bound is usually near its value. Standing beside the same words makes up for some."""
    shared = _shared(ours, other)
    if ours.value.dated:
        return abs(sum((a - b) * _DAYS[at] for at, (a, b) in shared.items())) - len(shared)
    apart = abs(math.log((abs(shared[0][0]) + 1) / (abs(shared[0][1]) + 1)))
    return apart - 0.2 * len(ours.near & other.near) + 0.2 * (ours.value.unit != other.value.unit)


def _holds(ours: Amount, other: Amount) -> bool:
    assert ours.test
    shared = _shared(ours, other)
    if _in_another_unit(ours, other):
        return False
    if differing := [(actual, named) for actual, named in shared.values() if actual != named]:
        # Where the page sets a limit, a wider one is another limit, though it is true as a bound.
        is_limit = ours.test is other.test and ours.test in (operator.le, operator.ge)
        return not is_limit and ours.test(*differing[0])
    if other.test or len(shared) < len(ours.parts):
        return {ours.test, other.test} not in _OPPOSED
    return ours.test(0, 0)


def _mismatch(ours: Amount, other: Amount) -> Mismatch:
    message = f"the claim says {ours.raw}, the page says {other.raw}"
    return Mismatch(kind=MismatchKind.VALUE, message=message)
