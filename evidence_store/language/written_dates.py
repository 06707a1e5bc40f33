"""Find the dates written in a string, with all that each can mean.

English, German, French, Spanish, Italian, Portuguese and Dutch month names are known, and the
Chinese, Japanese and Korean forms. Nothing is guessed: a missing day stays missing, a date
without a year is no date, and 03/11/2025 has two values.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import Enum
from functools import cache

from evidence_store.models.dates import Precision


class Order(Enum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


@dataclass(frozen=True, slots=True)
class WrittenDate:
    start: int
    end: int
    values: tuple[str, ...]
    """ISO 8601 cut to the precision. Two when ambiguous: day first, then month first."""
    precision: Precision
    order: Order | None = None
    """For a date like 31/10/2025, the only order in which it can be read."""

    @property
    def ambiguous(self) -> bool:
        return len(self.values) > 1


_MONTH_NAMES = (
    "january jan januar jänner jän janvier janv enero ene gennaio janeiro januari",
    "february feb februar febr février fevrier févr fevr fév febrero febbraio fevereiro februari",
    "march mar märz maerz mär mrz mars marzo março maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug août aout agosto ago augustus",
    "september sep sept septembre septiembre setiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre decembre déc diciembre dic dicembre dezembro",
)
MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_HAN_DIGITS = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_CENTURY_PIVOT = 69  # POSIX: a two-digit year from 69 up is in the 1900s

# A date stands alone: the end of `gpt-2024-08-06` or the start of `1.2.2024.7` is not one.
_BEFORE = r"(?<![\dA-Za-zÀ-ÿ_])(?<![\dA-Za-z][-/_])(?<!\d\.)"
_AFTER = r"(?!\d|[-./]\d)"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_NAME = r"(?P<name>[A-Za-zÀ-ÿ]{3,10})\.?"
_DAY = (
    r"(?P<day>\d\d?)(?:(?:\^| (?=(?:st|nd|rd|th)\b))?(?:st|nd|rd|th|er|ᵉʳ|ˢᵗ|ⁿᵈ|ʳᵈ|ᵗʰ)|\.?[º°]|\.)?"
)
_GAP = r"\s{0,3}"
_TO_YEAR = rf"(?:{_GAP},{_GAP}|\s{{1,3}}(?:(?:del?|of)\s)?)"
_HAN = "[〇零○一二三四五六七八九十]"
# Every form has a year, and most sentences have none.
_YEAR_DIGITS = re.compile(rf"\d\d|{_HAN}")

# Most exact first: where two forms overlap, the earlier one has the text.
_FORMS = (
    r"(?P<instant>\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d))",
    rf"{_YEAR}(?P<s>[-./–‑])(?P<month>\d\d?)(?P=s)(?P<day>\d\d?){_AFTER}",
    rf"(?P<first>\d\d?)(?P<s>[-./–‑]|\. | / )(?P<second>\d\d?)(?P=s){_YEAR}{_AFTER}",
    rf"{_DAY}{_GAP}(?:(?:day\s)?of\s|de\s)?{_NAME}{_TO_YEAR}{_YEAR}(?!\d)",
    rf"(?P<day>\d\d?)(?P<s>[-/.]){_NAME}(?P=s){_YEAR}(?!\d)",
    rf"{_NAME}{_GAP}(?:the\s)?{_DAY}{_TO_YEAR}{_YEAR}(?!\d)",
    rf"(?P<year>\d{{4}}|{_HAN}{{4}}){_GAP}[年년]{_GAP}(?P<month>\d\d?|{_HAN}{{1,2}}){_GAP}[月월]"
    rf"(?:{_GAP}(?P<day>\d\d?|{_HAN}{{1,3}}){_GAP}[日号號일])?",
    rf"{_NAME}{_TO_YEAR}{_YEAR}(?!\d)",
)
_TERSE_FORMS = (
    rf"(?P<first>\d\d?)(?P<s>[./])(?P<second>\d\d?)(?P=s)(?P<year>\d\d){_AFTER}",
    rf"(?P<day>\d\d?)(?P<s>[-/]){_NAME}(?P=s)(?P<year>\d\d){_AFTER}",
    rf"{_NAME}(?P<s>[-/])(?P<day>\d\d?)(?P=s){_YEAR}(?!\d)",
    rf"{_YEAR}(?P<s>[-/ ]){_NAME}(?P=s)(?P<day>\d\d?)(?![\d:])",
    rf"{_YEAR}\. (?P<month>\d\d?)\. (?P<day>\d\d?){_AFTER}",
    # The parts of a date that were set in boxes of their own can run together.
    rf"{_DAY}{_GAP}{_NAME}{_YEAR}(?!\d)",
    rf"{_NAME}{_GAP}{_DAY}{_YEAR}(?!\d)",
    rf"(?P<month>\d\d?)[./]{_YEAR}{_AFTER}",
    rf"{_YEAR}[-/](?P<month>\d\d){_AFTER}",
)


def written_dates(text: str, *, terse: bool = False) -> list[WrittenDate]:
    """The dates in `text`, in order.

    Where a date is expected, as after a label, `terse` also reads the forms that in running
    text may be other numbers: 1/2/24, 03/2025 and 2025-03.
    """
    if not _YEAR_DIGITS.search(text):
        return []
    found = []
    taken = bytearray(len(text))
    for match in _matches(text, _FORMS + _TERSE_FORMS if terse else _FORMS):
        start, end = match.span()
        if not any(taken[start:end]):
            # An impossible date takes its text too: 31 February 2025 is not February 2025.
            taken[start:end] = b"\1" * (end - start)
            found.append(_read(match))
    return sorted((written for written in found if written.values), key=lambda w: w.start)


def _matches(text: str, forms: tuple[str, ...]) -> Iterator[re.Match[str]]:
    for form in forms:
        for match in _compiled(form).finditer(text):
            name = match.groupdict().get("name")
            if name is None or name.lower() in MONTHS:
                yield match


@cache
def _compiled(form: str) -> re.Pattern[str]:
    return re.compile(_BEFORE + form, re.IGNORECASE)


def _read(match: re.Match[str]) -> WrittenDate:
    """The meanings of a match: none, when no calendar has such a date."""
    parts = match.groupdict()
    if "instant" in parts:
        return WrittenDate(*match.span(), _instant(parts["instant"]), Precision.INSTANT)
    year = _number(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        day_first, month_first = _day(year, second, first), _day(year, first, second)
        values = tuple(dict.fromkeys(day_first + month_first))
        order = Order.DAY_FIRST if day_first else Order.MONTH_FIRST
        either = day_first and month_first
        return WrittenDate(*match.span(), values, Precision.DAY, None if either else order)
    month = MONTHS[parts["name"].lower()] if "name" in parts else _number(parts["month"])
    if parts.get("day"):
        return WrittenDate(*match.span(), _day(year, month, _number(parts["day"])), Precision.DAY)
    return WrittenDate(*match.span(), tuple(v[:7] for v in _day(year, month, 1)), Precision.MONTH)


def _day(year: int, month: int, day: int) -> tuple[str, ...]:
    with suppress(ValueError):
        return (date(year, month, day).isoformat(),)
    return ()


def _instant(written: str) -> tuple[str, ...]:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(written.upper()).astimezone(UTC)
        return (moment.isoformat(timespec="seconds").replace("+00:00", "Z"),)
    return ()


def _number(digits: str) -> int:
    """Arabic digits, or Chinese ones: 二〇二五 is 2025 and 二十一 is 21."""
    tens, ten, units = digits.translate(_HAN_DIGITS).partition("十")
    if not ten:
        return int(tens)
    return 0 if ten in units else int(tens or 1) * 10 + int(units or 0)
