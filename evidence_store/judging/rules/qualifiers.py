"""A number that the page has too, but for another product, period or unit."""

from collections.abc import Iterator

from evidence_store.language.patterns import deferred
from evidence_store.models.passages import Mismatch, MismatchKind

_NUMBERED = deferred(r"\b(\p{Ll}*\p{Lu}\p{L}*) (\d{1,3}(?:\.\d+)*)\b(?!,\d)")
_PERIOD_WORDS = {
    **{f"{period}ly": period for period in ("hour", "week", "month", "year")},
    **{f"/{short}": period for short, period in (("hr", "hour"), ("mo", "month"), ("yr", "year"))},
    "daily": "day",
    "annual": "year",
    "annually": "year",
}
_PERIOD = deferred(
    r"(?:\bper |/ ?)(second|minute|hour|day|week|month|year)\b"
    rf"|(?<!\p{{L}}-)\b(?:{'|'.join(_PERIOD_WORDS)})\b"
)
_RATE = r"(?: ?/ ?|,? (?:per|an?|each|every) )"
_TERM = r"(?:day|week|month|mo|year|yr)\b"
_UNIT = rf"(?!{_TERM})((?:\p{{L}}+ )?\p{{L}}+)"
_PER_UNIT = deferred(
    rf"(?i)(?: ?/ ?| per ){_UNIT}{_RATE}{_TERM}|{_RATE}{_TERM}(?: ?/ ?|,? per ){_UNIT}"
)
_ANY_UNIT = deferred(rf"(?i)(?:\b(?:per|each|every|apiece)\b|/|{_TERM} an?\b)(?![ -]?{_TERM})")
_PRICE = r"(?:\p{Sc} ?\d[\d,.]*|\d ?(?:\p{Sc}|\b(?:USD|EUR|GBP|dollars|euros|pounds)\b))"
_PRICE_A_TERM = deferred(rf"(?i){_PRICE}(?:{_RATE}{_TERM}| (?:monthly|yearly|annually))")


def other_version(claim: str, said: str, context: str) -> Iterator[Mismatch]:
    """As in "iOS 8" for "iOS 17", where the 8 is Android's."""
    known, theirs = _NUMBERED.findall(context), dict(_NUMBERED.findall(said))
    for name, number in _NUMBERED.findall(claim):
        is_others = any(other != name and same == number for other, same in known)
        if name in theirs and is_others and (name, number) not in known:
            message = f"the claim says {name} {number}, the page says {name} {theirs[name]}"
            yield Mismatch(kind=MismatchKind.VALUE, message=message)


def other_period(claim: str, context: str) -> Iterator[Mismatch]:
    """As in "$12 per year" for "$12 per month"."""
    ours, theirs = _periods(claim), _periods(context)
    named = " ".join([context.lower(), *theirs])
    if ours and theirs and not any(period in named for period in ours):
        message = f"the claim says {min(ours.values())}, the page says {min(theirs.values())}"
        yield Mismatch(kind=MismatchKind.VALUE, message=message)


def dropped_unit(claim: str, said: str) -> Iterator[Mismatch]:
    """As in "$24 a month" for "$24 per user per month"."""
    units = [found[1] or found[2] for found in _PER_UNIT.finditer(said)]
    # Where other prices stand beside it, the claim's may be one without a unit.
    is_only_rate = not _PRICE_A_TERM.search(_PER_UNIT.sub("", said))
    if units and is_only_rate and _PRICE_A_TERM.search(claim) and not _ANY_UNIT.search(claim):
        message = f"the page's price is per {units[0]}, which the claim leaves out"
        yield Mismatch(kind=MismatchKind.VALUE, message=message)


def _periods(text: str) -> dict[str, str]:
    found = _PERIOD.finditer(text.lower())
    return {each[1] or _PERIOD_WORDS[each[0]]: each[0] for each in found}
