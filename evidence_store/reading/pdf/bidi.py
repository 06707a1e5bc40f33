"""Arabic and Hebrew. A PDF keeps glyphs as they stand; text is stored in the order it is read."""

import re
import unicodedata
from collections.abc import Sequence

_ARABIC = "\u0600-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb50-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[\u0590-\u05ff\ufb1d-\ufb4f{_ARABIC}]")
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
# Justified Arabic is stretched with strokes between letters, which some files call apostrophes.
_STRETCH = re.compile("(?<=[ء-ي])[ـ']+(?=[ء-ي])")
_ALEFS = "اأإآٱ"
# Programs disagree on which end of "10-20" comes first among Arabic words. A vowel sign with no
# letter before it was put in the wrong place.
_IN_DOUBT = re.compile(rf"[{_ARABIC}][^A-Za-z{_ARABIC}]*?\d[-–−+]\d|\s[\u064b-\u0652\u05b0-\u05bd]")
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}
_BRACKET = re.compile(r"[()\[\]{}«»]")

# Over the kinds of a line's pieces: Left to right, Right to left, Number, what Connects numbers,
# what Touches them on either side, and Per cent.
_SIGNS = dict.fromkeys(".,:/-٫٬", "C") | dict.fromkeys("$€£₪#", "T") | dict.fromkeys("%٪°", "P")
_NUMBER = "T?N+(?:CN+)*[TP]?"
_FORWARD = re.compile(rf"L(?:[^R]*[LN])?[TP]?|{_NUMBER}(?:L(?:[^R]*[LN])?)?")
_BACKWARD = re.compile(r"R(?:[^L]*R)?")


def logical_order(pieces: Sequence[str], *, from_right: bool) -> str:
    """A line from its pieces as they stand from the left: glyphs, or whole words in Latin type."""
    kinds = "".join(map(_kind, pieces))
    if "R" not in kinds and "L" in kinds:
        return "".join(pieces)
    ordered = list(pieces)
    if from_right or kinds.count("R") > sum(len(p) for p in pieces if _kind(p) == "L"):
        for run in _FORWARD.finditer(kinds):
            ordered[run.start() : run.end()] = ordered[run.start() : run.end()][::-1]
        ordered.reverse()
    else:
        for run in _BACKWARD.finditer(kinds):
            part = slice(*run.span())
            ordered[part] = [logical_order(pieces[part], from_right=True), *[""] * len(run[0])][:-1]
    text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), "".join(ordered))
    return _BRACKET.sub(_facing, _STRETCH.sub("", text))


def is_ambiguous(text: str) -> bool:
    return not text.isascii() and _IN_DOUBT.search(text) is not None


def ligature(letters: str) -> str:
    """The letters of one glyph, which pdfium has reversed along with the rest of their word."""
    if len(letters) == 2 and letters[0] == "ل" and letters[1] in _ALEFS:
        return letters
    return letters if letters == "الله" or not RIGHT_TO_LEFT.match(letters) else letters[::-1]


def _kind(piece: str) -> str:
    if RIGHT_TO_LEFT.search(piece):
        return "R"
    if any(map(str.isalpha, piece)):
        return "L"
    if any(map(str.isdigit, piece)):
        return "N"
    return _SIGNS.get(piece, " ")


def _facing(bracket: re.Match[str]) -> str:
    """Files name a mirrored bracket by its look or by its meaning. Its neighbours tell."""
    before = bracket.string[: bracket.start()][-1:].strip()
    after = bracket.string[bracket.end() :][:1].strip(" .,:;،؛!?؟")
    if bool(before) == bool(after):
        return bracket[0]
    return _BRACKETS[bracket[0]][bool(before)]
