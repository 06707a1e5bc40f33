"""The values in a text: numbers with their units, dates, versions and code-like identifiers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from evidence_store.passages.numbers import ORDINALS, number_at
from evidence_store.passages.sentences import FOOTNOTE_MARK
from evidence_store.passages.tokens import Token, clean, tokens
from evidence_store.passages.written_dates import written_dates


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    IDENTIFIER = "identifier"


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    key: str
    """Equal for equal values, however they are spelled."""
    raw: str
    start: int
    unit: str | None = None
    implies: tuple[str, ...] = ()
    """Keys that the value also answers for: a day has a year, and v2.1 holds 2.1."""
    weak: bool = False
    """Perhaps no value at all, like "one" in "no one". It can back a value but asserts none."""

    @property
    def dated(self) -> bool:
        """A date, or a number that may well be a year."""
        return self.kind is Kind.DATE or bool(re.fullmatch(r"1[5-9]\d\d|2[01]\d\d", self.raw))


_UNITS = {
    name: names.split()[0]
    for names in (
        "millisecond milliseconds ms",
        "second seconds sec secs sekunden secondes segundos 秒",
        "minute minutes min mins minuten minutos",
        "hour hours hr hrs stunde stunden heure heures hora horas",
        "day days tag tage tagen jour jours día días 天 日",
        "week weeks woche wochen semaine semaines semana semanas 周",
        "month months monat monate monaten mois mes meses",
        "year years jahr jahre jahren ans année années año años 年",
        "% percent prozent",
        "$ usd dollar dollars",
        "€ eur euro euros",
        "£ gbp",
        "¥ yuan yen 元 円",
        "byte bytes",
        "km kilometre kilometres kilometer kilometers",
        "mile miles",
        "kg kilogram kilograms",
        *(f"{p[0]}b {p}byte {p}bytes" for p in ("kilo", "mega", "giga", "tera", "peta")),
        *("kib", "mib", "gib", "tib", "mg", "ml", "cm", "mm", "cent cents"),
    )
    for name in names.split()
}
_BEFORE_UNIT = frozenset(("-", ")", "calendar", "business", "working", "full", "consecutive"))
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
    text = _blanked(text, identifiers)
    return sorted([*dates, *identifiers, *_numbers(text)], key=lambda value: value.start)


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


def _numbers(text: str) -> Iterator[Value]:
    found = tokens(text)
    words = [token.key.lower() for token in found]
    at = 0
    while at < len(words):
        token, word = found[at], words[at]
        if number := number_at(words, at):
            end = _after_repeat(words, *number)
            yield _quantity(text, found, words, at, number[0], end)
            at = end
            continue
        if _POWER_OR_FRACTION.fullmatch(word):
            yield Value(Kind.NUMBER, word, text[token.start : token.end], token.start)
        elif token.key in _MONTH_KEYS:
            yield Value(Kind.DATE, _MONTH_KEYS[token.key], token.key, token.start, weak=at == 0)
        elif word in ORDINALS:
            yield Value(Kind.NUMBER, str(ORDINALS[word]), token.key, token.start, weak=True)
        elif word in ("a", "an") and (unit := _unit_after(words, at + 1)[0]):
            yield Value(Kind.NUMBER, "1", token.key, token.start, unit, weak=True)
        at += 1


def _after_repeat(words: Sequence[str], key: str, end: int) -> int:
    """Contracts say "fourteen (14) days", which is one value."""
    again = number_at(words, end + 1) if words[end : end + 2][:-1] == ["("] else None
    closed = again and again[0] == key and words[again[1] : again[1] + 1] == [")"]
    return again[1] + 1 if again and closed else end


def _quantity(
    text: str, found: Sequence[Token], words: Sequence[str], at: int, key: str, end: int
) -> Value:
    start = found[at].start
    unit, after = _unit_after(words, end)
    if at and _UNITS.get(words[at - 1]) in ("$", "€", "£", "¥"):
        unit, after, start = _UNITS[words[at - 1]], end, found[at - 1].start
    if re.fullmatch(r"(?:^|[\s(])[-−]", text[max(0, start - 2) : start]):
        key, start = f"-{key}", start - 1
    if unit and key.count(".") == 1:
        key = key.rstrip("0")  # with a unit it is no version, and 4.50 is 4.5
    raw = text[start : found[after - 1].end]
    return Value(Kind.NUMBER, key, raw, start, unit, weak=raw.lower() in ("one", "一"))


def _unit_after(words: Sequence[str], end: int) -> tuple[str | None, int]:
    """The unit that follows a number, if any, and the index of the token after both."""
    at = end
    while at < len(words) and words[at] in _BEFORE_UNIT:
        at += 1
    unit = _UNITS.get(words[at]) if at < len(words) else None
    return unit, at + 1 if unit else end
