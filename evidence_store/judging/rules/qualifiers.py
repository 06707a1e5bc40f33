"""A number that the page has too, but for another product or another period."""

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


def _periods(text: str) -> dict[str, str]:
    found = _PERIOD.finditer(text.lower())
    return {each[1] or _PERIOD_WORDS[each[0]]: each[0] for each in found}
