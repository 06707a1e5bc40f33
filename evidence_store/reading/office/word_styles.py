"""What Word's styles say of a paragraph or a run, and the numbers that it puts before clauses."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evidence_store.reading.office.ink import as_drawn
from evidence_store.reading.office.package import integer
from evidence_store.reading.xml.trees import Element, attribute, name_of

Properties = Mapping[str, Element]

_LONGEST_CHAIN = 50
_LEVELS = 9
_LONGEST_LABEL = 100
_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_BOXES = ("☐", "☑", "☒", "✗", "✘")


def value(element: Element | None, child: str | None = None) -> str | None:
    if child and element is not None:
        element = element.find(f"{{*}}{child}")
    return attribute(element, "val")


def is_set(switch: Element | None) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


def stated(element: Element | None, group: str) -> dict[str, Element]:
    """The properties that an element gives itself. `group` is such as `pPr` or `rPr`."""
    found = None if element is None else element.find(f"{{*}}{group}")
    return {} if found is None else {name_of(child): child for child in found}


def font_of(properties: Properties) -> str | None:
    fonts = properties.get("rFonts")
    return attribute(fonts, "ascii") or attribute(fonts, "hAnsi")


class Styles:
    def __init__(self, parts: Iterable[Element]) -> None:
        self._styles: dict[str | None, Element] = {}
        self._inherited: dict[tuple[str | None, str], Properties] = {}
        self.default: str | None = None
        self.base: Properties = {}
        """What holds for every run."""
        for part in parts:
            self.base = stated(part.find("{*}docDefaults/{*}rPrDefault"), "rPr")
            for style in part.iterfind("{*}style"):
                self._styles[name := attribute(style, "styleId") or ""] = style
                is_default = attribute(style, "default") in ("1", "true", "on")
                if is_default and attribute(style, "type") == "paragraph":
                    self.default = name

    def chain(self, name: str | None) -> list[Element]:
        """A style, and then those that it is based on."""
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and len(chain) < _LONGEST_CHAIN:
            chain.append(style)
            name = value(style, "basedOn")
        return chain

    def inherited(self, name: str | None, group: str) -> Properties:
        if (name, group) not in self._inherited:
            layers = (stated(style, group) for style in reversed(self.chain(name)))
            self._inherited[name, group] = {k: v for layer in layers for k, v in layer.items()}
        return self._inherited[name, group]

    def name(self, style: str | None) -> str:
        """Built-in styles have their English name in every language."""
        return (value(self._styles.get(style), "name") or style or "").lower()

    def sets_off_first_row(self, name: str | None) -> bool:
        parts = (part for style in self.chain(name) for part in style.iterfind("{*}tblStylePr"))
        return any(attribute(part, "type") == "firstRow" for part in parts)

    def shades(self, name: str | None) -> bool:
        fills = (attribute(e, "fill") for style in self.chain(name) for e in style.iter("{*}shd"))
        return any(fill not in (None, "auto", "FFFFFF") for fill in fills)


class Item(NamedTuple):
    label: str
    """Nothing for a plain bullet."""
    series: str | None
    level: int
    indent: Element | None


class Numbering:
    """Counts the numbered paragraphs, which must be asked for in their order."""

    def __init__(self, parts: Iterable[Element], styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str | None, Element] = {}
        self._schemes: dict[str | None, Element] = {}
        for part in parts:
            self._lists = {attribute(e, "numId"): e for e in part.iterfind("{*}num")}
            schemes = part.iterfind("{*}abstractNum")
            self._schemes = {attribute(e, "abstractNumId"): e for e in schemes}
        self._levels: dict[str | None, tuple[str | None, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str | None, int], int] = {}
        self._counts: dict[str | None, dict[int, int]] = {}

    def advance(self, paragraph: Element, style: str | None) -> Item | None:
        owners = (paragraph, *self._styles.chain(style))
        settings = [e for owner in owners for e in owner.iterfind("{*}pPr/{*}numPr")]
        name, rank = (
            next(filter(None, (value(e, key) for e in settings)), None) for key in ("numId", "ilvl")
        )
        if name is None or name not in self._lists:
            return None
        series, levels = self._levels.get(name) or self._define(name)
        tied = (n for n, level in levels.items() if style and value(level, "pStyle") == style)
        at = integer(rank, next(tied, 0))
        if (level := levels.get(at)) is None:
            return None
        counts = self._counts.setdefault(series, {})
        following = counts[at] + 1 if at in counts else integer(value(level, "start"))
        counts[at] = self._restarts.pop((name, at), following)
        for lower in range(at + 1, _LEVELS):
            if at < integer(value(levels.get(lower), "lvlRestart"), _LEVELS):
                counts.pop(lower, None)
        return Item(_label(level, levels, counts), series, at, stated(level, "pPr").get("ind"))

    def _define(self, name: str) -> tuple[str | None, dict[int, Element]]:
        series = value(self._lists[name], "abstractNumId")
        if shared := value(self._schemes.get(series), "numStyleLink"):
            linked = value(self._styles.inherited(shared, "pPr").get("numPr"), "numId")
            series = value(self._lists.get(linked), "abstractNumId")
        owners = (e for e in (self._schemes.get(series), self._lists[name]) if e is not None)
        levels = {
            integer(attribute(e, "ilvl")): e for owner in owners for e in owner.iter("{*}lvl")
        }
        for override in self._lists[name].iterfind("{*}lvlOverride"):
            if start := value(override, "startOverride"):
                self._restarts[name, integer(attribute(override, "ilvl"))] = integer(start)
        self._levels[name] = series, levels
        return series, levels


def _label(level: Element, levels: Mapping[int, Element], counts: dict[int, int]) -> str:
    template = (value(level, "lvlText") or "")[:_LONGEST_LABEL]
    if value(level, "numFmt") == "bullet":
        bullet = as_drawn(template, font_of(stated(level, "rPr")))
        return bullet if bullet in _BOXES else ""

    def number(match: re.Match[str]) -> str:
        source = levels.get(at := int(match[1]) - 1)
        form = None if is_set(level.find("{*}isLgl")) else value(source, "numFmt")
        return spelled(counts.setdefault(at, integer(value(source, "start"))), form)

    return re.sub(r"%([1-9])", number, template)


def spelled(number: int, form: str | None) -> str:
    """Forms that are not known here, such as Chinese numerals, give figures."""
    if form == "none":
        return ""
    if not form or not form.endswith(("Letter", "Roman")) or not 0 < number < 4000:
        return f"{number:02}" if form == "decimalZero" else str(number)
    if form.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        word = chr(ord("a") + letter) * (rounds + 1)
    else:
        word = ""
        for numeral, worth in _NUMERALS.items():
            times, number = divmod(number, worth)
            word += numeral * times
    return word.upper() if form.startswith("upper") else word
