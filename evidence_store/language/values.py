"""The values in a text: numbers with their units, dates, versions and code-like identifiers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from evidence_store.language.numbers import ORDINALS, number_at
from evidence_store.language.sentences import FOOTNOTE_MARK
from evidence_store.language.tokens import Token, clean, tokens
from evidence_store.language.units import Quantity, Unit, named, period_at, unit_at
from evidence_store.language.written_dates import written_dates


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    IDENTIFIER = "identifier"


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    key: str
    """Equal for equal numbers or dates, however they are spelled.

    Stores hold these keys, so they must not change: that of "$5M" is 5. See `readings`.
    """
    raw: str
    start: int
    readings: tuple[Quantity, ...] = ()
    """What a number can mean, the likeliest first: "5m" is five metres or five million."""
    implies: tuple[str, ...] = ()
    """Keys that the value also answers for: a day has a year, and v2.1 holds 2.1."""
    weak: bool = False
    """Perhaps no value at all, like "one" in "no one". It can back a value but asserts none."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def unit(self) -> str | None:
        return next((each.unit.name for each in self.readings if each.unit), None)

    @property
    def dated(self) -> bool:
        """A date, or a number that may well be a year."""
        return self.kind is Kind.DATE or bool(re.fullmatch(r"1[5-9]\d\d|2[01]\d\d", self.raw))


_BEFORE_UNIT = re.compile(
    r"(?:\+|\)|[ -](?:calendar|business|working|full|consecutive)\b)*+", re.IGNORECASE
)
_CURRENCY_BEFORE = re.compile(
    r"(\b(?:US ?|U\.S\. ?|CA?|AU?|NZ|HK|[SR])\$|[$€£¥₹₩]|\b[A-Z]{3}) ?[-−(]?$"
)
_MAGNITUDES = {
    name: 10**power
    for power, names in {
        3: "k thousand",
        5: "lakh lakhs",
        6: "m mm mn mln mil million",
        7: "crore crores",
        9: "b bn bln bil billion",
        12: "t tn trn trillion",
    }.items()
    for name in names.split()
}
_MAGNITUDE = re.compile(rf"\+?( ?)({'|'.join(_MAGNITUDES)})(?![^\W_]|-\w|/s)", re.IGNORECASE)
# Accounts put a loss in brackets. Elsewhere, brackets hold an aside or the mark of a list.
_BEFORE_LOSS = re.compile(r"(?:; |\b(?:was|were|is|of|to|at|from) |: )[$€£¥]? ?\($|[$€£¥] ?\($")
_MONTHS = "January February March April May June July August September October November December"
_MONTH_KEYS = {name: f"--{n:02}" for n, name in enumerate(_MONTHS.split(), 1)}
_DAY, _MONTH = r"([12]?\d|3[01])(?:st|nd|rd|th)?", f"({'|'.join(_MONTH_KEYS)})"
_DAY_OF_YEAR = re.compile(rf"(?<![\w.,]){_DAY} (?:of )?{_MONTH}\b|\b{_MONTH} {_DAY}\b(?![.,]\d)")

_WORD = re.compile(r"(?<![A-Za-z0-9_])(?:--)?[A-Za-z_](?:[A-Za-z0-9_.@/:+-]*[A-Za-z0-9_])?")
_CODE_LIKE = re.compile(
    r"^--|_|@|::|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]\d|-\d+[a-z]\b|[a-z]{2}\.[a-z]{2}"
    r"|[A-Z]{2}-\d|^(?:GET|PUT|POST|PATCH|DELETE|HEAD|OPTIONS)$"
)
_PREFIXED_NUMBER = re.compile(r"(?:[vV]|RFC-?|USD|EUR|GBP)\d[\d.]*")
_POWER_OR_FRACTION = re.compile(r"\^[-+]?\d+|\d+⁄\d+")
# To `re` a raised digit is a letter, which would make a footnote of the 5 in 10¹⁵.
_FOOTNOTE = re.compile(rf"(?<=[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹]|[.,;:)”\"])\s?{FOOTNOTE_MARK}(?<![²³])")


def values(text: str) -> list[Value]:
    """The values of a text, in order."""
    text = _FOOTNOTE.sub(lambda mark: " " * len(mark[0]), clean(text))
    text = text.replace("|", ";")  # no value goes on into the next cell
    dates = list(_dates(text))
    dates += _days_of_any_year(_blanked(text, dates))
    text = _blanked(text, dates)
    identifiers = list(_identifiers(text))
    numbers = list(_numbers(text, tokens(_blanked(text, identifiers))))
    units = {at for number in numbers for at in range(number.start, number.end)}  # such as kWh
    identifiers = [each for each in identifiers if each.start not in units]
    return sorted([*dates, *identifiers, *numbers], key=lambda value: value.start)


def terms(text: str) -> set[str]:
    """Every key that a text can answer for: its values, and its words as identifiers."""
    keys = {key for value in values(text) for key in (value.key, *value.implies)}
    return keys | {part.lower() for word in _WORD.findall(text) for part in _parts(word)}


def _parts(word: str) -> list[str]:
    """`s3:PutObject` names PutObject too, but `PutObjectAcl` and `gpt-4o-mini` name no other."""
    return [word, *re.split(r"[:/]+|\.(?=[A-Za-z])|-(?=[a-z]{5,}$)", word)]


def _blanked(text: str, found: Sequence[Value]) -> str:
    if not found:
        return text
    characters = list(text)
    for value in found:
        characters[value.start : value.start + len(value.raw)] = "·" * len(value.raw)
    return "".join(characters)


def _dates(text: str) -> Iterator[Value]:
    for written in written_dates(text):
        implies = []
        for value in written.values:
            year, *rest = value[:10].split("-")
            implies += [value, value[:10], value[:7], year, f"--{rest[0]}" if rest else year]
            implies += [key for day in rest[1:] for key in (str(int(day)), f"--{rest[0]}-{day}")]
        raw = text[written.start : written.end]
        key = " or ".join(written.values)
        yield Value(Kind.DATE, key, raw, written.start, implies=tuple(implies))


def _days_of_any_year(text: str) -> Iterator[Value]:
    for match in _DAY_OF_YEAR.finditer(text):
        month, day = _MONTH_KEYS[match[2] or match[3]], int(match[1] or match[4])
        key, implies = f"{month}-{day:02}", (month, str(day))
        yield Value(Kind.DATE, key, match[0], match.start(), implies=implies)


def _identifiers(text: str) -> Iterator[Value]:
    for match in _WORD.finditer(text):
        word = match[0]
        if word.strip("_") and _CODE_LIKE.search(word) and not _PREFIXED_NUMBER.fullmatch(word):
            yield Value(Kind.IDENTIFIER, word.lower(), word, match.start())


def _numbers(text: str, found: Sequence[Token]) -> Iterator[Value]:
    words = [token.key.lower() for token in found]
    at = 0
    while at < len(words):
        token, word = found[at], words[at]
        if number := number_at(words, at):
            end = _after_repeat(words, *number)
            yield _quantity(text, number[0], token.start, found[end - 1].end)
            at = end
            continue
        if _POWER_OR_FRACTION.fullmatch(word):
            yield Value(Kind.NUMBER, word, text[token.start : token.end], token.start)
        elif token.key in _MONTH_KEYS:
            yield Value(Kind.DATE, _MONTH_KEYS[token.key], token.key, token.start, weak=at == 0)
        elif word in ORDINALS:
            key, readings = str(ORDINALS[word]), (Quantity(ORDINALS[word]),)
            yield Value(Kind.NUMBER, key, token.key, token.start, readings, weak=True)
        elif word in ("a", "an") and text[token.end : token.end + 1] == " ":
            one = _quantity(text, "1", token.start, token.end)
            if one.unit:
                yield replace(one, weak=True)
        at += 1


def _after_repeat(words: Sequence[str], key: str, end: int) -> int:
    """Contracts say "fourteen (14) days", which is one value."""
    again = number_at(words, end + 1) if words[end : end + 2][:-1] == ["("] else None
    closed = again and again[0] == key and words[again[1] : again[1] + 1] == [")"]
    return again[1] + 1 if again and closed else end


def _quantity(text: str, key: str, start: int, end: int) -> Value:
    """A number with all that stands around it: currency, sign, magnitude, unit and period."""
    is_loss = _is_loss(text, start, end)
    before = _CURRENCY_BEFORE.search(text, max(0, start - 8), start)
    currencies = [unit for unit in named(before[1]) if unit.kind == "money"] if before else []
    is_negative = bool(before and currencies and before[0].endswith(("-", "−")))
    start = before.start() if before and currencies else start
    if re.fullmatch(r"(?:^|[\s(])[-−]", text[max(0, start - 2) : start]):
        key, start = f"-{key}", start - 1
    if is_loss and text[start - 1 : start] == "(":
        start -= 1
    meanings, per, end = _meanings(text, end + (is_loss and text[end] == ")"), currencies)
    if is_loss and text.count("(", start, end) > text.count(")", start, end):
        end = text.index(")", end) + 1
    readings: tuple[Quantity, ...] = ()
    if re.fullmatch(r"-?\d{1,15}(?:\.\d{1,15})?", key):
        number, per = (
            float(key) * (-1 if is_loss or is_negative else 1),
            per or period_at(text, end),
        )
        readings = tuple(Quantity(number * scale, unit, per) for scale, unit in meanings)
    written, raw = key, text[start:end]
    if meanings[0][1] and key.count(".") == 1:
        key = key.rstrip("0")  # with a unit it is no version, and 4.50 is 4.5
    return Value(Kind.NUMBER, key, raw, start, readings, (written,), raw.lower() in ("one", "一"))


def _is_loss(text: str, start: int, end: int) -> bool:
    before, number = text[max(0, start - 10) : start], text[start:end]
    if re.search(r"; \([$€£¥]$", before):  # a whole cell
        return bool(re.match(r" ?[a-zA-Z]{0,2}\)", text[end : end + 4]))
    before = re.sub(r"\([$€£¥]$", "(", before)
    if not (_BEFORE_LOSS.search(before) and text.startswith((")", "%)"), end)):
        return False
    is_plain = re.fullmatch(r"\d{1,2}|\d{4}", number) and not re.search(r"[$€£¥] ?\($", before)
    is_last = re.match(r"%?\)%?(?: ;|\.?$)", text[end : end + 6])
    return number[0].isdecimal() and (not is_plain or bool(is_last and len(number) < 4))


def _meanings(
    text: str, end: int, currencies: Sequence[Unit]
) -> tuple[list[tuple[int, Unit | None]], Unit | None, int]:
    """Each magnitude and unit that what follows a number can mean, their period, and their end."""
    words = _BEFORE_UNIT.match(text, end)
    units, per, after = unit_at(text, words.end() if words else end)
    short = _MAGNITUDE.match(text, end)
    if short and (currencies or after <= short.end()):
        scale = _MAGNITUDES[short[2].lower()]
        if currencies or not short[1] or (len(short[2]) > 1 and not units) or short[2] == "M":
            counted, per, after = unit_at(text, short.end())
            also = [] if currencies or counted or not short[2].islower() else units
            scaled = [(scale, unit) for unit in _narrowed(currencies, counted)]
            is_length = also and short[2] == "mm"
            return [*((1, unit) for unit in also), *([] if is_length else scaled)], per, after
    if currencies and not set(currencies) & set(units):
        units, per, after = [], None, end
    return [(1, unit) for unit in _narrowed(currencies, units)], per, after if units else end


def _narrowed(currencies: Sequence[Unit], units: Sequence[Unit]) -> Sequence[Unit | None]:
    """The "$" of "$5 CAD" is no longer any dollar."""
    return [unit for unit in currencies if unit in units] or currencies or units or [None]
