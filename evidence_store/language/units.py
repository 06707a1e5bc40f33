"""Units of measure and currencies: how they are written, and how large they are."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    kind: str
    system: str
    """Units of one kind and system convert exactly. Across systems, people round."""
    size: float
    zero: float = 0


@dataclass(frozen=True, slots=True)
class Quantity:
    number: float
    unit: Unit | None = None
    per: Unit | None = None
    """The period of a rate."""

    def converted(self, like: "Quantity") -> float | None:
        """Its number in the other's unit and period. A bare number fits any unit."""
        number, ours, theirs = self.number, self.unit, like.unit
        if ours and theirs and ours != theirs:
            if ours.kind != theirs.kind or (ours.kind in _NO_RATE and ours.system != theirs.system):
                return None
            number = (number * ours.size + ours.zero - theirs.zero) / theirs.size
        return number * like.per.size / self.per.size if self.per and like.per else number

    def equals(self, other: "Quantity") -> bool:
        number = other.converted(self)
        if number is None or math.isclose(number, self.number, rel_tol=1e-14):
            return number is not None
        pairs = ((self.unit, other.unit), (self.per, other.per))
        is_rounded = any(a and b and a.system != b.system for a, b in pairs)
        # 5 GB is not 5 GiB, though they are close.
        return is_rounded and self.number != other.number and self._is_near(number)

    def _is_near(self, number: float) -> bool:
        is_whole = self.unit and self.unit.kind != "time" and round(number) == self.number
        return math.isclose(number, self.number, rel_tol=0.1 if is_whole else 0.03)


_NO_RATE = ("money", "share")
# Under each kind and system: a size, the names in any case, and after a bar the exact symbols.
# A spelling that stands in several lines can mean any of them.
_TABLE = """
time clock
  .001 millisecond | ms
  1 second sec sekunde sekunden seconde segundo 秒 | s
  60 minute min minuten minuto
  3600 hour hr stunde stunden heure hora | h
  86400 day tag tage tagen jour día 天 日
  604800 week wk woche wochen semaine semana 周
  1209600 fortnight
time calendar
  2628000 month mo monat monate monaten mois mes meses
  31536000 year yr annum jahr jahre jahren ans année año 年
  315360000 decade
share percent
  1 % percent per_cent pct prozent
share points
  1 percentage_point %_point percent_point prozentpunkte ppt | pp
  .01 basis_point | bp bps
mass metric
  1e-6 microgram mcg | µg μg
  .001 mg milligram
  1 gram gramme gramm | g
  1e3 kg kilogram kilogramme kilogramm kilo
  1e6 tonne metric_ton ton | t
mass imperial
  28.3495 ounce oz
  453.592 lb pound
  6350.288 stone
  907184 short_ton ton
length metric
  1e-9 nm nanometre nanometer
  1e-6 micrometre micrometer micron | µm μm
  .001 mm millimetre millimeter
  .01 cm centimetre centimeter
  1 metre meter | m
  1e3 km kilometre kilometer
length imperial
  .0254 inch inches in.
  .3048 foot feet ft
  .9144 yard yd
  1609.344 mile | mi
length nautical
  1852 nautical_mile nmi
area metric
  1e-4 cm² cm2 square_centimetre square_centimeter
  1 m² m2 sqm sq_m square_metre square_meter
  1e4 hectare | ha
  1e6 km² km2 sq_km square_km square_kilometre square_kilometer
area imperial
  .09290304 ft² ft2 sqft sq_ft square_foot square_feet
  4046.8564224 acre
  2589988.110336 mi² sq_mi square_mile
volume metric
  .001 ml millilitre milliliter cc cm³
  .01 cl centilitre centiliter
  1 litre liter | l L
  1e3 m³ m3 cubic_metre cubic_meter
volume us
  .0295735 fl_oz fluid_ounce
  .473176 pint
  .946352 quart
  3.785408 gallon gal
  28.3168 ft³ cu_ft cubic_foot cubic_feet
volume imperial
  .568261 imperial_pint pint
  4.546088 imperial_gallon gallon gal
temperature celsius
  1 °c ℃ ºc celsius degree_celsius degrees_celsius degrees_c degrees_centigrade
temperature fahrenheit
  .5555555555555556 °f ℉ ºf fahrenheit degree_fahrenheit degrees_fahrenheit degrees_f
temperature kelvin
  1 kelvin
energy joule
  1 joule
  1e3 kj kilojoule
energy calorie
  4184 kcal kilocalorie calorie
pressure metric
  100 hpa mbar millibar
  1e3 kpa kilopascal
  1e5 bar
pressure imperial
  6894.757 psi
power horse
  745.7 hp horsepower bhp
money USD
  1 $ usd dollar us$ us_$ u.s._$ us_dollar u.s._dollar
  .01 cent ¢
money EUR
  1 € eur euro
  .01 eurocent cent
money GBP
  1 £ gbp pound pound_sterling pounds_sterling british_pound
  .01 pence penny
money JPY
  1 jpy ¥ yen 円
money CNY
  1 cny ¥ rmb yuan renminbi 元
money INR
  1 inr ₹ rupee
money KRW
  1 krw ₩
money CHF
  1 chf franc swiss_franc
money BRL
  1 brl r$ reais
"""
_DOLLARS = {
    "CAD": "c$ ca$ canadian",
    "AUD": "a$ au$ australian",
    "NZD": "nz$ new_zealand",
    "SGD": "s$ singapore",
    "HKD": "hk$ hong_kong",
}
_CODES = "SEK NOK DKK PLN CZK HUF RON RUB UAH TRY ILS AED SAR ZAR MXN ARS IDR THB MYR TWD NGN"
_PREFIXES = {"k": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"}
_ELECTRIC = {
    "power": ("W", "watt"),
    "energy": ("Wh", "watt_hour"),
    "frequency": ("Hz", "hertz"),
    "voltage": ("V", "volt"),
    "current": ("A", "amp"),
    "charge": ("Ah", "amp_hour"),
}
_ZEROS = {"fahrenheit": -160 / 9, "kelvin": -273.15}
_RATES = {"mph": ("mi", "h"), "kph": ("km", "h"), "kmh": ("km", "h")}
_GAP = re.compile(r"(?<=°) |(?<=sq)\.|(?<=fl)\.", re.IGNORECASE)
_PIECE = re.compile(
    r"(?:[ -]|(?<=sq\.)|(?<=fl\.))?(?:[Uu]\.[Ss]\.|in\.(?= [a-z])|°? ?[a-zA-Zµμºà-ÿ]+[²³23$]?|\S)"
)
_PER = re.compile(
    r"(?:(?: ?/ ?| per | )(?!(?:for|in|or|and|after|within|once|twice)\b)[a-z]++){0,2}?"
    r"(?: ?/ ?| (?:per|an?|each|every) )(s|sec|second|min|minute|h|hr|hour|day|week|mo|month|yr"
    r"|year|annum)\b(?! (?:ago|after|before|later|earlier))",
    re.IGNORECASE,
)
_LY = re.compile(r" (?:(hour|week|month|year)ly|(daily)|annually)\b", re.IGNORECASE)


def named(spelling: str) -> list[Unit]:
    """All that a spelling can mean, the likeliest first."""
    names, symbols = _spellings()
    word = re.sub("[ -]", "_", _GAP.sub("", spelling))
    lower = word.lower()
    singular = lower.removesuffix("s") if len(lower) > 2 else lower
    return symbols.get(word) or names.get(lower) or names.get(singular, [])


def unit_at(text: str, at: int) -> tuple[list[Unit], Unit | None, int]:
    """The longest unit that is written from here on, its period if it has one, and its end."""
    ends = [at]
    while len(ends) < 4 and (piece := _PIECE.match(text, ends[-1])):
        ends.append(piece.end())
    for end in reversed(ends[1:]):
        spelling = text[at:end].lstrip(" -")
        is_speed = re.fullmatch("(?i)[kmgt]bps", spelling)
        if rate := (spelling[:2], "s") if is_speed else _RATES.get(spelling.lower()):
            return named(rate[0]), named(rate[1])[0], end
        if (units := named(spelling)) and not text[end : end + 1].isdecimal():
            return units, None, end
    return [], None, at


def period_at(text: str, at: int) -> Unit | None:
    """As in "/mo", " per user per month" and " annually"."""
    if ly := _LY.match(text, at):
        return named(ly[1] or ("day" if ly[2] else "year"))[0]
    per = _PER.match(text, at)
    return named(per[1])[0] if per else None


@cache
def _spellings() -> tuple[dict[str, list[Unit]], dict[str, list[Unit]]]:
    names, symbols = defaultdict[str, list[Unit]](list), defaultdict[str, list[Unit]](list)
    kind = system = ""
    for line in [*_TABLE.strip().split("\n"), *_derived()]:
        words, _, exact = line.partition("|")
        if not line.startswith(" "):
            kind, system = words.split()
            continue
        size, *spelled = words.split()
        unit = Unit([*spelled, exact][0].strip(), kind, system, float(size), _ZEROS.get(system, 0))
        for name in spelled:
            names[name].append(unit)
        for symbol in exact.split():
            symbols[symbol].append(unit)
    return dict(names), dict(symbols)


def _derived() -> Iterator[str]:
    """More lines of the table."""
    for code, spelled in _DOLLARS.items():
        yield from (f"money {code}", f" 1 {code.lower()} $ dollar {spelled}_dollar")
    for code in _CODES.split():
        yield from (f"money {code}", f" 1 | {code}")
    for kind, (symbol, name) in _ELECTRIC.items():
        yield from (f"{kind} metric", f" 1 {name} | {symbol}", f" .001 milli{name} | m{symbol}")
        for power, (letter, prefix) in enumerate(_PREFIXES.items(), 1):
            # In lower case, only these cannot be taken for something else.
            is_plain = kind == "frequency" or (letter != "M" and symbol[0] == "W")
            loose = f"{letter}{symbol}".lower() if is_plain else ""
            yield f" 1e{3 * power} {prefix}{name} {loose} | {letter}{symbol}"
    yield from ("data plain", " 1 byte", " .125 bit")
    for power, (letter, prefix) in enumerate(_PREFIXES.items(), 1):
        # Each is a system of its own, because a gigabyte may be 1,000 or 1,024 megabytes.
        small, large, size = letter.lower(), letter.upper(), 1000**power
        yield from (f"data {prefix}", f" {size} {small}b {prefix}byte | {large}B {small}B")
        yield f" {size / 8} {small}bit {small}b {prefix}bit | {large}b"
        yield from ("data binary", f" {1024**power} {small}ib {prefix[:2]}bibyte")
