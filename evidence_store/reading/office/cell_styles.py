"""How a spreadsheet shows a cell: its number format, its font and its fill."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from xlfmt import format_value

from evidence_store.language.marks import mark
from evidence_store.models.texts import Visibility
from evidence_store.reading.office.ink import BLACK, SMALLEST_POINTS, WHITE, as_drawn, is_faint
from evidence_store.reading.office.package import integer
from evidence_store.reading.office.word_styles import is_set, value
from evidence_store.reading.typography import subscript, superscript
from evidence_store.reading.xml.trees import Element

# A file gives these by their number alone. 14 and 22 follow the reader's own region, so they are
# written in the order that cannot be misread.
_BUILT_IN = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    **dict.fromkeys((5, 6), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8), "$#,##0.00;($#,##0.00)"),
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
    **dict.fromkeys((37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
    41: '#,##0;(#,##0);"-"',
    42: '$#,##0;$(#,##0);$"-"',
    43: '#,##0.00;(#,##0.00);"-"',
    44: '$#,##0.00;$(#,##0.00);$"-"',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
_LONGEST_FORMAT = 255
_LITERAL = r'"[^"]*"|[\\_*].|\[[^]]*]'
_REGION = re.compile(r"\[\$-[\w,-]*]")
_DOT = re.compile(rf"({_LITERAL})|\.(?!0)")
_NAMED_COLOURS = {
    "theme": {"0": WHITE, "1": BLACK},
    "indexed": {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE},
}


_Look = tuple[Visibility, str | None, str | None]
"""Whether a run shows, whether it is raised or lowered, and its font's name."""


@dataclass(frozen=True)
class CellStyle:
    number_format: str = "General"
    font: Element | None = None
    ground: str | None = WHITE
    """None if it is not known."""
    is_bold: bool = False

    def visibility(self, font: Element | None) -> Visibility:
        if font is None:
            return Visibility.VISIBLE
        if is_set(font.find("{*}strike")):
            return Visibility.STRUCK
        ink = _colour(font.find("{*}color"), BLACK)
        is_tiny = 0 < integer((value(font, "sz") or "").partition(".")[0]) < SMALLEST_POINTS
        is_unclear = is_tiny or ink == self.ground or is_faint(ink, self.ground)
        return Visibility.UNCERTAIN if is_unclear else Visibility.VISIBLE

    def formatted(self, content: str | float, *, from_1904: bool = False) -> str:
        """Nothing if the format hides it, as `;;;` does."""
        try:
            shown = format_value(content, self.number_format, date1904=from_1904)
        except (ValueError, ArithmeticError):
            return mark("cell", f"{content} {self.number_format}")
        return "" if shown.color == "White" and self.ground == WHITE else str(shown)

    def stretches(self, runs: Iterable[tuple[str, Element | None]]) -> dict[Visibility, str]:
        """The words of a cell, by whether they show. A run's own font replaces the cell's."""
        words: dict[Visibility, str] = {}
        looks = groupby(runs, key=lambda run: self._usual if run[1] is None else self._look(run[1]))
        for (visibility, shift, face), run in looks:
            before = words.get(visibility, "")
            text = as_drawn("".join(text for text, _ in run), face)
            if shift == "superscript":
                text = superscript(text, after=before)
            elif shift == "subscript":
                text = subscript(text)
            if visibility is Visibility.UNCERTAIN and text.strip():
                words[visibility] = text
            shown = Visibility.VISIBLE if visibility.may_show else visibility
            words[shown] = words.get(shown, "") + text
        return words

    @cached_property
    def _usual(self) -> _Look:
        return self._look(self.font)

    def _look(self, font: Element | None) -> _Look:
        face = value(font, "name") or value(font, "rFont")
        return self.visibility(font), value(font, "vertAlign"), face


def cell_styles(sheet: Element) -> Iterator[CellStyle]:
    codes = {
        integer(code.get("numFmtId")): _plain_code(code.get("formatCode", ""))
        for code in sheet.iterfind("{*}numFmts/*")
    }
    fonts, fills = (dict(enumerate(sheet.iterfind(f"{{*}}{n}/*"))) for n in ("fonts", "fills"))
    for style in sheet.iterfind("{*}cellXfs/*"):
        code, font = integer(style.get("numFmtId")), fonts.get(integer(style.get("fontId")))
        ground = _ground(fills.get(integer(style.get("fillId"))))
        is_bold = font is not None and is_set(font.find("{*}b"))
        number_format = codes.get(code) or _BUILT_IN.get(code, "General")
        yield CellStyle(number_format, font, ground, is_bold)


def altering_rules(sheet: Element) -> Iterator[str]:
    """The ids of the conditional formats that can change what a cell says, or hide it."""
    for index, rule in enumerate(sheet.iterfind("{*}dxfs/*")):
        ink = _colour(rule.find("{*}font/{*}color"), None)
        ground = _colour(rule.find("{*}fill/*/{*}bgColor"), WHITE)
        is_struck = is_set(rule.find("{*}font/{*}strike"))
        if is_struck or ink == ground or rule.find("{*}numFmt") is not None:
            yield str(index)


def _plain_code(code: str) -> str:
    """xlfmt takes a region for a dollar sign, drops a date's dots, and knows no eras."""
    code = _REGION.sub("", code[:_LONGEST_FORMAT])
    letters = re.sub(f"{_LITERAL}|general", "", code.lower())
    if not re.search("[dy]", letters):
        return code
    if re.search("[beg]", letters):
        return _BUILT_IN[14]
    return _DOT.sub(lambda match: match[1] or r"\.", code)


def _ground(fill: Element | None) -> str | None:
    pattern = None if fill is None else fill.find("{*}patternFill")
    if pattern is None:
        return WHITE if fill is None or not len(fill) else None
    if pattern.get("patternType", "none") == "none":
        return WHITE
    return _colour(pattern.find("{*}fgColor"), None)


def _colour(colour: Element | None, default: str | None) -> str | None:
    """As RRGGBB, or else by a name that is equal for equal colours."""
    if colour is None or colour.get("auto"):
        return default
    if rgb := colour.get("rgb"):
        return rgb[-6:].upper()
    for kind, names in _NAMED_COLOURS.items():
        if not colour.get("tint") and (known := names.get(colour.get(kind, ""))):
            return known
    return str(sorted(colour.items()))
