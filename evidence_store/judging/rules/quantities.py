"""A claim's numbers and dates, set against those of its passages."""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from rapidfuzz.distance import Postfix

from evidence_store.judging.rules.amounts import Amount, about
from evidence_store.language.negation import negations
from evidence_store.language.units import Quantity
from evidence_store.language.values import Kind
from evidence_store.models.passages import Mismatch, MismatchKind

_OPPOSED = [{a, b} for a in (operator.gt, operator.ge) for b in (operator.lt, operator.le)]
_DAYS = (372, 31, 1)
# How much further from a bound than the nearest value another may be, and still be the one meant.
# More lets false claims through to the judge, and less stops true ones.
_AS_LIKELY = 0.4
_WORKING = re.compile("business|working", re.IGNORECASE)
_LOSS = re.compile(r"\b(?:loss(?:es)?|lost|los(?:e|ing)|deficit|negative|minus|shortfall)\b", re.I)
_GAIN = re.compile(r"\b(?:profits?|income|earn(?:ed|ings)|gain(?:ed|s)?|surplus|positive)\b", re.I)
# With these, a sentence gives the size of a negative number.
_OUTFLOW = re.compile(
    r"\b(?:costs?|expen\w+|spen\w+|paid|pay\w*|used|outflows?|charges?|tax\w*|\w*purchase\w*"
    r"|dividends?|depreciation|amorti\w+|impair\w+|fell|fall\w*|drop\w*|down|de(?:clin|creas)\w+"
    r"|shr[aiu]nk|contract\w+|reduc\w+|lower|below|less|cut|discount|off|owe[ds]?|red|burn\w*)\b",
    re.IGNORECASE,
)
_EITHER = re.compile(r"/? ?\((?:loss|deficit|used in|decrease)\w*\)|\b(?:or|and) loss", re.I)
# A case that a rule is applied to, as in "a 15-year-old" and "if you are 12".
_CASE = re.compile(r"(?i)\b(?:aged?|(?:who|you|that) (?:is|are)|(?:if|when)\b[^,;.]*) $")
_VERDICT = re.compile(r"(?i)\b(?:too|enough|still|qualif\w+|eligible|fits?|\w+-years?-olds?)\b")
_LIMIT = re.compile(r"(?i)\b(?:within|limit\w*|max\w*|min\w*|up to|after|before|until)\b")


def other_values(
    claim: str, claimed: Sequence[Amount], said: Sequence[Amount], around: Sequence[Amount]
) -> Iterator[Mismatch]:
    """`said` are the amounts of the passages, and `around` those of their context."""
    available = [*said, *around]
    spare = [a for a in said if not a.value.weak and not any(same(c, a) for c in claimed)]
    for ours in claimed:
        if ours.value.weak or ours.value.kind is Kind.IDENTIFIER or _is_in_a_word(ours):
            continue
        if twins := [other for other in available if same(ours, other)]:
            if all(_differs(claim, ours, twin) for twin in twins):
                yield mismatch(ours, twins[:1])
            elif not ours.test and (rival := _in_its_place(ours, twins, said)):
                yield mismatch(ours, [rival])
        elif namesakes := [other for other in said if _is_namesake(ours, other)]:
            yield mismatch(ours, namesakes)
        elif ours.test:
            free = [a for a in available if not any(same(c, a) for c in claimed if not c.test)]
            likely = _likely(ours, free)
            if likely and not any(_holds(ours, each) for each in likely) and not _is_denied(ours):
                yield mismatch(ours, likely[:1])
        elif not _follows(claim, ours, available):
            rivals = [other for other in spare if _is_rival(ours, other)]
            if rivals or _is_specific(ours):
                yield mismatch(ours, rivals)


def same(ours: Amount, other: Amount) -> bool:
    """Whether the other is that value, in any spelling or unit. Signs are left to `_differs`."""
    a, b = ours.value, other.value
    if a.dated or b.dated or not (a.readings and b.readings):
        return any(key == b.key or key in b.implies for key in a.key.split(" or "))
    if not (a.unit or b.unit) and a.raw == a.key and b.raw == b.key and "." in a.key:
        return a.key.lstrip("-") == b.key.lstrip("-")  # version 3.10 is not 3.1
    return any(_size(x).equals(_size(y)) for x in a.readings for y in b.readings)


def is_met(ours: Amount, available: Sequence[Amount]) -> bool:
    """Whether a bound holds for the value that it most likely means."""
    return any(_holds(ours, other) for other in _likely(ours, available)[:1])


def _holds(ours: Amount, other: Amount) -> bool:
    """Whether the claim's bound can be true of the page's value."""
    assert ours.test
    shared = _numbers(ours, other)
    if differing := [(actual, named) for actual, named in shared if actual != named]:
        if ours.test is about and ours.value.dated:
            return abs(differing[0][0] - differing[0][1]) <= 5
        # Where the page sets a limit, a wider one is another limit, though it is true as a bound.
        is_limit = ours.test is other.test and ours.test in (operator.le, operator.ge)
        return not is_limit and ours.test(*differing[0])
    if other.test or len(shared) < len(ours.date):
        return {ours.test, other.test} not in _OPPOSED
    return bool(shared) and ours.test(0, 0)


def is_opposed(ours: Amount, other: Amount) -> bool:
    return {ours.test, other.test} in _OPPOSED


def mismatch(ours: Amount, rivals: Sequence[Amount]) -> Mismatch:
    is_name = ours.value.kind is Kind.IDENTIFIER
    spelled = [each.raw if ours.test else each.value.raw for each in rivals[:3]]
    theirs = " and ".join(dict.fromkeys(spelled))
    ending = f"the page says {theirs}" if rivals else "which the passage does not have"
    if theirs == ours.raw:
        ending = f"the page says {rivals[0].before[-30:]}{theirs}{rivals[0].after[:15]}".strip()
    kind = MismatchKind.IDENTIFIER if is_name else MismatchKind.VALUE
    return Mismatch(kind=kind, message=f"the claim says {ours.raw}, {ending}")


def _likely(ours: Amount, available: Sequence[Amount]) -> list[Amount]:
    """The values that a bound may mean, the likeliest first."""
    rivals = [each for each in available if not each.value.weak and _numbers(ours, each)]
    rivals.sort(key=partial(_distance, ours))
    reach = _distance(ours, rivals[0]) + _AS_LIKELY if rivals else 0
    return [each for each in rivals if _distance(ours, each) <= reach]


def _is_in_a_word(ours: Amount) -> bool:
    """As in "Covid-19", "the 49ers", "the '90s", "2012-13", and times such as "5 pm"."""
    if re.match(r" ?[ap]\.?m\b|:\d\d", ours.after) or re.search(r"\d:$", ours.before):
        return True
    is_glued = re.search(r"(?:[^\W\d]-|\b\d{4}[-–]|['’])$", ours.before)
    return bool(is_glued or re.match(r"(?!st|nd|rd|th|x\b)[A-Za-z]", ours.after))


def _in_its_place(ours: Amount, twins: Sequence[Amount], said: Sequence[Amount]) -> Amount | None:
    """Another value after the very words that lead up to the claim's, which stands elsewhere."""
    lead = _lead(ours)
    if len(lead) < 2 or any(twin not in said for twin in twins):
        return None

    def shared(other: Amount) -> int:
        return Postfix.similarity(lead, _lead(other))

    rivals = [a for a in said if a not in twins and not a.value.weak and a.kinds & ours.kinds]
    rival = max(rivals, key=shared, default=None)
    # In "from 5 to 10 days" and "5 or 10 days", the same words lead up to both.
    has_own = all(len(_lead(twin)) >= 2 and shared(twin) for twin in twins)
    return rival if rival and has_own and shared(rival) > max(map(shared, twins)) else None


def _lead(amount: Amount) -> list[str]:
    """The words of its clause that come before it, since the last number."""
    clause = re.split(r"[\d,;:|]|\b(?:and|but|or|while)\b", amount.before.lower())[-1]
    return [word for word in re.findall(r"\w+", clause) if word not in ("a", "an", "the")]


def _size(quantity: Quantity) -> Quantity:
    has_zero = quantity.unit and quantity.unit.kind == "temperature"
    return quantity if has_zero else replace(quantity, number=abs(quantity.number))


def _differs(claim: str, ours: Amount, twin: Amount) -> bool:
    """The same number, but with another sign, or counting other days."""
    working = [bool(_WORKING.search(each.value.raw)) for each in (ours, twin)]
    if working[0] != working[1] and "calendar" in (ours.raw + twin.raw).lower():
        return True
    if ours.value.dated or not (ours.value.readings and twin.value.readings):
        return False
    if "temperature" in ours.kinds & twin.kinds:
        return False
    if _is_negative(twin) and not _is_negative(ours):
        return _sign(ours) > 0 or not (_LOSS.search(claim) or _OUTFLOW.search(claim))
    if _is_negative(ours) and not _is_negative(twin):
        return _sign(twin) >= 0 and not _OUTFLOW.search(twin.before + twin.after)
    return _sign(ours) * _sign(twin) < 0


def _is_negative(amount: Amount) -> bool:
    return amount.value.readings[0].number < 0


def _sign(amount: Amount) -> int:
    """By its minus or brackets, or else by the nearest word for profit or loss. 0 if neither."""
    if _is_negative(amount):
        return -1
    if not amount.kinds & {"money", None}:
        return 0
    following = " ".join(amount.after.split()[:2]) if amount.after[1:2].isalpha() else ""
    for words in (following, _EITHER.sub("", amount.before)):
        losses, gains = ([m.end() for m in p.finditer(words)] for p in (_LOSS, _GAIN))
        if losses or gains:
            # "Negative income" and "lost earnings" are losses.
            return -1 if losses and max(gains, default=0) - losses[-1] < 16 else 1
    return 0


def _is_namesake(ours: Amount, other: Amount) -> bool:
    """The same digits in another unit, magnitude or period."""
    is_measured = ours.value.unit and other.value.unit and not other.value.weak
    return bool(
        is_measured and ours.value.key == other.value.key and not _is_bound_met(ours, other)
    )


def _is_bound_met(ours: Amount, other: Amount) -> bool:
    return ours.test in (operator.gt, operator.lt) and not other.test and _holds(ours, other)


def _is_denied(ours: Amount) -> bool:
    """ "Never more than 5" is another bound than "more than 5"."""
    return bool(negations(ours.before))


def _follows(claim: str, ours: Amount, available: Sequence[Amount]) -> bool:
    """Whether a value that the page lacks may follow from those that it has."""
    if ours.value.dated:
        # A day and its year may stand apart, and "before the end of 2015" bounds a year.
        days = [other.date for other in available if 1 in other.date and 0 not in other.date]
        is_bound = re.search(r"(?i)\b(?:before|after|by|since)\b(?: \w+){2,4} $", ours.before)
        return bool(is_bound) or any(day.items() <= ours.date.items() for day in days)
    if (
        re.search(r"(?i)\b(?:top|than(?: \w+)?|less|more) $", ours.before)
        or "respectively" in claim
    ):
        return True
    is_case = _CASE.search(ours.before) or _VERDICT.search(claim)
    for other in available:
        for actual, named in _numbers(ours, other):
            top = other.upto and _numbers(ours, Amount(other.upto))
            if top and actual <= named <= top[0][0]:
                return True
            if is_case and (other.test or top or _LIMIT.search(other.before[-24:])):
                return True
            if _is_rounded(named, actual):
                return True
    years = {other.date[0] for other in available if 0 in other.date}
    spans = {abs(a - b) + off for a, b in combinations(years, 2) for off in (-1, 0, 1)}
    is_years = ours.value.unit in ("year", None)
    return is_years and any(each.number in spans for each in ours.value.readings)


def _is_rounded(named: float, actual: float) -> bool:
    """As "$83 billion" is of "$83.2 billion". Small numbers are meant exactly."""
    if abs(named) < 1e6 or not math.isclose(named, actual, rel_tol=0.03):
        return False
    digits = f"{abs(named):.0f}"
    return round(actual, len(digits.rstrip("0")) - len(digits)) == named


def _is_rival(ours: Amount, other: Amount) -> bool:
    if ours.value.dated:
        return any(actual != named for actual, named in _numbers(ours, other))
    if ours.kinds & other.kinds - {None}:
        return True
    # Bare numbers count all sorts of things, so they must stand beside the same word.
    is_bare = None in ours.kinds | other.kinds and not other.kinds & {"date", "identifier"}
    return is_bare and bool(_neighbours(ours) & _neighbours(other))


def _neighbours(amount: Amount) -> set[str]:
    before, after = re.findall(r"\w+", amount.before)[-1:], re.findall(r"\w+", amount.after)[:1]
    return {*(f"{word.lower()} _" for word in before), *(word.lower()[:4] for word in after)}


def _is_specific(ours: Amount) -> bool:
    """Not a count of things that the page lists, nor a date that its reader would know."""
    if ours.value.dated or not ours.value.readings or ours.value.raw.startswith(("a ", "an ")):
        return False
    if re.match("st|nd|rd|th", ours.after):
        return False
    number = abs(ours.value.readings[0].number)
    return number > 0 and (bool(ours.value.unit) or number > 12)


def _numbers(ours: Amount, other: Amount) -> list[tuple[float, float]]:
    """The page's number in the claim's unit, and the claim's. For dates, part by part."""
    if ours.value.dated or other.value.dated:
        theirs = other.date
        return [(theirs[at], named) for at, named in ours.date.items() if at in theirs]
    pairs = [
        (actual, named.number)
        for named in ours.value.readings
        for each in other.value.readings
        if (actual := each.converted(named)) is not None
        and (bool(named.unit) == bool(each.unit) or "share" not in ours.kinds | other.kinds)
    ]
    return pairs[:1]


def _distance(ours: Amount, other: Amount) -> float:
    """A bound is usually near its value. Standing beside the same words makes up for some."""
    shared = _numbers(ours, other)
    if ours.value.dated:
        places = [at for at in ours.date if at in other.date]
        days = sum((a - b) * _DAYS[at] for at, (a, b) in zip(places, shared, strict=True))
        return abs(days) - len(shared)
    apart = abs(math.log((abs(shared[0][0]) + 1) / (abs(shared[0][1]) + 1)))
    return apart - 0.2 * len(ours.near & other.near) + 0.2 * (ours.value.unit != other.value.unit)
