"""Characters whose look depends on their font, and text that may not show against its ground."""

import re

from evidence_store.language.marks import mark

WHITE, BLACK = "FFFFFF", "000000"
SMALLEST_POINTS = 3
_LEAST_CONTRAST = 24
_COLOUR = re.compile(r"[0-9A-Fa-f]{6}")
_DRAWN_FONT = re.compile(r"symbol$|(?:wing|web)dings|(?:itc )?zapf ?dingbats|marlett|mt extra")
_LATIN = "abcdefghiklmnopqrstuwxyzDFGLPQSWXY"
_SYMBOLS = {
    "symbol": {ord(c): c for c in " !#%&()+,./0123456789:;<=>?[]_{|}"}
    | dict(zip(map(ord, _LATIN), "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ", strict=True))
    | {0x2D: "−", 0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: "•", 0xB9: "≠"},
    "wingdings": {0x20: " ", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0xA8: "☐", 0x78: "☒"}
    | {0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
    "wingdings 2": {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
}
_PRIVATE = re.compile("[\ue000-\uf8ff]")


def as_drawn(text: str, font: str | None) -> str:
    """In Symbol an "m" is a μ, and in Wingdings a "ü" is a tick."""
    font = (font or "").lower()
    if _DRAWN_FONT.match(font):
        return "".join(c if c.isspace() else _symbol(c, font) for c in text)
    return _PRIVATE.sub(lambda match: mark("characters", f"{font} {match[0]}"), text)


def _symbol(character: str, font: str) -> str:
    code = ord(character) - 0xF000 if "\uf000" <= character <= "\uf0ff" else ord(character)
    return _SYMBOLS.get(font, {}).get(code) or mark("characters", f"{font} {code}")


def is_faint(ink: str | None, ground: str | None) -> bool:
    """Whether two colours, as RRGGBB, are too close to tell apart. False if either is unknown."""
    if not (ink and ground and _COLOUR.fullmatch(ink) and _COLOUR.fullmatch(ground)):
        return False
    channels = zip(bytes.fromhex(ink), bytes.fromhex(ground), strict=True)
    return all(abs(one - other) < _LEAST_CONTRAST for one, other in channels)
