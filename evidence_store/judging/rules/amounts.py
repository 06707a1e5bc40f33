"""Values as a sentence uses them: bounded ("more than 500"), in a range, or as a loss."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from evidence_store.language.tokens import clean
from evidence_store.language.units import Quantity, named
from evidence_store.language.values import Kind, Value, values

Test = Callable[[float, float], bool]


def about(actual: float, claimed: float) -> bool:
    return math.isclose(actual, claimed, rel_tol=0.1)


# The longer phrases come first, since "no more than" ends like "more than".
_BOUNDS: dict[Test, str] = {
    operator.le: "not? (?:more|greater|later|longer) than|at most|up to|a maximum of"
    r"|(?:not|cannot|n['’]t|never)(?: to)? exceed",
    operator.ge: "not? (?:less|fewer|earlier) than|at least|a minimum of",
    operator.gt: "(?:more|greater|higher|larger|longer|later|older) than|over|above|after"
    "|exceed(?:s|ed|ing)?|in excess of|upwards of",
    operator.lt: "(?:less|fewer|lower|smaller|shorter|earlier|younger) than|under|below|before"
    "|prior to",
    about: "about|around|approximately|approx\\.|roughly|nearly|almost|close to|some|an estimated",
}
# A product's name may stand there too, as in "at least iOS 17".
_BETWEEN = r"(?i:the\s+year|the\s+age\s+of|age|an?|version)\s+|US|[$€£]\s*|[a-z]*[A-Z][A-Za-z]*\s+"
_BEFORE_VALUE = {
    test: re.compile(rf"\b(?i:{words})\s+(?:{_BETWEEN})?$") for test, words in _BOUNDS.items()
}
_AFTER_VALUE: dict[Test, re.Pattern[str]] = {
    operator.ge: re.compile(
        r"\+|(?: \w+){0,3}? (?:or|and) (?:more|higher|later|newer|older|above|over)\b"
    ),
    operator.le: re.compile(
        r"(?: \w+){0,3}? (?:or|and) (?:less|fewer|lower|earlier|younger|below|under)\b"
    ),
}
_OF_TIME = re.compile(r"before|after|prior|earlier|later", re.IGNORECASE)
_RANGE = re.compile(r" ?[-–—] ?| (?:to|and|or|through|bis) ")
_NEARBY = 24
# "A month" is a duration after these words. After others it is a rate, as in "$12 a month".
_BEFORE_DURATION = re.compile(r"\b(?:for|within|after|than|ha(?:ve|s|lf)|gets?|takes?|lasts?) $")
_IN_WORDS = {
    "hourly": (1, "hour"),
    "daily|(?:every|each|per|next|same) day": (1, "day"),
    "weekly|(?:every|each|per) week": (1, "week"),
    "monthly|(?:every|each|per) month": (1, "month"),
    "quarter(?:ly)?": (3, "month"),
    "yearly|annual(?:ly)?|anniversary|(?:every|each|per) year": (1, "year"),
    "full|fully|all|entire|whole": (100, "%"),
    "half": (50, "%"),
    "quarter": (25, "%"),
    "once|single": (1, ""),
    "twice|double|both|pair|couple": (2, ""),
    "dozen": (12, ""),
}


@dataclass(frozen=True)
class Amount:
    value: Value
    test: Test | None = None
    raw: str = ""
    """With the words that bound it."""
    before: str = ""
    after: str = ""
    upto: Value | None = None
    """The other end of the range that it begins."""

    @property
    def near(self) -> set[str]:
        """The beginnings of the words around it, which say what it counts."""
        around = f"{self.before[-_NEARBY:]} {self.after[:_NEARBY]}".lower()
        return {word[:4] for word in re.findall(r"[^\W\d]{4,}", around)}

    @property
    def date(self) -> dict[int, int]:
        """Those of a date's year, month and day that it states, by their place."""
        stated = re.sub("^-", "", self.value.key[:10]).split("-") if self.value.dated else []
        return {place: int(part) for place, part in enumerate(stated) if part.isdecimal()}

    @property
    def kinds(self) -> set[str | None]:
        """What it may measure, such as money or time. None stands for a bare number."""
        if self.value.dated or self.value.kind is Kind.IDENTIFIER:
            return {"date" if self.value.dated else "identifier"}
        return {each.unit.kind if each.unit else None for each in self.value.readings} or {None}

    def reading(self, *readings: Quantity) -> "Amount":
        return replace(self, value=replace(self.value, readings=readings))


def amounts(text: str) -> list[Amount]:
    text = clean(text)
    found = [_amount(text, value) for value in values(text)]
    for at, (low, high) in enumerate(pairwise(found)):
        joint = text[low.value.end : high.value.start]
        if joint in (" ", " and ") and low.value.unit and low.value.unit != high.value.unit:
            found[at] = _sum(low, high.value)
        elif _RANGE.fullmatch(joint) and not low.value.dated:
            found[at] = _range(low, high.value, joint)
    return found


def implied(text: str) -> Iterator[Amount]:
    """Words that can back a claim's number, as "annually" does "every 12 months"."""
    for words, (number, unit) in _IN_WORDS.items():
        if found := re.search(rf"\b(?:{words})\b", text, re.IGNORECASE):
            readings = (Quantity(number, named(unit)[0] if unit else None),)
            yield Amount(Value(Kind.NUMBER, str(number), found[0], 0, readings, weak=True))


def _amount(text: str, value: Value) -> Amount:
    before, after = text[max(0, value.start - 60) : value.start], text[value.end : value.end + 60]
    leading = ((test, m[0], "") for test, p in _BEFORE_VALUE.items() if (m := p.search(before)))
    trailing = ((test, "", m[0]) for test, p in _AFTER_VALUE.items() if (m := p.match(after)))
    test, first, last = next(leading, None) or next(trailing, (None, "", ""))
    if _OF_TIME.match(first) and not value.dated:  # "after 30 days" is no bound on the 30
        test, first = None, ""
    if value.weak and value.unit and _BEFORE_DURATION.search(before):
        value = replace(value, weak=False)
    if before.lower().endswith("half ") and value.raw.startswith("a"):
        halves = tuple(replace(each, number=each.number / 2) for each in value.readings)
        value, first = replace(value, readings=halves), before[-5:]
    if after.startswith(" and a half"):
        more = tuple(replace(each, number=each.number + 0.5) for each in value.readings)
        value, last = replace(value, readings=more), " and a half"
    return Amount(value, test, first + value.raw + last, before.removesuffix(first), after)


def _sum(first: Amount, second: Value) -> Amount:
    """The hour of "1 hour 30 minutes" also stands for both together."""
    sums = [
        replace(each, number=each.number + more)
        for each in first.value.readings
        for rest in second.readings
        if rest.unit and (more := rest.converted(each)) and more < 1
    ]
    return first.reading(*first.value.readings, *sums)


def _range(low: Amount, high: Value, joint: str) -> Amount:
    """The 5 of "5 to 10 million euros" takes the unit, and perhaps the magnitude, of the 10."""
    written = re.search(r"\d+(?:\.\d+)?", high.raw.replace(",", ""))
    if not (low.value.readings and high.readings) or high.dated:
        return low
    first, digits = low.value.readings[0], float(written[0]) if written else 0
    scales = {1.0}
    if digits > first.number and high.readings[-1].number >= 1000 * digits:
        scales.add(high.readings[-1].number / digits)
    taken = [
        Quantity(each.number * scale, each.unit or end.unit, each.per or end.per)
        for each in low.value.readings
        for end in high.readings
        for scale in sorted(scales, reverse=True)
    ]
    is_range = joint.strip() not in ("and", "or") or "between" in low.before[-24:].lower()
    kept = () if is_range else low.value.readings
    return replace(low.reading(*dict.fromkeys([*taken, *kept])), upto=high if is_range else None)
