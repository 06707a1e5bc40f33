"""Numbers as values: 1,000 is 1000, thirty is 30, and 三十 is too."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from evidence_store.language.tokens import CJK_NUMERALS


def _counting(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {w: start + n * step for n, names in enumerate(words.split()) for w in names.split("/")}


NUMBER_WORDS = (
    _counting(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen",
        0,
    )
    | _counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | _counting("zwei/deux drei/trois/tres vier/quatre/cuatro fünf/cinq/cinco sechs/seis", 2)
    | _counting("sieben/siete acht/huit/ocho neun/nueve zehn/dix/diez", 7)
    | _counting("zwölf/douze/doce dreizehn/treize vierzehn/quatorze/catorce fünfzehn/quinze", 12)
    | _counting("zwanzig/vingt/veinte dreißig/trente/treinta vierzig/quarante/cuarenta", 20, 10)
    | _counting("fünfzig/cinquante/cincuenta sechzig/soixante/sesenta", 50, 10)
)
ORDINALS = _counting("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
_SCALES = {
    name: 10**power
    for power, names in {
        2: "hundred",
        3: "thousand tausend",
        4: "万 萬",
        6: "million millions millionen mio millones",
        8: "亿 億",
        9: "billion billions bn milliard milliards milliarde milliarden mrd",
        12: "trillion",
    }.items()
    for name in names.split()
}
_HAN_DIGITS = _counting("〇/零 一 二/两/兩 三 四 五 六 七 八 九", 0)
_HAN_PLACES = {"十": 10, "百": 100, "千": 1000}
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
# Longer runs of digits are identifiers, and arithmetic on them would round.
_MOST_DIGITS = 15


def number_at(words: Sequence[str], at: int) -> tuple[str, int] | None:
    """The number that starts at a lower-case token, and the index of the token after it."""
    word, end = words[at], at + 1
    if word[0].isdecimal():
        while re.fullmatch(r"\d{1,3}", words[end - 1]) and _is_group(words, end):
            word, end = word + words[end], end + 1
        value = _digits(word)
        scale = _SCALES.get(words[end]) if end < len(words) else None
        if scale and len(value) <= _MOST_DIGITS and re.fullmatch(r"\d+(?:\.\d+)?", value):
            return f"{(Decimal(value) * scale).normalize():f}", end + 1
        return value, end
    if word[0] in CJK_NUMERALS and len(word) <= _MOST_DIGITS:
        return str(_han(word)), end
    one_of_a_scale = word == "a" and end < len(words) and words[end] in _SCALES
    return _spelled(words, at) if word in NUMBER_WORDS or one_of_a_scale else None


def _is_group(words: Sequence[str], at: int) -> bool:
    """Whether a token can only be the thousands of the number before it, as in 10 000."""
    return at < len(words) and re.fullmatch(r"0\d\d|[1-9]00", words[at]) is not None


def _digits(written: str) -> str:
    written = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), written)
    if grouped := _GROUPED.fullmatch(written):
        written = written.replace(grouped[1], "")
    if written.count(",") + written.count(".") > 1:
        return written
    whole, _, fraction = written.replace(",", ".").partition(".")
    whole = whole.lstrip("0") or "0"
    # 3.10 keeps its zero, because as a version it is not 3.1.
    return f"{whole}.{fraction}" if fraction.strip("0") else whole


def _spelled(words: Sequence[str], at: int) -> tuple[str, int]:
    total, part, end = 0, NUMBER_WORDS.get(words[at], 1), at + 1
    while end < len(words):
        after = end + 1 if words[end] in ("-", "and") and end + 1 < len(words) else end
        word = words[after]
        if word == "hundred" and after == end and part < 100:
            part *= 100
        elif word in _SCALES and after == end and part:
            total, part = total + part * _SCALES[word], 0
        elif word in NUMBER_WORDS and _continues(
            total + part, NUMBER_WORDS[word], words[end] == "and"
        ):
            part += NUMBER_WORDS[word]
        else:
            break
        end = after + 1
    return str(total + part), end


def _continues(so_far: int, addend: int, after_and: bool) -> bool:
    """Twenty-one and "a hundred and ten" are one number; "two and three" are two."""
    if so_far and so_far % 100 == 0:
        return True
    return not after_and and so_far >= 20 and so_far % 10 == 0 and addend < 10


def _han(written: str) -> int:
    total = section = digits = 0
    for character in written:
        if character in _HAN_DIGITS:
            digits = digits * 10 + _HAN_DIGITS[character]
        elif character in _HAN_PLACES:
            section, digits = section + (digits or 1) * _HAN_PLACES[character], 0
        else:
            total += (section + digits or 1) * _SCALES[character]
            section = digits = 0
    return total + section + digits
